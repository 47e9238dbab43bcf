//! The GPU against the processor. With no adapter these say that they were skipped, or fail if `CI` is set.

mod agreement;
mod errors;
mod features;
mod keeping;
mod printing;
mod rehearsing;
mod scenes;
mod together;

use std::io::Write;
use std::sync::Arc;

use rastrum::geometry::shapes;
use rastrum::gpu::GpuError;
use rastrum::{Axis, Camera, Error, Frame, Gpu, Lens, Material, Renderer, Rgb, Scene, Settings};

/// What a test gets of opening a GPU. It ends at once if that is nothing.
fn or_skip(opened: Result<Arc<Gpu>, GpuError>) -> Option<Arc<Gpu>> {
    if matches!(opened, Err(GpuError::NoAdapter)) && std::env::var_os("CI").is_none() {
        // The test harness would swallow what `eprintln!` writes.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        _ = writeln!(std::io::stderr(), "skipped {test}: {}", GpuError::NoAdapter);
        return None;
    }
    Some(opened.unwrap())
}

fn gpu() -> Option<Arc<Gpu>> {
    or_skip(Gpu::shared())
}

fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<Frame, Error> {
    Renderer::new().render(scene, camera, settings).cloned()
}

fn on(gpu: &Arc<Gpu>, settings: &Settings) -> Settings {
    Settings { device: gpu.clone().into(), ..settings.clone() }
}

fn camera() -> Camera {
    Camera::look_at([1.5, 2.0, 4.5].into(), [0.0; 3].into(), Axis::Y, Lens::default()).unwrap()
}

/// With no environment, whose lookups are most of a shader and of the time to compile it.
fn settings() -> Settings {
    Settings { size: [192, 160], environment: rastrum::Surroundings::None, ..Settings::default() }
}

/// A ring that passes through a wall.
fn ring_and_wall() -> Scene {
    let mut scene = Scene::default();
    scene.add(shapes::torus(0.9, 0.35, 24, 12).unwrap(), Material::pbr(Rgb::new(0.8, 0.2, 0.1), 0.0, 0.4));
    scene.add(shapes::quad(3.0, 2.0).unwrap(), Material::pbr(Rgb::new(0.2, 0.4, 0.8), 0.0, 0.7));
    scene
}
