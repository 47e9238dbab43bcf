//! The sky round the view axis, cut into sectors like an orange.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use rastrum_math::nalgebra::{UnitQuaternion, Vector3};
use rastrum_math::{Floats, LANES, Packet, Real, Rgba, Simd, SimdLevel, Vec2, Vec3};
use rastrum_texture::Lookups;

use super::taps::{SECTORS, direction};
use crate::Environment;

/// The environment counts as blurred as at this roughness, since a picture's depths are too little to go on for sharp shadows.
const BLUR: f32 = 0.35;

/// Slopes are tabulated in this many bands.
const BANDS: usize = LANES - 1;

pub struct Sector {
    /// A unit vector, right and down.
    pub direction: Vec2,
    /// For each [`tilt`], the light from below that: the sum of radiance × direction × solid angle,
    /// along the sector and towards the eye.
    below: [Packet; 2],
}

/// A slope as a measure of its angle, from −1 straight away from the eye to 1 straight towards it.
#[inline(always)]
pub fn tilt<R: Real>(slope: R) -> R {
    slope / (slope.abs() + 1.0)
}

/// The unit vector that has a tilt: along the picture, and towards the eye.
fn tilted(tilt: f32) -> Vec2 {
    Vec2::new(1.0 - tilt.abs(), tilt).normalize()
}

fn tilt_at(band: f32) -> f32 {
    (band / BANDS as f32 * 2.0 - 1.0).min(1.0)
}

impl Sector {
    /// All of them, for a camera with this rotation. Without an environment, light is the same from all round.
    pub fn all(
        rotation: &UnitQuaternion<f64>,
        environment: Option<&Environment>,
        lookups: &mut Lookups,
    ) -> [Self; SECTORS] {
        // The sectors' middles, and the borders between them.
        let mut light = [Rgba::WHITE.to_packet(); 2 * SECTORS];
        if let Some(environment) = environment {
            look_up(rotation, environment, lookups, &mut light);
        }

        std::array::from_fn(|number| {
            let [before, middle, after] =
                [2 * SECTORS - 1, 0, 1].map(|step| &light[(2 * number + step) % (2 * SECTORS)]);
            let mean = |band| (before.lane(band) + middle.lane(band) * 2.0 + after.lane(band)) / 4.0;
            let radiance = Packet::from_fn(|band| mean(band).rgb().luminance());
            Self { direction: direction(number as f32), below: running_sums(&radiance) }
        })
    }

    /// The light that a plane of some slope would get from the part of the sector below a tilt, if it
    /// could get light from behind too. Differences of it, above the plane's own tilt, are irradiances.
    #[inline(always)]
    pub fn light_below<S: Simd>(&self, tilt: Floats<S>, slope: Floats<S>) -> Floats<S> {
        let place = (tilt + 1.0) * (BANDS as f32 / 2.0);
        let band = place.clamp(0.0, (BANDS - 1) as f32).to_int();
        let mut sums = [place; 2];
        for (sum, Packet(table)) in sums.iter_mut().zip(&self.below) {
            *sum = Floats::lookup(table, band).lerp(Floats::lookup(table, band + 1), place - band.to_float());
        }
        // The plane's normal is (−slope, 1), at some length that all sectors share.
        sums[1] - sums[0] * slope
    }

    /// [`light_below`](Self::light_below) the direction to the eye.
    #[inline(always)]
    pub fn all_light<R: Real>(&self, slope: R) -> R {
        slope * -self.below[0][BANDS] + self.below[1][BANDS]
    }
}

/// For each band, the unit vector in its middle and its solid angle in one sector.
fn bands() -> &'static [(Vec2, f32); LANES] {
    static TABLE: LazyLock<[(Vec2, f32); LANES]> = LazyLock::new(|| {
        std::array::from_fn(|band| {
            let [low, middle, high] = [0.0, 0.5, 1.0].map(|part| tilted(tilt_at(band as f32 + part)));
            // A band of a sphere has the area of the cylinder round it.
            (middle, (high.y - low.y) * TAU / SECTORS as f32)
        })
    });
    &TABLE
}

/// Writes the environment's light in each band, for every half sector.
fn look_up(
    rotation: &UnitQuaternion<f64>,
    environment: &Environment,
    lookups: &mut Lookups,
    light: &mut [Rgba<Packet>; 2 * SECTORS],
) {
    let [right, down, back] =
        [Vector3::x(), -Vector3::y(), Vector3::z()].map(|axis| Vec3::from((rotation * axis).cast::<f32>()));
    let directions: [_; 2 * SECTORS] = std::array::from_fn(|half_sectors| {
        let Vec2 { x, y } = direction(half_sectors as f32 / 2.0);
        let outward = right * x + down * y;
        Vec3::from_fn(|band| outward * bands()[band].0.x + back * bands()[band].0.y)
    });
    environment.look_up(
        SimdLevel::best(),
        lookups,
        &directions,
        Some(&[Packet::splat(BLUR); 2 * SECTORS]),
        light,
    );
}

fn running_sums(radiance: &Packet) -> [Packet; 2] {
    let mut sums = Vec2::<Packet>::default();
    for (band, &(middle, solid_angle)) in bands()[..BANDS].iter().enumerate() {
        sums.set_lane(band + 1, sums.lane(band) + middle * (radiance[band] * solid_angle));
    }
    sums.to_array()
}
