//! Bounds on directions from the eye.

use rastrum_math::{
    CurvedLens, Floats, Ints, LANES, Mask, Packet, Real, Simd, SimdLevel, Vec2, Vec3, dispatch, set_bits,
};

use super::CurvedTriangles;
use crate::{Rasterizer, TILE};

/// The radius that holds every direction.
const EVERYWHERE: f32 = 2.1;

/// Covers rounding, and the nudge that corners get.
const ROUNDING: f32 = 4e-6;

/// A square's sides bulge a little beyond the cone through its corners.
const BULGE: f32 = 1.15;

/// A square on a fisheye's rim wraps round the point behind the eye, and needs more.
const WRAP: f32 = 3.0;

/// Beyond this radius, a few rays say too little about those between them.
const WIDEST: f32 = 0.7;

/// The unit vectors within a distance of one of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cone<R> {
    pub axis: Vec3<R>,
    pub radius: R,
}

impl<R: Real> Cone<R> {
    /// The cone about `axis` that holds some unit vectors and what lies between them, with some room to spare.
    #[inline(always)]
    pub fn round<const N: usize>(axis: Vec3<R>, members: [Vec3<R>; N], room: R) -> Self {
        let mut radius = R::from(0.0);
        for member in members {
            radius = radius.max(axis.distance(member));
        }
        Self { axis, radius: R::select(radius.less(WIDEST), radius * room + ROUNDING, EVERYWHERE.into()) }
    }

    /// The directions in which a ball lies.
    #[inline(always)]
    fn of_ball(center: Vec3<R>, radius: R) -> Self {
        // At least the tangent of the angle that it spans, which is more than the chord.
        let gap = center.length() - radius;
        let spread = R::select(radius.less(gap * WIDEST), radius / gap + ROUNDING, EVERYWHERE.into());
        Self { axis: center.normalize(), radius: spread }
    }

    /// Whether two cones may share a direction.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> R::Mask {
        self.axis.distance(other.axis).at_most(self.radius + other.radius)
    }
}

impl<S: Simd> Cone<Floats<S>> {
    #[inline(always)]
    pub fn store(self) -> Cone<Packet> {
        Cone { axis: self.axis.store(), radius: self.radius.store() }
    }
}

impl Cone<Packet> {
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> Cone<Floats<S>> {
        Cone { axis: self.axis.load(), radius: self.radius.load() }
    }

    /// One of the cones, in every lane.
    #[inline(always)]
    pub fn broadcast<S: Simd>(&self, lane: usize) -> Cone<Floats<S>> {
        Cone { axis: self.axis.lane(lane).broadcast(), radius: self.radius[lane].into() }
    }

    /// Round the rays of 16 squares of a picture of `size`, whose top left pixels are `corner`. One that lies
    /// outside the picture holds nothing.
    #[inline(always)]
    pub fn of_squares<S: Simd>(lens: &CurvedLens, size: [u32; 2], corner: [Ints<S>; 2], side: usize) -> Self {
        let end = Vec2::from(size.map(|side| side as f32)).broadcast();
        let low = Vec2::new(corner[0].to_float(), corner[1].to_float());
        let high = (low + side as f32).min(end);
        let points = CurvedLens::points(size, [0.0; 2]);

        // A fisheye's circle may bulge into a square between its corners, and then holds the point nearest the axis.
        let (on_axis, _) = lens
            .pixel(size.map(|side| side as f32).into(), Vec3::new(0.0, 0.0, 1.0).broadcast::<Floats<S>>());
        let innermost = on_axis.max(low).min(high);
        let places =
            [(low + high) * 0.5, low, high, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y), innermost];

        let mut rays = [Vec3::splat(Floats::<S>::from(0.0)); 6];
        let mut all_exist = Mask::from(true);
        for (ray, place) in rays.iter_mut().zip(places) {
            let (own, exists) = lens.ray(points.times(place.to_array()).into());
            *ray = own.normalize();
            all_exist &= exists;
        }

        let room = Floats::select(all_exist, BULGE.into(), WRAP.into());
        let Cone { axis, radius } = Cone::round(rays[0], rays, room);
        let is_inside = low.x.less(end.x) & low.y.less(end.y);
        Cone { axis, radius: Floats::select(is_inside, radius, f32::NEG_INFINITY.into()) }.store()
    }
}

/// The cone of each tile of a picture, in reading order.
#[derive(Clone, Debug, Default)]
pub struct TileCones(Vec<Cone<Packet>>);

impl TileCones {
    /// For the picture of a rasteriser.
    pub fn new(rasterizer: &Rasterizer, lens: &CurvedLens) -> Self {
        dispatch!(rasterizer.simd, simd => Self::new_with(simd, rasterizer.size, lens))
    }

    #[inline(always)]
    fn new_with<S: Simd>(_: S, size: [u32; 2], lens: &CurvedLens) -> Self {
        let [across, down] = size.map(|side| (side as usize).div_ceil(TILE));
        let mut cones = Vec::new();
        for first in (0..across * down).step_by(LANES) {
            let x = Packet::from_fn(|lane| ((first + lane) % across * TILE) as i32);
            let y = Packet::from_fn(|lane| ((first + lane) / across * TILE) as i32);
            cones.push(Cone::of_squares::<S>(lens, size, [x.load(), y.load()], TILE));
        }
        Self(cones)
    }

    /// Lists the tiles that a ball may touch, whose centre lies so far right of, above and ahead of the eye.
    pub fn list_touched(&self, simd: SimdLevel, center: Vec3, radius: f32, tiles: &mut Vec<usize>) {
        let cone = Cone::of_ball(center, radius);
        tiles.clear();
        dispatch!(simd, simd => self.list_with(simd, &cone, tiles));
    }

    #[inline(always)]
    fn list_with<S: Simd>(&self, _: S, cone: &Cone<f32>, touched: &mut Vec<usize>) {
        let cone = Cone { axis: cone.axis.broadcast(), radius: Floats::<S>::from(cone.radius) };
        for (group, tiles) in self.0.iter().enumerate() {
            touched.extend(set_bits(cone.meets(&tiles.load()).bits()).map(|lane| group * LANES + lane));
        }
    }

    /// Calls `visit` once with the number of each tile that any of some triangles may touch.
    pub fn for_each_touched(
        &self,
        simd: SimdLevel,
        triangles: &[CurvedTriangles],
        visit: &mut dyn FnMut(usize),
    ) {
        if !triangles.is_empty() {
            dispatch!(simd, simd => self.visit_with(simd, triangles, visit));
        }
    }

    #[inline(always)]
    fn visit_with<S: Simd>(&self, _: S, triangles: &[CurvedTriangles], visit: &mut dyn FnMut(usize)) {
        let all = CurvedTriangles::cone_round_all::<S>(triangles);
        for (group, tiles) in self.0.iter().enumerate() {
            for lane in set_bits(all.meets(&tiles.load()).bits()) {
                let tile = tiles.broadcast::<S>(lane);
                let mut touching = 0;
                for packet in triangles {
                    touching |= packet.live & packet.outlines::<S>().touches(&tile).bits();
                }
                if touching != 0 {
                    visit(group * LANES + lane);
                }
            }
        }
    }
}
