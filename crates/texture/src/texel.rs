//! The three formats that texels are stored in. All of them are linear.

use rastrum_math::{Floats, Real, Rgba, Simd, TexelSum, gather4};

use crate::level::{Level, STRIDE};
use crate::lookups::{FULL_WEIGHT, Tap};

pub trait Texel: bytemuck::Pod + Send + Sync {
    /// The stored value that stands for 1.
    const ONE: f32;

    /// The channels on a scale of 0 to [`ONE`](Self::ONE).
    fn channels(self) -> [f32; 4];

    /// The nearest texel.
    fn from_channels(channels: [f32; 4]) -> Self;

    /// The mean of four.
    fn mean(texels: [Self; 4]) -> Self;

    /// The weighted sum of some taps.
    fn sum<'a, S: Simd>(taps: &[Tap], level: impl Fn(&Tap) -> &'a Level<Self>) -> Rgba<Floats<S>>;
}

/// Data that came with 8 bits.
pub type Narrow = [u8; 4];
/// 15 bits: decoded sRGB, whose darkest step is a ten-thousandth of white, and 16-bit images.
pub type Wide = [u16; 4];
/// High dynamic range.
pub type Float = [f32; 4];

macro_rules! integer_texel {
    ($texel:ty, $channel:ty, $word:ty, $one:literal, $add:ident) => {
        impl Texel for $texel {
            const ONE: f32 = $one;

            #[inline(always)]
            fn channels(self) -> [f32; 4] {
                self.map(f32::from)
            }

            #[inline(always)]
            fn from_channels(channels: [f32; 4]) -> Self {
                // Adding 2²³ rounds to a whole number in the low bits, which vectorises where `as` does not.
                channels.map(|value| (value + 8_388_608.0).to_bits() as $channel)
            }

            #[inline(always)]
            fn mean(texels: [Self; 4]) -> Self {
                // Every other channel of a word at once: the gaps between them take the carries.
                const EVEN: $word = <$word>::MAX / ((1 << (2 * <$channel>::BITS)) - 1);
                let words: [$word; 4] = bytemuck::cast(texels);
                let mean = |shift: u32| {
                    let mask = EVEN * <$word>::from(<$channel>::MAX);
                    let sum: $word = words.iter().map(|word| (word >> shift) & mask).sum();
                    // Halves round to even, so that the levels do not drift.
                    (((sum + EVEN + ((sum >> 2) & EVEN)) >> 2) & mask) << shift
                };
                bytemuck::cast(mean(0) | mean(<$channel>::BITS))
            }

            #[inline(always)]
            fn sum<'a, S: Simd>(taps: &[Tap], level: impl Fn(&Tap) -> &'a Level<Self>) -> Rgba<Floats<S>> {
                let mut sum = TexelSum::<S>::zero();
                for tap in taps {
                    sum.$add(
                        level(tap).texels(),
                        STRIDE,
                        tap.index.load(),
                        [tap.weights[0].load(), tap.weights[1].load()],
                    );
                }
                // The clamp catches bicubic overshoot, and the factor's last bit keeps 1 at 1.
                let factor = const { (1.0 / (Self::ONE * FULL_WEIGHT as f32)).next_up() };
                Rgba::from(sum.finish()).scaled(factor).clamp(0.0, 1.0)
            }
        }
    };
}

integer_texel!(Narrow, u8, u32, 255.0, add_narrow);
integer_texel!(Wide, u16, u64, 32767.0, add_wide);

impl Texel for Float {
    const ONE: f32 = 1.0;

    #[inline(always)]
    fn channels(self) -> [f32; 4] {
        self
    }

    #[inline(always)]
    fn from_channels(channels: [f32; 4]) -> Self {
        channels
    }

    #[inline(always)]
    fn mean([a, b, c, d]: [Self; 4]) -> Self {
        std::array::from_fn(|k| ((a[k] + b[k]) + (c[k] + d[k])) * 0.25)
    }

    #[inline(always)]
    fn sum<'a, S: Simd>(taps: &[Tap], level: impl Fn(&Tap) -> &'a Level<Self>) -> Rgba<Floats<S>> {
        let mut sum = Rgba::splat(Floats::<S>::from(0.0));
        for tap in taps {
            let start = tap.index.load::<S>() << 2;
            for (row, weights) in [0, STRIDE].into_iter().zip(&tap.weights) {
                let (row, weights) = (level(tap).texels()[row..].as_flattened(), weights.load::<S>());
                sum = sum
                    + Rgba::from(gather4(row, start)) * Floats::from_int(weights << 16 >> 16)
                    + Rgba::from(gather4(&row[4..], start)) * Floats::from_int(weights >> 16);
            }
        }
        sum.scaled(1.0 / FULL_WEIGHT as f32)
    }
}
