//! Where each fragment is, which way it faces, and what light reaches it.

use rastrum_math::{Floats, Real, Rgb, Simd, Staged, Vec3};

use super::Values;
use crate::environment::specular_level;
use crate::{Cosines, Environment, Fragments, Lighting, PlacedLight};

/// The normal, on the side that faces the eye, and the direction to the eye.
#[derive(Clone, Copy)]
pub struct Point<R> {
    normal: Vec3<R>,
    /// It makes the normal a unit vector. Multiplying in a later loop leaves few operations waiting for
    /// the square root and the division.
    to_unit: R,
    /// Of any length, since it goes unused where no light arrives.
    view: Vec3<R>,
}

impl<R: Real> Point<R> {
    /// From vectors of any length. `side` is 1, or −1 to turn the normal round.
    #[inline(always)]
    pub fn new(normal: Vec3<R>, side: R, view: Vec3<R>) -> Self {
        Self { normal, to_unit: side / normal.dot(normal).max(f32::MIN_POSITIVE).sqrt(), view }
    }

    /// The unit normal.
    #[inline(always)]
    pub fn normal(&self) -> Vec3<R> {
        self.normal * self.to_unit
    }

    /// The unit vector towards the eye.
    #[inline(always)]
    pub fn view(&self) -> Vec3<R> {
        self.view.normalize()
    }

    /// |n·v|
    #[inline(always)]
    pub fn facing(&self) -> R {
        self.normal().dot(self.view()).abs()
    }

    /// Replaces the normal, as a map does.
    #[inline(always)]
    pub fn set_normal(&mut self, unit: Vec3<R>) {
        self.normal = unit;
        self.to_unit = 1.0.into();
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
        let is_lit = point.normal().dot(light).greater(0.0).any();
        if is_lit {
            self.cosines.push(Some(Cosines::new(point.normal(), light, point.view())));
        } else {
            self.cosines.push(None);
        }
        is_lit
    }
}

/// The fragments of a batch as points of a surface.
pub struct Points<S: Simd> {
    /// One for each packet.
    pub points: Staged<Point<Floats<S>>>,
    /// For each packet its position, and its unit normal before any map bent it, along which shadows
    /// are looked up. It may stay empty unless the lighting [needs places](Self::needs_places).
    pub places: Staged<[Vec3<Floats<S>>; 2]>,
}

impl<S: Simd> Points<S> {
    /// None yet.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { points: Staged::new(), places: Staged::new() }
    }

    /// Whether any light differs from place to place.
    #[inline(always)]
    pub fn needs_places(lighting: &Lighting) -> bool {
        lighting.lights.iter().any(|light| light.uniform_arrival().is_none())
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
                for (point, &[position, smooth_normal]) in self.points.iter().zip(&self.places) {
                    let mut arrival = light.arrival(position);
                    if incidence.meet(point, arrival.direction) {
                        arrival.intensity *= light.visibility(position, smooth_normal);
                    }
                    incidence.intensities.push(arrival.intensity);
                }
            },
        );
    }

    /// The environment's irradiance over π at each normal.
    pub fn irradiance(
        &self,
        fragments: &mut Fragments<S>,
        environment: &Environment,
        light: &mut Values<Rgb<Floats<S>>>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let mut directions = Staged::new();
                for point in &self.points {
                    directions.push(environment.to_map(point.normal()).store());
                }
                let (lookups, texels) = fragments.lookups();
                lookups.sample_cube(&environment.light.diffuse, &directions, &[], texels);
                for texel in texels {
                    light.push(texel.load().rgb() * environment.intensity);
                }
            },
        );
    }

    /// The environment's light around each mirror direction, for a roughness.
    pub fn radiance(
        &self,
        fragments: &mut Fragments<S>,
        environment: &Environment,
        roughness: &Values<Floats<S>>,
        light: &mut Values<Rgb<Floats<S>>>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let mut directions = Staged::new();
                let mut levels = Staged::new();
                for (packet, point) in self.points.iter().enumerate() {
                    // A rough lobe leans from the mirror direction towards the normal.
                    let mirrored = point.view().reflect(point.normal());
                    let direction = mirrored.lerp(point.normal(), roughness[packet].squared().squared());
                    directions.push(environment.to_map(direction).store());
                    levels.push(specular_level(roughness[packet]).store());
                }
                let (lookups, texels) = fragments.lookups();
                lookups.sample_cube(&environment.light.specular, &directions, &levels, texels);
                for texel in texels {
                    light.push(texel.load().rgb() * environment.intensity);
                }
            },
        );
    }
}
