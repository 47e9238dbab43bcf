//! Meshes from functions of two parameters.

use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};
use rayon::prelude::*;

use crate::normals::unit_or_zero;
use crate::{Mesh, MeshError};

/// The step in u and v over which derivatives are taken.
const STEP: f64 = 1e-6;

/// A grid of `columns` × `rows` cells over `position(u, v)`, where u and v run from 0 to 1.
///
/// (u, v) are also the texture coordinates: seen from the front, u runs right and v down. Normals and
/// tangents come from the function's derivatives. Opposite borders that meet, and borders that shrink to
/// a point, are closed exactly, and the triangles that vanish there are left out.
///
/// ```
/// let saddle = rastrum_geometry::shapes::surface(8, 8, |u, v| [u, (u - 0.5) * (v - 0.5), v].into())?;
/// assert_eq!(saddle.triangles().len(), 128);
/// # Ok::<(), rastrum_geometry::MeshError>(())
/// ```
pub fn surface(
    columns: u32,
    rows: u32,
    position: impl Fn(f64, f64) -> Point3<f64> + Sync,
) -> Result<Mesh, MeshError> {
    let mut patches = Patches::default();
    patches.add(columns, rows, &position)?;
    patches.into_mesh()
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Point3<f32>,
    pub normal: Vector3<f32>,
    pub tangent: Vector3<f32>,
    pub uv: Point2<f32>,
}

type Position<'a> = &'a (dyn Fn(f64, f64) -> Point3<f64> + Sync);

impl Vertex {
    fn on(position: Position, u: f64, v: f64) -> Self {
        // Just inside the border, where a pole has a direction and the function is still defined.
        let [s, t] = [u, v].map(|parameter| parameter.clamp(STEP, 1.0 - STEP));
        let right = position(s + STEP, t) - position(s - STEP, t);
        let down = position(s, t + STEP) - position(s, t - STEP);
        Self {
            position: position(u, v).cast::<f32>().map(|value| value + 0.0),
            normal: unit_or_zero(down.cross(&right)),
            tangent: unit_or_zero(right),
            uv: Point2::new(u, v).cast(),
        }
    }
}

/// Parametric surfaces on their way to becoming one mesh.
#[derive(Default)]
pub(super) struct Patches {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Patches {
    /// Adds a [`surface`], and returns its vertices.
    pub fn add(&mut self, columns: u32, rows: u32, position: Position) -> Result<&mut [Vertex], MeshError> {
        MeshError::require(columns.min(rows) > 0, "the number of columns and rows", "at least 1")?;
        Mesh::check_generated(self.triangles.len() as f64 + 2.0 * f64::from(columns) * f64::from(rows))?;
        let first = self.vertices.len();
        let stride = columns + 1;
        self.vertices.par_extend((0..stride * (rows + 1)).into_par_iter().with_min_len(1024).map(|index| {
            let (column, row) = (f64::from(index % stride), f64::from(index / stride));
            Vertex::on(position, column / f64::from(columns), row / f64::from(rows))
        }));
        let grid = &mut self.vertices[first..];
        let is_finite = grid.iter().all(|vertex| vertex.position.iter().all(|value| value.is_finite()));
        MeshError::require(is_finite, "every point of a shape", "finite")?;
        close_borders(grid, columns as usize, rows as usize);
        for corner in (0..rows).flat_map(|row| row * stride..row * stride + columns) {
            let below = corner + stride;
            for triangle in [[corner, below, below + 1], [corner, below + 1, corner + 1]] {
                let [a, b, c] = triangle.map(|index| grid[index as usize].position);
                if a != b && b != c && c != a {
                    self.triangles.push(triangle.map(|index| first as u32 + index));
                }
            }
        }
        Ok(grid)
    }

    pub fn into_mesh(self) -> Result<Mesh, MeshError> {
        let vertices = || self.vertices.iter();
        let tangents: Vec<Vector4<f32>> = vertices().map(|vertex| vertex.tangent.push(1.0)).collect();
        Mesh::from_triangles(vertices().map(|vertex| vertex.position).collect(), self.triangles)?
            .with_normals(vertices().map(|vertex| vertex.normal).collect())?
            .with_tangents(tangents)?
            .with_uvs(0, vertices().map(|vertex| vertex.uv).collect())
    }
}

/// Gives the same bits to border vertices that only rounding keeps apart.
fn close_borders(grid: &mut [Vertex], columns: usize, rows: usize) {
    let origin = grid[0].position;
    let tolerance = 1e-6 * grid.iter().map(|vertex| (vertex.position - origin).amax()).fold(0.0, f32::max);
    let stride = columns + 1;
    // Each border is given by its first vertex and its step.
    let mut close = |from: (usize, usize), to: (usize, usize), cells: usize| {
        let pairs = || (0..=cells).map(|along| (from.0 + along * from.1, to.0 + along * to.1));
        if pairs().all(|(a, b)| (grid[a].position - grid[b].position).amax() <= tolerance) {
            pairs().for_each(|(a, b)| grid[b].position = grid[a].position);
        }
    };
    let (top, bottom, left, right) = ((0, 1), (rows * stride, 1), (0, stride), (columns, stride));
    for (border, cells) in [(top, columns), (bottom, columns), (left, rows), (right, rows)] {
        close((border.0, 0), border, cells);
    }
    close(left, right, rows);
    close(top, bottom, columns);
}
