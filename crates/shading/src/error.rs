//! What can be wrong with a light or a material.

/// Why a light or a material makes no sense.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ShadingError {
    #[error("{0} must be finite and not negative, but it is {1}")]
    Negative(&'static str, f32),
    #[error("{0} must be above 0, but it is {1}")]
    NotPositive(&'static str, f32),
    #[error("{0} must be finite")]
    NotFinite(&'static str),
    #[error("a light's direction must be finite and must not have zero length")]
    Direction,
    #[error("a spot light's angles must have 0 ≤ inner ≤ outer ≤ 90 degrees, not {inner} and {outer}")]
    Cone { inner: f64, outer: f64 },
}

pub(crate) fn not_negative(name: &'static str, values: &[f32]) -> Result<(), ShadingError> {
    match values.iter().find(|value| !(value.is_finite() && **value >= 0.0)) {
        Some(value) => Err(ShadingError::Negative(name, *value)),
        None => Ok(()),
    }
}
