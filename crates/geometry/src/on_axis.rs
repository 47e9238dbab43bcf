//! Widening points and lines for a lens that sees beside and behind the eye.
//!
//! They are widened in the picture's plane, which such a lens may see edge on. So each end is first turned
//! about the eye onto the view axis, and is turned back afterwards.

use rastrum_math::{Floats, Packet, Real, Simd, SimdLevel, Triangles, Vec3, Vec4, dispatch};

/// Where the corners of 16 triangles were: right of, above and ahead of the eye.
pub struct OnAxis([Vec3<Packet>; 3]);

impl OnAxis {
    /// Turns the corners onto the axis.
    #[inline(always)]
    pub fn turn<S: Simd>(corners: &mut [Vec4<Floats<S>>; 3]) -> Self {
        let mut places = [Vec3::default(); 3];
        for (place, corner) in places.iter_mut().zip(corners) {
            let point = Vec3::new(corner.x, corner.y, corner.w);
            *place = point.store();
            *corner = Vec4::new(0.0.into(), 0.0.into(), corner.z, point.length());
        }
        Self(places)
    }

    /// Turns back the triangles that were made of them. What ran to the right then runs along the line.
    #[inline(never)]
    pub fn turn_back(&self, simd: SimdLevel, triangles: &mut [Triangles]) {
        dispatch!(simd, simd => self.turn_back_with(simd, triangles));
    }

    #[inline(always)]
    fn turn_back_with<S: Simd>(&self, _: S, triangles: &mut [Triangles]) {
        let start = self.0[0].load::<S>();
        let toward_start = start.normalize();
        let mut across = toward_start.cross((self.0[1].load() - start).normalize());
        // A point has no direction, so it stands upright. Straight above the eye, any other way will do.
        for right in [Vec3::new(start.z, 0.0.into(), -start.x), Vec3::new(1.0, 0.0, 0.0).broadcast()] {
            let upright = toward_start.cross(right.normalize());
            across = Vec3::select(across.dot(across).greater(1e-12), across, upright);
        }
        let across = across.normalize();

        for packet in triangles {
            for (corner, place) in packet.corners.iter_mut().zip(&self.0) {
                let ahead = place.load::<S>().normalize();
                let Vec4 { x, y, z, w } = corner.load::<S>();
                let point = across.cross(ahead) * x + across * y + ahead * w;
                *corner = Vec4::new(point.x, point.y, z, point.z).store();
            }
        }
    }
}
