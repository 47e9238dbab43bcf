//! A number that varies within a pixel.

use rastrum_math::Real;

/// Its mean and its variance there.
#[derive(Clone, Copy)]
pub struct Average<R> {
    pub mean: R,
    pub variance: R,
}

impl<R: Real> Average<R> {
    /// Of a number that changes evenly, by so much across the pixel and down it. Values that spread
    /// evenly over a width w have a variance of w²/12.
    #[inline(always)]
    pub fn of_ramp(mean: R, [across, down]: [R; 2]) -> Self {
        Self { mean, variance: (across.squared() + down.squared()) * (1.0 / 12.0) }
    }

    /// The width of an even spread with the same variance.
    #[inline(always)]
    pub fn width(self) -> R {
        (self.variance * 12.0).sqrt()
    }

    /// With a multiple of an unrelated number added.
    #[inline(always)]
    pub fn bent(self, by: Self, factor: f32) -> Self {
        Self { mean: self.mean + by.mean * factor, variance: self.variance + by.variance * (factor * factor) }
    }
}
