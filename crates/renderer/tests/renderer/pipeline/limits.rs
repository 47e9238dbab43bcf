//! The limits on a frame's memory and work.

use std::sync::Arc;

use rastrum::nalgebra::Point3;
use rastrum::shading::AlphaMode;
use rastrum::{Error, Light, Material, Mesh, Outputs, Renderer, Rgb, Scene, Settings};

use super::{aliased, camera_at, render, triangle, two_sided};

/// It fills the picture from `camera_at(1.0)`.
const WALL: [[f32; 3]; 3] = [[-9.0, -9.0, 0.0], [29.0, -9.0, 0.0], [-9.0, 29.0, 0.0]];

fn veil() -> Material {
    Material { alpha_mode: AlphaMode::Blend, opacity: 0.01.into(), ..two_sided(Rgb::WHITE) }
}

fn walls(count: usize, material: Material) -> Scene {
    let mut scene = Scene::default();
    scene.add(
        Mesh::from_triangles(WALL.map(Point3::from).to_vec(), vec![[0, 1, 2]; count]).unwrap(),
        material,
    );
    scene
}

/// The same on one thread and on three, after which the renderer must still work.
fn refusal(scene: &Scene, settings: &Settings) -> Option<String> {
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut renderer = Renderer::new();
            let error = renderer.render(scene, &camera_at(1.0), settings).err();
            let after = renderer.render(&walls(2, veil()), &camera_at(1.0), &aliased(70)).unwrap();
            assert!(after.color.iter().all(|pixel| pixel[3] == 5));
            error.as_ref().map(Error::to_string)
        })
    });
    assert_eq!(one, three);
    one
}

#[test]
fn hundreds_of_coplanar_layers_all_blend() {
    // Each is the same plane from other corners, so that their depths differ only by rounding.
    let mut scene = Scene::default();
    for layer in 0..300 {
        let corners = WALL.map(|[x, y, _]| [x * (1.0 + layer as f32 / 77.0), y]);
        scene.add(triangle(corners.map(|[x, y]| [x, y, 0.01 * x - 0.02 * y])), veil());
    }
    let frame = render(
        &scene,
        &camera_at(1.0),
        &Settings { outputs: Outputs { linear: true, ..Outputs::NONE }, ..aliased(16) },
    );
    let expected = 1.0 - libm::powf(0.99, 300.0);
    assert!(frame.linear.iter().all(|pixel| (pixel[3] - expected).abs() < 1e-4));
}

#[test]
fn layers_and_bins_count_against_the_memory_limit() {
    let settings = Settings { memory: 32 << 20, ..aliased(128) };
    let message = "drawing it needs more than the 32 MiB that are left of the memory limit";
    // On three threads, these take turns.
    assert_eq!(refusal(&walls(100, veil()), &settings), None);
    assert_eq!(refusal(&walls(200, veil()), &settings).unwrap(), message);

    let mesh = Arc::new(triangle(WALL));
    let material = Arc::new(Material::default());
    let mut instances = Scene::default();
    (0..3000).for_each(|_| _ = instances.add(mesh.clone(), material.clone()));
    assert_eq!(refusal(&instances, &Settings { size: [1024; 2], ..settings }).unwrap(), message);
}

#[test]
fn endless_work_is_refused() {
    let large = aliased(1024);
    let mut lamps = walls(100, veil());
    lamps.lights = vec![Light::point(Point3::origin(), Rgb::WHITE).unwrap(); 128];
    let too_many = Settings { lights: Some(vec![lamps.lights[0]; 1025]), ..large.clone() };
    let messages = [
        refusal(&walls(1100, veil()), &large),
        refusal(&walls(33000, Material::default()), &large),
        refusal(&lamps, &large),
        refusal(&lamps, &too_many),
    ];
    insta::assert_snapshot!(messages.map(Option::unwrap).join("\n"), @r"
    part of the picture is covered by more than the limit of 1024 translucent or cut-out surfaces
    part of the picture is covered by more than the limit of 32768 surfaces
    part of the picture is covered by more than the limit of 64 translucent or cut-out surfaces
    the scene has 1025 lights, and the limit is 1024
    ");
}

#[test]
fn endless_overdraw_is_refused_before_its_lists_fill_the_memory() {
    let wall = walls(4096, Material::default()).objects.remove(0);
    let scene = Scene { objects: vec![wall; 10_000], ..Scene::default() };
    let settings = Settings { memory: 256 << 20, ..aliased(1024) };
    let message = "part of the picture is covered by more than the limit of 32768 surfaces";
    assert_eq!(refusal(&scene, &settings).unwrap(), message);
}

#[test]
fn a_raised_flag_interrupts_a_frame() {
    let settings = aliased(64);
    settings.interrupt.raise();
    assert_eq!(refusal(&walls(1, veil()), &settings).unwrap(), "interrupted");
}
