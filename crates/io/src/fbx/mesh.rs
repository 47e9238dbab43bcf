//! The polygons of a mesh, sorted by material.

use rastrum_math::nalgebra::Vector4;

use super::deformers::{self, Deformers};
use super::numbers::vector;
use crate::Cause;
use crate::allowance::Allowance;
use crate::assembly::{decode_tints, flipped_uv, usable_normal};
use crate::face_budget::{FaceBudget, check_face};
use crate::surface::{Corner, NONE, Pieces, Surface};

pub(super) struct Geometry {
    /// The look of each is an index into the materials of a node.
    pub pieces: Pieces<u32>,
    /// Those of each piece.
    pub deformers: Vec<Deformers>,
    /// The weight of each morph target at rest.
    pub weights: Vec<f32>,
}

impl Geometry {
    pub fn read(mesh: &ufbx::Mesh, budget: &FaceBudget, allowance: &Allowance) -> Result<Self, Cause> {
        let context = allowance.context;
        let positions = context.collect(mesh.vertices.iter().map(|position| vector(position).into()))?;
        let mut surface = Surface::new(positions, budget, context);

        let normals = mesh.vertex_normal.values.iter().map(|normal| usable_normal(vector(normal).into()));
        surface.normals = context.collect(normals)?;
        let mut uv_indices: [&[u32]; 2] = [&[]; 2];
        for (index, set) in mesh.uv_sets.iter().take(2).enumerate() {
            surface.uvs[index] =
                context.collect(set.vertex_uv.values.iter().map(|uv| flipped_uv(uv.x, uv.y)))?;
            uv_indices[index] = &set.vertex_uv.indices;
        }
        let colors =
            mesh.vertex_color.values.iter().map(|color| Vector4::new(color.x, color.y, color.z, 1.0).cast());
        surface.colors = context.collect(colors)?;
        decode_tints(&mut surface.colors);

        let corner = |corner: usize| {
            let index = |indices: &[u32]| indices.get(corner).copied().unwrap_or(NONE);
            Corner {
                position: index(&mesh.vertex_indices),
                normal: index(&mesh.vertex_normal.indices),
                uvs: uv_indices.map(index),
                color: index(&mesh.vertex_color.indices),
            }
        };
        let mut last_at_vertex =
            context.collect(std::iter::repeat_n(Corner::at(NONE), mesh.vertices.len()))?;
        let mut corners = Vec::new();
        for (number, face) in mesh.faces.iter().enumerate() {
            check_face(face.num_indices as usize)?;
            corners.clear();
            corners.extend((face.index_begin as usize..).take(face.num_indices as usize).map(corner));
            for corner in &mut corners {
                if let Some(earlier) = last_at_vertex.get_mut(corner.position as usize) {
                    *corner = sharing(*corner, *earlier, &surface);
                    *earlier = *corner;
                }
            }
            surface.add(mesh.face_material.get(number).copied().unwrap_or(0), &corners)?;
        }

        let pieces = surface.finish()?;
        let weights =
            deformers::channels(mesh).flat_map(|channel| deformers::shape_weights(channel, channel.weight));
        Ok(Self { deformers: Deformers::of(mesh, &pieces, allowance)?, weights: weights.collect(), pieces })
    }
}

/// A corner that takes the indices of an earlier one wherever their values are equal. Most exporters write a
/// normal for each corner, which would otherwise make each a vertex of its own.
fn sharing(corner: Corner, earlier: Corner, surface: &Surface<u32>) -> Corner {
    fn shared<T: PartialEq>(values: &[T], own: u32, earlier: u32) -> u32 {
        if values.get(own as usize) == values.get(earlier as usize) { earlier } else { own }
    }
    Corner {
        position: corner.position,
        normal: shared(&surface.normals, corner.normal, earlier.normal),
        uvs: [0, 1].map(|set| shared(&surface.uvs[set], corner.uvs[set], earlier.uvs[set])),
        color: shared(&surface.colors, corner.color, earlier.color),
    }
}
