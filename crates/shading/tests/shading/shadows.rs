//! The shadow of a ball on the floor z = 0. Ray casting fills the maps, and gives the right answer.

use std::sync::Arc;

use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Aabb, Rgb, Simd, SimdLevel, Vec3, dispatch};
use rastrum_shading::{Light, LightKind, PlacedLight, Receiver, ShadowMap, ShadowView};

use crate::oracle::assert_close;
use crate::text::{picture, side_by_side};

const CENTER: Point3<f64> = Point3::new(0.0, 0.0, 0.6);
const RADIUS: f64 = 0.35;

/// The step along a ray at which it comes closest to the ball's centre, and how close that is.
fn approach(origin: Point3<f64>, direction: Vector3<f64>) -> (f64, f64) {
    let step = (CENTER - origin).dot(&direction) / direction.norm_squared();
    (step, (origin + direction * step - CENTER).norm())
}

fn map_of(view: ShadowView) -> Arc<ShadowMap> {
    let side = view.side();
    let mut distances = Vec::new();
    for pose in view.poses() {
        for texel in 0..side * side {
            let center = [texel % side, texel / side].map(|at| f64::from(at) + 0.5);
            let [origin, ahead] =
                [0.0, 1.0].map(|distance| pose * view.projection().point_at([side; 2], center, distance));
            let direction = ahead - origin;

            let (step, miss) = approach(origin, direction);
            let to_ball = step - (RADIUS * RADIUS - miss * miss).sqrt() / direction.norm();
            let to_floor = -origin.z / direction.z;
            let first = [to_ball, to_floor].into_iter().find(|&distance| distance > 0.0);
            distances.push(first.unwrap_or(0.0) as f32);
        }
    }
    Arc::new(ShadowMap::new(view, distances))
}

#[inline(always)]
fn visibility<S: Simd>(_: S, light: &PlacedLight, point: Vec3) -> f32 {
    light.visibility::<S>(point.broadcast(), Vec3::new(0.0, 0.0, 1.0).broadcast()).store()[0]
}

/// The floor's picture. It must be right wherever the ray to the light passes more than `blur` from the ball's rim.
fn floor(light: &Light, views: &[ShadowView], blur: f64) -> String {
    let placed = PlacedLight::new(light, &Point3::origin(), views.iter().copied().map(map_of));
    picture(12, |x, y| {
        let point = Point3::new(x, y, 0.0);
        let shown = dispatch!(SimdLevel::best(), simd => visibility(simd, &placed, point.cast().into()));

        let toward_light = match *light.kind() {
            LightKind::Directional { toward } => *toward,
            LightKind::Point { position } | LightKind::Spot { position, .. } => position - point,
        };
        let clearance = approach(point, toward_light).1 - RADIUS;
        if clearance.abs() > blur {
            assert_close(shown, f64::from(clearance > 0.0), 1e-6);
        }
        Some(shown)
    })
}

fn bounds(half_width: f64) -> Aabb {
    Aabb { min: Point3::new(-half_width, -half_width, 0.0), max: Point3::new(half_width, half_width, 1.0) }
}

fn sun() -> Light {
    Light::directional(Vector3::new(-0.5, 0.3, 1.0), Rgb::WHITE).unwrap()
}

#[test]
fn each_kind_of_light_casts_the_shadow_of_a_ball() {
    let lights = [
        ("directional", sun(), 1),
        ("spot", Light::spot([0.5, 0.0, 3.0].into(), -Vector3::z(), [0.6, 0.7], Rgb::WHITE).unwrap(), 1),
        ("point", Light::point([0.0, -0.2, 1.4].into(), Rgb::WHITE).unwrap(), 6),
    ];
    let floors = lights.map(|(name, light, faces)| {
        let view = ShadowView::fit(&light, &bounds(1.0), 256).unwrap();
        assert_eq!(view.poses().count(), faces, "{name}");
        (name, floor(&light, &[view], 0.06))
    });
    insta::assert_snapshot!(side_by_side(&floors));
}

#[test]
fn a_close_up_brings_back_the_shadow_on_a_floor_a_thousand_times_as_wide() {
    let whole = ShadowView::fit(&sun(), &bounds(1000.0 * RADIUS), 256).unwrap();
    let in_view = Receiver { position: Point3::origin(), radius: 1.5, pixel: 0.01 };
    assert!(!whole.is_sharp_for(in_view.pixel));
    assert!(whole.close_ups(&[Receiver { pixel: 2.0, ..in_view }]).is_empty());

    let close_ups = whole.close_ups(&[in_view]);
    assert_eq!(close_ups.len(), 1);
    let texel = close_ups[0].projection().pixel_width(close_ups[0].side(), 1.0);
    assert!(texel < 4.0 * in_view.pixel, "{texel}");

    // The filter reaches 2√2 texels, and a lift of 3 shifts it by 1.5 under this sun.
    let floors = [
        ("the whole scene's map", floor(&sun(), &[whole], f64::INFINITY)),
        ("with its close-up", floor(&sun(), &[close_ups[0], whole], 4.4 * texel)),
    ];
    insta::assert_snapshot!(side_by_side(&floors));
}
