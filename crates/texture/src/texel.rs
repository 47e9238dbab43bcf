//! The three formats that texels are stored in. All of them are linear.

use rastrum_math::{Floats, Packet, Rgba, Simd, TexelSum, gather_square};

use crate::plan::{FULL_WEIGHT, Tap};

/// A 2×2 square of texels for each lane.
#[derive(Clone, Copy)]
pub struct Squares<'a, T> {
    pub texels: &'a [T],
    /// The step from a texel to the one below.
    pub stride: usize,
    /// The top left texels.
    pub index: &'a Packet<i32>,
}

pub trait Texel: bytemuck::Pod + Send + Sync {
    /// The stored value that stands for 1.
    const ONE: f32;

    /// The channels on a scale of 0 to [`ONE`](Self::ONE).
    fn channels(self) -> [f32; 4];

    /// The nearest texel.
    fn from_channels(channels: [f32; 4]) -> Self;

    /// The mean of four.
    fn mean(texels: [Self; 4]) -> Self;

    /// A weighted sum of taps, on its way.
    type Sum<S: Simd>;

    fn zero<S: Simd>() -> Self::Sum<S>;

    /// Adds each lane's square, with the tap's weights.
    fn add<S: Simd>(sum: &mut Self::Sum<S>, squares: Squares<Self>, tap: &Tap);

    fn finish<S: Simd>(sum: Self::Sum<S>) -> Rgba<Floats<S>>;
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

            type Sum<S: Simd> = TexelSum<S>;

            #[inline(always)]
            fn zero<S: Simd>() -> TexelSum<S> {
                TexelSum::zero()
            }

            #[inline(always)]
            fn add<S: Simd>(sum: &mut TexelSum<S>, squares: Squares<Self>, tap: &Tap) {
                let Squares { texels, stride, index } = squares;
                sum.$add(texels, stride, index, [tap.weights[0].load(), tap.weights[1].load()]);
            }

            #[inline(always)]
            fn finish<S: Simd>(sum: TexelSum<S>) -> Rgba<Floats<S>> {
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

    type Sum<S: Simd> = Rgba<Floats<S>>;

    #[inline(always)]
    fn zero<S: Simd>() -> Rgba<Floats<S>> {
        Rgba::TRANSPARENT.broadcast()
    }

    #[inline(always)]
    fn add<S: Simd>(sum: &mut Rgba<Floats<S>>, squares: Squares<Self>, tap: &Tap) {
        let Squares { texels, stride, index } = squares;
        // Blurred environments have few texels, and a packet often reads just one square of them.
        if index.load::<S>().equals(index[0]).all() {
            let square = &texels[index[0] as usize..][..stride + 2];
            for (corner, offset) in [0, 1, stride, stride + 1].into_iter().enumerate() {
                *sum += Rgba::from(square[offset]).broadcast() * tap.weight::<S>(corner);
            }
            return;
        }
        gather_square::<S>(
            texels,
            stride,
            index,
            #[inline(always)]
            |corner, texel| *sum += Rgba::from(texel) * tap.weight::<S>(corner),
        );
    }

    #[inline(always)]
    fn finish<S: Simd>(sum: Rgba<Floats<S>>) -> Rgba<Floats<S>> {
        sum.scaled(1.0 / FULL_WEIGHT as f32)
    }
}
