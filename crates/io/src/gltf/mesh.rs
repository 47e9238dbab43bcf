//! Meshes and their primitives.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::mesh::Mode;
use gltf::json::{self, Index};
use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::{Rgb, TangentBasis};
use rastrum_scene::{Part, Shape};
use rastrum_shading::Material;

use super::accessor::Array;
use super::data::Data;
use super::document::Document;
use super::maps::Usage;
use super::primitives::{Mapping, Primitive};
use super::vertices::{Deformers, Vertices};
use crate::parallel::in_parallel;
use crate::{Cause, footprint};

/// How a primitive joins its vertices, and whether it needs tangents.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Joining {
    indices: Option<usize>,
    mode: u32,
    tangent_basis: Option<TangentBasis>,
}

/// A part for each primitive, with a stand-in for its material.
///
/// Attributes that primitives have in common are decoded once, and equal primitives share one mesh.
pub fn geometries(data: &Data, primitives: &[Primitive], usage: &Usage) -> Result<Vec<Part>, Cause> {
    let mut groups = BTreeMap::<_, BTreeMap<Joining, Vec<usize>>>::new();
    for (index, primitive) in primitives.iter().enumerate() {
        data.context.check_interrupt()?;
        let json = primitive.json;
        let targets =
            json.targets.iter().flatten().map(|target| [target.positions, target.normals, target.tangents]);
        let attributes = (&json.attributes, Vec::from_iter(targets), &primitive.compressed);
        let joining = Joining {
            indices: json.indices.as_ref().map(Index::value),
            mode: primitive.mode.as_gl_enum(),
            tangent_basis: usage.tangent_basis(primitive),
        };
        groups
            .entry((usage.uv_sets(primitive, data.context), attributes))
            .or_default()
            .entry(joining)
            .or_default()
            .push(index);
    }

    let stand_in = Arc::new(Material::default());
    let decode = |uv_sets: [u32; 2], joinings: &BTreeMap<Joining, Vec<usize>>| {
        let mut shared = None;
        let mut parts = Vec::new();
        for (joining, users) in joinings {
            let primitive = &primitives[users[0]];
            let mut attempt = || {
                let (vertices, faces) = match &mut shared {
                    Some(shared) => shared,
                    None => shared.insert(read_vertices(data, primitive, uv_sets)?),
                };
                let (topology, mut indices) =
                    read_indices(data, primitive, vertices.positions.len(), faces.as_deref())?;
                // Each takes only what it uses, or the work on every mesh would grow with all of them.
                let own = if joinings.len() == 1 {
                    std::mem::take(vertices)
                } else {
                    vertices.subset(&mut indices, data)?
                };
                with_tangents(own.into_mesh(topology, indices)?, joining.tangent_basis, data)
            };
            let (mesh, Deformers { targets, influences }) =
                attempt().map_err(|cause| cause.within(format_args!("mesh {}", primitive.mesh)))?;
            let part = Part {
                targets: targets.into(),
                influences: influences.into(),
                ..Part::new(mesh, stand_in.clone())
            };
            parts.extend(users.iter().map(|&user| (user, part.clone())));
        }
        Ok::<_, Cause>(parts)
    };
    let groups = Vec::from_iter(groups);
    let decoded = in_parallel(&groups, |_, (key, joinings)| decode(key.0, joinings))?;
    let mut parts = Vec::from_iter(decoded.into_iter().flatten());
    parts.sort_by_key(|part| part.0);
    Ok(parts.into_iter().map(|part| part.1).collect())
}

/// The vertices, and the triangles too if a compressed stream holds both.
fn read_vertices(
    data: &Data,
    primitive: &Primitive,
    uv_sets: [u32; 2],
) -> Result<(Vertices, Option<Vec<u32>>), Cause> {
    #[cfg(feature = "draco")]
    if let Some(compressed) = &primitive.compressed {
        return super::draco::decompress(data, primitive.json, compressed, uv_sets);
    }
    Ok((Vertices::read(data, primitive.json, uv_sets, |index| Array::new(data, index))?, None))
}

/// The indices as a list of separate primitives, all in range.
fn read_indices(
    data: &Data,
    primitive: &Primitive,
    vertices: usize,
    faces: Option<&[u32]>,
) -> Result<(Topology, Vec<u32>), Cause> {
    let mut list: Vec<u32> = match (faces, primitive.json.indices) {
        (Some(faces), _) => data.collect(faces.len(), faces.iter().copied())?,
        (None, Some(accessor)) => Array::new(data, accessor.value())?.indices::<1, _>()?,
        (None, None) => data.collect(vertices, (0..vertices).map(|index| index as u32))?,
    };
    if let Some(index) = list.iter().copied().max().filter(|&index| index as usize >= vertices) {
        return Err(MeshError::IndexOutOfRange { index, vertices }.into());
    }
    let mode = if faces.is_some() { Mode::Triangles } else { primitive.mode };
    let topology = match mode {
        Mode::Points => Topology::Points,
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => Topology::Lines,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
    };

    let length = list.len();
    let corners = topology.indices_per_primitive();
    let segment = |i: usize| [list[i], list[(i + 1) % length]];
    let strip = |i: usize| [list[i], list[i + 1 + i % 2], list[i + 2 - i % 2]];
    let fan = |i: usize| [list[i + 1], list[i + 2], list[0]];
    let count =
        if mode == Mode::LineLoop && length > 1 { length } else { length.saturating_sub(corners - 1) };
    let indices = match mode {
        Mode::LineLoop | Mode::LineStrip => data.collect(2 * count, (0..count).flat_map(segment))?,
        Mode::TriangleStrip => data.collect(3 * count, (0..count).flat_map(strip))?,
        Mode::TriangleFan => data.collect(3 * count, (0..count).flat_map(fan))?,
        Mode::Points | Mode::Lines | Mode::Triangles => {
            if !length.is_multiple_of(corners) {
                let mesh = primitive.mesh;
                data.context
                    .warn(format_args!("mesh {mesh} ends in an incomplete primitive, which is left out"));
            }
            list.truncate(length - length % corners);
            list
        }
    };
    Ok((topology, indices))
}

/// Gives MikkTSpace tangents to a smooth mesh that needs and lacks them.
fn with_tangents(
    (mesh, deformers): (Mesh, Deformers),
    basis: Option<TangentBasis>,
    data: &Data,
) -> Result<(Mesh, Deformers), Cause> {
    let possible = !mesh.triangles().is_empty() && mesh.normals().is_some() && mesh.tangents().is_none();
    let Some(basis) = basis.filter(|basis| possible && mesh.uvs(basis.uv_set).is_some()) else {
        return Ok((mesh, deformers));
    };

    /// The work of one corner, in bytes of the allowance.
    type Corner = [f32; 8];
    data.spend::<Corner>(mesh.indices().len())?;
    data.context.charge_bytes(footprint::of_generating_tangents(&mesh))?;
    let generated = mesh.with_tangents_for(basis)?;
    if generated.positions().len() == mesh.positions().len() {
        return Ok((generated, deformers));
    }

    // Vertices are split where their tangents differ, and the corners tell where each came from.
    let mut origins = vec![0; generated.positions().len()];
    for (&new, &old) in generated.indices().iter().zip(mesh.indices()) {
        origins[new as usize] = old;
    }
    Ok((generated, deformers.picked(&origins, data)?))
}

/// A shape for each mesh, from the part of each primitive.
pub fn shapes(
    document: &Document,
    primitives: &[Primitive],
    parts: Vec<Part>,
    materials: &[Arc<Material>],
) -> Vec<Shape> {
    let empty =
        |mesh: &json::Mesh| Shape { parts: Vec::new(), weights: mesh.weights.clone().unwrap_or_default() };
    let mut shapes: Vec<_> = document.meshes.iter().map(empty).collect();
    let white = Arc::new(Material { base_color: Rgb::WHITE.into(), ..Material::default() });
    for (primitive, mut part) in
        primitives.iter().zip(parts).filter(|(_, part)| part.mesh.primitive_count() > 0)
    {
        match primitive.material {
            Some(material) => part.material = materials[material].clone(),
            // The stand-in's grey would darken the vertex colours.
            None if part.mesh.colors().is_some() => part.material = white.clone(),
            None => {}
        }
        for Mapping { material, variants } in &primitive.mappings {
            part.variants.extend(variants.iter().map(|&variant| (variant, materials[*material].clone())));
        }
        shapes[primitive.mesh].parts.push(part);
    }
    shapes
}
