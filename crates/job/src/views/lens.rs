//! The lens of an entry in a transforms.json, read and written.
//!
//! There a pixel's centre lies half a pixel past its whole coordinates, unlike in OpenCV.

use std::fmt::Display;

use rastrum_io::OptionName;
use rastrum_scene::{Camera, Lens};
use serde_json::{Map, Value, json};

use super::entry::Entry;

/// The values of `camera_model` that are pinholes as long as their coefficients are 0.
const PINHOLES: [&str; 6] = ["OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "FULL_OPENCV"];
const PARALLEL: &str = "ORTHOPHOTO";

/// The keys by which Nerfstudio, Instant NGP and OpenCV bend rays.
#[rustfmt::skip]
const NOT_DRAWN: &[&str] = &[
    "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "s1", "s2", "s3", "s4", "skew", "distortion_params",
    "is_fisheye", "fisheye_crop_radius", "ftheta_p0", "ftheta_p1", "ftheta_p2", "ftheta_p3", "ftheta_p4",
    "latlong", "equirectangular", "orthographic", "rolling_shutter",
];

/// How other tools give a focal length. Their units and axes vary, so they are not guessed at.
#[rustfmt::skip]
const NOT_READ: &[&str] = &[
    "K", "intrinsics", "intrinsic_matrix", "camera_intrinsics", "fx", "fy", "focal", "focal_length", "fov",
];

/// A fault of a lens, with the way around it.
fn refusal(fault: impl Display) -> String {
    let [fov, intrinsics, orthographic] = ["fov", "intrinsics", "orthographic"].map(OptionName);
    format!("{fault}; {fov}, {intrinsics} or {orthographic} replaces the file's lens")
}

/// Whether a value asks for nothing.
fn is_off(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.iter().all(is_off),
        _ => *value == false || value.as_f64() == Some(0.0),
    }
}

/// The angle that a side of the picture spans.
fn angle_of(side: f64, focal: f64) -> f64 {
    2.0 * libm::atan(side / 2.0 / focal)
}

/// The inverse of [`angle_of`].
fn focal_of(side: f64, angle: f64) -> f64 {
    side / 2.0 / libm::tan(angle / 2.0)
}

impl Entry<'_> {
    /// In a picture of another size than the entry's, the vertical field of view stays as it is.
    pub(super) fn lens(&self, size: [u32; 2]) -> Result<Lens, String> {
        let is_parallel = self.is_parallel()?;
        if let Some(key) = NOT_DRAWN.iter().find(|key| self.get(key).is_some_and(|value| !is_off(value))) {
            return Err(refusal(format_args!("{key} asks for a lens that cannot be drawn")));
        }
        if let Some(height) = self.number("orthographic_height")? {
            return Ok(Lens::Orthographic { height });
        }

        let [width, height] = self.size()?.unwrap_or(size).map(f64::from);
        let fx = self.focal(["x_fov", "fl_x", "camera_angle_x"], width)?;
        let fy = self.focal(["y_fov", "fl_y", "camera_angle_y"], height)?;
        let Some((fx, fy)) = fx.or(fy).zip(fy.or(fx)) else { return self.unstated_lens(is_parallel) };

        let right = self.number("cx")?.map_or(0.0, |cx| cx - width / 2.0);
        let down = self.number("cy")?.map_or(0.0, |cy| cy - height / 2.0);
        if is_parallel {
            if fx != fy || right != 0.0 || down != 0.0 {
                return Err(refusal(format_args!(
                    "{PARALLEL} is drawn only with equal focal lengths, and centred"
                )));
            }
            return Ok(Lens::Orthographic { height: height / fy });
        }

        let scale = f64::from(size[1]) / height;
        let principal = |offset: f64, side: u32| offset * scale + f64::from(side) / 2.0 - 0.5;
        Ok(Lens::Intrinsics {
            focal: [fx * scale, fy * scale],
            principal: [principal(right, size[0]), principal(down, size[1])],
        })
    }

    fn is_parallel(&self) -> Result<bool, String> {
        match self.get("camera_model") {
            None => Ok(false),
            Some(model) if *model == PARALLEL => Ok(true),
            Some(model) if PINHOLES.iter().any(|pinhole| model == pinhole) => Ok(false),
            Some(model) => Err(refusal(format_args!("the camera_model {model} cannot be drawn"))),
        }
    }

    /// The focal length along one axis. As in Instant NGP, the first of the keys counts, and any of them
    /// in the entry counts before those at the top.
    fn focal(&self, [degrees, pixels, radians]: [&str; 3], side: f64) -> Result<Option<f64>, String> {
        for place in [self.own, self.shared] {
            let alone = Entry { own: place, shared: place };
            let from_degrees = alone.number(degrees)?.map(|angle| focal_of(side, angle.to_radians()));
            let from_radians = alone.number(radians)?.map(|angle| focal_of(side, angle));
            if let Some(focal) = from_degrees.or(alone.number(pixels)?).or(from_radians) {
                return Ok(Some(focal));
            }
        }
        Ok(None)
    }

    /// The lens of an entry that has no focal length, which must then say nothing else of one.
    fn unstated_lens(&self, is_parallel: bool) -> Result<Lens, String> {
        if is_parallel {
            return Err(format!("{PARALLEL} needs fl_y or orthographic_height"));
        }
        match NOT_READ.iter().chain(&["cx", "cy"]).find(|key| self.get(key).is_some()) {
            Some(key) => Err(refusal(format_args!("it has {key}, but no fl_x, camera_angle_x or x_fov"))),
            None => Ok(Lens::default()),
        }
    }
}

/// The keys that [`lens_keys`] may give.
#[rustfmt::skip]
pub const LENS_KEYS: &[&str] = &[
    "camera_model", "w", "h", "fl_x", "fl_y", "cx", "cy", "camera_angle_x", "camera_angle_y",
    "orthographic_height", "near", "far",
];

/// Everything about a camera but its pose.
pub fn lens_keys(camera: &Camera, size: [u32; 2]) -> Map<String, Value> {
    let [width, height] = size.map(f64::from);
    let middle = [width / 2.0, height / 2.0];
    let ([fx, fy], [cx, cy]) = match camera.lens {
        Lens::Perspective { fov } => ([focal_of(height, fov); 2], middle),
        Lens::Intrinsics { focal, principal } => (focal, principal.map(|center| center + 0.5)),
        // To Nerfstudio, the focal length of a parallel view is the pixels in one unit.
        Lens::Orthographic { height: units } => ([height / units; 2], middle),
    };

    let mut keys = json!({ "w": size[0], "h": size[1], "fl_x": fx, "fl_y": fy, "cx": cx, "cy": cy });
    if let Lens::Orthographic { height } = camera.lens {
        keys["camera_model"] = PARALLEL.into();
        keys["orthographic_height"] = height.into();
    } else {
        keys["camera_model"] = PINHOLES[0].into();
        keys["camera_angle_x"] = angle_of(width, fx).into();
        keys["camera_angle_y"] = angle_of(height, fy).into();
    }
    for (key, plane) in [("near", camera.near), ("far", camera.far)] {
        if let Some(distance) = plane.filter(|distance| distance.is_finite()) {
            keys[key] = distance.into();
        }
    }
    keys.as_object_mut().map(std::mem::take).unwrap_or_default()
}
