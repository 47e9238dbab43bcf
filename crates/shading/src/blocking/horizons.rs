//! How high the surfaces that the camera sees rise round each other.

use std::f32::consts::FRAC_PI_2;

use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{
    Floats, Ints, LANES, Packet, Projection, Real, Rgb, Simd, SimdLevel, Vec2, Vec3, dispatch, gather4,
};
use rayon::prelude::*;

use super::heights::{Heights, NOTHING, Padded};
use super::sectors::Sector;
use super::sweep::Sweep;
use super::taps::LONGEST_REACH;
use super::{Ground, Shade, Site, in_hollow};
use crate::{Environment, Viewpoint};

/// Horizons are found for every second pixel each way, or for about this many.
const MOST_PIXELS: f64 = 300_000.0;

/// How far they are searched for, as a share of the picture's mean side.
const REACH: f32 = 0.3;

/// Nothing is known of a blocker's colour. It is taken to be the site's own, or, for a dark site, halfway to this grey.
const USUAL_ALBEDO: f32 = 0.3;

/// A fragment takes its shade from the pixels whose depths are within about this many widths of its own.
const DEPTH_TOLERANCE: f32 = 3.0;

/// The weight of having no shade, which counts where none of them is near.
const UNSHADED_WEIGHT: f32 = 1e-3;

/// Fewer rows are not worth another thread.
const ROWS_PER_JOB: usize = 8;

/// The small picture of depths from which [`Horizons`] are found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HorizonView {
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// The camera's pose.
    pub pose: Isometry3<f64>,
    /// The camera's projection.
    pub projection: Projection,
    /// Things that are further apart than this, in the world's units, need not shade each other.
    pub reach: f64,
    /// It is shaded too, and shades nothing.
    pub ground: Option<Ground>,
}

impl HorizonView {
    /// For a camera's picture of `size` pixels, with no ground and no limit to its reach.
    pub fn new(pose: &Isometry3<f64>, projection: &Projection, size: [u32; 2]) -> Self {
        let shrink = (f64::from(size[0]) * f64::from(size[1]) / MOST_PIXELS).sqrt().max(2.0);
        let size = size.map(|side| ((f64::from(side) / shrink).round() as u32).max(1));
        Self { size, pose: *pose, projection: *projection, reach: f64::INFINITY, ground: None }
    }
}

/// What is blocked at each pixel of a [`HorizonView`].
#[derive(Debug)]
pub struct Horizons {
    viewpoint: Viewpoint,
    /// For each pixel its distance, and three [findings](super::sweep::Findings) in ten bits each: the share that is blocked, and
    /// the sines of the two angles.
    texels: Vec<[f32; 2]>,
    /// From row to row. It leaves room for whole packets, and for a neighbour of the last pixel.
    stride: usize,
    /// Of the environment.
    mean: Rgb,
}

const BITS: usize = 10;
const FULL: i32 = (1 << BITS) - 1;

impl Horizons {
    /// From the view's picture of distances, which is like that of a [`ShadowMap`](crate::ShadowMap).
    /// Without an environment, light is the same from all round.
    ///
    /// # Panics
    /// If the picture is not of the view's size.
    pub fn new(
        view: &HorizonView,
        distances: &[f32],
        environment: Option<&Environment>,
        simd: SimdLevel,
    ) -> Self {
        let [width, height] = view.size.map(|side| side as usize);
        assert_eq!(distances.len(), width * height);
        let viewpoint = Viewpoint::new(&view.pose, &view.projection, view.size);
        let reach = reach_in_pixels(view, &viewpoint, distances);
        let sectors = Sector::all(&view.pose.rotation, environment);

        let stride = (width + 1).next_multiple_of(LANES);
        let mut texels = bytemuck::zeroed_vec(stride * (height + 1));
        let mut survey = |ground: Option<&Ground>| {
            let mut heights = Heights::filled([width, height], (reach * 1.1) as usize + 2, NOTHING);
            let rows = heights.rows_mut().zip(texels.par_chunks_mut(stride)).zip(distances.par_chunks(width));
            rows.enumerate().with_min_len(8 * ROWS_PER_JOB).for_each(
                |(y, ((heights, texels), distances))| {
                    let row = Row { view, viewpoint: &viewpoint, ground, y: y as i32 };
                    dispatch!(simd, simd => row.survey(simd, distances, heights, texels));
                },
            );
            heights
        };
        let blockers = survey(None);
        let with_ground = view.ground.as_ref().map(|ground| survey(Some(ground)));

        let surfaces = with_ground.as_ref().unwrap_or(&blockers);
        let sweep = Sweep { surfaces, blockers: &blockers, sectors: &sectors, reach };
        let mut searched = Padded::filled([width, height], 0, 0);
        let mut blurred = Padded::filled([width, height], 0, 0);
        searched.rows_mut().enumerate().with_min_len(ROWS_PER_JOB).for_each(|(y, row)| {
            dispatch!(simd, simd => sweep.search_row(simd, y as i32, row));
        });
        let mut spare = Padded::filled([width, height], 0, 0);
        let blur = |from: &Padded<i32>, into: &mut Padded<i32>, step| {
            into.rows_mut().enumerate().with_min_len(8 * ROWS_PER_JOB).for_each(|(y, row)| {
                dispatch!(simd, simd => sweep.blur_row(simd, from, step, y as i32, row));
            });
        };
        blur(&searched, &mut blurred, [0, 1]);
        blur(&blurred, &mut spare, [1, 0]);
        blur(&spare, &mut blurred, [0, 2]);
        texels.par_chunks_mut(stride).take(height).enumerate().with_min_len(8 * ROWS_PER_JOB).for_each(
            |(y, row)| {
                let row = &mut row[..width.next_multiple_of(LANES)];
                dispatch!(simd, simd => sweep.finish_row(simd, [&searched, &blurred], y as i32, row));
            },
        );
        Self { viewpoint, texels, stride, mean: environment.map_or(Rgb::BLACK, Environment::mean) }
    }

    /// The findings at a point: bilinear among the pixels that show its own surface.
    #[inline(always)]
    fn look_up<S: Simd>(&self, site: &Site<Floats<S>>) -> Vec3<Floats<S>> {
        let (pixel, distance) = self.viewpoint.locate(site.position);
        let last = self.viewpoint.size() - 1.0;
        let x = (pixel.x - 0.5).clamp(0.0, last.x);
        let y = (pixel.y - 0.5).clamp(0.0, last.y);
        let first = (y.to_int() * self.stride as i32 + x.to_int()) << 1;
        let strictness = (self.viewpoint.pixel_width(distance) * DEPTH_TOLERANCE).recip();

        let mut sums = Vec3::splat(Floats::from(0.0));
        let mut total = Floats::from(UNSHADED_WEIGHT);
        for (row, down) in [(0, y.fract().complement()), (self.stride, y.fract())] {
            let [left_distance, left, right_distance, right] =
                gather4(self.texels[row..].as_flattened(), first);
            for (theirs, results, across) in
                [(left_distance, left, x.fract().complement()), (right_distance, right, x.fract())]
            {
                let gap = (theirs - distance) * strictness;
                let weight =
                    ((across * down + 0.01) / (gap.squared() + 1.0)).masked(theirs.abs().greater(0.0));
                sums += unpacked(results.to_bits()) * weight;
                total += weight;
            }
        }
        (sums * (total * FULL as f32).recip()).clamp(0.0, 1.0)
    }

    /// The light on blockers is taken to be halfway between the site's own and the environment's mean.
    #[inline(always)]
    pub(super) fn shades<S: Simd>(&self, site: &Site<Floats<S>>) -> [Shade<Floats<S>>; 2] {
        let [diffuse, start, end] = self.look_up(site).to_array();

        // The mirror direction rises as steeply as the view does. A rough lobe is cut off gradually.
        let rise = site.normal.dot(site.view).abs();
        let spread = site.roughness * 0.25 + 0.075;
        let low = (rise - spread).max(0.0);
        let high = rise + spread;
        let mirrored = ((end.min(high) - start.max(low)) / (high.min(1.0) - low)).saturate();
        let specular = mirrored.lerp(diffuse, site.roughness);

        let albedo = site.albedo + (Rgb::splat(USUAL_ALBEDO).broadcast() - site.albedo).clamp(0.0, 1.0) * 0.5;
        let blockers = albedo * in_hollow(diffuse, albedo) * (site.irradiance + self.mean.broadcast()) * 0.5;
        [
            Shade { open: site.irradiance, blocked: Rgb::splat(diffuse), returned: blockers * diffuse },
            Shade { open: site.radiance, blocked: Rgb::splat(specular), returned: blockers * specular },
        ]
    }
}

#[inline(always)]
fn unpacked<S: Simd>(results: Ints<S>) -> Vec3<Floats<S>> {
    Vec3::new(
        (results >> (2 * BITS)).to_float(),
        (results >> BITS & FULL).to_float(),
        (results & FULL).to_float(),
    )
}

fn reach_in_pixels(view: &HorizonView, viewpoint: &Viewpoint, distances: &[f32]) -> f32 {
    let size = viewpoint.size();
    let farthest = ((size.x * size.y).sqrt() * REACH).min(LONGEST_REACH);
    if view.reach.is_infinite() {
        return farthest;
    }
    let nearest = distances.iter().filter(|&&distance| distance != 0.0).fold(f32::MAX, |a, &b| a.min(b));
    (view.reach as f32 / viewpoint.pixel_width(nearest)).min(farthest)
}

struct Row<'a> {
    view: &'a HorizonView,
    viewpoint: &'a Viewpoint,
    ground: Option<&'a Ground>,
    y: i32,
}

impl Row<'_> {
    /// Writes the heights and the distances of the surfaces, and of the ground where it shows.
    #[inline(always)]
    fn survey<S: Simd>(&self, _: S, distances: &[f32], heights: &mut [f32], texels: &mut [[f32; 2]]) {
        let ground = self.ground.map(|ground| (ground, ground.rays(self.view.size, [0, self.y])));
        for (number, run) in distances.chunks(LANES).enumerate() {
            let first = number * LANES;
            let mut distance = match run.len() {
                LANES => Floats::<S>::from_slice(run),
                _ => Packet::from_fn(|lane| run.get(lane).copied().unwrap_or(0.0)).load(),
            };
            if let Some((ground, rays)) = &ground {
                let columns = (Ints::lane_numbers() + first as i32).to_float();
                let (_, to_ground, strength) = ground.meet(rays, Vec2::new(columns, 0.0.into()));
                distance = Floats::select(distance.equals(0.0) & strength.greater(0.0), to_ground, distance);
            }

            let is_drawn = !distance.equals(0.0);
            if is_drawn.any() {
                Floats::select(is_drawn, self.viewpoint.height(distance), NOTHING.into())
                    .write(&mut heights[first..]);
                for (texel, distance) in texels[first..].iter_mut().zip(distance.store().0) {
                    texel[0] = distance;
                }
            }
        }
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn shows_any<S: Simd>(&self, pixel: [i32; 2]) -> bool {
        self.surfaces.at::<S>(pixel).greater(NOTHING).any()
    }

    #[inline(always)]
    fn search_row<S: Simd>(&self, _: S, y: i32, row: &mut [i32]) {
        for (run, x) in row.chunks_exact_mut(LANES).zip((0..).step_by(LANES)) {
            if self.shows_any::<S>([x, y]) {
                self.search::<S>([x, y]).packed().write(run);
            }
        }
    }

    #[inline(always)]
    fn blur_row<S: Simd>(&self, _: S, from: &Padded<i32>, step: [i32; 2], y: i32, row: &mut [i32]) {
        for (run, x) in row.chunks_exact_mut(LANES).zip((0..).step_by(LANES)) {
            if self.shows_any::<S>([x, y]) {
                self.blur::<S>(from, [x, y], step).packed().write(run);
            }
        }
    }

    #[inline(always)]
    fn finish_row<S: Simd>(
        &self,
        _: S,
        [searched, blurred]: [&Padded<i32>; 2],
        y: i32,
        row: &mut [[f32; 2]],
    ) {
        for (run, x) in row.chunks_exact_mut(LANES).zip((0..).step_by(LANES)) {
            if !self.shows_any::<S>([x, y]) {
                continue;
            }
            let found =
                self.blur::<S>(blurred, [x, y], [2, 0]).sharpened(Ints::from_slice(searched.run([x, y])));

            let mut results = Ints::<S>::from(0);
            for share in [found.blocked, (found.start * FRAC_PI_2).sin(), (found.end * FRAC_PI_2).sin()] {
                results = results << BITS | (share.saturate() * FULL as f32).round_to_int();
            }
            for (texel, results) in run.iter_mut().zip(Floats::from_bits(results).store().0) {
                texel[1] = results;
            }
        }
    }
}
