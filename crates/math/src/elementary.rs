//! Elementary functions from additions and multiplications alone. Polynomials are minimax fits.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use crate::{Integer, Real};

/// Evaluates a polynomial whose coefficients start with the constant term.
#[cfg_attr(optimized, inline(always))]
pub fn polynomial<R: Real, const N: usize>(x: R, coefficients: [f32; N]) -> R {
    // Pairs of terms first (Estrin's scheme), which halves the chain of operations that wait for each other.
    let mut sum = if N % 2 == 1 {
        R::literal(coefficients[N - 1])
    } else {
        x * R::literal(coefficients[N - 1]) + R::literal(coefficients[N - 2])
    };
    for pair in (0..(N - 1) / 2).rev() {
        sum =
            sum * (x * x) + (x * R::literal(coefficients[2 * pair + 1]) + R::literal(coefficients[2 * pair]));
    }
    sum
}

#[cfg_attr(optimized, inline(always))]
pub fn exp2<R: Real>(x: R) -> R {
    let x = x.clamp(-127.0, 127.0);
    let whole = x.floor();
    // An exponent field of zero makes the result 0, not a subnormal, which would be slow to use.
    let scale = R::from_bits((whole.to_int() + R::Int::splat(127)) << 23);
    scale * polynomial(x - whole, [1.0, 0.69304484, 0.2412803, 0.05224228, 0.013426805])
}

#[cfg_attr(optimized, inline(always))]
pub fn log2<R: Real>(x: R) -> R {
    // A mantissa in √½..√2 keeps the relative error small near 1, where high powers magnify it.
    let exponent = (x.to_bits() - R::Int::splat(FRAC_1_SQRT_2.to_bits().cast_signed())) >> 23;
    let m = R::from_bits(x.to_bits() - (exponent << 23)) - 1.0;
    let series = [1.442703, -0.7212235, 0.47967088, -0.3658555, 0.31983122, -0.21153767];
    R::from_int(exponent) + m * polynomial(m, series)
}

#[cfg_attr(optimized, inline(always))]
pub fn sin_turns<R: Real>(turns: R) -> R {
    let shifted = turns - 0.25;
    let folded = (shifted - shifted.floor() - 0.5).abs() - 0.25;
    folded * polynomial(folded * folded, [6.283164, -41.337143, 81.34075, -70.993225])
}

#[cfg_attr(optimized, inline(always))]
pub fn atan2<R: Real>(y: R, x: R) -> R {
    let (across, up) = (x.abs(), y.abs());
    let t = across.min(up) / across.max(up).max(f32::MIN_POSITIVE);
    let series = [0.99997723, -0.33262277, 0.19354007, -0.11642567, 0.05264643, -0.011718759];
    let octant = t * polynomial(t * t, series);
    let quadrant = R::select(up.greater(across), R::from(FRAC_PI_2) - octant, octant);
    let half = R::select(x.less(0.0), R::from(PI) - quadrant, quadrant);
    R::select(y.less(0.0), -half, half)
}
