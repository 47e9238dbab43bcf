//! Framing, sizing and shading points.

use std::f64::consts::GOLDEN_RATIO;

use rastrum::job::{Options, Plan};
use rastrum::nalgebra::Point3;
use rastrum::{Camera, Frame, Outputs, Renderer, Scene, Settings};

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
