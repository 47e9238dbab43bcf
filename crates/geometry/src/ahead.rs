//! Asking for meshes' memory ahead of its use.
//!
//! A mesh is a chain of a few allocations. Drawn one by one, thousands of them wait for each link in
//! turn. Asked for link by link, many at a time, they wait together.

use std::slice::from_ref;

use rastrum_math::{prefetch, prefetch_all};

use crate::Mesh;
use crate::fetch::prefetch_vertices;

/// More would push the first out of the cache again.
const MOST_MESHES: usize = 128;

/// Past these, the processor follows an array by itself.
const FIRST_VALUES: usize = 128;

/// Asks for the start of what culling reads of some meshes.
pub fn prefetch_bounds<'a>(meshes: impl Iterator<Item = &'a Mesh> + Clone) {
    prefetch_clusters(meshes.clone());
    for mesh in meshes.filter(|mesh| mesh.clusters().len() > 1) {
        prefetch_all(mesh.clusters().groups.first().map(from_ref).unwrap_or_default());
    }
}

/// Asks for the start of what drawing reads of some meshes.
pub fn prefetch_triangles<'a>(meshes: impl Iterator<Item = &'a Mesh> + Clone) {
    let meshes = meshes.take(MOST_MESHES);
    prefetch_clusters(meshes.clone());
    for mesh in meshes {
        prefetch_all(mesh.clusters().triangles(0));
        for values in
            [mesh.positions.padded(), mesh.normals.padded(), mesh.indices.padded()].into_iter().flatten()
        {
            prefetch_all(&values[..values.len().min(FIRST_VALUES)]);
        }
    }
}

/// Asks for the positions of a large mesh's cluster.
pub fn prefetch_positions(mesh: &Mesh, cluster: usize) {
    prefetch_vertices(mesh, mesh.clusters().triangles(cluster), false);
}

fn prefetch_clusters<'a>(meshes: impl Iterator<Item = &'a Mesh> + Clone) {
    meshes.clone().for_each(|mesh| prefetch_all(from_ref(mesh)));
    meshes.for_each(|mesh| prefetch(from_ref(&*mesh.clusters), 0));
}
