//! Morph targets, also called blend shapes.

use rastrum_math::nalgebra::Vector3;

use crate::{Mesh, MeshError};

/// Offsets that move a mesh towards another shape. Each list has one per vertex, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Offsets of the positions.
    pub positions: Vec<Vector3<f32>>,
    /// Offsets of the normals.
    pub normals: Vec<Vector3<f32>>,
    /// Offsets of the tangents' directions.
    pub tangents: Vec<Vector3<f32>>,
}

/// `values` plus each weighted list of offsets, or nothing if no list has an effect.
fn displaced<'a, T: Copy>(
    name: &'static str,
    values: Option<&[T]>,
    terms: impl Iterator<Item = (&'a Vec<Vector3<f32>>, f32)>,
    add: impl Fn(&mut T, Vector3<f32>),
) -> Result<Option<Vec<T>>, MeshError> {
    let Some(values) = values else { return Ok(None) };
    let mut moved: Option<Vec<T>> = None;
    for (offsets, weight) in terms.filter(|&(offsets, weight)| weight != 0.0 && !offsets.is_empty()) {
        if offsets.len() != values.len() {
            return Err(MeshError::AttributeLength { name, values: offsets.len(), vertices: values.len() });
        }
        for (value, offset) in moved.get_or_insert_with(|| values.to_vec()).iter_mut().zip(offsets) {
            add(value, offset * weight);
        }
    }
    Ok(moved)
}

/// Adds Σ weight × offset to each position, normal and tangent. A target without a weight counts as 0.
///
/// Generated tangents are generated again, for the new shape. Normals and other tangents are not
/// brought back to unit length, since shading does that.
pub fn morph(mesh: &Mesh, targets: &[MorphTarget], weights: &[f32]) -> Result<Mesh, MeshError> {
    let terms = |offsets: fn(&MorphTarget) -> &Vec<Vector3<f32>>| {
        targets.iter().map(offsets).zip(weights.iter().copied())
    };
    let positions = terms(|target| &target.positions);
    let positions = displaced("position offsets", Some(mesh.positions()), positions, |p, by| *p += by)?;
    let normals =
        displaced("normal offsets", mesh.normals(), terms(|target| &target.normals), |n, by| *n += by)?;
    let given = mesh.tangents().filter(|_| mesh.tangent_basis().is_none());
    let tangents = terms(|target| &target.tangents);
    let tangents = displaced("tangent offsets", given, tangents, |t, by| *t += by.push(0.0))?;

    let is_reshaped = positions.is_some() || normals.is_some();
    let mut mesh = mesh.clone();
    if let Some(positions) = positions {
        mesh = mesh.posed(positions)?;
    }
    if let Some(normals) = normals {
        mesh = mesh.with_normals(normals)?;
    }
    if let Some(tangents) = tangents {
        mesh = mesh.with_tangents(tangents)?;
    }
    if is_reshaped { mesh.with_fresh_tangents() } else { Ok(mesh) }
}
