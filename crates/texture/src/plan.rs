//! What a filter hands to the fetch: bilinear taps with whole-number weights.

use rastrum_math::{Floats, Ints, Packet, Simd};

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
    /// Whether it is the last of its packet.
    pub is_last: bool,
}

impl Tap {
    /// The weight of one of the four texels, in reading order.
    #[inline(always)]
    pub fn weight<S: Simd>(&self, corner: usize) -> Floats<S> {
        let both = self.weights[corner / 2].load::<S>();
        // Shifting up and down keeps the low half's sign.
        let half = if corner.is_multiple_of(2) { both << 16 >> 16 } else { both >> 16 };
        half.to_float()
    }
}

/// What the lanes do that have no weight in a tap.
#[derive(Clone, Copy)]
pub enum Unweighted {
    ReadTheFirstTexel,
    /// For small levels, of which a whole packet often reads one square.
    Stay,
}

/// The taps of some packets of lookups.
#[derive(Default)]
pub struct Plan {
    pub taps: Vec<Tap>,
    /// The levels that they read, a bit for each.
    pub levels: u16,
}

impl Plan {
    pub fn clear(&mut self) {
        self.taps.clear();
        self.levels = 0;
    }

    /// Adds a bilinear tap of some weight. Positions are in 1/256 texel, from the centre of the
    /// border's top left texel.
    ///
    /// The textbook's weights are `(1 − s)(1 − t)`, `s(1 − t)`, `(1 − s)t` and `st`, for the fractions
    /// `s` and `t` of the position. Here `1 − t` takes what `t` leaves, so rounding loses nothing.
    ///
    /// A lane that has no weight may be sent to the first texel, so that it does not wait for one that lies far away.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        unweighted: Unweighted,
        level: usize,
        strip_step: i32,
        [x, y]: [Ints<S>; 2],
        weight: Ints<S>,
    ) {
        let lower = (weight * (y & 255)) >> 8;
        let index = texel_index(x >> 8, y >> 8, strip_step);
        let is_sent = weight.equals(0) & matches!(unweighted, Unweighted::ReadTheFirstTexel);
        let index = Ints::select(is_sent, 0.into(), index);
        let weights = [split(weight - lower, x & 255).store(), split(lower, x & 255).store()];
        self.taps.push(Tap { index: index.store(), weights, level, is_last: false });
        self.levels |= 1 << level;
    }

    /// Every packet has at least one tap.
    #[inline(always)]
    pub fn end_packet(&mut self) {
        self.taps.last_mut().expect("a packet has a tap").is_last = true;
    }
}

/// Shares a row's weight between its two texels, losing nothing.
#[inline(always)]
fn split<S: Simd>(weight: Ints<S>, fraction: Ints<S>) -> Ints<S> {
    let right = (weight * fraction) >> 8;
    (right << 16) | ((weight - right) & 0xffff)
}
