//! Linear light and its sRGB encoding (IEC 61966-2-1).

use std::sync::LazyLock;

use crate::elementary::polynomial;
use crate::{Integer, Real, Rgb, Rgba};

/// The curve is a straight line up to this encoded value, and a shifted power from there on.
const KNEE: f64 = 0.04045;
const SLOPE: f64 = 12.92;
const OFFSET: f64 = 0.055;
const GAMMA: f64 = 2.4;

/// Decodes an sRGB value in 0..=1.
pub fn srgb_to_linear(encoded: f32) -> f32 {
    let encoded = f64::from(encoded);
    (if encoded <= KNEE { encoded / SLOPE } else { libm::pow((encoded + OFFSET) / (1.0 + OFFSET), GAMMA) })
        as f32
}

/// Decodes an 8-bit sRGB code.
#[inline]
pub fn srgb8_to_linear(code: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear(code as f32 / 255.0)));
    TABLE[usize::from(code)]
}

/// Encodes linear light as sRGB on a scale of 0 to 255, within 0.1 of the exact curve.
///
/// It never decreases, and NaN gives 0.
#[inline(always)]
pub fn linear_to_srgb<R: Real>(linear: R) -> R {
    // Dropping ten bits makes every step of the input outweigh the polynomial's rounding errors.
    let linear = R::from_bits(linear.saturate().to_bits() & R::Int::splat(!0x3ff));
    let curve =
        polynomial(linear.sqrt(), [-10.228237, 387.08173, -357.718, 518.09174, -414.06796, 131.92319]);
    R::select(linear.less(0.0031308), linear * (12.92 * 255.0), curve)
}

/// Reads `#rrggbb` or `#rrggbbaa`.
pub fn parse_srgb_hex(text: &str) -> Option<Rgba> {
    let digits =
        text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let [r, g, b, a] = match digits.len() {
        6 => value << 8 | 0xff,
        8 => value,
        _ => return None,
    }
    .to_be_bytes();
    Some(Rgb::from_srgb8([r, g, b]).with_alpha(f32::from(a) / 255.0))
}

impl Rgb {
    /// No light.
    pub const BLACK: Self = Self::splat(0.0);
    /// 1 in every channel.
    pub const WHITE: Self = Self::splat(1.0);

    /// Decodes 8-bit sRGB.
    pub fn from_srgb8(codes: [u8; 3]) -> Self {
        codes.map(srgb8_to_linear).into()
    }
}

impl<R: Copy> Rgb<R> {
    /// With an alpha channel.
    #[inline(always)]
    pub const fn with_alpha(self, alpha: R) -> Rgba<R> {
        Rgba::new(self.r, self.g, self.b, alpha)
    }
}

impl<R: Real> Rgb<R> {
    /// With an alpha of 1.
    #[inline(always)]
    pub fn opaque(self) -> Rgba<R> {
        self.with_alpha(1.0.into())
    }

    /// The largest channel.
    #[inline(always)]
    pub fn peak(self) -> R {
        self.r.max(self.g).max(self.b)
    }

    /// The mean of the channels.
    #[inline(always)]
    pub fn mean(self) -> R {
        (self.r + self.g + self.b) / 3.0
    }

    /// How bright it looks: Y of ITU-R BT.709.
    #[inline(always)]
    pub fn luminance(self) -> R {
        self.r * 0.2126 + self.g * 0.7152 + self.b * 0.0722
    }

    /// Encodes linear light as sRGB in 0..=1.
    #[inline(always)]
    pub fn to_srgb(self) -> Self {
        let encoded =
            Self::new(linear_to_srgb(self.r), linear_to_srgb(self.g), linear_to_srgb(self.b)) / 255.0;
        Self::new(encoded.r.saturate(), encoded.g.saturate(), encoded.b.saturate())
    }

    /// Decodes sRGB in 0..=1, within 10⁻⁵. [`srgb_to_linear`] is exact, for one value.
    #[inline(always)]
    pub fn to_linear(self) -> Self {
        let mut channels = self.to_array();
        for encoded in &mut channels {
            let curve = ((*encoded + OFFSET as f32) / (1.0 + OFFSET) as f32).pow(GAMMA as f32);
            *encoded = R::select(encoded.at_most(KNEE as f32), *encoded / SLOPE as f32, curve);
        }
        channels.into()
    }

    /// `1 − self`
    #[inline(always)]
    pub fn complement(self) -> Self {
        Self::splat(R::from(1.0)) - self
    }
}

impl Rgba {
    /// Opaque white.
    pub const WHITE: Self = Self::splat(1.0);
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self::splat(0.0);
}

impl<R: Copy> Rgba<R> {
    /// The colour without its alpha.
    #[inline(always)]
    pub const fn rgb(self) -> Rgb<R> {
        Rgb::new(self.r, self.g, self.b)
    }
}

impl<R: Real> Rgba<R> {
    /// From straight alpha to premultiplied.
    #[inline(always)]
    pub fn premultiplied(self) -> Self {
        let alpha = self.a.min(1.0);
        (self.rgb() * alpha).with_alpha(alpha)
    }

    /// From premultiplied alpha to straight, for colours within 0..=1. Alpha rises as far as it
    /// must to carry the colour, so that a highlight on clear glass is not lost.
    #[inline(always)]
    pub fn unpremultiplied(self) -> Self {
        let alpha = self.a.max(self.rgb().peak().min(1.0));
        (self.rgb() * alpha.recip().masked(alpha.greater(0.5 / 255.0))).with_alpha(alpha)
    }

    /// Encodes as 8-bit sRGB with linear alpha, packed with red in the lowest byte.
    #[inline(always)]
    pub fn to_packed_srgb8(self) -> R::Int {
        (linear_to_srgb(self.r) + 0.5).to_int()
            | (linear_to_srgb(self.g) + 0.5).to_int() << 8
            | (linear_to_srgb(self.b) + 0.5).to_int() << 16
            | (self.a.saturate() * 255.0 + 0.5).to_int() << 24
    }
}

impl Rgba {
    /// Encodes as 8-bit sRGB with linear alpha.
    pub fn to_srgb8(self) -> [u8; 4] {
        self.to_packed_srgb8().0.to_le_bytes()
    }
}
