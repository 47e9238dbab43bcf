//! The examples, each against another way to the same picture.

#[path = "../../../examples/bump/shader.rs"]
mod bump;
#[path = "../../../examples/by_hand/stages.rs"]
mod by_hand;
#[path = "../../../examples/mirror/shader.rs"]
mod mirror;
#[path = "../../../examples/outline/shader.rs"]
mod outline;
#[path = "../../../examples/parallax/shader.rs"]
mod parallax;

use rastrum::geometry::{PlainVertexShader, SurfaceVertexShader, shapes};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::{ColorInput, ScaledMap};
use rastrum::texture::Texture;
use rastrum::{Light, Material, Outputs, Program, Reflectance, Rgb, Rgba, Scene, Settings};

use super::{SIDE, assert_same, camera, on_wall, pixels, render, rgb, settings, speckles};

fn sun() -> Light {
    Light::directional([-0.4, 0.7, 0.8].into(), Rgb::splat(2.0)).unwrap()
}

fn sunlit() -> Settings {
    Settings { lights: Some(vec![sun()]), ..settings() }
}

#[test]
fn the_stages_by_hand_match_the_renderer() {
    let mesh = shapes::torus(1.0, 0.45, 24, 12).unwrap();
    let material = Material::pbr(Rgb::WHITE, 0.0, 0.4);
    let mut scene = Scene::default();
    scene.add(mesh.clone(), Material { base_color: ColorInput::mapped(speckles()), ..material.clone() });
    let camera = camera([0.0, 2.5, 3.0]);
    let frame = render(&scene, &camera, &Settings { size: [160; 2], outputs: Outputs::COLOR, ..sunlit() });

    let view = (&camera.pose, &frame.projection.unwrap());
    let by_hand = by_hand::draw(&mesh, (&speckles(), &material), &sun(), view, 160).unwrap();
    let errors = by_hand.pixels().zip(&frame.color).map(|(ours, theirs)| {
        assert_eq!(ours[3], theirs[3]);
        (0..3).map(|channel| ours[channel].abs_diff(theirs[channel])).max().unwrap()
    });
    // Differences between neighbours stand in for derivatives, which moves the mip level a little.
    let errors: Vec<_> = errors.collect();
    assert!(frame.color.iter().filter(|pixel| pixel[0] > 50).count() > 5000);
    assert!(
        errors.iter().filter(|&&error| error > 1).count() < 250,
        "{}",
        errors.iter().filter(|&&error| error > 1).count()
    );
    assert!(errors.iter().all(|&error| error < 8), "{:?}", errors.iter().max());
}

#[test]
fn bumps_by_hand_match_a_bump_map() {
    let bowl = |x: u32, y: u32| (x.abs_diff(128).pow(2) + 2 * y.abs_diff(100).pow(2)) as f32 / 65536.0;
    let heights = Texture::from_fn(256, 256, |x, y| Rgba::splat(bowl(x, y))).unwrap();
    let wall = shapes::quad(6.0, 6.0).unwrap().with_generated_tangents(0).unwrap();
    let color = Rgb::new(0.7, 0.3, 0.1);
    let [mut theirs, mut ours] = [Scene::default(), Scene::default()];
    theirs.add(
        wall.clone(),
        Program::new(SurfaceVertexShader, bump::Bumps { color, heights: heights.clone(), height: 0.5 }),
    );
    ours.add(wall, Material { bump: Some(ScaledMap::new(heights, 3.0)), ..Material::pbr(color, 0.0, 0.5) });

    let camera = camera([0.5, 0.3, 3.0]);
    let frame = render(&theirs, &camera, &sunlit());
    assert_same("bumps", &frame, &render(&ours, &camera, &sunlit()), 5e-3);
    assert!((rgb(&frame, 0) - rgb(&frame, (SIDE * SIDE - 1) as usize)).norm() > 0.1);
}

#[test]
fn parallax_shows_a_sunken_floor_where_it_would_be() {
    let ramp =
        Texture::from_fn(256, 256, |x, y| Rgba::new(x as f32 / 256.0, y as f32 / 256.0, 0.5, 1.0)).unwrap();
    let heights = Texture::from_fn(1, 1, |_, _| Rgba::splat(0.3)).unwrap();
    let wall = shapes::quad(10.0, 10.0).unwrap().with_generated_tangents(0).unwrap();
    let [mut theirs, mut ours] = [Scene::default(), Scene::default()];
    theirs.add(
        wall.clone(),
        Program::new(SurfaceVertexShader, parallax::Parallax { colors: ramp.clone(), heights, depth: 0.1 }),
    );
    let matt = Material {
        reflectance: Reflectance::Lambert,
        base_color: ColorInput::mapped(ramp),
        ..Material::default()
    };
    ours.add(wall, matt).place(Point3::new(0.0, 0.0, -0.7), Vector3::zeros(), 1.0);

    let camera = camera([1.5, 0.8, 3.0]);
    assert_same("parallax", &render(&theirs, &camera, &sunlit()), &render(&ours, &camera, &sunlit()), 2e-3);
}

#[test]
fn a_mirror_shows_what_a_copy_below_it_would() {
    let ball = |scene: &mut Scene, height: f64, color: Rgb| {
        scene.add(shapes::cube(0.8).unwrap(), Material::unlit(color)).place(
            Point3::new(0.4, height, 0.0),
            Vector3::y() * 0.5,
            1.0,
        );
    };
    let color = Rgb::new(0.8, 0.4, 0.2);
    let camera = camera([0.5, 1.5, 3.0]);
    let [mut mirrored, mut doubled] = [Scene::default(), Scene::default()];
    ball(&mut mirrored, 0.7, color);
    ball(&mut doubled, 0.7, color);
    ball(&mut doubled, -0.7, color * 0.5);
    let mirror = mirror::Mirror::new(&mirrored, &camera, &settings(), Rgb::splat(0.5)).unwrap();
    mirrored.add(shapes::plane(9.0, 9.0, 1, 1).unwrap(), Program::new(PlainVertexShader, mirror));

    let [ours, expected] = [mirrored, doubled].map(|scene| render(&scene, &camera, &settings()));
    assert!(expected.ids.iter().filter(|&&id| id == 2).count() > 100);
    assert!(pixels().all(|(index, _)| (rgb(&ours, index) - rgb(&expected, index)).norm() < 1e-4));
}

#[test]
fn the_outline_inks_both_sides_of_an_edge_and_leaves_the_rest() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(1.5, 99.0).unwrap(), Material::unlit(ColorInput::mapped(speckles())));
    let camera = camera([0.0, 0.0, 3.0]);
    let plain = Settings { outputs: Outputs::COLOR, ..settings() };
    let before = render(&scene, &camera, &plain);
    let after = render(
        &scene,
        &camera,
        &Settings { effects: vec![outline::outline(Rgb::new(1.0, 0.0, 0.0))], ..plain },
    );

    let is_inside = |[x, y]: [f64; 2]| on_wall(&camera, [x, y]).x.abs() < 0.75;
    for (index, [x, y]) in pixels() {
        let is_edge = is_inside([x - 1.0, y]) != is_inside([x + 1.0, y]);
        assert_eq!(
            after.color[index],
            if is_edge { [255, 0, 0, 255] } else { before.color[index] },
            "{x}, {y}"
        );
    }
}
