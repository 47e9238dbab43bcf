//! Smooth normals for one pose of a mesh after another.

use rastrum_math::nalgebra::{Point3, Vector3};

use crate::vertices::{number_alike, place_key};
use crate::{Mesh, MeshError, NormalWeighting, Topology};

/// Makes the normals of a mesh's poses from their faces. It remembers which vertices count as one: those that
/// share a position and, if the mesh has normals, a normal. So seams stay smooth, and creases sharp.
///
/// ```
/// use rastrum_geometry::math::nalgebra::Vector3;
/// use rastrum_geometry::{NormalWeighting, Smoother, shapes};
///
/// let quad = shapes::quad(2.0, 2.0)?;
/// let smoother = Smoother::new(&quad, NormalWeighting::Angle);
/// let turned = quad.posed(quad.positions().iter().map(|position| position.zxy()).collect())?;
/// assert_eq!(smoother.smooth(turned)?.normals().unwrap()[0], Vector3::x());
/// # Ok::<(), rastrum_geometry::MeshError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Smoother {
    weighting: NormalWeighting,
    /// The set of each vertex.
    sets: Vec<u32>,
    /// The same for each corner of each triangle.
    corner_sets: Vec<u32>,
    set_count: usize,
    /// Each vertex that is not the first of its set, with that first one.
    seams: Vec<[u32; 2]>,
}

impl Smoother {
    /// For the [poses](Mesh::posed) of this mesh.
    pub fn new(mesh: &Mesh, weighting: NormalWeighting) -> Self {
        let places = mesh.positions().iter().map(place_key);
        let direction = |normal: &Vector3<f32>| place_key(&Point3::from(*normal));
        let (sets, set_count) = match mesh.normals() {
            Some(normals) => number_alike(places.zip(normals.iter().map(direction))),
            None => number_alike(places),
        };

        // Sets are numbered in the order of their first vertices.
        let mut firsts = Vec::with_capacity(set_count);
        let mut seams = Vec::new();
        for (vertex, &set) in (0..).zip(&sets) {
            match firsts.get(set as usize) {
                Some(&first) => seams.push([vertex, first]),
                None => firsts.push(vertex),
            }
        }

        let corner_sets =
            mesh.triangles().as_flattened().iter().map(|&vertex| sets[vertex as usize]).collect();
        Self { weighting, sets, corner_sets, set_count, seams }
    }

    /// A pose with new normals. If one of its seams has opened, its vertices are joined afresh.
    /// Lines and points are returned as they are.
    pub fn smooth(&self, pose: Mesh) -> Result<Mesh, MeshError> {
        if pose.topology() != Topology::Triangles {
            return Ok(pose);
        }
        let is_pose =
            pose.positions().len() == self.sets.len() && pose.indices().len() == self.corner_sets.len();
        MeshError::require(is_pose, "the mesh that is smoothed", "a pose of the smoother's")?;

        let place = |vertex: u32| place_key(&pose.positions()[vertex as usize]);
        if self.seams.iter().any(|&[vertex, first]| place(vertex) != place(first)) {
            return Self::new(&pose, self.weighting).smooth(pose);
        }

        let means =
            pose.mean_directions(self.weighting, &self.corner_sets, self.set_count, |_, normal| normal);
        pose.with_normals(self.sets.iter().map(|&set| means[set as usize]).collect())?.with_fresh_tangents()
    }
}
