//! What a packet of fragments holds, and the way back from it to the samples.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd};

use crate::grid::MAX_SAMPLES;

/// Sixteen fragments of one group. Its [`PackedFragments`](crate::PackedFragments) know which.
#[derive(Clone, Copy, Debug)]
pub struct FragmentPacket(pub(crate) Content);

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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Piece {
    /// Its packet's place in the order of shading. While fragments are gathered, it counts from the start of its queue.
    pub place: u32,
    /// The same for the packet that takes its fragments from the 16th lane on.
    pub spill: u32,
    pub queue: u32,
    /// The lane of the packet where the piece starts; none, if each pixel kept its own lane.
    pub start: Option<u8>,
    /// The pixels of the block.
    pub pixels: u16,
    /// Of those, the ones where each sample is covered.
    pub covered: [u16; MAX_SAMPLES],
    pub layer: u32,
    /// Whether it covers every sample of the block.
    pub is_whole: bool,
}

impl Piece {
    /// Moves its fragments' values from their packets to its pixels. `values_at` gives those of a place.
    #[inline(always)]
    pub fn unpack<'a, S: Simd, const N: usize>(
        &self,
        values_at: impl Fn(usize) -> [&'a Packet; N],
    ) -> [Floats<S>; N] {
        let packets = values_at(self.place as usize);
        let mut values = [Floats::from(0.0); N];
        let Some(start) = self.start else {
            for (value, packet) in values.iter_mut().zip(packets) {
                *value = packet.load();
            }
            return values;
        };

        // Its fragments end the one packet and begin the other, so they meet in no lane.
        let is_first = Ints::lane_numbers().at_least(i32::from(start));
        let lanes = (Ints::lane_numbers() + i32::from(start)).expand(Mask::from_bits(self.pixels));
        let spills = values_at(self.spill as usize);
        for (index, value) in values.iter_mut().enumerate() {
            let joined = Floats::<S>::select(is_first, packets[index].load(), spills[index].load());
            *value = Floats::lookup(&joined.store().0, lanes);
        }
        values
    }

    /// The pixels at which it covers a sample.
    #[inline(always)]
    pub fn covers<S: Simd>(&self, sample: usize) -> Mask<S> {
        Mask::from_bits(self.covered[sample] & self.pixels)
    }
}
