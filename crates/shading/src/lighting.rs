//! The lights of one frame, placed around the eye.

use std::sync::Arc;

use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Floats, Real, Rgb, Simd, Vec3};

use crate::shadow::PlacedShadow;
use crate::{BehindGlass, Blockers, Environment, Light, LightKind, Reflectance, ShadowMap};

/// Light as it reaches a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival<R = f32> {
    /// The unit vector towards the light.
    pub direction: Vec3<R>,
    /// E: the intensity after fall-off.
    pub intensity: Rgb<R>,
}

/// A light, measured from the eye.
#[derive(Clone, Debug)]
pub struct PlacedLight {
    /// The direction of a directional light, or else the position.
    place: Vec3,
    is_directional: bool,
    intensity: Rgb,
    inverse_range_squared: f32,
    /// A linear function of the direction that is 0 at the outer angle and 1 at the inner one.
    cone: Option<(Vec3, f32)>,
    shadow: Option<PlacedShadow>,
}

impl PlacedLight {
    /// Places a light for points that are given as offsets from `eye`. Its shadow maps come finest first.
    pub fn new(light: &Light, eye: &Point3<f64>, shadows: impl IntoIterator<Item = Arc<ShadowMap>>) -> Self {
        let (place, cone) = match *light.kind() {
            LightKind::Directional { toward } => (*toward, None),
            LightKind::Point { position } => (position - eye, None),
            LightKind::Spot { position, axis, inner, outer } => {
                let scale = 1.0 / (libm::cos(inner) - libm::cos(outer)).max(0.001);
                (
                    position - eye,
                    Some(((*axis * -scale).cast::<f32>().into(), (-libm::cos(outer) * scale) as f32)),
                )
            }
        };
        Self {
            place: place.cast::<f32>().into(),
            is_directional: matches!(light.kind(), LightKind::Directional { .. }),
            intensity: light.intensity(),
            inverse_range_squared: light.range().map_or(0.0, |range| (1.0 / (range * range)) as f32),
            cone,
            shadow: PlacedShadow::new(shadows, eye),
        }
    }

    /// Whether it has shadow maps.
    #[inline(always)]
    pub fn casts_shadows(&self) -> bool {
        self.shadow.is_some()
    }

    pub(crate) fn shadow_maps(&self) -> impl Iterator<Item = &Arc<ShadowMap>> {
        self.shadow.iter().flat_map(PlacedShadow::maps)
    }

    /// The light that reaches every point alike, if this is a directional light that casts no shadows.
    #[inline(always)]
    pub fn uniform_arrival(&self) -> Option<Arrival> {
        (self.is_directional && self.shadow.is_none())
            .then_some(Arrival { direction: self.place, intensity: self.intensity })
    }

    /// The light that reaches a point if nothing is in the way, as `KHR_lights_punctual` defines it.
    #[inline(always)]
    pub fn arrival<R: Real>(&self, position: Vec3<R>) -> Arrival<R> {
        if self.is_directional {
            return Arrival { direction: self.place.broadcast(), intensity: self.intensity.broadcast() };
        }
        let offset = self.place.broadcast() - position;
        let squared = offset.dot(offset).max(1e-30);
        let direction = offset * squared.recip().sqrt();
        let mut strength = squared.recip();
        if self.inverse_range_squared > 0.0 {
            strength *= (squared * self.inverse_range_squared).squared().complement().saturate();
        }
        if let Some((slope, offset)) = self.cone {
            strength *= (direction.dot(slope.broadcast()) + offset).saturate().squared();
        }
        Arrival { direction, intensity: self.intensity.broadcast() * strength }
    }

    /// The light that reaches a surface past whatever casts shadows. `normal` is a unit vector.
    #[inline(always)]
    pub fn arrival_with_shadow<S: Simd>(
        &self,
        position: Vec3<Floats<S>>,
        normal: Vec3<Floats<S>>,
    ) -> Arrival<Floats<S>> {
        let arrival = self.arrival(position);
        Arrival { intensity: arrival.intensity * self.visibility(position, normal), ..arrival }
    }

    /// The share of the light that nothing keeps from a surface. `normal` is a unit vector.
    #[inline(always)]
    pub fn visibility<S: Simd>(&self, position: Vec3<Floats<S>>, normal: Vec3<Floats<S>>) -> Floats<S> {
        match &self.shadow {
            Some(shadow) => shadow.visibility(position, normal),
            None => 1.0.into(),
        }
    }
}

/// All the light of a frame. Positions are offsets from the eye, along the world's axes.
#[derive(Clone, Debug, Default)]
pub struct Lighting {
    /// The lights of no size.
    pub lights: Vec<PlacedLight>,
    /// A: light that is the same everywhere and from every side.
    pub ambient: Rgb,
    /// Light from a picture of the surroundings.
    pub environment: Option<Environment>,
    /// What keeps that light from surfaces.
    pub blockers: Blockers,
    /// What glass knows of the scene behind it.
    pub behind_glass: BehindGlass,
    /// Whether materials take the eye to be straight above each point, as for baking.
    pub is_seen_head_on: bool,
    /// In an orthographic view, the direction to the eye.
    parallel_view: Option<Vec3>,
}

impl Lighting {
    /// No light yet, for a camera with this pose.
    pub fn new(pose: &Isometry3<f64>, orthographic: bool) -> Self {
        let parallel_view = orthographic.then(|| (pose * Vector3::z()).cast::<f32>().into());
        Self { parallel_view, ..Self::default() }
    }

    /// Adds a light that casts no shadows, for a camera with this pose.
    pub fn add(&mut self, light: &Light, pose: &Isometry3<f64>) {
        self.lights.push(PlacedLight::new(light, &pose.translation.vector.into(), None));
    }

    /// Whether any of the [`lights`](Self::lights) casts shadows.
    #[inline]
    pub fn has_shadows(&self) -> bool {
        self.lights.iter().any(PlacedLight::casts_shadows)
    }

    /// A, as a model takes it. One that reflects no environment gets the mean of that on top.
    pub fn ambient_for(&self, model: Reflectance) -> Rgb {
        match &self.environment {
            Some(environment) if model == Reflectance::Ambient => self.ambient + environment.mean(),
            _ => self.ambient,
        }
    }

    /// The unit vector from a point towards the eye.
    #[inline(always)]
    pub fn view<R: Real>(&self, position: Vec3<R>) -> Vec3<R> {
        self.toward_eye(position).normalize()
    }

    /// [`view`](Self::view), at any length.
    #[inline(always)]
    pub fn toward_eye<R: Real>(&self, position: Vec3<R>) -> Vec3<R> {
        match self.parallel_view {
            Some(view) => view.broadcast(),
            None => -position,
        }
    }
}
