//! The terms of the classic reflectance models.
//!
//! A light that arrives with intensity E adds `E · (kd · lambert + ks · highlight)`.

use rastrum_math::{Real, Rgb};

use crate::Cosines;

/// The ambient term: `ka · A · occlusion`.
#[inline(always)]
pub fn ambient<R: Real>(ka: Rgb<R>, intensity: Rgb<R>, occlusion: R) -> Rgb<R> {
    ka * intensity * occlusion
}

/// Lambert's diffuse term: `max(0, n·l)`.
#[inline(always)]
pub fn lambert<R: Real>(cosines: &Cosines<R>) -> R {
    cosines.nl.max(0.0)
}

/// Phong's highlight: `max(0, r·v)^p` where `n·l > 0`.
#[inline(always)]
pub fn phong<R: Real>(cosines: &Cosines<R>, exponent: R) -> R {
    highlight(cosines.rv(), cosines.nl, exponent)
}

/// Blinn's highlight: `max(0, n·h)^p` where `n·l > 0`.
#[inline(always)]
pub fn blinn_phong<R: Real>(cosines: &Cosines<R>, exponent: R) -> R {
    highlight(cosines.nh, cosines.nl, exponent)
}

#[inline(always)]
fn highlight<R: Real>(cosine: R, nl: R, exponent: R) -> R {
    // cosine^p ≤ e^(p · (cosine − 1)). Where that is below e⁻¹⁶, as it mostly is, the highlight is 0.
    let shows = nl.greater(0.0) & (cosine.complement() * exponent).less(16.0);
    if !R::any(shows) {
        return 0.0.into();
    }
    // The logarithm of 0 comes out as −127, which a small exponent would lift well above 0.
    let shows = shows & (cosine.greater(0.0) | exponent.equals(0.0));
    // The floor keeps later products from being subnormal, which is slow.
    (cosine.log2() * exponent).max(-64.0).exp2().masked(shows)
}

/// The perceptual GGX roughness whose highlight is as wide as Blinn's with this exponent.
/// Phong's highlight is like Blinn's with four times the exponent.
#[inline(always)]
pub fn roughness_of_exponent<R: Real>(exponent: R) -> R {
    (R::from(2.0) / (exponent + 2.0)).sqrt().sqrt()
}

/// The cosine-weighted mean of Blinn's highlight, seen face on: about `8 / (p + 8)`. It serves as
/// the share of even light from all round that the highlight returns.
#[inline(always)]
pub fn highlight_albedo<R: Real>(exponent: R) -> R {
    R::from(8.0) / (exponent + 8.0)
}

/// A soft light for a surface whose front is not known: `0.2 + 1.3 · (n·l)²`.
#[inline(always)]
pub fn two_sided_fill<R: Real>(nl: R) -> R {
    nl.squared() * 1.3 + 0.2
}
