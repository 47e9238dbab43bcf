//! What a frame asks of every material.

use rastrum_math::Rgb;
use rastrum_texture::Filter;

use crate::error::not_negative;
use crate::{Reflectance, ShadingError};

/// Choices that stand above those of every material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    /// The reflectance model.
    pub reflectance: Option<Reflectance>,
    /// ks, for Phong and Blinn-Phong.
    pub specular: Option<Rgb>,
    /// Their exponent.
    pub shininess: Option<f32>,
    /// The filter of every image.
    pub filter: Option<Filter>,
}

impl Overrides {
    /// Refuses values that are negative, infinite or NaN.
    pub fn validate(&self) -> Result<(), ShadingError> {
        not_negative("the specular colour", &self.specular.unwrap_or_default().to_array())?;
        not_negative("the exponent", self.shininess.as_slice())
    }
}
