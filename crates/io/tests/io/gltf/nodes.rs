use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::Lens;
use rastrum_shading::LightKind;
use serde_json::json;

use super::*;

/// A quarter turn about y, which takes −z to −x.
const TURN: [f64; 4] = [0.0, std::f64::consts::FRAC_1_SQRT_2, 0.0, std::f64::consts::FRAC_1_SQRT_2];

fn assert_near(actual: Vector3<f64>, expected: [f64; 3]) {
    assert!((actual - Vector3::from(expected)).norm() < 1e-6, "{actual:?} is not {expected:?}");
}

#[test]
fn transforms_keep_double_precision() {
    let mut gltf = Gltf::triangle();
    gltf.0["nodes"][0]["translation"] = json!([6_378_137.125, 0, 0]);
    gltf.push(
        "nodes",
        json!({"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5_000_000.001, 0, 1]}),
    );
    assert_eq!(gltf.scene().bounds().min, Point3::new(6_378_137.125, 5_000_000.001, 0.0));
}

#[test]
fn the_default_scene_is_shown_unless_another_is_chosen() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({"mesh": 0}));
    gltf.0["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}, {"name": "empty"}]);
    gltf.0["scene"] = 1.into();
    let ids = |scene| {
        let scene = gltf.load().model.pose(&Pose { scene, ..Pose::default() }).unwrap();
        scene.objects.iter().map(|object| object.id).collect::<Vec<_>>()
    };
    assert_eq!([None, Some(0.into()), Some("empty".into())].map(ids), [vec![2], vec![1], vec![]]);
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut gltf = Gltf::triangle();
    let attributes = json!({
        "TRANSLATION": gltf.accessor(F32, &[[0.0_f32; 3], [0.0, 5.0, 0.0]]),
        "ROTATION": gltf.accessor(I16, &[[0_i16, 0, 0, 32767], [0, 23170, 0, 23170]]),
        "SCALE": gltf.accessor(F32, &[[1.0_f32; 3], [3.0, 1.0, 1.0]]),
    });
    gltf.0["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.0["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let [first, second] = &gltf.scene().objects[..] else { panic!("there are two instances") };
    assert_near((first.transform * Point3::new(1.0, 0.0, 0.0)).coords, [2.0, 0.0, 0.0]);
    assert_near((second.transform * Point3::new(1.0, 0.0, 0.0)).coords, [0.0, 10.0, -6.0]);
}

#[test]
fn cameras_follow_their_nodes_without_their_scale() {
    let mut gltf = Gltf::triangle();
    gltf.0["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": 0, "znear": 1}},
        {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}},
        {"type": "orthographic", "name": "plan", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 8}},
    ]);
    gltf.push("nodes", json!({"camera": 2}));
    gltf.push(
        "nodes",
        json!({"camera": 1, "name": "side", "translation": [4, 0, 0], "rotation": TURN, "scale": [-2, 3, 4]}),
    );
    gltf.push("nodes", json!({"camera": 0}));
    assert_eq!(gltf.load().warnings, ["camera 0 is left out: it has no valid field of view"]);
    let [side, plan] = &gltf.scene().cameras[..] else { panic!("two cameras are valid") };
    assert_eq!(
        (&*side.name, side.lens, side.near, side.far),
        ("side", Lens::Perspective { fov: 0.5 }, Some(0.25), None)
    );
    assert_near((side.pose * Point3::new(0.0, 1.0, -1.0)).coords, [3.0, 1.0, 0.0]);
    assert_eq!((&*plan.name, plan.lens, plan.far), ("plan", Lens::Orthographic { height: 6.0 }, Some(8.0)));
}

#[test]
fn lights_shine_along_minus_z() {
    let mut gltf = Gltf::triangle();
    gltf.0["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "directional", "color": [1, 0.5, 0], "intensity": 4},
        {"type": "point", "range": 7},
        {"type": "spot", "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}},
    ]}});
    for light in 0..3 {
        let extensions = json!({"KHR_lights_punctual": {"light": light}});
        gltf.push("nodes", json!({"translation": [1, 2, 3], "rotation": TURN, "extensions": extensions}));
    }
    let lights = gltf.scene().lights;
    let [
        LightKind::Directional { toward },
        LightKind::Point { position },
        LightKind::Spot { axis, inner, outer, .. },
    ] = [0, 1, 2].map(|index| *lights[index].kind())
    else {
        panic!("{lights:?}")
    };
    assert_near(*toward, [1.0, 0.0, 0.0]);
    assert_near(position.coords, [1.0, 2.0, 3.0]);
    assert_near(*axis, [-1.0, 0.0, 0.0]);
    assert_eq!(
        (lights[0].intensity().to_array(), lights[1].range(), inner, outer),
        ([4.0, 2.0, 0.0], Some(7.0), 0.25, 0.5)
    );
}

#[test]
fn a_second_set_of_joints_counts_and_must_exist() {
    let mut gltf = Gltf::triangle();
    for (set, weight) in [(0_u8, 204_u8), (1, 51)] {
        gltf.attribute(&format!("JOINTS_{set}"), U8, &[[set, 0, 0, 0]; 3]);
        gltf.attribute(&format!("WEIGHTS_{set}"), U8, &[[weight, 0, 0, 0]; 3]);
    }
    gltf.0["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {"translation": [0, 0, 10]}]);
    gltf.0["skins"] = json!([{"joints": [1, 2]}]);
    assert_near(gltf.scene().bounds().min.coords, [0.0, 0.0, 2.0]);
    gltf.0["skins"] = json!([{"joints": [1]}]);
    assert_eq!(gltf.error(), "test.gltf: node 0: joint 1 is out of range for a skin of 1 joints");
}

#[test]
fn channels_that_cannot_play_are_skipped() {
    let mut gltf = Gltf::triangle();
    let backwards = gltf.accessor(F32, &[[1.0_f32], [0.0]]);
    let places = gltf.accessor(F32, &[[9.0_f32; 3]; 2]);
    let channels = json!([
        {"sampler": 0, "target": {"path": "pointer"}}, {"sampler": 0, "target": {"node": 0, "path": "scale"}}
    ]);
    gltf.0["animations"] =
        json!([{"channels": channels, "samplers": [{"input": backwards, "output": places}]}]);
    let loaded = gltf.load();
    assert!(loaded.model.animations[0].tracks.is_empty());
    assert!(loaded.warnings.len() == 1 && loaded.warnings[0].contains("must not decrease"));
}

#[test]
fn a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras() {
    let mut gltf = Gltf::triangle();
    gltf.0["extensionsRequired"] = json!(["KHR_node_visibility"]);
    gltf.0["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    gltf.0["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
    let node = |visibility: Value, children: &[usize]| {
        let extensions = json!({"KHR_node_visibility": visibility, "KHR_lights_punctual": {"light": 0}});
        json!({"mesh": 0, "camera": 0, "children": children, "extensions": extensions})
    };
    gltf.0["nodes"] = json!([
        node(json!({"visible": true}), &[]),
        node(json!({"visible": false}), &[0]),
        node(json!({}), &[1]),
    ]);

    let scene = gltf.scene();
    assert_eq!(Vec::from_iter(scene.objects.iter().map(|object| object.id)), [3]);
    assert_eq!(scene.lights.len(), 1);
    assert_eq!(scene.cameras.len(), 3);
}

#[test]
fn a_name_that_every_node_gets_a_copy_of_is_cut() {
    let mut gltf = Gltf::triangle();
    let lens = json!({"yfov": 1, "znear": 1});
    gltf.0["cameras"] = json!([{"type": "perspective", "perspective": lens, "name": "木".repeat(9000)}]);
    gltf.0["nodes"][0]["camera"] = 0.into();
    assert_eq!(gltf.scene().cameras[0].name, "木".repeat(85));
}
