//! The reflectance formulas as they are published, in `f64`. The normal is +z.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use rastrum_math::Vec3;
use rastrum_math::nalgebra::Vector3;
use rastrum_shading::Cosines;

pub type Direction = Vector3<f64>;

pub fn direction(z: f64, angle: f64) -> Direction {
    let across = (1.0 - z * z).sqrt();
    let (sin, cos) = libm::sincos(angle);
    Vector3::new(across * cos, across * sin, z)
}

/// Unit vectors whose z is at least `lowest`.
pub fn directions(lowest: f64) -> impl Strategy<Value = Direction> {
    (lowest..1.0, 0.0..TAU).prop_map(|(z, angle)| direction(z, angle))
}

pub fn narrow(direction: Direction) -> Vec3 {
    direction.cast::<f32>().into()
}

pub fn cosines(light: Direction, view: Direction) -> Cosines {
    Cosines::new(Vec3::new(0.0, 0.0, 1.0), narrow(light), narrow(view))
}

/// The integral over the upper hemisphere.
pub fn integrate(function: impl Fn(Direction) -> f64) -> f64 {
    const COUNT: i32 = 40_000;
    let sample =
        |k| function(direction((f64::from(k) + 0.5) / f64::from(COUNT), f64::from(k) * 2.399963229728653));
    (0..COUNT).map(sample).sum::<f64>() * TAU / f64::from(COUNT)
}

pub fn fresnel(f0: f64, cosine: f64) -> f64 {
    f0 + (1.0 - f0) * libm::pow(1.0 - cosine, 5.0)
}

pub fn ggx(nh: f64, roughness: f64) -> f64 {
    let a2 = libm::pow(roughness, 4.0);
    a2 / (PI * libm::pow(nh * nh * (a2 - 1.0) + 1.0, 2.0))
}

/// `D · V · n·l`, from Appendix B of the glTF specification.
pub fn specular_lobe(light: Direction, view: Direction, roughness: f64) -> f64 {
    let a2 = libm::pow(roughness, 4.0);
    let nh = (light + view).normalize().z;
    let nl = light.z.max(0.0);
    let nv = view.z;
    let visibility =
        0.5 / (nv * (a2 + (1.0 - a2) * nl * nl).sqrt() + nl * (a2 + (1.0 - a2) * nv * nv).sqrt());
    ggx(nh, roughness) * visibility * nl
}

/// One channel of glTF's material times `n·l`. A dielectric reflects `weight · f0` face on.
pub fn gltf(
    light: Direction,
    view: Direction,
    [base, metallic, roughness]: [f64; 3],
    [f0, weight]: [f64; 2],
) -> f64 {
    let vh = (light + view).normalize().dot(&view);
    let lobe = specular_lobe(light, view, roughness);
    let reflected = weight * fresnel(f0, vh);
    let dielectric = (1.0 - reflected) * base / PI * light.z.max(0.0) + reflected * lobe;
    (1.0 - metallic) * dielectric + metallic * fresnel(base, vh) * lobe
}

/// The Charlie distribution and visibility of `KHR_materials_sheen`, times `n·l`.
pub fn sheen(light: Direction, view: Direction, roughness: f64) -> f64 {
    if light.z <= 0.0 {
        return 0.0;
    }
    let alpha = roughness * roughness;
    let nh = (light + view).normalize().z;
    let distribution = (2.0 + 1.0 / alpha) * libm::pow((1.0 - nh * nh).sqrt(), 1.0 / alpha) / TAU;

    let ends = [
        [21.5473, 25.3245],
        [3.82987, 3.32435],
        [0.19823, 0.16801],
        [-1.9776, -1.27393],
        [-4.32054, -4.85967],
    ];
    let [a, b, c, d, e] =
        ends.map(|[rough, smooth]| rough + (smooth - rough) * (1.0 - alpha) * (1.0 - alpha));
    let l = |x: f64| a / (1.0 + b * libm::pow(x, c)) + d * x + e;
    let lambda =
        |cosine: f64| libm::exp(if cosine < 0.5 { l(cosine) } else { 2.0 * l(0.5) - l(1.0 - cosine) });
    distribution / (4.0 * view.z * (1.0 + lambda(view.z) + lambda(light.z)))
}

/// Within `tolerance`, relative to the expected value where that is above 1.
#[track_caller]
pub fn assert_close(actual: f32, expected: f64, tolerance: f64) {
    let error = (f64::from(actual) - expected).abs();
    assert!(error <= tolerance * expected.abs().max(1.0), "{actual} is not {expected}");
}
