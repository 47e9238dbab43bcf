use std::sync::Arc;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Point2, Vector3};
use rastrum_shading::{AlphaMode, Channel, ImageMap, Map, Material, Reflectance, ScalarInput};
use rastrum_texture::{Filter, Mipmapping, Sampler, TexelFilter, Wrap};
use serde_json::json;

use super::*;

fn material(gltf: &Gltf) -> Arc<Material> {
    gltf.object().appearance.material().unwrap().clone()
}

/// A material whose texture 0 is one texel of mid grey.
fn converted(json: Value) -> Arc<Material> {
    let mut gltf = Gltf::triangle();
    gltf.texel([128; 4]);
    gltf.material(json);
    material(&gltf)
}

pub fn image(map: &Option<Map>) -> &ImageMap {
    let Some(Map::Image(image)) = map else { panic!("{map:?} is not an image") };
    image
}

/// The first texel in linear light, to two decimals.
fn texel(map: &Option<Map>) -> [f32; 4] {
    image(map).texture.level(0)[(0, 0)].0.map(|value| (value * 100.0).round() / 100.0)
}

const COLOR: [f32; 4] = [0.22, 0.22, 0.22, 0.5];
const DATA: [f32; 4] = [0.5; 4];

/// The factor, the channel, and what the map holds there.
fn scalar(input: &ScalarInput) -> (f32, Channel, f32) {
    (input.factor, input.channel, texel(&input.map)[input.channel as usize])
}

#[test]
fn defaults_are_those_of_gltf_but_for_a_missing_material() {
    assert_eq!(*material(&Gltf::triangle()), Material::default());
    let empty = converted(json!({}));
    assert_eq!(
        (empty.base_color.factor, empty.metallic.factor, empty.roughness.factor),
        (Rgb::WHITE, 1.0, 1.0)
    );
    assert_eq!((empty.alpha_mode, empty.double_sided, empty.ior), (AlphaMode::Opaque, false, 1.5));
    assert_eq!(converted(json!({"alphaMode": "MASK"})).alpha_mode, AlphaMode::Mask(0.5));
    assert_eq!(
        converted(json!({"alphaMode": "MASK", "alphaCutoff": 0.25})).alpha_mode,
        AlphaMode::Mask(0.25)
    );
    assert_eq!(converted(json!({"alphaMode": "BLEND"})).alpha_mode, AlphaMode::Blend);
}

#[test]
fn one_image_serves_as_colour_and_as_data() {
    let map = json!({"index": 0});
    let material = converted(json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": map, "metallicRoughnessTexture": map, "metallicFactor": 0.25,
        },
        "normalTexture": {"index": 0, "scale": -2},
        "occlusionTexture": {"index": 0, "strength": 0.75},
        "emissiveTexture": map,
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    assert_eq!(texel(&material.base_color.map), COLOR);
    assert_eq!(scalar(&material.metallic), (0.25, Channel::Blue, 0.5));
    assert_eq!(scalar(&material.roughness), (1.0, Channel::Green, 0.5));
    let scaled = [&material.normal, &material.occlusion].map(|map| map.clone().unwrap());
    assert_eq!(scaled.map(|map| (map.scale, texel(&Some(map.map)))), [(-2.0, DATA), (0.75, DATA)]);
    assert_eq!(material.emissive.factor.to_array(), [4.0, 2.0, 0.0]);
    assert_eq!(material.emissive.map, material.base_color.map, "the texture is made once");
}

#[test]
fn extensions_fill_in_their_layers() {
    let map = json!({"index": 0});
    let material = converted(json!({"extensions": {
        "KHR_materials_ior": {"ior": 2},
        "KHR_materials_specular": {
            "specularFactor": 0.1, "specularTexture": map,
            "specularColorFactor": [1, 2, 3], "specularColorTexture": map,
        },
        "KHR_materials_transmission": {"transmissionFactor": 0.2, "transmissionTexture": map},
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.3, "clearcoatTexture": map, "clearcoatNormalTexture": {"index": 0, "scale": 3},
            "clearcoatRoughnessFactor": 0.4, "clearcoatRoughnessTexture": map,
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [0, 0, 1], "sheenColorTexture": map,
            "sheenRoughnessFactor": 0.6, "sheenRoughnessTexture": map,
        },
    }}));
    let coat = material.clearcoat.as_ref().unwrap();
    let sheen = material.sheen.as_ref().unwrap();
    assert_eq!((material.ior, coat.normal.as_ref().unwrap().scale), (2.0, 3.0));
    assert_eq!(scalar(&material.specular_weight), (0.1, Channel::Alpha, 0.5));
    assert_eq!(scalar(&material.transmission), (0.2, Channel::Red, 0.5));
    assert_eq!(scalar(&coat.weight), (0.3, Channel::Red, 0.5));
    assert_eq!(scalar(&coat.roughness), (0.4, Channel::Green, 0.5));
    assert_eq!(scalar(&sheen.roughness), (0.6, Channel::Alpha, 0.5));
    let colors =
        [&material.specular_tint, &sheen.color].map(|input| (input.factor.to_array(), texel(&input.map)));
    assert_eq!(colors, [([1.0, 2.0, 3.0], COLOR), ([0.0, 0.0, 1.0], COLOR)]);
}

#[test]
fn a_volume_keeps_its_thickness_absorption_and_dispersion() {
    let volume = |json: Value| {
        let extensions = json!({
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": json,
            "KHR_materials_dispersion": {"dispersion": 0.5},
        });
        converted(json!({"extensions": extensions})).volume.clone()
    };
    let amber = volume(json!({
        "thicknessFactor": 3, "thicknessTexture": {"index": 0},
        "attenuationColor": [1, 0.5, 0], "attenuationDistance": 2,
    }));
    let amber = amber.unwrap();
    assert_eq!(scalar(&amber.thickness), (3.0, Channel::Green, 0.5));
    assert_eq!(amber.attenuation_color, Rgb::new(1.0, 0.5, 0.0));
    assert_eq!([amber.attenuation_distance, amber.dispersion], [2.0, 0.5]);

    let clear = volume(json!({"thicknessFactor": 1})).unwrap();
    assert_eq!((clear.attenuation_color, clear.attenuation_distance), (Rgb::WHITE, f32::INFINITY));
    assert_eq!(volume(json!({"attenuationDistance": 2})), None, "it is a thin wall");
}

#[test]
fn anisotropy_iridescence_and_diffuse_transmission_keep_all_their_maps() {
    let map = json!({"index": 0});
    let material = converted(json!({"extensions": {
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.1, "anisotropyRotation": -2, "anisotropyTexture": map},
        "KHR_materials_iridescence": {
            "iridescenceFactor": 0.2, "iridescenceTexture": map, "iridescenceIor": 2,
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessTexture": map,
        },
        "KHR_materials_diffuse_transmission": {
            "diffuseTransmissionFactor": 0.3, "diffuseTransmissionTexture": map,
            "diffuseTransmissionColorFactor": [1, 0, 0], "diffuseTransmissionColorTexture": map,
        },
    }}));
    let grooves = material.anisotropy.as_ref().unwrap();
    assert_eq!((grooves.strength, grooves.rotation, texel(&grooves.map)), (0.1, -2.0, DATA));

    let film = material.iridescence.as_ref().unwrap();
    assert_eq!(scalar(&film.weight), (0.2, Channel::Red, 0.5));
    assert_eq!(
        ([film.ior, film.thinnest, film.thickness], texel(&film.thickness_map)),
        ([2.0, 50.0, 400.0], DATA)
    );

    let wall = material.diffuse_transmission.as_ref().unwrap();
    assert_eq!(scalar(&wall.weight), (0.3, Channel::Alpha, 0.5));
    assert_eq!((wall.color.factor.to_array(), texel(&wall.color.map)), ([1.0, 0.0, 0.0], COLOR));
    assert_eq!(material.maps().count(), 5);
}

#[test]
fn anisotropy_gets_tangents_without_a_normal_map() {
    let tangent = |strength: f32| {
        let mut gltf = Gltf::triangle();
        gltf.attribute("NORMAL", F32, &[[0.0_f32, 0.0, 1.0]; 3]);
        gltf.attribute("TEXCOORD_0", F32, &[[0.0_f32, 0.0], [0.0, 1.0], [1.0, 0.0]]);
        gltf.material(json!({"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": strength}}}));
        gltf.object().mesh.tangents().map(|tangents| tangents[0].xyz())
    };
    assert_eq!([0.0, 0.5].map(tangent), [None, Some(Vector3::y())]);
}

#[test]
fn specular_glossiness_and_unlit_replace_the_core_model() {
    let core = json!({"baseColorFactor": [1, 0, 0, 1], "metallicRoughnessTexture": {"index": 0}});
    let glossy = json!({
        "diffuseFactor": [0, 1, 0, 0.5], "glossinessFactor": 0.75, "specularGlossinessTexture": {"index": 0}
    });
    let glossy = converted(
        json!({"pbrMetallicRoughness": core, "extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}),
    );
    assert_eq!((glossy.base_color.factor.to_array(), glossy.opacity.factor), ([0.0, 1.0, 0.0], 0.5));
    assert_eq!(scalar(glossy.glossiness.as_ref().unwrap()), (0.75, Channel::Alpha, 0.5));
    assert_eq!((glossy.specular.factor, texel(&glossy.specular.map)), (Rgb::WHITE, COLOR));

    let unlit = converted(json!({"pbrMetallicRoughness": core, "extensions": {"KHR_materials_unlit": {}}}));
    assert_eq!(
        (unlit.reflectance, unlit.base_color.factor.r, &unlit.metallic.map),
        (Reflectance::Unlit, 1.0, &None)
    );
}

#[test]
fn roughness_sets_the_phong_highlight() {
    let highlight = |roughness: f32| {
        let material = converted(json!({"pbrMetallicRoughness": {"roughnessFactor": roughness}}));
        (material.shininess.factor, (material.specular.factor.r * 1000.0).round())
    };
    assert_eq!([0.0, 0.5, 1.0].map(highlight), [(1024.0, 800.0), (30.0, 190.0), (1.0, 45.0)]);
}

#[test]
fn a_texture_transform_scales_then_turns_then_shifts() {
    let transform =
        json!({"offset": [10, 20], "rotation": 90_f64.to_radians(), "scale": [2, 3], "texCoord": 1});
    let material = converted(
        json!({"occlusionTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}}),
    );
    let map = material.occlusion.clone().map(|occlusion| occlusion.map);
    let uv = image(&map).transform.unwrap() * Vector3::new(1.0, 1.0, 1.0);
    assert!((Point2::from(uv) - Point2::new(13.0, 18.0)).norm() < 1e-12, "{uv}");
    assert_eq!(image(&map).uv_set, 1);
}

#[test]
fn a_third_set_of_coordinates_takes_a_free_place() {
    let mut gltf = Gltf::triangle();
    for set in 0..4_u8 {
        gltf.attribute(&format!("TEXCOORD_{set}"), F32, &[[f32::from(set); 2]; 3]);
    }
    gltf.texel([128; 4]);
    let base = json!({"baseColorTexture": {"index": 0, "texCoord": 3}});
    gltf.material(json!({"pbrMetallicRoughness": base, "occlusionTexture": {"index": 0}}));
    let set = image(&material(&gltf).base_color.map).uv_set;
    assert_eq!([set, 1 - set].map(|set| gltf.object().mesh.uvs(set).unwrap()[0].x), [3.0, 0.0]);
    gltf.0["materials"][0]["normalTexture"] = json!({"index": 0, "texCoord": 1});
    assert_eq!(gltf.load().warnings, ["material 0 loses the maps on all but two of its TEXCOORD sets"]);
}

#[test]
fn samplers_keep_their_filters_and_wrap_modes() {
    let sampler = |json: Value| {
        let mut gltf = Gltf::textured(&data_uri(&std::fs::read(fixture("quad.png")).unwrap()));
        gltf.0["textures"][0]["sampler"] = gltf.push("samplers", json).into();
        image(&material(&gltf).base_color.map).sampler
    };
    assert_eq!(sampler(json!({})), Sampler::new(Filter::Trilinear, Wrap::Repeat));
    assert_eq!(sampler(json!({"wrapS": 33071, "wrapT": 33648})).wrap, [Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(sampler(json!({"magFilter": 9728, "minFilter": 9728})).filter, Filter::Nearest);
    assert_eq!(sampler(json!({"minFilter": 9729})).filter, Filter::Bilinear);
    let magnify = TexelFilter::Linear;
    let minify = TexelFilter::Nearest;
    let mixed = Filter::Mixed { magnify, minify, mipmapping: Mipmapping::Linear };
    assert_eq!(sampler(json!({"magFilter": 9729, "minFilter": 9986})).filter, mixed);
}

#[test]
fn cut_outs_and_blended_colours_are_read_sharply_unless_the_file_names_a_filter() {
    let filter = |mode: &str, alpha: u8, sampler: Option<Value>| {
        let mut gltf = Gltf::triangle();
        gltf.texel([128, 128, 128, alpha]);
        if let Some(sampler) = sampler {
            gltf.0["textures"][0]["sampler"] = gltf.push("samplers", sampler).into();
        }
        gltf.material(json!({"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
        image(&material(&gltf).base_color.map).sampler.filter
    };
    assert_eq!(filter("MASK", 128, None), Filter::Sharp);
    assert_eq!(filter("BLEND", 128, Some(json!({}))), Filter::Sharp);
    assert_eq!(filter("OPAQUE", 128, None), Filter::Trilinear);
    assert_eq!(filter("MASK", 255, None), Filter::Trilinear);
    assert_eq!(filter("MASK", 128, Some(json!({"minFilter": 9987}))), Filter::Trilinear);
}

#[test]
fn a_variant_swaps_materials() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({"name": "plain"}));
    gltf.push("materials", json!({"name": "gilded"}));
    gltf.0["extensions"] =
        json!({"KHR_materials_variants": {"variants": [{"name": "basic"}, {"name": "deluxe"}]}});
    gltf.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}});
    let name = |variant: Option<&str>| {
        let scene =
            gltf.load().model.pose(&Pose { variant: variant.map(Into::into), ..Pose::default() }).unwrap();
        scene.objects[0].appearance.material().unwrap().name.clone()
    };
    assert_eq!([None, Some("basic"), Some("deluxe")].map(name), ["plain", "plain", "gilded"]);
}

#[test]
fn only_images_in_use_are_read_and_a_lost_one_is_a_warning() {
    let mut gltf = Gltf::triangle();
    let [unused, idle, damaged] =
        ["unused.png", "idle.png", &data_uri(b"\x89PNG\r\n\x1a\n")].map(|uri| gltf.texture(uri));
    gltf.push("materials", json!({"normalTexture": {"index": unused}}));
    let coat = json!({"KHR_materials_clearcoat": {"clearcoatTexture": {"index": idle}}});
    gltf.material(
        json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": damaged}, "extensions": coat}),
    );
    let warnings = gltf.load().warnings;
    assert!(
        warnings.len() == 1 && warnings[0].starts_with("texture \"image 2\" is left out: "),
        "{warnings:?}"
    );
    assert_eq!(material(&gltf).emissive, Rgb::BLACK.into(), "it must not glow all over");
    assert!(
        gltf.load_with(&LoadOptions { textures: false, ..LoadOptions::default() })
            .unwrap()
            .warnings
            .is_empty()
    );
}

fn with_extension_image(extension: &str, bytes: &[u8]) -> Gltf {
    let mut gltf = Gltf::textured(&data_uri(bytes));
    gltf.0["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
    gltf.0["extensionsRequired"] = json!([extension]);
    gltf
}

#[test]
fn webp_images_are_decoded() {
    let webp = encoded(image::RgbaImage::from_pixel(2, 2, [128; 4].into()), ImageFormat::WebP);
    assert_eq!(texel(&material(&with_extension_image("EXT_texture_webp", &webp)).base_color.map), COLOR);
}

#[test]
#[cfg(feature = "basis")]
fn ktx2_images_are_decoded() {
    let original = image::open(fixture("quad.png")).unwrap().into_rgba32f();
    for name in ["quad-etc1s.ktx2", "quad-uastc.ktx2"] {
        let gltf = with_extension_image("KHR_texture_basisu", &std::fs::read(fixture(name)).unwrap());
        let decoded = image(&material(&gltf).base_color.map).texture.level(0);
        assert_eq!(decoded.dimensions(), (8, 8));
        assert!(decoded.iter().zip(original.iter()).all(|(a, b)| (a - b).abs() < 0.05), "{name}");
    }
}

#[test]
#[cfg(feature = "basis")]
fn a_ktx2_level_cannot_claim_a_petabyte() {
    let mut ktx2 = std::fs::read(fixture("quad-uastc.ktx2")).unwrap();
    ktx2[96..104].copy_from_slice(&(1_u64 << 50).to_le_bytes());
    assert!(with_extension_image("KHR_texture_basisu", &ktx2).load().warnings[0].contains("damaged"));
}
