//! The angles that reflectance depends on.

use rastrum_math::{Real, Vec3};

/// Cosines between the normal `n`, the directions to the light `l` and to the eye `v`, and the half
/// vector `h` between those two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cosines<R = f32> {
    /// n·l
    pub nl: R,
    /// n·v
    pub nv: R,
    /// n·h, within 0..=1
    pub nh: R,
    /// v·h, which is also l·h
    pub vh: R,
}

impl<R: Real> Cosines<R> {
    /// From unit vectors.
    #[inline(always)]
    pub fn new(normal: Vec3<R>, light: Vec3<R>, view: Vec3<R>) -> Self {
        let nl = normal.dot(light);
        let nv = normal.dot(view);
        let length = (light + view).length();
        Self { nl, nv, nh: ((nl + nv) / length).saturate(), vh: length * 0.5 }
    }

    /// r·v within 0..=1, where `r` is `l` mirrored about `n`.
    #[inline(always)]
    pub fn rv(&self) -> R {
        ((self.nl * self.nv - self.vh.squared()) * 2.0 + 1.0).saturate()
    }
}
