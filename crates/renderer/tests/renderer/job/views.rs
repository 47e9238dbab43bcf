//! Where cameras are put.

use rastrum::geometry::{Topology, shapes};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::{Frame, Material, Mesh, Scene};

use super::{fixture, frame, frames, pixels, wall};

/// A long box, far from the origin.
fn plank() -> Scene {
    let mut scene = Scene::default();
    let mesh = shapes::cuboid(Vector3::new(6.0, 1.0, 0.5)).unwrap();
    scene.add(mesh, Material::default()).place(Point3::new(1e6, -20.0, 7.0), Vector3::zeros(), 1.0);
    scene
}

/// How many pixels lie between the picture's edge and the nearest one that is more than faint.
fn margin(frame: &Frame) -> u32 {
    let [width, height] = frame.size;
    let drawn = pixels(frame, &frame.color).filter(|(_, color)| color[3] > 8);
    drawn.map(|([x, y], _)| x.min(y).min(width - 1 - x).min(height - 1 - y)).min().unwrap()
}

#[test]
fn a_turntable_turns_right_handed_about_the_target() {
    let eyes = frames(&wall(1.0), "eye=1,2,5 target=1,0,0 turntable=4");
    for ((camera, _), expected) in
        eyes.iter().zip([[1.0, 2.0, 5.0], [6.0, 2.0, 0.0], [1.0, 2.0, -5.0], [-4.0, 2.0, 0.0]])
    {
        assert!((camera.eye() - Point3::from(expected)).norm() < 1e-12);
        assert!(camera.forward().angle(&(Point3::new(1.0, 0.0, 0.0) - camera.eye())) < 1e-6);
    }
}

#[test]
fn the_model_fills_the_frame_and_stays_in_it() {
    let plank = plank();
    let arm = fixture("gltf/arm.gltf");
    for words in ["", "turntable=12", "views=20", "intrinsics=90,90,50,50", "up=z elevation=90"] {
        let least = frames(&plank, &format!("size=100 {words}")).iter().map(|(_, frame)| margin(frame)).min();
        assert!((2..=5).contains(&least.unwrap()), "{words}: {least:?}");
    }
    for words in ["animation=hop frames=6", "animation=bend frames=6 turntable=6", "ground-shadow=on"] {
        assert!(
            frames(&arm, &format!("size=100 {words}")).iter().all(|(_, frame)| margin(frame) >= 2),
            "{words}"
        );
    }
    assert!(margin(&frame(&plank, "size=100 ground-shadow=on")) >= 2);
}

#[test]
fn an_eye_alone_looks_at_the_centre_and_angles_turn_it() {
    let center = Point3::new(1e6, -20.0, 7.0);
    let (camera, _) = frames(&plank(), "eye=1000003,-16,7").remove(0);
    assert!((camera.forward() - Vector3::new(-0.6, -0.8, 0.0)).norm() < 1e-9);
    let (camera, _) = frames(&plank(), "eye=1000003,-16,7 azimuth=0").remove(0);
    assert!((camera.eye() - center - Vector3::new(0.0, 4.0, 3.0)).norm() < 1e-6);
    let (camera, _) = frames(&plank(), "azimuth=90 elevation=0").remove(0);
    assert!((camera.forward() + Vector3::x()).norm() < 1e-9);
}

#[test]
fn views_cover_their_band_evenly_and_follow_the_seed() {
    let eyes = |words: &str| -> Vec<_> {
        frames(&wall(1.0), &format!("size=1 eye=0,0,2 {words}"))
            .iter()
            .map(|(camera, _)| camera.eye())
            .collect()
    };
    let all = eyes("views=160");
    assert!(all.iter().all(|eye| (eye.coords.norm() - 2.0).abs() < 1e-9));
    for octant in 0..8 {
        let count = all
            .iter()
            .filter(|eye| (0..3).all(|axis| (eye[axis] > 0.0) == (octant >> axis & 1 == 1)))
            .count();
        assert!((17..=23).contains(&count), "{count}");
    }
    // A cap of half the radius has a quarter of the area.
    assert!((37..=43).contains(&all.iter().filter(|eye| eye.y > 1.0).count()));
    assert_eq!(eyes("views=5"), all[..5]);
    assert!(eyes("views=5 seed=1").iter().all(|eye| !all.contains(eye)));
    assert!(eyes("views=20 elevations=30,90").iter().all(|eye| eye.y >= 1.0 - 1e-9));
}

#[test]
fn a_bare_cloud_reads_as_a_shaded_surface() {
    for (levels, side) in [(4, 120), (5, 240)] {
        let points = shapes::icosphere(1.0, levels).unwrap().positions().to_vec();
        let mut scene = Scene::default();
        let indices = (0..points.len() as u32).collect();
        scene.add(Mesh::new(Topology::Points, points, indices).unwrap(), Material::default());
        let frame = frame(&scene, &format!("size={side} eye=0,0,8"));
        let middle = side / 2;
        let step = side / 8;
        for ([x, y], depth) in pixels(&frame, &frame.depth) {
            // The far side of the ball shows through nowhere, and the outline has hardly grown.
            match (x.abs_diff(middle).pow(2) + y.abs_diff(middle).pow(2)).isqrt() {
                radius if radius < side / 5 => assert!(depth > 0.0 && depth < 8.0, "{side}: {x} {y}"),
                radius => assert!(depth == 0.0 || radius < side / 4 + 2, "{side}: {x} {y}"),
            }
        }
        let red = |y: u32| frame.color[(y * side + middle) as usize][0];
        assert!(red(middle - step) > red(middle + step) + 40);
    }
}
