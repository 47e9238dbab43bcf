//! Objects as plain arrays, for looking up what a frame's triangle numbers stand for.

use rastrum_math::nalgebra::Point2;
use rastrum_scene::Object;

/// The vertices and faces of some objects together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faces {
    /// In the world.
    pub positions: Vec<[f64; 3]>,
    /// The corners of the triangle with the number n are at n − 1. A line or a point repeats its last corner.
    pub corners: Vec<[u32; 3]>,
    /// The first texture coordinates, with v running up the image, if any of the objects has them.
    /// Those of the others are 0.
    pub uvs: Option<Vec<[f32; 2]>>,
}

impl Faces {
    /// Those of consecutive objects with one ID. There are none if the objects' own
    /// [numbers](rastrum_geometry::Mesh::with_primitive_numbers) repeat or leave gaps, or if 32 bits cannot
    /// count their vertices.
    pub fn of(objects: &[Object]) -> Option<Self> {
        let mut positions = Vec::new();
        let mut corners = vec![None; objects.iter().map(|object| object.mesh.primitive_count()).sum()];
        let mut primitives_before = 0;
        for Object { mesh, transform, .. } in objects {
            let first_vertex = positions.len() as u32;
            positions.extend(
                mesh.positions().iter().map(|position| <[f64; 3]>::from(transform * position.cast())),
            );
            u32::try_from(positions.len()).ok()?;

            let first_number = mesh.first_number(primitives_before) as usize;
            let primitives = mesh.indices().chunks(mesh.topology().indices_per_primitive());
            for (index, vertices) in primitives.enumerate() {
                let number = first_number + mesh.primitive_numbers().map_or(index, |own| own[index] as usize);
                let corner = |corner: usize| first_vertex + vertices[corner.min(vertices.len() - 1)];
                *corners.get_mut(number)? = Some([0, 1, 2].map(corner));
            }
            primitives_before += mesh.primitive_count() as u32;
        }
        Some(Self { positions, corners: corners.into_iter().collect::<Option<_>>()?, uvs: uvs_of(objects) })
    }
}

fn uvs_of(objects: &[Object]) -> Option<Vec<[f32; 2]>> {
    let meshes = || objects.iter().map(|object| &object.mesh);
    meshes().find(|mesh| mesh.uvs(0).is_some())?;

    let mut uvs = Vec::new();
    for mesh in meshes() {
        let end = uvs.len() + mesh.positions().len();
        uvs.extend(mesh.uvs(0).unwrap_or_default().iter().map(|uv: &Point2<f32>| [uv.x, 1.0 - uv.y]));
        uvs.resize(end, [0.0; 2]);
    }
    Some(uvs)
}
