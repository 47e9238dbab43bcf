//! The JSON of a glTF file.
//!
//! Types come from the `gltf` crate, except where it would lose something: it narrows transforms to
//! f32, lacks several extensions, and refuses empty scenes and channels without a node.

use std::collections::BTreeMap;

use gltf::json;
use gltf::json::validation::Checked;
use serde::Deserialize;

use super::fixtures::{Camera, Light};
use super::material_json::Material;
use super::metered;
use super::values::unsupported_version;
use crate::Cause;
use crate::context::Context;

pub const DRACO: &str = "KHR_draco_mesh_compression";
/// The newer one adds a version of the codec and a filter.
pub const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub const VARIANTS: &str = "KHR_materials_variants";

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    // These two only describe the model.
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
    VARIANTS,
    #[cfg(feature = "basis")]
    "KHR_texture_basisu",
    #[cfg(feature = "draco")]
    DRACO,
    #[cfg(feature = "meshopt")]
    MESHOPT[0],
    #[cfg(feature = "meshopt")]
    MESHOPT[1],
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub cameras: Vec<Camera>,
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
    pub lights: Vec<Light>,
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
    #[serde(rename = "KHR_node_visibility", default)]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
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
    #[serde(rename = "MSFT_texture_dds")]
    dds: Option<TextureSource>,
}

#[derive(Clone, Copy, Deserialize)]
struct TextureSource {
    source: Option<usize>,
}

impl Texture {
    /// An extension's image if this build can decode it, or else the core one. DDS comes last, since
    /// its channels are often packed for one engine.
    pub fn image(&self) -> Option<usize> {
        let TextureExtensions { webp, basis, dds } = self.extensions;
        webp.or(basis.filter(|_| cfg!(feature = "basis")))
            .and_then(|extension| extension.source)
            .or(self.source)
            .or(dds.and_then(|extension| extension.source))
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
    #[serde(default)]
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub struct Pointer {
    pub pointer: String,
}

/// Where the bytes of a view are stored, and how they are compressed.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
pub struct Span {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: Option<String>,
    pub filter: Option<String>,
}

fn check_version(asset: &json::Asset) -> Result<(), Cause> {
    match &asset.min_version {
        _ if asset.version.split('.').next() != Some("2") => Err(unsupported_version(&asset.version)),
        Some(least) if least != "2.0" => Err(unsupported_version(least)),
        _ => Ok(()),
    }
}

impl Document {
    pub fn parse(bytes: &[u8], context: &Context) -> Result<Self, Cause> {
        #[derive(Deserialize)]
        struct Header {
            asset: json::Asset,
        }

        if std::str::from_utf8(bytes).is_err() {
            // The text is copied, and the mark that replaces a bad byte has three.
            context.charge::<[u8; 3]>(bytes.len())?;
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // Some exporters pad the JSON chunk with zeros instead of spaces.
        let text = text.trim_end_matches('\0');

        let document = metered::parse::<Self>(text, context);
        // glTF 1 has another layout, and its version is the better thing to report.
        if let Err(Cause::Invalid(_)) = document
            && let Ok(Header { asset }) = metered::parse(text, context)
        {
            check_version(&asset)?;
        }
        let document = document?;
        check_version(document.asset.as_ref().ok_or(Cause::invalid("it is JSON without glTF's \"asset\""))?)?;
        Ok(document)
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
