//! The lens that the options name.

use rastrum_math::{Calibration, Distortion};
use rastrum_scene::Lens;

use super::Options;

impl Options {
    /// The lens, if one is named.
    pub(crate) fn lens(&self) -> Option<Lens> {
        let perspective = self.fov.map(|fov| Lens::Perspective { fov: fov.to_radians() });
        let parallel = self.orthographic.map(|height| Lens::Orthographic { height });
        let panorama = (self.panorama == Some(true)).then_some(Lens::Panorama);

        let distortion = self.distortion.map(|coefficients| Distortion::OpenCv(coefficients.0));
        let distortion = distortion.or(self.fisheye.map(Distortion::Fisheye)).unwrap_or_default();
        let skew = self.skew.unwrap_or_default();
        let calibrated = self.intrinsics.map(|[fx, fy, cx, cy]| {
            Calibration { focal: [fx, fy], principal: [cx, cy], skew, distortion }.into()
        });
        perspective.or(calibrated).or(parallel).or(panorama)
    }
}
