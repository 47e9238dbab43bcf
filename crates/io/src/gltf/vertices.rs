//! The vertex attributes of a primitive.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Accessor, Index};
use rastrum_geometry::{Influence, Mesh, MorphTarget, Topology};
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};

use super::accessor::{Array, floats};
use super::data::Data;
use super::primitives::accessor_of;
use crate::Cause;

/// What moves vertices.
#[derive(Default)]
pub struct Deformers {
    pub targets: Vec<MorphTarget>,
    pub influences: Vec<Vec<Influence>>,
}

/// A value per vertex in each list, or none.
#[derive(Default)]
pub struct Vertices {
    pub positions: Vec<Point3<f32>>,
    normals: Vec<Vector3<f32>>,
    tangents: Vec<Vector4<f32>>,
    uvs: [Vec<Point2<f32>>; 2],
    colors: Vec<Vector4<f32>>,
    deformers: Deformers,
}

/// Elements of four components, where a missing fourth is 1.
fn padded(array: Option<Array>, data: &Data) -> Result<Vec<Vector4<f32>>, Cause> {
    if array.is_some_and(|array| array.layout.width == 3) {
        let short: Vec<Vector3<f32>> = floats::<3, _>(array)?;
        return data.collect(short.len(), short.iter().map(|value| value.push(1.0)));
    }
    floats::<4, _>(array)
}

/// The values at the indices in `order`.
fn picked<T: Copy>(values: &[T], order: &[u32], data: &Data) -> Result<Vec<T>, Cause> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    data.collect(order.len(), order.iter().map(|&index| values[index as usize]))
}

impl Deformers {
    /// For the vertices at the indices in `order`.
    pub fn picked(&self, order: &[u32], data: &Data) -> Result<Self, Cause> {
        // Each list is a block of its own, however short it is.
        data.charge::<[MorphTarget; 3]>(self.targets.len() + self.influences.len())?;
        let target = |target: &MorphTarget| {
            Ok(MorphTarget {
                positions: picked(&target.positions, order, data)?,
                normals: picked(&target.normals, order, data)?,
                tangents: picked(&target.tangents, order, data)?,
            })
        };
        Ok(Self {
            targets: self.targets.iter().map(target).collect::<Result<_, Cause>>()?,
            influences: self
                .influences
                .iter()
                .map(|set| picked(set, order, data))
                .collect::<Result<_, _>>()?,
        })
    }
}

impl Vertices {
    /// Reads a primitive's attributes, each from the array that `open` gives for its accessor.
    /// `uv_sets` are the two sets of texture coordinates to keep.
    pub fn read<'a>(
        data: &'a Data,
        primitive: &Primitive,
        uv_sets: [u32; 2],
        open: impl Fn(usize) -> Result<Array<'a>, Cause>,
    ) -> Result<Self, Cause> {
        let positions = floats::<3, _>(accessor_of(primitive, Semantic::Positions).map(&open).transpose()?)?;
        let per_vertex =
            |index: Option<usize>| index.map(|index| open(index)?.of_length(positions.len())).transpose();
        let attribute = |semantic| per_vertex(accessor_of(primitive, semantic));

        let mut deformers = Deformers::default();
        for target in primitive.targets.iter().flatten() {
            let offsets = |index: Option<Index<Accessor>>| {
                floats::<3, _>(per_vertex(index.map(|index| index.value()))?)
            };
            deformers.targets.push(MorphTarget {
                positions: offsets(target.positions)?,
                normals: offsets(target.normals)?,
                tangents: offsets(target.tangents)?,
            });
        }
        for set in 0.. {
            let (Some(joints), Some(weights)) =
                (attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?)
            else {
                break;
            };
            let influence = |(joints, weights): ([u32; 4], _)| Influence {
                joints: joints.map(|joint| joint.try_into().unwrap_or(u16::MAX)),
                weights,
            };
            let pairs = joints.indices::<4, _>()?.into_iter().zip(weights.normalized().floats::<4, _>()?);
            deformers.influences.push(data.collect(positions.len(), pairs.map(influence))?);
        }

        let normals = floats::<3, _>(attribute(Semantic::Normals)?)?;
        // glTF says to ignore tangents that come without normals.
        let tangents = padded(attribute(Semantic::Tangents)?.filter(|_| !normals.is_empty()), data)?;
        let [first, second] = uv_sets.map(|set| floats::<2, _>(attribute(Semantic::TexCoords(set))?));
        let colors = padded(attribute(Semantic::Colors(0))?.map(Array::normalized), data)?;
        Ok(Self { positions, normals, tangents, uvs: [first?, second?], colors, deformers })
    }

    /// Only the vertices that `indices` need, with `indices` changed to match. The indices must be in range.
    pub fn subset(&self, indices: &mut [u32], data: &Data) -> Result<Self, Cause> {
        let (low, high) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        let order: Vec<_> = if (high.saturating_sub(low) as usize) < indices.len() {
            indices.iter_mut().for_each(|index| *index -= low);
            (low..=high).collect()
        } else {
            let mut order = indices.to_vec();
            order.sort_unstable();
            order.dedup();
            indices.iter_mut().for_each(|index| *index = order.partition_point(|other| other < index) as u32);
            order
        };
        Ok(Self {
            positions: picked(&self.positions, &order, data)?,
            normals: picked(&self.normals, &order, data)?,
            tangents: picked(&self.tangents, &order, data)?,
            uvs: [picked(&self.uvs[0], &order, data)?, picked(&self.uvs[1], &order, data)?],
            colors: picked(&self.colors, &order, data)?,
            deformers: self.deformers.picked(&order, data)?,
        })
    }

    pub fn into_mesh(self, topology: Topology, indices: Vec<u32>) -> Result<(Mesh, Deformers), Cause> {
        let mut mesh = Mesh::new(topology, self.positions, indices)?;
        if !self.normals.is_empty() {
            mesh = mesh.with_normals(self.normals)?;
        }
        if !self.tangents.is_empty() {
            mesh = mesh.with_tangents(self.tangents)?;
        }
        for (set, uvs) in self.uvs.into_iter().enumerate().filter(|(_, uvs)| !uvs.is_empty()) {
            mesh = mesh.with_uvs(set, uvs)?;
        }
        if !self.colors.is_empty() {
            mesh = mesh.with_colors(self.colors)?;
        }
        Ok((mesh, self.deformers))
    }
}
