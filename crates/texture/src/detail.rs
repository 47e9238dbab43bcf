//! Choosing mip levels.

use rastrum_math::{Floats, Ints, Real, Simd};

use crate::Footprint;
use crate::plan::FULL_WEIGHT;

/// The mip level that trilinear filtering reads: log₂ of the footprint's longer side in texels,
/// within 1/23, and never below 0.
///
/// Each level halves the sides, so a step of `ρ` texels is one texel long in level `log₂ ρ`. That
/// is `½ · log₂ ρ²`, which needs no square root. Nor does it need a logarithm: the float
/// `2ᵉ · (1 + m)` has the bits `2²³ · (e + 127 + m)`, and `e + m` is its log₂ but for
/// `log₂(1 + m) − m`, which is between 0 and 0.0861. So the level is `bits / 2²⁴ − 127/2`.
///
/// ```
/// use rastrum_texture::math::nalgebra::{Point2, Vector2};
/// use rastrum_texture::{Footprint, mip_level};
///
/// for step in 1..1000 {
///     let per_x = Vector2::new(0.0003, 0.0004) * step as f32;
///     let per_y = Vector2::new(-0.004, 0.001);
///     let textbook = libm::log2f(256.0 * per_x.norm().max(per_y.norm())).max(0.0);
///
///     let ours = mip_level([256, 256], &Footprint::new(Point2::origin(), per_x, per_y));
///     assert!((ours - textbook).abs() < 1.0 / 23.0);
/// }
/// ```
#[inline(always)]
pub fn mip_level<R: Real>(size: [u32; 2], footprint: &Footprint<R>) -> R {
    let [x, y] = footprint.sides_in_texels(size);
    level_of_squared(x.dot(x).max(y.dot(y)))
}

/// Half of log₂, from the bits: see [`mip_level`].
#[inline(always)]
pub fn level_of_squared<R: Real>(squared_length: R) -> R {
    R::from_int(squared_length.max(1.0).to_bits()) * (0.5 / (1 << 23) as f32) - 63.5
}

/// A mip level in units of 1/[`FULL_WEIGHT`], which makes it a weight as well.
#[derive(Clone, Copy)]
pub struct LevelOfDetail<S: Simd>(pub Ints<S>);

impl<S: Simd> LevelOfDetail<S> {
    /// Among `count` levels, which are at most [`MAX_LEVELS`](crate::limits::MAX_LEVELS).
    #[inline(always)]
    pub fn new(level: Floats<S>, count: usize) -> Self {
        Self((level.clamp(0.0, (count - 1) as f32) * FULL_WEIGHT as f32).to_int())
    }

    /// The levels that have a weight in any lane, a bit for each.
    #[inline(always)]
    pub fn levels(self) -> u16 {
        let below = self.0 >> FULL_WEIGHT.ilog2() as usize;
        // `1 << below`, by way of a float's exponent.
        let bit = Floats::from_bits((below + 127) << 23).to_int();
        let is_between = (self.0 & (FULL_WEIGHT - 1)).greater(0);
        // Between two levels, a lane needs this bit and the next: 3 · bit.
        Ints::select(is_between, bit + bit + bit, bit).union() as u16
    }

    /// Each lane's weight for a level: 1 less its distance from that level.
    #[inline(always)]
    pub fn weight(self, level: usize) -> Ints<S> {
        let offset = self.0 - level as i32 * FULL_WEIGHT;
        (FULL_WEIGHT - offset.max(-offset)).max(0)
    }
}
