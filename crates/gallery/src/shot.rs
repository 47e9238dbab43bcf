//! One panel's scene, camera and settings, and the props that several pictures share.

use std::cell::RefCell;

use image::RgbaImage;
use rastrum_geometry::{Mesh, shapes};
use rastrum_math::nalgebra::Vector3;
use rastrum_math::{Axis, Rgb};
use rastrum_pipeline::{Background, Error, Frame, Renderer, Settings, Surroundings};
use rastrum_scene::{Appearance, Camera, Lens, Object, Scene};
use rastrum_shading::{Light, ToneMap};
use rastrum_texture::Texture;

pub const RED: Rgb = Rgb::new(0.7, 0.08, 0.05);
pub const GREEN: Rgb = Rgb::new(0.1, 0.5, 0.15);
pub const BLUE: Rgb = Rgb::new(0.06, 0.22, 0.7);
pub const YELLOW: Rgb = Rgb::new(0.9, 0.62, 0.06);

thread_local! {
    /// The shots that this thread has drawn, while [`shots`](crate::shots) wants them.
    pub static DRAWN: RefCell<Option<Vec<Shot>>> = const { RefCell::new(None) };
}

/// What one panel of a picture is drawn from.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Shot {
    pub scene: Scene,
    pub camera: Camera,
    pub settings: Settings,
}

impl Shot {
    /// An empty scene, seen from `eye` towards the origin. It has one light and a little ambient,
    /// and no tone mapping, so that pixels follow the formulas.
    pub(crate) fn new(size: [u32; 2], eye: [f64; 3]) -> Result<Self, Error> {
        let light = Light::directional(Vector3::new(-0.5, 0.6, 0.7), Rgb::splat(0.85))?;
        Ok(Self {
            scene: Scene { lights: vec![light], ..Scene::default() },
            camera: Camera::look_at(eye.into(), [0.0; 3].into(), Axis::Y, Lens::default())?,
            settings: Settings {
                size,
                ambient: Rgb::splat(0.1),
                environment: Surroundings::None,
                tone_map: ToneMap::None,
                background: Background::Color(Rgb::from_srgb8([48, 54, 66]).with_alpha(1.0)),
                ..Settings::default()
            },
        })
    }

    /// One mesh, of a radius of about 1, that fills a square.
    pub(crate) fn of(side: u32, mesh: Mesh, appearance: impl Into<Appearance>) -> Result<Self, Error> {
        let mut shot = Self::new([side; 2], [0.0, 0.0, 4.5])?;
        shot.scene.add(mesh, appearance);
        Ok(shot)
    }

    /// With the default environment and tone mapping.
    pub(crate) fn in_studio(self) -> Self {
        let Settings { size, background, .. } = self.settings;
        Self { settings: Settings { size, background, ..Settings::default() }, ..self }
    }

    pub(crate) fn put(&mut self, mesh: Mesh, appearance: impl Into<Appearance>, at: [f64; 3]) -> &mut Object {
        self.scene.add(mesh, appearance).place(at.into(), Vector3::zeros(), 1.0)
    }

    pub(crate) fn frame(&self) -> Result<Frame, Error> {
        DRAWN.with_borrow_mut(|drawn| drawn.as_mut().map(|shots| shots.push(self.clone())));
        let mut frame = Frame::default();
        Renderer::new().render_into(&self.scene, &self.camera, &self.settings, &mut frame)?;
        Ok(frame)
    }

    pub(crate) fn render(&self) -> Result<RgbaImage, Error> {
        let Frame { size: [width, height], color, .. } = self.frame()?;
        RgbaImage::from_raw(width, height, color.into_flattened()).ok_or(Error::NotRendered("colour"))
    }
}

pub fn ball() -> Result<Mesh, Error> {
    Ok(shapes::uv_sphere(1.0, 48, 96)?)
}

/// A chessboard of `squares` × `squares`, each `texels` wide.
pub fn checks(squares: u32, texels: u32, colors: [Rgb; 2]) -> Result<Texture, Error> {
    let texel = |x, y| colors[(x / texels + y / texels) as usize % 2].with_alpha(1.0);
    Ok(Texture::from_fn(squares * texels, squares * texels, texel)?)
}

/// With each pixel as a square of `zoom` × `zoom`.
pub fn enlarged(small: &RgbaImage, zoom: u32) -> RgbaImage {
    RgbaImage::from_fn(small.width() * zoom, small.height() * zoom, |x, y| small[(x / zoom, y / zoom)])
}
