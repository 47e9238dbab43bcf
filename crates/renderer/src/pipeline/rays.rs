//! From pixels back into the scene.

use rastrum_math::nalgebra::{Matrix3, Point3, Vector2, Vector3};
use rastrum_math::{Matrix, Projection};

/// The ray through a pixel (x, y, 1), in some space.
#[derive(Clone, Copy)]
pub struct Rays {
    origin: Matrix3<f64>,
    direction: Matrix3<f64>,
}

impl Rays {
    pub fn new(
        projection: &Projection,
        size: [u32; 2],
        from_view: impl Fn(Point3<f64>) -> Point3<f64>,
    ) -> Self {
        let on_ray = |x: f64, y: f64, distance: f64| {
            from_view(projection.point_at(size, [x + 0.5, y + 0.5], distance)).coords
        };
        let at = |distance| {
            let corner: Vector3<f64> = on_ray(0.0, 0.0, distance);
            Matrix3::from_columns(&[
                on_ray(1.0, 0.0, distance) - corner,
                on_ray(0.0, 1.0, distance) - corner,
                corner,
            ])
        };
        Self { origin: at(0.0), direction: at(1.0) - at(0.0) }
    }

    /// The origins, and the directions times `sign`, for pixels that are counted from a tile's corner.
    pub fn in_tile(&self, corner: [i32; 2], sign: f64) -> [Matrix<3, 3>; 2] {
        let shift = Matrix3::new_translation(&Vector2::from(corner).cast());
        [self.origin * shift, self.direction * shift * sign].map(Matrix::from)
    }
}
