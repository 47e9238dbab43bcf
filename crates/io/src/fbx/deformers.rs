//! Skins and blend shapes.

use std::sync::Arc;

use rastrum_geometry::{Influence, MorphTarget};
use rastrum_math::nalgebra::{Affine3, Vector3};
use rastrum_scene::Skin;

use super::numbers::{matrix, vector};
use crate::Cause;
use crate::allowance::Allowance;
use crate::influences::Weights;
use crate::surface::{Piece, Pieces};

/// What moves the vertices of one piece of a mesh.
pub(super) struct Deformers {
    pub targets: Arc<[MorphTarget]>,
    pub influences: Arc<[Vec<Influence>]>,
}

impl Deformers {
    pub fn of(mesh: &ufbx::Mesh, pieces: &Pieces<u32>, allowance: &Allowance) -> Result<Vec<Self>, Cause> {
        let mut targets = vec![Vec::new(); pieces.list.len()];
        for key in channels(mesh).flat_map(|channel| &channel.keyframes) {
            allowance.charge::<[MorphTarget; 2]>(1 + pieces.list.len())?;
            let positions = spread(&key.shape, &key.shape.position_offsets, mesh.num_vertices, allowance)?;
            let normals = spread(&key.shape, &key.shape.normal_offsets, mesh.num_vertices, allowance)?;
            for (piece, targets) in pieces.list.iter().zip(&mut targets) {
                let positions = picked(&positions, piece, allowance)?;
                targets.push(MorphTarget {
                    positions,
                    normals: picked(&normals, piece, allowance)?,
                    tangents: Vec::new(),
                });
            }
        }

        let weights = skin_of(mesh).map(|skin| weights(skin, allowance)).transpose()?;
        let deformers = |(piece, targets): (&Piece<u32>, Vec<MorphTarget>)| {
            let influences = weights.as_ref().map(|weights| weights.influences(&piece.sources, allowance));
            Ok(Self { targets: targets.into(), influences: influences.transpose()?.unwrap_or_default() })
        };
        pieces.list.iter().zip(targets).map(deformers).collect()
    }
}

fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.iter().map(|skin| &**skin).find(|skin| !skin.clusters.is_empty())
}

fn weights(skin: &ufbx::SkinDeformer, allowance: &Allowance) -> Result<Weights, Cause> {
    allowance.spend::<ufbx::SkinWeight>(skin.weights.len() + skin.vertices.len())?;
    let mut weights = Weights::new(skin.clusters.len())?;
    for vertex in &skin.vertices {
        let own = skin.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize);
        weights.add(own.map(|weight| (weight.cluster_index, weight.weight)), allowance)?;
    }
    Ok(weights)
}

/// The skin of a node's mesh, whose positions are measured from `origin`. The node itself is its last joint.
pub(super) fn skin(node: &ufbx::Node, origin: &Affine3<f64>) -> Option<Skin> {
    let unmoved = (node.element.typed_id as usize, matrix(&node.geometry_to_node) * origin);
    let joint = |cluster: &ufbx::SkinCluster| match &cluster.bone_node {
        Some(bone) => (bone.element.typed_id as usize, matrix(&cluster.geometry_to_bone) * origin),
        None => unmoved,
    };
    let clusters = &skin_of(node.mesh.as_ref()?)?.clusters;
    Some(Skin { joints: clusters.into_iter().map(joint).chain([unmoved]).collect() })
}

/// The sliders of a mesh. Each shape of each is one morph target, in this order.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// The weight of each shape of a channel whose slider is at `position`.
///
/// Each shape is whole at a position of its own, and none counts at 0. Between two such stops, and beyond
/// the last, the weights change linearly.
pub(super) fn shape_weights(channel: &ufbx::BlendChannel, position: f64) -> Vec<f32> {
    let shapes = channel.keyframes.iter().enumerate().map(|(index, key)| (key.target_weight, Some(index)));
    let mut stops: Vec<_> = shapes.chain([(0.0, None)]).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut weights = vec![0.0; channel.keyframes.len()];
    let span = stops.windows(2).find(|span| position <= span[1].0).or(stops.windows(2).last());
    if let Some(&[(from, before), (to, after)]) = span.filter(|span| span[0].0 < span[1].0) {
        let share = ((position - from) / (to - from)) as f32;
        for (shape, weight) in [(before, 1.0 - share), (after, share)] {
            shape.into_iter().for_each(|shape| weights[shape] = weight);
        }
    }
    weights
}

/// The offset of every vertex, from those that a shape lists. Nothing, if it lists none.
fn spread(
    shape: &ufbx::BlendShape,
    offsets: &[ufbx::Vec3],
    vertices: usize,
    allowance: &Allowance,
) -> Result<Vec<Vector3<f32>>, Cause> {
    if offsets.is_empty() {
        return Ok(Vec::new());
    }
    allowance.spend::<u8>(vertices + offsets.len())?;
    let mut all = vec![Vector3::zeros(); vertices];
    for (index, (&vertex, offset)) in shape.offset_vertices.iter().zip(offsets).enumerate() {
        let weight = shape.offset_weights.get(index).copied().unwrap_or(1.0);
        all.get_mut(vertex as usize).into_iter().for_each(|sum| *sum += (vector(offset) * weight).cast());
    }
    Ok(all)
}

/// The offsets of a piece's vertices. Nothing, if none of them moves.
fn picked(
    offsets: &[Vector3<f32>],
    piece: &Piece<u32>,
    allowance: &Allowance,
) -> Result<Vec<Vector3<f32>>, Cause> {
    if offsets.is_empty() {
        return Ok(Vec::new());
    }
    allowance.spend::<u8>(piece.sources.len())?;
    let own =
        || piece.sources.iter().map(|&vertex| offsets.get(vertex as usize).copied().unwrap_or_default());
    if own().all(|offset| offset == Vector3::zeros()) {
        return Ok(Vec::new());
    }
    allowance.spend::<Vector3<f32>>(piece.sources.len())?;
    allowance.context.collect(own())
}
