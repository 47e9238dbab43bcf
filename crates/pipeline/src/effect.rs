//! Passes of the user's own, over the finished picture.

use std::fmt;
use std::sync::Arc;

use rastrum_math::ScreenVaryings;
use rastrum_scene::Scene;
use rastrum_shading::{FragmentShader, Traits, Transparency};
use rastrum_texture::Texture;

use crate::{Error, Frame, Layer, Outputs};

/// A shader that colours every pixel anew, from layers of the frame so far.
///
/// Its colour replaces the picture's, alpha and all. If it reads [`Layer::Linear`], its colour is
/// light: that replaces the layer too, and is tone mapped. Otherwise it shows as it is.
#[derive(Clone)]
pub struct Effect {
    reads: Vec<Layer>,
    scene: Arc<dyn Fn(Vec<Texture>) -> Scene + Send + Sync>,
}

impl Effect {
    /// In each frame, `shader` gets the layers as [textures](Frame::texture). They are drawn whether or
    /// not the settings ask for them.
    pub fn new<F, const N: usize>(
        reads: [Layer; N],
        shader: impl Fn([Texture; N]) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: FragmentShader<Varyings = ScreenVaryings> + 'static,
    {
        let scene = move |textures: Vec<Texture>| {
            Scene::full_screen(shader(textures.try_into().expect("there is one for each layer")))
        };
        Self { reads: reads.into(), scene: Arc::new(scene) }
    }

    /// The layers that it reads.
    pub fn reads(&self) -> &[Layer] {
        &self.reads
    }

    /// The layers that it replaces.
    pub fn writes(&self) -> Outputs {
        Outputs { linear: self.reads.contains(&Layer::Linear), ..Outputs::COLOR }
    }

    /// What to draw for it, on a transparent background.
    pub fn scene(&self, frame: &Frame) -> Result<Scene, Error> {
        let textures = self.reads.iter().map(|&layer| frame.texture(layer));
        let mut scene = (self.scene)(textures.collect::<Result<_, _>>()?);
        if let Some(program) = scene.objects[0].program_mut() {
            let traits = Traits {
                transparency: Transparency::Blend,
                tone_mapped: self.writes().linear,
                ..program.traits()
            };
            *program = program.clone().with_traits(traits);
        }
        Ok(scene)
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Effect({:?})", self.reads)
    }
}
