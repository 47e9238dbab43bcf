//! The plane of depth through a triangle's snapped corners.

use rastrum_math::{Floats, Ints, Mask, Real, Simd, Vec2};

use crate::snapped::{choose, doubled_area, sides};

/// The depths of 16 triangles, in pixels along the axes of their corners.
#[derive(Clone, Copy)]
pub struct DepthPlane<S: Simd> {
    /// The farthest corner. Measuring from there keeps the error relative.
    pub anchor: Vec2<Floats<S>>,
    /// The nearness there.
    pub farthest: Floats<S>,
    /// The change of nearness with each pixel. It has no meaning where the area is zero.
    pub slope: Vec2<Floats<S>>,
    /// Twice the area on the sub-pixel grid. It is positive where the corners turn from +x to +y.
    pub doubled_area: Floats<S>,
}

impl<S: Simd> DepthPlane<S> {
    /// Takes corners in steps of 1/256 pixel, and the nearness of each.
    #[inline(always)]
    pub fn through([a, b, c]: [Vec2<Ints<S>>; 3], [depth_a, depth_b, depth_c]: [Floats<S>; 3]) -> Self {
        let [ab, ac] = sides([a, b, c]);
        let doubled_area = doubled_area(ab, ac);

        // Cramer's rule solves slope·ab = to_b and slope·ac = to_c. The 256 turns it into pixels.
        let to_b = depth_b - depth_a;
        let to_c = depth_c - depth_a;
        let slope = Vec2::new(
            to_b * ac.y.to_float() - to_c * ab.y.to_float(),
            to_c * ab.x.to_float() - to_b * ac.x.to_float(),
        ) * (256.0 / doubled_area);

        let anchor = choose(depth_c.less(depth_a.min(depth_b)), c, choose(depth_b.less(depth_a), b, a));
        Self {
            anchor: Vec2::new(anchor.x.to_float(), anchor.y.to_float()).scaled(1.0 / 256.0),
            farthest: depth_a.min(depth_b).min(depth_c),
            slope,
            doubled_area,
        }
    }

    /// How far back faces are moved away, so that of two opposite twins the one that faces the eye shows.
    ///
    /// It is how far the depths of two triangles in one plane may differ: snapping shifts each by up to
    /// 1/512 pixel each way, and rounding does the rest.
    #[inline(always)]
    pub fn bias(&self, is_back: Mask<S>) -> Floats<S> {
        let by_snapping = (self.slope.x.abs() + self.slope.y.abs()) * (1.25 / 256.0);
        let by_rounding = self.farthest.abs() * 2e-6;
        (by_snapping + by_rounding).masked(is_back)
    }
}
