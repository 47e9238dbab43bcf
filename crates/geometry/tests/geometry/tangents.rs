use rastrum_geometry::{MeshError, shapes};
use rastrum_math::nalgebra::{Point2, Point3, Vector4};

#[test]
fn tangents_point_along_u_and_bitangents_up_the_image() {
    let quad = shapes::quad(2.0, 1.0).unwrap().without_normals().with_generated_tangents(0).unwrap();
    assert_eq!(quad.tangents().unwrap(), [Vector4::new(1.0, 0.0, 0.0, 1.0); 4]);
    assert_eq!(quad.with_generated_tangents(1).unwrap_err(), MeshError::MissingUvs(1));
}

#[test]
fn tangents_agree_with_the_derivatives_of_a_torus() {
    // Large enough for several threads, whose borders must not split a vertex.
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
