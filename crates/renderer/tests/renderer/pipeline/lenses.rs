//! Curved lenses, against OpenCV's formulas in `f64` and a ray caster.

use std::f64::consts::PI;

use proptest::prelude::*;
use rastrum::geometry::{Topology, shapes};
use rastrum::nalgebra::{Isometry3, Point2, Point3, Vector2, Vector3};
use rastrum::shading::AlphaMode;
use rastrum::{
    Antialiasing, Background, Calibration, Camera, Distortion, Error, Frame, Interpolation, Lens, Material,
    Mesh, Outputs, Renderer, Rgb, Scene, Settings, SimdLevel,
};

use super::{EVERYTHING, aliased, fixture, render, seeded, triangle, two_sided};

/// Several tiles, and neither side a whole number of blocks.
const SIZE: [u32; 2] = [150, 101];

fn calibrated(focal: f64, skew: f64, distortion: Distortion) -> Lens {
    Calibration { focal: [focal, focal * 1.05], principal: [71.3, 52.0], skew, distortion }.into()
}

/// Each of them fills the picture.
fn lenses() -> [Lens; 6] {
    [
        calibrated(110.0, 7.0, Distortion::None),
        calibrated(110.0, 0.0, Distortion::OpenCv([-0.28, 0.09, 0.004, -0.006, -0.004, 0.0, 0.0, 0.0])),
        calibrated(90.0, 2.0, Distortion::OpenCv([0.3, 0.1, -0.01, 0.02, 0.0, 0.0, 0.0, 0.0])),
        calibrated(70.0, 0.0, Distortion::OpenCv([0.6, -2.7, 0.0005, 0.0, 1.6, 0.48, -2.5, 1.53])),
        calibrated(40.0, 0.5, Distortion::Fisheye([-0.02, 0.004, -0.0003, 0.00001])),
        Lens::Panorama,
    ]
}

/// Where a point in OpenCV's axes shows, with whole coordinates at pixel centres.
pub fn project(lens: Lens, size: [u32; 2], point: Vector3<f64>) -> Point2<f64> {
    let Some(Calibration { focal, principal, skew, distortion }) = lens.calibration(size) else {
        let longitude = libm::atan2(point.x, point.z) / (2.0 * PI);
        let latitude = libm::atan2(point.y, point.xz().norm()) / PI;
        return Point2::new((longitude + 0.5) * f64::from(size[0]), (latitude + 0.5) * f64::from(size[1]))
            - Vector2::repeat(0.5);
    };
    let series = |square: f64, terms: &[f64]| terms.iter().rev().fold(0.0, |sum, k| (sum + k) * square) + 1.0;
    let flat = point.xy() / point.z;
    let bent = match distortion {
        Distortion::None => flat,
        Distortion::OpenCv([k1, k2, p1, p2, k3, k4, k5, k6]) => {
            let square = flat.norm_squared();
            let mixed = 2.0 * flat.x * flat.y;
            flat * series(square, &[k1, k2, k3]) / series(square, &[k4, k5, k6])
                + Vector2::new(
                    p1 * mixed + p2 * (square + 2.0 * flat.x * flat.x),
                    p2 * mixed + p1 * (square + 2.0 * flat.y * flat.y),
                )
        }
        Distortion::Fisheye(terms) => {
            let angle = libm::atan2(point.xy().norm(), point.z);
            point.xy().normalize() * angle * series(angle * angle, &terms)
        }
    };
    Point2::new(focal[0] * bent.x + skew * bent.y + principal[0], focal[1] * bent.y + principal[1])
}

pub fn in_opencv_axes(camera: &Camera, point: [f32; 3]) -> Vector3<f64> {
    let view = camera.pose.inverse() * Point3::from(point).cast();
    Vector3::new(view.x, -view.y, -view.z)
}

/// Each pixel's index, and its column and row.
pub fn pixels(frame: &Frame) -> impl Iterator<Item = (usize, Point2<f64>)> + use<> {
    let [width, height] = frame.size.map(|side| side as usize);
    (0..width * height).map(move |index| (index, Point2::new(index % width, index / width).cast()))
}

/// Möller and Trumbore's test: the distance along a ray, and the least of the three weights.
fn meet(origin: Point3<f64>, direction: Vector3<f64>, [a, b, c]: [Point3<f64>; 3]) -> (f64, f64) {
    let aside = direction.cross(&(c - a));
    let volume = (b - a).dot(&aside);
    let turned = (origin - a).cross(&(b - a));
    let second = (origin - a).dot(&aside) / volume;
    let third = direction.dot(&turned) / volume;
    ((c - a).dot(&turned) / volume, second.min(third).min(1.0 - second - third))
}

/// A closed room, so that every ray meets something, with a triangle of its own for each object in it.
fn room(triangles: &[[[f32; 3]; 3]]) -> Scene {
    let mut scene = Scene::default();
    scene.add(shapes::icosphere(9.0, 1).unwrap(), two_sided(Rgb::WHITE));
    for &corners in triangles {
        scene.add(triangle(corners), two_sided(Rgb::WHITE));
    }
    scene
}

fn truth(size: [u32; 2]) -> Settings {
    Settings { size, outputs: Outputs { color: false, linear: false, ..EVERYTHING }, ..Settings::default() }
}

fn any_triangle() -> impl Strategy<Value = [[f32; 3]; 3]> {
    let point = || prop::array::uniform3(-4.0_f32..4.0);
    (point(), prop::array::uniform3(point()), prop::sample::select(vec![0.02, 0.2, 1.0])).prop_map(
        |(center, offsets, scale)| offsets.map(|offset| [0, 1, 2].map(|k| center[k] + offset[k] * scale)),
    )
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn each_pixel_shows_the_nearest_point_on_its_own_ray(
        triangles in prop::collection::vec(any_triangle(), 24),
        turn in prop::array::uniform3(-2.0..2.0),
    ) {
        let scene = room(&triangles);
        let mut all = Vec::new();
        for object in &scene.objects {
            let corners = |face: &[u32; 3]| face.map(|vertex| object.mesh.positions()[vertex as usize].cast());
            all.extend(object.mesh.triangles().iter().zip(1..).map(|(face, number)| ((object.id, number), corners(face))));
        }

        for lens in lenses() {
            let camera = Camera::new(Isometry3::new(Vector3::new(0.3, -0.2, 0.5), turn.into()), lens);
            let frame = render(&scene, &camera, &truth(SIZE));
            // A straight lens snaps corners to 1/256 pixel, and a curved one does not.
            let is_curved = frame.projection.unwrap().curved_lens().is_some();
            let [slack, depth_error] = if is_curved { [1e-4, 1e-4] } else { [2e-2, 2e-2] };

            for (index, pixel) in pixels(&frame) {
                let point = in_opencv_axes(&camera, frame.positions[index]);
                prop_assert!((project(lens, SIZE, point) - pixel).norm() < 0.02, "{lens:?} {pixel}");
                let depth = if lens.is_wide() { point.norm() } else { point.z };
                prop_assert!((f64::from(frame.depth[index]) / depth - 1.0).abs() < depth_error, "{lens:?} {pixel}");

                // The point lies at the distance 1 along this ray.
                let direction = Point3::from(frame.positions[index]).cast() - camera.eye();
                for &(name, corners) in all.iter().filter(|_| index % 3 == 0) {
                    let (distance, inside) = meet(camera.eye(), direction, corners);
                    if name == (frame.ids[index], frame.triangles[index]) {
                        prop_assert!((distance - 1.0).abs() < 1e-3 && inside > -slack, "{lens:?} {pixel}");
                    } else {
                        let is_in_front = inside > slack && (0.0..1.0 - slack).contains(&distance);
                        prop_assert!(!is_in_front, "{lens:?} {pixel} misses {name:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_long_lens_finds_points_in_thin_triangles() {
    // The picture lies 20° off the axis, and shows a fan whose triangles are a fiftieth of a pixel wide.
    let distortion = Distortion::OpenCv([-0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let lens = Calibration { focal: [4000.0; 2], principal: [-1000.0; 2], skew: 0.0, distortion }.into();
    let rim = (0..=20_000).map(|step| step as f32 * 1e-5).map(|t| Point3::new(0.55 + t, -0.75 + t, -2.0));
    let positions = [Point3::new(0.45, -0.45, -2.0)].into_iter().chain(rim).collect();
    let fan = (1..=20_000).flat_map(|corner| [0, corner, corner + 1]).collect();
    let mut scene = Scene::default();
    scene.add(Mesh::new(Topology::Triangles, positions, fan).unwrap(), two_sided(Rgb::WHITE));

    let camera = Camera::new(Isometry3::identity(), lens);
    let outputs = Outputs { positions: true, ..Outputs::NONE };
    let frame = render(&scene, &camera, &Settings { size: SIZE, outputs, ..Settings::default() });
    let drawn: Vec<_> = pixels(&frame).filter(|&(index, _)| frame.positions[index] != [0.0; 3]).collect();
    assert!(drawn.len() > 10_000, "{}", drawn.len());
    for (index, pixel) in drawn {
        let found = project(lens, SIZE, in_opencv_axes(&camera, frame.positions[index]));
        assert!((found - pixel).norm() < 0.02, "{pixel} {found}");
    }
}

#[test]
fn a_closed_surface_covers_each_sample_once() {
    let veil = Material { alpha_mode: AlphaMode::Blend, opacity: 0.5.into(), ..two_sided(Rgb::WHITE) };
    for level in [0, 4] {
        let mut scene = Scene::default();
        scene.add(shapes::icosphere(2.0, level).unwrap(), veil.clone());
        // In the odd sizes, rays run exactly through edges and corners.
        let sizes = [[1, 1], [3, 2], [65, 33], [301, 151]].map(|size| (Lens::Panorama, size));
        for (lens, size) in lenses().map(|lens| (lens, SIZE)).into_iter().chain(sizes) {
            for antialiasing in [Antialiasing::None, Antialiasing::Msaa4] {
                let outputs = Outputs { linear: true, ..Outputs::NONE };
                let settings = Settings { size, antialiasing, outputs, ..Settings::default() };
                let frame = render(&scene, &Camera::new(Isometry3::identity(), lens), &settings);
                let wrong = frame.linear.iter().filter(|pixel| pixel[3] != 0.5).count();
                assert_eq!(wrong, 0, "{lens:?} {size:?} {antialiasing:?} {level}");
            }
        }
    }
}

#[test]
fn a_fisheye_has_no_hole_up_to_its_rim() {
    let mut scene = Scene::default();
    scene.add(shapes::icosphere(3.0, 3).unwrap(), two_sided(Rgb::WHITE));
    let outputs = Outputs { ids: true, ..Outputs::NONE };

    let centres = [(207, 103.0), (64, 15.5), (150, 90.2)];
    for ((side, centre), step) in centres.into_iter().cycle().zip(0..60) {
        let focal = 3.0 + 0.51 * f64::from(step);
        let distortion = Distortion::Fisheye([0.0; 4]);
        let lens = Calibration { focal: [focal; 2], principal: [centre; 2], skew: 0.0, distortion }.into();
        let settings = Settings { size: [side; 2], outputs, ..Settings::default() };
        let frame = render(&scene, &Camera::new(Isometry3::identity(), lens), &settings);
        for (index, pixel) in pixels(&frame) {
            let is_inside = (pixel - Point2::new(centre, centre)).norm() < focal * PI - 0.01;
            assert!(frame.ids[index] != 0 || !is_inside, "{focal} {side} {pixel}");
        }
    }
}

#[test]
fn a_line_that_passes_near_a_fisheye_keeps_its_width() {
    let distortion = Distortion::Fisheye([0.0; 4]);
    let lens = Calibration { focal: [60.0; 2], principal: [31.5; 2], skew: 0.0, distortion }.into();
    let outputs = Outputs { ids: true, ..Outputs::NONE };
    let settings = Settings { size: [64; 2], line_width: 2.0, outputs, ..Settings::default() };
    for [left, right] in [[-1.0, 1.0], [-50.0, 50.0], [-2.0, 300.0]] {
        let ends = vec![Point3::new(left, 0.0, -1.0), Point3::new(right, 0.0, -1.0)];
        let mut scene = Scene::default();
        scene.add(Mesh::new(Topology::Lines, ends, vec![0, 1]).unwrap(), two_sided(Rgb::WHITE));
        let frame = render(&scene, &Camera::new(Isometry3::identity(), lens), &settings);
        assert!(
            pixels(&frame).all(|(index, pixel)| (frame.ids[index] != 0) == (31.0..=32.0).contains(&pixel.y))
        );
    }
}

#[test]
fn nothing_shows_where_a_lens_has_no_ray() {
    // The first sees behind itself at 20π pixels. The second folds at r = 1/√1.5, which is at 54.4 pixels.
    let fisheye = (20.0, Distortion::Fisheye([0.0; 4]), 20.0 * PI);
    let folding = (100.0, Distortion::OpenCv([-0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]), 54.43);
    for (focal, distortion, rim) in [fisheye, folding] {
        let lens = Calibration { focal: [focal; 2], principal: [70.0; 2], skew: 0.0, distortion }.into();
        let settings = Settings { outputs: EVERYTHING, background: Background::Environment, ..aliased(141) };
        let frame = render(&room(&[]), &Camera::new(Isometry3::identity(), lens), &settings);
        for (index, pixel) in pixels(&frame) {
            let beyond = (pixel - Point2::new(70.0, 70.0)).norm() - rim;
            assert!(beyond.abs() < 0.2 || (frame.ids[index] == 0) == (beyond > 0.0), "{lens:?} {pixel}");
            assert!(beyond < 0.2 || frame.color[index] == [0, 0, 0, 255]);
        }
    }
}

#[test]
fn the_near_and_the_far_plane_of_a_panorama_are_spheres() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(20.0, 20.0).unwrap(), two_sided(Rgb::WHITE));
    let open = Camera::new(Isometry3::translation(0.0, 0.0, -1.0), Lens::Panorama);
    let all = render(&scene, &open, &truth(SIZE)).depth;
    let between = render(&scene, &Camera { near: Some(1.5), far: Some(3.0), ..open }, &truth(SIZE)).depth;

    let expected: Vec<_> =
        all.iter().map(|&depth| if (1.5..3.0).contains(&depth) { depth } else { 0.0 }).collect();
    assert!(between == expected && expected.iter().any(|&depth| depth > 0.0) && expected != all);
}

/// It takes the path of a curved lens, but moves no pixel.
fn barely_curved(lens: Lens, size: [u32; 2]) -> Lens {
    let distortion = Distortion::OpenCv([1e-9, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    Calibration { distortion, ..lens.calibration(size).unwrap() }.into()
}

#[test]
fn a_barely_curved_lens_draws_what_a_pinhole_draws() {
    let (demo, demo_camera, _, demo_settings) = rastrum::demo::scene().unwrap();
    let still_life = fixture("gltf/still-life.glb", 0);
    let framed = Camera::framing(&still_life, SIZE).unwrap();
    let wireframe = Some(Rgb::BLACK.opaque());
    let dressed = Settings { ground_shadow: true, shadows: true, wireframe, ..Settings::default() };
    let before_sky = Settings { background: Background::Environment, ..Settings::default() };

    for (scene, camera, settings) in [
        (&demo, &demo_camera, demo_settings),
        (&still_life, &framed, dressed),
        (&still_life, &framed, before_sky),
    ] {
        let settings = Settings { size: SIZE, ..settings };
        let straight = render(scene, camera, &settings).color;
        let curved = Camera { lens: barely_curved(camera.lens, SIZE), ..camera.clone() };
        let curved = render(scene, &curved, &settings).color;

        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
        let differing = straight.iter().zip(&curved).filter(differs).count();
        assert!(differing < straight.len() / 100, "{differing}");
    }
}

#[test]
fn points_and_lines_keep_their_size_all_round_a_panorama() {
    let size = [720, 360];
    let pixels_of = |mesh: Mesh, turn: f64| {
        let mut scene = Scene::default();
        scene.add(mesh, two_sided(Rgb::WHITE)).place(Point3::origin(), Vector3::y() * turn, 1.0);
        let settings = Settings { point_size: 10.0, line_width: 4.0, ..truth(size) };
        let frame = render(&scene, &Camera::new(Isometry3::identity(), Lens::Panorama), &settings);
        frame.ids.iter().filter(|&&id| id != 0).count() as f64
    };
    let point = Mesh::new(Topology::Points, vec![Point3::new(0.0, 0.0, -5.0)], vec![0]).unwrap();
    let disc = point.clone().with_point_radius(0.5).unwrap();
    let ends = vec![Point3::new(-0.5, 0.0, -5.0), Point3::new(0.5, 0.0, -5.0)];
    let line = Mesh::new(Topology::Lines, ends, vec![0, 1]).unwrap();

    // Half a unit at that distance.
    let reach = libm::atan(0.1).to_degrees() * 2.0;
    for (mesh, expected) in [(point, 100.0), (disc, PI * reach * reach), (line, 4.0 * (2.0 * reach + 4.0))] {
        for turn in [0.0, PI / 2.0, PI, 4.0] {
            let found = pixels_of(mesh.clone(), turn);
            assert!((found / expected - 1.0).abs() < 0.06, "{mesh:?} {turn}: {found}");
        }
    }
}

#[test]
fn a_framed_model_lies_within_the_picture() {
    let scene = fixture("gltf/still-life.glb", 0);
    for lens in lenses() {
        let camera = rastrum::Framing { lens, ..Default::default() }.camera(&scene, SIZE).unwrap();
        let frame = render(&scene, &camera, &truth(SIZE));
        let rect = frame.objects.iter().filter_map(|mask| mask.full.rect).reduce(|a, b| a.union(b)).unwrap();
        assert!(rect.min[0] > 0 && rect.min[1] > 0 && rect.max[0] < 149 && rect.max[1] < 100, "{lens:?}");
        assert!(rect.max[0] - rect.min[0] > 30, "{lens:?} {rect:?}");
    }
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_instruction_set() {
    let (scene, camera, _, settings) = rastrum::demo::scene().unwrap();
    for lens in [lenses()[1], lenses()[4], Lens::Panorama] {
        let draw = |threads, simd| {
            let settings = Settings { size: SIZE, outputs: EVERYTHING, simd, ..settings.clone() };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| render(&scene, &Camera { lens, ..camera.clone() }, &settings))
        };
        assert!(draw(1, SimdLevel::best()) == draw(3, SimdLevel::BASELINE), "{lens:?}");
    }
}

#[test]
fn what_makes_no_sense_under_a_curved_lens_is_refused() {
    let scene = room(&[]);
    let refusal = |lens, settings: &Settings| {
        Renderer::new().render(&scene, &Camera::new(Isometry3::identity(), lens), settings).err()
    };
    let affine = Settings { interpolation: Interpolation::Affine, ..aliased(8) };
    assert!(matches!(refusal(Lens::Panorama, &affine), Some(Error::Setting(..))));
    let broken = calibrated(50.0, 0.0, Distortion::Fisheye([0.0, f64::NAN, 0.0, 0.0]));
    assert!(matches!(refusal(broken, &aliased(8)), Some(Error::Camera(_))));

    // Absurd but finite numbers give some picture.
    for value in [1e300, -1e30, 1e-300] {
        for distortion in [Distortion::Fisheye([value; 4]), Distortion::OpenCv([value; 8])] {
            assert!(refusal(calibrated(value.abs(), value, distortion), &aliased(8)).is_none());
        }
    }
}
