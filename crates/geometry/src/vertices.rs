//! Joining vertices that are the same, and splitting those that are not.

use std::hash::Hash;

use bytemuck::Pod;
use foldhash::HashMap;
use rastrum_math::nalgebra::Point3;

use crate::{Mesh, MeshError};

/// Numbers equal keys alike, in order of first appearance. Returns the numbers and how many differ.
pub(crate) fn number_alike<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> (Vec<u32>, usize) {
    let mut seen = HashMap::default();
    let numbers = keys.map(|key| {
        let next = seen.len() as u32;
        *seen.entry(key).or_insert(next)
    });
    (numbers.collect(), seen.len())
}

/// Numbers the places that vertices occupy, so that both sides of a seam get the same number.
pub(crate) fn number_places(positions: &[Point3<f32>]) -> (Vec<u32>, usize) {
    number_alike(positions.iter().map(place_key))
}

/// Equal for equal positions.
pub(crate) fn place_key(position: &Point3<f32>) -> [u32; 3] {
    // Adding zero turns −0 into +0.
    <[f32; 3]>::from(*position).map(|value| (value + 0.0).to_bits())
}

impl Mesh {
    /// Turns one value per index into one value per vertex.
    ///
    /// A vertex whose corners disagree is copied to the end of the list; the rest keep their numbers.
    pub(crate) fn split_vertices<T: Pod + Default>(
        &self,
        corner_values: impl Iterator<Item = T>,
    ) -> Result<(Self, Vec<T>), MeshError> {
        let mut values = vec![T::default(); self.positions().len()];
        let mut is_set = vec![false; values.len()];
        let mut indices = self.indices().to_vec();
        let mut copies = Vec::new();
        let mut copy_of = HashMap::default();
        for (index, value) in indices.iter_mut().zip(corner_values) {
            let vertex = *index as usize;
            let bytes = bytemuck::bytes_of(&value);
            if !std::mem::replace(&mut is_set[vertex], true) {
                values[vertex] = value;
            } else if bytemuck::bytes_of(&values[vertex]) != bytes {
                let mut key = [0; 16];
                key[..bytes.len()].copy_from_slice(bytes);
                *index = *copy_of.entry((*index, key)).or_insert_with(|| {
                    copies.push(*index);
                    values.push(value);
                    (values.len() - 1) as u32
                });
            }
        }
        if copies.is_empty() {
            return Ok((self.clone(), values));
        }
        let mut mesh = self.rebuilt(indices, &Copies(copies))?;
        mesh.numbers = self.numbers.clone();
        mesh.numbered_before = self.numbered_before;
        Ok((mesh, values))
    }

    /// With other indices, and with more vertices after its own.
    pub(crate) fn rebuilt(&self, indices: Vec<u32>, more: &impl MoreVertices) -> Result<Self, MeshError> {
        let mut mesh = Self::new(self.topology(), more.extend(self.positions()), indices)?;
        mesh.point_radius = self.point_radius;
        if let Some(normals) = self.normals() {
            mesh = mesh.with_normals(more.extend(normals))?;
        }
        if let Some(tangents) = self.tangents() {
            mesh = mesh.with_tangents(more.extend(tangents))?;
            mesh.tangent_basis = self.tangent_basis;
        }
        if let Some(colors) = self.colors() {
            mesh = mesh.with_colors(more.extend(colors))?;
        }
        for set in 0..2 {
            if let Some(uvs) = self.uvs(set) {
                mesh = mesh.with_uvs(set, more.extend(uvs))?;
            }
        }
        for slot in 0..self.attributes.len() {
            if let Some(values) = self.attribute(slot) {
                mesh = mesh.with_attribute(slot, more.extend(values))?;
            }
        }
        mesh.origin = self.origin;
        mesh.attribute_channels = self.attribute_channels;
        Ok(mesh)
    }
}

/// A rule that derives new vertices from a mesh's own.
pub(crate) trait MoreVertices {
    /// An attribute made of floats, followed by its values at the new vertices.
    fn extend<T: Pod>(&self, values: &[T]) -> Vec<T>;
}

/// Copies of these vertices.
pub(crate) struct Copies(pub Vec<u32>);

impl MoreVertices for Copies {
    fn extend<T: Pod>(&self, values: &[T]) -> Vec<T> {
        values.iter().copied().chain(self.0.iter().map(|&vertex| values[vertex as usize])).collect()
    }
}
