//! Depths and IDs for 16 pixels, and the depth test.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd};

use crate::NOTHING;

/// What is seen at one sample of each pixel of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// The nearness, or −∞.
    pub depth: Packet,
    /// The triangle's ID, or [`NOTHING`].
    pub ids: Packet<i32>,
}

impl Plane {
    /// Nothing anywhere.
    pub const EMPTY: Self = Self { depth: Packet::splat(f32::NEG_INFINITY), ids: Packet::splat(NOTHING) };

    /// The depth test. At equal depth the lower ID wins, so the order of drawing does not matter.
    #[inline(always)]
    pub fn is_hidden_by<S: Simd>(&self, depth: Floats<S>, ids: Ints<S>) -> Mask<S> {
        let held = self.depth.load::<S>();
        depth.greater(held) | (depth.equals(held) & ids.less(self.ids.load()))
    }

    #[inline(always)]
    pub(crate) fn overwrite<S: Simd>(&mut self, mask: Mask<S>, depth: Floats<S>, ids: Ints<S>) {
        self.depth = Floats::select(mask, depth, self.depth.load()).store();
        self.ids = Ints::select(mask, ids, self.ids.load()).store();
    }

    /// [`overwrite`](Self::overwrite)s the `covered` samples that are [hidden](Self::is_hidden_by) by a triangle.
    /// In this form the new depths wait for no comparison, so the next triangle can follow sooner.
    #[inline(always)]
    pub(crate) fn draw<S: Simd>(&mut self, covered: Mask<S>, depth: Floats<S>, id: Ints<S>) {
        let held = self.depth.load::<S>();
        let held_ids = self.ids.load::<S>();
        // Uncovered samples become NaN, which loses every comparison.
        let depth = Floats::from_bits(depth.to_bits() | Ints::select(covered, 0.into(), (-1).into()));
        self.depth = depth.max(held).store();

        let after_ties = Ints::select(depth.equals(held), id.min(held_ids), held_ids);
        self.ids = Ints::select(depth.greater(held), id, after_ties).store();
    }

    /// Takes over whatever is nearer in another plane.
    #[inline(always)]
    pub fn merge<S: Simd>(&mut self, other: &Self) {
        let depth = other.depth.load::<S>();
        let ids = other.ids.load::<S>();
        self.overwrite(ids.less(NOTHING) & self.is_hidden_by(depth, ids), depth, ids);
    }
}

/// The ID that every sample of a block has, if they all have the same.
#[inline(always)]
pub fn sole_id<S: Simd, const N: usize>(planes: &[Plane; N]) -> Option<i32> {
    let id = planes[0].ids[0];
    let mut is_same = Mask::<S>::from(true);
    for plane in planes {
        is_same &= plane.ids.load::<S>().equals(id);
    }
    is_same.all().then_some(id)
}
