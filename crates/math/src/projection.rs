//! From view space to clip space.
//!
//! In clip space, `x/w` and `y/w` run from −1 to 1 across the picture, with +y up. `z/w` is the
//! *nearness*: the reciprocal of the distance in perspective, and minus the distance otherwise.
//! Like reversed depth it grows towards the eye and is linear on the screen, but it does not
//! depend on the near and far planes, so they cost no precision.
//!
//! No matrix can stand for a [`CurvedLens`]. Under one, the (x, y, w) of clip space are simply how far right of,
//! above and ahead of the eye a point lies, and the rasteriser asks the lens for each sample's ray.

use nalgebra::{Isometry3, Matrix3, Matrix4, Point3};

use crate::{CurvedLens, Distortion, Matrix, Real, Vec2, Vec3, Vec4};

/// The pinhole that stands in for a wide lens sees at most this far aside, one unit ahead: 60°.
const WIDEST_STAND_IN: f64 = 1.732;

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
    #[error("the skew and the coefficients of distortion must be finite")]
    Distortion,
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

/// A camera as OpenCV describes it, where whole coordinates are pixel centres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    /// fx and fy, in pixels.
    pub focal: [f64; 2],
    /// cx and cy, in pixels.
    pub principal: [f64; 2],
    /// The entry of K beside fx, in pixels.
    pub skew: f64,
    /// What the lens does before K applies.
    pub distortion: Distortion,
}

/// A perspective, orthographic or curved projection with its near and far planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    matrix: Matrix4<f64>,
    lens: Option<CurvedLens>,
    near: f64,
    far: f64,
}

fn positive(name: &'static str, value: f64) -> Result<f64, ProjectionError> {
    if value > 0.0 && value.is_finite() { Ok(value) } else { Err(ProjectionError::NotPositive(name, value)) }
}

/// From a point that runs from −1 to 1 with +y up, to pixels from the top left corner.
#[inline(always)]
pub(crate) fn pixel_of<R: Real>(size: Vec2, point: Vec2<R>) -> Vec2<R> {
    (Vec2::new(point.x, -point.y) * 0.5 + 0.5) * size.broadcast()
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
        Self::calibrated(&Calibration { focal, principal, ..Calibration::default() }, size, near, far)
    }

    /// The same with skew and distortion.
    pub fn calibrated(
        calibration: &Calibration,
        size: [u32; 2],
        near: f64,
        far: f64,
    ) -> Result<Self, ProjectionError> {
        let Calibration { focal, principal, skew, distortion } = *calibration;
        let [width, height] = size.map(f64::from);
        let [fx, fy] = [positive("the focal length", focal[0])?, positive("the focal length", focal[1])?];
        if !principal.iter().all(|value| value.is_finite()) {
            return Err(ProjectionError::PrincipalPoint);
        }
        if !distortion.coefficients().iter().chain([&skew]).all(|value| value.is_finite()) {
            return Err(ProjectionError::Distortion);
        }

        let scale = [2.0 * fx / width, 2.0 * fy / height];
        let center = [(2.0 * principal[0] + 1.0) / width - 1.0, 1.0 - (2.0 * principal[1] + 1.0) / height];
        let shear = 2.0 * skew / width;
        #[rustfmt::skip]
        let to_picture = Matrix3::new(
            scale[0], shear,     center[0],
            0.0,      -scale[1], center[1],
            0.0,      0.0,       1.0,
        );
        if let Some(lens) = CurvedLens::distorted(distortion, to_picture) {
            return Self::curved(lens, near, far);
        }

        let mut pinhole = Self::frustum(scale, center, near, far)?;
        // OpenCV's y points down.
        pinhole.matrix.m12 -= shear;
        Ok(pinhole)
    }

    /// Every direction, by longitude and latitude. The view axis is in the middle.
    pub fn panorama(near: f64, far: f64) -> Result<Self, ProjectionError> {
        Self::curved(CurvedLens::panorama(), near, far)
    }

    fn curved(lens: CurvedLens, near: f64, far: f64) -> Result<Self, ProjectionError> {
        Ok(Self { lens: Some(lens), ..Self::frustum([1.0; 2], [0.0; 2], near, far)? })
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
            Ok(Self { matrix, lens: None, near, far })
        } else {
            Err(ProjectionError::Planes { near, far })
        }
    }

    /// The matrix from view space to clip space.
    pub fn matrix(&self) -> &Matrix4<f64> {
        &self.matrix
    }

    /// From clip space back to the world, for a camera with this pose.
    pub fn to_world(&self, pose: &Isometry3<f64>) -> Matrix<3, 4> {
        let to_view = self.matrix.try_inverse().unwrap_or_default();
        (pose.to_homogeneous() * to_view).fixed_rows::<3>(0).into_owned().into()
    }

    /// The lens, if straight lines curve under it.
    #[inline(always)]
    pub fn curved_lens(&self) -> Option<&CurvedLens> {
        self.lens.as_ref()
    }

    /// See [`CurvedLens::is_wide`].
    pub fn is_wide(&self) -> bool {
        self.lens.as_ref().is_some_and(CurvedLens::is_wide)
    }

    /// A projection without curves or skew that sees no more than this one, to aim a camera by.
    pub fn straightened(&self) -> Self {
        if self.lens.is_none() && self.matrix.m12 == 0.0 {
            return *self;
        }

        // How far out a side lies, one unit ahead, is decided at its middle or at one of its ends.
        let reach = |axis: usize, sign: f64| {
            let at = |along: f64| {
                let mut pixel = [along; 2];
                pixel[axis] = if (axis == 0) == (sign > 0.0) { 1.0 } else { 0.0 };
                let ray = self.point_at([1, 1], pixel, 1.0);
                if ray.z < -1e-3 { sign * ray[axis] / -ray.z } else { WIDEST_STAND_IN }
            };
            [0.0, 0.5, 1.0].map(at).into_iter().fold(WIDEST_STAND_IN, f64::min).max(1e-6)
        };
        let mut straight = Self { lens: None, ..*self };
        straight.matrix.m12 = 0.0;
        for axis in 0..2 {
            let high = reach(axis, 1.0);
            let low = reach(axis, -1.0);
            straight.matrix[(axis, axis)] = 2.0 / (high + low);
            straight.matrix[(axis, 2)] = (high - low) / (high + low);
        }
        straight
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

    /// The point of view space, at a depth, that a picture of `size` pixels shows so many pixels right
    /// of and below its top left corner.
    pub fn point_at(&self, size: [u32; 2], [right, down]: [f64; 2], distance: f64) -> Point3<f64> {
        let across = 2.0 * right / f64::from(size[0]) - 1.0;
        let up = 1.0 - 2.0 * down / f64::from(size[1]);
        if let Some(lens) = &self.lens {
            let (ray, _) = lens.ray(Vec2::new(across as f32, up as f32));
            return Point3::new(ray.x, ray.y, -ray.z).cast() * distance;
        }

        let matrix = &self.matrix;
        let y = (up + matrix.m23) / matrix.m22;
        let x = (across + matrix.m13 - matrix.m12 * y) / matrix.m11;
        let spread = if self.is_orthographic() { 1.0 } else { distance };
        Point3::new(x * spread, y * spread, -distance)
    }

    /// How many pixels right of and below the top left corner of a picture of `size` a point of clip space
    /// shows, and whether it does. The place may lie outside the picture.
    #[inline(always)]
    pub fn pixel<R: Real>(&self, size: Vec2, clip: Vec4<R>) -> (Vec2<R>, R::Mask) {
        match &self.lens {
            Some(lens) => lens.pixel(size, Vec3::new(clip.x, clip.y, clip.w)),
            None => (pixel_of(size, clip.xy() / clip.w), clip.w.greater(0.0)),
        }
    }

    /// The depth of a point of clip space: its distance along the view axis, or from the eye under a wide lens.
    #[inline(always)]
    pub fn depth<R: Real>(&self, clip: Vec4<R>) -> R {
        match &self.lens {
            Some(lens) => lens.depth(Vec3::new(clip.x, clip.y, clip.w)),
            None => self.distance(clip.z / clip.w),
        }
    }

    /// How many halves of the picture's height one unit spans, at the view axis and one unit ahead.
    pub fn zoom(&self) -> f64 {
        self.lens.as_ref().map_or(self.matrix.m22, |lens| lens.zoom()[1])
    }

    /// The width of a pixel at a distance along the view axis, in a picture that is `rows` tall.
    pub fn pixel_width(&self, rows: u32, distance: f64) -> f64 {
        let spread = if self.is_orthographic() { 1.0 } else { distance };
        2.0 * spread / (self.zoom() * f64::from(rows))
    }

    /// The depth that a nearness stands for.
    #[inline(always)]
    pub fn distance<R: Real>(&self, nearness: R) -> R {
        if self.is_orthographic() { -nearness } else { nearness.recip() }
    }
}
