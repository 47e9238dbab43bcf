//! `KHR_animation_pointer`.

use std::sync::Arc;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Matrix2x3, Point3};
use rastrum_scene::Lens;
use rastrum_shading::{LightKind, Material};

use super::materials::image;
use super::*;

const LIGHT: &str = "/extensions/KHR_lights_punctual/lights";

pub fn channel(sampler: usize, pointer: &str) -> Value {
    let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
    json!({"sampler": sampler, "target": {"path": "pointer", "extensions": extensions}})
}

impl Gltf {
    /// Adds a channel to the first animation, with keys at 0 and 2 seconds.
    fn animate<const N: usize>(&mut self, pointer: &str, keys: [[f32; N]; 2]) {
        let output = self.accessor(F32, &keys);
        self.animate_by(pointer, output);
    }

    fn animate_by(&mut self, pointer: &str, output: usize) {
        let input = self.accessor(F32, &[[0.0_f32], [2.0]]);
        self.0["extensionsRequired"] = json!(["KHR_animation_pointer"]);
        if self.0["animations"].is_null() {
            self.0["animations"] = json!([{}]);
        }
        let mut animation = Self(self.0["animations"][0].take());
        let sampler = animation.push("samplers", json!({"input": input, "output": output}));
        animation.push("channels", channel(sampler, pointer));
        self.0["animations"][0] = animation.0;
    }

    fn at(&self, time: f64) -> Scene {
        let loaded = self.load();
        assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
        loaded.model.pose(&Pose::at(time)).unwrap()
    }

    fn material_at(&self, time: f64) -> Arc<Material> {
        self.at(time).objects[0].appearance.material().unwrap().clone()
    }

    fn with_lights(lights: Value) -> Self {
        let mut gltf = Self::triangle();
        for light in 0..lights.as_array().unwrap().len() {
            let extensions = json!({"KHR_lights_punctual": {"light": light}});
            gltf.push("nodes", json!({"translation": [0, 0, 1], "extensions": extensions}));
        }
        gltf.0["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
        gltf
    }
}

#[test]
fn a_node_moves_morphs_and_hides() {
    let mut gltf = Gltf::triangle();
    let offsets = [[1.0_f32, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|offset| gltf.accessor(F32, &[offset; 3]));
    gltf.primitive()["targets"] = offsets.iter().map(|offset| json!({"POSITION": offset})).collect();
    gltf.0["meshes"][0]["weights"] = json!([0.5, 0]);
    gltf.animate("/nodes/0/translation", [[0.0; 3], [0.0, 0.0, 8.0]]);
    gltf.animate("/nodes/0/weights/1", [[0.0], [4.0]]);
    let shown = gltf.accessor(U8, &[[7_u8], [0]]);
    gltf.animate_by("/nodes/0/extensions/KHR_node_visibility/visible", shown);

    assert_eq!(gltf.at(1.5).bounds().min, Point3::new(0.5, 3.0, 6.0));
    assert!(gltf.at(2.0).objects.is_empty());
}

#[test]
fn a_mesh_s_weights_morph_the_nodes_that_have_none_of_their_own() {
    let lowest = |pointer, keys: &[[f32; 1]]| {
        let mut gltf = Gltf::triangle();
        let offsets = [[1.0_f32, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|offset| gltf.accessor(F32, &[offset; 3]));
        gltf.primitive()["targets"] = offsets.iter().map(|offset| json!({"POSITION": offset})).collect();
        gltf.0["meshes"][0]["weights"] = json!([0.5, 0]);
        gltf.push("nodes", json!({"mesh": 0, "weights": [7, 7]}));
        gltf.push("nodes", json!({"mesh": 0}));
        gltf.animate("/nodes/2/weights/1", [[9.0]; 2]);
        let output = gltf.accessor(F32, keys);
        gltf.animate_by(pointer, output);
        let objects = gltf.at(1.0).objects;
        objects.iter().map(|object| object.mesh.positions()[0].xy().into()).collect::<Vec<[f32; 2]>>()
    };
    assert_eq!(
        lowest("/meshes/0/weights", &[[0.0], [0.0], [2.0], [4.0]]),
        [[1.0, 2.0], [7.0, 7.0], [1.0, 9.0]]
    );
    assert_eq!(lowest("/meshes/0/weights/1", &[[0.0], [4.0]]), [[0.5, 2.0], [7.0, 7.0], [0.5, 9.0]]);
}

#[test]
fn a_material_changes_and_keeps_the_rest() {
    let mut gltf = Gltf::triangle();
    gltf.texel([128; 4]);
    let stretched = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}});
    gltf.material(json!({"name": "sign", "occlusionTexture": stretched, "emissiveFactor": [1, 0.5, 0]}));
    gltf.animate("/materials/0/pbrMetallicRoughness/baseColorFactor", [[0.0; 4], [1.0, 0.5, 0.0, 0.5]]);
    gltf.animate("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", [[0.0], [8.0]]);
    gltf.animate("/materials/0/occlusionTexture/strength", [[0.0], [1.0]]);
    gltf.animate(
        "/materials/0/occlusionTexture/extensions/KHR_texture_transform/offset",
        [[0.0; 2], [8.0, 10.0]],
    );

    let material = gltf.material_at(1.0);
    assert_eq!((material.base_color.factor, material.opacity.factor), (Rgb::new(0.5, 0.25, 0.0), 0.25));
    assert_eq!((material.emissive.factor, material.name.as_str()), (Rgb::new(4.0, 2.0, 0.0), "sign"));
    let occlusion = material.occlusion.clone().unwrap();
    assert_eq!(occlusion.scale, 0.5);
    assert_eq!(image(&Some(occlusion.map)).transform, Some(Matrix2x3::new(2.0, 0.0, 4.0, 0.0, 3.0, 5.0)));
    assert_eq!(gltf.object().appearance.material().unwrap().base_color.factor, Rgb::WHITE, "at rest");
}

#[test]
fn a_layer_that_is_off_at_rest_comes_with_its_map_and_tangents() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", F32, &[[0.0_f32, 0.0, 1.0]; 3]);
    gltf.attribute("TEXCOORD_0", F32, &[[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    gltf.texel([128; 4]);
    gltf.material(json!({"extensions": {"KHR_materials_anisotropy": {"anisotropyTexture": {"index": 0}}}}));
    gltf.animate("/materials/0/extensions/KHR_materials_anisotropy/anisotropyStrength", [[0.0], [1.0]]);

    assert_eq!(gltf.material_at(0.0).anisotropy, None);
    let grooves = gltf.material_at(1.0).anisotropy.clone().unwrap();
    assert!(grooves.strength == 0.5 && grooves.map.is_some());
    assert!(gltf.object().mesh.tangents().is_some());
}

#[test]
fn lights_and_cameras_change() {
    let mut gltf = Gltf::with_lights(json!([{"type": "spot", "color": [1, 0.5, 0], "spot": {}}]));
    gltf.0["cameras"] =
        json!([{"name": "main", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
    gltf.0["nodes"][0]["camera"] = 0.into();
    gltf.animate(&format!("{LIGHT}/0/intensity"), [[-1.0], [9.0]]);
    gltf.animate(&format!("{LIGHT}/0/spot/outerConeAngle"), [[0.0], [1.0]]);
    gltf.animate("/cameras/0/perspective/yfov", [[0.0], [0.5]]);

    let scene = gltf.at(1.0);
    assert_eq!(scene.lights[0].intensity(), Rgb::new(4.0, 2.0, 0.0));
    assert!(matches!(scene.lights[0].kind(), LightKind::Spot { outer: 0.5, .. }));
    assert_eq!(
        (scene.cameras[0].lens, scene.cameras[0].name.as_str()),
        (Lens::Perspective { fov: 0.25 }, "main")
    );

    let impossible = gltf.at(0.0);
    assert_eq!(impossible.lights[0].intensity(), Rgb::BLACK);
    assert_eq!(impossible.cameras[0].lens, Lens::Perspective { fov: 1.0 });
}

#[test]
fn a_sun_that_rises_in_lux_is_exposed_for_its_brightest() {
    let mut gltf = Gltf::with_lights(json!([{"type": "directional", "intensity": 0}]));
    gltf.animate(&format!("{LIGHT}/0/intensity"), [[0.0], [1024.0]]);
    assert_eq!([0.0, 1.0, 2.0].map(|time| gltf.at(time).lights[0].intensity().g), [0.0, 1.0, 2.0]);
}

#[test]
fn a_light_that_is_left_out_takes_its_channels_along() {
    let mut gltf = Gltf::with_lights(json!([{"type": "laser"}, {"type": "point"}]));
    gltf.animate(&format!("{LIGHT}/0/intensity"), [[5.0]; 2]);
    gltf.animate(&format!("{LIGHT}/1/intensity"), [[3.0]; 2]);
    let loaded = gltf.load();
    assert_eq!(loaded.warnings.len(), 2);
    assert_eq!(loaded.model.pose(&Pose::at(0.0)).unwrap().lights[0].intensity().g, 3.0);
}

#[test]
fn a_pointer_to_nothing_is_a_warning_and_one_that_does_not_fit_is_an_error() {
    let outcome = |pointer: &str| {
        let mut gltf = Gltf::triangle();
        gltf.material(json!({"normalTexture": {"index": 0}}));
        gltf.texel([128; 4]);
        match pointer {
            "/materials/0/alphaCutoff" => {
                let too_many = gltf.accessor(F32, &[[0.0_f32]; 4]);
                gltf.animate_by(pointer, too_many);
            }
            _ => gltf.animate(pointer, [[0.0], [1.0]]),
        }
        match gltf.load_with(&LoadOptions::default()) {
            Ok(loaded) => format!("warning: {}", loaded.warnings.join("; ")),
            Err(error) => format!("error: {error}"),
        }
    };
    let pointers = [
        "/nodes/0/extras/speed",
        "/nodes/0/weights/70000",
        "/materials/0/extensions/VENDOR_fur/length",
        "/materials/0/emissiveTexture/extensions/KHR_texture_transform/rotation",
        "/materials/0/normalTexture",
        "/nodes/3/weights",
        "/materials/3/alphaCutoff",
        "/cameras/0/perspective/yfov",
        "/nodes/0/scale",
        "/materials/0/emissiveFactor",
        "/materials/0/normalTexture/index",
        "/materials/0/alphaCutoff",
    ];
    insta::assert_snapshot!(pointers.map(outcome).join("\n"));
}
