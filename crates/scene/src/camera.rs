//! Cameras.

use rastrum_math::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use rastrum_math::{Axis, Calibration, Distortion, Projection, ProjectionError, look_at};

/// Why there is no such camera.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CameraError {
    #[error("the eye and the target must be finite and must not be the same point")]
    NoDirection,
    #[error("the camera's pose must be finite")]
    Pose,
    #[error("there is nothing to draw")]
    NothingToFrame,
    #[error(transparent)]
    Projection(#[from] ProjectionError),
}

/// How a camera projects. Pixels are square unless intrinsics say otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// A symmetric perspective view.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f64,
    },
    /// A parallel view.
    Orthographic {
        /// How many units the picture is tall.
        height: f64,
    },
    /// An OpenCV pinhole camera, where whole coordinates are pixel centres.
    Intrinsics {
        /// fx and fy, in pixels.
        focal: [f64; 2],
        /// cx and cy, in pixels.
        principal: [f64; 2],
    },
    /// An OpenCV camera with skew or distortion. Under a fisheye, depth is the distance from the eye.
    Calibrated(Calibration),
    /// Every direction, by longitude and latitude, with the view axis in the middle. Depth is the distance
    /// from the eye.
    Panorama,
}

/// The simplest lens that has it.
impl From<Calibration> for Lens {
    fn from(mut calibration: Calibration) -> Self {
        calibration.distortion = calibration.distortion.simplified();
        match calibration {
            Calibration { focal, principal, skew: 0.0, distortion: Distortion::None } => {
                Self::Intrinsics { focal, principal }
            }
            _ => Self::Calibrated(calibration),
        }
    }
}

/// A vertical field of view of 30 degrees, which distorts little.
impl Default for Lens {
    fn default() -> Self {
        Self::Perspective { fov: 30_f64.to_radians() }
    }
}

impl Lens {
    /// The projection for a picture of `size` pixels.
    pub fn projection(&self, size: [u32; 2], near: f64, far: f64) -> Result<Projection, ProjectionError> {
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        match *self {
            Self::Perspective { fov } => Projection::perspective(fov, aspect, near, far),
            Self::Orthographic { height } => Projection::orthographic(height, aspect, near, far),
            Self::Intrinsics { focal, principal } => Projection::pinhole(focal, principal, size, near, far),
            Self::Calibrated(calibration) => Projection::calibrated(&calibration, size, near, far),
            Self::Panorama => Projection::panorama(near, far),
        }
    }

    /// How OpenCV would describe it, for a picture of `size` pixels. It has no parallel views or panoramas.
    pub fn calibration(&self, size: [u32; 2]) -> Option<Calibration> {
        let (focal, principal) = match *self {
            Self::Perspective { fov } => {
                let half = size.map(|side| f64::from(side) / 2.0);
                ([half[1] / libm::tan(fov / 2.0); 2], half.map(|middle| middle - 0.5))
            }
            Self::Intrinsics { focal, principal } => (focal, principal),
            Self::Calibrated(calibration) => return Some(calibration),
            Self::Orthographic { .. } | Self::Panorama => return None,
        };
        Some(Calibration { focal, principal, ..Calibration::default() })
    }

    /// Whether it may see beside and behind the eye, so that depth is the distance from the eye.
    pub fn is_wide(&self) -> bool {
        matches!(
            self,
            Self::Panorama | Self::Calibrated(Calibration { distortion: Distortion::Fisheye(_), .. })
        )
    }
}

/// A point of view.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The name in the file.
    pub name: String,
    /// From view space, where the camera looks along −Z with +Y up, to the world.
    pub pose: Isometry3<f64>,
    /// How it projects.
    pub lens: Lens,
    /// The distance of the near plane. Without one, it is fitted to the scene.
    pub near: Option<f64>,
    /// The distance of the far plane. Without one, it is fitted to the scene.
    pub far: Option<f64>,
    /// The width over the height of the picture that it was set up for. The lens follows the size that
    /// is drawn, so this only [suggests](Self::picture_size) one.
    pub aspect: Option<f64>,
}

impl Camera {
    /// A camera whose near and far planes are fitted to the scene.
    pub fn new(pose: Isometry3<f64>, lens: Lens) -> Self {
        Self { name: String::new(), pose, lens, near: None, far: None, aspect: None }
    }

    /// An upright camera at `eye` that looks at `target`.
    pub fn look_at(eye: Point3<f64>, target: Point3<f64>, up: Axis, lens: Lens) -> Result<Self, CameraError> {
        Ok(Self::new(look_at(&eye, &target, up).ok_or(CameraError::NoDirection)?, lens))
    }

    /// The size of a picture in its own shape, if it has one, whose longer side is `longest` pixels.
    pub fn picture_size(&self, longest: u32) -> Option<[u32; 2]> {
        let aspect = self.aspect.filter(|aspect| aspect.is_finite() && *aspect > 0.0)?;
        let side = |share: f64| (f64::from(longest) * share.min(1.0)).round().max(1.0) as u32;
        Some([side(aspect), side(1.0 / aspect)])
    }

    /// Where it is.
    pub fn eye(&self) -> Point3<f64> {
        self.pose.translation.vector.into()
    }

    /// The unit vector along which it looks.
    pub fn forward(&self) -> Vector3<f64> {
        self.pose * -Vector3::z()
    }

    /// The camera after a right-handed turn of `angle` radians about the `up` axis through `pivot`.
    pub fn turned(&self, pivot: &Point3<f64>, up: Axis, angle: f64) -> Self {
        let mut turned = self.clone();
        turned
            .pose
            .append_rotation_wrt_point_mut(&UnitQuaternion::from_axis_angle(&up.direction(), angle), pivot);
        turned
    }

    /// The projection for a picture of `size` pixels. A plane that the camera does not set is put
    /// well clear of a scene that lies between the depths `span`.
    pub fn projection(
        &self,
        size: [u32; 2],
        [nearest, farthest]: [f64; 2],
    ) -> Result<Projection, CameraError> {
        if !self.pose.to_homogeneous().iter().all(|value| value.is_finite()) {
            return Err(CameraError::Pose);
        }
        let beyond = if farthest > 0.0 && farthest.is_finite() { 2.0 * farthest } else { 1.0 };
        let far = self.far.unwrap_or(beyond.max(2.0 * self.near.unwrap_or_default()));
        let near = self.near.unwrap_or(match self.lens {
            Lens::Orthographic { .. } => 0.0,
            // A close plane costs no precision, and one stray vertex far away must not push it out.
            _ => (nearest / 2.0).clamp((beyond * 1e-7).min(1e-4), beyond).min(far.abs() / 2.0),
        });
        Ok(self.lens.projection(size, near, far)?)
    }
}
