//! What a filter hands to the fetch: bilinear taps with whole-number weights.

use rastrum_math::{Ints, Packet, Simd};

use crate::strips::texel_index;

/// What the weights of one lookup add up to, exactly.
pub const FULL_WEIGHT: i32 = 1 << 14;

/// A 2×2 square of texels in each lane, all in one mip level.
#[derive(Clone, Copy)]
pub struct Tap {
    /// The top left texel.
    pub index: Packet<i32>,
    /// For the upper and the lower row: the left weight in the low half, the right one in the high.
    pub weights: [Packet<i32>; 2],
    pub level: usize,
}

/// The taps of some packets of lookups.
#[derive(Default)]
pub struct Plan {
    pub taps: Vec<Tap>,
    /// Where each packet's taps end.
    pub ends: Vec<usize>,
}

impl Plan {
    pub fn clear(&mut self) {
        self.taps.clear();
        self.ends.clear();
    }

    /// Adds a bilinear tap of some weight. Positions are in 1/256 texel, from the centre of the
    /// border's top left texel.
    ///
    /// The textbook's weights are `(1 − s)(1 − t)`, `s(1 − t)`, `(1 − s)t` and `st`, for the fractions
    /// `s` and `t` of the position. Here `1 − t` takes what `t` leaves, so rounding loses nothing.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, level: usize, height: u32, [x, y]: [Ints<S>; 2], weight: Ints<S>) {
        let lower = (weight * (y & 255)) >> 8;
        let index = texel_index(x >> 8, y >> 8, height);
        let weights = [split(weight - lower, x & 255).store(), split(lower, x & 255).store()];
        self.taps.push(Tap { index: index.store(), weights, level });
    }

    #[inline(always)]
    pub fn end_packet(&mut self) {
        self.ends.push(self.taps.len());
    }
}

/// Shares a row's weight between its two texels, losing nothing.
#[inline(always)]
fn split<S: Simd>(weight: Ints<S>, fraction: Ints<S>) -> Ints<S> {
    let right = (weight * fraction) >> 8;
    (right << 16) | ((weight - right) & 0xffff)
}
