//! How a picture is drawn.

use std::sync::Arc;

use rastrum_math::{Rgb, Rgba, SimdLevel};
use rastrum_raster::{Interpolation, Visibility};
use rastrum_scene::{Interrupt, Previous};
use rastrum_shading::{EnvironmentLight, Light, Overrides, ToneMap};

use crate::{Device, Effect, Error, MAX_PICTURE_SIDE, Outputs};

/// How edges are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Antialiasing {
    /// They are not.
    None,
    /// Four samples of coverage, and each triangle in a pixel is shaded once.
    #[default]
    Msaa4,
    /// 2×2 samples, each of them shaded.
    Ssaa4,
    /// 4×4 samples, each of them shaded.
    Ssaa16,
}

impl Antialiasing {
    /// How many times larger, each way, the picture is drawn.
    pub fn scale(self) -> u32 {
        match self {
            Self::None | Self::Msaa4 => 1,
            Self::Ssaa4 => 2,
            Self::Ssaa16 => 4,
        }
    }
}

/// How often the fragment shader runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frequency {
    /// Once per face, at its centroid, with the face's own normal.
    Flat,
    /// Once per vertex, and the colours are interpolated.
    Gouraud,
    /// Once per pixel.
    #[default]
    Phong,
}

/// Where image-based light comes from.
#[derive(Clone, Debug, Default)]
pub enum Surroundings {
    /// The built-in studio.
    #[default]
    Studio,
    /// Nowhere.
    None,
    /// A map of the user's.
    Map(Arc<EnvironmentLight>),
}

/// How objects block the environment's light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EnvironmentShadows {
    /// They do not.
    Off,
    /// By what the camera sees of them, which shades creases, holes and contact.
    #[default]
    Fast,
    /// By maps from all round, which cast soft shadows and show in reflections. They are kept while only the camera moves.
    Fine,
}

/// What shows where no surface does.
#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    /// A colour in linear light, with straight alpha. It is not tone mapped.
    Color(Rgba),
    /// The environment.
    Environment,
    /// An image, stretched to fill the picture. It is not tone mapped.
    Image(rastrum_texture::Texture),
}

/// Everything about a picture but the scene and the camera.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Which buffers are filled.
    pub outputs: Outputs,
    /// The frame that optical flow leads back to. Without one, nothing has moved.
    pub previous: Option<Previous>,
    /// Draws each triangle where its texture coordinates lie, so that the picture is a baked texture.
    pub uv_space: bool,
    /// How edges are smoothed.
    pub antialiasing: Antialiasing,
    /// Which triangle is seen.
    pub visibility: Visibility,
    /// How values vary across a triangle.
    pub interpolation: Interpolation,
    /// How often the fragment shader runs.
    pub frequency: Frequency,
    /// Choices that stand above those of every material.
    pub overrides: Overrides,
    /// Shows the mip level that each pixel reads, in place of the materials.
    pub mip_levels: bool,
    /// Lights that replace the scene's. Where neither has any, there are default ones.
    pub lights: Option<Vec<Light>>,
    /// The intensity of a light along the view axis. It joins `lights`, and replaces all others.
    pub headlight: Option<Rgb>,
    /// A: adds `A · ka · occlusion`.
    pub ambient: Rgb,
    /// Where image-based light comes from.
    pub environment: Surroundings,
    /// Multiplies the environment's light.
    pub environment_intensity: f32,
    /// Turns the environment about the up axis, in radians.
    pub environment_rotation: f64,
    /// How objects block the environment's light.
    pub environment_shadows: EnvironmentShadows,
    /// Whether directional, point and spot lights cast shadows.
    pub shadows: bool,
    /// Whether a soft shadow lies on the background under the scene.
    pub ground_shadow: bool,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
    /// The curve from light to picture.
    pub tone_map: ToneMap,
    /// What shows where no surface does.
    pub background: Background,
    /// Draws the edges of triangles over them, in this colour.
    pub wireframe: Option<Rgba>,
    /// The side of a point, in pixels, or [`FITTED`](Self::FITTED).
    pub point_size: f32,
    /// The width of lines and of the wireframe, in pixels.
    pub line_width: f32,
    /// Shaders that draw the picture again from what it was, one after the other.
    pub effects: Vec<Effect>,
    /// Where the passes are drawn. Only the processor promises the same bytes everywhere.
    pub device: Device,
    /// The instruction set, which changes no byte of the output.
    pub simd: SimdLevel,
    /// The bytes that the lists of what each tile shows, and its translucent layers, may take.
    /// A frame may always take 16 MiB, and the default is 8 GiB.
    pub memory: u64,
    /// Stops the frame when it is raised.
    pub interrupt: Interrupt,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: [1024, 1024],
            outputs: Outputs::COLOR,
            previous: None,
            uv_space: false,
            antialiasing: Antialiasing::default(),
            visibility: Visibility::default(),
            interpolation: Interpolation::default(),
            frequency: Frequency::default(),
            overrides: Overrides::default(),
            mip_levels: false,
            lights: None,
            headlight: None,
            ambient: Rgb::BLACK,
            environment: Surroundings::default(),
            environment_intensity: 1.0,
            environment_rotation: 0.0,
            environment_shadows: EnvironmentShadows::default(),
            shadows: false,
            ground_shadow: false,
            exposure: 1.0,
            tone_map: ToneMap::default(),
            background: Background::Color(Rgba::TRANSPARENT),
            wireframe: None,
            point_size: Self::FITTED,
            line_width: 1.5,
            effects: Vec::new(),
            device: Device::default(),
            simd: SimdLevel::best(),
            memory: 8 << 30,
            interrupt: Interrupt::default(),
        }
    }
}

impl Settings {
    /// As a [`point_size`](Self::point_size): that at which a cloud closes up, or 3 for a few points.
    pub const FITTED: f32 = 0.0;

    /// Refuses what makes no sense. Rendering does this too; call it to fail before loading a model.
    pub fn validate(&self) -> Result<(), Error> {
        let [width, height] = self.size;
        if !self.size.iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)) {
            return Err(Error::Size(width, height));
        }
        if self.outputs.any_color()
            && width.max(height) * self.antialiasing.scale() > rastrum_raster::MAX_SIDE
        {
            return Err(Error::SupersampledSize(width, height));
        }
        let require = |holds: bool, name, rule| holds.then_some(()).ok_or(Error::Setting(name, rule));
        let amount = |values: &[f32], name| {
            require(
                values.iter().all(|value| value.is_finite() && *value >= 0.0),
                name,
                "finite and not negative",
            )
        };
        amount(&self.ambient.to_array(), "the ambient light")?;
        amount(&self.headlight.unwrap_or_default().to_array(), "the headlight")?;
        amount(&[self.exposure], "the exposure")?;
        amount(&[self.environment_intensity], "the environment's intensity")?;
        amount(&self.wireframe.unwrap_or_default().to_array(), "the wireframe's colour")?;
        require(self.environment_rotation.is_finite(), "the environment's rotation", "finite")?;
        let is_width = |width: f32| width > 0.0 && width <= 256.0;
        let rule = "above 0 and at most 256 pixels";
        require(is_width(self.point_size) || self.point_size == Self::FITTED, "the size of points", rule)?;
        require(is_width(self.line_width), "the width of lines", rule)?;
        let needs_camera = self.outputs.depth || self.outputs.flow;
        require(!(self.uv_space && needs_camera), "the outputs in UV space", "other than depth and flow")?;
        let is_light_first = self.effects.is_sorted_by_key(|effect| !effect.writes().linear);
        require(is_light_first, "effects on linear light", "before those on the picture")?;
        match (&self.background, &self.environment) {
            (Background::Color(color), _) => amount(&color.to_array(), "the background")?,
            (Background::Environment, Surroundings::None) => {
                require(false, "the background", "a colour when there is no environment")?
            }
            _ => {}
        }
        Ok(self.overrides.validate()?)
    }
}
