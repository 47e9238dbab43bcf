//! What is dropped before it reaches the rasteriser.

use rastrum_geometry::{
    ClipVolume, Culling, Mesh, PlainVertexShader, Transforms, VertexInput, separate_twins, shapes,
};
use rastrum_math::nalgebra::{Affine3, Isometry3, Point2, Point3};
use rastrum_math::{Axis, Projection, SimdLevel, look_at, set_bits};

use crate::text::plot;

fn projection() -> Projection {
    Projection::perspective(std::f64::consts::FRAC_PI_2, 1.0, 0.1, 11.0).unwrap()
}

/// Whether each cluster is kept.
fn kept_clusters(mesh: &Mesh, pose: &Isometry3<f64>) -> Vec<bool> {
    let transforms = Transforms::new(pose, &projection(), &Affine3::identity());
    let volume = ClipVolume { depth: projection().depth_range(), guard_band: [1.0; 2] };
    let culling = Culling { volume, margin: [0.0; 2], back_faces: true };
    let clusters = mesh.clusters();
    let visible = |group| clusters.cull(SimdLevel::best(), group, &transforms, &culling).visible;
    (0..clusters.len()).map(|cluster| visible(cluster / 16) >> (cluster % 16) & 1 == 1).collect()
}

#[test]
fn the_clusters_of_a_floor_are_kept_within_the_frustum() {
    let floor = shapes::plane(32.0, 32.0, 128, 128).unwrap();
    let kept = kept_clusters(&floor, &Isometry3::translation(0.1, 0.01, 0.3));

    let mut marks = Vec::new();
    for (cluster, &is_kept) in kept.iter().enumerate() {
        let bounds = floor.clusters().bounds_of(cluster);
        let [nearest, farthest] = [0.3 - bounds.max.z, 0.3 - bounds.min.z];
        let aside = (bounds.min.x - 0.1).max(0.1 - bounds.max.x);
        assert_eq!(is_kept, farthest > 0.1 && nearest < 11.0 && aside < farthest, "{bounds:?}");

        let triangles = floor.clusters().triangles(cluster).iter().flat_map(|packet| packet.numbers.0);
        let corners = triangles.map(|triangle| floor.corners(triangle as usize)[0].position / 16.0);
        if is_kept {
            marks.extend(corners.map(|corner| (Point2::new(corner.x, -corner.z), '#')));
        }
    }
    insta::assert_snapshot!(plot([32, 16], marks));

    // From below, all of it faces away.
    let below = look_at(&[0.0, -8.0, 0.0].into(), &Point3::origin(), Axis::Z).unwrap();
    assert!(!kept_clusters(&floor, &below).contains(&true));
}

/// The triangles of a mesh that are left for an eye on the z axis.
fn left_from(mesh: &Mesh, z: f64) -> Vec<i32> {
    let pose = look_at(&[0.0, 0.0, z].into(), &Point3::origin(), Axis::Y).unwrap();
    let input = VertexInput::new(mesh, Transforms::new(&pose, &projection(), &Affine3::identity()));
    let primitives = mesh.clusters().triangles(0);
    let mut projected = Vec::new();
    PlainVertexShader::stage().project(SimdLevel::best(), &input, primitives, &mut projected);
    mesh.cull_twins(primitives, false, &mut projected);

    let mut left: Vec<_> = set_bits(projected[0].live).map(|lane| projected[0].ids[lane]).collect();
    left.sort_unstable();
    left
}

#[test]
fn of_two_twins_only_the_one_that_faces_the_eye_is_left() {
    let square = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]].map(Point3::from);
    let front = [[0, 1, 2], [0, 2, 3]];
    let all = vec![0, 1, 2, 3];

    let mut table = String::from("second square    | from the front | from behind\n");
    for (name, second, are_twins) in [
        ("reversed", [[2, 1, 0], [3, 2, 0]], true),
        ("cut another way", [[3, 1, 0], [3, 2, 1]], true),
        ("own vertices", [[6, 5, 4], [7, 6, 4]], true),
        ("same winding", front, false),
    ] {
        let mesh = Mesh::from_triangles(square.repeat(2), [front, second].concat()).unwrap();
        let separated = separate_twins(&[&mesh], &[]).remove(0);
        assert_eq!(separated.is_some(), are_twins, "{name}");

        let left = [3.0, -3.0].map(|z| left_from(separated.as_ref().unwrap_or(&mesh), z));
        assert_eq!(left, if are_twins { [vec![0, 1], vec![2, 3]] } else { [all.clone(), all.clone()] });
        table += &format!("{name:16} | {:14} | {:?}\n", format!("{:?}", left[0]), left[1]);
    }
    insta::assert_snapshot!(table);
}
