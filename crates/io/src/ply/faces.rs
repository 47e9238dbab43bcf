//! The faces, triangle strips and edges of a PLY file.

use rastrum_geometry::Triangulator;
use rastrum_math::nalgebra::{Point2, Point3, Vector4};

use super::table::{Columns, Row, Table};
use super::values::Values;
use super::vertices::{ALPHA, BLUE, GREEN, RED, color_scale};
use crate::Cause;
use crate::assembly::{check_face, decode_colors, flipped_uv};
use crate::context::Context;
use crate::text::Fault;

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];
const UVS: &[&str] = &["texcoord"];
const TEXTURE: &[&str] = &["texnumber"];

const FACES: Columns<5, 2> = Columns { values: [TEXTURE, RED, GREEN, BLUE, ALPHA], lists: [INDICES, UVS] };
const STRIPS: Columns<0, 1> = Columns { values: [], lists: [INDICES] };
const EDGES: Columns<2, 1> = Columns { values: [&["vertex1"], &["vertex2"]], lists: [INDICES] };

/// Triangles, with one entry each in every list that is not empty.
#[derive(Default)]
pub(super) struct Faces {
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Vec<[Point2<f32>; 3]>,
    pub colors: Vec<Vector4<f32>>,
    /// Which of the header's textures it shows.
    pub textures: Vec<u32>,
}

#[inline]
fn vertex(index: f64, vertices: usize) -> Result<u32, Cause> {
    let whole = index as u32;
    if f64::from(whole) == index && (whole as usize) < vertices {
        Ok(whole)
    } else {
        Err(Cause::invalid(format!("there is no vertex {index}: the file has {vertices}")))
    }
}

impl Faces {
    pub fn read<'a>(
        table: &Table<'a, impl Values<'a>>,
        positions: &[Point3<f32>],
        context: &Context,
    ) -> Result<Self, Fault> {
        if !table.has_list(INDICES) {
            return Err(Fault::new(0, Cause::invalid("the faces have no list \"vertex_indices\"")));
        }
        let (has_uvs, has_textures, color_scale) =
            (table.has_list(UVS), table.scalar(TEXTURE).is_some(), color_scale(table));
        let add = |(run, triangulator): &mut (Self, Triangulator), row: &Row<5, 2>| {
            let Row { values: [texture, color @ ..], lists: [indices, uvs] } = row;
            let triangles = if let [a, b, c] = indices[..] {
                let count = positions.len();
                run.triangles.push([vertex(a, count)?, vertex(b, count)?, vertex(c, count)?]);
                &[[0, 1, 2]]
            } else {
                check_face(indices.len())?;
                indices.iter().try_for_each(|&index| vertex(index, positions.len()).map(drop))?;
                let triangles =
                    triangulator.triangulate(indices.iter().map(|&index| positions[index as usize].cast()));
                run.triangles.extend(
                    triangles.iter().map(|triangle| triangle.map(|corner| indices[corner as usize] as u32)),
                );
                triangles
            };
            if has_uvs {
                let uv = |corner: u32| {
                    uvs.as_chunks()
                        .0
                        .get(corner as usize)
                        .map_or(flipped_uv(0.0, 0.0), |&[u, v]| flipped_uv(u, v))
                };
                run.uvs.extend(triangles.iter().map(|triangle| triangle.map(uv)));
            }
            if let Some(scale) = color_scale {
                run.colors.resize(run.triangles.len(), (Vector4::from(*color) * scale).cast());
            }
            if has_textures {
                // A negative number means no texture.
                run.textures
                    .resize(run.triangles.len(), if *texture < 0.0 { u32::MAX } else { *texture as u32 });
            }
            Ok(())
        };
        let mut all = Self::default();
        table.read(&FACES, context, add, |(run, _)| {
            append(&mut all.triangles, &run.triangles, context)?;
            append(&mut all.uvs, &run.uvs, context)?;
            append(&mut all.colors, &run.colors, context)?;
            append(&mut all.textures, &run.textures, context)
        })?;
        decode_colors(&mut all.colors);
        Ok(all)
    }

    /// Reads lists in which every vertex makes a triangle with the two before it, and −1 starts afresh.
    pub fn read_strips<'a>(
        table: &Table<'a, impl Values<'a>>,
        vertices: usize,
        context: &Context,
    ) -> Result<Self, Fault> {
        let add = |triangles: &mut Vec<[u32; 3]>, row: &Row<0, 1>| {
            for strip in row.lists[0].split(|&index| index == -1.0 || index == f64::from(u32::MAX)) {
                for (step, &[a, b, c]) in strip.array_windows().enumerate() {
                    let [a, b, c] = [vertex(a, vertices)?, vertex(b, vertices)?, vertex(c, vertices)?];
                    // A repeated vertex only turns the strip or joins it to the next.
                    if a != b && b != c && c != a {
                        triangles.push(if step % 2 == 0 { [a, b, c] } else { [b, a, c] });
                    }
                }
            }
            Ok(())
        };
        let mut all = Self::default();
        table.read(&STRIPS, context, add, |run| append(&mut all.triangles, &run, context))?;
        Ok(all)
    }
}

/// The two ends of each line.
pub(super) fn read_edges<'a>(
    table: &Table<'a, impl Values<'a>>,
    vertices: usize,
    context: &Context,
) -> Result<Vec<u32>, Fault> {
    let is_list = table.has_list(INDICES);
    let add = |ends: &mut Vec<u32>, row: &Row<2, 1>| {
        let path = if is_list { &row.lists[0][..] } else { &row.values };
        path.windows(2).flatten().try_for_each(|&index| vertex(index, vertices).map(|end| ends.push(end)))
    };
    let mut all = Vec::new();
    table.read(&EDGES, context, add, |run| append(&mut all, &run, context))?;
    Ok(all)
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T], context: &Context) -> Result<(), Cause> {
    context.charge::<T>(more.len())?;
    all.extend_from_slice(more);
    Ok(())
}
