//! MikkTSpace tangents, which normal-map bakers assume.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use rastrum_math::nalgebra::{Point2, Vector3, Vector4};

use crate::vertices::number_places;
use crate::{Mesh, MeshError, Topology};

/// The most triangles that MikkTSpace is shown around one vertex. Its time grows with the square of
/// their number, and its recursion with the number itself.
const MAX_FAN: u32 = 256;

impl Mesh {
    /// With MikkTSpace tangents for a set of texture coordinates, in the convention of
    /// [`with_tangents`](Self::with_tangents).
    ///
    /// A vertex whose triangles need different tangents is split, and the copies follow the original
    /// vertices. Where there is no vertex normal, the face's is used. Lines and points are returned as
    /// they are.
    pub fn with_generated_tangents(&self, uv_set: usize) -> Result<Self, MeshError> {
        let uvs = self.uvs(uv_set).ok_or(MeshError::MissingUvs(uv_set))?;
        if self.topology() != Topology::Triangles || self.indices().is_empty() {
            return Ok(self.clone());
        }
        let mut corners = Corners {
            mesh: self,
            uvs,
            face_normals: self.face_normals(),
            fan_parts: fan_parts(self),
            tangents: vec![Vector4::zeros(); self.indices().len()],
        };
        // The error type has no variants.
        let _ = bevy_mikktspace::generate_tangents(&mut corners);
        let (mesh, tangents) = self.split_vertices(corners.tangents.into_iter())?;
        mesh.with_tangents(tangents)
    }
}

struct Libm;

impl Ops for Libm {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Point2<f32>],
    face_normals: Vec<Vector3<f32>>,
    fan_parts: Vec<u32>,
    tangents: Vec<Vector4<f32>>,
}

/// For each corner, which run of [`MAX_FAN`] corners at its position it belongs to.
fn fan_parts(mesh: &Mesh) -> Vec<u32> {
    let (places, place_count) = number_places(mesh.positions());
    let mut counts = vec![0; place_count];
    let part = |&vertex: &u32| {
        let count = &mut counts[places[vertex as usize] as usize];
        *count += 1;
        (*count - 1) / MAX_FAN
    };
    mesh.indices().iter().map(part).collect()
}

/// MikkTSpace sorts vertices by value, which NaN and −0 would upset.
fn orderly<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value + 0.0 } else { 0.0 })
}

impl Geometry<Libm> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.face_normals.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        orderly(self.mesh.positions()[self.mesh.indices()[3 * face + corner] as usize].into())
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let normal: [f32; 3] = orderly(self.mesh.corner_normal(3 * face + corner, &self.face_normals).into());
        // Normals that differ in their last bits make separate vertices of the parts of a fan.
        let part = self.fan_parts[3 * face + corner].to_le_bytes();
        [0, 1, 2].map(|axis| f32::from_bits(normal[axis].to_bits() ^ u32::from(part[axis])))
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // Bakers count v upwards.
        let uv = self.uvs[self.mesh.indices()[3 * face + corner] as usize];
        orderly([uv.x, 1.0 - uv.y])
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = orderly(space.unwrap_or_default().tangent_encoded()).into();
    }
}
