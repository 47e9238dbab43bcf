//! Cameras.

use rastrum_math::nalgebra::Isometry3;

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
}
