use rastrum_geometry::{Mesh, MeshError, shapes};
use rastrum_math::nalgebra::{Point2, Point3, Vector4};

#[test]
fn tangents_point_along_u_and_bitangents_up_the_image() {
    let quad = shapes::quad(2.0, 1.0).unwrap().without_normals().with_generated_tangents(0).unwrap();
    assert_eq!(quad.tangents().unwrap(), [Vector4::new(1.0, 0.0, 0.0, 1.0); 4]);
    assert_eq!(quad.with_generated_tangents(1).unwrap_err(), MeshError::MissingUvs(1));
}

#[test]
fn tangents_agree_with_the_derivatives_of_a_torus() {
    let torus = shapes::torus(2.0, 0.5, 128, 64).unwrap();
    let generated = torus.with_generated_tangents(0).unwrap();
    assert_eq!(generated.indices(), torus.indices());
    let mut pairs = generated.tangents().unwrap().iter().zip(torus.tangents().unwrap());
    assert!(pairs.all(|(made, exact)| (made - exact).norm() < 0.03));
}

#[test]
fn vertices_split_where_the_texture_is_mirrored() {
    let plane = shapes::plane(2.0, 1.0, 2, 1).unwrap();
    let mirrored = plane.positions().iter().map(|at| Point2::new(at.x.abs(), at.z)).collect();
    let mesh = plane.with_uvs(1, mirrored).unwrap().with_generated_tangents(1).unwrap();
    assert_eq!(mesh.positions().len(), 8);
    for (corner, &vertex) in mesh.indices().iter().enumerate() {
        let side = if corner < 6 { -1.0 } else { 1.0 };
        assert_eq!(mesh.tangents().unwrap()[vertex as usize], Vector4::new(side, 0.0, 0.0, side));
    }
}

#[test]
fn broken_vertices_give_finite_tangents() {
    let cube = shapes::cube(1.0).unwrap();
    for value in [0.0, f32::NAN, f32::INFINITY, f32::MAX] {
        for step in [1, 3] {
            let mut positions = cube.positions().to_vec();
            positions.iter_mut().step_by(step).for_each(|position| *position = Point3::from([value; 3]));
            let mesh = cube.clone().with_positions(positions).unwrap().with_generated_tangents(0).unwrap();
            assert!(mesh.tangents().unwrap().iter().flatten().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_vertex_may_have_a_great_many_triangles() {
    let cone = shapes::cone(1.0, 1.0, 30_000).unwrap().with_generated_tangents(0).unwrap();
    let base =
        cone.tangents().unwrap().iter().zip(cone.normals().unwrap()).filter(|(_, normal)| normal.y < 0.0);
    assert!(base.filter(|(tangent, _)| tangent.x > 0.999 && tangent.w == 1.0).count() >= 60_000);
}

/// A mesh as the reference implementation of MikkTSpace reads it, with a tangent for each index.
struct Reference<'a>(&'a Mesh, Vec<[f32; 4]>);

struct Libm;

impl bevy_mikktspace::Ops for Libm {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}

impl bevy_mikktspace::Geometry<Libm> for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.0.triangles().len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.positions()[self.0.triangles()[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.normals().unwrap()[self.0.triangles()[face][corner] as usize].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // Bakers count v upwards.
        let uv = self.0.uvs(0).unwrap()[self.0.triangles()[face][corner] as usize];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        self.1[3 * face + corner] = space.unwrap().tangent_encoded();
    }
}

#[test]
fn tangents_are_those_of_mikktspace() {
    let meshes =
        [shapes::torus_knot(1.0, 0.3, (2, 3), 40, 6), shapes::cube(1.0), shapes::torus(2.0, 1.0, 8, 5)];
    for mesh in meshes.map(Result::unwrap) {
        // Mirrored down the middle, and sheared.
        let warp = |uv: &Point2<f32>| {
            Point2::new((uv.x - 0.5).abs() * 3.0 + uv.y * uv.y, uv.y + libm::sinf(9.0 * uv.x) * 0.02)
        };
        let mesh = mesh.clone().with_uvs(0, mesh.uvs(0).unwrap().iter().map(warp).collect()).unwrap();
        let mut reference = Reference(&mesh, vec![[0.0; 4]; mesh.indices().len()]);
        bevy_mikktspace::generate_tangents(&mut reference).unwrap();
        let ours = mesh.with_generated_tangents(0).unwrap();
        for (&vertex, expected) in ours.indices().iter().zip(reference.1) {
            let tangent = ours.tangents().unwrap()[vertex as usize];
            assert!((tangent - Vector4::from(expected)).norm() < 1e-3, "{tangent} is not {expected:?}");
        }
    }
}
