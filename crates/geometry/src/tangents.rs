//! MikkTSpace tangents, which normal-map bakers assume.

use rastrum_math::nalgebra::{Point2, Vector3, Vector4};
use rastrum_math::{Real, TangentBasis, Vec2, Vec3};
use rayon::prelude::*;

use crate::vertices::number_alike;
use crate::{Mesh, MeshError, Topology};

/// What one triangle says about the tangents at its corners.
struct Vote {
    /// Each lies in its corner's tangent plane, and is as long as the corner's angle.
    tangents: [Vec3; 3],
    /// Whether the texture is mirrored; unknown if the triangle has no area in it.
    is_mirrored: Option<bool>,
}

impl Mesh {
    /// With MikkTSpace tangents for a set of texture coordinates, in the convention of
    /// [`with_tangents`](Self::with_tangents).
    ///
    /// A vertex whose triangles need different tangents is split, and the copies follow the original
    /// vertices. Where there is no vertex normal, the face's is used. Lines and points are returned as
    /// they are.
    pub fn with_generated_tangents(&self, uv_set: usize) -> Result<Self, MeshError> {
        self.with_tangents_for(TangentBasis::of_set(uv_set))
    }

    /// The same for a map that may be turned or mirrored.
    pub fn with_tangents_for(&self, basis: TangentBasis) -> Result<Self, MeshError> {
        self.uvs(basis.uv_set).ok_or(MeshError::MissingUvs(basis.uv_set))?;
        if self.topology() != Topology::Triangles || self.indices().is_empty() {
            return Ok(self.clone());
        }
        let Some(normals) =
            self.normals().filter(|normals| normals.iter().all(|normal| normal.norm_squared() > 0.0))
        else {
            let faces = self.face_normals();
            let (mesh, normals) = self.split_vertices(
                (0..self.indices().len()).map(|corner| self.corner_normal(corner, &faces).add_scalar(0.0)),
            )?;
            return mesh.with_tangents_around(basis, &normals);
        };
        self.with_tangents_around(basis, normals)
    }

    /// With generated tangents made anew for vertices that have moved. No vertex is added: which
    /// triangles need a split depends on texture coordinates alone.
    pub(crate) fn with_fresh_tangents(self) -> Result<Self, MeshError> {
        let (Some(basis), Some(normals)) = (self.tangent_basis, self.normals()) else { return Ok(self) };

        let mut tangents = self.tangents().unwrap_or_default().to_vec();
        for (&vertex, tangent) in self.indices().iter().zip(self.corner_tangents(basis, normals)) {
            tangents[vertex as usize] = tangent;
        }
        self.with_tangents_of(basis, tangents)
    }

    fn with_tangents_around(&self, basis: TangentBasis, normals: &[Vector3<f32>]) -> Result<Self, MeshError> {
        let (mesh, tangents) = self.split_vertices(self.corner_tangents(basis, normals))?;
        mesh.with_tangents_of(basis, tangents)
    }

    fn with_tangents_of(self, basis: TangentBasis, tangents: Vec<Vector4<f32>>) -> Result<Self, MeshError> {
        let mut mesh = self.with_tangents(tangents)?;
        mesh.tangent_basis = Some(basis);
        Ok(mesh)
    }

    /// Mikkelsen's method: vertices that agree in position, normal and coordinates are one, and its
    /// tangent is the angle-weighted mean over its triangles, with mirrored ones kept apart.
    fn corner_tangents(
        &self,
        basis: TangentBasis,
        normals: &[Vector3<f32>],
    ) -> impl Iterator<Item = Vector4<f32>> {
        let uvs = self.uvs(basis.uv_set).unwrap_or_default();
        let key = |vertex: usize| {
            let p = self.positions()[vertex];
            let n = normals[vertex];
            let uv = uvs[vertex];
            [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y].map(|value| (value + 0.0).to_bits())
        };
        let vote = |triangle: &[u32; 3]| {
            let corners = triangle.map(|vertex| vertex as usize);
            let unit_normals = corners.map(|vertex| Vec3::from(normals[vertex]).normalize());
            Vote::new(
                corners.map(|vertex| self.positions()[vertex].into()),
                unit_normals,
                corners.map(|vertex| uvs[vertex]),
                basis,
            )
        };
        let ((welded, count), votes) = rayon::join(
            || number_alike((0..uvs.len()).map(key)),
            || self.triangles().par_iter().with_min_len(4096).map(vote).collect::<Vec<_>>(),
        );

        let mut sums = vec![[Vec3::splat(0.0); 2]; count];
        for (triangle, vote) in self.triangles().iter().zip(&votes) {
            let Some(is_mirrored) = vote.is_mirrored else { continue };
            for (&vertex, tangent) in triangle.iter().zip(vote.tangents) {
                let sum = &mut sums[welded[vertex as usize] as usize][usize::from(is_mirrored)];
                *sum += tangent;
            }
        }
        sums.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.normalize());

        let tangent = move |(corner, &vertex): (usize, &u32)| {
            // A triangle with no say takes its neighbours' tangent.
            let [plain, mirrored] = sums[welded[vertex as usize] as usize];
            let is_mirrored =
                votes[corner / 3].is_mirrored.unwrap_or(plain.dot(plain) < mirrored.dot(mirrored) - 0.5);
            let (along, handedness) = if is_mirrored { (mirrored, -1.0) } else { (plain, 1.0) };
            if along.dot(along) > 0.5 {
                Vector3::from(along).add_scalar(0.0).push(handedness)
            } else {
                Vector4::new(1.0, 0.0, 0.0, handedness)
            }
        };
        self.indices().iter().enumerate().map(tangent)
    }
}

impl Vote {
    fn new(positions: [Vec3; 3], normals: [Vec3; 3], uvs: [Point2<f32>; 3], basis: TangentBasis) -> Self {
        let [first, second] =
            [uvs[1] - uvs[0], uvs[2] - uvs[0]].map(|step| basis.turned(Vec2::new(step.x, step.y)));
        // v runs down the image, so a texture that is not mirrored has a negative area.
        let area = first.x * second.y - first.y * second.x;
        let along_u = ((positions[1] - positions[0]) * second.y - (positions[2] - positions[0]) * first.y)
            * area.signum();
        let tangents = [0, 1, 2].map(|corner| {
            let flatten = |vector: Vec3| (vector - normals[corner] * normals[corner].dot(vector)).normalize();
            let [next, previous] =
                [1, 2].map(|step| flatten(positions[(corner + step) % 3] - positions[corner]));
            flatten(along_u) * Real::atan2(next.cross(previous).length(), next.dot(previous))
        });
        let counts = area.is_normal() && tangents.iter().all(|tangent| tangent.is_finite());
        Self { tangents, is_mirrored: counts.then_some(area > 0.0) }
    }
}
