//! Where fragments lie in their triangles.
//!
//! Weights come from the corners in clip space, with no division by `w`. That makes them
//! perspective-correct, and clipping has no bearing on them.

use rastrum_math::nalgebra::{Point2, Vector3, Vector4};
use rastrum_math::{Barycentrics, Floats, Real, Simd, Vec2, Vec3, Vec4};

/// How values vary across a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// Linearly on the triangle itself.
    #[default]
    Perspective,
    /// Linearly in the picture, which makes textures swim. A triangle that reaches behind the
    /// eye has no such form, and stays perspective-correct.
    Affine,
}

/// Three linear functions of the pixel, each as (per x, per y, constant). The first two over the
/// third are the weights of the second and the third corner.
#[inline(always)]
pub(crate) fn planes<R: Real>(
    corners: [Vec4<R>; 3],
    size: [u32; 2],
    origin: Vec2,
    interpolation: Interpolation,
) -> [Vec3<R>; 3] {
    let half = Vec2::new(size[0] as f32, size[1] as f32).scaled(0.5);
    let [a, b, c] = corners;
    let (common, in_front) =
        ((a.w.abs() + b.w.abs() + c.w.abs()).recip(), a.w.min(b.w).min(c.w).greater(0.0));
    let mut points = [a.xyz(); 3];
    for (point, corner) in points.iter_mut().zip(corners) {
        let scale = match interpolation {
            Interpolation::Perspective => common,
            Interpolation::Affine => R::select(in_front, corner.w.recip(), common),
        };
        let (x, y) = (
            corner.x * half.x + corner.w * (half.x - origin.x),
            corner.w * (half.y - origin.y) - corner.y * half.y,
        );
        *point = Vec3::new(x, y, corner.w) * scale;
    }
    let [a, b, c] = points;
    [(c - a).cross(a), a.cross(b - a), (b - a).cross(c - a)]
}

/// The weights of a clip-space triangle's corners at a point of a picture, given in pixels from its
/// top left corner. They are negative outside the triangle.
pub fn barycentrics(
    triangle: &[Vector4<f32>; 3],
    size: [u32; 2],
    point: Point2<f32>,
    interpolation: Interpolation,
) -> Vector3<f32> {
    let [second, third, sum] =
        planes(triangle.map(Vec4::from), size, point.coords.into(), interpolation).map(|plane| plane.z);
    Vector3::new(sum - second - third, second, third) / sum
}

/// How many pixels each fragment lies from the nearest edge of its triangle.
#[inline(always)]
pub fn edge_distance<S: Simd>(at: &Barycentrics) -> Floats<S> {
    let (weights, per_x, per_y) = (at.weights.load::<S>(), at.per_x.load::<S>(), at.per_y.load::<S>());
    let mut nearest = Floats::from(f32::MAX);
    for (weight, slope) in [
        (weights.x, Vec2::new(per_x.x, per_y.x)),
        (weights.y, Vec2::new(per_x.y, per_y.y)),
        ((weights.x + weights.y).complement(), Vec2::new(per_x.x + per_x.y, per_y.x + per_y.y)),
    ] {
        nearest = (weight.abs() / slope.dot(slope).sqrt()).min(nearest);
    }
    nearest
}
