//! The directions from which a target is seen.

use std::f64::consts::TAU;

use rastrum_math::Axis;
use rastrum_math::nalgebra::Vector3;
use rastrum_scene::{Framing, Lens};

use super::request::Views;

/// 2⁶⁴ over the plastic number and over its square. Their multiples fill a square evenly, however
/// many are taken (Roberts's R2 sequence).
const STEPS: [u64; 2] = [0xc13f_a9a9_02a6_328f, 0x91e1_0da5_c79e_7b1c];
/// The fractions of √2 and √3, times 2⁶⁴. Each seed shifts the sequence by its multiple of these.
const SHIFTS: [u64; 2] = [0x6a09_e667_f3bc_c908, 0xbb67_ae85_84ca_a73b];

/// The framing of a camera that lies in this direction from its target.
pub fn toward(offset: &Vector3<f64>, up: Axis, lens: Lens) -> Framing {
    let local = up.from_y_up().tr_mul(offset);
    let azimuth = libm::atan2(local.x, local.z);
    let elevation = libm::atan2(local.y, local.xz().norm());
    Framing { azimuth, elevation, lens, ..Framing::default() }
}

/// The direction of each of `count` frames. Angles that the options leave open are those of `base`.
pub fn framings(views: &Views, base: Framing, count: usize) -> Vec<Framing> {
    let azimuth = views.azimuth.unwrap_or(base.azimuth);
    let elevation = views.elevation.unwrap_or(base.elevation);
    let framing = |frame: usize| match (views.over_sphere, views.turntable) {
        (Some(_), _) => over_sphere(views, base, frame as u64),
        (_, Some(_)) => Framing { azimuth: azimuth + TAU * frame as f64 / count as f64, elevation, ..base },
        _ => Framing { azimuth, elevation, ..base },
    };
    (0..count).map(framing).collect()
}

fn over_sphere(views: &Views, base: Framing, frame: u64) -> Framing {
    let seed = u64::from(views.seed) + 1;
    let [around, along] = [0, 1].map(|axis| {
        let fraction = STEPS[axis].wrapping_mul(frame).wrapping_add(SHIFTS[axis].wrapping_mul(seed));
        fraction as f64 / u64::MAX as f64
    });
    // Equal steps in height cut a sphere into equal areas.
    let [low, high] = views.elevations.map(libm::sin);
    Framing { azimuth: TAU * around, elevation: libm::asin((low + (high - low) * along).min(high)), ..base }
}
