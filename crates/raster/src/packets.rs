//! What a packet of fragments holds, and the way back from it to the samples.

use rastrum_math::{Ints, Mask, Packet, Simd};

use crate::grid::MAX_SAMPLES;

/// Sixteen fragments of one group.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    /// One triangle over a whole block, though some pixels may not want it.
    Block { block: u16, id: i32 },
    /// Any others: a place in the list of [`Mixed`] packets.
    Mixed(u32),
}

/// Sixteen fragments, one by one. Spare lanes repeat a fragment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mixed {
    /// Each fragment's triangle.
    pub ids: Packet<i32>,
    /// Each fragment's pixel, as `16 · block + lane`.
    pub pixels: Packet<i32>,
}

/// The way back from a packet of fragments to a block's samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub packet: u32,
    /// The lane of the packet where the piece starts; none, if each pixel kept its own lane.
    pub start: Option<u8>,
    /// The pixels of the block.
    pub pixels: u16,
    /// Of those, the ones where each sample is covered.
    pub covered: [u16; MAX_SAMPLES],
    pub layer: u32,
}

impl Piece {
    /// For each of its pixels, the lane of the packet that holds the fragment.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self) -> Ints<S> {
        match self.start {
            Some(start) => (Ints::lane_numbers() + i32::from(start)).expand(Mask::from_bits(self.pixels)),
            None => Ints::lane_numbers(),
        }
    }

    /// The pixels at which it covers a sample.
    #[inline(always)]
    pub fn covers<S: Simd>(&self, sample: usize) -> Mask<S> {
        Mask::from_bits(self.covered[sample] & self.pixels)
    }
}
