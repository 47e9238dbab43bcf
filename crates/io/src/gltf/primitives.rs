//! The primitives that nodes draw, before anything of them is decoded.

use std::collections::{BTreeMap, BTreeSet};

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::document::{DRACO, Document, VARIANTS};
use super::lists::{each, item};
use super::values::{defined, extension};
use crate::Cause;

#[derive(Deserialize)]
struct Variants {
    mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
pub struct Mapping {
    pub material: usize,
    pub variants: Vec<usize>,
}

/// A primitive's Draco stream, and the ID that each attribute has in it.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer_view: usize,
    pub attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// A primitive that some node draws. Its materials exist.
pub struct Primitive<'a> {
    pub json: &'a json::mesh::Primitive,
    pub mesh: usize,
    pub mode: Mode,
    pub compressed: Option<Compressed>,
    pub material: Option<usize>,
    pub mappings: Vec<Mapping>,
}

impl Primitive<'_> {
    /// Its own material, and those of its variants.
    pub fn materials(&self) -> impl Iterator<Item = usize> {
        self.material.into_iter().chain(self.mappings.iter().map(|mapping| mapping.material))
    }
}

/// The primitives of the meshes that nodes refer to. glTF says to skip those without positions.
pub fn in_use(document: &Document) -> Result<Vec<Primitive<'_>>, Cause> {
    let used: BTreeSet<_> = document.nodes.iter().filter_map(|node| node.mesh).collect();
    let mut primitives = Vec::new();
    each("mesh", &document.meshes, |index, mesh| {
        let drawn = |json: &&_| used.contains(&index) && accessor_of(json, Semantic::Positions).is_some();
        for json in mesh.primitives.iter().filter(drawn) {
            let extensions = json.extensions.as_ref().map(|extensions| &extensions.others);
            let primitive = Primitive {
                json,
                mesh: index,
                mode: defined(json.mode, "mode")?,
                compressed: extension(extensions.filter(|_| cfg!(feature = "draco")), DRACO)?,
                material: json.material.as_ref().map(Index::value),
                mappings: extension(extensions, VARIANTS)?
                    .map_or(Vec::new(), |Variants { mappings }| mappings),
            };
            for material in primitive.materials() {
                item("material", &document.materials, material)?;
            }
            primitives.push(primitive);
        }
        Ok(())
    })?;
    Ok(primitives)
}

/// The index of the accessor that holds an attribute.
pub fn accessor_of(primitive: &json::mesh::Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Checked::Valid(semantic)).map(Index::value)
}
