use std::sync::Arc;

use rastrum_io::{Format, load};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_shading::{AlphaMode, Reflectance};

use super::materials::image;
use super::*;

fn posed(name: &str, pose: &Pose) -> Scene {
    let loaded = load(fixture(name), &LoadOptions::default()).unwrap();
    assert_eq!((loaded.format, loaded.warnings), (Format::Gltf, Vec::new()));
    loaded.model.pose(pose).unwrap()
}

fn scene(name: &str) -> Scene {
    posed(name, &Pose::default())
}

/// Every corner of every triangle: its place, normal and texture coordinates.
fn corners(scene: &Scene) -> Vec<(Point3<f64>, Vector3<f64>, Vector3<f64>)> {
    let mut corners = Vec::new();
    for Object { mesh, transform, appearance, .. } in &scene.objects {
        let map = &appearance.material().unwrap().base_color.map;
        for &index in mesh.indices() {
            let index = index as usize;
            let normal =
                mesh.normals().map_or(Vector3::zeros(), |all| (transform * all[index].cast()).normalize());
            let uv = mesh.uvs(0).map_or(Vector3::zeros(), |all| {
                let uv = all[index].cast().to_homogeneous();
                image(map).transform.map_or(uv, |transform| (transform * uv).push(1.0))
            });
            corners.push((transform * mesh.positions()[index].cast(), normal, uv));
        }
    }
    corners
}

#[test]
fn the_still_life_is_a_tree_of_shared_meshes() {
    let scene = scene("still-life.gltf");
    let row = |object: &Object| {
        let origin = object.transform * Point3::origin();
        let material = object.appearance.material().unwrap();
        format!("{} {:5} {:.2?} {:?}\n", object.id, material.name, origin, object.mesh)
    };
    insta::assert_snapshot!(scene.objects.iter().map(row).collect::<String>(), @r"
    1 tiles [0.00, 0.00, 0.00] Mesh(2 Triangles, 4 vertices)
    3 wood  [0.00, 1.05, 0.00] Mesh(12 Triangles, 24 vertices)
    4 wood  [-0.96, 0.50, 0.08] Mesh(12 Triangles, 24 vertices)
    5 wood  [-0.47, 0.50, 0.84] Mesh(12 Triangles, 24 vertices)
    6 wood  [0.47, 0.50, -0.84] Mesh(12 Triangles, 24 vertices)
    7 wood  [0.96, 0.50, -0.08] Mesh(12 Triangles, 24 vertices)
    8 gold  [0.00, 1.50, 0.00] Mesh(8 Triangles, 6 vertices)
    ");
    assert!(scene.objects[2..6].iter().all(|leg| Arc::ptr_eq(&leg.mesh, &scene.objects[1].mesh)));
    assert_eq!((scene.bounds().min, scene.bounds().max), ([-2.0, 0.0, -2.0].into(), [2.0, 1.9, 2.0].into()));
}

#[test]
fn every_encoding_of_the_still_life_agrees() {
    let expected = corners(&scene("still-life.gltf"));
    assert_eq!(corners(&scene("still-life.glb")), expected);
    let compressed = [
        ("still-life-draco.glb", cfg!(feature = "draco")),
        ("still-life-meshopt.glb", cfg!(feature = "meshopt")),
    ];
    for (name, is_supported) in compressed {
        if !is_supported {
            let error = load(fixture(name), &LoadOptions::default()).unwrap_err();
            assert!(error.to_string().contains("requires an unsupported extension"));
            continue;
        }
        // Compression reorders and quantises.
        let actual = corners(&scene(name));
        assert_eq!(actual.len(), expected.len());
        for (position, normal, uv) in &expected {
            let near = |other: &(Point3<f64>, Vector3<f64>, Vector3<f64>)| {
                (other.0 - position).norm() < 1e-3
                    && (other.1 - normal).norm() < 0.1
                    && (other.2 - uv).norm() < 1e-3
            };
            assert!(actual.iter().any(near), "{name} lacks {position} with {normal:?} and {uv:?}");
        }
    }
}

#[test]
fn the_arm_bends_swells_and_hops() {
    let vertex = |animation: &str, time, index: usize, expected: [f64; 3]| {
        let pose = Pose { animation: Some(animation.into()), ..Pose::at(time) };
        let object = &posed("arm.gltf", &pose).objects[0];
        let actual = object.transform * object.mesh.positions()[index].cast();
        assert!((actual - Point3::from(expected)).norm() < 1e-6, "{animation} at {time}: {actual}");
    };
    // Vertices 0, 4 and 8 lie at x = 0.25 on the shoulder, the elbow and the hand.
    vertex("bend", 1.0, 0, [0.25, 0.0, 0.0]);
    vertex("bend", 1.0, 4, [0.125, 0.875, 0.0]);
    vertex("bend", 1.0, 8, [1.0, 0.75, 0.0]);
    vertex("bend", 0.5, 8, [1.25 * 0.5_f64.sqrt(), 1.0 + 0.75 * 0.5_f64.sqrt(), 0.0]);
    vertex("swell", 0.9, 4, [0.25, 1.0, 0.0]);
    vertex("swell", 1.0, 4, [0.5, 1.0, 0.0]);
    vertex("hop", 0.25, 0, [0.25, 0.75, 0.0]);
}

#[test]
fn mirroring_is_left_to_the_transform() {
    let determinants = |name: &str| {
        let scene = posed("mirror.gltf", &Pose { scene: Some(name.into()), ..Pose::default() });
        let two_sided = scene.objects.iter().map(|object| object.appearance.material().unwrap().double_sided);
        assert!(two_sided.eq([false, true]));
        (scene.objects[0].transform.matrix().determinant(), scene.bounds().min.x)
    };
    assert_eq!(
        ["plain", "mirrored", "mirrored twice"].map(determinants),
        [(1.0, 0.25), (-1.0, -1.5), (1.0, 0.25)]
    );
}

#[test]
fn no_normals_are_invented() {
    assert!(scene("no-normals.gltf").objects[0].mesh.normals().is_none());
}

#[test]
fn the_triangles_keep_their_materials() {
    let material = |name| scene(name).objects[0].appearance.material().unwrap().clone();
    let white = material("white-triangle.gltf");
    let opaque = material("opaque-alpha.gltf");
    assert_eq!((white.reflectance, white.base_color.factor.to_array()), (Reflectance::Unlit, [1.0; 3]));
    assert_eq!((opaque.alpha_mode, opaque.opacity.factor), (AlphaMode::Opaque, 0.5));
}

#[test]
fn the_quad_has_red_at_its_top_left() {
    let scene = scene("quad.gltf");
    let top_left = corners(&scene).into_iter().find(|corner| corner.0 == Point3::new(-1.0, 1.0, 0.0));
    assert_eq!(top_left.unwrap().2, Vector3::z());
    let texture = &image(&scene.objects[0].appearance.material().unwrap().base_color.map).texture;
    assert_eq!(texture.level(0)[(0, 0)].0, [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let text = std::fs::read_to_string(fixture("arm.gltf")).unwrap();
    let windows =
        format!("\u{feff}\r\n{}", text.replace('\n', "\r\n").replace("  ", "\t").replace("clay", "glinka ż"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, name) in [(windows.into_bytes(), "-"), (utf16, "ARM.GLTF")] {
        let model = load_bytes(&bytes, None, name, &LoadOptions::default()).unwrap().model;
        assert_eq!(model.materials[0].name, "glinka ż");
        assert_eq!(corners(&model.pose(&Pose::default()).unwrap()), corners(&scene("arm.gltf")));
    }
}
