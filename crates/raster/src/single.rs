//! Locating fragments that each come with their own triangle, as on a GPU.

use rastrum_math::{Barycentrics, Floats, Simd, Vec2, Vec3, Vec4};

use crate::Interpolation;
use crate::barycentric::planes;
use crate::locator::weigh;

/// Where pixels of a raster of `size` lie in the triangles with these corners in clip space, as the
/// first triangle of a batch. Counter-clockwise ones count as facing the eye.
pub fn locate_pixels<S: Simd>(
    corners: [Vec4<Floats<S>>; 3],
    size: [u32; 2],
    pixels: Vec2<Floats<S>>,
    interpolation: Interpolation,
) -> Barycentrics {
    // Measuring from the middle keeps the products small.
    let middle = Vec2::from(size.map(|side| side as f32 / 2.0));
    let [second, third, sum] = planes(corners, size, middle, interpolation);
    let point = (pixels - (middle - 0.5).broadcast()).extend(1.0.into());

    let values = Vec3::new(second.dot(point), third.dot(point), sum.dot(point));
    let per_x = Vec3::new(second.x, third.x, sum.x);
    let per_y = Vec3::new(second.y, third.y, sum.y);
    let mut at = Barycentrics { pixels: pixels.store(), uniform: true, ..Barycentrics::default() };
    weigh(&mut at, [values, per_x, per_y], true, false);
    at
}
