//! MikkTSpace tangents, which normal-map bakers assume.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use rastrum_math::nalgebra::{Point2, Vector3, Vector4};
use rayon::prelude::*;

use crate::vertices::number_places;
use crate::{Mesh, MeshError, Topology};

/// The most triangles that MikkTSpace is shown around one vertex. Its time grows with the square of
/// their number, and its recursion with the number itself.
const MAX_FAN: u32 = 256;

/// A tangent depends only on the triangles around its vertex, so the positions are shared out in regions.
/// Triangles on a border are worked on twice, which is why there are not more or smaller ones.
const MAX_REGIONS: usize = 16;
const MIN_REGION_SIZE: usize = 2048;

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
        let (places, place_count) = number_places(self.positions());
        let corner_places: Vec<u32> = self.indices().iter().map(|&vertex| places[vertex as usize]).collect();
        let (face_normals, fan_parts) = (self.face_normals(), fan_parts(&corner_places, place_count));
        let region_size = place_count.div_ceil(MAX_REGIONS).max(MIN_REGION_SIZE) as u32;
        let regions = regions(&corner_places, region_size);
        let generate = |corners: &Vec<u32>| {
            let tangents = vec![Vector4::zeros(); corners.len()];
            let mut region = Region {
                mesh: self,
                uvs,
                face_normals: &face_normals,
                fan_parts: &fan_parts,
                corners,
                tangents,
            };
            // The error type has no variants.
            let _ = bevy_mikktspace::generate_tangents(&mut region);
            region.tangents
        };
        let generated: Vec<_> = regions.par_iter().map(generate).collect();
        let mut tangents = vec![Vector4::zeros(); corner_places.len()];
        for (region, (corners, generated)) in (0..).zip(regions.into_iter().zip(generated)) {
            for (corner, tangent) in corners.into_iter().zip(generated) {
                if corner_places[corner as usize] / region_size == region {
                    tangents[corner as usize] = tangent;
                }
            }
        }
        let (mesh, tangents) = self.split_vertices(tangents.into_iter())?;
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

/// The corners of all triangles that touch each region.
fn regions(corner_places: &[u32], region_size: u32) -> Vec<Vec<u32>> {
    let mut regions = vec![Vec::new(); MAX_REGIONS];
    for (corner, place) in (0..).zip(corner_places) {
        let (region, first) = (&mut regions[(place / region_size) as usize], corner - corner % 3);
        if region.last() != Some(&(first + 2)) {
            region.extend(first..first + 3);
        }
    }
    regions
}

/// For each corner, which run of [`MAX_FAN`] corners at its position it belongs to.
fn fan_parts(corner_places: &[u32], place_count: usize) -> Vec<u32> {
    let mut counts = vec![0; place_count];
    let part = |&place: &u32| {
        counts[place as usize] += 1;
        (counts[place as usize] - 1) / MAX_FAN
    };
    corner_places.iter().map(part).collect()
}

/// Some of a mesh's triangles, as MikkTSpace sees them.
struct Region<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Point2<f32>],
    face_normals: &'a [Vector3<f32>],
    fan_parts: &'a [u32],
    /// Positions in the mesh's list of indices.
    corners: &'a [u32],
    tangents: Vec<Vector4<f32>>,
}

impl Region<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices()[self.corners[3 * face + corner] as usize] as usize
    }
}

/// MikkTSpace sorts vertices by value, which NaN and −0 would upset.
fn orderly<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value + 0.0 } else { 0.0 })
}

impl Geometry<Libm> for Region<'_> {
    fn num_faces(&self) -> usize {
        self.corners.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        orderly(self.mesh.positions()[self.vertex(face, corner)].into())
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let corner = self.corners[3 * face + corner] as usize;
        let normal: [f32; 3] = orderly(self.mesh.corner_normal(corner, self.face_normals).into());
        // Normals that differ in their last bits make separate vertices of the parts of a fan.
        let part = self.fan_parts[corner].to_le_bytes();
        [0, 1, 2].map(|axis| f32::from_bits(normal[axis].to_bits() ^ u32::from(part[axis])))
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // Bakers count v upwards.
        let uv = self.uvs[self.vertex(face, corner)];
        orderly([uv.x, 1.0 - uv.y])
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = orderly(space.unwrap_or_default().tangent_encoded()).into();
    }
}
