//! Linear blend skinning.

use rastrum_math::nalgebra::{Affine3, Matrix4, Point3, Vector3, Vector4};
use rayon::prelude::*;

use crate::{Mesh, MeshError};

/// Up to four of the joints that move one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Indices into the list of joint matrices.
    pub joints: [u16; 4],
    /// How much each counts. A joint of weight 0 need not exist.
    pub weights: [f32; 4],
}

/// How many joints a skin must have for these influences.
pub fn joints_needed(influences: &[Influence]) -> usize {
    let pairs = influences.iter().flat_map(|influence| influence.joints.into_iter().zip(influence.weights));
    pairs.map(|(joint, weight)| if weight == 0.0 { 0 } else { usize::from(joint) + 1 }).max().unwrap_or(0)
}

const VERTICES_PER_TASK: usize = 4096;

/// Σ weight × joint matrix, with the weights scaled to sum to 1. A vertex without any stays put.
#[inline]
fn blended(sets: &[Vec<Influence>], vertex: usize, joints: &[Affine3<f32>]) -> Matrix4<f32> {
    let mut sum = Matrix4::zeros();
    for Influence { joints: indices, weights } in sets.iter().map(|set| set[vertex]) {
        for (index, weight) in indices.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
            sum += joints[usize::from(index)].matrix() * weight;
        }
    }
    // An affine matrix ends in 1, so that element has summed the weights.
    if sum.m44 == 0.0 { Matrix4::identity() } else { sum * sum.m44.recip() }
}

/// The inverse transpose applied to a normal, up to a positive factor.
#[inline]
fn carried_normal(matrix: &Matrix4<f32>, normal: Vector3<f32>) -> Vector3<f32> {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.column(axis).xyz());
    let yz = y.cross(&z);
    let carried = yz * normal.x + z.cross(&x) * normal.y + x.cross(&y) * normal.z;
    unit(if x.dot(&yz) < 0.0 { -carried } else { carried })
}

/// The matrix applied to a tangent. One that mirrors changes the handedness.
#[inline]
fn carried_tangent(matrix: &Matrix4<f32>, tangent: Vector4<f32>) -> Vector4<f32> {
    let along = matrix * tangent.xyz().push(0.0);
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.column(axis).xyz());
    unit(along.xyz()).push(if x.dot(&y.cross(&z)) < 0.0 { -tangent.w } else { tangent.w })
}

#[inline]
fn unit(vector: Vector3<f32>) -> Vector3<f32> {
    vector.try_normalize(0.0).unwrap_or_default()
}

/// Moves each vertex by the weighted mean of its joints' matrices. Normals and tangents follow.
///
/// Each of `sets` has one [`Influence`] per vertex, so two sets give a vertex eight joints.
pub fn skin(mesh: &Mesh, sets: &[Vec<Influence>], joints: &[Affine3<f32>]) -> Result<Mesh, MeshError> {
    let vertices = mesh.positions().len();
    for set in sets {
        if set.len() != vertices {
            return Err(MeshError::AttributeLength { name: "joint weights", values: set.len(), vertices });
        }
        if let Some(joint) = joints_needed(set).checked_sub(1).filter(|&joint| joint >= joints.len()) {
            return Err(MeshError::JointOutOfRange { joint, joints: joints.len() });
        }
    }

    let mut positions = mesh.positions().to_vec();
    let mut normals = mesh.normals().unwrap_or_default().to_vec();
    let mut tangents = mesh.tangents().unwrap_or_default().to_vec();

    let mut normal_runs = normals.chunks_mut(VERTICES_PER_TASK);
    let mut tangent_runs = tangents.chunks_mut(VERTICES_PER_TASK);
    let runs: Vec<_> = (positions.chunks_mut(VERTICES_PER_TASK))
        .map(|run| (run, normal_runs.next().unwrap_or_default(), tangent_runs.next().unwrap_or_default()))
        .collect();
    runs.into_par_iter().enumerate().for_each(|(run, (positions, normals, tangents))| {
        for (offset, position) in positions.iter_mut().enumerate() {
            let matrix = blended(sets, run * VERTICES_PER_TASK + offset, joints);
            *position = Point3::from((matrix * position.to_homogeneous()).xyz());
            if let Some(normal) = normals.get_mut(offset) {
                *normal = carried_normal(&matrix, *normal);
            }
            if let Some(tangent) = tangents.get_mut(offset) {
                *tangent = carried_tangent(&matrix, *tangent);
            }
        }
    });

    let mut skinned = mesh.posed(positions)?;
    if mesh.normals().is_some() {
        skinned = skinned.with_normals(normals)?;
    }
    if mesh.tangents().is_some() {
        skinned = skinned.with_tangents(tangents)?;
        skinned.tangent_basis = mesh.tangent_basis;
    }
    Ok(skinned)
}
