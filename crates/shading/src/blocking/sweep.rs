//! Searching a landscape of heights for each pixel's horizon.

use std::f32::consts::PI;

use rastrum_math::{Floats, Ints, Real, Simd, Vec2, Vec3};

use super::findings::{Findings, Mean};
use super::heights::{Heights, Padded};
use super::mirror_lobe::MirrorLobe;
use super::sectors::{Band, Sector, tilt};
use super::taps::{Tap, searches};
use crate::Viewpoint;

/// Steeper surfaces are taken to be this steep.
const STEEPEST: f32 = 16.0;

/// A picture does not tell how far back a thing goes. One that stands out by up to this many times its
/// distance to the side is taken to be solid, and one beyond that more and more to float, so that it has no halo.
const SOLID_SLOPE: f32 = 2.5;

/// The slope at which it has sunk to the height of the pixel.
const FLOATING_SLOPE: f32 = 5.0;

/// Things go back at least this many times their distance to the side.
const THICKNESS: f32 = 0.6;

/// What rises above a surface by less than this slope is more of that surface.
const FLATNESS: f32 = 0.1;

/// How many pixels away a crease is looked for, and how much each counts. The blur has left some of it.
const CREASE_TAPS: [(i32, f32); 3] = [(1, 1.0), (2, 0.8), (4, 0.45)];

/// A crease's few taps would draw an outline round what floats, so for them it sinks this many times as soon.
const CREASE_CAUTION: f32 = 2.0;

/// A blur keeps to neighbours that lie within about this many pixels of a pixel's own plane, and one more
/// for each pixel between them.
const BLUR_TOLERANCE: f32 = 8.0;

/// A search of `surfaces` for `blockers`, which are the same but for the ground and for what casts no shadows.
pub struct Sweep<'a> {
    pub viewpoint: &'a Viewpoint,
    pub surfaces: &'a Heights,
    pub blockers: &'a Heights,
    pub sectors: &'a [Sector],
    /// In pixels.
    pub reach: f32,
}

/// Where 16 pixels' surfaces are.
#[derive(Clone, Copy)]
struct Planes<S: Simd> {
    pixel: [i32; 2],
    height: Floats<S>,
    /// From rises to slopes.
    scale: Floats<S>,
    gradient: Vec2<Floats<S>>,
}

/// The slope that a blocker counts with: its own up to [`SOLID_SLOPE`], then falling to 0 at [`FLOATING_SLOPE`].
#[inline(always)]
fn sunk<R: Real>(slope: R) -> R {
    slope.min((-slope + FLOATING_SLOPE) * (SOLID_SLOPE / (FLOATING_SLOPE - SOLID_SLOPE)))
}

/// The tilt of what is found at `slope`. The further it stands above the surface's `own`, the more the ray's lean
/// shifts it.
#[inline(always)]
fn sheared_tilt<R: Real>(slope: R, own: R, normal_z: R, shear: R) -> R {
    tilt(normal_z - (slope - own) * shear, slope)
}

impl Sweep<'_> {
    #[inline(always)]
    fn planes<S: Simd>(&self, pixel: [i32; 2]) -> Planes<S> {
        let height = self.surfaces.at(pixel);
        let scale = self.viewpoint.slope_scale(height);
        let gradient = (self.surfaces.gradient(pixel) * scale).clamp(-STEEPEST, STEEPEST);
        Planes { pixel, height, scale, gradient }
    }

    /// What the row's own taps tell of 16 pixels.
    #[inline(always)]
    pub fn search<S: Simd>(&self, pixel: [i32; 2]) -> Findings<Floats<S>> {
        let planes = self.planes::<S>(pixel);
        let columns = (Ints::<S>::lane_numbers() + pixel[0]).to_float();
        let lean = self.viewpoint.lean(Vec2::new(columns, (pixel[1] as f32).into()) + 0.5);

        // In perspective, what shows a step aside and stands `slope` higher lies `slope · lean` nearer to the view
        // axis. That shear gives a surface this normal: right, down and against the view axis.
        let Vec2 { x, y } = planes.gradient;
        let normal = Vec3::new(-x, -y, planes.gradient.dot(lean).complement());
        let to_eye = Vec3::new(-lean.x, -lean.y, 1.0.into());
        let mirrored = to_eye.reflect(normal.normalize());
        // The lobe is held against the slopes as they are found, so it is sheared as they are.
        let mut lobe = MirrorLobe::new(mirrored - Vec3::new(to_eye.x, to_eye.y, 0.0.into()) * mirrored.z);

        let mut blocked = Floats::from(0.0);
        let mut returned = Floats::from(0.0);
        let mut all = Floats::from(1e-20);
        for (sector, taps) in searches(pixel[1] as usize) {
            let Sector { direction, sky, bounce } = &self.sectors[*sector];
            let [own, foot, horizon] = self.slopes(&planes, *direction, taps);
            let in_sector = Vec2::new(-own, normal.z);
            all += sky.above(Band::of(tilt(normal.z, own)), in_sector);
            let part = lobe.enter(*direction, own);
            if !foot.less(horizon).any() {
                continue;
            }

            let shear = lean.dot(direction.broadcast());
            let blockers = [
                Band::of(sheared_tilt(foot, own, normal.z, shear)),
                Band::of(sheared_tilt(horizon, own, normal.z, shear)),
            ];
            blocked += sky.between(blockers, in_sector);
            returned += bounce.between(blockers, in_sector);
            lobe.block(part, [foot, horizon]);
        }

        // A row searches half of the sectors, and they leave out the length of the normal.
        returned *= normal.length().recip() * (2.0 / PI);
        Findings { blocked: blocked / all, returned, mirrored: lobe.blocked_share() }
    }

    /// Along a direction: the slope of the pixels' own surface, and the slopes between which blockers rise above it.
    #[inline(always)]
    fn slopes<S: Simd>(&self, planes: &Planes<S>, along: Vec2, taps: &[Tap]) -> [Floats<S>; 3] {
        let Planes { pixel: [x, y], height, scale, gradient } = *planes;
        let own = gradient.dot(along.broadcast());
        let sideways = gradient.dot(Vec2::new(-along.y, along.x).broadcast());

        let own_surface = own + (own.abs() + 1.0) * FLATNESS;
        let mut foot = Floats::from(STEEPEST);
        let mut horizon = own;
        for tap in taps {
            let other = [x + tap.offset[0], y + tap.offset[1]];
            if !self.blockers.meets(other) || tap.nearness * self.reach < 1.0 {
                break;
            }
            let slope = (self.blockers.at(other) - height) * scale * tap.nearness - sideways * tap.aside;
            horizon = horizon.max(sunk(slope));
            foot = Floats::select(slope.greater(own_surface), slope.min(foot), foot);
        }
        [own, (foot - THICKNESS).clamp(own, horizon), horizon]
    }

    /// The share of an even sky that the next few pixels block. It is the same search in every row, and so needs no blur.
    #[inline(always)]
    pub fn crease<S: Simd>(&self, [x, y]: [i32; 2]) -> Floats<S> {
        const STEPS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let Planes { height, scale, gradient, .. } = self.planes::<S>([x, y]);
        let mut sum = Floats::from(0.0);
        for [right, down] in STEPS {
            let step = Vec2::new(right as f32, down as f32);
            let own = gradient.dot(step.normalize().broadcast());
            let mut steepest = Floats::from(0.0);
            for (count, weight) in CREASE_TAPS {
                let rise = (self.blockers.at([x + count * right, y + count * down]) - height) * scale;
                let slope =
                    sunk(rise * (CREASE_CAUTION / (step.length() * count as f32))) * CREASE_CAUTION.recip();
                steepest = steepest.max((slope - own) * weight);
            }
            // Under a horizon at the angle θ lies the share sin²θ of the light.
            sum += steepest.squared() / ((steepest + own).squared() + 1.0);
        }
        sum / ((gradient.dot(gradient) + 1.0) * STEPS.len() as f32)
    }

    /// The mean of the findings up to `HALF` steps to either side of 16 pixels, on their own surfaces.
    #[inline(always)]
    pub fn blur<S: Simd, const HALF: i32>(
        &self,
        findings: &Padded<i32>,
        [x, y]: [i32; 2],
        [right, down]: [i32; 2],
    ) -> Findings<Floats<S>> {
        let height = self.surfaces.at::<S>([x, y]);
        let scale = self.viewpoint.slope_scale(height);
        let slope = (self.surfaces.rise::<S>([x, y], [right, down]) * scale).clamp(-STEEPEST, STEEPEST);
        let mut mean = Mean::new(0.0);
        for count in -HALF..HALF + 1 {
            let other = [x + count * right, y + count * down];
            let stray = ((self.surfaces.at(other) - height) * scale - slope * count as f32).abs();
            let likeness = (stray * (BLUR_TOLERANCE + (count.abs() * (right + down)) as f32).recip())
                .complement()
                .max(0.0);
            // Eight rows apart, the first and the last have the same taps.
            let weight = if count.abs() == HALF { likeness * 0.5 } else { likeness };
            mean.add(Ints::from_slice(findings.run(other)), weight);
        }
        mean.findings()
    }
}
