//! One picture from the sky, packed into a height and a colour for each texel.

use std::ops::Range;

use rastrum_math::nalgebra::{Isometry3, Vector3};
use rastrum_math::{
    Floats, Ints, LANES, Mask, Real, Rgb, Rgba, Simd, SimdLevel, Vec2, Vec3, dispatch, gather, gather4,
};

use super::SkyView;

/// A texel has its height in 16 bits, above 5 for the square root of each channel. An empty one is 0.
const CHANNEL_BITS: usize = 5;
const FULL_CHANNEL: i32 = (1 << CHANNEL_BITS) - 1;
const HIGHEST: f32 = 65535.0;

/// What a camera of a [`SkyView`] has drawn, in reading order.
#[derive(Clone, Copy, Debug)]
pub struct Pictures<'a> {
    /// Along its axis, or 0 where there is nothing.
    pub distances: &'a [f32],
    /// In linear light.
    pub colors: &'a [[f32; 4]],
}

/// Pictures, cropped to what they hold and an empty border.
#[derive(Debug)]
pub struct Relief {
    /// Across and down.
    axes: [Vec3; 2],
    /// The scene's centre, in texels.
    center: Vec2,
    size: [usize; 2],
    pub texels: Vec<i32>,
}

impl Relief {
    /// Colours are kept up to `brightest`, and rounded up from the fraction `1 − dither` on.
    pub fn new(
        view: &SkyView,
        pose: &Isometry3<f64>,
        pictures: Pictures,
        brightest: f32,
        dither: f32,
    ) -> Self {
        let Pictures { distances, colors } = pictures;
        let side = view.side() as usize;
        assert!(distances.len() == side * side && colors.len() == side * side);

        let [columns, rows] = used_part(distances, side);
        let size = [columns.len() + 2, rows.len() + 2];
        let mut texels = vec![0; size[0] * size[1]];
        let coder = Coder { depth: 2.0 * view.radius as f32, brightest, dither };
        for (y, texels) in rows.clone().zip(texels.chunks_exact_mut(size[0]).skip(1)) {
            let run = y * side + columns.start..y * side + columns.end;
            let row = Pictures { distances: &distances[run.clone()], colors: &colors[run] };
            dispatch!(SimdLevel::best(), simd => coder.encode(simd, row, &mut texels[1..]));
        }

        let axes = [Vector3::x(), -Vector3::y()].map(|axis| (pose.rotation * axis).cast::<f32>().into());
        let center = [columns.start, rows.start].map(|start| side as f32 / 2.0 - start as f32 + 1.0);
        Self { axes, center: center.into(), size, texels }
    }

    /// Where a point lies in the picture. It is an offset from the scene's centre, in texels.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, point: Vec3<Floats<S>>) -> Vec2<Floats<S>> {
        Vec2::new(point.dot(self.axes[0].broadcast()), point.dot(self.axes[1].broadcast()))
            + self.center.broadcast()
    }

    /// The texel that a place lies in.
    #[inline(always)]
    pub fn texel<S: Simd>(&self, place: Vec2<Floats<S>>) -> Texel<S> {
        let x = place.x.clamp(0.0, (self.size[0] - 1) as f32);
        let y = place.y.clamp(0.0, (self.size[1] - 1) as f32);
        Texel(gather(&self.texels, y.to_int() * self.size[0] as i32 + x.to_int()).load())
    }

    /// What lies above a height in the four texels round a place, filtered bilinearly. Its alpha is premultiplied.
    #[inline(always)]
    pub fn cover<S: Simd>(&self, place: Vec2<Floats<S>>, height: Floats<S>) -> Rgba<Floats<S>> {
        let first = place - 0.5;
        let mut cover = Rgba::TRANSPARENT.broadcast();
        for (down, of_row) in [(0.0, first.y.fract().complement()), (1.0, first.y.fract())] {
            for (right, of_column) in [(0.0, first.x.fract().complement()), (1.0, first.x.fract())] {
                let texel = self.texel(Vec2::new(first.x.floor() + right, first.y.floor() + down));
                cover += texel.color().opaque() * (of_row * of_column).masked(texel.is_above(height));
            }
        }
        cover
    }
}

#[derive(Clone, Copy)]
pub struct Texel<S: Simd>(Ints<S>);

impl<S: Simd> Texel<S> {
    /// Heights run from 0 at the far end of the view to 1 at the camera.
    #[inline(always)]
    pub fn is_above(self, height: Floats<S>) -> Mask<S> {
        (self.0 >> (3 * CHANNEL_BITS)).to_float().greater(height.max(0.0) * HIGHEST + 2.0)
    }

    /// As a share of the brightest.
    #[inline(always)]
    pub fn color(self) -> Rgb<Floats<S>> {
        let roots = Rgb::new(
            (self.0 >> (2 * CHANNEL_BITS) & FULL_CHANNEL).to_float(),
            (self.0 >> CHANNEL_BITS & FULL_CHANNEL).to_float(),
            (self.0 & FULL_CHANNEL).to_float(),
        );
        roots * roots * ((FULL_CHANNEL * FULL_CHANNEL) as f32).recip()
    }
}

/// The columns, in whole packets, and the rows in which a square picture has anything.
fn used_part(distances: &[f32], side: usize) -> [Range<usize>; 2] {
    let mut first = [side; 2];
    let mut end = [0; 2];
    for (y, row) in distances.chunks_exact(side).enumerate() {
        for (run, x) in row.as_chunks::<LANES>().0.iter().zip((0..).step_by(LANES)) {
            if run.iter().fold(0, |bits, distance| bits | distance.to_bits()) != 0 {
                first = [first[0].min(x), first[1].min(y)];
                end = [end[0].max(x + LANES), y + 1];
            }
        }
    }
    [0, 1].map(|axis| first[axis].min(end[axis])..end[axis])
}

struct Coder {
    depth: f32,
    brightest: f32,
    dither: f32,
}

impl Coder {
    #[inline(always)]
    fn encode<S: Simd>(&self, _: S, Pictures { distances, colors }: Pictures, texels: &mut [i32]) {
        let runs = distances.chunks_exact(LANES).zip(colors.chunks_exact(LANES));
        for ((distances, colors), texels) in runs.zip(texels.chunks_exact_mut(LANES)) {
            let distance = Floats::<S>::from_slice(distances);
            if !distance.greater(0.0).any() {
                continue;
            }

            let mut texel = ((distance / self.depth).complement().saturate() * HIGHEST).to_int();
            let color = Rgba::from(gather4(colors.as_flattened(), Ints::lane_numbers() << 2)).rgb();
            for channel in color.to_array() {
                let code = (channel / self.brightest).saturate().sqrt() * FULL_CHANNEL as f32 + self.dither;
                texel = texel << CHANNEL_BITS | code.to_int().min(FULL_CHANNEL);
            }
            Ints::select(distance.greater(0.0), texel, 0.into()).write(texels);
        }
    }
}
