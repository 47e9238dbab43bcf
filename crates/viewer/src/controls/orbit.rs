//! A camera that moves about a pivot.

use std::f64::consts::FRAC_PI_2;

use rastrum_math::nalgebra::{Point3, UnitQuaternion, Vector3};
use rastrum_math::{Axis, look_at};
use rastrum_scene::{Camera, Lens};

use crate::lens;

/// How far zooming may shrink and grow the first view.
const ZOOM_RANGE: [f64; 2] = [1e-5, 1e3];

/// A camera, and the point in front of it that it turns about.
#[derive(Clone, Debug, PartialEq)]
pub struct Orbit {
    camera: Camera,
    /// The picture that the camera's lens was made for.
    lens_size: [u32; 2],
    pivot: Point3<f64>,
    up: Axis,
    /// The product of all zooms so far.
    zoom: f64,
}

impl Orbit {
    /// A camera for pictures of `size`. If the pivot is not well in front of it, a point that is `reach`
    /// ahead takes its place.
    pub fn new(camera: Camera, size: [u32; 2], pivot: Point3<f64>, reach: f64, up: Axis) -> Self {
        let is_ahead = camera.forward().dot(&(pivot - camera.eye())) > reach / 100.0;
        let pivot = if is_ahead { pivot } else { camera.eye() + camera.forward() * reach };
        Self { camera, lens_size: size, pivot, up, zoom: 1.0 }
    }

    /// The camera for a picture of some size.
    pub fn camera(&self, size: [u32; 2]) -> Camera {
        Camera { lens: lens::resized(self.camera.lens, self.lens_size, size), ..self.camera.clone() }
    }

    /// The point that it turns about.
    pub fn pivot(&self) -> Point3<f64> {
        self.pivot
    }

    /// The axis that it turns about.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// How far the pivot lies along the view axis.
    pub fn distance(&self) -> f64 {
        self.camera.forward().dot(&(self.pivot - self.camera.eye()))
    }

    /// Turns about the up axis and rises above the horizon, by radians. It stops at the poles.
    pub fn turn(&mut self, around: f64, above: f64) {
        if self.camera.lens != Lens::Panorama {
            return self.turn_about(self.pivot, around, above);
        }

        // A panorama looks round from where it stands. For the scene to follow the cursor, that goes the other way.
        let pivot_in_view = self.camera.pose.inverse_transform_point(&self.pivot);
        self.turn_about(self.camera.eye(), -around, -above);
        self.pivot = self.camera.pose * pivot_in_view;
    }

    fn turn_about(&mut self, center: Point3<f64>, around: f64, above: f64) {
        let up = self.up.direction();
        let back = -self.camera.forward();
        let elevation = libm::atan2(up.dot(&back), up.cross(&back).norm());
        let rise = (elevation + above).clamp(-FRAC_PI_2, FRAC_PI_2) - elevation;

        // At a pole the horizon has no direction, and the picture's own right stands in.
        let right = up.cross(&back).try_normalize(1e-6).unwrap_or(self.camera.pose * Vector3::x());
        let tilt = UnitQuaternion::from_scaled_axis(right * -rise);
        self.camera.pose.append_rotation_wrt_point_mut(&tilt, &center);
        self.camera = self.camera.turned(&center, self.up, around);
        self.camera.pose.rotation.renormalize();
    }

    /// Slides sideways, so that what lies as far away as the pivot follows the cursor.
    pub fn pan(&mut self, size: [u32; 2], from: [f64; 2], to: [f64; 2]) {
        let shift = self.point_under(size, from) - self.point_under(size, to);
        self.camera.pose.translation.vector += shift;
        self.pivot += shift;
    }

    /// Multiplies the width of what is seen by a factor. What lies under the cursor stays there.
    pub fn zoom(&mut self, size: [u32; 2], cursor: [f64; 2], factor: f64) {
        let factor = (self.zoom * factor).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]) / self.zoom;
        self.zoom *= factor;

        let anchor = self.point_under(size, cursor);
        let mut eye = anchor + (self.camera.eye() - anchor) * factor;
        if let Lens::Orthographic { height } = &mut self.camera.lens {
            *height *= factor;
            // Coming nearer would enlarge nothing, and only cut into the model.
            eye -= self.camera.forward() * self.distance() * (1.0 - factor);
        }
        self.pivot = anchor + (self.pivot - anchor) * factor;
        self.camera.pose.translation.vector = eye.coords;
    }

    /// Makes a point that is in view the pivot, and slides it to the middle of the picture.
    pub fn center_on(&mut self, point: Point3<f64>) {
        let offset = point - self.camera.eye();
        // A wide lens also sees what lies beside and behind the eye.
        let distance =
            if self.camera.lens.is_wide() { offset.norm() } else { self.camera.forward().dot(&offset) };
        if distance > 0.0 {
            self.camera.pose.translation.vector = point.coords - self.camera.forward() * distance;
            self.pivot = point;
        }
    }

    /// Looks at the pivot from the side that an axis points to.
    pub fn look_from(&mut self, side: Axis) {
        let eye = self.pivot + side.direction().into_inner() * self.distance();
        self.camera.pose = look_at(&eye, &self.pivot, self.up).unwrap_or(self.camera.pose);
    }

    /// The point under a pixel that is as far away as the pivot.
    fn point_under(&self, size: [u32; 2], pixel: [f64; 2]) -> Point3<f64> {
        let camera = self.camera(size);
        let Ok(projection) = camera.lens.projection(size, 1.0, 2.0) else { return self.pivot };
        camera.pose * projection.point_at(size, pixel, self.distance())
    }
}
