//! The memory limit, against what is really allocated.

use image::{Rgb32FImage, RgbImage};
use rastrum_io::{Cause, Limits};
use serde_json::json;

use super::*;

const MANY: usize = 5000;

type Change = fn(&mut Gltf);

/// Documents that each have a great deal of one thing.
const CHANGES: &[(&str, Change)] = &[
    ("materials", |gltf| gltf.0["materials"] = vec![json!({}); MANY].into()),
    ("maps", |gltf| gltf.0["materials"] = vec![json!({"normalTexture": {"index": 0}}); MANY].into()),
    ("nodes", |gltf| gltf.0["nodes"] = vec![json!({}); MANY].into()),
    ("objects", |gltf| gltf.0["nodes"] = vec![json!({"mesh": 0}); MANY].into()),
    ("bounds", |gltf| gltf.0["accessors"][0]["min"] = vec![json!({"a": [0]}); MANY].into()),
    ("extensions", |gltf| gltf.primitive()["extensions"] = json!({"X": vec![json!({"a": 0}); MANY]})),
    ("targets", |gltf| gltf.primitive()["targets"] = vec![json!({"POSITION": 0}); MANY].into()),
    ("views", |gltf| gltf.0["bufferViews"] = vec![gltf.0["bufferViews"][0].clone(); MANY].into()),
    ("meshes", |gltf| {
        gltf.0["accessors"] = vec![gltf.0["accessors"][0].clone(); MANY].into();
        gltf.0["meshes"][0]["primitives"] =
            (0..MANY).map(|index| json!({"attributes": {"POSITION": index}})).collect();
    }),
    ("cameras", |gltf| {
        let lens = json!({"yfov": 1, "znear": 1});
        gltf.0["cameras"] = json!([{"type": "perspective", "perspective": lens, "name": "x".repeat(MANY)}]);
        gltf.0["nodes"] = vec![json!({"camera": 0}); MANY].into();
    }),
    ("skinned nodes", |gltf| {
        gltf.attribute("JOINTS_0", U8, &[[0_u8; 4]; 3]);
        gltf.attribute("WEIGHTS_0", F32, &[[0.25_f32; 4]; 3]);
        gltf.0["skins"] = json!([{"joints": vec![0; MANY]}]);
        gltf.0["nodes"] = vec![json!({"mesh": 0, "skin": 0}); MANY].into();
    }),
    ("animated materials", |gltf| {
        let film = json!({"KHR_materials_iridescence": {"iridescenceFactor": 1}});
        gltf.0["materials"] = vec![json!({"normalTexture": {"index": 0}, "extensions": film}); MANY].into();
        let keys = gltf.accessor(F32, &[[1.0_f32]]);
        let channel = |index| pointers::channel(0, &format!("/materials/{index}/normalTexture/scale"));
        let channels: Value = (0..MANY).map(channel).collect();
        gltf.0["animations"] = json!([{"channels": channels, "samplers": [{"input": keys, "output": keys}]}]);
    }),
    ("WebP", |gltf| *gltf = textured(RgbImage::new(600, 500), ImageFormat::WebP)),
    ("TIFF", |gltf| *gltf = textured(RgbImage::new(600, 500), ImageFormat::Tiff)),
    ("OpenEXR", |gltf| *gltf = textured(Rgb32FImage::new(300, 200), ImageFormat::OpenExr)),
];

fn textured(image: impl Into<DynamicImage>, format: ImageFormat) -> Gltf {
    Gltf::textured(&data_uri(&encoded(image, format)))
}

fn text_after(change: Change) -> String {
    let mut gltf = Gltf::triangle();
    change(&mut gltf);
    gltf.0.to_string()
}

fn within(memory: u64) -> LoadOptions {
    LoadOptions { limits: Limits { memory, ..Limits::default() }, ..LoadOptions::default() }
}

/// The bytes that a load counts, and the most that were allocated until its pose could be drawn.
fn measured(text: &str, options: &LoadOptions, threads: usize) -> (Result<u64, Cause>, u64) {
    let mut counted = Ok(0);
    let run = || {
        counted = load_bytes(text.as_bytes(), None, "test.gltf", options).map_err(|error| error.cause).map(
            |loaded| {
                loaded.model.pose(&Pose::at(0.0)).unwrap().prepare();
                loaded.memory
            },
        );
    };
    // Allocations are counted on one thread, which is all of them if the pool has no other.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let peak = pool.install(|| allocation_counter::measure(run)).bytes_max;
    (counted, peak + text.len() as u64)
}

#[test]
fn what_is_counted_covers_what_is_allocated() {
    for &(name, change) in CHANGES {
        let (counted, peak) = measured(&text_after(change), &within(1 << 30), 1);
        let counted = counted.unwrap();
        assert!(peak <= counted && counted <= 4 * peak, "{name}: {counted} counted, {peak} allocated");
    }
}

#[test]
fn a_file_is_refused_before_it_passes_the_limit() {
    for &(name, change) in CHANGES {
        let text = text_after(change);
        let limit = measured(&text, &within(1 << 30), 1).1 / 2;
        let (counted, peak) = measured(&text, &within(limit), 1);
        assert!(matches!(counted, Err(Cause::Memory(_) | Cause::Expansion(_))), "{name}: {counted:?}");
        // While a list doubles, the counter sees its old block and all of the new one, half of it untouched.
        assert!(peak <= limit * 3 / 2, "{name}: {peak} allocated within {limit}");
    }
}

#[test]
fn the_count_does_not_depend_on_the_threads() {
    for &(name, change) in CHANGES {
        let text = text_after(change);
        let counted = |threads| measured(&text, &within(1 << 30), threads).0.unwrap();
        assert_eq!(counted(1), counted(4), "{name}");
    }
}

#[test]
fn warnings_are_counted_only_so_far() {
    let last = |count: usize| {
        let mut gltf = Gltf::triangle();
        gltf.0["extensionsUsed"] = (0..count).map(|index| format!("X_{index}")).collect();
        let warnings = gltf.load().warnings;
        assert_eq!(warnings.len(), 101);
        warnings[100].clone()
    };
    assert_eq!(last(1100), "and 1000 more warnings");
    assert_eq!(last(1101), "and over 1000 more warnings");
}

#[test]
fn overlapping_views_cannot_have_one_image_decoded_without_end() {
    let mut gltf = Gltf::triangle();
    gltf.view(&vec![0_u8; 1 << 20]);
    let primitive = gltf.primitive().clone();
    for index in 0..2000 {
        let view = gltf.push("bufferViews", json!({"buffer": 1, "byteLength": (1 << 20) - index}));
        gltf.push("images", json!({"bufferView": view}));
        gltf.push("textures", json!({"source": index}));
        gltf.material(json!({"occlusionTexture": {"index": index}}));
        gltf.0["meshes"][0]["primitives"].as_array_mut().unwrap().insert(0, primitive.clone());
    }
    assert!(matches!(gltf.load_with(&within(1 << 30)).unwrap_err().cause, Cause::Expansion(_)));
}
