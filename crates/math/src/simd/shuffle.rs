//! The lane permutations that `fearless_simd` has no fast portable form of.

use fearless_simd::SimdBase;

use super::traced::across_lanes;
use super::{Floats, Ints, LANES, Packet, Simd};

impl Packet<i32> {
    /// For each lane, the first lane with the same value.
    #[cfg_attr(optimized, inline(always))]
    pub fn first_equal_lanes<S: Simd>(&self) -> Ints<S> {
        across_lanes::<S>("`first_equal_lanes`");
        #[cfg(target_arch = "x86_64")]
        if let Some(found) = x86::first_equal_lanes::<S>(self.0) {
            return Ints::from_slice(&found);
        }
        let mut first = Ints::<S>::lane_numbers();
        for lane in (0..LANES - 1).rev() {
            first = Ints::select(self.load::<S>().equals(self[lane]), (lane as i32).into(), first);
        }
        first
    }
}

impl<S: Simd> Floats<S> {
    /// `table[index]` in each lane, for a table of 16 values. Indices wrap.
    #[cfg_attr(optimized, inline(always))]
    pub fn lookup(table: &[f32], index: Ints<S>) -> Self {
        let table = &table[..LANES];
        if S::IS_TRACED {
            return super::gather(table, index & (LANES as i32 - 1)).load();
        }
        let index = index.0.to_array();
        #[cfg(target_arch = "x86_64")]
        if let Some(found) = x86::lookup::<S>(Self::from_slice(table).0.to_array(), index) {
            return Self::from_slice(&found);
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(found) = neon::lookup::<S>(Self::from_slice(table).0.to_array(), index) {
            return Self::from_slice(&found);
        }
        Packet::<f32>::from_fn(|lane| table[index[lane] as usize % LANES]).load()
    }

    /// Transposes the 4×4 matrix that four vectors hold in each group of four lanes.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn transpose_quads([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [ac_low, ac_high] = a.zip_quads(c);
        let [bd_low, bd_high] = b.zip_quads(d);
        let [x, y] = ac_low.zip_quads(bd_low);
        let [z, w] = ac_high.zip_quads(bd_high);
        [x, y, z, w]
    }

    /// In each group of four lanes: `[a0 b0 a1 b1]` and `[a2 b2 a3 b3]`.
    #[cfg_attr(optimized, inline(always))]
    fn zip_quads(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.0.to_array(), other.0.to_array());
        #[cfg(target_arch = "x86_64")]
        if let Some([low, high]) = x86::zip_quads::<S>(a, b) {
            return [Self::from_slice(&low), Self::from_slice(&high)];
        }
        let mut zipped = [[0.0; LANES]; 2];
        for start in [0, 4, 8, 12] {
            let a = fearless_simd::f32x4::from_slice(S::token(), &a[start..start + 4]);
            let b = fearless_simd::f32x4::from_slice(S::token(), &b[start..start + 4]);
            a.zip_low(b).store_slice(&mut zipped[0][start..start + 4]);
            a.zip_high(b).store_slice(&mut zipped[1][start..start + 4]);
        }
        [Self::from_slice(&zipped[0]), Self::from_slice(&zipped[1])]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::{Level, Simd as _, kernel};

    use super::Simd;

    #[inline(always)]
    pub fn lookup<S: Simd>(table: [f32; 16], index: [i32; 16]) -> Option<[f32; 16]> {
        kernel!(
            #[inline(always)]
            fn wide(_token: Avx512, table: __m512, index: __m512i) -> __m512 {
                _mm512_permutexvar_ps(index, table)
            }
        );
        kernel!(
            #[inline(always)]
            fn half(_token: Avx2, table: [__m256; 2], index: __m256i) -> __m256 {
                let in_upper_half = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index));
                let lower = _mm256_permutevar8x32_ps(table[0], index);
                _mm256_blendv_ps(lower, _mm256_permutevar8x32_ps(table[1], index), in_upper_half)
            }
        );
        match S::token().level() {
            Level::Avx512(token) => Some(cast(wide(token, cast(table), cast(index)))),
            Level::Avx2(token) => {
                let [low, high]: [__m256i; 2] = cast(index);
                Some(cast([half(token, cast(table), low), half(token, cast(table), high)]))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn first_equal_lanes<S: Simd>(values: [i32; 16]) -> Option<[i32; 16]> {
        kernel!(
            #[inline(always)]
            fn wide(_token: Avx512, values: __m512i, own_bits: __m512i) -> __m512i {
                let equal_lanes = _mm512_or_si512(_mm512_conflict_epi32(values), own_bits);
                let lowest_bit =
                    _mm512_and_si512(equal_lanes, _mm512_sub_epi32(_mm512_setzero_si512(), equal_lanes));
                _mm512_sub_epi32(_mm512_set1_epi32(31), _mm512_lzcnt_epi32(lowest_bit))
            }
        );
        let own_bits: [i32; 16] = std::array::from_fn(|lane| 1 << lane);
        Some(cast(wide(S::token().level().as_avx512()?, cast(values), cast(own_bits))))
    }

    #[inline(always)]
    pub fn zip_quads<S: Simd>(a: [f32; 16], b: [f32; 16]) -> Option<[[f32; 16]; 2]> {
        kernel!(
            #[inline(always)]
            fn wide(_token: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
                [_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b)]
            }
        );
        kernel!(
            #[inline(always)]
            fn halves(_token: Avx2, a: [__m256; 2], b: [__m256; 2]) -> [[__m256; 2]; 2] {
                [
                    [_mm256_unpacklo_ps(a[0], b[0]), _mm256_unpacklo_ps(a[1], b[1])],
                    [_mm256_unpackhi_ps(a[0], b[0]), _mm256_unpackhi_ps(a[1], b[1])],
                ]
            }
        );
        match S::token().level() {
            Level::Avx512(token) => Some(cast(wide(token, cast(a), cast(b)))),
            Level::Avx2(token) => Some(cast(halves(token, cast(a), cast(b)))),
            _ => None,
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::*;

    use bytemuck::cast;
    use fearless_simd::{Simd as _, kernel};

    use super::Simd;

    /// NEON looks up bytes, so an index `i` becomes the four bytes `4i` to `4i + 3`.
    #[inline(always)]
    pub fn lookup<S: Simd>(table: [f32; 16], index: [i32; 16]) -> Option<[f32; 16]> {
        kernel!(
            #[inline(always)]
            fn quad(_token: Neon, table: uint8x16x4_t, index: uint32x4_t) -> uint8x16_t {
                let wrapped = vandq_u32(index, vdupq_n_u32(15));
                let bytes = vmlaq_n_u32(vdupq_n_u32(0x0302_0100), wrapped, 0x0404_0404);
                vqtbl4q_u8(table, vreinterpretq_u8_u32(bytes))
            }
        );
        let token = S::token().level().as_neon()?;
        let quads: [uint32x4_t; 4] = cast(index);
        Some(cast(quads.map(|index| quad(token, cast(table), index))))
    }
}
