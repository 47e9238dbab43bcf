use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Translation3, Vector3};
use rastrum::shading::{AlphaMode, ScalarInput};
use rastrum::texture::Texture;
use rastrum::{
    Axis, Camera, EnvironmentShadows, Lens, Light, Material, Reflectance, Renderer, Rgb, Scene, Settings,
    Surroundings,
};

use super::{SIDE, assert_picture, camera, on_wall, pixels, render, rgb, settings};

const BALL: [f64; 3] = [0.2, 0.1, 0.6];
const RADIUS: f64 = 0.4;

fn white() -> Material {
    Material { reflectance: Reflectance::Lambert, base_color: Rgb::WHITE.into(), ..Material::default() }
}

#[derive(Clone, Copy, Debug)]
enum Lamp {
    Directional([f64; 3]),
    Point([f64; 3]),
    /// With its outer angle. It points at the ball.
    Spot([f64; 3], f64),
}

/// A ball before a wall, `scale` times as large and moved to `origin`, with and without shadows.
/// It is drawn `zoom` times as large, which is odd, and the pixels at the small picture's centres are kept.
fn ball_and_wall(lamp: Lamp, scale: f64, origin: Point3<f64>, zoom: u32) -> [rastrum::Frame; 2] {
    let place = |at: [f64; 3]| origin + Vector3::from(at) * scale;
    let power = Rgb::splat((scale * scale) as f32);
    let light = match lamp {
        Lamp::Directional(toward) => Light::directional(toward.into(), Rgb::WHITE),
        Lamp::Point(at) => Light::point(place(at), power),
        Lamp::Spot(at, outer) => Light::spot(place(at), place(BALL) - place(at), [outer * 0.9, outer], power),
    };
    let mut scene = Scene::default();
    scene.add(shapes::quad(5.0, 5.0).unwrap(), white()).place(origin, Vector3::zeros(), scale);
    scene.add(shapes::icosphere(1.0, 3).unwrap(), white()).place(
        place(BALL),
        Vector3::zeros(),
        RADIUS * scale,
    );
    let mut camera = camera(EYE);
    camera.pose.translation = Translation3::from(place(EYE));
    let lights = Some(vec![light.unwrap()]);
    let size = [SIDE * zoom; 2];
    let place_in_large = |(_, pixel): (usize, [f64; 2])| {
        let [x, y] = pixel.map(|at| (at * f64::from(zoom)) as u32);
        (y * size[0] + x) as usize
    };
    let kept: Vec<_> = pixels().map(place_in_large).collect();
    [true, false].map(|shadows| {
        let mut frame =
            render(&scene, &camera, &Settings { size, lights: lights.clone(), shadows, ..settings() });
        frame.linear = kept.iter().map(|&index| frame.linear[index]).collect();
        frame.depth = kept.iter().map(|&index| frame.depth[index]).collect();
        frame.ids = kept.iter().map(|&index| frame.ids[index]).collect();
        frame
    })
}

/// At this zoom, shadow maps have their full size.
const LARGE: u32 = 11;

const EYE: [f64; 3] = [-1.5, -1.0, 3.5];

#[test]
fn every_light_casts_the_true_shadow_without_acne_at_any_scale_and_place() {
    for lamp in [
        Lamp::Directional([1.0, 0.6, 1.0]),
        Lamp::Directional([0.0, 1.0, 0.3]),
        Lamp::Point([0.9, 0.7, 1.4]),
        Lamp::Point([0.2, 0.8, 0.5]),
        Lamp::Point([9.0, 5.0, 9.0]),
        Lamp::Spot([1.2, 0.9, 2.0], 0.7),
        Lamp::Spot([0.9, 0.7, 1.4], 1.5),
        Lamp::Spot([9.0, 5.0, 9.0], 0.5),
    ] {
        for (scale, origin) in [(1.0, 0.0), (1e-4, 0.0), (1e6, 0.0), (1.0, 1e8)] {
            let [shadowed, plain] = ball_and_wall(lamp, scale, Point3::from([origin; 3]), LARGE);
            let camera = camera(EYE);
            let case = (lamp, scale, origin);
            let mut counts = [0; 3];
            for (index, pixel) in pixels().filter(|&(index, _)| rgb(&plain, index).x > 0.0) {
                let share = rgb(&shadowed, index).x / rgb(&plain, index).x;
                let ray = super::ray(&camera, pixel);
                let point =
                    camera.eye() + ray * f64::from(plain.depth[index]) / scale / ray.dot(&camera.forward());
                let toward = match lamp {
                    Lamp::Directional(toward) => Vector3::from(toward).normalize(),
                    Lamp::Point(at) | Lamp::Spot(at, _) => (Point3::from(at) - point).normalize(),
                };
                let to_ball = Point3::from(BALL) - point;
                let miss = (to_ball - toward * to_ball.dot(&toward).max(0.0)).norm() / RADIUS;
                let (kind, expected) = match plain.ids[index] {
                    1 if miss < 0.93 && toward.dot(&to_ball) < distance(lamp, point) => (0, 0.0),
                    1 if miss > 1.07 => (1, 1.0),
                    2 if toward.dot(&to_ball) / RADIUS < -0.15 => (2, 1.0),
                    _ => continue,
                };
                assert!((share - expected).abs() < 1e-5, "{case:?} at {pixel:?}: {share}, not {expected}");
                counts[kind] += 1;
            }
            assert!(counts[0] >= 20 && counts[1] >= 200 && counts[2] >= 1, "{case:?}: {counts:?}");
        }
    }
}

#[test]
fn the_smaller_maps_of_a_small_picture_move_no_shadow_by_more_than_a_pixel() {
    for lamp in
        [Lamp::Directional([1.0, 0.6, 1.0]), Lamp::Point([0.9, 0.7, 1.4]), Lamp::Spot([1.2, 0.9, 2.0], 0.7)]
    {
        let [small, large] = [1, LARGE].map(|zoom| {
            let [shadowed, plain] = ball_and_wall(lamp, 1.0, Point3::origin(), zoom);
            let is_dark = |index| rgb(&shadowed, index).x < 0.5 * rgb(&plain, index).x;
            pixels()
                .filter(|&(index, _)| plain.ids[index] == 1 && is_dark(index))
                .map(|(_, at)| at)
                .collect::<Vec<_>>()
        });
        assert!(large.len() >= 20, "{lamp:?}");
        for (these, those) in [(&small, &large), (&large, &small)] {
            let has_neighbor =
                |[x, y]: &[f64; 2]| those.iter().any(|[u, v]| (x - u).abs().max((y - v).abs()) <= 1.0);
            assert!(these.iter().all(has_neighbor), "{lamp:?}");
        }
    }
}

fn distance(lamp: Lamp, point: Point3<f64>) -> f64 {
    match lamp {
        Lamp::Directional(_) => f64::INFINITY,
        Lamp::Point(at) | Lamp::Spot(at, _) => (Point3::from(at) - point).norm(),
    }
}

#[test]
fn holes_and_glass_let_light_through_and_a_moved_object_takes_its_shadow_along() {
    let left_half = Texture::from_fn(256, 1, |x, _| [f32::from(x < 128); 4].into()).unwrap();
    let cutout = Material {
        opacity: ScalarInput::mapped(1.0, left_half),
        alpha_mode: AlphaMode::Mask(0.5),
        ..white()
    };
    let glass = Material { transmission: 1.0.into(), ..Material::default() };
    let lights = Some(vec![Light::directional(Vector3::z(), Rgb::WHITE).unwrap()]);
    let settings = Settings { lights, shadows: true, ..settings() };
    let camera = camera([0.0, 0.0, 3.0]);

    let mut renderer = Renderer::new();
    for (case, material, x, dark) in [
        ("opaque", white(), 0.0, -0.5..0.5),
        ("moved", white(), 0.3, -0.2..0.8),
        ("cutout", cutout, 0.0, -0.5..0.0),
        ("glass", glass, 0.0, 0.0..0.0),
    ] {
        let mut scene = Scene::default();
        scene.add(shapes::quad(4.0, 4.0).unwrap(), white());
        // Behind the eye, so that only its shadow shows.
        scene.add(shapes::quad(1.0, 4.0).unwrap(), material).place(
            [x, 0.0, 4.0].into(),
            Vector3::zeros(),
            1.0,
        );
        assert_picture(case, renderer.render(&scene, &camera, &settings).unwrap(), 1e-5, |pixel| {
            let x = on_wall(&camera, pixel).x;
            let clear = (x - dark.start).abs() > 0.02 && (x - dark.end).abs() > 0.02;
            clear.then(|| Vector3::repeat(f64::from(!dark.contains(&x))))
        });
    }
}

#[test]
fn a_map_that_is_drawn_over_an_earlier_one_keeps_nothing_of_that() {
    let point = Light::point(Point3::new(0.0, 0.0, 5.0), Rgb::WHITE * 20.0).unwrap();
    let lights = Some(vec![Light::directional(Vector3::z(), Rgb::WHITE).unwrap(), point]);
    let settings = Settings { lights, shadows: true, ..settings() };
    let camera = camera([0.0, 0.0, 3.0]);

    // The wall is in no map, so their tiles go from blank to used and back. Two posts hold the bounds still.
    let mut scene = Scene::default();
    scene.add(shapes::quad(4.0, 4.0).unwrap(), white()).casts_shadows = false;
    for place in [[-2.0, -2.0, 0.0], [2.0, 2.0, 1.0], [0.0; 3]] {
        scene.add(shapes::quad(0.6, 0.6).unwrap(), white()).place(place.into(), Vector3::zeros(), 1.0);
    }

    let mut renderer = Renderer::new();
    for x in [-0.8, 0.8, 0.0, 0.0001, -0.8] {
        scene.objects[3].place([x, 0.5, 0.5].into(), Vector3::zeros(), 1.0);
        let fresh = render(&scene, &camera, &settings);
        assert!(renderer.render(&scene, &camera, &settings).unwrap().linear == fresh.linear, "at {x}");
        let unshadowed = render(&scene, &camera, &Settings { shadows: false, ..settings.clone() });
        assert!(fresh.linear != unshadowed.linear, "no shadow at {x}");
    }
}

#[test]
fn the_ground_shadow_lies_under_what_stands_on_the_ground() {
    for up in [Axis::X, Axis::Y, Axis::Z] {
        let place = |x: f64, y: f64, z: f64| Point3::from(up.from_y_up() * Vector3::new(x, y, z));
        let mut scene = Scene { up, ..Scene::default() };
        for center in [place(-1.0, 0.5, -1.0), place(1.0, 0.5, 1.0), place(1.0, 0.5, -1.0)] {
            scene.add(shapes::cube(1.0).unwrap(), white()).place(center, Vector3::zeros(), 1.0);
        }
        let camera =
            Camera::look_at(place(0.0, 9.0, 0.0), Point3::origin(), up, Lens::Orthographic { height: 6.0 })
                .unwrap();
        for environment_shadows in
            [EnvironmentShadows::Off, EnvironmentShadows::Fast, EnvironmentShadows::Fine]
        {
            let environment = Surroundings::Studio;
            let frame = render(
                &scene,
                &camera,
                &Settings { ground_shadow: true, environment, environment_shadows, ..settings() },
            );
            let alpha = |x: f64, z: f64| {
                let seen = camera.pose.inverse_transform_point(&place(x, 0.0, z)) / 6.0 * f64::from(SIDE);
                frame.linear[((24.0 - seen.y) as u32 * SIDE + (24.0 + seen.x) as u32) as usize][3]
            };
            let between_cubes = alpha(0.0, -1.0).min(alpha(1.0, 0.0));
            let case = format!("{up:?}, {environment_shadows:?}: {between_cubes}, {}", alpha(-1.3, 1.3));
            assert!((0.1..0.7).contains(&between_cubes) && alpha(-1.3, 1.3) < between_cubes / 3.0, "{case}");
            assert!(
                alpha(2.8, 2.8) == 0.0 && frame.ids.iter().filter(|&&id| id > 0).count() == 3 * 64,
                "{case}"
            );
        }
    }
}

#[test]
fn a_small_object_on_a_vast_floor_keeps_the_shadow_that_it_has_on_a_small_one() {
    let toward = Vector3::new(1.0, 1.5, -0.8);
    let camera = Camera::look_at([1.5, 1.2, 4.0].into(), Point3::origin(), Axis::Y, Lens::default()).unwrap();
    let sun = Light::directional(toward, Rgb::WHITE).unwrap();
    let far_lamp = Light::point((toward * 150.0).into(), Rgb::splat(87525.0)).unwrap();
    let far_spot = Light::spot((toward * 150.0).into(), -toward, [0.8, 0.9], far_lamp.intensity()).unwrap();
    for light in [sun, far_lamp, far_spot] {
        let [small, vast] = [4.0, 1000.0].map(|side| {
            let mut scene = Scene::default();
            let floor = scene.add(shapes::quad(side, side).unwrap(), white());
            floor.place([0.0, -0.5, 0.0].into(), Vector3::x() * -std::f64::consts::FRAC_PI_2, 1.0);
            scene.add(shapes::cube(1.0).unwrap(), white());
            render(
                &scene,
                &camera,
                &Settings { size: [256; 2], lights: Some(vec![light]), shadows: true, ..settings() },
            )
        });
        let shared: Vec<_> = (0..256 * 256).filter(|&pixel| small.ids[pixel] != 0).collect();
        let differs = |pixel: usize| (rgb(&small, pixel).x - rgb(&vast, pixel).x).abs() > 0.25;
        let in_shadow =
            shared.iter().filter(|&&pixel| small.ids[pixel] == 1 && rgb(&small, pixel).x < 0.1).count();
        let wrong = shared.iter().filter(|&&pixel| differs(pixel)).count();
        assert!(in_shadow > 1000 && wrong < in_shadow / 5, "{light:?}: {wrong} of {in_shadow}");
        assert!(!shared.iter().any(|&pixel| small.ids[pixel] == 2 && differs(pixel)), "{light:?}");
    }
}
