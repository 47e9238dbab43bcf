//! From light without limit to what a display can show.

use rastrum_math::{Packet, Real, Rgb, Rgba, Simd, SimdLevel, dispatch_or_trace};

/// A curve into 0..=1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneMap {
    /// Khronos PBR Neutral: base colours stay as they are, and only highlights are compressed.
    #[default]
    Neutral,
    /// Hill's fit to the ACES film look.
    Aces,
    /// Each channel is clamped.
    None,
}

impl ToneMap {
    /// Maps one colour in linear light. NaN becomes 0.
    #[inline(always)]
    pub fn apply<R: Real>(self, color: Rgb<R>) -> Rgb<R> {
        match self {
            Self::Neutral => neutral(color.clamp(0.0, 1e12)),
            Self::Aces => aces(color.clamp(0.0, 1e12)),
            Self::None => color,
        }
        .clamp(0.0, 1.0)
    }

    /// Multiplies colours by `exposure` and maps them, in place.
    pub fn apply_all(self, simd: SimdLevel, exposure: f32, colors: &mut [Rgba<Packet>]) {
        dispatch_or_trace!(simd, simd => map_packets(simd, Some(self), exposure, colors));
    }
}

/// Multiplies colours by `exposure` in place, for output in linear light. NaN becomes 0.
pub fn expose_all(simd: SimdLevel, exposure: f32, colors: &mut [Rgba<Packet>]) {
    dispatch_or_trace!(simd, simd => map_packets(simd, None, exposure, colors));
}

#[inline(always)]
fn map_packets<S: Simd>(_: S, tone_map: Option<ToneMap>, exposure: f32, colors: &mut [Rgba<Packet>]) {
    for color in colors {
        let exposed = color.load::<S>().rgb().scaled(exposure);
        let mapped = match tone_map {
            Some(tone_map) => tone_map.apply(exposed),
            None => exposed.clamp(0.0, 1e30),
        };
        (color.r, color.g, color.b) = (mapped.r.store(), mapped.g.store(), mapped.b.store());
    }
}

#[inline(always)]
fn neutral<R: Real>(color: Rgb<R>) -> Rgb<R> {
    const KNEE: f32 = 0.76;
    const DESATURATION: f32 = 0.15;
    // Takes out the 4% that a dielectric reflects.
    let darkest = color.r.min(color.g).min(color.b).min(0.08);
    let color = color - Rgb::splat(darkest - darkest.squared() * 6.25);
    let peak = color.peak().max(KNEE);
    let compressed = (R::from((1.0 - KNEE) * (1.0 - KNEE)) / (peak + (1.0 - 2.0 * KNEE))).complement();
    let saturation = ((peak - compressed) * DESATURATION + 1.0).recip();
    Rgb::splat(compressed * saturation.complement()) + color * (compressed / peak * saturation)
}

#[inline(always)]
fn aces<R: Real>(color: Rgb<R>) -> Rgb<R> {
    let into = [[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]];
    let back = [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]];
    // Viewers brighten it so, to match the other curves in the mid-tones.
    let x = mix_channels(into, color.scaled(1.0 / 0.6));
    let above = x * (x + Rgb::splat(0.0245786.into())) - Rgb::splat(0.000090537.into());
    let below = x * (x.scaled(0.983729) + Rgb::splat(0.432951.into())) + Rgb::splat(0.238081.into());
    mix_channels(back, above / below)
}

#[inline(always)]
fn mix_channels<R: Real>([r, g, b]: [[f32; 3]; 3], c: Rgb<R>) -> Rgb<R> {
    Rgb::new(
        c.r * r[0] + c.g * r[1] + c.b * r[2],
        c.r * g[0] + c.g * g[1] + c.b * g[2],
        c.r * b[0] + c.g * b[1] + c.b * b[2],
    )
}
