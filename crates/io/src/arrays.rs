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
        let (positions, origin) = around_origin(&self.positions);
        let (topology, indices) =
            self.indices.unwrap_or_else(|| (Topology::Points, finite_points(&self.positions)));
        let mut mesh = Mesh::new(topology, positions, indices)?.with_origin(origin);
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

/// Another pose of a mesh that [`Arrays`] made, and the point that its positions are measured from.
///
/// Without new `normals` it keeps the old ones, for a [`Smoother`](rastrum_geometry::Smoother) to replace.
pub fn with_moved_vertices(
    mesh: &Mesh,
    positions: &[[f64; 3]],
    normals: Option<&[[f64; 3]]>,
) -> Result<(Mesh, Vector3<f64>), MeshError> {
    let (narrow, origin) = around_origin(positions);
    let mut moved = mesh.posed(narrow)?;
    if let Some(normals) = normals {
        moved = moved.with_normals(normals.iter().copied().map(usable_normal).collect())?;
    }

    // The holes in a depth camera's cloud come and go.
    if mesh.topology() == Topology::Points {
        let points = finite_points(positions);
        if points != mesh.indices() {
            moved = moved.with_indices(points)?;
        }
    }
    Ok((moved.with_origin(origin), origin))
}

fn is_finite([x, y, z]: &[f64; 3]) -> bool {
    (x + y + z).is_finite()
}

fn finite_points(positions: &[[f64; 3]]) -> Vec<u32> {
    (0..).zip(positions).filter_map(|(index, position)| is_finite(position).then_some(index)).collect()
}

/// The positions in single precision, and the point that they are then measured from.
fn around_origin(positions: &[[f64; 3]]) -> (Vec<Point3<f32>>, Vector3<f64>) {
    let mut min = [f64::INFINITY; 3];
    let mut max = [f64::NEG_INFINITY; 3];
    for position in positions.iter().filter(|position| is_finite(position)) {
        for (axis, &value) in position.iter().enumerate() {
            // `f64::min` would spend most of the time on allowing for NaN.
            min[axis] = if value < min[axis] { value } else { min[axis] };
            max[axis] = if value > max[axis] { value } else { max[axis] };
        }
    }
    let origin = origin_for(Aabb { min: min.into(), max: max.into() });
    (positions.iter().map(|&position| narrowed(position.into(), &origin)).collect(), origin)
}
