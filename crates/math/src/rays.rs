//! From pixels back into the scene.

use nalgebra::{Matrix3, Point3, Vector2, Vector3};

use crate::{CurvedLens, Matrix, Projection, Real, Vec2, Vec3};

/// The ray through a pixel (x, y, 1), in some space.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    origin: Matrix3<f64>,
    /// Under a curved lens, it takes the lens's ray in place of the pixel.
    direction: Matrix3<f64>,
    /// With the picture's size.
    lens: Option<(CurvedLens, [u32; 2])>,
}

/// The rays of pixels that are counted from some pixel.
#[derive(Clone, Copy, Debug)]
pub struct RayField {
    origins: Matrix<3, 3>,
    directions: Matrix<3, 3>,
    /// With the way from a pixel to the point that the lens takes.
    lens: Option<(CurvedLens, Matrix<2, 3>)>,
}

impl Rays {
    /// For a picture of `size` pixels, in the space that `from_view` leads to.
    pub fn new(
        projection: &Projection,
        size: [u32; 2],
        from_view: impl Fn(Point3<f64>) -> Point3<f64>,
    ) -> Self {
        if let Some(lens) = projection.curved_lens() {
            let eye = from_view(Point3::origin());
            let axes = [Vector3::x(), Vector3::y(), -Vector3::z()].map(|axis| from_view(axis.into()) - eye);
            return Self {
                origin: Matrix3::from_columns(&[Vector3::zeros(), Vector3::zeros(), eye.coords]),
                direction: Matrix3::from_columns(&axes),
                lens: Some((*lens, size)),
            };
        }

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
        Self { origin: at(0.0), direction: at(1.0) - at(0.0), lens: None }
    }

    /// Those of the pixels that are counted from the pixel `corner`.
    pub fn from_corner(&self, corner: [i32; 2]) -> RayField {
        let origins = (self.origin * shift(corner)).into();
        let Some((lens, size)) = self.lens else {
            return RayField { origins, directions: (self.direction * shift(corner)).into(), lens: None };
        };
        let center = corner.map(|at| f64::from(at) + 0.5);
        RayField {
            origins,
            directions: self.direction.into(),
            lens: Some((lens, CurvedLens::points(size, center))),
        }
    }

    /// Takes such a pixel to the opposite of its ray's direction. No matrix does that for a curved lens.
    pub fn toward_eye(&self, corner: [i32; 2]) -> Option<Matrix<3, 3>> {
        self.lens.is_none().then(|| (-self.direction * shift(corner)).into())
    }
}

impl RayField {
    /// Where a pixel's ray starts.
    #[inline(always)]
    pub fn origin<R: Real>(&self, pixel: Vec2<R>) -> Vec3<R> {
        self.origins.times(pixel.to_array()).into()
    }

    /// Its direction, along which depth grows by 1. It is zero where a lens shows nothing.
    #[inline(always)]
    pub fn direction<R: Real>(&self, pixel: Vec2<R>) -> Vec3<R> {
        let Some((lens, points)) = &self.lens else { return self.directions.times(pixel.to_array()).into() };
        let (ray, exists) = lens.ray(points.times(pixel.to_array()).into());
        Vec3::from(self.directions.times(ray.to_array())) * R::from_mask(exists)
    }

    /// Its point at a depth.
    #[inline(always)]
    pub fn point<R: Real>(&self, pixel: Vec2<R>, depth: R) -> Vec3<R> {
        self.origin(pixel) + self.direction(pixel) * depth
    }
}

fn shift(corner: [i32; 2]) -> Matrix3<f64> {
    Matrix3::new_translation(&Vector2::from(corner).cast())
}
