//! Triangle set-up: from clip space to planes through the eye, 16 triangles at a time.

use rastrum_math::{CurvedLens, DepthRange, Floats, Mask, Packet, Real, Simd, Triangles, Vec3, dispatch};

use super::cones::Cone;
use crate::{Rasterizer, Visibility};

/// Sixteen triangles, ready to be tested against rays.
#[derive(Clone, Copy, Debug)]
pub struct CurvedTriangles {
    /// The unit normals of the planes that the edges span with the eye, pointing inwards.
    pub(super) edges: [Vec3<Packet>; 3],
    /// A ray is inside an edge if their dot product is greater than this.
    pub(super) thresholds: [Packet; 3],
    cone: Cone<Packet>,
    /// Its dot product with a ray is the nearness.
    pub(super) plane: Vec3<Packet>,
    pub(super) range: DepthRange,
    /// Under the painter's algorithm, the nearness that is compared.
    pub(super) flat: Option<Packet>,
    pub(super) ids: Packet<i32>,
    pub(super) live: u16,
}

/// What bounds the directions in which triangles lie.
pub struct Outline<R> {
    edges: [Vec3<R>; 3],
    cone: Cone<R>,
}

impl<R: Real> Outline<R> {
    /// Whether a triangle may hold a direction of a cone. None of those is further inside an edge than the
    /// axis is, plus the radius.
    #[inline(always)]
    pub fn touches(&self, cone: &Cone<R>) -> R::Mask {
        let mut touches = self.cone.meets(cone);
        for edge in self.edges {
            touches &= edge.dot(cone.axis).at_least(-cone.radius);
        }
        touches
    }
}

impl CurvedTriangles {
    #[inline(always)]
    pub(super) fn outlines<S: Simd>(&self) -> Outline<Floats<S>> {
        let [a, b, c] = &self.edges;
        Outline { edges: [a.load(), b.load(), c.load()], cone: self.cone.load() }
    }

    /// That of one triangle, in every lane.
    #[inline(always)]
    pub(super) fn outline<S: Simd>(&self, lane: usize) -> Outline<Floats<S>> {
        let [a, b, c] = &self.edges;
        let edges = [a.lane(lane).broadcast(), b.lane(lane).broadcast(), c.lane(lane).broadcast()];
        Outline { edges, cone: self.cone.broadcast(lane) }
    }

    /// One cone, in every lane, round the triangles of a list that is not empty.
    #[inline(always)]
    pub(super) fn cone_round_all<S: Simd>(triangles: &[Self]) -> Cone<Floats<S>> {
        let axis = triangles[0].cone.broadcast::<S>(triangles[0].live.trailing_zeros() as usize).axis;
        let mut radius = Floats::<S>::from(0.0);
        for packet in triangles {
            let own = packet.cone.load::<S>();
            radius = radius.max((own.axis.distance(axis) + own.radius).masked(Mask::from_bits(packet.live)));
        }
        Cone { axis, radius: radius.largest().into() }
    }
}

impl Rasterizer {
    /// Like [`set_up`](Self::set_up), for triangles that a curved lens sees. They need no clipping: samples
    /// outside `range` are left out.
    pub fn set_up_curved(
        &self,
        lens: &CurvedLens,
        range: DepthRange,
        triangles: &[Triangles],
        output: &mut Vec<CurvedTriangles>,
    ) -> f32 {
        dispatch!(self.simd, simd => self.set_up_curved_with(simd, lens, range, triangles, output))
    }

    #[inline(always)]
    fn set_up_curved_with<S: Simd>(
        &self,
        _: S,
        lens: &CurvedLens,
        range: DepthRange,
        triangles: &[Triangles],
        output: &mut Vec<CurvedTriangles>,
    ) -> f32 {
        let mut nearest = Floats::<S>::from(f32::NEG_INFINITY);
        for packet in triangles {
            let [a, b, c] = packet.load::<S>();
            let [a, b, c] = [Vec3::new(a.x, a.y, a.w), Vec3::new(b.x, b.y, b.w), Vec3::new(c.x, c.y, c.w)];
            let normal = (b - a).normalize().cross((c - a).normalize());
            let offset = normal.dot(a);

            let counter_clockwise = offset.greater(0.0);
            let is_back = self.is_back(counter_clockwise);
            let culled = self.culls(is_back);
            let live = packet.live & (offset.abs().greater(0.0) & !culled).bits();
            if live == 0 {
                continue;
            }

            let corners = [nudged(a), nudged(b), nudged(c)];
            let mut edges = [Vec3::default(); 3];
            let mut thresholds = [Packet::default(); 3];
            for index in 0..3 {
                let ends = [corners[index], corners[(index + 1) % 3]];
                let (inward, threshold) = edge(ends, counter_clockwise);
                edges[index] = inward.store();
                thresholds[index] = threshold.store();
            }

            let directions = [corners[0].normalize(), corners[1].normalize(), corners[2].normalize()];
            let axis = (directions[0] + directions[1] + directions[2]).normalize();

            // Back faces are moved away by the error of their depth, as under a straight lens.
            let plane = normal / offset;
            let farthest = a.length().max(b.length()).max(c.length());
            let error = (plane.length() * farthest * 2e-6).min(1e-3);

            // No point is nearer than the least of the corners' reaches along any one direction.
            let along = if lens.is_wide() { axis } else { Vec3::new(0.0, 0.0, 1.0).broadcast() };
            let least_depth = a.dot(along).min(b.dot(along)).min(c.dot(along));
            let flat = (self.visibility == Visibility::Painter)
                .then_some(lens.depth((a + b + c) / 3.0).max(1e-30).recip());
            let own_nearest = flat.unwrap_or(least_depth.max(1e-30).recip());
            nearest = Floats::select(Mask::from_bits(live), own_nearest.max(nearest), nearest);

            output.push(CurvedTriangles {
                edges,
                thresholds,
                cone: Cone::round(axis, directions, 1.0.into()).store(),
                plane: (plane * error.masked(is_back).complement()).store(),
                range,
                flat: flat.map(Floats::store),
                ids: packet.ids,
                live,
            });
        }
        nearest.largest()
    }
}

/// Moves a corner by about two millionths of a radian, in no special direction.
///
/// Rounding leaves the planes round a corner about 10⁻⁷ apart, and a ray between them may be covered twice or
/// missed. By chance that is very rare, but a symmetric mesh has corners exactly on the rays of a symmetric picture.
#[inline(always)]
fn nudged<R: Real>(corner: Vec3<R>) -> Vec3<R> {
    corner + Vec3::new(1.31e-6, 0.83e-6, 1.07e-6).broadcast() * corner.length()
}

/// The inward normal of an edge's plane, and its threshold.
///
/// The textbook's normal is `from × to`, which loses its digits when the two lie close together. Here the
/// ends are first put in a fixed order, so that the two triangles beside an edge get exactly opposite
/// normals. One of them owns the rays that lie in the plane, so none is covered twice or missed.
#[inline(always)]
fn edge<R: Real>([from, to]: [Vec3<R>; 2], counter_clockwise: R::Mask) -> (Vec3<R>, R) {
    let by_z = from.z.less(to.z);
    let by_y = from.y.less(to.y) | (from.y.equals(to.y) & by_z);
    let is_in_order = from.x.less(to.x) | (from.x.equals(to.x) & by_y);
    let first = Vec3::select(is_in_order, from, to);
    let second = Vec3::select(is_in_order, to, from);
    let normal = first.normalize().cross((second - first).normalize()).normalize();

    let is_reversed = is_in_order ^ counter_clockwise;
    (Vec3::select(is_reversed, -normal, normal), R::from(-f32::MIN_POSITIVE).masked(!is_reversed))
}
