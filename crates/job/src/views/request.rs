//! The views that are asked for, whatever the model.

use rastrum_math::Axis;
use rastrum_math::nalgebra::{Isometry3, Point3};
use rastrum_scene::{Camera, Choice, Lens, Scene};

use super::list::CameraList;
use super::pose::{Axes, is_opencv_identity};
use crate::Error;

/// What the options say about cameras. Angles are in radians.
#[derive(Clone, Debug)]
pub struct Views {
    pub list: Option<CameraList>,
    pub pose: Option<Isometry3<f64>>,
    /// Those that the pose was given in.
    pub axes: Option<Axes>,
    pub up: Option<Axis>,
    /// One of the scene's own.
    pub camera: Option<Choice>,
    /// The camera that holds where nothing else is said, and the point that it turns about.
    pub preset: Option<(Camera, Point3<f64>)>,
    pub eye: Option<Point3<f64>>,
    pub target: Option<Point3<f64>>,
    pub azimuth: Option<f64>,
    pub elevation: Option<f64>,
    pub lens: Option<Lens>,
    pub near: Option<f64>,
    pub far: Option<f64>,
    /// So many views about the up axis.
    pub turntable: Option<u32>,
    /// So many views over a sphere, within its band of `elevations`.
    pub over_sphere: Option<u32>,
    pub elevations: [f64; 2],
    pub seed: u32,
}

impl Views {
    /// Their number, if they make a series.
    pub fn count(&self) -> Option<usize> {
        let listed = self.list.as_ref().map(|list| list.views.len());
        listed.or(self.turntable.or(self.over_sphere).map(|count| count as usize))
    }

    /// The up axis, unless it is left to the scene. A camera at the origin of OpenCV's axes means that the
    /// scene is in the camera's coordinates, where y points down.
    pub fn up(&self) -> Option<Axis> {
        let is_camera_space =
            self.axes == Some(Axes::OpenCv) && self.pose.as_ref().is_some_and(is_opencv_identity);
        self.up.or(is_camera_space.then_some(Axis::NegativeY))
    }

    /// The scene's own camera, if one is chosen.
    pub fn own_camera<'a>(&self, scene: &'a Scene) -> Result<Option<&'a Camera>, Error> {
        let Some(choice) = &self.camera else { return Ok(None) };
        let names = scene.cameras.iter().map(|camera| camera.name.as_str());
        Ok(Some(&scene.cameras[choice.among("camera", names)?]))
    }
}
