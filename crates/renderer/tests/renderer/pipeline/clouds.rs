//! Framing, sizing and shading points.

use std::f64::consts::GOLDEN_RATIO;

use rastrum::edits::Edits;
use rastrum::job::{Options, Plan};
use rastrum::nalgebra::{Isometry3, Point3, Vector3};
use rastrum::{Camera, Frame, Layer, Lens, Object, Outputs, Renderer, Scene, Settings};

use super::render;

const SIZE: [u32; 2] = [96; 2];

fn sphere(count: usize, radius: impl Fn(usize) -> f64) -> Vec<Point3<f64>> {
    let point = |index: usize| {
        let height = 2.0 * (index as f64 + 0.5) / count as f64 - 1.0;
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * GOLDEN_RATIO * index as f64);
        let across = (1.0 - height * height).sqrt();
        Point3::new(across * cos, height, across * sin) * radius(index)
    };
    (0..count).map(point).collect()
}

fn scene(clouds: &[&[Point3<f64>]]) -> Scene {
    let mut scene = Scene::default();
    clouds.iter().for_each(|points| scene.add_points(points));
    scene
}

#[test]
fn strays_and_a_distant_background_change_neither_the_framing_nor_the_size_of_points() {
    let ball = sphere(18000, |_| 1.0);
    let clean = scene(&[&ball]);
    let expected = Camera::framing(&clean, [512; 2]).unwrap();
    let size = clean.point_size(&expected, [512; 2]).unwrap();
    assert!((5.0..12.5).contains(&size), "{size}");

    for strays in
        [sphere(3, |_| 1e4), sphere(2000, |_| 6.0), sphere(2000, |index| 3.0 + (index * 37 % 100) as f64)]
    {
        for scene in [scene(&[&[&ball[..], &strays].concat()]), scene(&[&strays, &ball])] {
            let camera = Camera::framing(&scene, [512; 2]).unwrap();
            assert!((camera.eye() - expected.eye()).norm() < 0.01, "{:?}", camera.eye());
            assert!((scene.point_size(&camera, [512; 2]).unwrap() / size - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_long_thin_part_is_no_stray() {
    let mast = (0..400).map(|step| Point3::new(0.0, 1.0 + f64::from(step) / 40.0, 0.0));
    let points: Vec<_> = sphere(9000, |_| 1.0).into_iter().chain(mast).chain([[900.0; 3].into()]).collect();
    let top = scene(&[&points]).without_strays().bounds().max;
    assert!((top - Point3::new(1.0, 10.975, 1.0)).norm() < 0.01, "{top:?}");
}

#[test]
fn a_bare_cloud_is_shaded_alike_by_the_renderer_and_by_a_job() {
    let scene = scene(&[&sphere(4000, |_| 1.0)]);
    let ours = render(
        &scene,
        &Camera::framing(&scene, SIZE).unwrap(),
        &Settings { size: SIZE, ..Settings::default() },
    );
    let drawn = || ours.color.iter().filter(|pixel| pixel[3] == 255).map(|pixel| pixel[1]);
    assert!(drawn().count() > 4000 && drawn().max().unwrap() - drawn().min().unwrap() > 100);

    let plan = Plan::new(&Options { size: Some(SIZE), ..Options::default() }, Outputs::COLOR).unwrap();
    let mut frame = Frame::default();
    plan.series(&scene).unwrap().render(0, &mut Renderer::new(), &mut frame).unwrap();
    assert!(frame == ours);
}

/// With the camera at the origin, the column, row and radius in pixels of a disc.
fn outline(lens: Lens, point: &Point3<f64>, radius: f64) -> Vector3<f64> {
    let (scale, center) = match lens {
        Lens::Intrinsics { focal, principal } => (focal[0] / -point.z, principal),
        Lens::Orthographic { height } => (f64::from(SIZE[1]) / height, [47.5; 2]),
        _ => unreachable!(),
    };
    Vector3::new(center[0] + point.x * scale, center[1] - point.y * scale, radius * scale)
}

#[test]
fn a_point_with_a_radius_is_a_disc_at_its_own_depth() {
    const RADIUS: f64 = 0.5;
    // They overlap, and the last has its centre outside the picture.
    let points =
        [[0.0, 0.0, -2.0], [0.6, 0.5, -3.0], [-1.8, -1.8, -7.0], [-2.3, 1.0, -4.0]].map(Point3::from);
    let mut scene = scene(&[&points[..2], &points[2..]]);
    // The radius is in the world's units, whatever the scale of the mesh.
    let Object { mesh, transform, .. } = &mut scene.objects[0];
    let halved = mesh.positions().iter().map(|position| position / 2.0).collect();
    *mesh = (**mesh).clone().with_positions(halved).unwrap().into();
    transform.matrix_mut_unchecked().prepend_scaling_mut(2.0);
    Edits { point_radius: Some(RADIUS as f32), ..Edits::default() }.apply(&mut scene, 1.0).unwrap();
    assert!((scene.bounds().max - Point3::new(1.1, 1.5, -1.5)).norm() < 1e-6);

    let outputs = [Layer::Color, Layer::Depth, Layer::Ids, Layer::Triangles].into_iter().collect();
    let pinhole = Lens::Intrinsics { focal: [80.0; 2], principal: [42.0, 55.0] };
    for lens in [pinhole, Lens::Orthographic { height: 4.2 }] {
        let camera = Camera::new(Isometry3::identity(), lens);
        let frame = render(&scene, &camera, &Settings { size: SIZE, outputs, ..Settings::default() });

        let mut seen = [0; 4];
        for pixel in 0..frame.depth.len() {
            let here = Vector3::new((pixel % 96) as f64, (pixel / 96) as f64, 0.0);
            let outside = points
                .map(|point| outline(lens, &point, RADIUS))
                .map(|disc| (disc - here).xy().norm() - disc.z);
            if outside.iter().any(|distance| (-0.135..0.01).contains(distance)) {
                continue;
            }
            let covering = (0..4).filter(|&index| outside[index] < 0.0);
            let Some(nearest) = covering.max_by(|&a, &b| points[a].z.total_cmp(&points[b].z)) else {
                assert_eq!(frame.ids[pixel], 0);
                continue;
            };
            seen[nearest] += 1;
            assert_eq!(
                [frame.ids[pixel], frame.triangles[pixel]],
                [1 + nearest as u32 / 2, 1 + nearest as u32 % 2]
            );
            assert!((f64::from(frame.depth[pixel]) / -points[nearest].z - 1.0).abs() < 1e-6);
            assert!(outside[nearest] > -0.7 || frame.color[pixel][3] == 255);
        }
        assert!(seen.iter().all(|&pixels| pixels > 10), "{seen:?}");
    }
}
