//! Clipping in homogeneous coordinates.

use arrayvec::ArrayVec;
use nalgebra::Vector4;

use crate::{DepthRange, Floats, Real, Simd, SimdLevel, Triangles, Vec4, dispatch, set_bits};

/// A triangle after clipping. Each of six planes adds at most a corner, and rounding a few more.
pub type Polygon = ArrayVec<Vector4<f32>, MAX_CORNERS>;

const MAX_CORNERS: usize = 16;

/// The part of clip space that the rasteriser can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipVolume {
    /// The near and the far plane.
    pub depth: DepthRange,
    /// The largest `|x/w|` and `|y/w|`. The picture ends at 1; a wider band spares most clipping.
    pub guard_band: [f32; 2],
}

impl ClipVolume {
    /// One bit for each plane of the picture's frustum, grown by `margin`, that a point lies beyond.
    #[inline(always)]
    pub fn beyond<S: Simd>(&self, p: Vec4<Floats<S>>, margin: [f32; 2]) -> [u16; 6] {
        let across = p.w * (1.0 + margin[0]);
        let up = p.w * (1.0 + margin[1]);
        [
            p.z.greater(p.w * self.depth.near).bits(),
            p.z.less(p.w * self.depth.far).bits(),
            p.x.greater(across).bits(),
            p.x.less(-across).bits(),
            p.y.greater(up).bits(),
            p.y.less(-up).bits(),
        ]
    }

    /// Infinite and NaN points are never inside.
    #[inline(always)]
    fn contains<R: Real>(&self, p: Vec4<R>) -> R::Mask {
        p.x.abs().less(p.w * self.guard_band[0])
            & p.y.abs().less(p.w * self.guard_band[1])
            & p.z.at_most(p.w * self.depth.near)
            & p.z.at_least(p.w * self.depth.far)
    }

    /// Drops the triangles that are not wholly inside, and appends what is left of them after clipping.
    #[allow(unsafe_code, reason = "this crate sees into its own `dispatch!`")]
    pub fn clip_all(&self, simd: SimdLevel, triangles: &mut Vec<Triangles>) {
        dispatch!(simd, simd => self.clip_packets(simd, triangles));
    }

    #[inline(always)]
    fn clip_packets<S: Simd>(&self, _: S, triangles: &mut Vec<Triangles>) {
        let count = triangles.len();
        for index in 0..count {
            let packet = &mut triangles[index];
            let [a, b, c] = packet.load::<S>();
            let mut crossing = packet.live & !(self.contains(a) & self.contains(b) & self.contains(c)).bits();
            if crossing == 0 {
                continue;
            }
            packet.live &= !crossing;

            // Nothing is left of a triangle whose corners all lie beyond one plane.
            let [a, b, c] = [self.beyond(a, [0.0; 2]), self.beyond(b, [0.0; 2]), self.beyond(c, [0.0; 2])];
            for plane in 0..6 {
                crossing &= !(a[plane] & b[plane] & c[plane]);
            }

            for lane in set_bits(crossing) {
                self.append_clipped(triangles, count, index, lane);
            }
        }
    }

    #[inline(never)]
    fn append_clipped(&self, triangles: &mut Vec<Triangles>, sealed: usize, index: usize, lane: usize) {
        let packet = &triangles[index];
        let id = packet.ids[lane];
        let centroid = packet.centroids[lane];

        let polygon = self.clip(&packet.lane(lane).map(Vector4::from));
        for last in 2..polygon.len() {
            let fan = [polygon[0], polygon[last - 1], polygon[last]];
            Triangles::append(triangles, sealed, fan.map(Vec4::from), id, centroid);
        }
    }

    /// The part of one triangle that is inside, by Sutherland and Hodgman's method.
    ///
    /// Two triangles that share an edge cut it at the same points, bit for bit.
    pub fn clip(&self, triangle: &[Vector4<f32>; 3]) -> Polygon {
        if !triangle.iter().flatten().all(|value| value.is_finite()) {
            return Polygon::new();
        }

        let [across, up] = self.guard_band;
        let DepthRange { near, far } = self.depth;
        let mut polygon: ArrayVec<Vector4<f64>, MAX_CORNERS> =
            triangle.iter().map(|corner| corner.cast()).collect();

        // Each plane keeps the points with sign · (coordinate − limit · w) ≤ 0.
        let planes = [
            (2, near, 1.0),
            (2, far, -1.0),
            (0, across, 1.0),
            (0, -across, -1.0),
            (1, up, 1.0),
            (1, -up, -1.0),
        ];

        for (axis, limit, sign) in planes {
            let excess = |point: &Vector4<f64>| sign * (point[axis] - f64::from(limit) * point.w);
            if polygon.iter().all(|point| excess(point) <= 0.0) {
                continue;
            }

            let before = polygon.take();
            for (from, to) in before.iter().zip(before.iter().cycle().skip(1)) {
                let keeps_from = excess(from) <= 0.0;
                let cut = (keeps_from != (excess(to) <= 0.0)).then(|| {
                    let (inner, outer) = if keeps_from { (from, to) } else { (to, from) };
                    inner + (outer - inner) * (excess(inner) / (excess(inner) - excess(outer)))
                });
                let room = polygon.remaining_capacity();
                polygon.extend(keeps_from.then_some(*from).into_iter().chain(cut).take(room));
            }
        }
        polygon.iter().map(|corner| corner.cast()).collect()
    }
}
