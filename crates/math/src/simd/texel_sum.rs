//! Weighted sums of RGBA texels in 16-bit integer arithmetic, two neighbours per load.

use fearless_simd::{Bytes, SimdBase, SimdIntWiden, i16x32, i32x16, u8x16, u8x64, u64x8};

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
    #[cfg_attr(optimized, inline(always))]
    pub fn add_wide(&mut self, texels: &[[u16; 4]], stride: usize, first: Ints<S>, weights: [Ints<S>; 2]) {
        let mut room = Packet::default();
        let [upper, lower] = Runs::in_two_rows(texels, stride, first, &mut room);
        self.add_wide_pairs(&upper, weights[0]);
        self.add_wide_pairs(&lower, weights[1]);
    }

    /// [`add_wide`](Self::add_wide) for 8-bit channels.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_narrow(&mut self, texels: &[[u8; 4]], stride: usize, first: Ints<S>, weights: [Ints<S>; 2]) {
        let mut room = Packet::default();
        let [upper, lower] = Runs::in_two_rows(texels, stride, first, &mut room);
        self.add_narrow_pairs(&upper, weights[0]);
        self.add_narrow_pairs(&lower, weights[1]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_wide_pairs(&mut self, pairs: &Runs<[u16; 4], 2>, weights: Ints<S>) {
        let by_channel = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];
        self.add::<0>(Self::shuffle(pairs.every_fourth::<S>(0), by_channel), weights);
        self.add::<1>(Self::shuffle(pairs.every_fourth::<S>(1), by_channel), weights);
        self.add::<2>(Self::shuffle(pairs.every_fourth::<S>(2), by_channel), weights);
        self.add::<3>(Self::shuffle(pairs.every_fourth::<S>(3), by_channel), weights);
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_narrow_pairs(&mut self, pairs: &Runs<[u8; 4], 2>, weights: Ints<S>) {
        let [first, second] = Self::widen_two_lanes(pairs, 0);
        self.add::<0>(first, weights);
        self.add::<1>(second, weights);
        let [third, fourth] = Self::widen_two_lanes(pairs, 2);
        self.add::<2>(third, weights);
        self.add::<3>(fourth, weights);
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
    fn widen_two_lanes(pairs: &Runs<[u8; 4], 2>, first: usize) -> [u8x64<S::Token>; 2] {
        let mut loaded = [0; 8];
        for (slot, pair) in loaded.iter_mut().enumerate() {
            *pair = pairs.get(first + slot / 2 * 4 + slot % 2);
        }
        let loaded = u64x8::load_array(S::token(), loaded).to_bytes();
        let by_channel = [0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15];
        let both: fearless_simd::u16x32<S::Token> = Self::shuffle(loaded, by_channel).bitcast();
        [(both & 0xff).to_bytes(), (both >> 8).to_bytes()]
    }

    #[cfg_attr(optimized, inline(always))]
    fn add<const K: u8>(&mut self, channels: u8x64<S::Token>, weights: Ints<S>) {
        let [a, b, c, d] = [4 * K, 4 * K + 1, 4 * K + 2, 4 * K + 3];
        let weights = Self::shuffle(weights.0.to_bytes(), [a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d]);
        let channels: i16x32<S::Token> = channels.bitcast();
        self.sums[K as usize] += channels.pairwise_dot_product(weights.bitcast::<i16x32<S::Token>>());
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(bytes: u8x64<S::Token>, order: [u8; 16]) -> u8x64<S::Token> {
        bytes.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::load_array(S::token(), order)))
    }
}
