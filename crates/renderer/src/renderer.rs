//! The call that makes a frame.

use std::borrow::Cow;

use rastrum_scene::{Camera, Retoucher, Scene};
use rastrum_shading::Lighting;

use crate::lights::{ShadowCache, Viewpoint};
use crate::pipeline::{Pass, Pipeline, Targets, span};
use crate::{Antialiasing, Error, Frame, Outputs, Reflectance, Settings, Visibility};

/// Draws frames. Keep one for many frames: after the first, it allocates nothing large.
#[derive(Default)]
pub struct Renderer {
    pipeline: Pipeline,
    retoucher: Retoucher,
    shadows: ShadowCache,
    frame: Frame,
}

impl Renderer {
    /// A renderer that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a scene. The frame is the renderer's own, and the next call draws over it.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<&Frame, Error> {
        let mut frame = std::mem::take(&mut self.frame);
        let result = self.render_into(scene, camera, settings, &mut frame);
        self.frame = frame;
        result.map(|()| &self.frame)
    }

    /// Draws a scene into a frame of the caller's, and reuses its buffers where they fit.
    pub fn render_into(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        settings.validate()?;
        // One step into the pool for the whole frame, so that its threads stay awake between phases.
        rayon::scope(|_| {
            scene.prepare();
            let is_lit =
                settings.outputs.any_color() && settings.overrides.reflectance != Some(Reflectance::Unlit);
            let scene = &*self.retoucher.retouch(scene, is_lit);
            let mut settings = Cow::Borrowed(settings);
            if settings.point_size == Settings::FITTED {
                settings.to_mut().point_size = scene.point_size(camera, settings.size)?;
            }
            self.pipeline.list(scene)?;
            let span = span(scene, camera);
            let projection = camera.projection(settings.size, span)?;
            frame.resize(settings.size, settings.outputs);
            frame.projection = Some(projection);
            self.draw(scene, &Viewpoint { pose: camera.pose, projection, nearest: span[0] }, &settings, frame)
        })
    }

    fn draw(
        &mut self,
        scene: &Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        let Viewpoint { pose, projection, .. } = viewpoint;
        let mut lighting = Lighting::new(pose, projection.is_orthographic());
        let mut ground = None;
        if settings.outputs.any_color() {
            ground = self.shadows.light(&mut self.pipeline, scene, settings, viewpoint, &mut lighting)?;
        }
        for outputs in passes(settings) {
            let pass = Pass::new(scene, pose, projection, settings, outputs, &lighting, ground)?;
            self.pipeline.run(&pass, Targets::of_frame(frame, outputs))?;
        }
        Ok(())
    }
}

/// One pass fills every buffer, unless both kinds of colour are wanted (they blend differently),
/// supersampling leaves no sample at the pixel's centre, or the painter leaves no depth.
fn passes(settings: &Settings) -> impl Iterator<Item = Outputs> {
    let own_depth = settings.outputs.depth && settings.visibility == Visibility::Painter;
    let wanted = Outputs { depth: settings.outputs.depth && !own_depth, ..settings.outputs };
    let apart = matches!(settings.antialiasing, Antialiasing::Ssaa4 | Antialiasing::Ssaa16);
    let with_color = if apart { Outputs::NONE } else { wanted.ground_truth() };
    [
        Outputs { color: wanted.color, linear: wanted.linear && !wanted.color, ..with_color },
        Outputs { linear: wanted.linear && wanted.color, ..Outputs::NONE },
        if apart { wanted.ground_truth() } else { Outputs::NONE },
        Outputs { depth: own_depth, ..Outputs::NONE },
    ]
    .into_iter()
    .filter(|&outputs| outputs != Outputs::NONE)
}
