//! The ways in which the specification lets one model be written.

use serde_json::json;

use super::*;

/// A GLB file of these chunks.
fn glb(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for &(kind, data) in chunks {
        body.extend([&(data.len() as u32).to_le_bytes(), kind, data].concat());
    }
    [b"glTF\x02\0\0\0", &(12 + body.len() as u32).to_le_bytes()[..], &body].concat()
}

/// The JSON and the binary chunk of a fixture.
fn chunks(name: &str) -> (Value, Vec<u8>) {
    let bytes = std::fs::read(fixture(name)).unwrap();
    let end = 20 + u32::from_le_bytes(bytes.as_chunks().0[3]) as usize;
    (serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
}

/// All of a model, as text.
fn content(bytes: &[u8]) -> String {
    let options = LoadOptions { asset_root: Some(fixture("")), ..LoadOptions::default() };
    let Loaded { model, warnings, .. } = load_bytes(bytes, None, "test.glb", &options).unwrap();
    let parts = model.shapes.iter().flat_map(|shape| &shape.parts);
    let meshes: Vec<_> = parts.map(|part| (part.mesh.positions(), part.mesh.indices())).collect();
    format!("{model:?} {meshes:?} {warnings:?}")
}

/// JSON with a suffix on every integer.
fn respelled(value: &Value, suffix: &str) -> String {
    match value {
        Value::Number(number) if number.is_u64() => format!("{number}{suffix}"),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|item| respelled(item, suffix))).join(","))
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, item)| format!("{key:?}:{}", respelled(item, suffix)));
            format!("{{{}}}", Vec::from_iter(members).join(","))
        }
        other => other.to_string(),
    }
}

#[test]
fn every_integer_may_have_a_fraction_or_an_exponent() {
    for suffix in [".0", "e0", ".000E+0"] {
        for name in ["still-life.glb", "still-life-draco.glb", "still-life-meshopt.glb"] {
            let (json, binary) = chunks(name);
            let spelled =
                |suffix| glb(&[(b"JSON", respelled(&json, suffix).as_bytes()), (b"BIN\0", &binary)]);
            assert_eq!(content(&spelled(suffix)), content(&spelled("")), "{name}");
        }
        for name in ["arm.gltf", "quad.gltf"] {
            let text = std::fs::read(fixture(name)).unwrap();
            let json = serde_json::from_slice(&text).unwrap();
            assert_eq!(content(respelled(&json, suffix).as_bytes()), content(&text), "{name}");
        }
    }
}

#[test]
fn a_fraction_is_still_no_integer() {
    let mut gltf = Gltf::triangle();
    gltf.0["accessors"][0]["count"] = 2.5.into();
    assert!(gltf.error().contains("floating point `2.5`"), "{}", gltf.error());
}

#[test]
fn unknown_chunks_are_skipped() {
    let (json, binary) = chunks("still-life.glb");
    let text = json.to_string();
    let json = (b"JSON", text.as_bytes());
    let binary = (b"BIN\0", &binary[..]);
    let unknown = (b"NOTE", &b"four"[..]);

    let plain = content(&glb(&[json, binary]));
    assert_eq!(content(&glb(&[json, binary, unknown])), plain);
    assert_eq!(content(&glb(&[json, unknown, unknown, binary])), plain);

    let text = Gltf::triangle().0.to_string();
    assert_eq!(content(&glb(&[(b"JSON", text.as_bytes()), unknown])), content(text.as_bytes()));
}

#[test]
fn metadata_needs_no_warning() {
    let mut gltf = Gltf::triangle();
    gltf.0["extensionsUsed"] = json!(["KHR_xmp", "KHR_xmp_json_ld"]);
    assert_eq!(gltf.load().warnings, [""; 0]);
}

#[test]
fn a_draco_stream_may_hold_more_than_its_accessors_say() {
    let (mut json, binary) = chunks("still-life-draco.glb");
    let honest = content(&glb(&[(b"JSON", json.to_string().as_bytes()), (b"BIN\0", &binary)]));
    let accessors = json["accessors"].as_array_mut().unwrap();
    for accessor in accessors.iter_mut().filter(|accessor| accessor.get("bufferView").is_none()) {
        accessor["count"] = 1.into();
    }
    assert_eq!(content(&glb(&[(b"JSON", json.to_string().as_bytes()), (b"BIN\0", &binary)])), honest);
}
