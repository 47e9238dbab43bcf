//! Placing a camera so that a scene fills the picture.

use rastrum_math::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use rastrum_math::{Axis, look_at};

use crate::{Camera, CameraError, Lens, Scene};

/// From which side a scene is seen, and how much room is left around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// Radians about the up axis, right-handed, from the front.
    pub azimuth: f64,
    /// Radians above the horizon.
    pub elevation: f64,
    /// How it is projected.
    pub lens: Lens,
    /// The share of the picture's width or height that the scene may take.
    pub fill: f64,
}

/// A three-quarter view.
impl Default for Framing {
    fn default() -> Self {
        Self {
            azimuth: 30_f64.to_radians(),
            elevation: 20_f64.to_radians(),
            lens: Lens::default(),
            fill: 0.92,
        }
    }
}

/// One side of the frustum, in terms of the camera's axes.
struct Side {
    /// Along the picture, pointing out of it.
    outward: Vector3<f64>,
    /// How far the side lies out at one unit in front of the eye.
    slope: f64,
}

impl Framing {
    /// The camera's rotation.
    pub fn rotation(&self, up: Axis) -> Result<UnitQuaternion<f64>, CameraError> {
        let front = look_at(&(up.from_y_up() * Vector3::z()).into(), &Point3::origin(), up)
            .ok_or(CameraError::Pose)?;
        let turn = UnitQuaternion::from_axis_angle(&up.direction(), self.azimuth);
        let rotation =
            turn * front.rotation * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), -self.elevation);
        rotation.coords.iter().all(|value| value.is_finite()).then_some(rotation).ok_or(CameraError::Pose)
    }

    /// Right, left, top and bottom.
    fn sides(&self, rotation: &UnitQuaternion<f64>, size: [u32; 2]) -> Result<[Side; 4], CameraError> {
        let projection = self.lens.projection(size, 1.0, 2.0)?.straightened();
        let matrix = projection.matrix();
        Ok([(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(axis, sign)| {
            let slope = ((self.fill + sign * matrix[(axis, 2)]) / matrix[(axis, axis)])
                .max(1e-3 / matrix[(axis, axis)]);
            Side {
                outward: rotation * Vector3::ith(axis, sign),
                slope: if projection.is_orthographic() { 0.0 } else { slope },
            }
        }))
    }

    /// The nearest camera that sees all of a scene, with the scene in the middle of the picture.
    /// An orthographic lens keeps its height.
    pub fn camera(&self, scene: &Scene, size: [u32; 2]) -> Result<Camera, CameraError> {
        let rotation = self.rotation(scene.up)?;
        let back = rotation * Vector3::z();
        let sides = self.sides(&rotation, size)?;
        // A side clears the scene if its normal's dot product with the eye is at least the scene's reach.
        let reaches = sides.each_ref().map(|side| scene.reach(&(side.outward + back * side.slope)));
        let mut retreat = self.clearance(scene, &back)?;
        for pair in [0, 2] {
            let opening = sides[pair].slope + sides[pair + 1].slope;
            if opening > 0.0 {
                retreat = retreat.max((reaches[pair] + reaches[pair + 1]) / opening);
            }
        }
        let shift = |pair: usize| {
            let lean = (sides[pair].slope - sides[pair + 1].slope) * retreat;
            sides[pair].outward * (reaches[pair] - reaches[pair + 1] - lean) / 2.0
        };
        Ok(Camera::new(
            Isometry3::from_parts((back * retreat + shift(0) + shift(2)).into(), rotation),
            self.lens,
        ))
    }

    /// How far from `target` a camera that looks at it has to be to see all of a scene.
    pub fn distance(&self, scene: &Scene, target: &Point3<f64>, size: [u32; 2]) -> Result<f64, CameraError> {
        let rotation = self.rotation(scene.up)?;
        let back = rotation * Vector3::z();
        let needed = |side: Side| {
            let normal = side.outward + back * side.slope;
            (scene.reach(&normal) - normal.dot(&target.coords)) / side.slope
        };
        let clearance = self.clearance(scene, &back)?;
        let least = (clearance - back.dot(&target.coords)).max(clearance - scene.reach(&back));
        Ok(self
            .sides(&rotation, size)?
            .into_iter()
            .filter(|side| side.slope > 0.0)
            .map(needed)
            .fold(least, f64::max))
    }

    /// The camera that looks at `target` from a distance.
    pub fn camera_at(&self, target: &Point3<f64>, distance: f64, up: Axis) -> Result<Camera, CameraError> {
        let rotation = self.rotation(up)?;
        Ok(Camera::new(
            Isometry3::from_parts((target + rotation * Vector3::z() * distance).into(), rotation),
            self.lens,
        ))
    }

    /// A place along `back` that is outside the scene, even if that is one point or a line towards the eye.
    fn clearance(&self, scene: &Scene, back: &Vector3<f64>) -> Result<f64, CameraError> {
        let bounds =
            Some(scene.bounds()).filter(|bounds| !bounds.is_empty()).ok_or(CameraError::NothingToFrame)?;
        let diagonal = Some(bounds.size().norm()).filter(|&diagonal| diagonal > 0.0).unwrap_or(1.0);
        Ok(scene.reach(back)
            + diagonal * if matches!(self.lens, Lens::Orthographic { .. }) { 1.0 } else { 0.05 })
    }
}

impl Camera {
    /// A three-quarter view in which a scene fills a picture of `size` pixels. A cloud's
    /// [strays](Scene::without_strays) may lie outside it.
    pub fn framing(scene: &Scene, size: [u32; 2]) -> Result<Self, CameraError> {
        Framing::default().camera(&scene.without_strays(), size)
    }
}
