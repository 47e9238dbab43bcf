//! Where fragments lie in their triangles.
//!
//! Weights come from the corners in clip space, with no division by `w`. That makes them
//! perspective-correct, and clipping has no bearing on them.

use rastrum_math::nalgebra::{Point2, Vector3, Vector4};
use rastrum_math::{Barycentrics, Components, Floats, Matrix, Real, Simd, Vec2, Vec3, Vec4};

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
///
/// The textbook divides each corner by its `w`, takes the areas `λᵢ` that a point `p` cuts the
/// triangle into in the picture, and corrects them: the weight is `(λᵢ/wᵢ) / Σ λⱼ/wⱼ`.
///
/// Leave the corners undivided instead, as `a`, `b`, `c` = (x·w, y·w, w) with x and y in pixels.
/// The point of the triangle that `p` = (x, y, 1) shows is a multiple of it: `αa + βb + γc = t·p`.
/// A dot product with `c × a` leaves only β, and likewise for the others, so
///
/// ```text
/// α : β : γ  =  p·(b × c) : p·(c × a) : p·(a × b)
/// ```
///
/// The weights add up to 1, so the divisor is the sum of the three, `p·((b − a) × (c − a))`. As
/// `a × a` is 0, the other two can be written with the sides too, which rounds less.
///
/// ```
/// use rastrum_raster::math::nalgebra::{Point2, Vector3, Vector4};
/// use rastrum_raster::{Interpolation, barycentrics};
///
/// let triangle = [[-1.0, -1.0, 1.0, 1.0], [4.0, -2.0, 1.0, 5.0], [0.0, 2.0, 1.0, 2.0]].map(Vector4::from);
/// let p = Point2::new(40.0, 55.0);
///
/// let [a, b, c] = triangle.map(|corner| Point2::new(corner.w + corner.x, corner.w - corner.y) * 50.0 / corner.w);
/// let areas = Vector3::new((b - p).perp(&(c - p)), (c - p).perp(&(a - p)), (a - p).perp(&(b - p)));
/// let over_w = areas.component_div(&Vector3::from(triangle.map(|corner| corner.w)));
///
/// let ours = |interpolation| barycentrics(&triangle, [100, 100], p, interpolation);
/// assert!((ours(Interpolation::Affine) - areas / areas.sum()).norm() < 1e-6);
/// assert!((ours(Interpolation::Perspective) - over_w / over_w.sum()).norm() < 1e-6);
/// ```
#[inline(always)]
pub(crate) fn planes<R: Real>(
    corners: [Vec4<R>; 3],
    size: [u32; 2],
    origin: Vec2,
    interpolation: Interpolation,
) -> [Vec3<R>; 3] {
    let half = Vec2::new(size[0] as f32, size[1] as f32).scaled(0.5);
    let [a, b, c] = corners;
    // A factor that all corners share cancels out. This one keeps the products in range.
    let common = (a.w.abs() + b.w.abs() + c.w.abs()).recip();
    let in_front = a.w.min(b.w).min(c.w).greater(0.0);

    let mut points = [a.xyz(); 3];
    for (point, corner) in points.iter_mut().zip(corners) {
        let scale = match interpolation {
            Interpolation::Perspective => common,
            Interpolation::Affine => R::select(in_front, corner.w.recip(), common),
        };
        // Pixels right of and below the origin, times w.
        let x = corner.x * half.x + corner.w * (half.x - origin.x);
        let y = corner.w * (half.y - origin.y) - corner.y * half.y;
        *point = Vec3::new(x, y, corner.w) * scale;
    }

    planes_through(points)
}

/// The same as functions of a ray (right, up, ahead), which takes the place of `p` under a curved lens.
///
/// Corners and rays both go through a rotation, `centering`, which changes no weight. One that leaves their x and y
/// small keeps the digits that a thin triangle would lose.
#[inline(always)]
pub(crate) fn planes_of_rays<R: Real>([a, b, c]: [Vec4<R>; 3], centering: &Matrix<3, 3>) -> [Vec3<R>; 3] {
    let a = Vec3::from(centering.times([a.x, a.y, a.w]));
    let b = Vec3::from(centering.times([b.x, b.y, b.w]));
    let c = Vec3::from(centering.times([c.x, c.y, c.w]));
    let common = (a.length() + b.length() + c.length()).recip();
    let [second, third, sum] = planes_through([a * common, b * common, c * common]);

    // Rows run down where rays run up. A common sign changes no weight, and keeps the meaning of the sum's.
    [-second, -third, -sum]
}

/// For corners and a point that are given as (x, y, w): the undivided weights of the second and the third corner,
/// and their divisor, each as a linear function of the point.
#[inline(always)]
fn planes_through<R: Real>([a, b, c]: [Vec3<R>; 3]) -> [Vec3<R>; 3] {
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
    // With the point as the origin, each function's value is its constant.
    let [second, third, sum] =
        planes(triangle.map(Vec4::from), size, point.coords.into(), interpolation).map(|plane| plane.z);
    Vector3::new(sum - second - third, second, third) / sum
}

/// The value at a point of a picture, from those at a clip-space triangle's corners. The point is
/// in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
///
/// A value is a number, one of [`math`](crate::math)'s vectors and colours, or a struct of varyings.
pub fn interpolate<V: Components<f32>>(
    triangle: &[Vector4<f32>; 3],
    values: [V; 3],
    size: [u32; 2],
    point: Point2<f32>,
    interpolation: Interpolation,
) -> V {
    let weights = barycentrics(triangle, size, point, interpolation);
    let [a, b, c] = values.map(|value| {
        let mut numbers = Vec::with_capacity(V::LEN);
        value.for_each(|number| numbers.push(number));
        numbers
    });

    // This is αa + βb + γc with α = 1 − β − γ, in the form that keeps a constant exact.
    let mut mixed = (0..V::LEN).map(|k| a[k] + ((b[k] - a[k]) * weights.y + (c[k] - a[k]) * weights.z));
    V::from_numbers(|| mixed.next().expect("a value has LEN numbers"))
}

/// How many pixels each fragment lies from the nearest edge of its triangle.
///
/// A corner's weight is 0 on the opposite edge, so that is the weight over its change per pixel.
#[inline(always)]
pub fn edge_distance<S: Simd>(at: &Barycentrics) -> Floats<S> {
    let weights = at.weights.load::<S>();
    let per_x = at.per_x.load::<S>();
    let per_y = at.per_y.load::<S>();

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
