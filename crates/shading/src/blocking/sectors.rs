//! The sky round the view axis, cut into sectors like an orange.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use rastrum_math::nalgebra::{UnitQuaternion, Vector3};
use rastrum_math::{Floats, Ints, LANES, Packet, Real, Rgba, Simd, SimdLevel, Vec2, Vec3};
use rastrum_texture::Lookups;

use super::taps::{SECTORS, direction};
use crate::Environment;

/// The environment counts as blurred as at this roughness, since a picture's depths are too little to go on for sharp shadows.
const BLUR: f32 = 0.26;

/// A blocker faces the site, but is seen by the camera too. Its normal leans this far that way.
const TO_EYE: f32 = 0.5;

/// Tilts are tabulated in this many bands.
const BANDS: usize = LANES - 1;

pub struct Sector {
    /// A unit vector, right and down.
    pub direction: Vec2,
    /// The environment's own light.
    pub sky: Sums,
    /// That of white blockers, as a multiple of the environment's mean.
    pub bounce: Sums,
}

/// A measure of a direction's angle in its sector, from −1 straight away from the eye to 1 straight towards it.
/// One that has passed either of those stays there.
#[inline(always)]
pub fn tilt<R: Real>(along: R, to_eye: R) -> R {
    to_eye / (along.max(1e-6) + to_eye.abs())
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
        let mut sky = [Rgba::WHITE.to_packet(); 2 * SECTORS];
        let mut bounce = [Rgba::WHITE.to_packet(); SECTORS];
        let mut mean = 1.0;
        if let Some(environment) = environment {
            let directions = directions(rotation);
            let blur = [Packet::splat(BLUR); 2 * SECTORS];
            environment.look_up(SimdLevel::best(), lookups, &directions, Some(&blur), &mut sky);

            let back = Vec3::from((rotation * Vector3::z()).cast::<f32>());
            let facing: [_; SECTORS] = std::array::from_fn(|number| {
                Vec3::from_fn(|band| back * TO_EYE - directions[2 * number].lane(band))
            });
            environment.look_up(SimdLevel::best(), lookups, &facing, None, &mut bounce);
            mean = environment.mean().luminance();
        }

        std::array::from_fn(|number| {
            let [before, middle, after] =
                [2 * SECTORS - 1, 0, 1].map(|step| &sky[(2 * number + step) % (2 * SECTORS)]);
            let across = |band| (before.lane(band) + middle.lane(band) * 2.0 + after.lane(band)) / 4.0;
            Self {
                direction: direction(number as f32),
                sky: Sums::new(|band| across(band).rgb().luminance() / mean),
                bounce: Sums::new(|band| bounce[number].lane(band).rgb().luminance() / mean),
            }
        })
    }
}

/// A [`tilt`] as a place in the tables.
#[derive(Clone, Copy)]
pub struct Band<S: Simd> {
    number: Ints<S>,
    within: Floats<S>,
}

impl<S: Simd> Band<S> {
    #[inline(always)]
    pub fn of(tilt: Floats<S>) -> Self {
        let place = (tilt + 1.0) * (BANDS as f32 / 2.0);
        let number = place.clamp(0.0, (BANDS - 1) as f32).to_int();
        Self { number, within: place - number.to_float() }
    }
}

/// For each band, the sum below it of radiance × direction × solid angle: along the sector, and towards the eye.
///
/// The dot product of a normal with a difference of these sums is an irradiance.
pub struct Sums {
    below: [Packet; 2],
    /// What the band itself adds.
    within: [Packet; 2],
}

impl Sums {
    fn new(radiance: impl Fn(usize) -> f32) -> Self {
        let mut below = Vec2::<Packet>::default();
        let mut within = Vec2::<Packet>::default();
        let mut sum = Vec2::splat(0.0);
        for (band, &(middle, solid_angle)) in bands()[..BANDS].iter().enumerate() {
            let light = middle * (radiance(band) * solid_angle);
            sum += light;
            within.set_lane(band, light);
            below.set_lane(band + 1, sum);
        }
        Self { below: below.to_array(), within: within.to_array() }
    }

    #[inline(always)]
    fn below<S: Simd>(&self, band: Band<S>) -> Vec2<Floats<S>> {
        let mut sums = [band.within; 2];
        for ((sum, below), within) in sums.iter_mut().zip(&self.below).zip(&self.within) {
            *sum =
                Floats::lookup(&below.0, band.number) + Floats::lookup(&within.0, band.number) * band.within;
        }
        sums.into()
    }

    /// The light that a plane gets from between two tilts.
    #[inline(always)]
    pub fn between<S: Simd>(&self, [low, high]: [Band<S>; 2], normal: Vec2<Floats<S>>) -> Floats<S> {
        (self.below(high) - self.below(low)).dot(normal).max(0.0)
    }

    /// The same from one up to the direction to the eye.
    #[inline(always)]
    pub fn above<S: Simd>(&self, low: Band<S>, normal: Vec2<Floats<S>>) -> Floats<S> {
        let sum = Vec2::new(self.below[0][BANDS], self.below[1][BANDS]).broadcast() - self.below(low);
        sum.dot(normal).max(0.0)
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

/// The middle of each band in the world, for every half sector.
fn directions(rotation: &UnitQuaternion<f64>) -> [Vec3<Packet>; 2 * SECTORS] {
    let [right, down, back] =
        [Vector3::x(), -Vector3::y(), Vector3::z()].map(|axis| Vec3::from((rotation * axis).cast::<f32>()));
    let bands = bands();
    std::array::from_fn(|half_sectors| {
        let Vec2 { x, y } = direction(half_sectors as f32 / 2.0);
        let outward = right * x + down * y;
        Vec3::from_fn(|band| outward * bands[band].0.x + back * bands[band].0.y)
    })
}
