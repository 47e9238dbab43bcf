//! Each technique through the whole renderer, against its formula.

mod blocking;
mod cutouts;
mod emission;
mod environment;
mod examples;
#[cfg(feature = "gallery")]
mod gallery;
mod glass;
mod programs;
mod reflectance;
mod sampling;
mod shader_inputs;
mod shadows;
mod solids;
mod terminators;

use rastrum::nalgebra::{Point3, Vector3, Vector4};
use rastrum::texture::Texture;
use rastrum::{
    Antialiasing, Axis, Camera, Frame, Lens, Outputs, Renderer, Rgb, Scene, Settings, Surroundings,
};

const SIDE: u32 = 48;
const FOV: f64 = 0.8;

/// One sample of linear light per pixel, and no light but what a test adds.
fn settings() -> Settings {
    Settings {
        size: [SIDE; 2],
        outputs: Outputs { linear: true, depth: true, ids: true, ..Outputs::NONE },
        antialiasing: Antialiasing::None,
        environment: Surroundings::None,
        lights: Some(Vec::new()),
        ..Settings::default()
    }
}

fn camera(eye: [f64; 3]) -> Camera {
    Camera::look_at(eye.into(), Point3::origin(), Axis::Y, Lens::Perspective { fov: FOV }).unwrap()
}

fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    Renderer::new().render(scene, camera, settings).unwrap().clone()
}

/// The unit direction through a point of the picture, given in pixels.
fn ray(camera: &Camera, [x, y]: [f64; 2]) -> Vector3<f64> {
    let focal = f64::from(SIDE) / 2.0 / libm::tan(FOV / 2.0);
    camera.pose * Vector3::new(x - f64::from(SIDE) / 2.0, f64::from(SIDE) / 2.0 - y, -focal).normalize()
}

/// Each pixel's index and centre.
fn pixels() -> impl Iterator<Item = (usize, [f64; 2])> {
    (0..SIDE * SIDE).map(|index| (index as usize, [index % SIDE, index / SIDE].map(|at| f64::from(at) + 0.5)))
}

/// Where a point of the picture meets the plane z = 0.
fn on_wall(camera: &Camera, pixel: [f64; 2]) -> Point3<f64> {
    let ray = ray(camera, pixel);
    camera.eye() - ray * (camera.eye().z / ray.z)
}

fn rgb(frame: &Frame, pixel: usize) -> Vector3<f64> {
    Vector3::from_column_slice(&frame.linear[pixel][..3]).cast()
}

/// Compares the pixels for which there is an expected colour. There must be many.
#[track_caller]
fn assert_picture(
    case: impl std::fmt::Debug,
    frame: &Frame,
    tolerance: f64,
    expected: impl Fn([f64; 2]) -> Option<Vector3<f64>>,
) {
    let mut compared = 0;
    for (index, pixel) in pixels() {
        let Some(expected) = expected(pixel) else { continue };
        let actual = rgb(frame, index);
        assert!(
            (actual - expected).norm() <= tolerance,
            "{case:?} at {pixel:?}: {actual:?}, not {expected:?}"
        );
        compared += 1;
    }
    assert!(compared >= 200, "{case:?}: only {compared} pixels were compared");
}

#[track_caller]
fn assert_same(case: impl std::fmt::Debug, actual: &Frame, expected: &Frame, tolerance: f64) {
    assert_eq!(actual.ids, expected.ids, "{case:?}");
    assert!(expected.ids.iter().filter(|&&id| id > 0).count() > 300);
    let worst =
        pixels().map(|(index, _)| (rgb(actual, index) - rgb(expected, index)).norm()).fold(0.0, f64::max);
    assert!(worst <= tolerance, "{case:?}: {worst}");
}

/// The root mean square of the differences in colour.
fn distance(ours: &Frame, theirs: &Frame) -> f64 {
    let squares = (0..ours.linear.len()).map(|index| (rgb(ours, index) - rgb(theirs, index)).norm_squared());
    (squares.sum::<f64>() / ours.linear.len() as f64).sqrt()
}

/// The mean of 16×16 samples in each pixel.
fn supersampled(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    let antialiasing = Antialiasing::Ssaa16;
    let large = render(scene, camera, &Settings { size: [4 * SIDE; 2], antialiasing, ..settings.clone() });
    let mean = |(_, pixel): (usize, [f64; 2])| {
        let [x, y] = pixel.map(|at| at as usize * 4);
        let samples =
            (0..16).map(|k| Vector4::from(large.linear[(y + k / 4) * 4 * SIDE as usize + x + k % 4]));
        (samples.sum::<Vector4<f32>>() / 16.0).into()
    };
    Frame { size: [SIDE; 2], linear: pixels().map(mean).collect(), ..Frame::default() }
}

/// The mean colour.
fn mean(frame: &Frame) -> Vector3<f64> {
    (0..frame.linear.len()).map(|index| rgb(frame, index)).sum::<Vector3<f64>>() / frame.linear.len() as f64
}

fn speckles() -> Texture {
    Texture::from_fn(128, 128, |x, y| Rgb::splat(((x / 3 * 7 + y / 5 * 3) % 5) as f32 / 4.0).with_alpha(1.0))
        .unwrap()
}
