//! Widening points and lines for a lens that sees beside and behind the eye.
//!
//! They are widened in the picture's plane, which such a lens may see edge on. So each end is first turned
//! about the eye onto the view axis, and is turned back afterwards.

use rastrum_math::{Floats, Packet, Real, Simd, SimdLevel, Triangles, Vec3, Vec4, dispatch};

use crate::VertexInput;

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

impl VertexInput<'_> {
    /// The triangles that lines cover. A stroke is as wide as its ends are far, so one that passes near the eye would
    /// swell there. It is therefore cut into four equal angles. Fragments are still located in the whole.
    #[inline(never)]
    pub(crate) fn cover_lines(
        &self,
        simd: SimdLevel,
        lines: &Triangles,
        numbers: &Packet<i32>,
        output: &mut Vec<Triangles>,
    ) {
        dispatch!(simd, simd => self.cover_lines_with(simd, lines, numbers, output));
    }

    #[inline(always)]
    fn cover_lines_with<S: Simd>(
        &self,
        _: S,
        lines: &Triangles,
        numbers: &Packet<i32>,
        output: &mut Vec<Triangles>,
    ) {
        let [start, end, _] = lines.load::<S>();
        let middle = bisect(start, end);
        let cuts = [start, bisect(start, middle), middle, bisect(middle, end), end];

        let numbers = numbers.load::<S>();
        for piece in 0..4 {
            let third = Vec4::select((numbers & 1).equals(0), cuts[piece + 1], cuts[piece]);
            let mut corners = [cuts[piece], cuts[piece + 1], third];
            let on_axis = OnAxis::turn(&mut corners);
            self.widen(&mut corners, numbers, [f32::from(piece == 0), f32::from(piece == 3)]);

            let mut turned = [Triangles::new(&corners, lines.ids, lines.live)];
            on_axis.turn_back(S::LEVEL, &mut turned);
            output.extend(turned);
        }
    }
}

/// The point of a line that halves its angle at the eye. It divides the line in the ratio of the ends' distances.
#[inline(always)]
fn bisect<R: Real>(a: Vec4<R>, b: Vec4<R>) -> Vec4<R> {
    let to_a = Vec3::new(a.x, a.y, a.w).length();
    let to_b = Vec3::new(b.x, b.y, b.w).length();
    a.lerp(b, to_a / (to_a + to_b))
}
