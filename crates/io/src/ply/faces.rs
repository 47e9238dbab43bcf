//! The faces, triangle strips and edges of a PLY file.

use rastrum_geometry::Triangulator;
use rastrum_math::nalgebra::{Point2, Point3, Vector4};

use super::colors::{ALPHA, BLUE, Coding, GREEN, RED};
use super::table::{Columns, Row, Table};
use super::values::Values;
use crate::Cause;
use crate::assembly::flipped_uv;
use crate::context::Context;
use crate::face_budget::{FaceBudget, check_face};
use crate::text::Fault;

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];
const UVS: &[&str] = &["texcoord"];
const TEXTURE: &[&str] = &["texnumber"];

const FACES: Columns<5, 2> = Columns { values: [TEXTURE, RED, GREEN, BLUE, ALPHA], lists: [INDICES, UVS] };
const STRIPS: Columns<0, 1> = Columns { values: [], lists: [INDICES] };
const EDGES: Columns<6, 1> =
    Columns { values: [&["vertex1"], &["vertex2"], RED, GREEN, BLUE, ALPHA], lists: [INDICES] };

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
            return Err(Fault::of_file(Cause::invalid("the faces have no list \"vertex_indices\"")));
        }
        let has_uvs = table.has_list(UVS);
        let has_textures = table.scalar(TEXTURE).is_some();
        let coding = Coding::of_channels(table);
        let budget = FaceBudget::default();

        let add = |(run, triangulator): &mut (Self, Triangulator), row: &Row<5, 2>| {
            let Row { values: [texture, color @ ..], lists: [indices, uvs] } = row;
            let triangles = if let [a, b, c] = indices[..] {
                let count = positions.len();
                run.triangles.push([vertex(a, count)?, vertex(b, count)?, vertex(c, count)?]);
                &[[0, 1, 2]]
            } else {
                check_face(indices.len())?;
                indices.iter().try_for_each(|&index| vertex(index, positions.len()).map(drop))?;
                if indices.len() > 4 {
                    // Charged now, since many runs are read before `append` charges any of them.
                    context.charge::<([u32; 3], [Point2<f32>; 3], Vector4<f32>, u32)>(indices.len())?;
                }
                let outline = indices.iter().map(|&index| positions[index as usize].cast());
                let triangles = budget.triangulate(outline, triangulator, context)?;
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
            if let Some(coding) = coding {
                run.colors.resize(run.triangles.len(), coding.color(*color));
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
        if let Some(coding) = coding {
            coding.finish(&mut all.colors);
        }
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

/// Straight lines.
#[derive(Default)]
pub(super) struct Edges {
    /// Two for each line.
    pub ends: Vec<u32>,
    /// One for each line, or none.
    pub colors: Vec<Vector4<f32>>,
}

impl Edges {
    pub fn read<'a>(
        table: &Table<'a, impl Values<'a>>,
        vertices: usize,
        context: &Context,
    ) -> Result<Self, Fault> {
        let is_list = table.has_list(INDICES);
        let coding = Coding::of_channels(table);
        let add = |run: &mut Self, Row { values: [first, second, color @ ..], lists: [list] }: &Row<6, 1>| {
            let path = if is_list { &list[..] } else { &[*first, *second] };
            for &index in path.windows(2).flatten() {
                run.ends.push(vertex(index, vertices)?);
            }
            if let Some(coding) = coding {
                run.colors.resize(run.ends.len() / 2, coding.color(*color));
            }
            Ok(())
        };

        let mut all = Self::default();
        table.read(&EDGES, context, add, |run| {
            append(&mut all.ends, &run.ends, context)?;
            append(&mut all.colors, &run.colors, context)
        })?;
        if let Some(coding) = coding {
            coding.finish(&mut all.colors);
        }
        Ok(all)
    }
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T], context: &Context) -> Result<(), Cause> {
    context.charge::<T>(more.len())?;
    all.extend_from_slice(more);
    Ok(())
}
