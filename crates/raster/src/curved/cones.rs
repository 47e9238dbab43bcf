//! Bounds on directions from the eye.

use rastrum_math::{
    CurvedLens, Floats, Ints, LANES, Packet, Real, Simd, SimdLevel, Vec2, Vec3, dispatch, set_bits,
};

use super::CurvedTriangles;
use crate::{Rasterizer, TILE};

/// The radius that holds every direction.
const EVERYWHERE: f32 = 2.1;

/// A square's sides bulge a little beyond the cone through its corners.
const BULGE: f32 = 1.15;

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
    pub fn round<const N: usize>(axis: Vec3<R>, members: [Vec3<R>; N], room: f32) -> Self {
        let mut radius = R::from(0.0);
        for member in members {
            radius = radius.max(axis.distance(member));
        }
        // The constant covers rounding.
        Self { axis, radius: R::select(radius.less(WIDEST), radius * room + 4e-6, EVERYWHERE.into()) }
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
        let places = [(low + high) * 0.5, low, high, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y)];

        let points = CurvedLens::points(size, [0.0; 2]);
        let mut rays = [Vec3::splat(Floats::<S>::from(0.0)); 5];
        for (ray, place) in rays.iter_mut().zip(places) {
            *ray = lens.ray(points.times(place.to_array()).into()).0.normalize();
        }

        let Cone { axis, radius } = Cone::round(rays[0], rays, BULGE);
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
