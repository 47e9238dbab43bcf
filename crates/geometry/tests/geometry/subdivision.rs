use rastrum_geometry::{MeshError, shapes};
use rastrum_math::nalgebra::{Point2, Point3, Vector3};

use crate::shapes::{is_watertight, volume};

/// Heights that jump at every seam.
fn ramp(_: &[Point3<f32>], uvs: &[Point2<f32>], heights: &mut [f32]) {
    heights.iter_mut().zip(uvs).for_each(|(height, uv)| *height = 0.5 * uv.x);
}

#[test]
fn subdivision_keeps_the_shape_and_interpolates_attributes() {
    let quad = shapes::quad(2.0, 2.0).unwrap().subdivided(3).unwrap();
    assert_eq!((quad.triangles().len(), quad.positions().len()), (128, 81));
    for (position, uv) in quad.positions().iter().zip(quad.uvs(0).unwrap()) {
        assert_eq!(*position, Point3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0));
    }
    let cone = shapes::cone(1.0, 2.0, 7).unwrap();
    let finer = cone.subdivided(2).unwrap();
    assert!(is_watertight(&finer) && (volume(&finer) - volume(&cone)).abs() < 1e-5);
    assert!(finer.normals().unwrap().iter().all(|normal| (normal.norm() - 1.0).abs() < 1e-6));
}

#[test]
fn a_ramp_tilts_a_quad_with_its_normals_and_tangents() {
    let quad = shapes::quad(1.0, 1.0).unwrap().subdivided(7).unwrap().displaced(0, ramp).unwrap();
    assert!(quad.positions().iter().all(|at| at.z == 0.5 * (at.x + 0.5)));
    let normal = Vector3::new(-0.5, 0.0, 1.0).normalize();
    let tangent = Vector3::new(1.0, 0.0, 0.5).normalize();
    assert!(quad.normals().unwrap().iter().all(|made| (made - normal).norm() < 1e-6));
    assert!(quad.tangents().unwrap().iter().all(|made| (made - tangent.push(1.0)).norm() < 1e-6));
}

#[test]
fn a_constant_height_grows_a_sphere() {
    let sphere =
        shapes::uv_sphere(1.0, 8, 16).unwrap().displaced(1, |_, _, heights| heights.fill(0.25)).unwrap();
    assert!(sphere.positions().iter().all(|position| (position.coords.norm() - 1.25).abs() < 1e-5));
}

#[test]
fn no_crack_opens_at_seams_poles_or_hard_edges() {
    let flat = shapes::cylinder(1.0, 1.0, 5).map(|mesh| mesh.without_normals());
    for mesh in
        [shapes::cube(1.0), shapes::uv_sphere(1.0, 5, 7), shapes::icosphere(1.0, 1), flat].map(Result::unwrap)
    {
        let displaced = mesh.subdivided(3).unwrap().displaced(0, ramp).unwrap();
        assert!(is_watertight(&displaced) && volume(&displaced) > 1.5 * volume(&mesh));
    }
}

#[test]
fn nonsense_is_refused() {
    let cube = shapes::cube(1.0).unwrap();
    insta::assert_snapshot!(
        cube.subdivided(15).unwrap_err(),
        @"12884901888 triangles would not fit in memory: the most that can be generated is 33554432"
    );
    assert!(matches!(cube.subdivided(u32::MAX), Err(MeshError::TooFine { .. })));
    let error = cube.displaced(0, |_, _, heights| heights.fill(f32::NAN)).unwrap_err();
    assert_eq!(error.to_string(), "a displacement must be finite");
}

#[test]
fn numbers_outlast_new_normals_and_are_quartered_with_their_triangles() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Point3::from);
    let hinge = rastrum_geometry::Mesh::from_triangles(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    assert!(hinge.clone().with_primitive_numbers(vec![7], 0).is_err());

    let numbered = hinge.with_primitive_numbers(vec![7, 2], 6).unwrap();
    let creased = numbered.with_generated_normals(rastrum_geometry::NormalWeighting::Angle, 0.1).unwrap();
    assert_eq!((creased.positions().len(), creased.primitive_numbers()), (6, Some(&[7, 2][..])));
    assert_eq!(creased.subdivided(1).unwrap().primitive_numbers().unwrap(), [28, 29, 30, 31, 8, 9, 10, 11]);
    assert_eq!(creased.subdivided(1).unwrap().first_number(100), 100 - 24);
}
