//! Cutting triangles into smaller ones, and moving their vertices along the normals.

use std::f32::consts::FRAC_PI_3;

use bytemuck::Pod;
use foldhash::HashMap;
use rastrum_math::nalgebra::{Point2, Point3};
use rayon::prelude::*;

use crate::mesh::Attribute;
use crate::normals::unit_or_zero;
use crate::vertices::{MoreVertices, number_places};
use crate::{Mesh, MeshError, NormalWeighting, Topology};

/// The most vertices that a height function is asked about at once.
const HEIGHT_BATCH: usize = 4096;

/// New vertices halfway along edges.
struct Midpoints(Vec<[u32; 2]>);

impl MoreVertices for Midpoints {
    fn extend<T: Pod>(&self, values: &[T]) -> Vec<T> {
        let components = |vertex: u32| bytemuck::cast_slice::<T, f32>(&values[vertex as usize..][..1]);
        let middles = self.0.iter().map(|&[from, to]| {
            let mut middle = [T::zeroed()];
            let ends = components(from).iter().zip(components(to));
            // The same bits whichever end comes first, so that the two sides of a seam stay together.
            for (value, (a, b)) in bytemuck::cast_slice_mut::<T, f32>(&mut middle).iter_mut().zip(ends) {
                *value = a * 0.5 + b * 0.5;
            }
            middle[0]
        });
        values.iter().copied().chain(middles).collect()
    }
}

impl Mesh {
    /// The most triangles that subdivision and the [`shapes`](crate::shapes) make. Displacing as many
    /// takes about 5 GB.
    pub const MAX_GENERATED_TRIANGLES: usize = 1 << 25;

    /// Refuses a number of triangles that would not fit in memory.
    pub(crate) fn check_generated(triangles: f64) -> Result<(), MeshError> {
        if triangles > Self::MAX_GENERATED_TRIANGLES as f64 {
            return Err(MeshError::TooFine { triangles: triangles as u64 });
        }
        Ok(())
    }

    /// With every triangle cut into four, `levels` times over.
    ///
    /// The shape stays as it is, all attributes are interpolated, and edges that met still meet. The
    /// triangle numbered n becomes 4n to 4n + 3. Lines and points stay, but give up their numbers to those.
    pub fn subdivided(&self, levels: u32) -> Result<Self, MeshError> {
        if levels == 0 {
            return Ok(self.clone());
        }
        if self.triangles().is_empty() {
            let mut mesh = self.clone();
            mesh.numbers = Attribute::ABSENT;
            return Ok(mesh);
        }
        Self::check_generated(self.triangles().len() as f64 * libm::pow(4.0, levels.into()))?;
        let mut mesh = (0..levels).try_fold(self.clone(), |mesh, _| mesh.quartered())?;
        if let Some(normals) = mesh.normals() {
            let normals = normals.iter().map(|normal| unit_or_zero(normal.cast())).collect();
            mesh = mesh.with_normals(normals)?;
        }
        if let Some(tangents) = mesh.tangents() {
            let tangents = tangents.iter().map(|t| unit_or_zero(t.xyz().cast()).push(t.w.signum())).collect();
            mesh = mesh.with_tangents(tangents)?;
        }
        Ok(mesh)
    }

    fn quartered(&self) -> Result<Self, MeshError> {
        let mut edges = Vec::new();
        let mut midpoints = HashMap::default();
        let mut indices = Vec::with_capacity(4 * self.indices().len());
        for &[a, b, c] in self.triangles() {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                *midpoints.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                    edges.push([from, to]);
                    (self.positions().len() + edges.len() - 1) as u32
                })
            });
            indices.extend([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]);
        }
        drop(midpoints);

        let mesh = self.rebuilt(indices, &Midpoints(edges))?;
        let Some(numbers) = self.primitive_numbers() else { return Ok(mesh) };
        let quarters = |number: &u32| [0, 1, 2, 3].map(|quarter| number.saturating_mul(4) | quarter);
        let before = self.numbered_before.saturating_mul(4);
        mesh.with_primitive_numbers(numbers.iter().flat_map(quarters).collect(), before)
    }

    /// With every vertex moved along its normal, and new normals. [Subdivide](Self::subdivided) first.
    ///
    /// `heights` is given positions and their texture coordinates in `uv_set` (zero if the mesh has
    /// none), and writes how far each moves. Vertices that share a position, as at seams and hard edges,
    /// move together by their mean height, so no crack opens. Edges sharper than 60° are shaded as
    /// creases. Lines and points are returned as they are.
    ///
    /// ```
    /// let hill = rastrum_geometry::shapes::quad(2.0, 2.0)?.subdivided(4)?.displaced(0, |positions, _, heights| {
    ///     for (height, position) in heights.iter_mut().zip(positions) {
    ///         *height = 1.0 - position.coords.norm_squared();
    ///     }
    /// })?;
    /// assert!(hill.positions().contains(&[0.0, 0.0, 1.0].into()));
    /// # Ok::<(), rastrum_geometry::MeshError>(())
    /// ```
    pub fn displaced(
        &self,
        uv_set: usize,
        heights: impl Fn(&[Point3<f32>], &[Point2<f32>], &mut [f32]) + Sync,
    ) -> Result<Self, MeshError> {
        if self.topology() != Topology::Triangles {
            return Ok(self.clone());
        }
        let mut vertex_heights = vec![0.0; self.positions().len()];
        let no_uvs = [Point2::origin(); HEIGHT_BATCH];
        vertex_heights.par_chunks_mut(HEIGHT_BATCH).enumerate().for_each(|(batch, out)| {
            let range = batch * HEIGHT_BATCH..batch * HEIGHT_BATCH + out.len();
            let uvs = self.uvs(uv_set).map_or(&no_uvs[..out.len()], |uvs| &uvs[range.clone()]);
            heights(&self.positions()[range], uvs, out);
        });
        self.raised(&vertex_heights)?.with_generated_normals(NormalWeighting::Angle, FRAC_PI_3)
    }

    fn raised(&self, heights: &[f32]) -> Result<Self, MeshError> {
        MeshError::require(heights.iter().all(|height| height.is_finite()), "a displacement", "finite")?;
        let (places, place_count) = number_places(self.positions());
        let corner_places: Vec<u32> = self.indices().iter().map(|&vertex| places[vertex as usize]).collect();
        let directions =
            self.mean_directions(NormalWeighting::Angle, &corner_places, place_count, |corner, normal| {
                self.corner_normal(corner, normal)
            });
        let mut sums = vec![(0.0, 0.0); place_count];
        for (&place, &height) in places.iter().zip(heights) {
            let (sum, count) = &mut sums[place as usize];
            *sum += f64::from(height);
            *count += 1.0;
        }
        let moved = self.positions().iter().zip(&places).map(|(position, &place)| {
            let (sum, count) = sums[place as usize];
            position + directions[place as usize] * (sum / count) as f32
        });
        self.clone().with_positions(moved.collect())
    }
}
