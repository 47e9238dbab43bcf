//! Directional, point and spot lights.

use std::f64::consts::FRAC_PI_2;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Affine3, Point3, Unit, Vector3};

use crate::ShadingError;
use crate::error::not_negative;

/// Where a light is, and where it shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum LightKind {
    /// Infinitely far away, in the direction `toward`.
    Directional { toward: Unit<Vector3<f64>> },
    /// Shines all round, and falls off as 1/r².
    Point { position: Point3<f64> },
    /// A point light that shines along `axis`: fully up to the `inner` angle from it, and not at
    /// all past the `outer` one. Angles are in radians.
    Spot { position: Point3<f64>, axis: Unit<Vector3<f64>>, inner: f64, outer: f64 },
}

/// A light of no size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    kind: LightKind,
    intensity: Rgb,
    range: Option<f64>,
}

fn unit(direction: Vector3<f64>) -> Result<Unit<Vector3<f64>>, ShadingError> {
    Unit::try_new(direction, 0.0)
        .filter(|unit| (unit.norm() - 1.0).abs() < 0.01)
        .ok_or(ShadingError::Direction)
}

fn finite(position: Point3<f64>) -> Result<Point3<f64>, ShadingError> {
    position
        .iter()
        .all(|value| value.is_finite())
        .then_some(position)
        .ok_or(ShadingError::NotFinite("a light's position"))
}

impl Light {
    fn new(kind: LightKind, intensity: Rgb) -> Result<Self, ShadingError> {
        not_negative("a light's intensity", &intensity.to_array())?;
        Ok(Self { kind, intensity, range: None })
    }

    /// A light that arrives from the direction `toward` with the same intensity everywhere.
    pub fn directional(toward: Vector3<f64>, intensity: Rgb) -> Result<Self, ShadingError> {
        Self::new(LightKind::Directional { toward: unit(toward)? }, intensity)
    }

    /// A light that arrives with `intensity` one unit away.
    pub fn point(position: Point3<f64>, intensity: Rgb) -> Result<Self, ShadingError> {
        Self::new(LightKind::Point { position: finite(position)? }, intensity)
    }

    /// A point light within a cone. See [`LightKind::Spot`].
    pub fn spot(
        position: Point3<f64>,
        axis: Vector3<f64>,
        [inner, outer]: [f64; 2],
        intensity: Rgb,
    ) -> Result<Self, ShadingError> {
        // Files hold a right angle as an f32, which is a little more than one.
        if !(0.0 <= inner && inner <= outer && outer <= FRAC_PI_2 + 1e-4) {
            let degrees = |angle: f64| (angle.to_degrees() * 1e3).round() / 1e3;
            return Err(ShadingError::Cone { inner: degrees(inner), outer: degrees(outer) });
        }
        Self::new(LightKind::Spot { position: finite(position)?, axis: unit(axis)?, inner, outer }, intensity)
    }

    /// Fades a point or spot light out, so that none of it is left at this distance.
    pub fn with_range(self, range: f64) -> Result<Self, ShadingError> {
        not_negative("a light's range", &[range as f32])?;
        Ok(Self { range: Some(range), ..self })
    }

    /// The light with its intensity multiplied.
    pub fn scaled(&self, factor: f32) -> Result<Self, ShadingError> {
        Ok(Self { range: self.range, ..Self::new(self.kind, self.intensity * factor)? })
    }

    /// The light, moved and turned. Scale changes neither its intensity nor its range.
    pub fn transformed(&self, transform: &Affine3<f64>) -> Result<Self, ShadingError> {
        let kind = match self.kind {
            LightKind::Directional { toward } => {
                LightKind::Directional { toward: unit(transform * *toward)? }
            }
            LightKind::Point { position } => LightKind::Point { position: finite(transform * position)? },
            LightKind::Spot { position, axis, inner, outer } => LightKind::Spot {
                position: finite(transform * position)?,
                axis: unit(transform * *axis)?,
                inner,
                outer,
            },
        };
        Ok(Self { kind, ..*self })
    }

    /// Where the light is, and where it shines.
    pub fn kind(&self) -> &LightKind {
        &self.kind
    }

    /// Its colour and strength.
    pub fn intensity(&self) -> Rgb {
        self.intensity
    }

    /// The distance at which it has faded out.
    pub fn range(&self) -> Option<f64> {
        self.range
    }
}
