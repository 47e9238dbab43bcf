use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Rotation3, Vector3};
use rastrum::shading::EnvironmentLight;
use rastrum::texture::{EnvironmentMap, Layout, Texture};
use rastrum::{Axis, Background, Camera, Lens, Material, Rgb, Scene, Settings, Surroundings};

use super::{FOV, assert_picture, on_wall, ray, render, settings};

/// The light from each direction d is (1 + d) / 2.
fn compass() -> EnvironmentMap {
    let texel = |x: u32, y: u32| {
        let (east, ahead) = libm::sincosf(((x as f32 + 0.5) / 256.0 - 0.5) * TAU);
        let (across, up) = libm::sincosf((y as f32 + 0.5) / 128.0 * PI);
        ((Rgb::new(ahead * across, up, east * across) + 1.0) / 2.0).with_alpha(1.0)
    };
    EnvironmentMap::LatLong(Texture::from_fn(256, 128, texel).unwrap())
}

#[test]
fn every_layout_shows_as_background_and_in_a_mirror_with_any_axis_up() {
    for (layout, height) in [(Layout::Sphere, 192), (Layout::LatLong, 64), (Layout::Cube, 32)] {
        let light = Arc::new(EnvironmentLight::new(compass().converted(layout, height).unwrap()).unwrap());
        let axes = [Axis::X, Axis::Y, Axis::Z, Axis::NegativeX, Axis::NegativeY, Axis::NegativeZ];
        for (up, turn) in axes.map(|up| (up, 0.0)).into_iter().chain([(Axis::Z, 2.0)]) {
            let mut scene = Scene { up, ..Scene::default() };
            scene.add(shapes::quad(1.8, 1.8).unwrap(), Material::pbr(Rgb::WHITE, 1.0, 0.0));
            let camera =
                Camera::look_at([2.0, 1.0, 2.5].into(), Point3::origin(), up, Lens::Perspective { fov: FOV })
                    .unwrap();
            let settings = Settings {
                environment: Surroundings::Map(light.clone()),
                environment_intensity: 2.0,
                environment_rotation: turn,
                background: Background::Environment,
                ..settings()
            };
            assert_picture((layout, up, turn), &render(&scene, &camera, &settings), 0.03, |pixel| {
                let reach = on_wall(&camera, pixel).coords.amax();
                let mut toward = ray(&camera, pixel);
                toward.z *= if reach < 0.9 { -1.0 } else { 1.0 };
                let d = Rotation3::from_axis_angle(&up.direction(), -turn) * toward;
                let in_map = match up {
                    Axis::X => Vector3::new(-d.y, d.x, d.z),
                    Axis::Y => d,
                    Axis::Z => Vector3::new(d.x, d.z, -d.y),
                    Axis::NegativeX => Vector3::new(d.y, -d.x, d.z),
                    Axis::NegativeY => Vector3::new(d.x, -d.y, -d.z),
                    Axis::NegativeZ => Vector3::new(d.x, -d.z, d.y),
                };
                let blind = layout == Layout::Sphere && in_map.z < -0.9;
                ((reach - 0.9).abs() > 0.01 && !blind).then(|| in_map.add_scalar(1.0))
            });
        }
    }
}
