//! Every format but glTF.

mod collada;
mod costs;
#[cfg(feature = "fbx")]
mod fbx;
mod libraries;
mod mtl;
mod obj;
mod off;
mod ply;
mod robustness;
mod slicers;
mod stl;
mod three_mf;
mod urdf;

use std::path::PathBuf;
use std::sync::Arc;

use rastrum_io::{Cause, Limits, LoadError, LoadOptions, Loaded};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Aabb, Axis};
use rastrum_scene::{Object, Part, Pose};
use rastrum_shading::{ImageMap, Map, Material};

fn fixture_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

fn fixture(name: &str) -> Loaded {
    rastrum_io::load(fixture_path(name), &LoadOptions::default()).unwrap()
}

/// Reads a model as if it lay among the fixtures: in the folder that its name gives, or else with those of OBJ.
fn try_read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded, LoadError> {
    let folder = name.split_once('/').map_or("obj", |(folder, _)| folder);
    let options = LoadOptions { asset_root: Some(fixture_path(folder)), ..LoadOptions::default() };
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
    corners_in(loaded, &Pose::default())
}

fn corners_in(loaded: &Loaded, pose: &Pose) -> Vec<[f64; 3]> {
    let scene = loaded.model.pose(pose).unwrap();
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

/// The bounds of each object, to four decimals.
fn boxes(loaded: &Loaded, pose: &Pose) -> Vec<[[f64; 3]; 2]> {
    let rounded = |corner: Point3<f64>| corner.map(|value| (value * 1e4).round() / 1e4).into();
    let of_object = |object: &Object| {
        let positions = object.mesh.positions().iter();
        let bounds: Aabb = positions.map(|position| object.transform * position.cast()).collect();
        [bounds.min, bounds.max].map(rounded)
    };
    loaded.model.pose(pose).unwrap().objects.iter().map(of_object).collect()
}

/// A material's base colour and opacity, as sRGB codes.
fn codes(material: &Material) -> [u8; 4] {
    material.base_color.factor.with_alpha(material.opacity.factor).to_srgb8()
}

/// The image of a material's base colour.
fn color_map(material: &Material) -> &ImageMap {
    let Some(Map::Image(image)) = &material.base_color.map else { panic!("{} has no image", material.name) };
    image
}

/// A fixture's text with one piece replaced.
#[track_caller]
fn changed(name: &str, old: &str, new: &str) -> String {
    let text = fixture_text(name);
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

/// The error of a file under a limit of 64 MiB.
fn cause_within_64_mib(name: &str, bytes: impl AsRef<[u8]>) -> Cause {
    let options =
        LoadOptions { limits: Limits { memory: 64 << 20, ..Limits::default() }, ..LoadOptions::default() };
    rastrum_io::load_bytes(bytes.as_ref(), None, name, &options).unwrap_err().cause
}
