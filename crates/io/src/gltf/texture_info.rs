//! How a material places a texture.

use rastrum_math::nalgebra::Matrix2x3;
use serde::{Deserialize, Serialize};

/// A material's reference to a texture.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    pub index: usize,
    #[serde(default)]
    tex_coord: u32,
    scale: Option<f32>,
    strength: Option<f32>,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Extensions {
    #[serde(rename = "KHR_texture_transform", default)]
    transform: Transform,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Transform {
    offset: [f64; 2],
    rotation: f64,
    scale: Option<[f64; 2]>,
    tex_coord: Option<u32>,
}

impl TextureInfo {
    pub fn uv_set(&self) -> u32 {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    /// A normal map's scale, or an occlusion map's strength.
    pub fn scale(&self) -> f32 {
        self.scale.or(self.strength).unwrap_or(1.0)
    }

    /// Scales, then turns anticlockwise in an image whose v points down, then shifts.
    pub fn transform(&self) -> Option<Matrix2x3<f64>> {
        let Transform { offset, rotation, scale, .. } = &self.extensions.transform;
        let [x, y] = scale.unwrap_or([1.0; 2]);
        let (sin, cos) = libm::sincos(*rotation);
        let matrix = Matrix2x3::new(cos * x, sin * y, offset[0], -sin * x, cos * y, offset[1]);
        (matrix != Matrix2x3::identity()).then_some(matrix)
    }
}
