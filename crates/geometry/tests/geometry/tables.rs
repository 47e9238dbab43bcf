//! Each way of changing a mesh, on one that is small enough to read.

use std::f32::consts::{FRAC_PI_2, PI};

use rastrum_geometry::{Influence, Mesh, MorphTarget, NormalWeighting, Topology, morph, shapes, skin};
use rastrum_math::nalgebra::{Affine3, Matrix4, Point2, Point3, Vector3};

use crate::text::{cells, plot};

fn points(positions: Vec<Point3<f32>>) -> Mesh {
    let indices = (0..positions.len() as u32).collect();
    Mesh::new(Topology::Points, positions, indices).unwrap()
}

#[test]
fn a_skinned_arm_bends_at_its_elbow() {
    // The arm lies along x, and the second joint turns it upwards about the origin.
    let along = [-2.0, -1.0, 0.0, 1.0, 2.0];
    let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
    let arm = points(along.map(|x| Point3::new(x, 0.0, 0.0)).into()).with_normals(vec![Vector3::y(); 5]);
    let influences =
        shares.map(|share| Influence { joints: [0, 1, 0, 0], weights: [1.0 - share, share, 0.0, 0.0] });
    let elbow = Affine3::from_matrix_unchecked(Matrix4::new_rotation(Vector3::z() * FRAC_PI_2));
    let bent = skin(&arm.unwrap(), &[influences.into()], &[Affine3::identity(), elbow]).unwrap();

    let mut table = String::from("rest x share |    position |      normal\n");
    for (vertex, (x, share)) in along.into_iter().zip(shares).enumerate() {
        let position = bent.positions()[vertex].coords;
        let normal = bent.normals().unwrap()[vertex];
        assert!((position - Vector3::new(1.0 - share, share, 0.0) * x).norm() < 1e-6);
        assert!((normal - Vector3::new(-share, 1.0 - share, 0.0).normalize()).norm() < 1e-6);
        table += &format!("{} |{} |{}\n", cells(&[x, share]), cells(&position.xy()), cells(&normal.xy()));
    }
    insta::assert_snapshot!(table);
}

#[test]
fn two_morph_targets_add_up() {
    let rest = points(vec![Point3::new(1.0, 1.0, 0.0)]);
    let targets = [Vector3::new(2.0, 0.0, 0.0), Vector3::new(-1.0, 0.0, 4.0)]
        .map(|offset| MorphTarget { positions: vec![offset], ..MorphTarget::default() });

    let mut table = String::from("     weights |          position\n");
    for weights @ [first, second] in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.5, 0.5], [-1.0, 0.25]] {
        let position = morph(&rest, &targets, &weights).unwrap().positions()[0];
        assert_eq!(position, Point3::new(1.0 + 2.0 * first - second, 1.0, 4.0 * second));
        table += &format!("{} |{}\n", cells(&weights), cells(&position.coords));
    }
    insta::assert_snapshot!(table);
}

#[test]
fn subdivision_puts_a_vertex_on_each_edge() {
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]].map(Point3::from);
    let triangle = Mesh::from_triangles(corners.into(), vec![[0, 1, 2]]).unwrap();

    // Each vertex is marked with the first level that has it.
    let mut marks = Vec::new();
    for level in (0..=3).rev() {
        let mesh = triangle.subdivided(level).unwrap();
        let cuts = 1 << level;
        assert_eq!(mesh.positions().len(), (cuts + 1) * (cuts + 2) / 2);
        assert_eq!(mesh.triangles().len(), cuts * cuts);
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| mesh.positions()[vertex as usize]);
            assert_eq!((b - a).cross(&(c - a)).z, 4.0 / (cuts * cuts) as f32);
        }
        marks.extend(mesh.positions().iter().map(|at| (at.xy(), char::from_digit(level, 10).unwrap())));
    }
    insta::assert_snapshot!(plot([33, 9], marks));
}

#[test]
fn displacement_raises_a_ridge_and_turns_its_normals() {
    let height = |x: f32| 0.5 * (1.0 - x * x);
    let ridge = shapes::plane(2.0, 2.0, 8, 2).unwrap().displaced(0, |positions, _, heights| {
        for (out, position) in heights.iter_mut().zip(positions) {
            *out = height(position.x);
        }
    });
    let ridge = ridge.unwrap();

    let vertices = ridge.positions().iter().zip(ridge.normals().unwrap());
    let mut table = String::from("    position |      normal\n");
    for (position, normal) in vertices.filter(|(position, _)| position.z == 0.0) {
        assert_eq!(position.y, height(position.x));
        // At the border, only the faces on one side give the slope.
        let slope = -position.x.clamp(-0.875, 0.875);
        assert!((normal - Vector3::new(-slope, 1.0, 0.0).normalize()).norm() < 0.01);
        table += &format!("{} |{}\n", cells(&position.coords.xy()), cells(&normal.xy()));
    }
    insta::assert_snapshot!(table);
}

#[test]
fn each_weighting_gives_a_corner_its_own_normal() {
    // A floor of area 4 and 90°, and a wall of area 1/2 and 45°, meet at the first vertex.
    let positions = [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 1.0]].map(Point3::from);
    let hinge = Mesh::from_triangles(positions.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();

    let mut table = String::from("weighting crease |  normal on the floor\n");
    for (weighting, crease, wall_to_floor) in [
        (NormalWeighting::Average, PI, 1.0),
        (NormalWeighting::Area, PI, 0.125),
        (NormalWeighting::Angle, PI, 0.5),
        (NormalWeighting::Angle, PI / 4.0, 0.0),
    ] {
        let mesh = hinge.with_generated_normals(weighting, crease).unwrap();
        let normal = Vector3::from(mesh.corners(0)[0].normal);
        assert!((normal - Vector3::new(wall_to_floor, 0.0, 1.0).normalize()).norm() < 1e-4, "{weighting:?}");
        table += &format!("{:9} {:6.0} |{}\n", format!("{weighting:?}"), crease.to_degrees(), cells(&normal));
    }
    insta::assert_snapshot!(table);
}

#[test]
fn tangents_follow_the_texture_as_it_is_turned_and_mirrored() {
    let quad = shapes::quad(2.0, 2.0).unwrap();
    let [x, y] = [Vector3::x(), Vector3::y()];

    let mut table = String::from("texture  |           tangent  hand\n");
    for (name, right, up) in [("upright", x, y), ("turned", y, -x), ("mirrored", -x, y), ("flipped", x, -y)] {
        let uvs = quad.positions().iter().map(|at| Point2::new(at.coords.dot(&right), -at.coords.dot(&up)));
        let mesh = quad.clone().with_uvs(0, uvs.collect()).unwrap().with_generated_tangents(0).unwrap();
        for tangent in mesh.tangents().unwrap() {
            assert!((tangent.xyz() - right).norm() < 1e-6, "{name}");
            assert!((Vector3::z().cross(&tangent.xyz()) * tangent.w - up).norm() < 1e-6, "{name}");
        }
        table += &format!("{name:8} |{}\n", cells(&mesh.tangents().unwrap()[0]));
    }
    insta::assert_snapshot!(table);
}
