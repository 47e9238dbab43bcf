//! The JSON of a glTF file.
//!
//! Types come from the `gltf` crate, except where it would lose something: it narrows transforms to
//! f32, lacks several extensions, and refuses empty scenes and channels without a node.

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::json::validation::Checked;
use gltf::json::{self, Value};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::material::Material;
use crate::Cause;
use crate::context::Context;

pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: &str = "EXT_meshopt_compression";
pub const VARIANTS: &str = "KHR_materials_variants";

/// The binary chunk of a GLB file.
pub type Blob<'a> = Cow<'a, [u8]>;

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    VARIANTS,
    #[cfg(feature = "basis")]
    "KHR_texture_basisu",
    #[cfg(feature = "draco")]
    DRACO,
    #[cfg(feature = "meshopt")]
    MESHOPT,
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub cameras: Vec<json::Camera>,
    pub images: Vec<json::Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<Texture>,
    pub extensions: RootExtensions,
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    asset: Option<json::Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<json::extensions::scene::khr_lights_punctual::Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: Vec<Variant>,
}

#[derive(Deserialize)]
pub struct Variant {
    pub name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<usize>,
    pub weights: Vec<f32>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub light: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub struct NodeLight {
    pub light: usize,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    pub sampler: Option<usize>,
    source: Option<usize>,
    extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<TextureSource>,
    #[serde(rename = "KHR_texture_basisu")]
    basis: Option<TextureSource>,
}

#[derive(Clone, Copy, Deserialize)]
struct TextureSource {
    source: Option<usize>,
}

impl Texture {
    /// An extension's image if this build can decode it, or else the core one.
    pub fn image(&self) -> Option<usize> {
        let TextureExtensions { webp, basis } = self.extensions;
        webp.or(basis.filter(|_| cfg!(feature = "basis")))
            .and_then(|extension| extension.source)
            .or(self.source)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: Checked<json::animation::Property>,
}

/// One of the extensions that the `gltf` crate leaves as JSON.
pub fn extension<T: DeserializeOwned>(
    extensions: Option<&serde_json::Map<String, Value>>,
    name: &str,
) -> Result<Option<T>, Cause> {
    let value = extensions.and_then(|extensions| extensions.get(name));
    value.map(T::deserialize).transpose().map_err(|error| Cause::invalid(error).within(name))
}

/// The value of an enumeration, if glTF defines it.
pub fn defined<T: Copy>(value: Checked<T>, name: &str) -> Result<T, Cause> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Cause::invalid(format_args!("its {name} is not one that glTF defines"))),
    }
}

fn unsupported_version(version: impl std::fmt::Display) -> Cause {
    Cause::Unsupported(format!("it needs glTF version {version}, and only 2.0 is supported"))
}

fn check_version(asset: &json::Asset) -> Result<(), Cause> {
    match &asset.min_version {
        _ if asset.version.split('.').next() != Some("2") => Err(unsupported_version(&asset.version)),
        Some(least) if least != "2.0" => Err(unsupported_version(least)),
        _ => Ok(()),
    }
}

/// The two chunks of a GLB file.
fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, Cause> {
    let word = |index: usize| bytes.as_chunks().0.get(index).map(|&word| u32::from_le_bytes(word));
    match (word(1), word(2).map(|length| length as usize)) {
        (Some(version), _) if version != 2 => Err(unsupported_version(version)),
        (_, Some(length)) if length > bytes.len() => Err(Cause::invalid(format_args!(
            "the file is truncated: its header says {length} bytes, and it has {}",
            bytes.len()
        ))),
        (_, Some(length @ 12..)) => gltf::Glb::from_slice(&bytes[..length])
            .map_err(|error| Cause::invalid(error).within("damaged GLB")),
        _ => Err(Cause::invalid("the GLB header is truncated or damaged")),
    }
}

impl Document {
    /// The document in a .gltf or .glb file, and the latter's binary chunk.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<Blob<'_>>), Cause> {
        #[derive(Deserialize)]
        struct Header {
            asset: json::Asset,
        }
        let glb = bytes.starts_with(b"glTF").then(|| split_glb(bytes)).transpose()?;
        let text = encoding_rs::UTF_8.decode(glb.as_ref().map_or(bytes, |glb| &glb.json)).0;
        // Some exporters pad the JSON chunk with zeros instead of spaces.
        let text = text.trim_end_matches('\0');
        let document: Self = json::deserialize::from_str(text).map_err(|error| {
            // glTF 1 has another layout, and its version is the better thing to report.
            let version = json::deserialize::from_str(text).map(|Header { asset }| check_version(&asset));
            version
                .ok()
                .and_then(Result::err)
                .unwrap_or_else(|| Cause::invalid(error).within("invalid glTF JSON"))
        })?;
        check_version(document.asset.as_ref().ok_or(Cause::invalid("it is JSON without glTF's \"asset\""))?)?;
        Ok((document, glb.and_then(|glb| glb.bin)))
    }

    /// Names the extensions that we lack: in an error if they are required, in warnings if not.
    pub fn check_extensions(&self, context: &Context) -> Result<(), Cause> {
        let lacking = |name: &&str| !SUPPORTED.contains(name);
        let required: Vec<_> = self.extensions_required.iter().map(String::as_str).filter(lacking).collect();
        if !required.is_empty() {
            return Err(Cause::Unsupported(format!(
                "it requires an unsupported extension: {}",
                required.join(", ")
            )));
        }
        for name in self.extensions_used.iter().map(String::as_str).filter(lacking) {
            context.warn(format_args!("the extension {name} is not supported, and is ignored"));
        }
        Ok(())
    }
}
