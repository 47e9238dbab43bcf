use proptest::prelude::*;
use rastrum_math::nalgebra::Vector3;
use rastrum_math::{Rgb, Vec3, Vec4};
use rastrum_shading::{Material, Reflectance, ScaledMap, bump_normal, mapped_normal};
use rastrum_texture::{Pattern, Solid, Texture};

use crate::oracle::{Direction, directions, narrow};
use crate::patch::{Patch, lit_from};

const UP: Vec3 = Vec3::new(0.0, 0.0, 1.0);

/// Lambert's term under opposite lights gives each component of the normal.
#[track_caller]
fn assert_normal(patch: Patch, material: &Material, expected: Direction, tolerance: f64) {
    let white =
        Material { reflectance: Reflectance::Lambert, base_color: Rgb::WHITE.into(), ..material.clone() };
    let lambert = |axis, sign| f64::from(patch.green(&white, &lit_from(Vector3::ith(axis, sign))));
    let normal = Vector3::from([0, 1, 2].map(|axis| lambert(axis, 1.0) - lambert(axis, -1.0)));
    assert!((normal - expected.normalize()).norm() < tolerance, "{normal} is not along {expected}");
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_normal_map_is_read_in_the_tangent_frame(bent in directions(0.1), scale in 0.0..3.0, mirrored: bool, length in 0.1_f32..9.0) {
        let handedness = if mirrored { -1.0 } else { 1.0 };
        let texel = Rgb::from((narrow(bent) * 0.5 + 0.5).to_array());
        let normal = mapped_normal(UP, Vec4::new(0.0, length, 0.0, handedness as f32), texel, scale as f32);
        let expected = Vector3::new(-bent.y * scale * handedness, bent.x * scale, bent.z).normalize();
        prop_assert!((normal - narrow(expected)).length() < 1e-5);
    }

    #[test]
    fn a_bump_tilts_the_normal_against_the_slope_whatever_the_steps(
        slope in [-2.0_f32..2.0, -2.0_f32..2.0], shear in -2.0_f32..2.0, flipped: bool, magnitude in -8..8,
    ) {
        let size = libm::exp10f(magnitude as f32);
        let slope = Vec3::new(slope[0], slope[1], 0.0);
        let steps = [Vec3::new(1.0, 0.0, 0.0) * size, Vec3::new(shear, if flipped { -1.0 } else { 1.0 }, 0.0) * size];
        let normal = bump_normal(UP, steps, steps.map(|step| step.dot(slope)));
        prop_assert!((normal - (UP - slope).normalize()).length() < 1e-5);
    }
}

#[test]
fn steps_along_one_line_leave_the_normal() {
    for step in [Vec3::splat(0.0), Vec3::new(1.0, 0.0, 0.0)] {
        assert_eq!(bump_normal(UP, [step; 2], [1.0, 2.0]), UP);
    }
}

#[test]
fn green_is_up_and_the_back_has_the_opposite_normal() {
    let map = Texture::from_fn(1, 1, |_, _| [0.6, 0.8, 0.9, 1.0].into()).unwrap();
    let material = Material { normal: Some(ScaledMap::new(map, 1.0)), ..Material::default() };
    let expected = Vector3::new(0.1, 0.3, 0.4);
    assert_normal(Patch::seen_from(Vector3::z()), &material, expected, 1e-4);
    assert_normal(
        Patch { front_facing: false, ..Patch::seen_from(-Vector3::z()) },
        &material,
        -expected,
        1e-4,
    );
}

#[test]
fn an_image_of_heights_gives_the_same_slope_at_any_resolution_and_scale() {
    for (side, scale) in [(16, 1.0), (1024, 1.0), (64, 30.0)] {
        let ramp =
            |x: u32, y: u32| Rgb::splat((0.5 * x as f32 + 0.25 * y as f32) / side as f32).with_alpha(1.0);
        let bump = ScaledMap::new(Texture::from_fn(side, side, ramp).unwrap(), 2.0);
        let material = Material { bump: Some(bump), ..Material::default() };
        let patch = Patch { scale, ..Patch::seen_from(Vector3::z()) };
        assert_normal(patch, &material, Vector3::new(-1.0, 0.5, 1.0), 0.01);
    }
}

#[test]
fn a_solid_bump_follows_its_gradient() {
    let solid = Solid::new(Pattern::Perlin, 2.0, 5).unwrap();
    let slope = |step: Vec3| f64::from(solid.value(step + 0.3) - solid.value(-step + 0.3)) / 0.02 * 3.0;
    let expected = Vector3::new(-slope(Vec3::new(0.01, 0.0, 0.0)), -slope(Vec3::new(0.0, 0.01, 0.0)), 1.0);
    assert!(expected.xy().norm() > 0.2);
    let material = Material { bump: Some(ScaledMap::new(solid, 3.0)), ..Material::default() };
    assert_normal(Patch::seen_from(Vector3::z()), &material, expected, 0.02);
}
