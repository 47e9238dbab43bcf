//! Searching a landscape of heights for each pixel's horizon.

use rastrum_math::{Floats, Ints, Real, Simd, Vec2, Vec3};

use super::heights::{Heights, Padded, STEEPEST};
use super::sectors::{Sector, tilt};
use super::taps::{PHASES, Tap, searches};

/// A picture does not tell how far back a thing goes. One that stands out by up to this many times its
/// distance to the side is taken to be solid, and one beyond that more and more to float, so that it has no halo.
const SOLID_SLOPE: f32 = 2.5;

/// The slope at which it has sunk to the height of the pixel.
const FLOATING_SLOPE: f32 = 8.0;

/// Things go back at least this many times their distance to the side.
const THICKNESS: f32 = 0.5;

/// How many pixels away a crease is looked for, and how much each counts. The blur has left some of it.
const CREASE_TAPS: [(i32, f32); 3] = [(1, 1.0), (3, 0.8), (6, 0.45)];

/// The blur keeps to neighbours that lie within about this many pixels of a pixel's own plane.
const BLUR_TOLERANCE: f32 = 3.0;

/// A search of `surfaces` for `blockers`, which are the same but for the ground.
pub struct Sweep<'a> {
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
    gradient: Vec2<Floats<S>>,
}

/// The slope that a blocker counts with: its own up to [`SOLID_SLOPE`], then falling to 0 at [`FLOATING_SLOPE`].
#[inline(always)]
fn sunk<R: Real>(slope: R) -> R {
    slope.min((-slope + FLOATING_SLOPE) * (SOLID_SLOPE / (FLOATING_SLOPE - SOLID_SLOPE)))
}

impl Sweep<'_> {
    #[inline(always)]
    fn planes<S: Simd>(&self, pixel: [i32; 2]) -> Planes<S> {
        Planes { pixel, height: self.surfaces.at(pixel), gradient: self.surfaces.gradient(pixel) }
    }

    /// What the row's own taps tell of 16 pixels.
    #[inline(always)]
    pub fn search<S: Simd>(&self, pixel: [i32; 2]) -> Findings<Floats<S>> {
        let planes = self.planes::<S>(pixel);
        let mut blocked = Floats::from(0.0);
        let mut all = Floats::from(1e-20);
        let mut mirror_foot = Floats::from(0.0);
        let mut mirror_span = Floats::from(1e-12);
        let mut mirror_weight = Floats::from(0.0);
        for (sector, taps) in searches(pixel[1] as usize) {
            let sector = &self.sectors[*sector];
            let [own, foot, horizon] = self.slopes(&planes, sector.direction, taps);
            let [own_tilt, foot_tilt, horizon_tilt] = [tilt(own), tilt(foot), tilt(horizon)];
            blocked += (sector.light_below(horizon_tilt, own) - sector.light_below(foot_tilt, own)).max(0.0);
            all += sector.all_light(own) - sector.light_below(own_tilt, own);

            // A mirror shows what lies downhill.
            let weight = own.min(0.0).squared().squared() + 1e-4;
            mirror_foot += (foot_tilt - own_tilt) * (horizon_tilt - foot_tilt) * weight;
            mirror_span += (horizon_tilt - foot_tilt) * weight;
            mirror_weight += weight;
        }

        let start = mirror_foot / mirror_span;
        let end = start + mirror_span / mirror_weight;
        Findings { blocked: blocked / all, start, end }
    }

    /// Along a direction: the slope of the pixels' own surface, and the slopes between which blockers rise above it.
    #[inline(always)]
    fn slopes<S: Simd>(&self, planes: &Planes<S>, along: Vec2, taps: &[Tap]) -> [Floats<S>; 3] {
        let Planes { pixel: [x, y], height, gradient } = *planes;
        let own = gradient.dot(along.broadcast());
        let sideways = gradient.dot(Vec2::new(-along.y, along.x).broadcast());

        let mut foot = Floats::from(STEEPEST);
        let mut horizon = own;
        for tap in taps {
            let row = y + tap.offset[1];
            if row as usize >= self.blockers.rows || tap.nearness * self.reach < 1.0 {
                break;
            }
            let slope =
                (self.blockers.at([x + tap.offset[0], row]) - height) * tap.nearness - sideways * tap.aside;
            horizon = horizon.max(sunk(slope));
            foot = Floats::select(slope.greater(own), slope.min(foot), foot);
        }
        [own, (foot - THICKNESS).clamp(own, horizon), horizon]
    }

    /// The share of an even sky that the next few pixels block. It is the same search in every row, and so needs no blur.
    #[inline(always)]
    pub fn crease<S: Simd>(&self, [x, y]: [i32; 2]) -> Floats<S> {
        const STEPS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let Planes { height, gradient, .. } = self.planes::<S>([x, y]);
        let mut sum = Floats::from(0.0);
        for [right, down] in STEPS {
            let step = Vec2::new(right as f32, down as f32);
            let own = gradient.dot(step.normalize().broadcast());
            let mut steepest = Floats::from(0.0);
            for (count, weight) in CREASE_TAPS {
                let rise = self.blockers.at([x + count * right, y + count * down]) - height;
                steepest = steepest.max((sunk(rise * (step.length() * count as f32).recip()) - own) * weight);
            }
            // Under a horizon at the angle θ lies the share sin²θ of the light.
            sum += steepest.squared() / ((steepest + own).squared() + 1.0);
        }
        sum / ((gradient.dot(gradient) + 1.0) * STEPS.len() as f32)
    }

    /// The mean of the findings along a `step` from 16 pixels, on their own surfaces.
    #[inline(always)]
    pub fn blur<S: Simd>(
        &self,
        findings: &Padded<i32>,
        [x, y]: [i32; 2],
        [right, down]: [i32; 2],
    ) -> Findings<Floats<S>> {
        const HALF: i32 = PHASES as i32 / 2;
        let height = self.surfaces.at::<S>([x, y]);
        let slope = self.surfaces.slope::<S>([x, y], [right, down]);
        let mut sum = Vec3::splat(Floats::from(0.0));
        let mut total = Floats::from(0.0);
        for count in -HALF..HALF + 1 {
            let other = [x + count * right, y + count * down];
            let stray = (self.surfaces.at(other) - height - slope * count as f32).abs();
            let likeness = (stray * (BLUR_TOLERANCE + count.abs() as f32).recip()).complement().max(0.0);
            // The first and the last row have the same taps.
            let weight = if count.abs() == HALF { likeness * 0.5 } else { likeness };
            sum += unpacked(Ints::from_slice(findings.run(other))) * weight;
            total += weight;
        }
        let [blocked, start, end] = (sum / (total * FULL as f32)).to_array();
        Findings { blocked, start, end }
    }
}

/// What a search finds. Each is from 0 to 1.
#[derive(Clone, Copy)]
pub struct Findings<R> {
    /// The share of the irradiance that is blocked.
    pub blocked: R,
    /// On the side where the mirror direction lies, the angle above the surface at which blockers start, in right angles.
    pub start: R,
    /// The same for where they end.
    pub end: R,
}

const BITS: usize = 10;

/// What 1 is packed as.
pub const FULL: i32 = (1 << BITS) - 1;

impl<S: Simd> Findings<Floats<S>> {
    #[inline(always)]
    pub fn packed(self) -> Ints<S> {
        let mut packed = Ints::from(0);
        for share in [self.blocked, self.start, self.end] {
            packed = packed << BITS | (share.saturate() * FULL as f32).round_to_int();
        }
        packed
    }
}

/// The three findings, on a scale of 0 to [`FULL`].
#[inline(always)]
pub fn unpacked<S: Simd>(packed: Ints<S>) -> Vec3<Floats<S>> {
    Vec3::new(
        (packed >> (2 * BITS)).to_float(),
        (packed >> BITS & FULL).to_float(),
        (packed & FULL).to_float(),
    )
}
