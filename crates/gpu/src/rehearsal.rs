//! Checking that a user's shaders compute the same when they are traced.
//!
//! While it is traced, a single lane holds no number, and `any` and `all` never look. No recording shows whether a
//! shader has relied on them. So it is also traced on plain numbers, at some fragments of its own mesh, and
//! compared with what the processor makes of a packet that holds only that fragment.

use rastrum_geometry::assemble;
use rastrum_math::trace::{self, TraceError, Traced};
use rastrum_math::{Barycentrics, Packet, Rgb, Rgba, SimdLevel, Triangles, Vec2};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;
use rastrum_raster::{Locator, Samples};
use rastrum_shading::{Pass, Transparency};

use crate::functions::fragment::Shader;
use crate::functions::{Lane, Scratch, TRACED};

const PROBES: usize = 256;
/// Work that is skipped may still have rounded.
const TOLERANCE: f32 = 2e-3;

/// Fails if a draw's shaders give other results at any probe.
pub fn rehearse(
    picture: &PassPicture,
    draw: &Draw,
    is_shaded: bool,
    traced: &mut Scratch,
) -> Result<(), TraceError> {
    let mut picture = *picture;
    picture.rasterizer.samples = Samples::One;
    let mut real = Scratch::new(picture.settings.simd);
    for number in 0..PROBES {
        let probe = Probe::new(&picture, draw, number);
        probe.compare_vertices(&mut real, traced)?;
        let is_kept = !draw.traits.discards || probe.compare_coverage(&mut real, traced)?;
        if is_shaded && is_kept {
            probe.compare_colors(&mut real, traced)?;
        }
    }
    Ok(())
}

/// One made-up fragment. Its pixel has nothing to do with its triangle.
struct Probe<'a> {
    picture: &'a PassPicture<'a>,
    draw: &'a Draw,
    triangle: i32,
    at: Barycentrics,
}

impl<'a> Probe<'a> {
    fn new(picture: &'a PassPicture, draw: &'a Draw, number: usize) -> Self {
        // The multiples of irrational numbers spread evenly.
        let spread = |square: f32| (number as f32 * square.sqrt() + 0.5).fract();
        let second = spread(2.0);
        let third = spread(3.0);
        let weights = if second + third <= 1.0 { [second, third] } else { [1.0 - second, 1.0 - third] };
        let [width, height] = picture.rasterizer.size().map(|side| side as f32);
        let at = Barycentrics {
            weights: Vec2::from(weights).to_packet(),
            pixels: Vec2::new((spread(5.0) * width).floor(), (spread(7.0) * height).floor()).to_packet(),
            per_x: Vec2::new(Locator::PLACE_STEP, 0.0).to_packet(),
            per_y: Vec2::new(0.0, Locator::PLACE_STEP).to_packet(),
            uniform: true,
            front_facing: if draw.traits.double_sided && spread(11.0) < 0.5 { 0 } else { u16::MAX },
            ..Default::default()
        };
        let triangle =
            picture.culler.mesh(draw).drawn_triangle_count() as u64 * number as u64 / PROBES as u64;
        Self { picture, draw, triangle: triangle as i32, at }
    }

    /// Leaves the processor's triangle in both.
    fn compare_vertices(&self, real: &mut Scratch, traced: &mut Scratch) -> Result<(), TraceError> {
        let (triangle, expected) = self.shade_vertices(self.picture.settings.simd, real);
        let actual = trace::rehearse(|| {
            let (_, numbers) = self.shade_vertices(TRACED, traced);
            numbers.into_iter().map(|number| trace::value(Lane::from(number))).collect::<Vec<f32>>()
        })?;

        for (copy, number) in traced.varyings.first_triangle().zip(real.varyings.first_triangle()) {
            *copy = *number;
        }
        real.clip.set_positions(self.picture.settings.simd, &[triangle]);
        traced.clip.set_positions(self.picture.settings.simd, &[triangle]);
        compare(&expected, &actual, 0.0)
    }

    /// The triangle, and the numbers of its corners and their varyings.
    fn shade_vertices(&self, simd: SimdLevel, scratch: &mut Scratch) -> (Triangles, Vec<f32>) {
        let culler = self.picture.culler;
        let input = culler.vertex_input(self.draw);
        let mut primitives = Vec::new();
        assemble(simd, input.mesh, &[Packet::splat(self.triangle)], &mut primitives);

        let mut triangles = Vec::new();
        scratch.varyings.first_triangle().for_each(|number| *number = 0.0);
        culler.vertex_stage(self.draw).shade_triangles(
            simd,
            &input,
            &primitives,
            &mut triangles,
            &mut scratch.varyings,
        );
        let corners = triangles[0].lane(0).into_iter().flat_map(|corner| corner.to_array());
        (triangles[0], corners.chain(scratch.varyings.first_triangle().map(|number| *number)).collect())
    }

    /// Returns whether the fragment is kept.
    fn compare_coverage(&self, real: &mut Scratch, traced: &mut Scratch) -> Result<bool, TraceError> {
        let is_kept = self.run(Pass::Coverage, real).0.a[0] > 0.0;
        let discarded: f32 =
            trace::rehearse(|| trace::value(self.run(Pass::Coverage, traced).0.r.load::<Traced>()))?;
        if is_kept == (discarded == 0.0) { Ok(is_kept) } else { Err(TraceError::Differs) }
    }

    fn compare_colors(&self, real: &mut Scratch, traced: &mut Scratch) -> Result<(), TraceError> {
        let (color, filter) = self.run(Pass::Color, real);
        let expected = self.what_shows(color.lane(0), filter.lane(0));
        let actual = trace::rehearse(|| {
            let (color, filter) = self.run(Pass::Color, traced);
            self.what_shows(trace::value(color.load::<Traced>()), trace::value(filter.load::<Traced>()))
        })?;
        compare(expected.as_flattened(), actual.as_flattened(), 1.0)
    }

    fn run(&self, pass: Pass, scratch: &mut Scratch) -> (Rgba<Packet>, Rgb<Packet>) {
        let ([color], [filter]) =
            Shader { picture: self.picture, draw: self.draw, scratch }.run(pass, &self.at, true);
        (color, filter)
    }

    /// A shader may skip the colour of a fragment that is wholly clear.
    fn what_shows(&self, color: Rgba, filter: Rgb) -> [[f32; 3]; 3] {
        let alpha = if self.draw.traits.transparency == Transparency::Opaque { 1.0 } else { color.a };
        [color.rgb() * alpha, filter * alpha, Rgb::splat(alpha)].map(Rgb::to_array)
    }
}

/// Errors are relative, but absolute below `floor`. NaN tells nothing: a probe may lie where no pixel could.
fn compare(expected: &[f32], actual: &[f32], floor: f32) -> Result<(), TraceError> {
    let differs = |(a, b): (&f32, &f32)| (a - b).abs() > TOLERANCE * a.abs().max(b.abs()).max(floor);
    if expected.iter().zip(actual).any(differs) { Err(TraceError::Differs) } else { Ok(()) }
}
