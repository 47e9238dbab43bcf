use std::sync::Arc;

use proptest::prelude::*;
use rastrum_math::nalgebra::{Affine3, Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Rgb, Simd, SimdLevel, Vec3, dispatch};
use rastrum_shading::{Light, LightKind, PlacedLight, ShadingError, ShadowMap, ShadowView};

use crate::oracle::{assert_close, directions, narrow};

fn strength(light: &Light, point: [f32; 3]) -> f32 {
    PlacedLight::new(light, &Point3::origin(), None).arrival(Vec3::from(point)).intensity.g
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn lights_follow_khr_lights_punctual(
        toward in directions(0.3), distance in 0.1..8.0, range in 1.0..10.0, inner in 0.0..0.7, width in 0.1..0.8,
        eye in [-1e7..1e7, -1e7..1e7, -1e7..1e7],
    ) {
        let eye = Point3::from(eye);
        let point = Vector3::new(1.0, -2.0, 0.5);
        let outer = inner + width;
        let position = eye + point + toward * distance;
        let intensity = Rgb::new(1.0, 3.0, 0.0);
        let window = (1.0 - libm::pow(distance / range, 4.0)).max(0.0);
        let cone = ((toward.z - libm::cos(outer)) / (libm::cos(inner) - libm::cos(outer))).clamp(0.0, 1.0);
        let spot = Light::spot(position, Vector3::z() * -5.0, [inner, outer], intensity).unwrap();
        for (light, expected) in [
            (Light::directional(toward * 9.0, intensity).unwrap(), distance * distance),
            (Light::point(position, intensity).unwrap(), 1.0),
            (Light::point(position, intensity).unwrap().with_range(range).unwrap(), window),
            (spot, cone * cone),
        ] {
            let arrival = PlacedLight::new(&light, &eye, None).arrival(narrow(point));
            prop_assert!((arrival.direction - narrow(toward)).length() < 1e-5);
            assert_close(arrival.intensity.g * (distance * distance) as f32, 3.0 * expected, 1e-3);
        }
    }
}

#[test]
fn falloff_along_a_floor_one_unit_below() {
    let point = Light::point([0.0, 1.0, 0.0].into(), Rgb::WHITE).unwrap();
    let spot = Light::spot([0.0, 1.0, 0.0].into(), -Vector3::y(), [0.3, 0.9], Rgb::WHITE).unwrap();
    let mut table = String::from("   x  point  range 2   spot\n");
    for x in (0..=8).map(|step| step as f32 / 4.0) {
        let [point, ranged, spot] =
            [point, point.with_range(2.0).unwrap(), spot].map(|light| strength(&light, [x, 0.0, 0.0]));
        table += &format!("{x:4.2} {point:6.3} {ranged:8.3} {spot:6.3}\n");
    }
    assert!(strength(&point, [0.0, 1.0, 0.0]).is_finite());
    insta::assert_snapshot!(table);
}

#[test]
fn a_transform_moves_and_turns_a_light_and_leaves_its_strength() {
    let turn = Isometry3::new(Vector3::x(), Vector3::z() * std::f64::consts::FRAC_PI_2);
    let transform = Affine3::from_matrix_unchecked(turn.to_homogeneous().prepend_scaling(3.0));
    let spot = Light::spot([1.0, 0.0, 0.0].into(), Vector3::x(), [0.1, 0.2], Rgb::WHITE).unwrap();
    let moved = spot.transformed(&transform).unwrap();
    let LightKind::Spot { position, axis, .. } = moved.kind() else { panic!("{moved:?}") };
    assert!((position - Point3::new(1.0, 3.0, 0.0)).norm() + (**axis - Vector3::y()).norm() < 1e-12);
    assert_close(strength(&moved, [1.0, 5.0, 0.0]), 0.25, 1e-6);
}

fn shadowed<S: Simd>(_: S, light: &PlacedLight, point: Vec3, normal: Vec3) -> f32 {
    light.arrival_with_shadow::<S>(point.broadcast(), normal.broadcast()).intensity.g.store()[0]
}

#[test]
fn a_shadow_fades_over_three_texels() {
    let sun = Light::directional(Vector3::z(), Rgb::WHITE).unwrap();
    let bounds = Aabb { min: [-1.0; 3].into(), max: [1.0; 3].into() };
    // A wall at z = 0.5 fills the left half.
    // The margins leave 100 texels for two units.
    let view = ShadowView::fit(&sun, &bounds, 112).unwrap();
    let to_wall = view.poses().next().unwrap().translation.z as f32 - 0.5;
    let map = ShadowMap::new(view, [[to_wall; 56], [0.0; 56]].as_flattened().repeat(112));
    let light = PlacedLight::new(&sun, &Point3::origin(), [Arc::new(map)]);
    for simd in SimdLevel::available() {
        let at = |x, z| dispatch!(simd, simd => shadowed(simd, &light, Vec3::new(x, 0.3, z), Vec3::new(0.0, 0.0, 1.0)));
        for texels in (-8..=8).map(|step| step as f32 / 4.0) {
            assert_close(at(texels * 0.02, 0.0), (0.5 + f64::from(texels) / 3.0).clamp(0.0, 1.0), 1e-4);
        }
        assert_close(at(-0.5, 0.5), 1.0, 1e-6);
    }
}

#[test]
fn nonsense_is_refused() {
    let origin = Point3::origin();
    let white = Rgb::WHITE;
    for direction in [0.0, f64::NAN, f64::INFINITY] {
        assert_eq!(Light::directional(Vector3::x() * direction, white), Err(ShadingError::Direction));
    }
    let messages = [
        Light::spot(origin, Vector3::zeros(), [0.1, 0.2], white),
        Light::spot(origin, Vector3::x(), [0.5, 0.25], white),
        Light::point([0.0, f64::NAN, 0.0].into(), white),
        Light::point(origin, Rgb::new(1.0, -2.0, 1.0)),
        Light::point(origin, white).unwrap().with_range(-1.0),
    ];
    insta::assert_snapshot!(messages.map(|light| light.unwrap_err().to_string()).join("\n"));
}
