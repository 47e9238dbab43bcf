//! The lens of an entry in a transforms.json, read and written.
//!
//! There a pixel's centre lies half a pixel past its whole coordinates, unlike in OpenCV.

use std::fmt::Display;

use rastrum_io::OptionName;
use rastrum_math::{Calibration, Distortion};
use rastrum_scene::{Camera, Lens};
use serde_json::{Map, Value, json};

use super::distortion::distortion_keys;
use super::entry::Entry;

const PARALLEL: &str = "ORTHOPHOTO";
const PANORAMA: &str = "EQUIRECTANGULAR";

/// The keys by which Nerfstudio, Instant NGP and OpenCV bend rays in other ways than ours.
#[rustfmt::skip]
const NOT_DRAWN: &[&str] = &[
    "s1", "s2", "s3", "s4", "fisheye_crop_radius", "ftheta_p0", "ftheta_p1", "ftheta_p2", "ftheta_p3",
    "ftheta_p4", "equirectangular", "orthographic", "rolling_shutter",
];

/// How other tools give a focal length. Their units and axes vary, so they are not guessed at.
#[rustfmt::skip]
const NOT_READ: &[&str] = &[
    "K", "intrinsics", "intrinsic_matrix", "camera_intrinsics", "fx", "fy", "focal", "focal_length", "fov",
];

/// A fault of a lens, with the way around it.
pub(super) fn refusal(fault: impl Display) -> String {
    let [fov, intrinsics, orthographic] = ["fov", "intrinsics", "orthographic"].map(OptionName);
    format!("{fault}; {fov}, {intrinsics} or {orthographic} replaces the file's lens")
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
        let is_parallel = self.is_model(PARALLEL);
        let is_panorama = self.is_model(PANORAMA) || self.is_on("latlong");
        if let Some(key) = NOT_DRAWN.iter().find(|key| self.is_on(key)) {
            return Err(refusal(format_args!("{key} asks for a lens that cannot be drawn")));
        }

        let is_other_model = is_parallel || self.is_model(PANORAMA);
        let distortion = self.distortion(is_other_model)?;
        let skew = self.number("skew")?.unwrap_or_default();
        let is_ideal = skew == 0.0 && distortion == Distortion::None;
        if !is_ideal && (is_parallel || is_panorama || self.get("orthographic_height").is_some()) {
            return Err(refusal("a parallel view or a panorama cannot have skew or distortion"));
        }
        if let Some(height) = self.number("orthographic_height")? {
            return Ok(Lens::Orthographic { height });
        }

        let [width, height] = self.size()?.unwrap_or(size).map(f64::from);
        let fx = self.focal(["x_fov", "fl_x", "camera_angle_x"], width)?;
        let fy = self.focal(["y_fov", "fl_y", "camera_angle_y"], height)?;
        let right = self.number("cx")?.map_or(0.0, |cx| cx - width / 2.0);
        let down = self.number("cy")?.map_or(0.0, |cy| cy - height / 2.0);
        if is_panorama {
            // To Nerfstudio, a panorama's focal length is the pixels in half a turn. Instant NGP reads none.
            let misses =
                [fx.map_or(0.0, |fx| fx - width / 2.0), fy.map_or(0.0, |fy| fy - height), right, down];
            let is_whole = !is_other_model || misses.iter().all(|miss| miss.abs() <= 0.5);
            let fault =
                || refusal(format_args!("{PANORAMA} is drawn only whole, with fl_x = w/2 and fl_y = h"));
            return is_whole.then_some(Lens::Panorama).ok_or_else(fault);
        }

        let Some((fx, fy)) = fx.or(fy).zip(fy.or(fx)) else {
            return self.unstated_lens(is_parallel, is_ideal);
        };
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
        Ok(Lens::from(Calibration {
            focal: [fx * scale, fy * scale],
            principal: [principal(right, size[0]), principal(down, size[1])],
            skew: skew * scale,
            distortion,
        }))
    }

    /// The focal length along one axis. As in Instant NGP, the first of the keys counts, and any of them
    /// in the entry counts before those at the top.
    fn focal(&self, [degrees, pixels, radians]: [&str; 3], side: f64) -> Result<Option<f64>, String> {
        for alone in self.places() {
            let from_degrees = alone.number(degrees)?.map(|angle| focal_of(side, angle.to_radians()));
            let from_radians = alone.number(radians)?.map(|angle| focal_of(side, angle));
            if let Some(focal) = from_degrees.or(alone.number(pixels)?).or(from_radians) {
                return Ok(Some(focal));
            }
        }
        Ok(None)
    }

    /// The lens of an entry that has no focal length, which must then say nothing else of one.
    fn unstated_lens(&self, is_parallel: bool, is_ideal: bool) -> Result<Lens, String> {
        if !is_ideal {
            return Err(refusal("it has skew or distortion, but no fl_x, camera_angle_x or x_fov"));
        }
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
    "orthographic_height", "near", "far", "skew", "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "is_fisheye",
    "latlong",
];

/// Everything about a camera but its pose.
pub fn lens_keys(camera: &Camera, size: [u32; 2]) -> Map<String, Value> {
    let [width, height] = size.map(f64::from);
    let calibration = camera.lens.calibration(size);
    let [fx, fy] = match (camera.lens, calibration) {
        (_, Some(calibration)) => calibration.focal,
        // To Nerfstudio, the focal length of a parallel view is the pixels in one unit.
        (Lens::Orthographic { height: units }, _) => [height / units; 2],
        _ => [width / 2.0, height],
    };
    let middle = [width / 2.0, height / 2.0];
    let [cx, cy] = calibration.map_or(middle, |calibration| calibration.principal.map(|center| center + 0.5));

    let mut keys = json!({ "w": size[0], "h": size[1], "fl_x": fx, "fl_y": fy, "cx": cx, "cy": cy });
    if let Some(Calibration { skew, distortion, .. }) = calibration {
        distortion_keys(distortion).into_iter().for_each(|(key, value)| keys[key] = value);
        if skew != 0.0 {
            keys["skew"] = skew.into();
        }
        keys["camera_angle_x"] = angle_of(width, fx).into();
        keys["camera_angle_y"] = angle_of(height, fy).into();
    } else if let Lens::Orthographic { height } = camera.lens {
        keys["camera_model"] = PARALLEL.into();
        keys["orthographic_height"] = height.into();
    } else {
        keys["camera_model"] = PANORAMA.into();
        keys["latlong"] = true.into();
    }
    for (key, plane) in [("near", camera.near), ("far", camera.far)] {
        if let Some(distance) = plane.filter(|distance| distance.is_finite()) {
            keys[key] = distance.into();
        }
    }
    keys.as_object_mut().map(std::mem::take).unwrap_or_default()
}
