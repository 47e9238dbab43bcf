//! The distortion of an entry in a transforms.json, read and written.

use rastrum_math::Distortion;
use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use super::lens::refusal;

/// The values of `camera_model`, as COLMAP names them.
const USUAL: &str = "OPENCV";
const RATIONAL: &str = "FULL_OPENCV";
const FISHEYE: &str = "OPENCV_FISHEYE";
const PINHOLES: [&str; 6] = [USUAL, RATIONAL, "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL"];
const FISHEYES: [&str; 3] = [FISHEYE, "SIMPLE_RADIAL_FISHEYE", "RADIAL_FISHEYE"];

/// The keys of each model's coefficients, in OpenCV's order.
const PINHOLE_KEYS: [&str; 8] = ["k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"];
const FISHEYE_KEYS: [&str; 4] = ["k1", "k2", "k3", "k4"];

/// The order of Nerfstudio's `distortion_params`.
const LISTED_KEYS: [&str; 6] = ["k1", "k2", "k3", "k4", "p1", "p2"];

impl Entry<'_> {
    /// `is_model_known` says that the caller has made sense of the `camera_model`.
    pub(super) fn distortion(&self, is_model_known: bool) -> Result<Distortion, String> {
        let is_among = |models: &[&str]| models.iter().any(|model| self.is_model(model));
        let is_known = is_model_known || is_among(&PINHOLES) || is_among(&FISHEYES);
        if let Some(model) = self.get("camera_model").filter(|_| !is_known) {
            return Err(refusal(format_args!("the camera_model {model} cannot be drawn")));
        }

        let mut coefficients = [0.0; 8];
        for (coefficient, key) in coefficients.iter_mut().zip(PINHOLE_KEYS) {
            *coefficient = self.coefficient(key)?;
        }
        let [k1, k2, p1, p2, k3, k4, k5, k6] = coefficients;

        if is_among(&FISHEYES) || self.is_on("is_fisheye") {
            let fits = [p1, p2, k5, k6] == [0.0; 4];
            let fault = || refusal("a fisheye has no p1, p2, k5 or k6");
            return fits.then_some(Distortion::Fisheye([k1, k2, k3, k4])).ok_or_else(fault);
        }
        // OpenCV divides by this term, and Nerfstudio multiplies by it.
        if k4 != 0.0 && !self.is_model(RATIONAL) {
            return Err(refusal(format_args!(
                "k4 is ambiguous, unless the camera_model is {RATIONAL} or {FISHEYE}"
            )));
        }
        Ok(Distortion::OpenCv(coefficients).simplified())
    }

    /// As in Nerfstudio, the list counts before the single keys, and the entry before the top.
    fn coefficient(&self, key: &str) -> Result<f64, String> {
        for alone in self.places() {
            if let Some(list) = alone.get("distortion_params") {
                let list = Vec::<f64>::deserialize(list).ok().filter(|list| list.len() <= LISTED_KEYS.len());
                let list =
                    list.ok_or_else(|| refusal("distortion_params must be k1, k2, k3, k4, p1 and p2"))?;
                let index = LISTED_KEYS.iter().position(|listed| *listed == key);
                return Ok(index.and_then(|index| list.get(index).copied()).unwrap_or_default());
            }
            if let Some(number) = alone.number(key)? {
                return Ok(number);
            }
        }
        Ok(0.0)
    }
}

/// The `camera_model` of a lens with some distortion, and its coefficients.
pub fn distortion_keys(distortion: Distortion) -> Vec<(&'static str, Value)> {
    let (model, keys): (_, &[_]) = match distortion {
        Distortion::None => (USUAL, &[]),
        Distortion::OpenCv([.., 0.0, 0.0, 0.0]) => (USUAL, &PINHOLE_KEYS[..5]),
        Distortion::OpenCv(_) => (RATIONAL, &PINHOLE_KEYS),
        Distortion::Fisheye(_) => (FISHEYE, &FISHEYE_KEYS),
    };
    let coefficients = keys.iter().zip(distortion.coefficients()).map(|(&key, &value)| (key, value.into()));
    // Instant NGP reads no camera_model.
    let flag = (model == FISHEYE).then(|| ("is_fisheye", true.into()));
    coefficients.chain(flag).chain([("camera_model", model.into())]).collect()
}
