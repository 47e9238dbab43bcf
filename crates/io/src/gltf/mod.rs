//! Reads glTF 2.0 and GLB.
//!
//! The `gltf` crate parses the container and most of the JSON. It is not asked to validate, read
//! accessors or follow URIs, since it refuses extensions that we support and trusts the file.

mod accessor;
mod animation;
mod buffers;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod maps;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod uri;
mod vertices;

use std::sync::atomic::{AtomicUsize, Ordering};

use rastrum_scene::{Model, Stage};
use rayon::prelude::*;

use self::buffers::{Buffers, Data};
use self::document::Document;
use self::maps::Usage;
use crate::Cause;
use crate::context::Context;

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let (document, blob) = Document::parse(bytes)?;
    document.check_extensions(context)?;
    let buffers = Buffers::read(&document, blob, context)?;
    let data = Data::new(&document, &buffers, bytes.len(), context)?;

    let primitives = mesh::primitives_in_use(&document)?;
    let usage = Usage::of(&document, &primitives, context)?;
    let (materials, geometries) =
        rayon::join(|| usage.materials(&data), || mesh::geometries(&data, &primitives, &usage));
    let materials = materials?;

    let name = |name: &Option<String>| name.clone().unwrap_or_default();
    let stage = |scene: &document::Scene| Stage { name: name(&scene.name), roots: scene.nodes.clone() };
    let mut model = Model {
        shapes: mesh::shapes(&document, &primitives, geometries?, &materials),
        materials,
        variants: document.extensions.variants.variants.iter().map(|variant| name(&variant.name)).collect(),
        scenes: document.scenes.iter().map(stage).collect(),
        default_scene: document.scene,
        animations: animation::animations(&data)?,
        ..Model::default()
    };
    nodes::add_nodes(&mut model, &data)?;
    Ok(model)
}

/// The item at an index that the file gives.
fn item<'a, T>(kind: &'static str, items: &'a [T], index: usize) -> Result<&'a T, Cause> {
    let missing = || rastrum_scene::ModelError::Missing { kind, index, count: items.len() }.into();
    items.get(index).ok_or_else(missing)
}

/// Converts each item. An error says which one it is about.
fn each<'a, T, U>(
    kind: &str,
    items: &'a [T],
    mut convert: impl FnMut(usize, &'a T) -> Result<U, Cause>,
) -> Result<Vec<U>, Cause> {
    let located =
        |(index, item)| convert(index, item).map_err(|cause| cause.within(format_args!("{kind} {index}")));
    items.iter().enumerate().map(located).collect()
}

/// Converts items in parallel. It gives the first one's error, and starts on none past a failure.
fn in_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    convert: impl Fn(usize, &'a T) -> Result<U, Cause> + Sync,
) -> Result<Vec<U>, Cause> {
    let failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let note = |_: &Cause| _ = failed.fetch_min(index, Ordering::Relaxed);
        (index < failed.load(Ordering::Relaxed)).then(|| convert(index, item).inspect_err(note))
    };
    let results: Vec<_> = items.par_iter().enumerate().map(attempt).collect();
    results.into_iter().flatten().collect()
}
