//! Triangle set-up: from clip space to the sub-pixel grid, 16 triangles at a time.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd, Triangles, Vec2, dispatch};

use crate::grid::SUBPIXEL_BITS;
use crate::{Cull, MAX_SIDE, Rasterizer, Samples, Visibility, Winding};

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
            let ab = Vec2::new(b.x - a.x, b.y - a.y);
            let ac = Vec2::new(c.x - a.x, c.y - a.y);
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

            // Cramer's rule solves slope·ab = to_b and slope·ac = to_c. The 256 turns it into pixels.
            let to_b = depth_b - depth_a;
            let to_c = depth_c - depth_a;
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

    /// The corners in 1/256 pixel from the picture's top left, and their nearness.
    #[inline(always)]
    fn snap<S: Simd>(&self, triangles: &Triangles) -> ([Vec2<Ints<S>>; 3], [Floats<S>; 3]) {
        let mut points = [Vec2::splat(Ints::<S>::from(0)); 3];
        let mut depths = [triangles.centroids.load::<S>(); 3];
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
        // No sample is nearer than that to its pixel's border. The first rounds up, the last down.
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
pub(crate) fn doubled_area<S: Simd>(a: Vec2<Ints<S>>, b: Vec2<Ints<S>>) -> Floats<S> {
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
