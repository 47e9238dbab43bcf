//! What a GPU keeps from frame to frame, and that it never keeps what has changed.

use rastrum::geometry::{PlainVertexShader, shapes};
use rastrum::nalgebra::Vector3;
use rastrum::shading::ColorInput;
use rastrum::texture::Texture;
use rastrum::{Gpu, Material, Program, Rgb, Rgba, Scene, Settings};
use rayon::prelude::*;

use crate::agreement::{assert_none, faults};
use crate::features::fan;
use crate::printing::Bands;
use crate::{camera, gpu, on, or_skip, render, ring_and_wall, settings};

fn painted(color: Rgba) -> Material {
    Material::unlit(ColorInput::mapped(Texture::from_fn(8, 8, |_, _| color).unwrap()))
}

fn compiled_and_uploaded(gpu: &Gpu) -> (usize, u64) {
    (gpu.counts().pipelines, gpu.counts().uploaded_bytes)
}

#[test]
fn moving_and_new_uniforms_compile_and_upload_nothing() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let mut scene = ring_and_wall();
    scene.objects[1].appearance = painted(Rgba::WHITE).into();
    scene.add(shapes::icosphere(0.5, 2).unwrap(), Program::new(PlainVertexShader, Bands { count: 3.0 }));
    assert_none(&faults(&gpu, "before", &scene, &camera(), &settings()));
    let before = compiled_and_uploaded(&gpu);
    assert!(before.0 > 0 && before.1 > 0);

    scene.objects[0].place([0.3, 0.0, 0.2].into(), Vector3::z() * 0.5, 0.8);
    scene.objects[0].appearance = Material::pbr(Rgb::new(0.0, 1.0, 0.0), 1.0, 0.2).into();
    scene.objects[2].program_mut().unwrap().fragment_mut::<Bands>().unwrap().count = 7.0;
    let camera = camera().turned(&[0.0; 3].into(), scene.up, 0.4);
    assert_none(&faults(
        &gpu,
        "after",
        &scene,
        &camera,
        &Settings { exposure: 1.7, size: [170, 150], ..settings() },
    ));
    assert_eq!(compiled_and_uploaded(&gpu), before);
}

#[test]
fn room_for_many_layers_is_found_once() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let settings = on(&gpu, &settings());
    render(&fan(24), &camera(), &settings).unwrap();
    assert_eq!(gpu.counts().redrawn_bands, 1);

    // A frame's other passes, or other frames, may come between.
    for _ in 0..3 {
        render(&fan(1), &camera(), &settings).unwrap();
        render(&fan(24), &camera(), &settings).unwrap();
    }
    assert_eq!(gpu.counts().redrawn_bands, 1);
}

#[test]
fn objects_out_of_view_are_culled_and_come_back_for_free() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let mut scene = ring_and_wall();
    let [ring, wall] = [0, 1].map(|index| scene.objects[index].mesh.drawn_triangle_count() as u64);
    let settings = Settings { outputs: rastrum::Outputs::DEPTH, ..settings() };
    let mut counts = None;
    for (places, triangles) in [([50.0, 0.0], wall), ([0.0, 50.0], ring), ([0.0, 2.5], ring + wall)] {
        for (object, x) in scene.objects.iter_mut().zip(places) {
            object.place([x, 0.0, 0.0].into(), Vector3::zeros(), 1.0);
        }
        let before = gpu.counts().triangles;
        assert_none(&faults(&gpu, "culled", &scene, &camera(), &settings));
        assert_eq!(gpu.counts().triangles - before, triangles);
        assert_eq!(*counts.get_or_insert(compiled_and_uploaded(&gpu)), compiled_and_uploaded(&gpu));
    }
}

/// Their memory is used again, on the host and on the GPU, which has room for only a few.
#[test]
fn meshes_and_textures_that_replace_others_are_drawn_as_they_are() {
    let Some(gpu) = or_skip(Gpu::with_largest_buffer(200_000)) else { return };
    for round in 0..30 {
        let mut scene = Scene::default();
        let share = round as f32 / 30.0;
        scene.add(shapes::torus(0.6 + share, 0.3, 24, 12).unwrap(), painted(Rgba::new(share, 0.5, 0.0, 1.0)));
        assert_none(&faults(&gpu, "replaced", &scene, &camera(), &Settings { size: [64; 2], ..settings() }));
    }
    assert!(gpu.counts().uploaded_bytes > 400_000);
}

#[test]
fn threads_that_share_a_gpu_get_their_own_pictures() {
    let Some(gpu) = gpu() else { return };
    let scene = ring_and_wall();
    let settings = Settings { outputs: rastrum::Outputs::DEPTH, ..on(&gpu, &settings()) };
    let view = |step: i32| {
        let camera = camera().turned(&[0.0; 3].into(), scene.up, f64::from(step) * 0.05);
        render(&scene, &camera, &settings).unwrap().depth
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let at_once: Vec<_> = pool.install(|| (0..24).into_par_iter().map(view).collect());
    assert!(at_once == (0..24).map(view).collect::<Vec<_>>() && at_once[0] != at_once[1]);
}

/// The buffer of meshes grows a dozen times, each time while other threads draw from it.
#[test]
fn threads_that_bring_new_meshes_lose_none() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let settings = Settings { size: [32; 2], outputs: rastrum::Outputs::DEPTH, ..on(&gpu, &settings()) };
    let slats = |_| {
        let mut scene = Scene::default();
        for slat in 0..16 {
            let place = [0.25 * f64::from(slat) - 2.0, 0.0, 0.0];
            scene.add(shapes::quad(0.25, 2.0).unwrap(), Material::default()).place(
                place.into(),
                Vector3::zeros(),
                1.0,
            );
        }
        scene
    };
    let scenes: Vec<_> = (0..200).map(slats).collect();
    let depth = |scene: &Scene| render(scene, &camera(), &settings).unwrap().depth;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let depths: Vec<_> = pool.install(|| scenes.par_iter().map(depth).collect());
    assert!(depths.iter().all(|depth| *depth == depths[0]));
    assert!(depths[0] != depth(&Scene::default()));
}

#[test]
fn the_processor_keeps_its_bytes_after_a_frame_on_the_gpu() {
    let Some(gpu) = gpu() else { return };
    let scene = ring_and_wall();
    let settings = Settings { shadows: true, ..settings() };
    let mut renderer = rastrum::Renderer::new();
    renderer.render(&scene, &camera(), &on(&gpu, &settings)).unwrap();
    let drawn = renderer.shadow_maps_drawn();

    assert!(
        *renderer.render(&scene, &camera(), &settings).unwrap()
            == render(&scene, &camera(), &settings).unwrap()
    );
    assert!(drawn > 0 && renderer.shadow_maps_drawn() == 2 * drawn);
}
