//! Searching a landscape of heights for each pixel's horizon.

use rastrum_math::{Floats, Ints, Real, Simd, Vec2, Vec4};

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

/// A small picture misses the narrowest creases, so those that it shows count this many times.
const CREASE_GAIN: f32 = 1.5;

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
            let [level, low, high] = [tilt(own), tilt(foot), tilt(horizon)];
            blocked += (sector.light_below(high, own) - sector.light_below(low, own)).max(0.0);
            all += sector.all_light(own) - sector.light_below(level, own);

            // A mirror shows what lies downhill.
            let weight = own.min(0.0).squared().squared() + 1e-4;
            mirror_foot += (low - level) * (high - low) * weight;
            mirror_span += (high - low) * weight;
            mirror_weight += weight;
        }

        let start = mirror_foot / mirror_span;
        let end = start + mirror_span / mirror_weight;
        Findings { blocked: blocked / all, start, end, crease: self.crease(&planes) }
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

    /// The share of an even sky that the next few pixels block. It is the same search in every row.
    #[inline(always)]
    fn crease<S: Simd>(&self, planes: &Planes<S>) -> Floats<S> {
        const STEPS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let Planes { pixel: [x, y], height, gradient } = *planes;
        let mut sum = Floats::from(0.0);
        for [right, down] in STEPS {
            let step = Vec2::new(right as f32, down as f32);
            let own = gradient.dot(step.normalize().broadcast());
            let mut horizon = own;
            for count in [1, 3, 7] {
                let rise = self.blockers.at([x + count * right, y + count * down]) - height;
                horizon = horizon.max(sunk(rise * (step.length() * count as f32).recip()));
            }
            // Under a horizon at the angle θ lies the share sin²θ of the light.
            sum += (horizon - own).squared() / (horizon.squared() + 1.0);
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
        let mut sum = Vec4::splat(Floats::from(0.0));
        let mut total = Floats::from(0.0);
        for count in -HALF..HALF + 1 {
            let other = [x + count * right, y + count * down];
            let stray = (self.surfaces.at(other) - height - slope * count as f32).abs();
            let likeness = (stray * (BLUR_TOLERANCE + count.abs() as f32).recip()).complement().max(0.0);
            // The first and the last row have the same taps.
            let weight = if count.abs() == HALF { likeness * 0.5 } else { likeness };
            sum += bytes_of(Ints::from_slice(findings.run(other))) * weight;
            total += weight;
        }
        let [blocked, start, end, crease] = (sum / (total * 255.0)).to_array();
        Findings { blocked, start, end, crease }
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
    /// See [`Sweep::crease`].
    pub crease: R,
}

impl<S: Simd> Findings<Floats<S>> {
    /// A byte for each.
    #[inline(always)]
    pub fn packed(self) -> Ints<S> {
        let mut bytes = Ints::from(0);
        for share in [self.blocked, self.start, self.end, self.crease] {
            bytes = bytes << 8 | (share.saturate() * 255.0).round_to_int();
        }
        bytes
    }

    /// Blurred findings, with the detail that the blur took from the creases of the `sharp` ones put back.
    #[inline(always)]
    pub fn sharpened(self, sharp: Ints<S>) -> Self {
        Self { blocked: self.blocked + bytes_of(sharp).w * (CREASE_GAIN / 255.0) - self.crease, ..self }
    }
}

#[inline(always)]
fn bytes_of<S: Simd>(bytes: Ints<S>) -> Vec4<Floats<S>> {
    let [a, b, c, d] = [bytes >> 24 & 255, bytes >> 16 & 255, bytes >> 8 & 255, bytes & 255];
    Vec4::new(a.to_float(), b.to_float(), c.to_float(), d.to_float())
}
