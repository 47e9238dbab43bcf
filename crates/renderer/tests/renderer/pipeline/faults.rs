//! Faults that users of other renderers report.

use rastrum::nalgebra::{Affine3, Matrix4, Vector3};
use rastrum::{Camera, Frame, Lens, Light, Outputs, Overrides, Reflectance, Rgb, Settings, Surroundings};

use super::{EVERYTHING, aliased, camera_at, fixture, render};

const SIDE: usize = 96;

fn largest_difference(a: impl Iterator<Item = [u8; 4]>, b: &Frame) -> u8 {
    a.zip(&b.color)
        .flat_map(|(a, b)| [0, 1, 2, 3].map(|channel| a[channel].abs_diff(b[channel])))
        .max()
        .unwrap()
}

#[test]
fn a_negative_scale_gives_the_mirror_image() {
    let light = Light::directional(Vector3::new(0.0, 1.0, 2.0), Rgb::splat(3.0)).unwrap();
    let settings =
        Settings { lights: Some(vec![light]), environment: Surroundings::None, ..aliased(SIDE as u32) };
    let [plain, mirrored, twice] =
        [0, 1, 2].map(|scene| render(&fixture("gltf/mirror.gltf", scene), &camera_at(2.13), &settings));
    assert!(plain.color.iter().any(|pixel| pixel[0] > 150) && plain.color.iter().any(|pixel| pixel[2] > 150));
    assert!(
        largest_difference(plain.color.chunks(SIDE).flat_map(|row| row.iter().rev().copied()), &mirrored)
            <= 1
    );
    assert!(plain.color == twice.color);
}

#[test]
fn a_mesh_without_normals_is_shaded_flat() {
    let [bare, faceted] = [0, 1].map(|scene| {
        let scene = fixture("gltf/no-normals.gltf", scene);
        render(&scene, &Camera::framing(&scene, [SIDE as u32; 2]).unwrap(), &aliased(SIDE as u32))
    });
    assert!(largest_difference(bare.color.into_iter(), &faceted) <= 1);
}

#[test]
fn a_white_triangle_has_no_dark_fringe() {
    let frame = render(
        &fixture("gltf/white-triangle.gltf", 0),
        &camera_at(1.5),
        &Settings { size: [64, 64], ..Settings::default() },
    );
    let mut kinds = frame.color;
    kinds.sort_unstable();
    kinds.dedup();
    assert_eq!(
        kinds,
        [[0, 0, 0, 0], [255, 255, 255, 64], [255, 255, 255, 128], [255, 255, 255, 191], [255; 4]]
    );
}

#[test]
fn an_opaque_material_ignores_its_alpha() {
    let frame = render(&fixture("gltf/opaque-alpha.gltf", 0), &camera_at(1.5), &aliased(64));
    assert_eq!(frame.color[32 * 64 + 32][3], 255);
}

#[test]
fn a_textured_quad_is_the_same_way_up_in_obj_and_gltf() {
    let settings = Settings {
        overrides: Overrides { reflectance: Some(Reflectance::Unlit), ..Overrides::default() },
        ..aliased(64)
    };
    let [gltf, obj] = ["gltf/quad.gltf", "obj/same-quad.obj"]
        .map(|name| render(&fixture(name, 0), &camera_at(1.0), &settings));
    assert!(largest_difference(gltf.color.into_iter(), &obj) <= 1);
    let image = rastrum::io::load_image(super::fixture_path("gltf/quad.png")).unwrap().into_rgba8();
    for (x, y) in [(16, 16), (48, 16), (16, 48), (48, 48)] {
        let ours = obj.color[y * 64 + x];
        let theirs = image[(x as u32 * image.width() / 64, y as u32 * image.height() / 64)].0;
        assert_eq!(ours.map(|value| value > 127), theirs.map(|value| value > 127));
    }
}

#[test]
fn framing_fills_the_picture_at_any_size_and_distance() {
    for (scale, offset) in [(1.0, 0.0), (1e-6, 0.0), (1e7, 0.0), (1.0, 1e9)] {
        let mut scene = fixture("gltf/still-life.glb", 0);
        let moved = Affine3::from_matrix_unchecked(
            Matrix4::new_translation(&Vector3::repeat(offset)).prepend_scaling(scale),
        );
        scene.objects.iter_mut().for_each(|object| object.transform = moved * object.transform);
        let settings = Settings {
            size: [100, 100],
            outputs: Outputs { ids: true, ..Outputs::COLOR },
            ..Settings::default()
        };
        let frame = render(&scene, &Camera::framing(&scene, settings.size).unwrap(), &settings);
        let drawn = || (0..10_000).filter(|&pixel| frame.color[pixel][3] > 0);
        let margin = drawn().flat_map(|pixel| [pixel % 100, pixel / 100].map(|at| at.min(99 - at))).min();
        assert!(matches!(margin, Some(4 | 5)), "a margin of {margin:?} at scale {scale}");
        assert!(drawn().all(|pixel| frame.color[pixel][..3] != [0; 3]));
    }
}

#[test]
fn a_quad_two_units_away_has_depth_two_whatever_the_planes() {
    for lens in [camera_at(0.0).lens, Lens::Orthographic { height: 1.0 }] {
        for (near, far) in [(None, None), (Some(1e-6), Some(1e9)), (Some(1.999), Some(2.001))] {
            let camera = Camera { lens, near, far, ..camera_at(2.0) };
            let frame = render(
                &fixture("gltf/quad.gltf", 0),
                &camera,
                &Settings { outputs: EVERYTHING, ..aliased(70) },
            );
            assert!(
                frame
                    .ids
                    .iter()
                    .zip(&frame.depth)
                    .all(|(&id, &depth)| depth == if id > 0 { 2.0 } else { 0.0 })
            );
            assert!(frame.ids.contains(&1));
        }
    }
}
