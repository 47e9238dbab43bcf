//! Where each fragment is, which way it faces, and what light reaches it.

use rastrum_math::{Floats, Real, Rgb, Simd, Staged, Vec3};

use super::Values;
use crate::{BehindGlass, Cosines, Facet, Lighting, PlacedLight};

/// The normal, on the side that faces the eye, and the direction to the eye.
#[derive(Clone, Copy)]
pub struct Point<R> {
    /// The unit normal.
    pub normal: Vec3<R>,
    view: Vec3<R>,
    /// It makes `view` a unit vector. Multiplying in a later loop leaves few operations waiting for
    /// the square root and the division.
    to_unit: R,
}

impl<R: Real> Point<R> {
    /// From vectors of any length. `side` is 1, or −1 to turn the normal round.
    #[inline(always)]
    pub fn new(normal: Vec3<R>, side: R, view: Vec3<R>) -> Self {
        Self::with_unit_normal(normal.renormalize() * side, view)
    }

    /// From its normal as it is, and a `view` of any length.
    #[inline(always)]
    pub fn with_unit_normal(normal: Vec3<R>, view: Vec3<R>) -> Self {
        Self { to_unit: view.inverse_length(), normal, view }
    }

    /// The unit vector towards the eye.
    #[inline(always)]
    pub fn view(&self) -> Vec3<R> {
        self.view * self.to_unit
    }

    /// |n·v|
    #[inline(always)]
    pub fn facing(&self) -> R {
        self.normal.dot(self.view()).abs()
    }

    /// The cosines for the unit vector towards a light, unless every lane faces away from that.
    #[inline(always)]
    pub fn cosines(&self, light: Vec3<R>) -> Option<Cosines<R>> {
        if !R::any(self.normal.dot(light).greater(0.0)) {
            return None;
        }
        Some(Cosines::new(self.normal, light, self.view()))
    }
}

/// One light at every packet.
pub struct Incidence<S: Simd> {
    /// None for a packet that faces away from the light.
    pub cosines: Staged<Option<Cosines<Floats<S>>>>,
    /// E, after fall-off and shadows.
    pub intensities: Values<Rgb<Floats<S>>>,
}

impl<S: Simd> Incidence<S> {
    /// At no packet yet.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { cosines: Staged::new(), intensities: Values::new() }
    }

    /// Adds a packet's cosines for the unit vector towards a light, and returns whether it faces that.
    #[inline(always)]
    pub fn meet(&mut self, point: &Point<Floats<S>>, light: Vec3<Floats<S>>) -> bool {
        let cosines = point.cosines(light);
        self.cosines.push(cosines);
        cosines.is_some()
    }
}

/// The fragments of a batch as points of a surface.
#[derive(Clone)]
pub struct Points<S: Simd> {
    /// One for each packet.
    pub points: Staged<Point<Floats<S>>>,
    /// For each packet its position, and its unit normal before any map bent it, along which shadows
    /// are looked up. It may stay empty unless the lighting [needs places](Self::needs_places).
    pub places: Staged<[Vec3<Floats<S>>; 2]>,
    /// For each packet its triangles, for smooth terminators. It may stay empty.
    pub facets: Staged<Facet<Floats<S>>>,
}

impl<S: Simd> Points<S> {
    /// None yet.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { points: Staged::new(), places: Staged::new(), facets: Staged::new() }
    }

    /// Whether any light differs from place to place.
    #[inline(always)]
    pub fn needs_places(lighting: &Lighting) -> bool {
        lighting.lights.iter().any(|light| light.uniform_arrival().is_none())
            || !lighting.blockers.is_empty()
            || !matches!(lighting.behind_glass, BehindGlass::Unknown)
    }

    /// The angles and the intensity of one light at every packet.
    pub fn meet(&self, light: &PlacedLight, incidence: &mut Incidence<S>) {
        S::vectorize(
            #[inline(always)]
            || {
                incidence.cosines.clear();
                incidence.intensities.clear();
                if let Some(arrival) = light.uniform_arrival() {
                    incidence.intensities.push(arrival.intensity.broadcast());
                    for point in &self.points {
                        incidence.meet(point, arrival.direction.broadcast());
                    }
                    return;
                }
                for (packet, (point, &[position, smooth_normal])) in
                    self.points.iter().zip(&self.places).enumerate()
                {
                    let mut arrival = light.arrival(position);
                    if incidence.meet(point, arrival.direction) {
                        arrival.intensity *=
                            light.visibility_on(self.facets.get(packet), position, smooth_normal);
                    }
                    incidence.intensities.push(arrival.intensity);
                }
            },
        );
    }
}
