//! Objects in the way of the environment's light.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use rastrum::EnvironmentShadows::{self, Fast, Fine, Off};
use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::scene::Appearance;
use rastrum::shader::*;
use rastrum::shading::{AlphaMode, ColorInput, EnvironmentLight, ScaledMap};
use rastrum::texture::EnvironmentMap;
use rastrum::{
    Antialiasing, Axis, Calibration, Camera, Distortion, Frame, Lens, Material, Outputs, Renderer, Scene,
    Settings, Surroundings,
};

use super::{FOV, camera, render, settings};

const SIDE: u32 = 192;

fn under(sky: impl Fn(u32, u32) -> f32, environment_shadows: EnvironmentShadows) -> Settings {
    let map = Texture::from_fn(128, 64, |x, y| Rgb::splat(sky(x, y)).opaque()).unwrap();
    let light = EnvironmentLight::new(EnvironmentMap::LatLong(map)).unwrap();
    Settings {
        size: [SIDE; 2],
        environment: Surroundings::Map(Arc::new(light)),
        environment_shadows,
        ..settings()
    }
}

fn even(shadows: EnvironmentShadows) -> Settings {
    under(|_, _| 1.0, shadows)
}

fn matte(albedo: f32) -> Material {
    Material {
        reflectance: Reflectance::Lambert,
        base_color: Rgb::splat(albedo).into(),
        ..Material::default()
    }
}

/// A floor at y = 0, and a ball of radius 0.5 over its middle.
fn ball_over_floor(floor: impl Into<Appearance>, ball: Material, height: f64) -> Scene {
    let mut scene = Scene::default();
    scene.add(shapes::plane(5.0, 5.0, 1, 1).unwrap(), floor);
    scene.add(shapes::icosphere(0.5, 4).unwrap(), ball).place(
        [0.0, height, 0.0].into(),
        Vector3::zeros(),
        1.0,
    );
    scene
}

/// The light of the pixel in which a point shows.
fn seen_at(frame: &Frame, camera: &Camera, point: [f64; 3]) -> Rgb {
    let seen = camera.pose.inverse_transform_point(&Point3::from(point));
    let [x, y] = [seen.x, -seen.y]
        .map(|across| (across / -seen.z / libm::tan(FOV / 2.0) + 1.0) * f64::from(SIDE) / 2.0);
    let [r, g, b, _] = frame.linear[y as usize * SIDE as usize + x as usize];
    Rgb::new(r, g, b)
}

fn drawn(frame: &Frame) -> impl Iterator<Item = f32> {
    frame.linear.iter().zip(&frame.ids).filter(|(_, id)| **id > 0).map(|(light, _)| light[1])
}

#[test]
fn nothing_convex_shadows_itself() {
    for mesh in [shapes::icosphere(1.0, 4), shapes::cube(1.3), shapes::plane(4.0, 4.0, 1, 1)] {
        let mut scene = Scene::default();
        scene.add(mesh.unwrap(), matte(0.2));
        for shadows in [Fast, Fine] {
            let frame = render(&scene, &camera([2.0, 1.0, 3.0]), &even(shadows));
            let shaded = drawn(&frame).filter(|light| (light / 0.2 - 1.0).abs() > 0.02).count();
            assert!(shaded * 100 < drawn(&frame).count(), "{shadows:?}: {shaded} pixels");
        }
    }
}

#[test]
fn a_black_ball_hides_its_share_of_the_sky() {
    let camera = camera([0.0, 2.5, 4.0]);
    // A camera does not see the ball's underside, nor that it is black.
    for (shadows, share_missed) in [(Fine, 0.0), (Fast, 0.4)] {
        let frame = render(&ball_over_floor(matte(0.1), matte(0.0), 0.5), &camera, &even(shadows));
        for x in [0.6, 0.8, 1.0, 1.5] {
            // A ball above the horizon hides the share (r/d)² · cos θ.
            let hidden = 0.125 / libm::pow(libm::hypot(x, 0.5), 3.0);
            let share = f64::from(seen_at(&frame, &camera, [x, 0.0, 0.0]).g) / 0.1;
            assert!(
                (1.0 - hidden - share).abs() < 0.03 + hidden * share_missed,
                "{shadows:?} at {x}: {share}, not {}",
                1.0 - hidden
            );
        }
    }
}

/// The mean light of the pixels whose points in the world are chosen.
fn mean_where(frame: &Frame, is_chosen: impl Fn([f32; 3]) -> bool) -> f64 {
    let pixels = frame.linear.iter().zip(&frame.positions).filter(|(_, point)| is_chosen(**point));
    let lights: Vec<_> = pixels.map(|(light, _)| f64::from(light[1])).collect();
    assert!(lights.len() >= 10, "{}", lights.len());
    lights.iter().sum::<f64>() / lights.len() as f64
}

/// An endless wall whose top stands at the angle θ hides the share (1 − cos θ) / 2 of an even light.
fn hidden_by_wall(distance: f64, height: f64) -> f64 {
    (1.0 - distance / libm::hypot(distance, height)) / 2.0
}

fn with_positions(settings: Settings) -> Settings {
    Settings { outputs: Outputs { positions: true, ..settings.outputs }, ..settings }
}

#[test]
fn a_step_hides_most_of_its_share_of_the_sky_wherever_it_stands_in_a_wide_picture() {
    let lens = Lens::Perspective { fov: 100.0_f64.to_radians() };
    let camera = Camera::look_at([0.0, 0.0, 4.0].into(), Point3::origin(), Axis::Y, lens).unwrap();
    for step in [0.0, 1.0, 2.0, 3.0] {
        let mut scene = Scene::default();
        scene.add(shapes::quad(30.0, 30.0).unwrap(), matte(0.01));
        let riser = scene.add(shapes::quad(1.0, 30.0).unwrap(), matte(0.0));
        riser.place([step, 0.0, 0.5].into(), Vector3::y() * -FRAC_PI_2, 1.0);
        let tread = scene.add(shapes::quad(4.0, 30.0).unwrap(), matte(0.0));
        tread.place([step + 2.0, 0.0, 1.0].into(), Vector3::zeros(), 1.0);
        let frame = render(&scene, &camera, &with_positions(even(Fast)));

        for gap in [0.5, 1.0] {
            let hidden = hidden_by_wall(gap, 1.0);
            let is_there = |[x, y, _]: [f32; 3]| (f64::from(x) - step + gap).abs() < 0.05 && y.abs() < 0.5;
            let found = 1.0 - mean_where(&frame, is_there) / 0.01;
            // Taps lie far apart, and so miss the very edge.
            assert!((0.55..1.1).contains(&(found / hidden)), "{gap} from {step}: {found}, not {hidden}");
        }
    }
}

#[test]
fn a_wall_darkens_a_mirror_only_where_it_shows_in_it() {
    let mut scene = Scene::default();
    scene.add(shapes::plane(8.0, 8.0, 1, 1).unwrap(), Material::pbr(Rgb::splat(0.1), 1.0, 0.0));
    scene.add(shapes::quad(8.0, 1.2).unwrap(), matte(0.0)).place(
        [0.0, 0.6, -2.0].into(),
        Vector3::zeros(),
        1.0,
    );
    let camera = camera([0.0, 2.0, 4.0]);
    let [open, shaded] = [Off, Fast].map(|shadows| render(&scene, &camera, &even(shadows)));
    for z in [-1.5, -1.2, 1.5, 1.8] {
        let height_at_wall = 2.0 * (z + 2.0) / (4.0 - z);
        let expected = f32::from(height_at_wall > 1.2);
        let share = seen_at(&shaded, &camera, [0.0, 0.0, z]).g / seen_at(&open, &camera, [0.0, 0.0, z]).g;
        assert!((share - expected).abs() < 0.25, "at {z}: {share}");
    }
}

/// The irradiance over π along a side of an endless, right-angled groove in an even light, from its bottom up.
fn light_in_groove(albedo: f64) -> [f64; 100] {
    let place = |strip: usize| (strip as f64 + 0.5) / 100.0;
    let bounce = |light: [f64; 100], _: i32| -> [f64; 100] {
        std::array::from_fn(|strip| {
            let x = place(strip);
            let share =
                |other| hidden_by_wall(x, place(other) + 0.005) - hidden_by_wall(x, place(other) - 0.005);
            1.0 + (0..100).map(|other| share(other) * (albedo * light[other] - 1.0)).sum::<f64>()
        })
    };
    (0..20).fold([1.0; 100], bounce)
}

#[test]
fn a_grey_groove_is_as_bright_as_all_its_bounces_make_it() {
    for albedo in [0.2, 0.5, 0.8] {
        let mut scene = Scene::default();
        for side in [-1.0, 1.0] {
            let middle = Point3::new(side, 0.0, 1.0) * 0.125_f64.sqrt();
            let inward = Vector3::y() * -side * FRAC_PI_2 / 2.0;
            scene.add(shapes::quad(1.0, 30.0).unwrap(), matte(albedo)).place(middle, inward, 1.0);
        }
        let frame = render(&scene, &camera([0.0, 0.0, 4.0]), &with_positions(even(Fast)));

        let expected = light_in_groove(albedo.into());
        for strip in [25, 50, 75] {
            let is_there = |[x, y, z]: [f32; 3]| {
                (libm::hypotf(x, z) * 100.0 - strip as f32).abs() < 2.0 && y.abs() < 0.3
            };
            let found = mean_where(&frame, is_there) / f64::from(albedo);
            assert!(
                (found - expected[strip]).abs() < 0.07,
                "{albedo} at {strip}: {found}, not {}",
                expected[strip]
            );
        }
    }
}

/// A mask that cuts nothing changes no surface, but gives the horizons a pass of their own.
fn ball_with_horizons(from_frame: bool) -> Scene {
    let alpha_mode = if from_frame { AlphaMode::Opaque } else { AlphaMode::Mask(0.5) };
    ball_over_floor(matte(0.5), Material { alpha_mode, ..matte(0.1) }, 0.5)
}

#[test]
fn horizons_from_the_frame_s_own_depths_are_like_those_from_a_pass() {
    let camera = camera([0.0, 2.0, 4.0]);
    let distance = |ours: &Frame, theirs: &Frame| -> f32 {
        ours.linear.iter().zip(&theirs.linear).map(|(ours, theirs)| (ours[1] - theirs[1]).abs()).sum()
    };
    for (size, antialiasing) in [([192, 192], Antialiasing::Msaa4), ([191, 131], Antialiasing::None)] {
        let [shared, apart, open] =
            [(true, Fast), (false, Fast), (true, Off)].map(|(from_frame, shadows)| {
                render(
                    &ball_with_horizons(from_frame),
                    &camera,
                    &Settings { size, antialiasing, ..even(shadows) },
                )
            });
        let share = distance(&shared, &apart) / distance(&open, &apart);
        assert!(share > 0.0 && share < 0.1, "{size:?}: {share}");
    }
}

#[test]
fn a_renderer_keeps_nothing_of_earlier_horizons() {
    let mut renderer = Renderer::new();
    // From afar the lower tiles are blank, and from nearby they are not.
    let steps = [(false, 192, 9.0), (true, 192, 3.0), (false, 192, 9.0), (true, 70, 4.0), (true, 192, 9.0)];
    for (from_frame, side, distance) in steps {
        let scene = ball_with_horizons(from_frame);
        let camera = camera([0.0, 2.0, distance]);
        let settings = Settings { size: [side; 2], ..even(Fast) };
        assert!(*renderer.render(&scene, &camera, &settings).unwrap() == render(&scene, &camera, &settings));
    }
}

#[test]
fn white_things_give_back_all_that_they_block() {
    for shadows in [Fast, Fine] {
        let frame =
            render(&ball_over_floor(matte(1.0), matte(1.0), 0.5), &camera([0.0, 2.0, 4.0]), &even(shadows));
        let worst = drawn(&frame).map(|light| (light - 1.0).abs()).fold(0.0, f32::max);
        assert!(worst < 0.04, "{shadows:?}: {worst}");
    }
}

#[test]
fn what_floats_far_before_a_wall_has_no_halo() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(30.0, 30.0).unwrap(), matte(0.2)).place(
        [0.0, 0.0, -20.0].into(),
        Vector3::zeros(),
        1.0,
    );
    scene.add(shapes::icosphere(0.3, 4).unwrap(), matte(0.2));
    let frame = render(&scene, &camera([0.0, 0.0, 4.0]), &even(Fast));
    let wall = frame.linear.iter().zip(&frame.ids).filter(|(_, id)| **id == 1);
    assert!(wall.map(|(light, _)| light[1]).fold(1.0, f32::min) > 0.2 * 0.98);
}

#[test]
fn a_closed_room_stays_lit_and_its_corners_show() {
    let mut scene = Scene::default();
    scene.add(shapes::cube(4.0).unwrap(), Material { double_sided: true, ..matte(0.5) });
    let frame = render(&scene, &camera([1.5, 1.0, 1.8]), &even(Fast));
    let mean = drawn(&frame).sum::<f32>() / (SIDE * SIDE) as f32;
    assert!(mean > 0.5 * 0.75 && drawn(&frame).fold(1.0, f32::min) < mean * 0.8, "{mean}");
}

#[test]
fn shade_holds_still_while_the_camera_turns() {
    let scene = ball_over_floor(matte(0.5), matte(0.5), 0.5);
    let settings = even(Fast);
    let shades: Vec<_> = (0..24)
        .map(|step| {
            let angle = f64::from(step) * 0.01;
            let camera = camera([4.0 * libm::sin(angle), 2.5, 4.0 * libm::cos(angle)]);
            seen_at(&render(&scene, &camera, &settings), &camera, [0.8, 0.0, 0.0]).g / 0.5
        })
        .collect();
    assert!(shades[0] < 0.97 && shades.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01), "{shades:?}");
}

#[test]
fn ambient_light_keeps_its_formula() {
    let scene = ball_over_floor(matte(0.5), matte(0.5), 0.5);
    let settings = Settings { ambient: Rgb::WHITE, environment_intensity: 0.0, ..even(Fine) };
    assert!(drawn(&render(&scene, &camera([0.0, 2.0, 4.0]), &settings)).all(|light| light == 0.5));
}

#[test]
fn a_sun_casts_its_shadow_away_from_itself_and_glass_tints_it() {
    // It stands 45° above +x.
    let sun = |x, y| if (63..65).contains(&x) && (15..17).contains(&y) { 1000.0 } else { 0.0 };
    let camera = camera([0.0, 3.0, 4.0]);
    let lit = |ball: Material, shadows, x| {
        let frame = render(&ball_over_floor(matte(0.05), ball, 1.0), &camera, &under(sun, shadows));
        seen_at(&frame, &camera, [x, 0.0, 0.0])
    };
    let open = lit(matte(0.0), Off, -1.0).g;
    assert!(lit(matte(0.0), Fine, -1.0).g < open * 0.02 && lit(matte(0.0), Fine, 1.0).g > open * 0.98);

    // The light passes two walls, and each reflects 4%.
    let red = Material {
        transmission: 1.0.into(),
        double_sided: true,
        ..Material::pbr(Rgb::new(1.0, 0.5, 0.0), 0.0, 0.0)
    };
    let tinted = lit(red, Fine, -1.0) / open;
    assert!((tinted - Rgb::new(1.0, 0.25, 0.0) * 0.92).abs().peak() < 0.04, "{tinted:?}");
}

#[test]
fn a_mirror_shows_what_stands_on_it() {
    let mirror = Material::pbr(Rgb::WHITE, 1.0, 0.0);
    let red = Material { base_color: Rgb::new(0.5, 0.0, 0.0).into(), ..matte(0.0) };
    let camera = camera([0.0, 2.0, 4.0]);
    let frame = render(&ball_over_floor(mirror, red, 0.5), &camera, &even(Fine));
    let image = seen_at(&frame, &camera, [0.0, -0.5, 0.0]);
    assert!((image - Rgb::new(0.5, 0.0, 0.0)).abs().peak() < 0.2, "{image:?}");
    assert!(seen_at(&frame, &camera, [1.5, 0.0, 1.0]).g > 0.95);
}

#[test]
fn sky_maps_are_kept_until_the_scene_or_its_light_changes() {
    let mut scene = ball_over_floor(matte(0.5), matte(0.5), 0.5);
    let mut settings = Settings { size: [32; 2], ..even(Fine) };
    let mut renderer = Renderer::new();
    let mut draws_maps = |scene: &Scene, settings: &Settings, x| {
        let before = renderer.shadow_maps_drawn();
        let frame = renderer.render(scene, &camera([x, 2.0, 4.0]), settings).unwrap();
        assert!(*frame == render(scene, &camera([x, 2.0, 4.0]), settings));
        renderer.shadow_maps_drawn() > before
    };
    assert!(draws_maps(&scene, &settings, 0.0) && !draws_maps(&scene, &settings, 1.0));

    scene.objects[1].appearance = matte(0.9).into();
    assert!(draws_maps(&scene, &settings, 1.0));
    settings.environment_rotation = 1.0;
    assert!(draws_maps(&scene, &settings, 1.0));
    scene.objects[1].place([1.0, 0.5, 0.0].into(), Vector3::zeros(), 1.0);
    assert!(draws_maps(&scene, &settings, 1.0) && !draws_maps(&scene, &settings, 2.0));
}

#[test]
fn a_sky_of_any_colour_is_blocked_alike() {
    let scene = ball_over_floor(matte(0.5), matte(0.5), 0.5);
    let camera = camera([0.0, 3.0, 4.0]);
    let beside_the_ball = |color: Rgb| {
        let map = Texture::from_fn(128, 64, |_, _| color.opaque()).unwrap();
        let light = EnvironmentLight::new(EnvironmentMap::LatLong(map)).unwrap();
        let settings = Settings { environment: Surroundings::Map(Arc::new(light)), ..even(Fast) };
        seen_at(&render(&scene, &camera, &settings), &camera, [0.6, 0.0, 0.0]).r
    };
    let under_white = beside_the_ball(Rgb::WHITE);
    assert!(under_white < 0.48, "{under_white}");
    assert!((beside_the_ball(Rgb::new(1.0, 0.0, 0.0)) - under_white).abs() < 0.003);
}

#[test]
fn what_casts_no_shadows_leaves_the_floor_lit() {
    let mut scene = ball_over_floor(matte(0.5), matte(0.0), 0.5);
    scene.objects[1].casts_shadows = false;
    let camera = camera([0.0, 3.0, 4.0]);
    for shadows in [Fast, Fine] {
        let light = seen_at(&render(&scene, &camera, &even(shadows)), &camera, [0.7, 0.0, 0.0]).r;
        assert!((light - 0.5).abs() < 0.005, "{shadows:?}: {light}");
    }
}

#[test]
fn what_casts_no_shadows_is_shaded_all_the_same() {
    let mut scene = ball_over_floor(matte(0.2), matte(0.2), 0.5);
    let camera = camera([0.0, 3.0, 4.0]);
    let beside_the_ball =
        |scene: &Scene| seen_at(&render(scene, &camera, &even(Fast)), &camera, [0.7, 0.0, 0.0]).r;
    let expected = beside_the_ball(&scene);
    scene.objects[0].casts_shadows = false;
    assert!(expected < 0.188 && (beside_the_ball(&scene) - expected).abs() < 0.004, "{expected}");
}

#[test]
fn a_black_sky_gives_no_light_and_leaves_the_shadow_on_the_ground() {
    let mut scene = Scene::default();
    scene.add(shapes::torus_knot(0.8, 0.3, (2, 3), 64, 12).unwrap(), matte(0.8));
    let camera = camera([0.0, 3.0, 4.0]);
    let on_the_ground = |settings| render(&scene, &camera, &Settings { ground_shadow: true, ..settings });
    for shadows in [Fast, Fine] {
        let frame = on_the_ground(under(|_, _| 0.0, shadows));
        assert!(
            frame.linear.iter().all(|light| light[..3] == [0.0; 3] && light[3].is_finite()),
            "{shadows:?}"
        );
    }
    assert!(
        on_the_ground(under(|_, _| 0.0, Fast)) == on_the_ground(Settings { size: [SIDE; 2], ..settings() })
    );
}

#[test]
fn a_white_floor_lights_the_underside_of_what_stands_on_it() {
    // Only the upper half of the sky shines, so the floor shows 1, and a surface that faces the horizon gets ½ from each.
    let mut scene = Scene::default();
    scene.add(shapes::plane(40.0, 40.0, 1, 1).unwrap(), matte(1.0));
    scene.add(shapes::cube(1.0).unwrap(), matte(1.0)).place([0.0, 0.5, 0.0].into(), Vector3::zeros(), 1.0);
    let camera = camera([0.0, 2.5, 4.0]);
    let side = |shadows| {
        seen_at(&render(&scene, &camera, &under(|_, y| f32::from(y < 32), shadows)), &camera, [0.0, 0.3, 0.5])
            .g
    };
    assert!((side(Off) - 0.5).abs() < 0.02 && (0.7..1.0).contains(&side(Fast)), "{}", side(Fast));
}

#[test]
fn a_black_floor_gives_less_back_than_the_white_box_on_it_would() {
    let camera = camera([0.0, 2.5, 4.0]);
    let [on_white, on_black] = [1.0, 0.0].map(|floor| {
        let mut scene = Scene::default();
        scene.add(shapes::plane(40.0, 40.0, 1, 1).unwrap(), matte(floor));
        scene.add(shapes::cube(1.0).unwrap(), matte(1.0)).place(
            [0.0, 0.5, 0.0].into(),
            Vector3::zeros(),
            1.0,
        );
        // The floor has the area 1600, and three sides of the box have 3.
        let mean = scene.mean_albedo(Default::default()).unwrap();
        assert!((mean.g - (floor * 1600.0 + 3.0) / 1603.0).abs() < 1e-6);
        seen_at(&render(&scene, &camera, &even(Fast)), &camera, [0.0, 0.3, 0.5]).g
    });
    // The black floor hides half of the side's sky.
    assert!((on_white - 1.0).abs() < 0.04 && (0.5..0.8).contains(&on_black), "{on_white}, {on_black}");
}

#[test]
fn an_occlusion_map_that_knows_of_the_same_blockers_changes_nothing() {
    let camera = camera([0.0, 3.0, 4.0]);
    for shadows in [Fast, Fine] {
        let [beside, far_off] = [0.6, 1.9].map(|x| {
            [1.0, 0.9].map(|open: f32| {
                let map = Texture::from_fn(1, 1, |_, _| Rgb::splat(open).opaque()).unwrap();
                let floor = Material { occlusion: Some(ScaledMap::new(map, 1.0)), ..matte(0.5) };
                let frame = render(&ball_over_floor(floor, matte(0.5), 0.5), &camera, &even(shadows));
                seen_at(&frame, &camera, [x, 0.0, 0.0]).g
            })
        });
        assert!((beside[0] - beside[1]).abs() < 1e-3, "{shadows:?}: {beside:?}");
        assert!((far_off[1] - 0.45).abs() < 0.01, "{shadows:?}: {far_off:?}");
    }
}

/// Where a surface's opacity comes from.
#[derive(Clone, Copy, Debug)]
enum Source {
    Factor,
    Map,
    Vertices,
}

/// The share of its light that the floor loses round a black, translucent ball.
fn hidden_by_veil(alpha: f32, source: Source, shadows: EnvironmentShadows) -> f64 {
    let color = Rgb::BLACK.with_alpha(alpha);
    let mut veil = Material { alpha_mode: AlphaMode::Blend, ..matte(0.0) };
    let mut ball = shapes::icosphere(0.5, 4).unwrap();
    match source {
        Source::Factor => veil.opacity.factor = alpha,
        Source::Map => veil.base_color = ColorInput::mapped(Texture::from_fn(1, 1, |_, _| color).unwrap()),
        Source::Vertices => {
            let colors = vec![color.to_array().into(); ball.positions().len()];
            ball = ball.with_colors(colors).unwrap();
        }
    }
    let mut scene = ball_over_floor(matte(0.5), veil, 0.5);
    scene.objects[1].mesh = ball.into();

    // From above, the ball covers none of that ring of floor.
    let frame = render(&scene, &camera([0.0, 5.0, 0.1]), &with_positions(even(shadows)));
    1.0 - mean_where(&frame, |[x, _, z]| (0.65..0.75).contains(&libm::hypotf(x, z))) / 0.5
}

#[test]
fn the_faint_part_of_a_blended_surface_is_no_horizon() {
    for source in [Source::Factor, Source::Map, Source::Vertices] {
        assert!(hidden_by_veil(0.1, source, Fast).abs() < 0.01, "{source:?}");
        assert!(hidden_by_veil(0.9, source, Fast) > 0.06, "{source:?}");
    }
}

#[test]
fn a_blended_surface_blocks_the_sky_maps_by_its_opacity() {
    let solid = hidden_by_veil(1.0, Source::Factor, Fine);
    assert!(solid > 0.15);
    for source in [Source::Factor, Source::Map, Source::Vertices] {
        for alpha in [0.0, 0.3, 0.7] {
            let share = hidden_by_veil(alpha, source, Fine) / solid;
            assert!((share - f64::from(alpha)).abs() < 0.07, "{source:?}: {share} for {alpha}");
        }
    }
}

/// Half of the irradiance in red, the light from the mirror direction in green, and that from straight on in blue.
struct Meter;

impl SimpleShader for Meter {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let PlainVaryings { position, normal } = fragment.varyings();
        let mirrored = (-position).reflect(normal.normalize());
        let matt = fragment.irradiance(normal).r * 0.5;
        Rgb::new(matt, fragment.radiance(mirrored, 0.0.into()).g, fragment.radiance(position, 0.0.into()).b)
            .opaque()
    }
}

#[test]
fn a_shader_of_one_s_own_gets_the_same_shade() {
    let camera = camera([0.0, 2.0, 4.0]);
    // Horizons know neither a blocker's underside nor its colour, so they only dim a mirror.
    for (shadows, brightest_image) in [(Fast, 0.97), (Fine, 0.5)] {
        let seen = |floor: Appearance, point| {
            seen_at(
                &render(&ball_over_floor(floor, matte(0.0), 0.5), &camera, &even(shadows)),
                &camera,
                point,
            )
        };
        let meter = || Program::new(PlainVertexShader, Meter).into();
        let expected = seen(matte(0.5).into(), [0.6, 0.0, 0.0]).r;
        let beside = seen(meter(), [0.6, 0.0, 0.0]);
        assert!(
            expected < 0.45 && (beside.r - expected).abs() < 0.005,
            "{shadows:?}: {beside:?}, {expected}"
        );

        let image = seen(meter(), [0.0, -0.5, 0.0]);
        assert!(image.g < brightest_image && (image.b - 1.0).abs() < 1e-3, "{shadows:?}: {image:?}");
    }
}

#[test]
fn wide_lenses_show_the_same_shade_on_materials_on_shaders_and_on_the_ground() {
    let middle = f64::from(SIDE) / 2.0 - 0.5;
    let distortion = Distortion::Fisheye([0.0; 4]);
    let fisheye = Calibration { focal: [70.0; 2], principal: [middle; 2], skew: 0.0, distortion };
    let mut ball = ball_over_floor(matte(0.5), matte(0.0), 0.5);
    ball.objects.remove(0);

    for lens in [fisheye.into(), Lens::Panorama] {
        // The ball is far off the view axis.
        let camera = Camera::look_at([0.0, 1.2, 1.5].into(), [1.5, 0.5, 0.5].into(), Axis::Y, lens).unwrap();
        for (shadows, share_missed) in [(Fine, 0.05), (Fast, 0.6)] {
            let outputs = Outputs { positions: true, ..settings().outputs };
            let settings = Settings { outputs, ..even(shadows) };
            let over =
                |floor: Appearance| render(&ball_over_floor(floor, matte(0.0), 0.5), &camera, &settings);
            let built_in = over(matte(0.5).into());
            let own = over(Program::new(PlainVertexShader, Meter).into());
            let ground = render(&ball, &camera, &Settings { ground_shadow: true, ..settings.clone() });

            let floor = || (0..built_in.ids.len()).filter(|&index| built_in.ids[index] == 1);
            // A rounding error may move a lookup to the next texel of a sky map.
            let differs = |&index: &usize| (own.linear[index][0] - built_in.linear[index][0]).abs() > 0.005;
            let different = floor().filter(differs).count();
            assert!(different * 100 < floor().count(), "{lens:?}, {shadows:?}: {different} pixels");

            let mut hidden = 0.0;
            let mut darkness = 0.0;
            for index in floor() {
                // The ground's shadow is whole under the ball's box, and ends a fifth of its width beyond.
                let [x, _, z] = built_in.positions[index];
                let aside = x.abs().max(z.abs());
                if aside < 0.5 {
                    hidden += 0.125 / libm::powf(x * x + z * z + 0.25, 1.5);
                    darkness += ground.linear[index][3] / 0.8;
                } else if aside > 0.71 {
                    assert_eq!(ground.linear[index][3], 0.0, "{lens:?}, {shadows:?} at {x}, {z}");
                }
            }
            assert!(hidden > 20.0, "{hidden}");
            assert!(
                (darkness / hidden - 1.0).abs() < share_missed,
                "{lens:?}, {shadows:?}: {darkness} of {hidden}"
            );
        }
    }
}

#[test]
fn a_mirror_shows_no_texels_of_the_sky_maps() {
    let mirror = Material::pbr(Rgb::WHITE, 1.0, 0.0);
    let close = camera([0.0, 1.0, 2.0]);
    let frame = render(&ball_over_floor(mirror, matte(0.0), 1.5), &close, &even(Fine));
    let rows = || frame.linear.chunks(SIDE as usize).skip(SIDE as usize / 3);
    let steps = rows().flat_map(|row| row.windows(2)).map(|pair| (pair[0][1] - pair[1][1]).abs());
    let darkest = rows().flatten().map(|light| light[1]).fold(1.0, f32::min);
    let steepest = steps.fold(0.0, f32::max);
    assert!(darkest < 0.7 && steepest < 0.08, "{darkest}, {steepest}");
}

#[test]
fn sky_maps_share_the_memory_limit() {
    // Seen from above they are deep stacks, but the camera looks away. A tile of them takes 13 MB, and may take
    // half of the memory of a map.
    let mut scene = Scene::default();
    let pane =
        Material { transmission: 1.0.into(), double_sided: true, ..Material::pbr(Rgb::WHITE, 0.0, 0.0) };
    let floor = Arc::new(shapes::plane(5.0, 5.0, 1, 1).unwrap());
    for layer in 0..200 {
        scene.add(floor.clone(), pane.clone()).place(
            [0.0, 9.0 + f64::from(layer) * 1e-3, 9.0].into(),
            Vector3::zeros(),
            1.0,
        );
    }
    let outcome = |shadows, mebibytes: u64| {
        let settings = Settings { memory: mebibytes << 20, ..even(shadows) };
        Renderer::new()
            .render(&scene, &camera([0.0, 0.0, 4.0]), &settings)
            .map(|_| ())
            .map_err(|error| error.to_string())
    };
    assert_eq!((outcome(Fast, 64), outcome(Fine, 256)), (Ok(()), Ok(())));
    assert!(outcome(Fine, 64).unwrap_err().contains("memory limit"));
}
