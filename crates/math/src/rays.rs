//! From pixels back into the scene.

use nalgebra::{Matrix3, Point3, Vector2, Vector3};

use crate::{Matrix, Projection};

/// The ray through a pixel (x, y, 1), in some space.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    origin: Matrix3<f64>,
    direction: Matrix3<f64>,
}

impl Rays {
    /// For a picture of `size` pixels, in the space that `from_view` leads to.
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

    /// Takes a pixel, counted from the pixel `corner`, to where its ray starts.
    pub fn origins(&self, corner: [i32; 2]) -> Matrix<3, 3> {
        (self.origin * shift(corner)).into()
    }

    /// Takes such a pixel to its ray's direction, which advances by 1 along the view axis.
    pub fn directions(&self, corner: [i32; 2]) -> Matrix<3, 3> {
        (self.direction * shift(corner)).into()
    }

    /// The opposite of [`directions`](Self::directions).
    pub fn toward_eye(&self, corner: [i32; 2]) -> Matrix<3, 3> {
        (-self.direction * shift(corner)).into()
    }
}

fn shift(corner: [i32; 2]) -> Matrix3<f64> {
    Matrix3::new_translation(&Vector2::from(corner).cast())
}
