//! Visibility, interpolation, supersampling and the views of mip levels and edges.

use std::f32::consts::TAU;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Rotation3, Vector3, Vector4};
use rastrum::shading::{ColorInput, mip_level_color};
use rastrum::texture::Texture;
use rastrum::{Antialiasing, Frame, Interpolation, Lens, Material, Mesh, Rgb, Scene, Settings, Visibility};

use super::{SIDE, assert_picture, camera, on_wall, pixels, render, rgb, settings};

#[test]
fn only_the_z_buffer_draws_a_cyclic_overlap() {
    let mut camera = camera([0.0, 0.0, 5.0]);
    camera.lens = Lens::Orthographic { height: 2.4 };
    let triangles = [0.0, 1.0, 2.0].map(|third: f32| {
        // Each tip lies over the next base. Their centroids are 1, 2, 3 from far to near.
        let corners = [[-1.0, -0.15, -0.3], [-0.9, -0.8, -0.3], [1.15, -0.38, 0.3]];
        let turn = Rotation3::from_axis_angle(&Vector3::z_axis(), third * TAU / 3.0);
        let corners = corners.map(|corner| turn * Point3::from(corner) + Vector3::z() * third * 0.01);
        let mut scene = Scene::default();
        scene.add(Mesh::from_triangles(corners.into(), vec![[0, 1, 2]]).unwrap(), Material::default()).id =
            third as u32 + 1;
        scene
    });
    let alone = triangles.each_ref().map(|scene| render(scene, &camera, &settings()).ids);
    for order in [[0, 1, 2], [2, 0, 1], [2, 1, 0]] {
        let scene =
            Scene { objects: order.map(|k| triangles[k].objects[0].clone()).into(), ..Scene::default() };
        for (visibility, winners) in [(Visibility::ZBuffer, [1, 2, 3]), (Visibility::Painter, [2, 3, 3])] {
            let ids = render(&scene, &camera, &Settings { visibility, ..settings() }).ids;
            for (k, winner) in winners.into_iter().enumerate() {
                let overlap = pixels().filter(|&(index, _)| alone[k][index] * alone[(k + 1) % 3][index] > 0);
                let seen: Vec<u32> = overlap.map(|(index, _)| ids[index]).collect();
                assert!(seen.len() > 10 && seen.iter().all(|&id| id == winner), "{visibility:?}: {seen:?}");
            }
        }
    }
}

#[test]
fn affine_interpolation_is_linear_in_the_picture() {
    let quad = shapes::quad(2.0, 20.0).unwrap();
    let colors = quad.positions().iter().map(|at| Vector4::repeat(at.x / 2.0 + 0.5)).collect();
    let mut scene = Scene::default();
    let camera = camera([2.0, 0.0, 1.5]);
    scene.add(quad.with_colors(colors).unwrap(), Material::unlit(Rgb::WHITE));
    let column = |x: f64| {
        let seen = camera.pose.inverse_transform_point(&Point3::new(x, 0.0, 0.0));
        f64::from(SIDE) / 2.0 * (1.0 - seen.x / seen.z / libm::tan(super::FOV / 2.0))
    };
    for interpolation in [Interpolation::Perspective, Interpolation::Affine] {
        let frame = render(&scene, &camera, &Settings { interpolation, ..settings() });
        assert_picture(interpolation, &frame, 1e-3, |pixel| {
            let share = match interpolation {
                Interpolation::Perspective => on_wall(&camera, pixel).x / 2.0 + 0.5,
                Interpolation::Affine => (pixel[0] - column(-1.0)) / (column(1.0) - column(-1.0)),
            };
            (0.01..0.99).contains(&share).then(|| Vector3::repeat(share))
        });
    }
}

fn checks(side: u32) -> Material {
    let texture = Texture::from_fn(side, side, |x, y| Rgb::splat(((x + y) % 2) as f32).with_alpha(1.0));
    Material::unlit(ColorInput::mapped(texture.unwrap()))
}

#[test]
fn supersampling_is_the_mean_of_a_larger_picture() {
    let mut scene = Scene::default();
    let camera = camera([1.0, 2.0, 3.0]);
    scene.add(shapes::cube(1.5).unwrap(), checks(32));
    scene.add(shapes::torus(1.2, 0.2, 24, 12).unwrap(), Material::default());
    let settings = Settings { lights: None, ..settings() };
    let plain = render(&scene, &camera, &settings);
    for (antialiasing, scale) in [(Antialiasing::Ssaa4, 2), (Antialiasing::Ssaa16, 4)] {
        let large = render(&scene, &camera, &Settings { size: [SIDE * scale as u32; 2], ..settings.clone() });
        let frame = render(&scene, &camera, &Settings { antialiasing, ..settings.clone() });
        assert_picture(antialiasing, &frame, 1e-5, |pixel| {
            let [x, y] = pixel.map(|at| at as usize * scale);
            let samples = (0..scale * scale)
                .map(|k| rgb(&large, (y + k / scale) * SIDE as usize * scale + x + k % scale));
            Some(samples.sum::<Vector3<f64>>() / (scale * scale) as f64)
        });
        assert_eq!((&frame.depth, &frame.ids), (&plain.depth, &plain.ids));
    }
}

/// A square that fills the picture exactly.
fn face_on(material: Material, settings: &Settings) -> Frame {
    let mut scene = Scene::default();
    let mut camera = camera([0.0, 0.0, 1.0]);
    camera.lens = Lens::Orthographic { height: 2.0 };
    scene.add(shapes::quad(2.0, 2.0).unwrap(), material);
    render(&scene, &camera, settings)
}

#[test]
fn the_mip_view_shows_log2_of_the_texels_per_pixel() {
    for (texels, level) in [(SIDE / 2, 0.0), (SIDE * 2, 1.0), (SIDE * 8, 3.0)] {
        let frame = face_on(checks(texels), &Settings { mip_levels: true, ..settings() });
        assert_picture(level, &frame, 1e-3, |_| {
            Some(Vector3::from(mip_level_color::<f32>(level).to_array()).cast())
        });
    }
}

#[test]
fn the_wireframe_is_as_wide_as_asked() {
    for antialiasing in [Antialiasing::None, Antialiasing::Ssaa16] {
        let wireframe = Some(Rgb::WHITE.with_alpha(1.0));
        let frame = face_on(
            Material::unlit(Rgb::BLACK),
            &Settings { wireframe, line_width: 4.0, antialiasing, ..settings() },
        );
        // A row crosses half of each side's line, and the diagonal's at 45°.
        let ink: f64 = (0..SIDE as usize).map(|x| rgb(&frame, 20 * SIDE as usize + x).x).sum();
        assert!((ink - 4.0 - 4.0 * std::f64::consts::SQRT_2).abs() < 0.25, "{ink} with {antialiasing:?}");
    }
}
