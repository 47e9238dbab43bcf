//! A view as options, so that `render` can draw it again.

use rastrum_job::{Error, Flags, Options};
use rastrum_math::look_at;
use rastrum_math::nalgebra::Point3;

use crate::controls::View;
use crate::lens;

/// The options that choose where a camera stands. A view replaces them all.
#[rustfmt::skip]
const PLACING: &[&str] = &[
    "eye", "target", "azimuth", "elevation", "camera", "pose", "axes", "near", "far",
    "turntable", "views", "elevations", "cameras", "frames", "fps",
];

/// Places are written to this share of the pivot's distance, which is far less than a pixel.
const PRECISION: f64 = 1e-6;

/// Options by the names of their fields, each with a new value as text, or with none to unset it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes(pub Vec<(&'static str, Option<String>)>);

impl Changes {
    /// Whether an option is set or unset.
    pub fn touches(&self, field: &str) -> bool {
        self.0.iter().any(|change| change.0 == field)
    }

    /// The options that are set.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().filter_map(|(field, value)| Some((*field, value.as_deref()?)))
    }

    /// A copy of some options with the changes made.
    pub fn applied_to(&self, options: &Options) -> Result<Options, Error> {
        let mut options = options.clone();
        for (field, value) in &self.0 {
            match value {
                Some(value) => options.set(field, value)?,
                None => options.unset(field),
            }
        }
        Ok(options)
    }

    pub(crate) fn set(&mut self, field: &'static str, value: impl ToString) {
        self.0.retain(|change| change.0 != field);
        self.0.push((field, Some(value.to_string())));
    }

    pub(crate) fn unset(&mut self, fields: &[&'static str]) {
        self.0.extend(fields.iter().map(|&field| (field, None)));
    }

    /// Sets the size and the camera.
    pub(crate) fn set_camera(&mut self, view: &View) {
        let camera = view.orbit.camera(view.size);
        self.unset(PLACING);
        self.set("size", format_args!("{}x{}", view.size[0], view.size[1]));

        let distance = view.orbit.distance();
        let decimals = -libm::log10(distance * PRECISION).floor().min(0.0) as usize;
        let rounded = |point: Point3<f64>| point.map(|value| round(value, decimals));
        let eye = rounded(camera.eye());
        let target = rounded(camera.eye() + camera.forward() * distance);

        // An eye and a target are easier to read than a matrix, but cannot give a camera that rolls.
        let upright = look_at(&eye, &target, view.orbit.up());
        if upright.is_some_and(|pose| pose.rotation.angle_to(&camera.pose.rotation) < 10.0 * PRECISION) {
            self.set("eye", list(eye.iter().copied()));
            self.set("target", list(target.iter().copied()));
        } else {
            let rows = camera.pose.to_homogeneous().transpose();
            self.set("pose", list(rows.iter().take(12).map(|&value| round(value, decimals.max(9)))));
            self.set("axes", "opengl");
        }

        lens::write(camera.lens, self);
        for (field, plane) in [("near", camera.near), ("far", camera.far)] {
            if let Some(distance) = plane.filter(|distance| distance.is_finite()) {
                self.set(field, distance);
            }
        }
    }
}

/// The number that so many decimals stand for. It is never −0.
pub(crate) fn round(value: f64, decimals: usize) -> f64 {
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

pub(crate) fn list(numbers: impl IntoIterator<Item = f64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}
