//! Damaged fixtures give an error or a model that can be posed, and never a panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rastrum_io::Limits;
use serde_json::json;

use super::*;

const TEXT: &[&str] = &["still-life.gltf", "arm.gltf", "mirror.gltf", "quad.gltf"];
const BINARY: &[&str] = &["still-life.glb", "still-life-draco.glb", "still-life-meshopt.glb"];

fn check(bytes: &[u8]) {
    let limits = Limits { memory: 64 << 20, ..Limits::default() };
    let options = LoadOptions { asset_root: Some(fixture("")), limits, ..LoadOptions::default() };
    match load_bytes(bytes, None, "mutant.gltf", &options) {
        Ok(Loaded { model, .. }) => {
            for animation in (0..model.animations.len()).map(|index| Some(index.into())).chain([None]) {
                model.pose(&Pose { animation, ..Pose::at(0.4) }).unwrap().bounds();
            }
        }
        Err(error) => {
            let message = error.to_string();
            assert!(message.starts_with("mutant.gltf: ") && !message.contains(char::is_control), "{message}");
        }
    }
}

/// The JSON pointers of everything within a value.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let members: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (format!("{at}/{index}"), item)).collect()
        }
        Value::Object(items) => items.iter().map(|(key, item)| (format!("{at}/{key}"), item)).collect(),
        _ => Vec::new(),
    };
    members.into_iter().flat_map(|(at, item)| [pointers(item, &at), vec![at]].concat()).collect()
}

fn replacement() -> impl Strategy<Value = Value> {
    let odd = json!([
        null,
        [],
        {},
        -1,
        0.5,
        1e39,
        -1e300,
        255,
        65536,
        4294967295_u32,
        u64::MAX,
        "",
        "SCALAR",
        "VEC4",
        "MAT4"
    ]);
    prop_oneof![
        3 => (0..13).prop_map(Value::from),
        1 => (I8..=F32).prop_map(Value::from),
        2 => select(odd.as_array().unwrap().clone()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn changed_values(name in select(TEXT), changes in vec((any::<Index>(), replacement()), 1..4)) {
        let mut document: Value = serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap();
        for (place, value) in changes {
            let pointer = place.get(&pointers(&document, "")).clone();
            *document.pointer_mut(&pointer).unwrap() = value;
        }
        check(document.to_string().as_bytes());
    }

    #[test]
    fn changed_binary_data(name in select(BINARY), changes in vec(any::<(Index, u8)>(), 1..6)) {
        let mut glb = std::fs::read(fixture(name)).unwrap();
        let json_end = 20 + u32::from_le_bytes(glb.as_chunks().0[3]) as usize;
        for (place, byte) in changes {
            *place.get_mut(&mut glb[json_end..]) = byte;
        }
        check(&glb);
    }
}
