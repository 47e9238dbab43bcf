//! Shadows on a coarse mesh that is shaded as if it were smooth.
//!
//! Near the terminator, a triangle faces away from the light while the normals on part of it still
//! face towards it. That part lies in the mesh's own shadow, which shows as saw teeth. So its shadow
//! is looked up a little higher, on a curved surface through the triangle's corners. That surface
//! is the one of Hanika's "Hacking the Shadow Terminator".

use rastrum_math::{Floats, Real, Simd, Vec3};

use crate::PlacedLight;

/// The bulge fades out as the normals lean from 40° to 45° off the triangle's; these are the cosines.
/// Such normals stand for a corner that was smoothed over, not for a curve.
const SHARP: [f32; 2] = [0.707, 0.766];

/// A triangle counts as turned away until its cosine to the light is this, since a fold between it
/// and its neighbour may still shadow it. Its smooth normals then have at most this plus their lean.
const GRAZING: f32 = 0.1;

/// How far beyond the terminator, as a cosine, bumps still catch light.
const TWILIGHT: f32 = 0.05;

/// The triangle that a point lies on, as far as shadows need to know it.
#[derive(Clone, Copy, Debug)]
pub struct Facet<R = f32> {
    /// The triangle's own unit normal, on the side that is lit.
    pub normal: Vec3<R>,
    /// From the point to the curved surface above it. It is zero on a flat or hollow surface.
    pub bulge: Vec3<R>,
    /// The sine of the largest angle between its own normal and that of a corner.
    pub lean: R,
}

impl<R: Real> Facet<R> {
    /// From each corner's position and normal, and its weight at the point. Normals may have any length.
    #[inline(always)]
    pub fn new(corners: [[Vec3<R>; 2]; 3], weights: Vec3<R>) -> Self {
        let [[a, first_normal], [b, _], [c, _]] = corners;
        let point = a + (b - a) * weights.y + (c - a) * weights.z;

        // Unit sides keep the product in range at any scale.
        let across = (b - a).normalize().cross((c - a).normalize());
        let normal = across.normalize() * across.dot(first_normal).sign();

        // Each corner would raise the point into its own tangent plane.
        let mut bulge = Vec3::splat(R::from(0.0));
        let mut least_cosine = R::from(1.0);
        for ([corner, corner_normal], weight) in corners.into_iter().zip(weights.to_array()) {
            let up = corner_normal.normalize();
            bulge += up * ((corner - point).dot(up).max(0.0) * weight.saturate());
            least_cosine = least_cosine.min(up.dot(normal));
        }
        let lean = least_cosine.squared().complement().max(0.0).sqrt();
        Self { normal, bulge: bulge * least_cosine.smoothstep(SHARP[0], SHARP[1]), lean }
    }

    /// How far to move the point, whose smooth unit normal is given, for the unit vector towards a light.
    ///
    /// Hanika moves it by the whole bulge, which also shifts the shadows that other things cast. Here
    /// that happens only near the terminator. It goes by the smooth normal, since a lift that jumped
    /// from triangle to triangle would cut spikes into a shadow's edge.
    #[inline(always)]
    pub fn lift(&self, smooth_normal: Vec3<R>, light: Vec3<R>) -> Vec3<R> {
        let lit = smooth_normal.dot(light).max(f32::MIN_POSITIVE);
        let averted = (self.lean + GRAZING - lit).max(0.0);

        // The far side of a bulge is hollow, and needs no lift.
        let is_same_side = smooth_normal.dot(self.normal).greater(0.0);
        self.bulge * (averted / (averted + lit)).masked(is_same_side)
    }
}

impl PlacedLight {
    /// [`visibility`](Self::visibility), with a smooth terminator if the point's triangle is known.
    #[inline(always)]
    pub fn visibility_on<S: Simd>(
        &self,
        facet: Option<&Facet<Floats<S>>>,
        mut position: Vec3<Floats<S>>,
        normal: Vec3<Floats<S>>,
    ) -> Floats<S> {
        let mut share = Floats::from(1.0);
        if let Some(facet) = facet.filter(|_| self.casts_shadows()) {
            let light = self.arrival(position).direction;
            position += facet.lift(normal, light);
            // Beyond the terminator, light fades out before the facets can cut it off.
            share = (normal.dot(light) * (1.0 / TWILIGHT) + 1.0).saturate();
        }
        share * self.visibility(position, normal)
    }
}
