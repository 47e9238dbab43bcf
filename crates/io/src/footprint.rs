//! What a model takes once it is posed and drawn, beyond what its reader allocates.

use std::sync::Arc;

use foldhash::HashSet;
use rastrum_geometry::{CLUSTER_SIZE, Mesh};
use rastrum_scene::{Adjustable, Model, Node, Part};
use rastrum_shading::Material;

use crate::Cause;
use crate::context::Context;

/// A node's transforms and its places in the lists of a pose.
const NODE: u64 = 512;
/// A node's camera with its name, or its light.
const FIXTURE: u64 = 1024;
/// A joint's matrix in a pose.
const JOINT: u64 = 64;
/// An object in a scene, in the copies that edits and shadows make of that, and in each pass.
const OBJECT: u64 = 768;
/// A mesh's own records, and the bounds of its first clusters.
const MESH: u64 = 1536;
/// A triangle's place in a cluster, and in the list that is sorted to find it.
const TRIANGLE: u64 = 33;
/// A position, a normal and a tangent.
const MOVED_VERTEX: u64 = 40;
/// An animation keeps its first pose beside the one that is drawn.
const POSES: u64 = 2;

fn of_clusters(mesh: &Mesh) -> u64 {
    MESH + TRIANGLE * mesh.drawn_triangle_count() as u64
}

/// Each vertex is looked up in a table and may be split, and each corner has a vote.
pub(crate) fn of_generating_tangents(mesh: &Mesh) -> u64 {
    128 * mesh.positions().len() as u64 + 20 * mesh.indices().len() as u64
}

/// The faces of a see-through mesh are listed by their corners, to find those that it has twice.
fn of_finding_twins(part: &Part, animated: &HashSet<*const Material>) -> u64 {
    let may_be_see_through =
        |material: &Arc<Material>| !material.is_surely_opaque() || animated.contains(&Arc::as_ptr(material));
    if !part.variants.iter().map(|variant| &variant.1).chain([&part.material]).any(may_be_see_through) {
        return 0;
    }
    64 * (part.mesh.positions().len() + part.mesh.triangles().len()) as u64
}

fn of_part(part: &Part, node: &Node) -> u64 {
    let mesh = &part.mesh;
    let clusters = mesh.drawn_triangle_count().div_ceil(CLUSTER_SIZE);
    let objects = (OBJECT + 4 * clusters as u64).saturating_mul(node.copies() as u64);

    let is_morphed = !part.targets.is_empty();
    let is_skinned = node.skin.is_some() && !part.influences.is_empty();
    if !(is_morphed || is_skinned) {
        return objects;
    }
    let copy = MOVED_VERTEX * mesh.positions().len() as u64 + of_clusters(mesh);
    let tangents =
        if is_morphed && mesh.tangent_basis().is_some() { of_generating_tangents(mesh) } else { 0 };
    objects.saturating_add(POSES * copy + tangents)
}

/// Charges what posing and drawing a valid model will allocate, apart from the renderer's bins and layers.
pub(crate) fn charge(model: &Model, context: &Context) -> Result<(), Cause> {
    let material = |adjustable: &Adjustable| match adjustable {
        Adjustable::Material(index, _) => Some(Arc::as_ptr(&model.materials[*index])),
        _ => None,
    };
    let animated = model.adjustables.iter().filter_map(material).collect();

    let mut meshes = HashSet::default();
    for part in model.shapes.iter().flat_map(|shape| &shape.parts) {
        if meshes.insert(Arc::as_ptr(&part.mesh)) {
            context.charge_bytes(of_clusters(&part.mesh) + of_finding_twins(part, &animated))?;
        }
    }

    for skin in &model.skins {
        context.charge_bytes(JOINT * skin.joints.len() as u64)?;
    }

    for node in &model.nodes {
        context.charge_bytes(NODE)?;
        if node.camera.is_some() || node.light.is_some() {
            context.charge_bytes(FIXTURE + POSES * node.name.len() as u64)?;
        }
        for part in node.shape.iter().flat_map(|&shape| &model.shapes[shape].parts) {
            context.charge_bytes(of_part(part, node))?;
        }
    }
    Ok(())
}
