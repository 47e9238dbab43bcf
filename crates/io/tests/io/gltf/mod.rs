//! The glTF reader, on fixtures and on documents that the tests put together.

mod bad_input;
mod fixtures;
mod geometry;
mod materials;
mod memory;
#[cfg(feature = "meshopt")]
mod meshopt;
mod mutation;
mod nodes;
mod pointers;
mod spelling;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::prelude::*;
use bytemuck::Pod;
use image::{DynamicImage, ImageFormat};
use rastrum_io::{LoadError, LoadOptions, Loaded, load_bytes};
use rastrum_scene::{Object, Pose, Scene};
use serde_json::{Value, json};

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/gltf").join(name)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A document with one node, mesh and primitive, whose positions are accessor 0.
#[derive(Clone)]
pub struct Gltf(pub Value);

impl Gltf {
    fn with_positions(positions: &[[f32; 3]]) -> Self {
        let meshes = json!([{"primitives": [{"attributes": {}}]}]);
        let mut gltf = Self(json!({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": meshes}));
        gltf.attribute("POSITION", F32, positions);
        gltf
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A triangle whose base colour is the image at a URI.
    pub fn textured(uri: &str) -> Self {
        let mut gltf = Self::triangle();
        let texture = gltf.texture(uri);
        gltf.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}));
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let length = size_of_val(values);
        let buffer = self
            .push("buffers", json!({"byteLength": length, "uri": data_uri(bytemuck::cast_slice(values))}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": length}))
    }

    /// Vectors of integers count as normalised.
    fn accessor<T: Pod, const N: usize>(&mut self, component: u32, values: &[[T; N]]) -> usize {
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let view = self.view(values);
        let normalized = N > 1 && component != F32;
        let json = json!({
            "bufferView": view, "componentType": component, "count": values.len(), "type": kind, "normalized": normalized
        });
        self.push("accessors", json)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn attribute<T: Pod, const N: usize>(&mut self, name: &str, component: u32, values: &[[T; N]]) -> usize {
        let accessor = self.accessor(component, values);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    fn texture(&mut self, uri: &str) -> usize {
        let image = self.push("images", json!({"uri": uri}));
        self.push("textures", json!({"source": image}))
    }

    /// Adds a texture of one texel.
    fn texel(&mut self, rgba: [u8; 4]) -> usize {
        self.texture(&data_uri(&encoded(image::RgbaImage::from_pixel(1, 1, rgba.into()), ImageFormat::Png)))
    }

    fn material(&mut self, json: Value) {
        self.primitive()["material"] = self.push("materials", json).into();
    }

    pub fn load_with(&self, options: &LoadOptions) -> Result<Loaded, LoadError> {
        load_bytes(self.0.to_string().as_bytes(), None, "test.gltf", options)
    }

    fn load(&self) -> Loaded {
        self.load_with(&LoadOptions::default()).unwrap()
    }

    fn error(&self) -> String {
        self.load_with(&LoadOptions::default()).unwrap_err().to_string()
    }

    fn scene(&self) -> Scene {
        self.load().model.pose(&Pose::default()).unwrap()
    }

    fn object(&self) -> Object {
        self.scene().objects.remove(0)
    }
}
