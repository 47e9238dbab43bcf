//! Small frames that share their commands.

use std::sync::Arc;

use rastrum::geometry::shapes;
use rastrum::gpu::Counts;
use rastrum::job::{Options, Plan, Preset, Variations};
use rastrum::nalgebra::{Translation3, Vector3, convert};
use rastrum::shader::{Rgb, Texture};
use rastrum::shading::{AlphaMode, ColorInput};
use rastrum::{Antialiasing, Camera, Frame, FrameQueue, Gpu, Material, Outputs, Renderer, Scene, Settings};

use crate::agreement::{assert_none, between};
use crate::features::{fan, stripes};
use crate::{camera, on, or_skip, render, ring_and_wall, settings};

const OUTPUTS: Outputs = Outputs { depth: true, ids: true, triangles: true, normals: true, ..Outputs::COLOR };

fn small() -> Settings {
    Settings { size: [90, 70], outputs: OUTPUTS, ..settings() }
}

/// Opaque, translucent and cut-out things. The ring leaves the view, and the near plane cuts ever more.
fn shots(count: u32) -> Vec<(Scene, Camera)> {
    let mut scene = fan(2);
    let leaves = Material {
        base_color: ColorInput::mapped(stripes()),
        alpha_mode: AlphaMode::Mask(0.5),
        ..Material::default()
    };
    scene.add(shapes::quad(2.0, 1.5).unwrap(), leaves).place([0.0, 0.0, 1.5].into(), Vector3::y() * 0.3, 1.0);
    let shot = |step: u32| {
        let share = f64::from(step) / f64::from(count);
        let mut scene = scene.clone();
        scene.objects[0].place([8.0 * share, 0.0, 0.0].into(), Vector3::y() * share, 1.0);
        let camera = camera().turned(&[0.0; 3].into(), scene.up, share - 0.5);
        (scene, Camera { near: Some(3.0 + 1.5 * share), ..camera })
    };
    (0..count).map(shot).collect()
}

/// It drops each scene before any is drawn.
fn together(shots: impl ExactSizeIterator<Item = (Scene, Camera)>, settings: &Settings) -> Vec<Frame> {
    let mut frames = vec![Frame::default(); shots.len()];
    let mut renderer = Renderer::new();
    let mut queue = FrameQueue::new(&mut renderer, &settings.device);
    for ((scene, camera), frame) in shots.zip(&mut frames) {
        queue.add(&scene, &camera, settings, frame).unwrap();
    }
    queue.finish().unwrap();
    frames
}

#[track_caller]
fn assert_agree(frames: &[Frame], shots: &[(Scene, Camera)], settings: &Settings) {
    assert_eq!(frames.len(), shots.len());
    for (number, (frame, (scene, camera))) in frames.iter().zip(shots).enumerate() {
        assert_none(&between(
            &format!("together-{number}"),
            &render(scene, camera, settings).unwrap(),
            frame,
        ));
    }
}

/// What a GPU does for something that it has done before.
fn counts_when_warm(gpu: &Arc<Gpu>, mut work: impl FnMut()) -> Counts {
    // Buffers grow the first time, and what had bound the smaller ones is made again the second.
    work();
    work();
    let before = gpu.counts();
    work();
    let after = gpu.counts();
    Counts {
        submissions: after.submissions - before.submissions,
        allocations: after.allocations - before.allocations,
        traced_functions: after.traced_functions - before.traced_functions,
        ..Counts::default()
    }
}

#[test]
fn views_that_are_alike_take_one_submission_for_colour_and_one_for_ground_truth() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let shots = shots(11);
    for antialiasing in [Antialiasing::Msaa4, Antialiasing::Ssaa4] {
        let settings = Settings { antialiasing, ..small() };
        let counts = counts_when_warm(&gpu, || {
            assert_agree(&together(shots.iter().cloned(), &on(&gpu, &settings)), &shots, &settings);
        });
        assert_eq!((counts.submissions, counts.allocations), (2, 0));
    }
}

#[test]
fn views_that_do_not_fit_one_band_take_several() {
    let shots = shots(5);
    // With room for a few views, and for a part of one.
    for bytes in [2_000_000, 200_000] {
        let Some(gpu) = or_skip(Gpu::with_largest_buffer(bytes)) else { return };
        assert_agree(&together(shots.iter().cloned(), &on(&gpu, &small())), &shots, &small());
        let counts = gpu.counts();
        assert!(counts.submissions - counts.redrawn_bands > 2);
    }
}

#[test]
fn views_keep_their_own_horizons() {
    let Some(gpu) = crate::gpu() else { return };
    let shots = shots(3);
    let settings = Settings { environment: Default::default(), ..small() };
    assert_agree(&together(shots.iter().cloned(), &on(&gpu, &settings)), &shots, &settings);
}

#[test]
fn views_that_bring_large_textures_do_not_all_wait() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let shot = |step: u8| {
        let color = Rgb::splat(0.1 + 0.2 * f32::from(step)).opaque();
        let texture = Texture::from_fn(1024, 1024, |_, _| color).unwrap();
        let mut scene = ring_and_wall();
        scene.objects[0].appearance =
            Material { base_color: ColorInput::mapped(texture), ..Material::default() }.into();
        (scene, camera())
    };
    let shots: Vec<_> = (0..5).map(shot).collect();
    assert_agree(&together(shots.iter().cloned(), &on(&gpu, &small())), &shots, &small());
    let counts = gpu.counts();
    assert!(counts.submissions - counts.redrawn_bands > 2);
}

#[test]
fn views_keep_the_meshes_of_scenes_that_are_gone() {
    let Some(gpu) = crate::gpu() else { return };
    let shot = |step: u8| {
        let mut scene = ring_and_wall();
        scene.objects[0].mesh = shapes::torus(0.5 + 0.2 * f32::from(step), 0.3, 24, 12).unwrap().into();
        // Some are not like the others.
        scene.objects.truncate(1 + usize::from(step % 2));
        (scene, camera())
    };
    let frames = together((0..6).map(shot), &on(&gpu, &small()));
    assert_agree(&frames, &(0..6).map(shot).collect::<Vec<_>>(), &small());
}

#[test]
fn another_camera_traces_no_mesh_again_and_allocates_nothing() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let settings = Settings { outputs: Outputs::COLOR, ..on(&gpu, &small()) };
    let appearance = ring_and_wall().objects[0].appearance.clone();
    let [one, many] = [1, 20].map(|meshes| {
        let mut scene = ring_and_wall();
        let ring = scene.objects[0].clone();
        scene.objects = vec![ring; meshes];
        for object in &mut scene.objects {
            object.mesh = shapes::quad(1.0, 1.0).unwrap().into();
            object.appearance = appearance.clone();
        }
        let mut camera = camera();
        counts_when_warm(&gpu, || {
            camera = camera.turned(&[0.0; 3].into(), scene.up, 0.2);
            render(&scene, &camera, &settings).unwrap();
        })
    });
    assert_eq!(one, many);
    assert!(one.traced_functions > 0 && one.allocations == 0, "{one:?}");
}

#[test]
fn a_series_and_a_batch_send_their_frames_together() {
    const COUNT: usize = 24;
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let scene = ring_and_wall();
    let plan = |options: &Options, settings: Settings| {
        Plan::with_preset(options, OUTPUTS, Preset { settings, view: None }).unwrap()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();

    let series = |settings| {
        let plan = plan(&Options { turntable: Some(COUNT as u32), ..Options::default() }, settings);
        let mut frames = Vec::new();
        plan.series(&scene)
            .unwrap()
            .for_each_frame(&mut Vec::new(), |frame| frames.push(frame.clone()))
            .unwrap();
        frames
    };
    let batch = |settings| {
        let moved = |step: usize| convert(Translation3::new(0.02 * step as f64, 0.0, 0.0));
        let variations = Variations {
            count: COUNT,
            transforms: (0..2 * COUNT).map(moved).collect(),
            ..Variations::default()
        };
        let options = Options { eye: Some(camera().eye()), ..Options::default() };
        let worlds = plan(&options, settings).worlds(&scene, variations).unwrap();
        let mut frames = vec![Frame::default(); COUNT];
        worlds.render(&mut Vec::new(), &mut frames, |place, frame, _| *place = frame.clone()).unwrap();
        frames
    };

    for draw in [&series as &(dyn Fn(Settings) -> Vec<Frame> + Sync), &batch] {
        let before = gpu.counts();
        let frames = pool.install(|| draw(on(&gpu, &small())));
        let after = gpu.counts();
        // Two threads, each with colour and ground truth.
        assert_eq!(after.submissions - before.submissions, 4 + after.redrawn_bands - before.redrawn_bands);
        assert!(frames.len() == COUNT && frames[0] != frames[COUNT - 1]);
        for (expected, actual) in draw(small()).iter().zip(&frames) {
            assert_none(&between("job", expected, actual));
        }
    }
}
