//! Generated inputs, and the set-up that the benchmarks share.

use std::sync::Arc;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::texture::{ColorSpace, Texture};
use rastrum::{
    Antialiasing, Axis, Camera, Lens, Light, Material, Mesh, Renderer, Rgb, Scene, Settings, Surroundings,
};

/// Runs groups of benchmarks, briefly unless the command line asks for longer.
pub fn run(groups: &[fn(&mut Criterion)]) {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    let mut criterion =
        brief.measurement_time(Duration::from_millis(400)).nresamples(1001).configure_from_args();
    groups.iter().for_each(|group| group(&mut criterion));
    criterion.final_summary();
}

/// A group whose samples all have the same number of iterations, which suits slow ones.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Times frames of a scene, once its meshes and textures are prepared.
pub fn time_frames(group: &mut BenchmarkGroup<WallTime>, name: &str, scene: &Scene, settings: &Settings) {
    let camera = Camera::look_at(
        Point3::new(0.0, 1.0, 4.0),
        Point3::origin(),
        Axis::Y,
        Lens::Perspective { fov: 0.7 },
    )
    .unwrap();
    let mut renderer = Renderer::new();
    let mut is_warm = false;
    group.bench_function(name, |bencher| {
        is_warm = is_warm || renderer.render(scene, &camera, settings).is_ok();
        bencher.iter(|| renderer.render(scene, &camera, settings).map(drop).unwrap());
    });
}

/// The same numbers from −1 to 1 on every run.
pub struct Random(pub u64);

impl Random {
    /// The next number.
    pub fn number(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    /// The next three.
    pub fn vector(&mut self) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.number())
    }

    /// Puts items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, ((self.number() + 1.0) / 2.0 * last as f64) as usize);
        }
    }
}

/// An image with detail at every scale.
pub fn picture(side: u32) -> image::RgbImage {
    image::RgbImage::from_fn(side, side, |x, y| {
        [(x ^ y) as u8, ((x / 3) ^ (y / 5)) as u8, (x * y / side) as u8].into()
    })
}

/// [`picture`] as a texture.
pub fn texture(side: u32, space: ColorSpace) -> Texture {
    Texture::new(picture(side), space).unwrap()
}

/// A knot of about this many triangles.
pub fn knot(triangles: u32) -> Mesh {
    let sides = (triangles / 32).isqrt().max(3);
    shapes::torus_knot(1.0, 0.3, (2, 3), (triangles / (2 * sides)).max(8), sides).unwrap()
}

/// A scene of one object.
pub fn alone(mesh: impl Into<Arc<Mesh>>, appearance: impl Into<rastrum::scene::Appearance>) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh, appearance);
    scene
}

/// Blinn-Phong of one colour.
pub fn plastic() -> Material {
    Material::blinn_phong(Rgb::new(0.8, 0.4, 0.2), Rgb::splat(0.3), 40.0)
}

/// The plain frame: 1080p, one directional light, no anti-aliasing and no environment.
pub fn plain() -> Settings {
    Settings {
        size: [1920, 1080],
        antialiasing: Antialiasing::None,
        lights: Some(vec![Light::directional(Vector3::new(0.4, 0.8, 0.45), Rgb::WHITE).unwrap()]),
        ambient: Rgb::splat(0.1),
        environment: Surroundings::None,
        ..Settings::default()
    }
}
