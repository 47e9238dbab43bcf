//! The properties of the whole pipeline, and whole pictures of the fixtures.

mod clouds;
mod faults;
mod geometry;
mod lenses;
mod limits;
mod memory;
mod outputs;
mod pictures;
mod sameness;
mod tangents;
mod twins;

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use rastrum::io::{LoadOptions, load};
use rastrum::nalgebra::{Isometry3, Point3};
use rastrum::scene::{Choice, Pose};
use rastrum::{Antialiasing, Camera, Frame, Lens, Material, Mesh, Outputs, Renderer, Rgb, Scene, Settings};

const EVERYTHING: Outputs = Outputs {
    color: true,
    linear: true,
    depth: true,
    normals: true,
    ids: true,
    triangles: true,
    barycentrics: true,
    positions: true,
    object_coordinates: true,
    uvs: true,
    flow: true,
    // Few scenes have any.
    attributes: false,
    objects: true,
};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn fixture_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../fixtures", name].iter().collect()
}

fn fixture(name: &str, scene: usize) -> Scene {
    let model = load(fixture_path(name), &LoadOptions::default()).unwrap().model;
    model.pose(&Pose { scene: (scene > 0).then_some(Choice::Index(scene)), ..Pose::default() }).unwrap()
}

fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    Renderer::new().render(scene, camera, settings).unwrap().clone()
}

/// Looks along −Z with a right angle of view.
fn camera_at(z: f64) -> Camera {
    Camera::new(Isometry3::translation(0.0, 0.0, z), Lens::Perspective { fov: std::f64::consts::FRAC_PI_2 })
}

fn aliased(side: u32) -> Settings {
    Settings { size: [side; 2], antialiasing: Antialiasing::None, ..Settings::default() }
}

fn triangle(corners: [[f32; 3]; 3]) -> Mesh {
    Mesh::from_triangles(corners.map(Point3::from).to_vec(), vec![[0, 1, 2]]).unwrap()
}

fn two_sided(color: Rgb) -> Material {
    Material { double_sided: true, ..Material::unlit(color) }
}
