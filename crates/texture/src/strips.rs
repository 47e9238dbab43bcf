//! Where a texel lies in a mip level's memory: in narrow upright strips, one after the other.

use rastrum_math::{Ints, Simd};

/// The width of a strip.
pub const STRIP: usize = 8;

/// The step from a texel to the one below. Each row of a strip also repeats the first texel of the next strip.
pub const STRIDE: usize = STRIP + 1;

/// The texels after the last, which loads may reach.
pub const SPARE: usize = 2;

/// What each strip adds to [`texel_index`], in a level of some height.
#[inline(always)]
pub fn strip_step(height: usize) -> i32 {
    ((height + 2) * STRIDE - STRIP) as i32
}

/// The index of a texel in a level. The border is column and row 0.
///
/// It is `(strip · rows + y) · STRIDE + x mod STRIP`, with `x − strip · STRIP` for the remainder.
#[inline(always)]
pub fn texel_index<S: Simd>(x: Ints<S>, y: Ints<S>, strip_step: i32) -> Ints<S> {
    let strip = x >> STRIP.ilog2() as usize;
    strip * strip_step + (y * STRIDE as i32 + x)
}
