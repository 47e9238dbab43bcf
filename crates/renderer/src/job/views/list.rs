//! Lists of cameras, in the transforms.json of NeRF, Instant NGP and Nerfstudio.
//!
//! There a pixel's centre lies half a pixel past its whole coordinates, unlike in OpenCV.

use std::path::Path;

use rastrum_math::nalgebra::Matrix4;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::MAX_VIEWS;
use super::pose::rigid;
use crate::job::{Axes, Options};
use crate::{Camera, Error, Lens, Settings};

const DISTORTION: [&str; 6] = ["k1", "k2", "k3", "k4", "p1", "p2"];

/// One entry of a list.
#[derive(Debug)]
pub struct View {
    pub camera: Camera,
    /// Seconds into the model's animation.
    pub time: Option<f64>,
}

/// The cameras of a file, for pictures of one size.
#[derive(Debug)]
pub struct CameraList {
    pub views: Vec<View>,
    pub size: [u32; 2],
    /// Whether the file describes distortion, which is not drawn.
    pub is_distorted: bool,
}

/// An entry, which takes what it lacks from the top of the file.
#[derive(Clone, Copy)]
struct Entry<'a> {
    own: &'a Value,
    shared: &'a Value,
}

impl Entry<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        [self.own, self.shared].into_iter().find_map(|place| place.get(key).filter(|value| !value.is_null()))
    }

    fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.get(key).map(|value| value.as_f64().ok_or_else(|| format!("{key} must be a number"))).transpose()
    }

    fn size(&self) -> Result<Option<[u32; 2]>, String> {
        let (Some(width), Some(height)) = (self.number("w")?, self.number("h")?) else { return Ok(None) };
        let size = [width, height].map(|side| side.round() as u32);
        if size.contains(&0) { Err("w and h must be at least 1".into()) } else { Ok(Some(size)) }
    }

    /// In a picture of another size than the entry's, the vertical field of view stays as it is.
    fn lens(&self, size: [u32; 2]) -> Result<Lens, String> {
        if let Some(height) = self.number("orthographic_height")? {
            return Ok(Lens::Orthographic { height });
        }
        let own = self.size()?.unwrap_or(size).map(f64::from);
        let focal = |length, angle, side: f64| -> Result<_, String> {
            let angle = self.number(angle)?;
            Ok(self.number(length)?.or(angle.map(|angle| side / 2.0 / libm::tan(angle / 2.0))))
        };
        let (fx, fy) = (focal("fl_x", "camera_angle_x", own[0])?, focal("fl_y", "camera_angle_y", own[1])?);
        let Some((fx, fy)) = fx.or(fy).zip(fy.or(fx)) else { return Ok(Lens::default()) };
        let scale = f64::from(size[1]) / own[1];
        let principal = |key, axis: usize| -> Result<_, String> {
            let offset = self.number(key)?.map_or(0.0, |center| center - own[axis] / 2.0);
            Ok(offset * scale + f64::from(size[axis]) / 2.0 - 0.5)
        };
        Ok(Lens::Intrinsics {
            focal: [fx * scale, fy * scale],
            principal: [principal("cx", 0)?, principal("cy", 1)?],
        })
    }

    fn view(&self, size: [u32; 2], axes: Axes) -> Result<View, String> {
        let rows = self.own.get("transform_matrix").ok_or("it has no transform_matrix")?;
        let rows = Vec::<[f64; 4]>::deserialize(rows).ok().filter(|rows| matches!(rows.len(), 3 | 4));
        let rows = rows.ok_or("transform_matrix must be 3 or 4 rows of 4 numbers")?;
        let matrix = Matrix4::from_fn(|row, column| rows.get(row).unwrap_or(&[0.0, 0.0, 0.0, 1.0])[column]);
        let pose = rigid(&matrix, axes).map_err(|fault| format!("transform_matrix is not rigid: {fault}"))?;
        let (near, far) = (self.number("near")?, self.number("far")?);
        let camera = Camera { near, far, ..Camera::new(pose, self.lens(size)?) };
        camera.projection(size, [1.0, 1.0]).map_err(|error| error.to_string())?;
        Ok(View { camera, time: self.number("time")? })
    }
}

impl CameraList {
    /// Reads a file. The size is that of the options, or else the file's, or else `size`.
    pub fn read(path: &Path, options: &Options, size: [u32; 2]) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        bytes.and_then(|bytes| Self::parse(&bytes, options, size)).map_err(|cause| Error::file(path, cause))
    }

    fn parse(bytes: &[u8], options: &Options, size: [u32; 2]) -> Result<Self, String> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let shared: &Value = &serde_json::from_slice(text).map_err(|error| format!("not JSON: {error}"))?;
        let frames =
            shared["frames"].as_array().filter(|frames| (1..=MAX_VIEWS as usize).contains(&frames.len()));
        let frames =
            frames.ok_or_else(|| format!("\"frames\" must be a list of 1 to {MAX_VIEWS} cameras"))?;
        let entries = || frames.iter().map(|own| Entry { own, shared });
        let named = |index: usize, fault: String| match frames[index]["file_path"].as_str() {
            Some(name) => format!("frames[{index}] ({name}): {fault}"),
            None => format!("frames[{index}]: {fault}"),
        };
        let own_size = Entry { own: &frames[0], shared }.size().map_err(|fault| named(0, fault))?;
        let size = options.size.or(own_size).unwrap_or(size);
        Settings { size, ..Settings::default() }.validate().map_err(|error| named(0, error.to_string()))?;
        let view = |entry: Entry| match entry.size()? {
            other if other != own_size && options.size.is_none() => {
                Err("its w and h differ from the first frame's; --size draws all at one size".into())
            }
            _ => entry.view(size, options.axes.unwrap_or(Axes::OpenGl)),
        };
        let views =
            entries().enumerate().map(|(index, entry)| view(entry).map_err(|fault| named(index, fault)));
        let distorts =
            |entry: Entry| DISTORTION.iter().any(|key| matches!(entry.number(key), Ok(Some(k)) if k != 0.0));
        Ok(Self { views: views.collect::<Result<_, _>>()?, size, is_distorted: entries().any(distorts) })
    }
}

/// A camera as an entry: its pose in OpenGL's axes, and apart from that the keys of its lens.
pub fn describe(camera: &Camera, size: [u32; 2]) -> (Value, Map<String, Value>) {
    let [width, height] = size.map(f64::from);
    let pinhole = |[fx, fy]: [f64; 2], [cx, cy]: [f64; 2]| {
        let angle = |side: f64, focal: f64| 2.0 * libm::atan(side / 2.0 / focal);
        json!({
            "camera_model": "OPENCV", "camera_angle_x": angle(width, fx), "camera_angle_y": angle(height, fy),
            "fl_x": fx, "fl_y": fy, "cx": cx, "cy": cy,
        })
    };
    let mut lens = match camera.lens {
        Lens::Perspective { fov } => {
            pinhole([height / 2.0 / libm::tan(fov / 2.0); 2], [width / 2.0, height / 2.0])
        }
        Lens::Intrinsics { focal, principal } => pinhole(focal, principal.map(|center| center + 0.5)),
        Lens::Orthographic { height } => {
            json!({ "camera_model": "ORTHOPHOTO", "orthographic_height": height })
        }
    };
    (lens["w"], lens["h"]) = (size[0].into(), size[1].into());
    for (key, plane) in [("near", camera.near), ("far", camera.far)] {
        if let Some(distance) = plane.filter(|distance| distance.is_finite()) {
            lens[key] = distance.into();
        }
    }
    let rows: [[f64; 4]; 4] = camera.pose.to_homogeneous().transpose().into();
    (json!(rows), lens.as_object_mut().map(std::mem::take).unwrap_or_default())
}
