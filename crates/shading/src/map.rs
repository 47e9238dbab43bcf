//! Material parameters that vary over a surface.

use rastrum_math::Rgb;
use rastrum_math::nalgebra::Matrix2x3;
use rastrum_texture::{Sampler, Solid, Texture};

/// A texture as a material uses it.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    /// An image, placed by texture coordinates.
    Image(ImageMap),
    /// A solid texture, placed by the mesh's own coordinates.
    Solid(Solid),
}

impl Map {
    /// Whether its alpha is anywhere below 1.
    pub fn has_alpha(&self) -> bool {
        matches!(self, Self::Image(image) if image.texture.has_alpha())
    }
}

/// An image and the way that it lies on a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageMap {
    /// The image.
    pub texture: Texture,
    /// Its filter and wrap modes.
    pub sampler: Sampler,
    /// The mesh's set of texture coordinates: 0 or 1.
    pub uv_set: usize,
    /// An affine transform of those coordinates.
    pub transform: Option<Matrix2x3<f64>>,
}

impl From<Texture> for ImageMap {
    fn from(texture: Texture) -> Self {
        Self { texture, sampler: Sampler::default(), uv_set: 0, transform: None }
    }
}

impl From<ImageMap> for Map {
    fn from(image: ImageMap) -> Self {
        Self::Image(image)
    }
}

impl From<Texture> for Map {
    fn from(texture: Texture) -> Self {
        Self::Image(texture.into())
    }
}

impl From<Solid> for Map {
    fn from(solid: Solid) -> Self {
        Self::Solid(solid)
    }
}

/// One channel of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Channel {
    #[default]
    Red,
    Green,
    Blue,
    Alpha,
}

/// A colour: a constant, times a map if there is one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColorInput {
    /// The constant, in linear light.
    pub factor: Rgb,
    /// The map.
    pub map: Option<Map>,
}

impl ColorInput {
    /// A map as it is.
    pub fn mapped(map: impl Into<Map>) -> Self {
        Self { factor: Rgb::WHITE, map: Some(map.into()) }
    }
}

impl From<Rgb> for ColorInput {
    fn from(factor: Rgb) -> Self {
        Self { factor, map: None }
    }
}

/// A number: a constant, times one channel of a map if there is one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScalarInput {
    /// The constant.
    pub factor: f32,
    /// The map.
    pub map: Option<Map>,
    /// The channel of the map that counts.
    pub channel: Channel,
}

impl ScalarInput {
    /// The red channel of a map, times a constant.
    pub fn mapped(factor: f32, map: impl Into<Map>) -> Self {
        Self { factor, map: Some(map.into()), channel: Channel::Red }
    }
}

impl From<f32> for ScalarInput {
    fn from(factor: f32) -> Self {
        Self { factor, map: None, channel: Channel::Red }
    }
}

/// A map whose effect can be turned up or down.
#[derive(Clone, Debug, PartialEq)]
pub struct ScaledMap {
    /// The map.
    pub map: Map,
    /// How strong it is. Each use says in which unit.
    pub scale: f32,
}

impl ScaledMap {
    /// A map with a strength.
    pub fn new(map: impl Into<Map>, scale: f32) -> Self {
        Self { map: map.into(), scale }
    }
}
