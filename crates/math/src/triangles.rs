//! Triangles as the vertex stage hands them to the rasteriser.

use nalgebra::Vector4;

use crate::{Floats, LANES, Packet, Real, Simd, Vec3, Vec4};

/// Up to 16 triangles in [clip space](crate::Projection).
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangles {
    /// The corners; counter-clockwise is the front.
    pub corners: [Vec4<Packet>; 3],
    /// Numbers from 0 up, in the order of submission. The parts of a clipped triangle share one.
    pub ids: Packet<i32>,
    /// The nearness of each centroid before clipping, which the painter's algorithm goes by.
    pub centroids: Packet,
    /// The lanes that hold a triangle.
    pub live: u16,
}

#[inline(always)]
fn centroid_nearness<R: Real>([a, b, c]: &[Vec4<R>; 3]) -> R {
    // A centroid behind the eye counts as very near.
    (a.z + b.z + c.z) / (a.w + b.w + c.w).max(1e-30)
}

/// Whether corners in clip space run counter-clockwise in the picture. Some may be behind the eye.
///
/// The determinant of their (x, y, w) is the area in the picture times the product of the three `w`.
#[inline(always)]
pub fn is_counter_clockwise<R: Real>([a, b, c]: [Vec4<R>; 3]) -> R::Mask {
    let (a, b, c) = (Vec3::new(a.x, a.y, a.w), Vec3::new(b.x, b.y, b.w), Vec3::new(c.x, c.y, c.w));
    (b - a).cross(c - a).dot(a).greater(0.0)
}

impl Triangles {
    /// From lanes.
    #[inline(always)]
    pub fn new<S: Simd>(corners: &[Vec4<Floats<S>>; 3], ids: Packet<i32>, live: u16) -> Self {
        let centroids = centroid_nearness(corners).store();
        Self { corners: [corners[0].store(), corners[1].store(), corners[2].store()], ids, centroids, live }
    }

    /// Packs a list of triangles, and numbers them from `first_id` on.
    pub fn pack(triangles: &[[Vector4<f32>; 3]], first_id: i32) -> Vec<Self> {
        let mut packets = Vec::with_capacity(triangles.len().div_ceil(LANES));
        for (id, corners) in (first_id..).zip(triangles) {
            let corners = corners.map(Vec4::from);
            Self::append(&mut packets, 0, corners, id, centroid_nearness(&corners));
        }
        packets
    }

    /// Adds one triangle to the end of a list, leaving the first `sealed` packets alone.
    pub fn append(packets: &mut Vec<Self>, sealed: usize, corners: [Vec4; 3], id: i32, centroid: f32) {
        if packets[sealed..].last().is_none_or(|last| last.live == u16::MAX) {
            packets.push(Self::default());
        }
        let packet = packets.last_mut().expect("there is one with room");
        let lane = packet.live.trailing_ones() as usize;
        for (slot, corner) in packet.corners.iter_mut().zip(corners) {
            slot.set_lane(lane, corner);
        }
        packet.ids[lane] = id;
        packet.centroids[lane] = centroid;
        packet.live |= 1 << lane;
    }

    /// The corners of one triangle.
    pub fn lane(&self, lane: usize) -> [Vec4; 3] {
        self.corners.each_ref().map(|corner| corner.lane(lane))
    }

    /// Brings the corners into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> [Vec4<Floats<S>>; 3] {
        [self.corners[0].load(), self.corners[1].load(), self.corners[2].load()]
    }
}
