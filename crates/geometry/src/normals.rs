//! Normals of faces, and normals of vertices from the faces around them.

use std::f32::consts::PI;

use foldhash::{HashMap, HashMapExt};
use rastrum_math::LANES;
use rastrum_math::nalgebra::{Point3, Vector3};
use rayon::prelude::*;

use crate::vertices::{number_alike, number_places};
use crate::weights::WeightedFaces;
use crate::{Mesh, MeshError, Topology};

/// How much each face counts towards the normal of a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NormalWeighting {
    /// All faces alike.
    Average,
    /// By area, so that large faces stay flat beside small bevels.
    Area,
    /// By the angle at the vertex, which does not depend on how polygons were cut into triangles.
    #[default]
    Angle,
}

/// Perpendicular to a triangle, and twice as long as its area.
fn area_vector([a, b, c]: [Point3<f64>; 3]) -> Vector3<f64> {
    (b - a).cross(&(c - a))
}

/// The same direction with length 1, or zero if there is no direction.
pub(crate) fn unit_or_zero(vector: Vector3<f64>) -> Vector3<f32> {
    let length = vector.norm();
    if length.is_normal() { (vector / length).cast() } else { Vector3::zeros() }
}

impl Mesh {
    /// In double precision, where the products of tiny or huge edges still fit.
    pub(crate) fn corner_positions(&self, triangle: &[u32; 3]) -> [Point3<f64>; 3] {
        triangle.map(|vertex| self.positions()[vertex as usize].cast())
    }

    /// The unit normal of each triangle; zero for one without area.
    pub fn face_normals(&self) -> Vec<Vector3<f32>> {
        let normal = |triangle| unit_or_zero(area_vector(self.corner_positions(triangle)));
        self.triangles().par_iter().with_min_len(4096).map(normal).collect()
    }

    /// The normal that a corner is shaded with: its vertex's, or else its face's.
    pub(crate) fn corner_normal(&self, corner: usize, face_normal: Vector3<f32>) -> Vector3<f32> {
        let given =
            self.normals().map(|normals| unit_or_zero(normals[self.indices()[corner] as usize].cast()));
        given.filter(|normal| *normal != Vector3::zeros()).unwrap_or(face_normal)
    }

    /// With vertex normals made from its faces.
    ///
    /// An edge stays sharp where the normals of its faces differ by more than `crease_angle`, in
    /// radians; π smooths everything. Vertices that share a position count as one, so seams do not
    /// show. Vertices on a crease are split, and the copies follow the original vertices. Lines and
    /// points are returned as they are.
    ///
    /// ```
    /// use rastrum_geometry::{NormalWeighting, shapes};
    ///
    /// let rounded = shapes::cube(2.0)?.with_generated_normals(NormalWeighting::Angle, std::f32::consts::PI)?;
    /// let outwards = rounded.positions()[0].coords.normalize();
    /// assert!((rounded.normals().unwrap()[0] - outwards).norm() < 1e-6);
    /// # Ok::<(), rastrum_geometry::MeshError>(())
    /// ```
    pub fn with_generated_normals(
        &self,
        weighting: NormalWeighting,
        crease_angle: f32,
    ) -> Result<Self, MeshError> {
        MeshError::require(crease_angle >= 0.0, "the crease angle", "zero or more")?;
        if self.topology() != Topology::Triangles {
            return Ok(self.clone());
        }
        let (places, place_count) = number_places(self.positions());
        let corner_places: Vec<u32> = self.indices().iter().map(|&vertex| places[vertex as usize]).collect();
        let (fans, fan_count) = if crease_angle >= PI {
            (corner_places, place_count)
        } else {
            smooth_fans(&corner_places, &self.face_normals(), crease_angle)
        };
        let normals = self.mean_directions(weighting, &fans, fan_count, |_, normal| normal);
        self.with_corner_normals(fans.iter().map(|&fan| normals[fan as usize]))
    }

    /// With vertex normals that are smooth between triangles of the same group, as in OBJ files.
    ///
    /// There is one group number per triangle. Triangles in group 0 get zero normals, and so are flat.
    pub fn with_smoothing_groups(
        &self,
        weighting: NormalWeighting,
        groups: &[u32],
    ) -> Result<Self, MeshError> {
        let is_complete = self.topology() == Topology::Triangles && groups.len() == self.primitive_count();
        MeshError::require(is_complete, "the number of smoothing groups", "that of the triangles")?;
        let (places, _) = number_places(self.positions());
        let corners = self.indices().iter().enumerate();
        let (fans, fan_count) =
            number_alike(corners.map(|(corner, &vertex)| (places[vertex as usize], groups[corner / 3])));
        let normals = self.mean_directions(weighting, &fans, fan_count, |corner, normal| {
            if groups[corner / 3] == 0 { Vector3::zeros() } else { normal }
        });
        self.with_corner_normals(fans.iter().map(|&fan| normals[fan as usize]))
    }

    /// The weighted mean direction of each set of corners, given the set that each corner is in.
    /// `direction` gets a corner and the normal of its face.
    pub(crate) fn mean_directions(
        &self,
        weighting: NormalWeighting,
        corner_sets: &[u32],
        set_count: usize,
        direction: impl Fn(usize, Vector3<f32>) -> Vector3<f32>,
    ) -> Vec<Vector3<f32>> {
        let mut sums = vec![Vector3::<f64>::zeros(); set_count];
        let mut faces = WeightedFaces::default();
        for (first, triangles) in (0..).step_by(LANES).zip(self.triangles().chunks(LANES)) {
            faces.measure(self.positions(), triangles, weighting);
            for lane in 0..triangles.len() {
                let normal = faces.normal(lane);
                for (corner, weight) in (3 * (first + lane)..).zip(faces.weights(lane)) {
                    sums[corner_sets[corner] as usize] += direction(corner, normal).cast::<f64>() * weight;
                }
            }
        }
        sums.into_iter().map(unit_or_zero).collect()
    }

    /// With a normal for each corner, and its tangents turned to be perpendicular to them.
    fn with_corner_normals(&self, normals: impl Iterator<Item = Vector3<f32>>) -> Result<Self, MeshError> {
        let (mut mesh, normals) = self.split_vertices(normals)?;
        if let Some(tangents) = mesh.tangents() {
            let turned = tangents.iter().zip(&normals).map(|(tangent, normal)| {
                unit_or_zero((tangent.xyz() - normal * normal.dot(&tangent.xyz())).cast()).push(tangent.w)
            });
            mesh = mesh.clone().with_tangents(turned.collect())?;
        }
        mesh.with_normals(normals)
    }
}

/// Numbers the fans of corners that are joined, around their vertex, by edges that are not creases.
///
/// Following edges takes linear time, where comparing all faces at a vertex would take quadratic.
fn smooth_fans(corner_places: &[u32], face_normals: &[Vector3<f32>], crease_angle: f32) -> (Vec<u32>, usize) {
    // The margin keeps coplanar faces together at a crease angle of zero.
    let least_cosine = libm::cosf(crease_angle) - 1e-6;
    let mut fans = DisjointSets((0..corner_places.len() as u32).collect());
    let mut open_edges = HashMap::new();
    for (face, normal) in face_normals.iter().enumerate().filter(|(_, normal)| **normal != Vector3::zeros()) {
        for side in 0..3 {
            let mut ends = [side, (side + 1) % 3].map(|end| (3 * face + end) as u32);
            ends.sort_unstable_by_key(|&corner| corner_places[corner as usize]);
            let edge = ends.map(|corner| corner_places[corner as usize]);
            match open_edges.remove(&edge) {
                Some::<[u32; 2]>(other)
                    if face_normals[other[0] as usize / 3].dot(normal) >= least_cosine =>
                {
                    fans.join(ends[0], other[0]);
                    fans.join(ends[1], other[1]);
                }
                Some(_) => {}
                None => drop(open_edges.insert(edge, ends)),
            }
        }
    }
    fans.into_numbers()
}

/// Union-find, in which every member's parent comes no later than the member.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let a = self.root(a);
        let b = self.root(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The number of each member's set, and how many sets there are.
    fn into_numbers(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += u32::from(parent == member);
        }
        (self.0, count as usize)
    }
}
