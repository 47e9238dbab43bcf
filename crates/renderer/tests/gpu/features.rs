//! What the gallery and the fixtures leave out.

use std::sync::Arc;

use rastrum::geometry::{Topology, shapes};
use rastrum::nalgebra::{Affine3, Matrix4, Point3, Vector3};
use rastrum::shading::{AlphaMode, ColorInput};
use rastrum::texture::{Filter, Mipmapping, TexelFilter, Texture};
use rastrum::{
    Antialiasing, Background, Camera, Gpu, Layer, Lens, Light, Material, Mesh, Outputs, Overrides, Previous,
    Rgb, Rgba, Scene, Settings, Surroundings,
};

use crate::agreement::{assert_none, faults};
use crate::{camera, gpu, on, or_skip, render, ring_and_wall, settings};

#[track_caller]
fn check(name: &str, scene: &Scene, camera: &Camera, settings: &Settings) {
    let Some(gpu) = gpu() else { return };
    assert_none(&faults(&gpu, name, scene, camera, settings));
}

pub fn stripes() -> Texture {
    let texel =
        |x: u32, y: u32| Rgba::new((x % 7) as f32 / 6.0, (y % 5) as f32 / 4.0, 0.3, (x / 16 % 2) as f32);
    Texture::from_fn(150, 90, texel).unwrap()
}

fn veil(color: Rgb) -> Material {
    Material {
        alpha_mode: AlphaMode::Blend,
        opacity: 0.4.into(),
        double_sided: true,
        ..Material::unlit(color)
    }
}

/// Panes that all cross each other.
pub fn fan(count: usize) -> Scene {
    let mut scene = ring_and_wall();
    for pane in 0..count {
        let share = pane as f32 / count as f32;
        let object = scene.add(shapes::quad(3.0, 2.4).unwrap(), veil(Rgb::new(share, 1.0 - share, 0.5)));
        object.place(Point3::origin(), Vector3::y() * (f64::from(share) * 3.0 + 0.1), 1.0);
    }
    scene
}

#[test]
fn every_layer_agrees() {
    let mut scene = ring_and_wall();
    let ring = (*scene.objects[0].mesh).clone();
    let values: Vec<_> = (0..5 * ring.positions().len()).map(|index| (index % 11) as f32 / 10.0).collect();
    scene.objects[0].mesh = ring.with_attributes(5, &values).unwrap().into();
    let previous = Previous { scene: Arc::new(scene.clone()), camera: camera() };
    scene.objects[0].place([0.2, 0.1, 0.0].into(), Vector3::x() * 0.3, 1.1);

    let outputs = Layer::ALL.into_iter().collect();
    check("layers", &scene, &camera(), &Settings { outputs, previous: Some(previous), ..settings() });
}

#[test]
fn linear_light_keeps_its_digits_above_white_and_near_black() {
    let Some(gpu) = gpu() else { return };
    for exposure in [1e-4, 1e3] {
        let outputs = Outputs { linear: true, ..Outputs::NONE };
        let settings = Settings { outputs, exposure, antialiasing: Antialiasing::None, ..settings() };
        let expected = render(&fan(3), &camera(), &settings).unwrap().linear;
        let actual = render(&fan(3), &camera(), &on(&gpu, &settings)).unwrap().linear;

        let drawn: Vec<_> = expected.iter().zip(actual.iter()).filter(|(ours, _)| ours[3] > 0.0).collect();
        let is_close = |ours: f32, theirs: f32| (ours - theirs).abs() <= 1e-3 * ours;
        let close =
            drawn.iter().filter(|(ours, theirs)| (0..4).all(|k| is_close(ours[k], theirs[k]))).count();
        assert!(close as f64 > 0.995 * drawn.len() as f64, "{close} of {} at {exposure}", drawn.len());
        assert_eq!(drawn.iter().any(|(ours, _)| ours[0] > 1.0), exposure > 1.0);
    }
}

#[test]
fn a_floor_that_the_near_plane_cuts_costs_other_objects_no_depth() {
    let mut scene = ring_and_wall();
    let level = Vector3::x() * -std::f64::consts::FRAC_PI_2;
    scene.add(shapes::quad(40.0, 40.0).unwrap(), Material::default()).place(
        [0.0, -1.5, 0.0].into(),
        level,
        1.0,
    );
    // These are seen nearly edge on, one from the front and one from behind.
    for height in [1.9, 2.1] {
        scene.add(shapes::quad(3.0, 2.0).unwrap(), veil(Rgb::WHITE)).place(
            [0.0, height, 0.0].into(),
            level,
            1.0,
        );
    }
    let camera =
        Camera::look_at([0.5, 2.0, 4.5].into(), [0.0, 1.0, 0.0].into(), scene.up, Lens::default()).unwrap();
    check("floor", &scene, &camera, &Settings { outputs: Outputs::DEPTH, size: [384, 320], ..settings() });
}

/// Near the horizon, snapping the corners of the processor's pieces shifts depth by far more than the bound.
#[test]
fn a_clipped_floor_has_the_processors_depth_up_to_the_horizon() {
    let mut scene = Scene::default();
    let floor = scene.add(shapes::quad(1000.0, 1000.0).unwrap(), Material::default());
    floor.place(Point3::origin(), Vector3::x() * -std::f64::consts::FRAC_PI_2, 1.0);
    let camera =
        Camera::look_at([0.0, 1.0, 0.0].into(), [0.3, 0.9, -1.0].into(), scene.up, Lens::default()).unwrap();
    let settings = Settings { outputs: Outputs::DEPTH, ..settings() };
    assert!(render(&scene, &camera, &settings).unwrap().depth.iter().any(|&depth| depth > 100.0));

    // The guard band, the near plane and the far plane each cut it in turn.
    for (near, far) in [(None, None), (Some(20.0), None), (Some(0.1), Some(200.0))] {
        check("horizon", &scene, &Camera { near, far, ..camera.clone() }, &settings);
    }
}

#[test]
fn of_lines_that_are_drawn_once_each_way_the_first_shows() {
    let Some(gpu) = gpu() else { return };
    let place = |k: u32| Point3::new((k % 2) as f32 * 2.3 - 1.2, k as f32 * 0.17 - 0.9, (k % 3) as f32 * 0.7);
    let there_and_back = (0..12).chain((0..12).rev()).collect();
    let mut scene = Scene::default();
    scene.add(
        Mesh::new(Topology::Lines, (0..12).map(place).collect(), there_and_back).unwrap(),
        Material::default(),
    );
    let outputs = Outputs { triangles: true, ..Outputs::NONE };
    let settings = Settings { outputs, line_width: 3.0, ..on(&gpu, &settings()) };
    let mut shown = render(&scene, &camera(), &settings).unwrap().triangles;
    shown.sort_unstable();
    shown.dedup();
    assert_eq!(shown, [0, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn positions_stay_on_their_rays_under_affine_interpolation() {
    let outputs = Outputs { positions: true, ..Outputs::NONE };
    let settings = Settings { outputs, interpolation: rastrum::Interpolation::Affine, ..settings() };
    check("positions", &ring_and_wall(), &camera(), &settings);
}

#[test]
fn full_masks_agree() {
    let Some(gpu) = gpu() else { return };
    let settings = Settings { outputs: Outputs { objects: true, ..Outputs::NONE }, ..settings() };
    let expected = render(&ring_and_wall(), &camera(), &settings).unwrap().objects;
    let actual = render(&ring_and_wall(), &camera(), &on(&gpu, &settings)).unwrap().objects;
    assert_eq!((expected.len(), actual.len()), (2, 2));
    for (ours, theirs) in expected.iter().zip(&actual) {
        let pixels: std::collections::HashSet<_> = ours.pixels().collect();
        let shared = theirs.pixels().filter(|pixel| pixels.contains(pixel)).count();
        assert!(shared as f64 > 0.995 * ours.full.pixels.max(theirs.full.pixels) as f64);
        assert!(
            theirs.visible_share() < 0.95 && (ours.visible_share() - theirs.visible_share()).abs() < 0.005
        );
    }
}

#[test]
fn crossing_panes_blend_in_the_order_of_their_depths() {
    for antialiasing in [Antialiasing::None, Antialiasing::Msaa4, Antialiasing::Ssaa4] {
        check("panes", &fan(12), &camera(), &Settings { antialiasing, ..settings() });
    }
}

#[test]
fn thin_bands_give_the_same_picture() {
    let Some(small) = or_skip(Gpu::with_largest_buffer(400_000)) else { return };
    let outputs = Outputs { normals: true, ..Outputs::COLOR };
    assert_none(&faults(&small, "bands", &fan(4), &camera(), &Settings { outputs, ..settings() }));
}

#[test]
fn cutouts_and_their_shadows_agree() {
    let mut scene = ring_and_wall();
    let leaves = Material {
        base_color: ColorInput::mapped(stripes()),
        alpha_mode: AlphaMode::Mask(0.5),
        double_sided: true,
        ..Material::default()
    };
    scene.add(shapes::quad(2.0, 1.5).unwrap(), leaves).place([0.0, 0.0, 1.5].into(), Vector3::y() * 0.3, 1.0);
    let lamp = Light::point([-1.0, 1.5, 4.0].into(), Rgb::splat(40.0)).unwrap();
    check("cutouts", &scene, &camera(), &Settings { shadows: true, lights: Some(vec![lamp]), ..settings() });
}

#[test]
fn the_filters_of_gltf_agree() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(3.0, 3.0).unwrap(), Material::unlit(ColorInput::mapped(stripes())));
    scene.objects[0].place(Point3::origin(), Vector3::x() * -1.5, 1.0);
    for mipmapping in [Mipmapping::Off, Mipmapping::Nearest, Mipmapping::Linear] {
        for minify in [TexelFilter::Nearest, TexelFilter::Linear] {
            let filter = Some(Filter::Mixed { magnify: TexelFilter::Linear, minify, mipmapping });
            let overrides = Overrides { filter, ..Overrides::default() };
            check(
                &format!("{minify:?}-{mipmapping:?}"),
                &scene,
                &camera(),
                &Settings { overrides, ..settings() },
            );
        }
    }
    let overrides = Overrides { filter: Some(Filter::Sharp), ..Overrides::default() };
    check("sharp", &scene, &camera(), &Settings { overrides, ..settings() });
}

pub fn strokes() -> [(&'static str, Mesh); 3] {
    let place = |k: u32| {
        Point3::new((k % 5) as f32 * 0.61 - 1.2, (k / 5) as f32 * 0.53 - 0.8, (k % 3) as f32 * 0.4 + 0.1)
    };
    let mesh = |topology| Mesh::new(topology, (0..20).map(place).collect(), (0..20).collect()).unwrap();
    let discs = mesh(Topology::Points).with_point_radius(0.1).unwrap();
    [("points", mesh(Topology::Points)), ("lines", mesh(Topology::Lines)), ("discs", discs)]
}

#[test]
fn points_lines_and_discs_agree() {
    for (name, mesh) in strokes() {
        let mut scene = ring_and_wall();
        scene.add(mesh, Material::unlit(Rgb::new(0.9, 0.9, 0.1)));
        check(name, &scene, &camera(), &Settings { point_size: 7.0, line_width: 3.0, ..settings() });
    }
}

#[test]
fn mirrored_and_clipped_objects_agree_in_both_projections() {
    let mut scene = ring_and_wall();
    scene.objects[0].transform =
        Affine3::from_matrix_unchecked(Matrix4::new_nonuniform_scaling(&[-1.0, 1.5, 1.0].into()));
    for lens in [Lens::default(), Lens::Orthographic { height: 3.0 }] {
        let camera = Camera { lens, near: Some(4.3), far: Some(1e9), ..camera() };
        check("clipped", &scene, &camera, &settings());
    }
}

#[test]
fn the_twin_that_faces_the_eye_shows() {
    for opacity in [1.0, 0.5] {
        let mut scene = Scene::default();
        for (color, turn) in [(Rgb::new(1.0, 0.0, 0.0), -1.0), (Rgb::new(0.0, 1.0, 0.0), 1.0)] {
            let corners = vec![[-turn, -1.0, 0.0].into(), [turn, -1.0, 0.0].into(), [0.0, 1.0, 0.0].into()];
            let face = Mesh::from_triangles(corners, vec![[0, 1, 2]]).unwrap();
            scene.add(face, Material { opacity: opacity.into(), ..veil(color) });
        }
        check("twins", &scene, &camera(), &settings());
    }
}

#[test]
fn many_lights_agree() {
    let lamp = |k: i32| {
        Light::point([f64::from(k - 20) * 0.2, 1.0, 2.0].into(), Rgb::new(0.01 * k as f32, 0.2, 0.1))
    };
    let lights = (0..40).map(lamp).collect::<Result<_, _>>().unwrap();
    check("lights", &ring_and_wall(), &camera(), &Settings { lights: Some(lights), ..settings() });
}

#[test]
fn backgrounds_and_the_shadow_on_the_ground_agree() {
    for (name, background) in [("sky", Background::Environment), ("plate", Background::Image(stripes()))] {
        let settings =
            Settings { background, ground_shadow: true, environment: Surroundings::Studio, ..settings() };
        check(name, &ring_and_wall(), &camera(), &settings);
    }
}

#[test]
fn the_sky_maps_of_a_blended_surface_agree() {
    let mut scene = ring_and_wall();
    let map = Texture::from_fn(16, 1, |x, _| Rgb::BLACK.with_alpha(x as f32 / 15.0)).unwrap();
    let veil =
        Material { base_color: ColorInput::mapped(map), alpha_mode: AlphaMode::Blend, ..Material::default() };
    scene.objects[0].appearance = veil.into();
    let environment_shadows = rastrum::EnvironmentShadows::Fine;
    check("veil", &scene, &camera(), &Settings { size: [64; 2], environment_shadows, ..Settings::default() });
}

#[test]
fn baking_in_uv_space_agrees() {
    let mut scene = ring_and_wall();
    scene.objects.truncate(1);
    check("baked", &scene, &camera(), &Settings { uv_space: true, ..settings() });
}

#[test]
fn an_empty_scene_is_its_background() {
    let Some(gpu) = gpu() else { return };
    let background = Background::Color(Rgb::from_srgb8([10, 120, 250]).opaque());
    let settings =
        Settings { background, outputs: Outputs { depth: true, ids: true, ..Outputs::COLOR }, ..settings() };
    let frame = render(&Scene::default(), &camera(), &on(&gpu, &settings)).unwrap();
    assert!(frame.color.iter().all(|&pixel| pixel == [10, 120, 250, 255]));
    assert!(frame.depth.iter().all(|&depth| depth == 0.0) && frame.ids.iter().all(|&id| id == 0));
}
