//! From the tables of a PLY file to meshes with materials.

use std::collections::BTreeMap;

use rastrum_geometry::{Mesh, Topology};
use rastrum_math::nalgebra::{Point2, Vector4};
use rastrum_scene::Part;
use rastrum_shading::{AlphaMode, ColorInput};
use rastrum_texture::{ColorSpace, Texture};
use rayon::prelude::*;

use super::faces::{Edges, Faces};
use super::vertices::Vertices;
use crate::assembly::{Welder, default_material};
use crate::context::Context;
use crate::costs::charge_part;
use crate::images::ImageSource;
use crate::{Cause, cutout};

/// Splats are drawn as solid points, so those that are fainter than this are left out. Training starts at 0.1.
const FAINTEST_SPLAT: f32 = 0.05;

/// The fewest vertices that are worth handing to another thread for one look at each.
const PER_TASK: usize = 1 << 16;

/// A part for each texture's triangles and for the lines; or, if there is neither, for the points.
pub(super) fn assemble(
    vertices: Vertices,
    faces: Faces,
    edges: Edges,
    texture_names: &[String],
    context: &Context,
) -> Result<Vec<Part>, Cause> {
    let is_mapped = !vertices.uvs.is_empty() || !faces.uvs.is_empty();
    let names = texture_names.iter().filter(|_| is_mapped);
    let requests: Vec<_> =
        names.map(|name| (ImageSource::File { name, from: None }, ColorSpace::Srgb)).collect();
    let textures = context.edited_textures(&requests, |_, image| cutout::without_unset_alpha(image))?;
    let first_texture = textures.first().and_then(Option::as_ref);

    let has_faces = !faces.triangles.is_empty();
    if !has_faces && edges.ends.is_empty() {
        return Ok(vec![points(vertices, first_texture, context)?]);
    }
    let line_texture = first_texture.filter(|_| !has_faces && edges.colors.is_empty());
    let lines = (!edges.ends.is_empty()).then(|| lines(&vertices, edges, context)).transpose()?;
    let mut parts = if has_faces { surfaces(vertices, faces, &textures, context)? } else { Vec::new() };
    parts.extend(lines.map(|lines| part(lines, line_texture, context)).transpose()?);
    Ok(parts)
}

fn points(vertices: Vertices, texture: Option<&Texture>, context: &Context) -> Result<Part, Cause> {
    // Depth cameras store NaN where they saw nothing.
    let is_finite = |&index: &u32| vertices.positions[index as usize].iter().all(|value| value.is_finite());
    let mut points = context.collect(0..vertices.positions.len() as u32)?;
    if !points.par_iter().with_min_len(PER_TASK).all(is_finite) {
        points.retain(is_finite);
    }
    if !vertices.are_splats {
        return part(vertices.into_mesh(Topology::Points, points)?, texture, context);
    }

    charge_part(context)?;
    let mut material = default_material(true);
    let faint = vertices.colors.iter().filter(|color| color.w < FAINTEST_SPLAT).count();
    if (1..vertices.colors.len()).contains(&faint) {
        material.alpha_mode = AlphaMode::Mask(FAINTEST_SPLAT);
    }
    Ok(Part::new(vertices.into_mesh(Topology::Points, points)?, material))
}

/// An edge's own colour counts before those of its ends.
fn lines(vertices: &Vertices, edges: Edges, context: &Context) -> Result<Mesh, Cause> {
    if edges.colors.is_empty() {
        return Ok(vertices.copy(context)?.into_mesh(Topology::Lines, edges.ends)?);
    }
    let corners = edges
        .ends
        .iter()
        .enumerate()
        .map(|(corner, &vertex)| (vertex, attributes(None, edges.colors.get(corner / 2))));
    let mut welder = Welder::new(vertices.positions.len(), context)?;
    let own = Own { uvs: false, colors: true };
    unshared(vertices, Topology::Lines, corners, own, &mut welder, context)
}

fn surfaces(
    vertices: Vertices,
    mut faces: Faces,
    textures: &[Option<Texture>],
    context: &Context,
) -> Result<Vec<Part>, Cause> {
    let texture = |number: u32| textures.get(number as usize).and_then(Option::as_ref);
    // Where both have colours, those of the faces are made from those of the vertices.
    if !vertices.colors.is_empty() {
        faces.colors.clear();
    }
    if faces.uvs.is_empty() && faces.colors.is_empty() && faces.textures.is_empty() {
        let mesh = vertices.into_mesh(Topology::Triangles, faces.triangles.into_flattened())?;
        return Ok(vec![part(mesh, texture(0), context)?]);
    }

    context.charge::<u32>(faces.triangles.len())?;
    let mut by_texture = BTreeMap::<_, Vec<_>>::new();
    for triangle in 0..faces.triangles.len() {
        let number = faces.textures.get(triangle).map_or(0, |&number| number.min(textures.len() as u32));
        by_texture.entry(number).or_default().push(triangle as u32);
    }

    let is_split = by_texture.len() > 1;
    let own = Own { uvs: !faces.uvs.is_empty(), colors: !faces.colors.is_empty() };
    let mut welder = Welder::new(vertices.positions.len(), context)?;
    let mut parts = Vec::new();
    let mut before = 0;
    for (number, chosen) in by_texture {
        let corners = (0..3 * chosen.len()).map(|corner| {
            let triangle = chosen[corner / 3] as usize;
            let uv = faces.uvs.get(triangle).map(|uvs| uvs[corner % 3]);
            (faces.triangles[triangle][corner % 3], attributes(uv, faces.colors.get(triangle)))
        });
        let mesh = unshared(&vertices, Topology::Triangles, corners, own, &mut welder, context)?;
        let mesh = if is_split { mesh.with_primitive_numbers(chosen, before)? } else { mesh };
        before += mesh.primitive_count() as u32;
        parts.push(part(mesh, texture(number), context)?);
    }
    Ok(parts)
}

/// The bits of a corner's texture coordinates and of its face's or edge's colour.
type Attributes = ([u32; 2], [u32; 4]);

fn attributes(uv: Option<Point2<f32>>, color: Option<&Vector4<f32>>) -> Attributes {
    (uv.map_or([0; 2], bytemuck::cast), color.copied().map_or([0; 4], bytemuck::cast))
}

/// Which attributes come from the corners, in place of those of the vertices.
#[derive(Clone, Copy)]
struct Own {
    uvs: bool,
    colors: bool,
}

/// A mesh of these corners, whose vertices are split where the corners' attributes differ.
fn unshared(
    shared: &Vertices,
    topology: Topology,
    corners: impl ExactSizeIterator<Item = (u32, Attributes)>,
    own: Own,
    welder: &mut Welder<Attributes>,
    context: &Context,
) -> Result<Mesh, Cause> {
    let mut indices = context.reserve(corners.len())?;
    welder.weld(corners, &mut indices, context)?;
    let split = welder.finish(context)?;

    let mut vertices = Vertices {
        positions: picked(&shared.positions, &split, context)?,
        normals: picked(&shared.normals, &split, context)?,
        uvs: picked(&shared.uvs, &split, context)?,
        colors: picked(&shared.colors, &split, context)?,
        are_splats: false,
    };
    if own.uvs {
        vertices.uvs = context.collect(split.iter().map(|&(_, (uv, _))| bytemuck::cast(uv)))?;
    }
    if own.colors {
        vertices.colors = context.collect(split.iter().map(|&(_, (_, color))| bytemuck::cast(color)))?;
    }
    Ok(vertices.into_mesh(topology, indices)?)
}

fn picked<T: Copy>(values: &[T], split: &[(u32, Attributes)], context: &Context) -> Result<Vec<T>, Cause> {
    let split = if values.is_empty() { &[] } else { split };
    context.collect(split.iter().map(|&(vertex, _)| values[vertex as usize]))
}

fn part(mesh: Mesh, texture: Option<&Texture>, context: &Context) -> Result<Part, Cause> {
    charge_part(context)?;
    let mut material = default_material(mesh.colors().is_some());
    if let Some(texture) = texture {
        material.base_color = ColorInput::mapped(texture.clone());
        material.alpha_mode = cutout::cut_out_mode(texture);
        // Colours beside a texture were sampled from it, and their product would be too dark.
        return Ok(Part::new(mesh.without_colors(), material));
    }
    if mesh.colors().is_some_and(|colors| colors.par_iter().with_min_len(PER_TASK).any(|color| color.w < 1.0))
    {
        material.alpha_mode = AlphaMode::Blend;
    }
    Ok(Part::new(mesh, material))
}
