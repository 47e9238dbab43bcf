//! The formulas of blending, for one channel. The [`Blender`](crate::Blender) applies them to a block's layers,
//! and a GPU to a pixel's list of fragments.

use rastrum_math::Real;

/// A fragment lets `1 − α` pass, and of the rest what its filter does.
#[inline(always)]
pub fn passing<R: Real>(alpha: R, filter: R) -> R {
    alpha.complement() + alpha * filter
}

/// What is left of a share behind one more layer.
#[inline(always)]
pub fn dimmed<R: Real>(shown: R, passing: R) -> R {
    shown * passing
}

/// [`dimmed`] where the layer is in front, and unchanged elsewhere.
#[inline(always)]
pub fn dimmed_if<R: Real>(is_in_front: R::Mask, shown: R, passing: R) -> R {
    dimmed(shown, R::select(is_in_front, passing, R::literal(1.0)))
}

/// What shows of two layers, once the nearer has dimmed the other.
#[inline(always)]
pub fn dim_farther<R: Real>(is_first_nearer: R::Mask, shown: [R; 2], passing: [R; 2]) -> [R; 2] {
    [dimmed_if(!is_first_nearer, shown[0], passing[1]), dimmed_if(is_first_nearer, shown[1], passing[0])]
}

/// Adds one of `N` samples to their mean.
#[inline(always)]
pub fn add_sample<R: Real, const N: usize>(mean: R, share: R) -> R {
    mean + share * (1.0 / N as f32)
}

/// How much of a fragment's colour is in its pixel, by what shows of it at the samples that it covers.
#[inline(always)]
pub fn weight<R: Real, const N: usize>(alpha: R, shown: [R; N], covers: [R::Mask; N]) -> R {
    let mut sum = shown[0].masked(covers[0]);
    for sample in 1..N {
        sum += shown[sample].masked(covers[sample]);
    }
    alpha * (1.0 / N as f32) * sum
}
