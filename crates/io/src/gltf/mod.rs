//! Reads glTF 2.0 and GLB.
//!
//! The `gltf` crate gives most of the JSON's types. It is not asked to validate, read accessors or
//! follow URIs, since it refuses extensions that we support and trusts the file.

mod accessor;
mod animation;
mod buffers;
mod container;
mod data;
mod dials;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod fixtures;
mod lists;
pub(crate) mod makers;
mod maps;
mod material;
mod material_json;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod metered;
mod nodes;
mod pointer;
mod primitives;
mod texture_info;
mod values;
mod vertices;

use rastrum_scene::{Model, Stage};

use self::buffers::Buffers;
use self::container::Chunks;
use self::data::Data;
use self::document::Document;
use self::maps::Usage;
use crate::Cause;
use crate::context::Context;

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let chunks = Chunks::of(bytes)?;
    let document = Document::parse(chunks.json, context)?;
    document.check_extensions(context)?;
    context.charge_bytes(overhead(&document))?;

    let buffers = Buffers::read(&document, chunks.binary, context)?;
    let data = Data::new(&document, &buffers, bytes.len(), context)?;

    let primitives = primitives::in_use(&document)?;
    let (animations, dials) = animation::animations(&data)?;
    let usage = Usage::of(&document, &primitives, dials.turned_up(&document.materials), context)?;
    let (palette, geometries) =
        rayon::join(|| usage.palette(&data), || mesh::geometries(&data, &primitives, &usage));
    let palette = palette?;
    let materials = palette.materials(context)?;

    let name = |name: &Option<String>| name.clone().unwrap_or_default();
    let stage = |scene: &document::Scene| Stage { name: name(&scene.name), roots: scene.nodes.clone() };
    let mut model = Model {
        shapes: mesh::shapes(&document, &primitives, geometries?, &materials),
        materials,
        variants: document.extensions.variants.variants.iter().map(|variant| name(&variant.name)).collect(),
        scenes: document.scenes.iter().map(stage).collect(),
        default_scene: document.scene,
        animations,
        unit: Some(1.0),
        ..Model::default()
    };
    let kept = nodes::add_nodes(&mut model, &data)?;
    model.adjustables = dials.adjustables(&model, &kept, &palette, &data)?;
    Ok(model)
}

/// The bytes that the model's own form of a document's items takes, with the lists that lead to it.
/// What grows with their binary data is charged as it is read.
fn overhead(document: &Document) -> u64 {
    let primitives = || document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let channels = document.animations.iter().map(|animation| animation.channels.len());
    let names = (document.animations.iter().map(|animation| &animation.name))
        .chain(document.nodes.iter().map(|node| &node.name))
        .chain(document.scenes.iter().map(|scene| &scene.name))
        .chain(document.extensions.variants.variants.iter().map(|variant| &variant.name));
    let numbers = (document.nodes.iter().map(|node| node.children.len() + node.weights.len()))
        .chain(document.scenes.iter().map(|scene| scene.nodes.len()))
        .chain(document.meshes.iter().flat_map(|mesh| &mesh.weights).map(Vec::len));

    let counts_and_sizes = [
        (names.flatten().map(String::len).sum(), 1),
        (numbers.sum(), size_of::<usize>()),
        (document.animations.len() + document.scenes.len() + document.skins.len(), 128),
        (document.buffers.len() + document.buffer_views.len(), 256),
        (document.cameras.len() + document.extensions.lights.lights.len(), 384),
        (document.extensions.variants.variants.len(), size_of::<String>()),
        (document.images.len(), 1024),
        (document.materials.len(), size_of::<rastrum_shading::Material>() + 128),
        (document.materials.iter().map(|material| material.boxed_size()).sum(), 1),
        (document.meshes.len(), 256),
        (document.nodes.len(), size_of::<rastrum_scene::Node>()),
        (primitives().count(), 1536),
        (primitives().flat_map(|primitive| &primitive.targets).map(Vec::len).sum(), 320),
        (channels.sum(), 384),
    ];
    counts_and_sizes.iter().map(|&(count, size)| count as u64 * size as u64).sum()
}
