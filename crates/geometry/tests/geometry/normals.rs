use std::f32::consts::{FRAC_PI_4, PI};

use rastrum_geometry::{Mesh, NormalWeighting, Smoother, shapes};
use rastrum_math::nalgebra::{Point3, Vector3};

/// A floor triangle of area ½ with a right angle at the origin, and a wall of area 2 with 45° there.
fn hinge(scale: f32) -> Mesh {
    let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 4.0, 4.0]];
    let positions = positions.map(|position| Point3::from(position) * scale).to_vec();
    Mesh::from_triangles(positions, vec![[0, 1, 2], [0, 2, 3]]).unwrap()
}

fn corner_normals(mesh: &Mesh) -> Vec<Vector3<f32>> {
    mesh.indices().iter().map(|&vertex| mesh.normals().unwrap()[vertex as usize]).collect()
}

#[test]
fn face_normals_hold_at_any_scale() {
    for scale in [1e-30, 1.0, 1e30] {
        assert_eq!(hinge(scale).face_normals(), [Vector3::z(), Vector3::x()]);
    }
    for scale in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(hinge(scale).face_normals(), [Vector3::zeros(); 2]);
    }
}

#[test]
fn each_weighting_follows_its_formula() {
    use NormalWeighting::*;
    for (weighting, wall, floor) in [(Average, 1.0, 1.0), (Area, 2.0, 0.5), (Angle, 45.0, 90.0)] {
        let normal = hinge(1.0).with_generated_normals(weighting, PI).unwrap().normals().unwrap()[0];
        assert!((normal - Vector3::new(wall, 0.0, floor).normalize()).norm() < 1e-6, "{weighting:?}");
    }
}

#[test]
fn vertices_split_where_an_edge_is_sharper_than_the_crease_angle() {
    let at = |degrees: f32| hinge(1.0).with_generated_normals(NormalWeighting::Angle, degrees.to_radians());
    assert_eq!(corner_normals(&at(89.0).unwrap()), [[Vector3::z(); 3], [Vector3::x(); 3]].concat());
    assert_eq!([89.0, 91.0].map(|degrees| at(degrees).unwrap().positions().len()), [6, 4]);
    assert!(at(-1.0).is_err() && at(f32::NAN).is_err());
}

#[test]
fn a_soup_of_triangles_is_smoothed_up_to_its_creases() {
    // The centre of each cap has 20,000 faces.
    let cylinder = shapes::cylinder(1.0, 2.0, 20_000).unwrap();
    let corners: Vec<_> =
        cylinder.indices().iter().map(|&vertex| cylinder.positions()[vertex as usize]).collect();
    let triangles = (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
    let soup = Mesh::from_triangles(corners, triangles.collect()).unwrap();
    let smooth = soup.with_generated_normals(NormalWeighting::Angle, FRAC_PI_4).unwrap();
    let normals = corner_normals(&smooth);
    assert!(normals.iter().zip(corner_normals(&cylinder)).all(|(made, exact)| (made - exact).norm() < 1e-3));
    // The first two triangles share their first corner.
    assert_eq!(normals[0], normals[3]);
    assert_ne!(normals[0], normals[2]);
}

#[test]
fn smoothing_groups_join_only_their_own_faces() {
    let at_origin = |groups: [u32; 2]| {
        let normals =
            corner_normals(&hinge(1.0).with_smoothing_groups(NormalWeighting::Average, &groups).unwrap());
        [normals[0], normals[3]]
    };
    assert_eq!(at_origin([1, 2]), [Vector3::z(), Vector3::x()]);
    assert_eq!(at_origin([0, 2]), [Vector3::zeros(), Vector3::x()]);
    assert!(
        at_origin([7, 7])
            .iter()
            .all(|normal| (normal - Vector3::new(1.0, 0.0, 1.0).normalize()).norm() < 1e-6)
    );
    assert!(hinge(1.0).with_smoothing_groups(NormalWeighting::Average, &[1]).is_err());
}

#[test]
fn a_smoothed_pose_keeps_its_creases_and_its_smooth_seams() {
    let sheared = |mesh: &Mesh| mesh.positions().iter().map(|point| point + Vector3::x() * point.y).collect();
    let cube = shapes::cube(2.0).unwrap();
    for crease_angle in [0.1, PI] {
        let with_normals =
            |mesh: &Mesh| mesh.with_generated_normals(NormalWeighting::Angle, crease_angle).unwrap();
        let rest = with_normals(&cube);
        let found =
            Smoother::new(&rest, NormalWeighting::Angle).smooth(rest.posed(sheared(&rest)).unwrap()).unwrap();
        let expected = with_normals(&cube.clone().with_positions(sheared(&cube)).unwrap());
        for (found, expected) in corner_normals(&found).iter().zip(corner_normals(&expected)) {
            assert!((found - expected).norm() < 1e-6, "{crease_angle}");
        }
    }
}

#[test]
fn a_seam_that_opens_is_smooth_no_more() {
    let flat = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [-1.0, 0.0, 0.0],
    ];
    let rest = Mesh::from_triangles(flat.map(Point3::from).into(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
    let smoother = Smoother::new(&rest, NormalWeighting::Average);
    let first_normal = |gap: f32| {
        let mut folded = flat.map(Point3::from);
        folded[3].y = gap;
        folded[5] = Point3::new(0.0, 0.0, 1.0);
        smoother.smooth(rest.posed(folded.into()).unwrap()).unwrap().normals().unwrap()[0]
    };
    assert!((first_normal(0.0) - Vector3::new(1.0, 0.0, 1.0).normalize()).norm() < 1e-6);
    assert_eq!(first_normal(0.5), Vector3::z());
    assert!(smoother.smooth(shapes::cube(1.0).unwrap()).is_err());
}

#[test]
fn faces_count_by_their_angle_however_sharp_or_blunt() {
    for degrees in (1..1800).map(|tenths| f64::from(tenths) / 10.0) {
        // One face has this angle and looks along z. The other has a right angle and looks along x.
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let corners =
            [[0.0; 3], [2.0, 0.0, 0.0], [cos as f32, sin as f32, 0.0], [0.0, 5.0, 0.0], [0.0, 0.0, 1.0]];
        let mesh =
            Mesh::from_triangles(corners.map(Point3::from).into(), vec![[0, 1, 2], [4, 0, 3]]).unwrap();
        let normal = mesh.with_generated_normals(NormalWeighting::Angle, PI).unwrap().normals().unwrap()[0];
        assert!((f64::from(normal.z / normal.x) * 90.0 / degrees - 1.0).abs() < 3e-7, "{degrees}");
    }
}
