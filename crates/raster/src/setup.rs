//! Triangle set-up: from clip space to the sub-pixel grid, 16 triangles at a time.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd, SimdLevel, Triangles, Vec2, dispatch};

use crate::grid::SUBPIXEL_BITS;
use crate::{PixelRect, Samples};

/// The longest side of a picture, in pixels. It keeps a tile's edge functions within 32 bits.
pub const MAX_SIDE: u32 = 32768;

/// Why there can be no rasteriser.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rasteriser takes sides of 1 to {MAX_SIDE} pixels, not {0}x{1}")]
pub struct RasterError(pub u32, pub u32);

/// Which way round the corners of a front face run in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Winding {
    #[default]
    CounterClockwise,
    /// As after a mirroring transform.
    Clockwise,
}

/// Which faces are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

/// How it is decided which triangle is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// At each sample, the nearest one.
    #[default]
    ZBuffer,
    /// The one that is painted last in [`painter_order`](crate::painter_order). Each triangle lies
    /// flat at its centroid's depth, which gives that picture without the sorting.
    Painter,
}

/// The fixed settings of the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rasterizer {
    size: [u32; 2],
    /// Where pixels are sampled.
    pub samples: Samples,
    /// Which faces are front faces.
    pub front: Winding,
    /// Which faces are dropped.
    pub cull: Cull,
    /// Which triangle is seen.
    pub visibility: Visibility,
    /// The instruction set, which changes no result.
    pub simd: SimdLevel,
}

/// Sixteen triangles on the sub-pixel grid, each turned clockwise.
#[derive(Clone, Copy, Debug)]
pub struct ScreenTriangles {
    pub(crate) corners: [Vec2<Packet<i32>>; 3],
    /// The pixels that may be covered.
    pub(crate) min: Vec2<Packet<i32>>,
    pub(crate) max: Vec2<Packet<i32>>,
    /// The farthest corner, in pixels. Measuring depth from there keeps its error relative.
    pub(crate) anchor: Vec2<Packet>,
    pub(crate) anchor_depth: Packet,
    pub(crate) depth_slope: Vec2<Packet>,
    pub(crate) ids: Packet<i32>,
    pub(crate) live: u16,
}

impl Rasterizer {
    /// A Z-buffer with one sample a pixel and no culling.
    pub fn new(width: u32, height: u32) -> Result<Self, RasterError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(RasterError(width, height));
        }
        let (samples, front, cull, visibility, simd) = Default::default();
        Ok(Self { size: [width, height], samples, front, cull, visibility, simd })
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The largest `|x/w|` and `|y/w|` that a corner may have. Clip what reaches further.
    pub fn guard_band(&self) -> [f32; 2] {
        self.size.map(|side| MAX_SIDE as f32 / side as f32)
    }

    /// The pixels under a rectangle that is given in `x/w` and `y/w`.
    #[inline]
    pub fn pixel_rect(&self, min: Vec2, max: Vec2) -> PixelRect {
        let pixel = |axis: usize, at: f32| {
            (((at + 1.0) * 0.5 * self.size[axis] as f32) as u32).min(self.size[axis] - 1) as u16
        };
        PixelRect { min: [pixel(0, min.x), pixel(1, -max.y)], max: [pixel(0, max.x), pixel(1, -min.y)] }
    }

    /// Sets triangles up and appends them, but for those that are culled or cover no sample.
    /// Returns the greatest nearness among them. Corners must have `w > 0`.
    pub fn set_up(&self, triangles: &[Triangles], output: &mut Vec<ScreenTriangles>) -> f32 {
        dispatch!(self.simd, simd => self.set_up_all(simd, triangles, output))
    }

    #[inline(always)]
    fn set_up_all<S: Simd>(&self, _: S, triangles: &[Triangles], output: &mut Vec<ScreenTriangles>) -> f32 {
        let mut nearest = Floats::<S>::from(f32::NEG_INFINITY);
        for packet in triangles {
            let ([a, b, c], [depth_a, depth_b, depth_c]) = self.snap::<S>(packet);
            let (min, max) = self.pixels_within([a, b, c]);
            let (ab, ac) = (Vec2::new(b.x - a.x, b.y - a.y), Vec2::new(c.x - a.x, c.y - a.y));
            let area = doubled_area(ab, ac);
            // Rows run downwards, so a counter-clockwise triangle has a negative area.
            let counter_clockwise = area.less(0.0);
            let is_back = counter_clockwise ^ (self.front == Winding::CounterClockwise);
            let culled = (is_back & (self.cull == Cull::Back)) | (!is_back & (self.cull == Cull::Front));
            let has_samples = area.abs().greater(0.0) & min.x.at_most(max.x) & min.y.at_most(max.y);
            let live = packet.live & (has_samples & !culled).bits();
            if live == 0 {
                continue;
            }

            let (to_b, to_c) = (depth_b - depth_a, depth_c - depth_a);
            let slope = Vec2::new(
                to_b * ac.y.to_float() - to_c * ab.y.to_float(),
                to_c * ab.x.to_float() - to_b * ac.x.to_float(),
            ) * (256.0 / area);
            let anchor = choose(depth_c.less(depth_a.min(depth_b)), c, choose(depth_b.less(depth_a), b, a));
            let farthest = depth_a.min(depth_b).min(depth_c);
            let own_nearest = depth_a.max(depth_b).max(depth_c);
            nearest = Floats::select(Mask::from_bits(live), own_nearest.max(nearest), nearest);

            output.push(ScreenTriangles {
                corners: [
                    store(a),
                    store(choose(counter_clockwise, c, b)),
                    store(choose(counter_clockwise, b, c)),
                ],
                min: store(min),
                max: store(max),
                anchor: Vec2::new(anchor.x.to_float(), anchor.y.to_float()).scaled(1.0 / 256.0).store(),
                anchor_depth: (farthest - depth_error(farthest, slope).masked(is_back)).store(),
                depth_slope: slope.store(),
                ids: packet.ids,
                live,
            });
        }
        nearest.largest()
    }

    #[inline(always)]
    fn snap<S: Simd>(&self, triangles: &Triangles) -> ([Vec2<Ints<S>>; 3], [Floats<S>; 3]) {
        let (mut points, mut depths) =
            ([Vec2::splat(Ints::<S>::from(0)); 3], [triangles.centroids.load::<S>(); 3]);
        let [half_width, half_height] = [self.size[0] as i32 * 128, self.size[1] as i32 * 128];
        let limit = MAX_SIDE as f32 * 128.0;
        for (index, corner) in triangles.load::<S>().into_iter().enumerate() {
            let projected = corner.xyz() * corner.w.recip();
            points[index] = Vec2::new(
                (projected.x * half_width as f32).clamp(-limit, limit).round_to_int() + half_width,
                half_height - (projected.y * half_height as f32).clamp(-limit, limit).round_to_int(),
            );
            if self.visibility == Visibility::ZBuffer {
                depths[index] = projected.z;
            }
        }
        (points, depths)
    }

    /// The first and last pixel that have a sample in the triangle's box.
    #[inline(always)]
    fn pixels_within<S: Simd>(&self, [a, b, c]: [Vec2<Ints<S>>; 3]) -> (Vec2<Ints<S>>, Vec2<Ints<S>>) {
        let inset = if self.samples == Samples::One { 128 } else { 32 };
        let first = Vec2::new(a.x.min(b.x).min(c.x) + (inset - 1), a.y.min(b.y).min(c.y) + (inset - 1));
        let last = Vec2::new(a.x.max(b.x).max(c.x) - inset, a.y.max(b.y).max(c.y) - inset);
        (
            Vec2::new((first.x >> SUBPIXEL_BITS).max(0), (first.y >> SUBPIXEL_BITS).max(0)),
            Vec2::new(
                (last.x >> SUBPIXEL_BITS).min(self.size[0] as i32 - 1),
                (last.y >> SUBPIXEL_BITS).min(self.size[1] as i32 - 1),
            ),
        )
    }
}

/// How far the depths of two triangles in one plane may differ: snapping shifts each by up to
/// 1/512 pixel each way, and rounding does the rest.
///
/// Back faces are moved away by this much, so that of two opposite twins the one that faces the eye shows.
#[inline(always)]
fn depth_error<R: Real>(depth: R, slope: Vec2<R>) -> R {
    (slope.x.abs() + slope.y.abs()) * (1.25 / 256.0) + depth.abs() * 2e-6
}

/// The cross product needs 48 bits. Floats have its sign right when it is large, and integers
/// have it exactly, wrapping or not, when it is small.
#[inline(always)]
fn doubled_area<S: Simd>(a: Vec2<Ints<S>>, b: Vec2<Ints<S>>) -> Floats<S> {
    let estimate = a.x.to_float() * b.y.to_float() - a.y.to_float() * b.x.to_float();
    Floats::select(estimate.abs().less((1 << 30) as f32), (a.x * b.y - a.y * b.x).to_float(), estimate)
}

#[inline(always)]
fn choose<S: Simd>(mask: Mask<S>, yes: Vec2<Ints<S>>, no: Vec2<Ints<S>>) -> Vec2<Ints<S>> {
    Vec2::new(Ints::select(mask, yes.x, no.x), Ints::select(mask, yes.y, no.y))
}

#[inline(always)]
fn store<S: Simd>(point: Vec2<Ints<S>>) -> Vec2<Packet<i32>> {
    Vec2::new(point.x.store(), point.y.store())
}
