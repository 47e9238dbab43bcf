//! From the tables of a PLY file to meshes with materials.

use std::collections::BTreeMap;

use rastrum_geometry::{Mesh, Topology};
use rastrum_math::nalgebra::{Point2, Vector4};
use rastrum_scene::Part;
use rastrum_shading::{AlphaMode, ColorInput};
use rastrum_texture::{ColorSpace, Texture};

use super::faces::Faces;
use super::vertices::Vertices;
use crate::Cause;
use crate::assembly::{Welder, default_material};
use crate::context::Context;
use crate::images::ImageSource;

/// A part for the lines and for each texture's triangles; or, if there is neither, for the points.
pub(super) fn assemble(
    mut vertices: Vertices,
    mut faces: Faces,
    edges: Vec<u32>,
    texture_names: &[String],
    context: &Context,
) -> Result<Vec<Part>, Cause> {
    for colors in [&mut vertices.colors, &mut faces.colors] {
        // Some scanners declare alpha and never set it.
        if colors.iter().all(|color| color.w == 0.0) {
            colors.iter_mut().for_each(|color| color.w = 1.0);
        }
    }
    let is_mapped = !vertices.uvs.is_empty() || !faces.uvs.is_empty();
    let names = texture_names.iter().filter(|_| is_mapped);
    let requests: Vec<_> =
        names.map(|name| (ImageSource::File { name, from: None }, ColorSpace::Srgb)).collect();
    let textures = context.textures(&requests)?;
    let texture = |number: u32| textures.get(number as usize).and_then(Option::as_ref);

    if faces.triangles.is_empty() {
        let mesh = if edges.is_empty() {
            // Depth cameras store NaN where they saw nothing.
            let is_finite =
                |&index: &u32| vertices.positions[index as usize].iter().all(|value| value.is_finite());
            let mut points = context.collect(0..vertices.positions.len() as u32)?;
            points.retain(is_finite);
            vertices.into_mesh(Topology::Points, points)
        } else {
            vertices.into_mesh(Topology::Lines, edges)
        };
        return Ok(vec![part(mesh?, texture(0))]);
    }
    let lines =
        (!edges.is_empty()).then(|| vertices.clone().into_mesh(Topology::Lines, edges)).transpose()?;
    // Where both have colours, those of the faces are made from those of the vertices.
    if !vertices.colors.is_empty() {
        faces.colors.clear();
    }
    let mut parts = Vec::new();
    if faces.uvs.is_empty() && faces.colors.is_empty() && faces.textures.is_empty() {
        parts.push(part(
            vertices.into_mesh(Topology::Triangles, faces.triangles.into_flattened())?,
            texture(0),
        ));
    } else {
        let mut by_texture = BTreeMap::<_, Vec<_>>::new();
        for face in 0..faces.triangles.len() {
            let number = faces.textures.get(face).map_or(0, |&number| number.min(textures.len() as u32));
            by_texture.entry(number).or_default().push(face);
        }
        let mut welder = Welder::new(vertices.positions.len());
        for (number, chosen) in by_texture {
            parts.push(part(unshared(&vertices, &faces, &chosen, &mut welder, context)?, texture(number)));
        }
    }
    parts.extend(lines.map(|lines| part(lines, None)));
    Ok(parts)
}

/// The bits of a corner's texture coordinates and of its face's colour.
type FaceAttributes = ([u32; 2], [u32; 4]);

/// A mesh of the chosen triangles, whose vertices are split where their faces' attributes differ.
fn unshared(
    shared: &Vertices,
    faces: &Faces,
    chosen: &[usize],
    welder: &mut Welder<FaceAttributes>,
    context: &Context,
) -> Result<Mesh, Cause> {
    let mut indices = context.reserve(3 * chosen.len())?;
    for &face in chosen {
        let uvs = faces.uvs.get(face).copied().unwrap_or([Point2::origin(); 3]);
        let color = bytemuck::cast(faces.colors.get(face).copied().unwrap_or_else(Vector4::zeros));
        let corners = faces.triangles[face].into_iter().zip(uvs);
        indices.extend(corners.map(|(vertex, uv)| welder.vertex(vertex, (bytemuck::cast(uv), color))));
    }
    let split = welder.finish();
    let mut vertices = Vertices {
        positions: picked(&shared.positions, &split, context)?,
        normals: picked(&shared.normals, &split, context)?,
        uvs: picked(&shared.uvs, &split, context)?,
        colors: picked(&shared.colors, &split, context)?,
    };
    if !faces.uvs.is_empty() {
        vertices.uvs = context.collect(split.iter().map(|&(_, (uv, _))| bytemuck::cast(uv)))?;
    }
    if !faces.colors.is_empty() {
        vertices.colors = context.collect(split.iter().map(|&(_, (_, color))| bytemuck::cast(color)))?;
    }
    Ok(vertices.into_mesh(Topology::Triangles, indices)?)
}

fn picked<T: Copy>(
    values: &[T],
    split: &[(u32, FaceAttributes)],
    context: &Context,
) -> Result<Vec<T>, Cause> {
    let split = if values.is_empty() { &[] } else { split };
    context.collect(split.iter().map(|&(vertex, _)| values[vertex as usize]))
}

fn part(mesh: Mesh, texture: Option<&Texture>) -> Part {
    let mut material = default_material(mesh.colors().is_some());
    if let Some(texture) = texture {
        material.base_color = ColorInput::mapped(texture.clone());
        // Colours beside a texture were sampled from it, and their product would be too dark.
        return Part::new(mesh.without_colors(), material);
    }
    if mesh.colors().is_some_and(|colors| colors.iter().any(|color| color.w < 1.0)) {
        material.alpha_mode = AlphaMode::Blend;
    }
    Part::new(mesh, material)
}
