//! Lenses in a window whose size changes.

use rastrum_math::{Calibration, Distortion};
use rastrum_scene::Lens;

use crate::changes::{Changes, list, round};

/// The lens that shows as much from top to bottom at the size `to` as this one does at `from`.
pub fn resized(lens: Lens, from: [u32; 2], to: [u32; 2]) -> Lens {
    let Some(Calibration { focal, principal, skew, distortion }) = in_pixels(lens) else { return lens };

    let scale = f64::from(to[1]) / f64::from(from[1]);
    let middle = |side: u32| (f64::from(side) - 1.0) / 2.0;
    Lens::from(Calibration {
        focal: focal.map(|focal| focal * scale),
        principal: [0, 1].map(|axis| middle(to[axis]) + (principal[axis] - middle(from[axis])) * scale),
        skew: skew * scale,
        distortion,
    })
}

/// A field of view follows the picture's size by itself, and a calibration does not.
fn in_pixels(lens: Lens) -> Option<Calibration> {
    match lens {
        Lens::Intrinsics { focal, principal } => {
            Some(Calibration { focal, principal, ..Calibration::default() })
        }
        Lens::Calibrated(calibration) => Some(calibration),
        Lens::Perspective { .. } | Lens::Orthographic { .. } | Lens::Panorama => None,
    }
}

/// Sets the options that give a lens, and unsets their rivals.
pub fn write(lens: Lens, changes: &mut Changes) {
    changes.unset(&["fov", "orthographic", "intrinsics", "skew", "distortion", "fisheye", "panorama"]);
    match lens {
        _ if lens == Lens::default() => {}
        Lens::Perspective { fov } => changes.set("fov", round(fov.to_degrees(), 9)),
        Lens::Orthographic { height } => changes.set("orthographic", height),
        Lens::Panorama => changes.set("panorama", "on"),
        Lens::Intrinsics { .. } | Lens::Calibrated(_) => {}
    }

    let Some(Calibration { focal, principal, skew, distortion }) = in_pixels(lens) else { return };
    changes.set("intrinsics", list(focal.into_iter().chain(principal).map(|value| round(value, 9))));
    if skew != 0.0 {
        changes.set("skew", round(skew, 9));
    }
    match distortion {
        Distortion::None => {}
        Distortion::OpenCv(coefficients) => changes.set("distortion", list(coefficients)),
        Distortion::Fisheye(coefficients) => changes.set("fisheye", list(coefficients)),
    }
}
