//! Meshes that are handed over as arrays. They follow the conventions of OBJ and PLY files.

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Point3, Vector3, Vector4};
use rastrum_scene::Part;
use rastrum_texture::ColorSpace;

use crate::assembly::{decode_colors, default_material, flipped_uv, narrowed, origin_for, usable_normal};

/// A mesh as other programs hold it. Each attribute has one value per vertex.
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    /// They keep their detail however far they lie from the origin.
    pub positions: Vec<[f64; 3]>,
    /// Those of lines or triangles. Without any, each finite position is a point.
    pub indices: Option<(Topology, Vec<u32>)>,
    /// Without them, triangles are shaded flat.
    pub normals: Option<Vec<[f64; 3]>>,
    /// Texture coordinates, with v running up the image.
    pub uvs: Option<Vec<[f64; 2]>>,
    /// Colours with alpha, from 0 to 1. Those in sRGB may run to 255 instead.
    pub colors: Option<(ColorSpace, Vec<[f32; 4]>)>,
}

impl Arrays {
    /// The mesh with the default material, and the point that its positions are measured from.
    pub fn into_part(self) -> Result<(Part, Vector3<f64>), MeshError> {
        let points = || self.positions.iter().map(|&position| Point3::from(position));
        let finite = || (0..).zip(points()).filter(|(_, point)| point.coords.sum().is_finite());
        let origin = origin_for(
            finite().fold(Aabb::EMPTY, |all, (_, point)| all.union(Aabb { min: point, max: point })),
        );
        let (topology, indices) =
            self.indices.unwrap_or_else(|| (Topology::Points, finite().map(|(index, _)| index).collect()));
        let mut mesh =
            Mesh::new(topology, points().map(|point| narrowed(point, &origin)).collect(), indices)?;
        if let Some(normals) = self.normals {
            mesh = mesh.with_normals(normals.into_iter().map(usable_normal).collect())?;
        }
        if let Some(uvs) = self.uvs {
            mesh = mesh.with_uvs(0, uvs.into_iter().map(|[u, v]| flipped_uv(u, v)).collect())?;
        }
        if let Some((space, colors)) = self.colors {
            let mut colors: Vec<_> = colors.into_iter().map(Vector4::from).collect();
            if space == ColorSpace::Srgb {
                decode_colors(&mut colors);
            }
            mesh = mesh.with_colors(colors)?;
        }
        let material = default_material(mesh.colors().is_some());
        Ok((Part::new(mesh, material), origin))
    }
}
