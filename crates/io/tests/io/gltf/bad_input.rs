use rastrum_io::{Cause, Limits};
use serde_json::json;

use super::*;

fn error_of(bytes: &[u8]) -> String {
    load_bytes(bytes, None, "test.glb", &LoadOptions::default()).unwrap_err().to_string()
}

fn changed(change: impl FnOnce(&mut Gltf)) -> Gltf {
    let mut gltf = Gltf::triangle();
    change(&mut gltf);
    gltf
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let changes: [fn(&mut Gltf); 14] = [
        |gltf| gltf.primitive()["indices"] = gltf.accessor(U8, &[[0_u8], [1], [3]]).into(),
        |gltf| gltf.primitive()["material"] = 4.into(),
        |gltf| gltf.primitive()["mode"] = 7.into(),
        |gltf| _ = gltf.attribute("NORMAL", F32, &[[0.0_f32; 3]; 2]),
        |gltf| gltf.0["accessors"][0]["count"] = u64::MAX.into(),
        |gltf| gltf.0["accessors"][0]["type"] = "VEC2".into(),
        |gltf| gltf.0["bufferViews"][0]["byteStride"] = 4.into(),
        |gltf| gltf.0["bufferViews"][0]["byteOffset"] = 4.into(),
        |gltf| gltf.0["buffers"][0]["uri"] = "data:;base64,*AAA".into(),
        |gltf| gltf.0["nodes"][0]["children"] = json!([0]),
        |gltf| gltf.0["nodes"][0]["mesh"] = 1.into(),
        |gltf| gltf.material(json!({"normalTexture": {"index": 0}})),
        |gltf| gltf.0["extensionsRequired"] = json!(["KHR_mesh_quantization", "EXT_\u{1b}[2J\n"]),
        |gltf| gltf.0 = json!({"asset": {"version": "1.0"}, "nodes": {}}),
    ];
    insta::assert_snapshot!(changes.map(|change| changed(change).error()).join("\n"), @r"
    test.gltf: mesh 0: index 3 is out of range for 3 vertices
    test.gltf: mesh 0: material 4 does not exist: there are 0
    test.gltf: mesh 0: its mode is not one that glTF defines
    test.gltf: mesh 0: accessor 1 has 2 elements, not 3
    test.gltf: mesh 0: accessor 0: 18446744073709551615 elements from byte 0 on do not fit in a view of 36 bytes
    test.gltf: mesh 0: accessor 0 has 2 components in an element, not 3
    test.gltf: mesh 0: accessor 0: a stride of 4 is less than one element
    test.gltf: buffer view 0: it ends at byte 40, but buffer 0 is cut off at 36
    test.gltf: buffer view 0: invalid base64 data: Invalid symbol 42, offset 0.
    test.gltf: node 0 is its own ancestor: the nodes form a cycle
    test.gltf: node 0: mesh 1 does not exist: there are 1
    test.gltf: material 0: texture 0 does not exist: there are 0
    test.gltf: it requires an unsupported extension: EXT_\u{1b}[2J\n
    test.gltf: it needs glTF version 1.0, and only 2.0 is supported
    ");
}

#[test]
fn an_optional_extension_is_named_in_a_warning() {
    let gltf =
        changed(|gltf| gltf.0["extensionsUsed"] = json!(["KHR_materials_ior", "VENDOR_materials_fur"]));
    assert_eq!(gltf.load().warnings, ["the extension VENDOR_materials_fur is not supported, and is ignored"]);
}

#[test]
fn a_glb_cut_off_anywhere_is_an_error() {
    let mut glb = std::fs::read(fixture("still-life.glb")).unwrap();
    for length in 4..glb.len() {
        assert!(error_of(&glb[..length]).contains("truncated"), "{length}");
    }
    assert_eq!(error_of(b""), "test.glb: the file is empty");
    glb[8..12].copy_from_slice(&[0; 4]);
    assert!(error_of(&glb).contains("header"));
}

#[test]
fn deep_json_does_not_overflow_the_stack() {
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let text = format!(r#"{{"extras": {nested}, "accessors": [{{"min": {nested}}}]}}"#);
    assert!(error_of(text.as_bytes()).contains("recursion limit"));
}

/// An accessor of zeros, which takes no bytes in the file.
fn zeros(gltf: &mut Gltf, count: u64) -> usize {
    gltf.push("accessors", json!({"componentType": F32, "count": count, "type": "VEC3"}))
}

fn instanced(gltf: &mut Gltf, count: u64) {
    let attributes = json!({"TRANSLATION": zeros(gltf, count)});
    gltf.0["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
}

#[test]
fn a_small_file_cannot_ask_for_gigabytes() {
    let changes: [fn(&mut Gltf); 5] = [
        |gltf| gltf.primitive()["attributes"]["POSITION"] = zeros(gltf, 300_000_000).into(),
        |gltf| gltf.primitive()["attributes"]["POSITION"] = zeros(gltf, u64::MAX).into(),
        |gltf| instanced(gltf, 50_000_000),
        |gltf| {
            instanced(gltf, 50_000);
            gltf.0["meshes"][0]["primitives"] = vec![gltf.primitive().clone(); 1000].into();
        },
        |gltf| {
            let shared = zeros(gltf, 300_000);
            *gltf.primitive() =
                json!({"attributes": {"POSITION": shared}, "targets": [{"POSITION": shared}]});
            gltf.0["nodes"] = vec![json!({"mesh": 0, "weights": [1]}); 1000].into();
        },
    ];
    for change in changes {
        let error = changed(change).load_with(&LoadOptions::default()).unwrap_err();
        assert!(matches!(error.cause, Cause::Expansion(_)), "{error}");
    }
}

#[test]
fn accessors_that_overlap_cannot_multiply_a_buffer_without_end() {
    let mut gltf = Gltf::with_positions(&[[0.0; 3]; 30_000]);
    gltf.0["accessors"] = vec![gltf.0["accessors"][0].clone(); 2000].into();
    gltf.0["meshes"][0]["primitives"] =
        (0..2000).map(|index| json!({"attributes": {"POSITION": index}})).collect();
    let options =
        LoadOptions { limits: Limits { memory: 1 << 30, ..Limits::default() }, ..LoadOptions::default() };
    assert!(matches!(gltf.load_with(&options).unwrap_err().cause, Cause::Expansion(_)));
}

#[test]
fn instances_count_towards_the_limit_on_primitives() {
    let mut gltf = Gltf::with_positions(&[[0.0; 3]; 60_000]);
    instanced(&mut gltf, 50_001);
    assert_eq!(
        gltf.error(),
        "test.gltf: it draws more than the limit of 1000000000 triangles, lines and points"
    );
}

#[test]
fn nodes_cannot_double_at_every_level() {
    let level = |index: usize| json!({"children": [index / 2 * 2 + 2, index / 2 * 2 + 3]});
    let gltf =
        changed(|gltf| gltf.0["nodes"] = (0..128).map(level).chain(vec![json!({"mesh": 0}); 2]).collect());
    assert_eq!(gltf.error(), "test.gltf: node 2 is listed as a child more than once");
}
