//! How a material places a texture.

use rastrum_math::nalgebra::Matrix2x3;
use serde::Deserialize;

/// A material's reference to a texture.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    pub index: usize,
    #[serde(default)]
    tex_coord: u32,
    /// A normal map's scale, or an occlusion map's strength.
    #[serde(alias = "strength")]
    pub scale: Option<f32>,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<Transform>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Transform {
    offset: [f64; 2],
    rotation: f64,
    scale: Option<[f64; 2]>,
    tex_coord: Option<u32>,
}

impl TextureInfo {
    pub fn uv_set(&self) -> u32 {
        self.extensions.transform.as_ref().and_then(|transform| transform.tex_coord).unwrap_or(self.tex_coord)
    }

    /// Scales, then turns anticlockwise in an image whose v points down, then shifts.
    pub fn transform(&self) -> Option<Matrix2x3<f64>> {
        let Transform { offset, rotation, scale, .. } = self.extensions.transform.as_ref()?;
        let [x, y] = scale.unwrap_or([1.0; 2]);
        let (sin, cos) = libm::sincos(*rotation);
        let matrix = Matrix2x3::new(cos * x, sin * y, offset[0], -sin * x, cos * y, offset[1]);
        (matrix != Matrix2x3::identity()).then_some(matrix)
    }
}
