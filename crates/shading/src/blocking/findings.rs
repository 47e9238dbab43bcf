//! What a search for horizons finds at a pixel, and how that fits in 32 bits.

use rastrum_math::{Floats, Ints, Real, Simd, Vec4};

/// The most light that blockers are taken to return, as a multiple of the environment's mean.
const MOST_RETURNED: f32 = 2.0;

/// For each finding in turn: its lowest bit, its largest code, and the value that this stands for.
const FIELDS: [(usize, i32, f32); 4] =
    [(22, 511, 1.0), (14, 255, MOST_RETURNED), (7, 127, 1.0), (0, 127, 1.0)];

/// What a search finds.
#[derive(Clone, Copy, Debug)]
pub struct Findings<R> {
    /// The share of the irradiance that is blocked.
    pub blocked: R,
    /// The irradiance over π from the blockers, if they were white and in the open, as a multiple of the environment's mean.
    pub returned: R,
    /// On the side where the mirror direction lies, the angle above the surface at which blockers start, in right angles.
    pub start: R,
    /// The same for where they end.
    pub end: R,
}

impl<R: Real> Findings<R> {
    #[inline(always)]
    pub fn none() -> Self {
        let zero = R::from(0.0);
        Self { blocked: zero, returned: zero, start: zero, end: zero }
    }
}

impl<S: Simd> Findings<Floats<S>> {
    #[inline(always)]
    pub fn packed(self) -> Ints<S> {
        let mut packed = Ints::from(0);
        for (value, (shift, full, most)) in
            [self.blocked, self.returned, self.start, self.end].into_iter().zip(FIELDS)
        {
            packed |= (value.clamp(0.0, most) * (full as f32 / most)).round_to_int() << shift;
        }
        packed
    }
}

/// A weighted mean of packed findings.
#[derive(Clone, Copy)]
pub struct Mean<S: Simd> {
    /// Of each field's bits where they lie, which saves shifting them.
    sums: Vec4<Floats<S>>,
    weight: Floats<S>,
}

impl<S: Simd> Mean<S> {
    /// It starts with finding nothing, at some weight.
    #[inline(always)]
    pub fn new(weight: f32) -> Self {
        Self { sums: Vec4::splat(0.0.into()), weight: weight.into() }
    }

    #[inline(always)]
    pub fn add(&mut self, packed: Ints<S>, weight: Floats<S>) {
        let mut fields = [weight; 4];
        for (field, (shift, full, _)) in fields.iter_mut().zip(FIELDS) {
            *field *= (packed & full << shift).to_float();
        }
        self.sums += Vec4::from(fields);
        self.weight += weight;
    }

    #[inline(always)]
    pub fn findings(self) -> Findings<Floats<S>> {
        let mut means = (self.sums * self.weight.recip()).to_array();
        for (mean, (shift, full, most)) in means.iter_mut().zip(FIELDS) {
            *mean = (*mean * (most / (full << shift) as f32)).clamp(0.0, most);
        }
        let [blocked, returned, start, end] = means;
        Findings { blocked, returned, start, end }
    }
}
