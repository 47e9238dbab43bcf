//! Sixteen lanes on any instruction set. Every instruction-set detail of Rastrum is in this module.

mod gather;
mod inlining;
mod lanes;
mod level;
mod packet;
mod shuffle;
mod texel_sum;
mod traced;

pub use gather::{gather, gather_records, gather_square, gather4, prefetch, prefetch_all};
pub(crate) use inlining::check_inlining;
pub use inlining::runs_apart;
pub use lanes::{Floats, Ints, Mask};
pub use level::{Simd, SimdLevel, Traced};
pub use packet::{Packet, Stream};
pub use texel_sum::TexelSum;
pub use traced::TracedValue;

/// The number of lanes. It is the same on every processor, so that results are too.
pub const LANES: usize = 16;

/// The positions of the set bits of a lane mask, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
