//! From view space to clip space.
//!
//! In clip space, `x/w` and `y/w` run from −1 to 1 across the picture, with +y up. `z/w` is the
//! *nearness*: the reciprocal of the distance in perspective, and minus the distance otherwise.
//! Like reversed depth it grows towards the eye and is linear on the screen, but it does not
//! depend on the near and far planes, so they cost no precision.

use nalgebra::{Matrix4, Point3};

use crate::Real;

/// Why there is no such projection.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProjectionError {
    #[error("the field of view must be between 0 and 180 degrees, not {0}")]
    FieldOfView(f64),
    #[error("{0} must be a positive number, not {1}")]
    NotPositive(&'static str, f64),
    #[error("the principal point must be finite")]
    PrincipalPoint,
    #[error("the near plane ({near}) must be nearer than the far plane ({far})")]
    Planes { near: f64, far: f64 },
}

/// The nearness of the two planes between which things are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthRange {
    /// The largest nearness that is drawn.
    pub near: f32,
    /// The smallest nearness that is drawn.
    pub far: f32,
}

impl DepthRange {
    /// Every finite nearness.
    pub const ALL: Self = Self { near: f32::MAX, far: f32::MIN };
}

/// A perspective or orthographic projection with its near and far planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    matrix: Matrix4<f64>,
    near: f64,
    far: f64,
}

fn positive(name: &'static str, value: f64) -> Result<f64, ProjectionError> {
    if value > 0.0 && value.is_finite() { Ok(value) } else { Err(ProjectionError::NotPositive(name, value)) }
}

impl Projection {
    /// A symmetric frustum. `fov` is vertical and in radians; `aspect` is width over height.
    /// `far` may be infinite.
    pub fn perspective(fov: f64, aspect: f64, near: f64, far: f64) -> Result<Self, ProjectionError> {
        if !(fov > 0.0 && fov < std::f64::consts::PI) {
            return Err(ProjectionError::FieldOfView((fov.to_degrees() * 1e6).round() / 1e6));
        }
        let focal = 1.0 / libm::tan(fov / 2.0);
        Self::frustum([focal / positive("the aspect ratio", aspect)?, focal], [0.0; 2], near, far)
    }

    /// An OpenCV pinhole camera for a picture of `size` pixels: `focal` and `principal` are in
    /// pixels, and whole coordinates are pixel centres.
    pub fn pinhole(
        focal: [f64; 2],
        principal: [f64; 2],
        size: [u32; 2],
        near: f64,
        far: f64,
    ) -> Result<Self, ProjectionError> {
        let [width, height] = size.map(f64::from);
        let [fx, fy] = [positive("the focal length", focal[0])?, positive("the focal length", focal[1])?];
        if !principal.iter().all(|value| value.is_finite()) {
            return Err(ProjectionError::PrincipalPoint);
        }
        let center = [(2.0 * principal[0] + 1.0) / width - 1.0, 1.0 - (2.0 * principal[1] + 1.0) / height];
        Self::frustum([2.0 * fx / width, 2.0 * fy / height], center, near, far)
    }

    /// A box `height` units tall. `near` may be zero or behind the eye.
    pub fn orthographic(height: f64, aspect: f64, near: f64, far: f64) -> Result<Self, ProjectionError> {
        let scale = 2.0 / positive("the height of the view", height)?;
        let mut matrix = Matrix4::identity();
        matrix.m11 = scale / positive("the aspect ratio", aspect)?;
        matrix.m22 = scale;
        Self::between(matrix, near, far)
    }

    fn frustum(scale: [f64; 2], center: [f64; 2], near: f64, far: f64) -> Result<Self, ProjectionError> {
        #[rustfmt::skip]
        let matrix = Matrix4::new(
            scale[0], 0.0,      -center[0], 0.0,
            0.0,      scale[1], -center[1], 0.0,
            0.0,      0.0,      0.0,        1.0,
            0.0,      0.0,      -1.0,       0.0,
        );
        Self::between(matrix, positive("the distance of the near plane", near)?, far)
    }

    fn between(matrix: Matrix4<f64>, near: f64, far: f64) -> Result<Self, ProjectionError> {
        if near < far && near.is_finite() {
            Ok(Self { matrix, near, far })
        } else {
            Err(ProjectionError::Planes { near, far })
        }
    }

    /// The matrix from view space to clip space.
    pub fn matrix(&self) -> &Matrix4<f64> {
        &self.matrix
    }

    /// Whether parallel lines stay parallel.
    #[inline(always)]
    pub fn is_orthographic(&self) -> bool {
        self.matrix.m44 != 0.0
    }

    /// The distances of the near and the far plane.
    pub fn planes(&self) -> (f64, f64) {
        (self.near, self.far)
    }

    /// The near and the far plane as nearness, for the clipper.
    pub fn depth_range(&self) -> DepthRange {
        let nearness = |distance: f64| if self.is_orthographic() { -distance } else { 1.0 / distance } as f32;
        DepthRange { near: nearness(self.near).min(f32::MAX), far: nearness(self.far).max(f32::MIN) }
    }

    /// The point of view space, at a distance along the view axis, that a picture of `size` pixels
    /// shows so many pixels right of and below its top left corner.
    pub fn point_at(&self, size: [u32; 2], [right, down]: [f64; 2], distance: f64) -> Point3<f64> {
        let clip = [2.0 * right / f64::from(size[0]) - 1.0, 1.0 - 2.0 * down / f64::from(size[1])];
        let spread = if self.is_orthographic() { 1.0 } else { distance };
        let [x, y] =
            [0, 1].map(|axis| (clip[axis] + self.matrix[(axis, 2)]) / self.matrix[(axis, axis)] * spread);
        Point3::new(x, y, -distance)
    }

    /// The width of a pixel at a distance along the view axis, in a picture that is `rows` tall.
    pub fn pixel_width(&self, rows: u32, distance: f64) -> f64 {
        let spread = if self.is_orthographic() { 1.0 } else { distance };
        2.0 * spread / (self.matrix.m22 * f64::from(rows))
    }

    /// The distance along the view axis that a nearness stands for.
    #[inline(always)]
    pub fn distance<R: Real>(&self, nearness: R) -> R {
        if self.is_orthographic() { -nearness } else { nearness.recip() }
    }
}
