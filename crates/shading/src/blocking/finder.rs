//! From a small picture of depths to its [`Horizons`].

use std::sync::Arc;

use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{Floats, Ints, LANES, Packet, Projection, Real, Rgb, Simd, SimdLevel, Vec2, dispatch};
use rastrum_texture::Lookups;
use rayon::prelude::*;

use super::heights::{Heights, NOTHING, Padded};
use super::sectors::Sector;
use super::sweep::Sweep;
use super::taps::{LONGEST_REACH, PHASES};
use super::{Ground, GroundRays, Horizons};
use crate::{Environment, Viewpoint};

/// Horizons are found for every second pixel each way, and in larger pictures for every fourth.
const SHRINK: [f64; 2] = [2.0, 4.0];

/// Between those, the small picture has this side.
const SIDE: f64 = 160.0;

/// It never has more pixels than about this.
const MOST_PIXELS: f64 = 300_000.0;

/// How far they are searched for, as a share of the picture's mean side.
const REACH: f32 = 0.8;

/// Beyond this reach, in pixels, findings get a second, wider blur.
const SHORT_REACH: f32 = 140.0;

/// A blur of this many steps each way spans all rows' taps.
const ALL_ROWS: i32 = PHASES as i32 / 2;

/// The second blur takes this many steps each way.
const FEW_STEPS: i32 = 2;

/// Each of them is this many pixels long.
const LONG_STEP: i32 = 3;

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
    /// The share of light that the scene's surfaces reflect on average, if that is known.
    pub albedo: Option<Rgb>,
}

impl HorizonView {
    /// The size that suits a camera's picture of `size` pixels.
    pub fn size_for(size: [u32; 2]) -> [u32; 2] {
        let mean_side = (f64::from(size[0]) * f64::from(size[1])).sqrt();
        let shrink = (mean_side / SIDE).clamp(SHRINK[0], SHRINK[1]).max(mean_side / MOST_PIXELS.sqrt());
        size.map(|side| ((f64::from(side) / shrink).round() as u32).max(1))
    }
}

/// Finds horizons. Keep one for many frames: it reuses its memory.
#[derive(Default)]
pub struct HorizonFinder {
    blockers: Heights,
    /// With what shows shade but casts none, if there is any.
    surfaces: Heights,
    /// Each blur reads one and writes the other.
    findings: [Padded<i32>; 2],
    lookups: Option<Lookups>,
    last: Option<Arc<Horizons>>,
}

impl HorizonFinder {
    /// From the view's picture of distances, which is like that of a [`ShadowMap`](crate::ShadowMap).
    /// If some objects cast no shadows, `receivers` is the same picture with them in it. Without an
    /// environment, light is the same from all round.
    ///
    /// # Panics
    /// If a picture is not of the view's size.
    pub fn find(
        &mut self,
        view: &HorizonView,
        distances: &[f32],
        receivers: Option<&[f32]>,
        environment: Option<&Environment>,
        simd: SimdLevel,
    ) -> Arc<Horizons> {
        let size = view.size.map(|side| side as usize);
        let viewpoint = Viewpoint::new(&view.pose, &view.projection, view.size);
        let reach = reach_in_pixels(view, &viewpoint, distances);

        let stride = (size[0] + 1).next_multiple_of(LANES);
        let mut texels =
            self.last.take().and_then(Arc::into_inner).map(|last| last.texels).unwrap_or_default();
        texels.clear();
        texels.resize(stride * (size[1] + 1), [0.0; 2]);

        let mut survey = |heights: &mut Heights, distances: &[f32], ground: Option<&Ground>| {
            assert_eq!(distances.len(), size[0] * size[1]);
            heights.resize(size);
            heights.clear();
            let survey =
                Survey { viewpoint: &viewpoint, ground: ground.map(|ground| ground.rays(view.size)) };
            let rows =
                heights.rows_mut().zip(texels.par_chunks_mut(stride)).zip(distances.par_chunks(size[0]));
            rows.enumerate().with_min_len(8 * ROWS_PER_JOB).for_each(
                |(y, ((heights, texels), distances))| {
                    dispatch!(simd, simd => survey.row(simd, y, distances, heights, texels));
                },
            );
        };
        survey(&mut self.blockers, distances, None);
        let all_block = view.ground.is_none() && receivers.is_none();
        if !all_block {
            survey(&mut self.surfaces, receivers.unwrap_or(distances), view.ground.as_ref());
        }

        // The ground keeps its shadow under a black sky, as under none.
        let environment = environment.filter(|environment| environment.mean().luminance() > 0.0);
        let lookups = self.lookups.get_or_insert_with(|| Lookups::new(SimdLevel::best()));
        // Sectors lie round the view axis, which says little of where a wide lens's pixels look.
        let sky = environment.filter(|_| !view.projection.is_wide());
        let sweep = Sweep {
            viewpoint: &viewpoint,
            surfaces: if all_block { &self.blockers } else { &self.surfaces },
            blockers: &self.blockers,
            sectors: &Sector::all(&view.pose.rotation, sky, lookups),
            reach,
        };
        // Old findings stay where nothing shows, and get no weight there.
        self.findings.iter_mut().for_each(|findings| findings.resize(size));
        sweep.run(simd, &mut self.findings, &mut texels[..stride * size[1]], stride);

        let mean = environment.map_or(Rgb::BLACK, Environment::mean);
        self.last.insert(Arc::new(Horizons { viewpoint, texels, stride, mean, albedo: view.albedo })).clone()
    }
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

struct Survey<'a> {
    viewpoint: &'a Viewpoint,
    ground: Option<GroundRays>,
}

impl Survey<'_> {
    /// Writes the heights and the distances of the surfaces, and of the ground where it shows.
    #[inline(always)]
    fn row<S: Simd>(&self, _: S, y: usize, distances: &[f32], heights: &mut [f32], texels: &mut [[f32; 2]]) {
        for (number, run) in distances.chunks(LANES).enumerate() {
            let first = number * LANES;
            let mut distance = match run.len() {
                LANES => Floats::<S>::from_slice(run),
                _ => Packet::from_fn(|lane| run.get(lane).copied().unwrap_or(0.0)).load(),
            };
            if let Some(ground) = &self.ground {
                let columns = (Ints::lane_numbers() + first as i32).to_float();
                let (_, to_ground, strength) = ground.meet(Vec2::new(columns, (y as f32).into()));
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
    /// Searches, blurs, and writes the findings beside the distances in `texels`.
    fn run(
        &self,
        simd: SimdLevel,
        [first, second]: &mut [Padded<i32>; 2],
        texels: &mut [[f32; 2]],
        stride: usize,
    ) {
        // Most of the work may lie in a few rows, so jobs stay short.
        let rows = first.rows_mut().enumerate().with_min_len(ROWS_PER_JOB).with_max_len(2 * ROWS_PER_JOB);
        rows.for_each(|(y, row)| {
            dispatch!(simd, simd => self.search_row(simd, y as i32, row));
        });

        self.blur_all::<ALL_ROWS>(simd, first, second, [0, 1]);
        // In a large picture, far taps lie too far apart for one blur each way.
        if self.reach > SHORT_REACH {
            self.blur_all::<FEW_STEPS>(simd, second, first, [LONG_STEP, 0]);
            self.blur_all::<FEW_STEPS>(simd, first, second, [0, LONG_STEP]);
        }

        let columns = second.columns();
        texels.par_chunks_mut(stride).enumerate().with_min_len(2 * ROWS_PER_JOB).for_each(|(y, row)| {
            dispatch!(simd, simd => self.finish_row(simd, second, y as i32, &mut row[..columns]));
        });
    }

    fn blur_all<const HALF: i32>(
        &self,
        simd: SimdLevel,
        from: &Padded<i32>,
        into: &mut Padded<i32>,
        step: [i32; 2],
    ) {
        into.rows_mut().enumerate().with_min_len(8 * ROWS_PER_JOB).for_each(|(y, row)| {
            dispatch!(simd, simd => self.blur_row::<_, HALF>(simd, from, step, y as i32, row));
        });
    }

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
    fn blur_row<S: Simd, const HALF: i32>(
        &self,
        _: S,
        from: &Padded<i32>,
        step: [i32; 2],
        y: i32,
        row: &mut [i32],
    ) {
        for (run, x) in row.chunks_exact_mut(LANES).zip((0..).step_by(LANES)) {
            if self.shows_any::<S>([x, y]) {
                self.blur::<S, HALF>(from, [x, y], step).packed().write(run);
            }
        }
    }

    #[inline(always)]
    fn finish_row<S: Simd>(&self, _: S, from: &Padded<i32>, y: i32, row: &mut [[f32; 2]]) {
        for (run, x) in row.chunks_exact_mut(LANES).zip((0..).step_by(LANES)) {
            if !self.shows_any::<S>([x, y]) {
                continue;
            }
            let finished = self.blur::<S, ALL_ROWS>(from, [x, y], [1, 0]).with_crease(self.crease([x, y]));
            for (texel, packed) in run.iter_mut().zip(Floats::from_bits(finished.packed()).store().0) {
                texel[1] = packed;
            }
        }
    }
}
