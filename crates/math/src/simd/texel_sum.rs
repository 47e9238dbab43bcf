//! Weighted sums of RGBA texels in 16-bit integer arithmetic, two neighbours per load.

use bytemuck::Pod;
use fearless_simd::{Bytes, SimdBase, SimdIntWiden, i16x32, i32x16, u8x16, u8x64};

use super::gather::Runs;
use super::{Floats, Ints, Packet, Simd};

/// A running sum of texels for each of 16 lanes.
///
/// The two weights of a row of texels share an `i32`: the left one is
/// in the low 16 bits. Weights and channels are below 2¹⁵, and the sum must stay below 2³¹.
#[derive(Clone, Copy)]
pub struct TexelSum<S: Simd> {
    /// Vector `k` has the RGBA sums of lanes `k`, `k + 4`, `k + 8` and `k + 12`.
    sums: [i32x16<S::Token>; 4],
}

impl<S: Simd> TexelSum<S> {
    /// An empty sum.
    #[cfg_attr(optimized, inline(always))]
    pub fn zero() -> Self {
        Self { sums: [i32x16::splat(S::token(), 0); 4] }
    }

    /// Adds a square of texels: `texels[first]`, the one after it, and the two that lie `stride` further.
    ///
    /// # Panics
    /// If a square reaches outside `texels`.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_wide(
        &mut self,
        texels: &[[u16; 4]],
        stride: usize,
        first: &Packet<i32>,
        weights: [Ints<S>; 2],
    ) {
        let [upper, lower] = Runs::<_, 2>::in_two_rows::<S>(texels, stride, first);
        self.add_pairs::<true, _, _>(&upper, weights[0]);
        self.add_pairs::<true, _, _>(&lower, weights[1]);
    }

    /// [`add_wide`](Self::add_wide) for 8-bit channels. Two more texels must follow the square, since
    /// it is quicker to load too many.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_narrow(
        &mut self,
        texels: &[[u8; 4]],
        stride: usize,
        first: &Packet<i32>,
        weights: [Ints<S>; 2],
    ) {
        let [upper, lower] = Runs::<_, 4>::in_two_rows::<S>(texels, stride, first);
        self.add_pairs::<false, _, _>(&upper, weights[0]);
        self.add_pairs::<false, _, _>(&lower, weights[1]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_pairs<const WIDE: bool, T: Pod, const RUN: usize>(
        &mut self,
        pairs: &Runs<T, RUN>,
        weights: Ints<S>,
    ) {
        self.add::<0>(Self::by_channel::<WIDE>(pairs.every_fourth::<S>(0)), weights);
        self.add::<1>(Self::by_channel::<WIDE>(pairs.every_fourth::<S>(1)), weights);
        self.add::<2>(Self::by_channel::<WIDE>(pairs.every_fourth::<S>(2)), weights);
        self.add::<3>(Self::by_channel::<WIDE>(pairs.every_fourth::<S>(3)), weights);
    }

    /// In each 16 bytes, puts the reds of the first two texels side by side, 16 bits each; then the greens, and so on.
    #[cfg_attr(optimized, inline(always))]
    fn by_channel<const WIDE: bool>(pairs: u8x64<S::Token>) -> i16x32<S::Token> {
        if WIDE {
            return Self::shuffle(pairs, [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15]).bitcast();
        }
        let doubled = Self::shuffle(pairs, [0, 0, 4, 4, 1, 1, 5, 5, 2, 2, 6, 6, 3, 3, 7, 7]);
        doubled.bitcast::<i16x32<S::Token>>() & 0xff
    }

    /// The sums of red, green, blue and alpha.
    #[cfg_attr(optimized, inline(always))]
    pub fn finish(self) -> [Floats<S>; 4] {
        let [a, b, c, d] = self.sums;
        Floats::transpose_quads([
            Ints(a).to_float(),
            Ints(b).to_float(),
            Ints(c).to_float(),
            Ints(d).to_float(),
        ])
    }

    #[cfg_attr(optimized, inline(always))]
    fn add<const K: u8>(&mut self, channels: i16x32<S::Token>, weights: Ints<S>) {
        let [a, b, c, d] = [4 * K, 4 * K + 1, 4 * K + 2, 4 * K + 3];
        let weights = Self::shuffle(weights.0.to_bytes(), [a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d]);
        self.sums[K as usize] += channels.pairwise_dot_product(weights.bitcast::<i16x32<S::Token>>());
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(bytes: u8x64<S::Token>, order: [u8; 16]) -> u8x64<S::Token> {
        bytes.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::load_array(S::token(), order)))
    }
}
