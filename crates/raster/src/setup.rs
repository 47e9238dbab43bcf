//! Triangle set-up: from clip space to the sub-pixel grid, 16 triangles at a time.

use arrayvec::ArrayVec;
use rastrum_math::{Floats, Ints, LANES, Mask, Packet, Real, Simd, Triangles, Vec2, dispatch};

use crate::depth_plane::DepthPlane;
use crate::grid::SUBPIXEL_BITS;
use crate::snapped::{Snapped, choose};
use crate::{Cull, MAX_SIDE, Rasterizer, Samples, TILE, Visibility, Winding};

const PACKETS_AT_ONCE: usize = 4;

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
    /// Whether any spans a tile's side or more, counting its parts outside the picture.
    pub(crate) spans_tiles: bool,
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
        let mut collected = Snapped::<S>::empty();
        let merges = triangles.len() > 1 && !self.keeps_lanes;

        // Each step is a long chain of waits. Taken for a few packets in a row, their chains overlap.
        for packets in triangles.chunks(PACKETS_AT_ONCE) {
            let mut snapped = ArrayVec::<_, PACKETS_AT_ONCE>::new();
            for packet in packets {
                snapped.push(self.snap::<S>(packet));
            }
            for packet in &mut snapped {
                self.cull_packet(packet);
                let [a, b, c] = packet.depths;
                nearest = Floats::select(Mask::from_bits(packet.live), a.max(b).max(c).max(nearest), nearest);
            }
            for packet in &mut snapped {
                packet.drop_those_between(self.samples);
            }

            // From here on a packet costs the same however few of its lanes are in use.
            for packet in snapped.iter().filter(|packet| packet.live != 0) {
                if merges && packet.len() <= LANES / 2 {
                    if collected.len() + packet.len() > LANES {
                        output.push(self.finish(&collected));
                        collected.live = 0;
                    }
                    collected.append(packet);
                } else {
                    output.push(self.finish(packet));
                }
            }
        }

        if collected.live != 0 {
            output.push(self.finish(&collected));
        }
        nearest.largest()
    }

    /// Drops the triangles that face the wrong way, have no area, or have no sample in their box.
    #[inline(always)]
    fn cull_packet<S: Simd>(&self, snapped: &mut Snapped<S>) {
        let (min, max) = self.pixels_within(snapped.corners);
        let area = snapped.doubled_area();

        // Rows run downwards, so a counter-clockwise triangle has a negative area.
        let culled = self.culls(self.is_back(area.less(0.0)));
        let has_samples = area.abs().greater(0.0) & min.x.at_most(max.x) & min.y.at_most(max.y);
        snapped.live &= (has_samples & !culled).bits();
    }

    #[inline(always)]
    pub(crate) fn is_back<S: Simd>(&self, counter_clockwise: Mask<S>) -> Mask<S> {
        counter_clockwise ^ (self.front == Winding::CounterClockwise)
    }

    #[inline(always)]
    pub(crate) fn culls<S: Simd>(&self, is_back: Mask<S>) -> Mask<S> {
        (is_back & (self.cull == Cull::Back)) | (!is_back & (self.cull == Cull::Front))
    }

    /// Turns the triangles clockwise, and finds their boxes and their planes of depth.
    #[inline(always)]
    fn finish<S: Simd>(&self, snapped: &Snapped<S>) -> ScreenTriangles {
        let [a, b, c] = snapped.corners;
        let plane = DepthPlane::through(snapped.corners, snapped.depths);
        let (min, max) = self.pixels_within(snapped.corners);
        let counter_clockwise = plane.doubled_area.less(0.0);
        ScreenTriangles {
            corners: [
                store(a),
                store(choose(counter_clockwise, c, b)),
                store(choose(counter_clockwise, b, c)),
            ],
            min: store(min),
            max: store(max),
            anchor: plane.anchor.store(),
            anchor_depth: (plane.farthest - plane.bias(self.is_back(counter_clockwise))).store(),
            depth_slope: plane.slope.store(),
            ids: snapped.ids.store(),
            live: snapped.live,
            spans_tiles: snapped.live & snapped.extents().1.at_least(256 * TILE as i32).bits() != 0,
        }
    }

    #[inline(always)]
    fn snap<S: Simd>(&self, triangles: &Triangles) -> Snapped<S> {
        let mut corners = [Vec2::splat(Ints::<S>::from(0)); 3];
        let mut depths = [triangles.centroids.load::<S>(); 3];
        let [half_width, half_height] = [self.size[0] as i32 * 128, self.size[1] as i32 * 128];
        let limit = MAX_SIDE as f32 * 128.0;

        for (index, corner) in triangles.load::<S>().into_iter().enumerate() {
            let projected = corner.xyz() * corner.w.recip();
            corners[index] = Vec2::new(
                (projected.x * half_width as f32).clamp(-limit, limit).round_to_int() + half_width,
                half_height - (projected.y * half_height as f32).clamp(-limit, limit).round_to_int(),
            );
            if self.visibility == Visibility::ZBuffer {
                depths[index] = projected.z;
            }
        }
        Snapped { corners, depths, ids: triangles.ids.load(), live: triangles.live }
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

#[inline(always)]
fn store<S: Simd>(point: Vec2<Ints<S>>) -> Vec2<Packet<i32>> {
    Vec2::new(point.x.store(), point.y.store())
}
