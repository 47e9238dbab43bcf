//! What must not change a byte.

use proptest::array::uniform3;
use proptest::prelude::*;
use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::AlphaMode;
use rastrum::{
    Antialiasing, Background, Camera, Filter, Frequency, Interpolation, Material, Outputs, Overrides,
    Reflectance, Renderer, Rgba, Scene, Settings, SimdLevel, ToneMap, Visibility,
};

use super::{EVERYTHING, camera_at, fixture, render, triangle, two_sided};

fn variations() -> Vec<Settings> {
    let base = Settings { size: [150, 110], outputs: EVERYTHING, ..Settings::default() };
    let shaded = |reflectance, filter| Overrides {
        reflectance: Some(reflectance),
        filter: Some(filter),
        ..Overrides::default()
    };
    vec![
        base.clone(),
        Settings {
            environment_shadows: rastrum::EnvironmentShadows::Fine,
            ground_shadow: true,
            ..base.clone()
        },
        Settings { shadows: true, ground_shadow: true, background: Background::Environment, ..base.clone() },
        Settings {
            antialiasing: Antialiasing::Ssaa4,
            overrides: shaded(Reflectance::Phong, Filter::Anisotropic),
            ..base.clone()
        },
        Settings {
            antialiasing: Antialiasing::Ssaa16,
            overrides: shaded(Reflectance::Lambert, Filter::Nearest),
            ..base.clone()
        },
        Settings {
            antialiasing: Antialiasing::None,
            overrides: shaded(Reflectance::BlinnPhong, Filter::Bicubic),
            ..base.clone()
        },
        Settings {
            frequency: Frequency::Gouraud,
            visibility: Visibility::Painter,
            tone_map: ToneMap::Aces,
            ..base.clone()
        },
        Settings { frequency: Frequency::Flat, wireframe: Some(Rgba::WHITE), ..base.clone() },
        Settings { mip_levels: true, interpolation: Interpolation::Affine, ..base },
    ]
}

#[test]
fn neither_threads_nor_instruction_sets_change_any_buffer() {
    let (demo, demo_camera, ..) = rastrum::demo::scene().unwrap();
    let mut still_life = fixture("gltf/still-life.glb", 0);
    let veil = Material {
        opacity: 0.4.into(),
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        ..Material::default()
    };
    still_life.add(shapes::torus_knot(1.0, 0.2, (2, 3), 90, 12).unwrap(), veil);
    let framed = Camera::framing(&still_life, [150, 110]).unwrap();
    let pools =
        [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (scene, camera) in [(demo, demo_camera), (still_life, framed)] {
        for (index, settings) in variations().into_iter().enumerate() {
            let expected = render(&scene, &camera, &settings);
            for (simd, pool) in SimdLevel::available().chain([SimdLevel::best(); 2]).zip(&pools) {
                let frame = pool.install(|| render(&scene, &camera, &Settings { simd, ..settings.clone() }));
                assert!(frame == expected, "variation {index} on {}", simd.name());
            }
        }
    }
}

#[test]
fn a_renderer_remembers_nothing_of_earlier_frames() {
    let mut scene = fixture("gltf/still-life.glb", 0);
    let mut renderer = Renderer::new();
    for (step, mut settings) in (0..).zip(variations()) {
        scene.objects[1].place(Point3::new(0.1 * f64::from(step), 0.5, 0.0), Vector3::zeros(), 1.0);
        settings.size = [70 + 40 * (step % 3), 90];
        settings.shadows = step > 2;
        settings.outputs = [EVERYTHING, Outputs::COLOR, Outputs::DEPTH][step as usize % 3];
        let camera = Camera::framing(&scene, settings.size).unwrap();
        assert!(
            *renderer.render(&scene, &camera, &settings).unwrap() == render(&scene, &camera, &settings),
            "frame {step}"
        );
    }
}

#[test]
fn depth_is_that_of_the_nearest_surface_under_the_painter_too() {
    let scene = fixture("gltf/still-life.glb", 0);
    let settings = Settings { size: [90, 70], outputs: EVERYTHING, ..Settings::default() };
    let camera = Camera::framing(&scene, settings.size).unwrap();
    let painted = render(&scene, &camera, &Settings { visibility: Visibility::Painter, ..settings.clone() });
    assert!(painted.depth == render(&scene, &camera, &settings).depth);
}

#[test]
fn at_equal_depth_the_first_object_stays() {
    let mut scene = Scene::default();
    let sphere = std::sync::Arc::new(shapes::icosphere(1.0, 3).unwrap());
    for _ in 0..3 {
        scene.add(sphere.clone(), Material::default());
    }
    let frame = render(
        &scene,
        &camera_at(1.5),
        &Settings { size: [200, 200], outputs: EVERYTHING, ..Settings::default() },
    );
    assert_eq!(frame.ids.iter().max(), Some(&1));
}

proptest! {
    #![proptest_config(super::seeded(32))]

    #[test]
    fn the_order_of_objects_does_not_matter(
        parts in proptest::collection::vec((uniform3(uniform3(-2_f32..2.0)), uniform3(0_f32..1.0), any::<bool>()), 2..30),
    ) {
        let mut scene = Scene::default();
        for (corners, color, blends) in parts {
            let alpha_mode = if blends { AlphaMode::Blend } else { AlphaMode::Opaque };
            scene.add(triangle(corners), Material { alpha_mode, opacity: 0.5.into(), ..two_sided(color.into()) });
        }
        let settings = Settings { size: [100, 100], outputs: Outputs { depth: true, ids: true, ..Outputs::COLOR }, ..Settings::default() };
        let forwards = render(&scene, &camera_at(2.5), &settings);
        scene.objects.reverse();
        prop_assert!(render(&scene, &camera_at(2.5), &settings) == forwards);
    }
}
