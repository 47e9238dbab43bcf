//! MikkTSpace tangents, which normal-map bakers assume.

use rastrum_math::nalgebra::{Vector3, Vector4};
use rastrum_math::{LANES, Packet, Real, Simd, SimdLevel, TangentBasis, Vec2, Vec3, dispatch};
use rayon::prelude::*;

use crate::vertices::number_alike;
use crate::{Mesh, MeshError, Topology};

/// What a packet of triangles says about the tangents at its corners.
struct Votes {
    /// Each lies in its corner's tangent plane, and is as long as the corner's angle.
    tangents: [Vec3<Packet>; 3],
    /// The triangles that have a say: those with an area in the texture.
    counted: u16,
    /// The triangles on which the texture is mirrored.
    mirrored: u16,
}

/// The same corner of each triangle of a packet.
#[derive(Clone, Copy, Default)]
struct Corners {
    position: Vec3<Packet>,
    normal: Vec3<Packet>,
    uv: Vec2<Packet>,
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
                (0..self.indices().len())
                    .map(|corner| self.corner_normal(corner, faces[corner / 3]).add_scalar(0.0)),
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

    /// With tangents that were generated for a basis before.
    pub fn with_tangents_of(
        self,
        basis: TangentBasis,
        tangents: Vec<Vector4<f32>>,
    ) -> Result<Self, MeshError> {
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
        let vote = |triangles: &[[u32; 3]]| {
            let mut corners = [Corners::default(); 3];
            for (lane, triangle) in triangles.iter().enumerate() {
                for (corner, &vertex) in corners.iter_mut().zip(triangle) {
                    let vertex = vertex as usize;
                    corner.position.set_lane(lane, self.positions()[vertex].into());
                    corner.normal.set_lane(lane, normals[vertex].into());
                    corner.uv.set_lane(lane, Vec2::new(uvs[vertex].x, uvs[vertex].y));
                }
            }
            dispatch!(SimdLevel::best(), simd => Votes::new(simd, &corners, basis))
        };
        let ((welded, count), votes) = rayon::join(
            || number_alike((0..uvs.len()).map(key)),
            || self.triangles().par_chunks(LANES).with_min_len(256).map(vote).collect::<Vec<_>>(),
        );

        let mut sums = vec![[Vec3::splat(0.0); 2]; count];
        for (number, triangle) in self.triangles().iter().enumerate() {
            let votes = &votes[number / LANES];
            let lane = number % LANES;
            let Some(is_mirrored) = votes.is_mirrored(lane) else { continue };
            for (&vertex, tangents) in triangle.iter().zip(&votes.tangents) {
                sums[welded[vertex as usize] as usize][usize::from(is_mirrored)] += tangents.lane(lane);
            }
        }
        sums.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.normalize());

        let tangent = move |(corner, &vertex): (usize, &u32)| {
            // A triangle with no say takes its neighbours' tangent.
            let [plain, mirrored] = sums[welded[vertex as usize] as usize];
            let triangle = corner / 3;
            let vote = votes[triangle / LANES].is_mirrored(triangle % LANES);
            let is_mirrored = vote.unwrap_or(plain.dot(plain) < mirrored.dot(mirrored) - 0.5);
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

impl Votes {
    #[inline(always)]
    fn new<S: Simd>(_: S, corners: &[Corners; 3], basis: TangentBasis) -> Self {
        let [a, b, c] = corners;
        let positions = [a.position.load::<S>(), b.position.load(), c.position.load()];
        let first = basis.turned(b.uv.load::<S>() - a.uv.load());
        let second = basis.turned(c.uv.load::<S>() - a.uv.load());

        // v runs down the image, so a texture that is not mirrored has a negative area.
        let area = first.x * second.y - first.y * second.x;
        let along_u = (positions[1] - positions[0]) * second.y - (positions[2] - positions[0]) * first.y;
        let along_u = along_u * area.sign();

        let mut tangents = [Vec3::default(); 3];
        let mut counted = area.abs().at_least(f32::MIN_POSITIVE) & area.abs().less(f32::INFINITY);
        for corner in 0..3 {
            let normal = corners[corner].normal.load::<S>().normalize();
            let next = flattened(positions[(corner + 1) % 3] - positions[corner], normal);
            let previous = flattened(positions[(corner + 2) % 3] - positions[corner], normal);
            let angle = Real::atan2(next.cross(previous).length(), next.dot(previous));

            let tangent = flattened(along_u, normal) * angle;
            counted &= tangent.dot(tangent).less(f32::INFINITY);
            tangents[corner] = tangent.store();
        }
        Self { tangents, counted: counted.bits(), mirrored: area.greater(0.0).bits() }
    }

    /// Whether the texture is mirrored on a triangle, if that has a say.
    fn is_mirrored(&self, lane: usize) -> Option<bool> {
        (self.counted >> lane & 1 == 1).then_some(self.mirrored >> lane & 1 == 1)
    }
}

/// The unit direction of a vector's shadow on the plane of a unit normal.
#[inline(always)]
fn flattened<R: Real>(vector: Vec3<R>, normal: Vec3<R>) -> Vec3<R> {
    (vector - normal * normal.dot(vector)).normalize()
}
