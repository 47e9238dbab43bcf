//! Where a texel lies in a mip level's memory: in narrow upright strips, one after the other.

use rastrum_math::{Ints, Simd};

/// The width of a strip.
pub const STRIP: usize = 8;

/// The step from a texel to the one below. Each row of a strip also repeats the first texel of the next strip.
pub const STRIDE: usize = STRIP + 1;

/// The index of a texel in a level of some height. The border is column and row 0.
///
/// It is `(strip · rows + y) · STRIDE + x mod STRIP`, with `x − strip · STRIP` for the remainder.
#[inline(always)]
pub fn texel_index<S: Simd>(x: Ints<S>, y: Ints<S>, height: u32) -> Ints<S> {
    let strip = x >> STRIP.ilog2() as usize;
    strip * ((height as i32 + 2) * STRIDE as i32 - STRIP as i32) + (y * STRIDE as i32 + x)
}
