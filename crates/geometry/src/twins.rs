//! Faces that a model has twice, once for each side, as SketchUp and ShapeNet write them.
//!
//! Drawn from both sides, two translucent twins would both blend. Each has to be one-sided.

use foldhash::HashMap;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Triangles, is_counter_clockwise, set_bits};
use rayon::prelude::*;

use crate::vertices::place_key;
use crate::{Mesh, Primitives};

/// The cosine between the normals of twins is below this. It allows for a bent polygon.
const OPPOSITE: f32 = -0.999;

/// A corner where more faces meet is passed over, since comparing them all would be quadratic.
const CROWDED: usize = 64;

/// A triangle whose corners all lie at numbered places.
#[derive(Clone, Copy)]
struct Face {
    mesh: u32,
    number: u32,
    corners: [u32; 3],
    normal: Vector3<f32>,
}

/// Faces, and the way from each place to those that meet there.
struct Surface {
    places: Vec<Point3<f32>>,
    faces: Vec<Face>,
    /// Where each place's faces start in `meeting`, and where the last one's end.
    starts: Vec<usize>,
    meeting: Vec<u32>,
}

/// Makes each face one-sided that has an opposite twin. A mesh without any gives `None`.
///
/// Twins are polygons with the same corners, however they were cut into triangles, and whether or
/// not they share vertices or a mesh. At least one of two has to be in the `searched` meshes, whose
/// size decides the cost; the other may be in `others`. Results are for both lists, in that order.
pub fn separate_twins(searched: &[&Mesh], others: &[&Mesh]) -> Vec<Option<Mesh>> {
    let meshes = [searched, others].concat();
    let surface = Surface::new(&meshes, searched.len());
    let twins: Vec<_> =
        surface.faces.par_iter().with_min_len(4096).filter(|face| surface.has_twin(face)).collect();

    let mut flags = vec![None; meshes.len()];
    for face in twins {
        let mesh = face.mesh as usize;
        let flags = flags[mesh].get_or_insert_with(|| vec![false; meshes[mesh].triangles().len()]);
        flags[face.number as usize] = true;
    }
    let flagged = |(mesh, flags): (&Mesh, Option<Vec<bool>>)| Some(mesh.clone().with_one_sided(flags?));
    meshes.into_iter().zip(flags).map(flagged).collect()
}

impl Surface {
    fn new(meshes: &[&Mesh], searched: usize) -> Self {
        let mut numbers = HashMap::default();
        numbers.reserve(meshes[..searched].iter().map(|mesh| mesh.positions().len()).sum());
        let mut places = Vec::new();
        let mut faces = Vec::new();
        for (index, mesh) in meshes.iter().enumerate() {
            let mut place_of = |position: &Point3<f32>| {
                if index >= searched {
                    return numbers.get(&place_key(position)).copied();
                }
                Some(*numbers.entry(place_key(position)).or_insert_with(|| {
                    places.push(*position);
                    places.len() as u32 - 1
                }))
            };
            let vertices: Vec<_> = mesh.positions().iter().map(&mut place_of).collect();
            let face = |(number, triangle): (usize, &[u32; 3])| {
                let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize]);
                let corners = [a?, b?, c?];
                let [a, b, c] = corners.map(|place| places[place as usize].cast::<f64>());
                let normal = (b - a).cross(&(c - a)).try_normalize(0.0)?.cast();
                Some(Face { mesh: index as u32, number: number as u32, corners, normal })
            };
            faces.extend(mesh.triangles().iter().enumerate().filter_map(face));
        }

        // A counting sort of the corners by their place.
        let mut starts = vec![0; places.len() + 1];
        faces.iter().flat_map(|face| face.corners).for_each(|place| starts[place as usize] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut meeting = vec![0; 3 * faces.len()];
        for (face, number) in faces.iter().zip(0..) {
            for place in face.corners {
                starts[place as usize] -= 1;
                meeting[starts[place as usize]] = number;
            }
        }
        Self { places, faces, starts, meeting }
    }

    fn faces_at(&self, place: u32) -> &[u32] {
        &self.meeting[self.starts[place as usize]..self.starts[place as usize + 1]]
    }

    /// Whether, at each of its corners, an opposite face lies over it.
    fn has_twin(&self, face: &Face) -> bool {
        let is_covered = |place: u32| {
            let neighbors = self.faces_at(place).iter().map(|&other| &self.faces[other as usize]);
            let mut opposite = neighbors.filter(|other| other.normal.dot(&face.normal) < OPPOSITE);
            opposite.any(|other| self.overlap_at(place, face, other))
        };
        let mut corners = face.corners.into_iter().filter(|&place| self.faces_at(place).len() <= CROWDED);
        corners.next().is_some_and(is_covered) && corners.all(is_covered)
    }

    /// Whether the other's angle at a shared corner holds the line that halves the face's.
    fn overlap_at(&self, place: u32, face: &Face, other: &Face) -> bool {
        let [first, second] = self.edges_from(place, face);
        let halfway = first + second;
        let [from, to] = self.edges_from(place, other);
        // The line may run along the cut between two twins.
        let slack = -1e-4 * halfway.norm();
        let normal = other.normal.cast();
        from.cross(&halfway).dot(&normal) >= slack && halfway.cross(&to).dot(&normal) >= slack
    }

    /// The unit vectors along a face's edges from one corner, counter-clockwise.
    fn edges_from(&self, place: u32, face: &Face) -> [Vector3<f64>; 2] {
        let corner = face.corners.iter().position(|&corner| corner == place).unwrap_or_default();
        let point = |step: usize| self.places[face.corners[(corner + step) % 3] as usize].cast::<f64>();
        [1, 2].map(|step| (point(step) - point(0)).normalize())
    }
}

impl Mesh {
    /// Drops those of the mesh's triangles that [`separate_twins`] made one-sided and that face away.
    /// `projected` are the `primitives` in clip space, and `mirrored` makes clockwise the front.
    pub fn cull_twins(&self, primitives: &[Primitives], mirrored: bool, projected: &mut [Triangles]) {
        let Some(one_sided) = self.one_sided() else { return };
        for (primitives, packet) in primitives.iter().zip(projected) {
            for lane in
                set_bits(packet.live).filter(|&lane| one_sided[primitives.numbers[lane] as usize] == 1)
            {
                if is_counter_clockwise(packet.lane(lane)) == mirrored {
                    packet.live &= !(1 << lane);
                }
            }
        }
    }
}
