//! Clipping, coverage and interpolation together, against ray casting.

use proptest::array::uniform3;
use proptest::prelude::*;
use rastrum::geometry::{Topology, shapes};
use rastrum::nalgebra::{Matrix3, Point3, Vector3, Vector4};
use rastrum::shading::AlphaMode;
use rastrum::{Antialiasing, Camera, Material, Mesh, Outputs, Rgb, Scene, Settings};

use super::{EVERYTHING, aliased, camera_at, render, triangle, two_sided};

const SIDE: u32 = 80;

/// The distance and the corners' weights where the ray through a point of the picture meets a triangle's plane.
fn ray_cast(corners: [[f32; 3]; 3], x: f64, y: f64) -> (f64, Vector3<f64>) {
    let ray = Vector3::new(2.0 * x / f64::from(SIDE) - 1.0, 1.0 - 2.0 * y / f64::from(SIDE), -1.0);
    let weights = Matrix3::from(corners).cast::<f64>().try_inverse().unwrap() * ray;
    (1.0 / weights.sum(), weights / weights.sum())
}

/// Large enough to cross the near plane, the far plane and the guard band.
fn corners() -> impl Strategy<Value = [[f32; 3]; 3]> {
    uniform3(
        (uniform3(-6_f32..6.0), proptest::sample::select(vec![1.0, 1.0, 300.0]))
            .prop_map(|([x, y, z], reach)| [x * reach, y, z - 2.0]),
    )
}

#[test]
fn points_and_lines_have_their_size_in_pixels() {
    let mut scene = Scene::default();
    let ends = vec![Point3::new(-0.5, 0.5, 0.0), Point3::new(0.5, 0.5, 0.0)];
    scene.add(Mesh::new(Topology::Lines, ends, vec![0, 1]).unwrap(), Material::default());
    scene.add(
        Mesh::new(Topology::Points, vec![Point3::new(0.0, -0.5, -1.0)], vec![0]).unwrap(),
        Material::default(),
    );
    let frame = render(
        &scene,
        &camera_at(1.0),
        &Settings { outputs: EVERYTHING, point_size: 4.0, line_width: 2.0, ..aliased(SIDE) },
    );
    let area = |id| frame.ids.iter().filter(|&&seen| seen == id).count();
    assert_eq!([area(1), area(2)], [(40 + 2) * 2, 4 * 4]);
    assert!(frame.triangles.iter().all(|&primitive| primitive <= 1));
}

#[test]
fn a_cutout_shows_what_is_behind_it_in_every_buffer() {
    let colors = [1.0, 0.0, 0.0].map(|alpha| Vector4::new(1.0, 0.0, 0.0, alpha)).to_vec();
    let leaf = triangle([[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]]).with_colors(colors).unwrap();
    let mut scene = Scene::default();
    scene.add(leaf, Material { alpha_mode: AlphaMode::Mask(0.745), ..Material::unlit(Rgb::WHITE) });
    scene.add(shapes::quad(9.0, 9.0).unwrap(), Material::unlit(Rgb::new(0.0, 1.0, 0.0))).place(
        Point3::new(0.0, 0.0, -1.0),
        Vector3::zeros(),
        1.0,
    );
    let frame = render(&scene, &camera_at(1.0), &Settings { outputs: EVERYTHING, ..aliased(SIDE) });
    for pixel in 0..frame.ids.len() {
        let is_kept = pixel % 80 + (79 - pixel / 80) < 40;
        let expected = if is_kept { (1, 1.0, [255, 0, 0, 255]) } else { (2, 2.0, [0, 255, 0, 255]) };
        assert_eq!((frame.ids[pixel], frame.depth[pixel], frame.color[pixel]), expected, "pixel {pixel}");
    }
}

proptest! {
    #![proptest_config(super::seeded(96))]

    #[test]
    fn clipped_triangles_have_the_outline_and_colours_of_ray_casting(corners in corners()) {
        let mut scene = Scene::default();
        let primaries = (0..3).map(|axis| Vector3::ith(axis, 1.0).push(1.0)).collect();
        scene.add(triangle(corners).with_colors(primaries).unwrap(), two_sided(Rgb::WHITE));
        let camera = Camera { near: Some(0.5), far: Some(6.0), ..camera_at(0.0) };
        let frame = render(&scene, &camera, &Settings { outputs: EVERYTHING, ..aliased(SIDE) });
        for (pixel, color) in frame.linear.iter().enumerate() {
            let (x, y) = ((pixel % 80) as f64 + 0.5, (pixel / 80) as f64 + 0.5);
            let hits = |[right, down]: [f64; 2]| {
                let (distance, weights) = ray_cast(corners, x + right, y + down);
                (0.5..=6.0).contains(&distance) && weights.min() >= 0.0
            };
            let is_drawn = color[3] > 0.0;
            prop_assert!([[0.0, 0.0], [-0.02, -0.02], [0.02, -0.02], [-0.02, 0.02], [0.02, 0.02]].into_iter().any(|at| hits(at) == is_drawn));
            if is_drawn {
                let exact = ray_cast(corners, x, y).1;
                prop_assert!((Vector3::from_row_slice(&color[..3]).cast() - exact).amax() < 1.0 / 255.0);
                prop_assert!((Vector3::from(frame.barycentrics[pixel]).cast() - exact).amax() < 1.0 / 255.0);
            }
        }
    }

    /// From inside a closed surface, every sample is covered once: twice would blend darker.
    #[test]
    fn shared_edges_stay_closed_after_clipping(turn in uniform3(-3.0..3.0), offset in uniform3(-0.45..0.45), levels in 0..3_u32) {
        let mut scene = Scene::default();
        let veil = Material { opacity: 0.5.into(), alpha_mode: AlphaMode::Blend, ..two_sided(Rgb::WHITE) };
        scene.add(shapes::icosphere(1.0, levels).unwrap(), veil).place(offset.into(), turn.into(), 1.0);
        let camera = Camera { lens: rastrum::Lens::Perspective { fov: 2.8 }, ..camera_at(0.0) };
        let frame = render(&scene, &camera, &Settings { size: [SIDE; 2], ..Settings::default() });
        prop_assert!(frame.color.iter().all(|&pixel| pixel == [255, 255, 255, 128]));
    }

    #[test]
    fn broken_triangles_disturb_no_others(
        corners in corners(),
        bad in proptest::sample::select(vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30]),
        axis in 0..3_usize,
    ) {
        let picture = |triangles: Vec<[u32; 3]>| {
            let mut positions = [corners, [[0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]].concat();
            // Behind the eye, a huge corner that is still finite must not come into view either.
            positions[5][axis] = if axis == 2 { bad.abs() } else { bad };
            let mut scene = Scene::default();
            scene.add(Mesh::from_triangles(positions.into_iter().map(Point3::from).collect(), triangles).unwrap(), two_sided(Rgb::WHITE));
            render(&scene, &camera_at(0.0), &Settings { outputs: Outputs { depth: true, ..Outputs::COLOR }, ..aliased(SIDE) })
        };
        let alone = picture(vec![[0, 1, 2]]);
        let together = picture(vec![[3, 4, 5], [0, 1, 2], [0, 1, 1]]);
        prop_assert!(alone.color == together.color);
    }

    #[test]
    fn multisampling_changes_no_pixel_inside_a_triangle(turn in uniform3(-3.0..3.0)) {
        let mut scene = Scene::default();
        scene.add(shapes::icosphere(1.0, 0).unwrap(), Material::pbr(Rgb::new(0.8, 0.3, 0.1), 0.2, 0.3)).place(Point3::origin(), turn.into(), 1.0);
        // A small frame finds its horizons in its own samples, which MSAA moves.
        let environment_shadows = rastrum::EnvironmentShadows::Off;
        let settings = Settings { outputs: Outputs { triangles: true, ..Outputs::COLOR }, environment_shadows, ..aliased(SIDE) };
        let single = render(&scene, &camera_at(1.6), &settings);
        let multi = render(&scene, &camera_at(1.6), &Settings { antialiasing: Antialiasing::Msaa4, ..settings });
        prop_assert!(single.triangles == multi.triangles);
        let inside = (81..80 * 79 - 1).filter(|&pixel| {
            [81, 80, 79, 1].iter().all(|step| [pixel - step, pixel + step].iter().all(|&other| single.triangles[other] == single.triangles[pixel]))
                && single.triangles[pixel] > 0
        });
        let same: Vec<bool> = inside.map(|pixel| single.color[pixel] == multi.color[pixel]).collect();
        prop_assert!(same.len() > 500 && same.iter().all(|&same| same));
    }
}
