//! OBJ, STL and PLY.

mod costs;
mod libraries;
mod mtl;
mod obj;
mod ply;
mod robustness;
mod stl;

use std::path::PathBuf;
use std::sync::Arc;

use rastrum_io::{LoadError, LoadOptions, Loaded};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::{Part, Pose};
use rastrum_shading::Material;

fn fixture_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

fn fixture(name: &str) -> Loaded {
    rastrum_io::load(fixture_path(name), &LoadOptions::default()).unwrap()
}

/// Reads a model as if it lay among the OBJ fixtures.
fn try_read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded, LoadError> {
    let options = LoadOptions { asset_root: Some(fixture_path("obj")), ..LoadOptions::default() };
    rastrum_io::load_bytes(bytes.as_ref(), None, name, &options)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    try_read(name, bytes).unwrap()
}

fn error(name: &str, bytes: impl AsRef<[u8]>) -> String {
    try_read(name, bytes).unwrap_err().to_string()
}

fn parts(loaded: &Loaded) -> Vec<&Part> {
    loaded.model.shapes.iter().flat_map(|shape| &shape.parts).collect()
}

fn material(loaded: &Loaded) -> Arc<Material> {
    parts(loaded)[0].material.clone()
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.model.nodes.iter().map(|node| node.name.as_str()).collect()
}

/// The corners of all primitives, in the file's coordinates.
fn corners(loaded: &Loaded) -> Vec<[f64; 3]> {
    let scene = loaded.model.pose(&Pose::default()).unwrap();
    let corners = scene.objects.iter().flat_map(|object| {
        let position = |&index: &u32| object.transform * object.mesh.positions()[index as usize].cast();
        object.mesh.indices().iter().map(position)
    });
    corners.map(Into::into).collect()
}

/// The area of each triangle seen from +z; negative if it faces away.
fn areas(loaded: &Loaded) -> Vec<f64> {
    let area = |triangle: &[[f64; 3]; 3]| {
        let [a, b, c] = triangle.map(Point3::from);
        (b - a).cross(&(c - a)).dot(&Vector3::z()) / 2.0
    };
    corners(loaded).as_chunks().0.iter().map(area).collect()
}

/// An attribute's value at each corner of a part.
fn at_corners<T: Copy + Into<[f32; N]>, const N: usize>(part: &Part, values: Option<&[T]>) -> Vec<[f32; N]> {
    part.mesh.indices().iter().map(|&index| values.unwrap()[index as usize].into()).collect()
}
