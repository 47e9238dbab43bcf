//! What a search for horizons finds at a pixel, and how that fits in 32 bits.

use rastrum_math::{Floats, Ints, Real, Simd};

/// The most light that blockers are taken to return, as a multiple of the environment's mean.
const MOST_RETURNED: f32 = 4.0;

/// `blocked` has the lowest bits, and `returned` as many above them.
const BITS: usize = 11;
const FULL: i32 = (1 << BITS) - 1;

/// `mirrored` has the rest, but for two that keep the whole from being a NaN when it is stored as a float.
const FULL_MIRRORED: i32 = (1 << (30 - 2 * BITS)) - 1;

/// What a search finds.
#[derive(Clone, Copy, Debug)]
pub struct Findings<R> {
    /// The share of the irradiance that is blocked.
    pub blocked: R,
    /// The irradiance over π from the blockers, if they were white and in the open, as a multiple of the environment's mean.
    pub returned: R,
    /// The share of the directions round the mirror direction that is blocked.
    pub mirrored: R,
}

impl<R: Real> Findings<R> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { blocked: 0.0.into(), returned: 0.0.into(), mirrored: 0.0.into() }
    }

    /// With a share of what is left blocked too, by the sides of a crease.
    #[inline(always)]
    pub fn with_crease(self, share: R) -> Self {
        Self {
            blocked: self.blocked.lerp(1.0, share),
            returned: self.returned.lerp(1.0, share),
            mirrored: self.mirrored.lerp(1.0, share),
        }
    }
}

impl<S: Simd> Findings<Floats<S>> {
    #[inline(always)]
    pub fn packed(self) -> Ints<S> {
        let blocked = (self.blocked.saturate() * FULL as f32).round_to_int();
        let returned = ((self.returned * MOST_RETURNED.recip()).saturate() * FULL as f32).round_to_int();
        let mirrored = (self.mirrored.saturate() * FULL_MIRRORED as f32).round_to_int();
        mirrored << (2 * BITS) | returned << BITS | blocked
    }
}

/// A weighted mean of packed findings.
#[derive(Clone, Copy)]
pub struct Mean<S: Simd> {
    /// Of their codes.
    sums: Findings<Floats<S>>,
    weight: Floats<S>,
}

impl<S: Simd> Mean<S> {
    /// It starts with finding nothing, at some weight.
    #[inline(always)]
    pub fn new(weight: f32) -> Self {
        Self { sums: Findings::none(), weight: weight.into() }
    }

    #[inline(always)]
    pub fn add(&mut self, packed: Ints<S>, weight: Floats<S>) {
        self.sums.blocked += (packed & FULL).to_float() * weight;
        self.sums.returned += (packed >> BITS & FULL).to_float() * weight;
        self.sums.mirrored += (packed >> (2 * BITS)).to_float() * weight;
        self.weight += weight;
    }

    #[inline(always)]
    pub fn findings(self) -> Findings<Floats<S>> {
        let scale = (self.weight * FULL as f32).recip();
        Findings {
            blocked: (self.sums.blocked * scale).saturate(),
            returned: (self.sums.returned * scale).saturate() * MOST_RETURNED,
            mirrored: (self.sums.mirrored * scale * (FULL as f32 / FULL_MIRRORED as f32)).saturate(),
        }
    }
}
