use base64::Engine;
use rastrum_math::nalgebra::Matrix2x3;

use super::*;

const FLAG: &str = "fbx/flag.fbx";

fn flag_with(old: &str, new: &str) -> Loaded {
    read(FLAG, changed(FLAG, old, new))
}

#[test]
fn nodes_share_a_mesh_and_keep_the_units_of_the_file() {
    let loaded = fixture(FLAG);
    let boxes = boxes(&loaded, &Pose::default());
    assert_eq!(
        [boxes[0], boxes[2]],
        [[[10.0, 0.0, 0.0], [18.0, 4.0, 0.0]], [[-4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]]
    );
    assert_eq!(loaded.model.shapes.len(), 2);
    assert_eq!(loaded.model.up, Axis::Z);
    assert!((loaded.model.unit.unwrap() - 0.0254).abs() < 1e-9);
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
}

#[test]
fn faces_have_their_materials() {
    let loaded = fixture(FLAG);
    let [glass, printed, ..] = parts(&loaded)[..] else { panic!("too few parts") };
    assert_eq!(
        (glass.material.base_color.factor.to_array(), glass.material.opacity.factor),
        ([0.5, 0.25, 0.0], 0.25)
    );
    assert_eq!(
        at_corners(glass, glass.mesh.colors()),
        [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]
    );
    assert_eq!(color_map(&printed.material).transform, Some(Matrix2x3::new(2.0, 0.0, 0.0, 0.0, 3.0, -2.0)));
    assert!(printed.mesh.colors().is_none());
}

#[test]
fn corners_with_equal_normals_share_a_vertex() {
    let triangles = r#"PolygonVertexIndex: *6 { a: 0,1,-3,0,2,-4 }
        LayerElementNormal: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            Normals: *18 { a: 0,0,1,0,0,1,0,0,1,0,0,1,0,1,0,0,0,1 }
        }"#;
    let loaded = flag_with("PolygonVertexIndex: *4 { a: 0,1,2,-4 }", triangles);
    let cloth = parts(&loaded)[2];
    assert_eq!(cloth.mesh.indices(), [0, 1, 2, 0, 3, 4]);
    assert_eq!(at_corners(cloth, cloth.mesh.normals())[4], [0.0, 1.0, 0.0]);
}

#[test]
fn an_embedded_image_needs_no_file() {
    let content = base64::engine::general_purpose::STANDARD
        .encode(std::fs::read(fixture_path("fbx/quad.png")).unwrap());
    let video = format!("Objects: {{\nVideo: 33, \"Video::\", \"Clip\" {{\nContent: , \"{content}\"\n}}");
    let text =
        changed(FLAG, "Objects: {", &video).replace("Connections: {", "Connections: {\nC: \"OO\",33,32");
    let loaded = rastrum_io::load_bytes(text.as_bytes(), None, "a.fbx", &LoadOptions::default()).unwrap();
    assert!(loaded.model.materials[1].base_color.map.is_some(), "{:?}", loaded.warnings);
}

#[test]
fn a_take_moves_bones_and_blend_shapes() {
    let loaded = fixture(FLAG);
    let [wave] = &loaded.model.animations[..] else { panic!("not one take") };
    assert_eq!((wave.name.as_str(), wave.duration()), ("wave", 2.0));
    assert_eq!(boxes(&loaded, &Pose::default())[4], [[0.0; 3], [4.0, 4.0, 0.5]]);
    assert_eq!(boxes(&loaded, &Pose::at(1.0))[4], [[0.0; 3], [4.0, 6.0, 1.0]]);
}

#[test]
fn a_slider_passes_the_shapes_on_its_way() {
    let halfway = "Objects: {\nGeometry: 13, \"Geometry::\", \"Shape\" {\nIndexes: *1 { a: 1 }\nVertices: *3 { a: 0,0,8 }\n}";
    let text = changed(FLAG, "Objects: {", halfway).replace("*1 { a: 100 }", "*2 { a: 50,100 }");
    let loaded = read(FLAG, text.replace("C: \"OO\",12,43", "C: \"OO\",13,43\nC: \"OO\",12,43"));
    let heights = [0.5, 1.0, 1.5, 2.0].map(|time| boxes(&loaded, &Pose::at(time))[4][1][2]);
    assert_eq!(heights, [4.0, 8.0, 5.0, 2.0]);
}

#[test]
fn an_invisible_node_is_left_out() {
    let loaded = flag_with(
        "P: \"Lcl Rotation\"",
        "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\nP: \"Lcl Rotation\"",
    );
    assert_eq!(boxes(&loaded, &Pose::default()).len(), 3);
}

#[test]
fn a_nul_does_not_end_the_text() {
    assert_eq!(corners(&flag_with("project file", "project file\0")), corners(&fixture(FLAG)));
}

#[test]
fn an_image_is_found_in_the_media_folder_but_not_outside_the_models() {
    let folder = tempfile::tempdir().unwrap();
    let copy = |fixture, name| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::copy(fixture_path(fixture), path).unwrap();
    };
    let load = || rastrum_io::load(folder.path().join("a/b/flag.fbx"), &LoadOptions::default()).unwrap();
    copy(FLAG, "a/b/flag.fbx");
    copy("fbx/quad.png", "art/quad.png");
    assert!(load().warnings[0].contains("it lies outside the model's folder"));
    assert_eq!(load().files_read.len(), 1);

    copy("fbx/quad.png", "a/b/flag.fbm/quad.png");
    assert!(load().model.materials[1].base_color.map.is_some());
}

/// A binary node without its children, which end where the file does, at `end`.
fn binary_node(name: &str, count: u32, values: &[u8], end: u32) -> Vec<u8> {
    let numbers = [end, count, values.len() as u32].map(u32::to_le_bytes);
    [numbers.as_flattened(), &[name.len() as u8], name.as_bytes(), values].concat()
}

#[test]
fn ufbx_gets_no_more_memory_than_the_limits_leave() {
    // A compressed array of 100 million doubles, in 16 bytes.
    let array = [b"d", [100_000_000_u32, 1, 16].map(u32::to_le_bytes).as_flattened(), &[0; 16]].concat();
    let bomb = [
        b"Kaydara FBX Binary  \0\x1a\0".to_vec(),
        7400_u32.to_le_bytes().into(),
        binary_node("Objects", 0, &[], 118),
        binary_node("Geometry", 0, &[], 118),
        binary_node("Vertices", 1, &array, 118),
    ];
    let cause = cause_within_64_mib("a.fbx", bomb.concat());
    assert!(matches!(cause, Cause::Expansion(_)), "{cause}");

    let options =
        LoadOptions { limits: Limits { memory: 32 << 10, ..Limits::default() }, ..LoadOptions::default() };
    let cause = rastrum_io::load(fixture_path(FLAG), &options).unwrap_err().cause;
    assert!(matches!(cause, Cause::Memory(_)), "{cause}");
}

#[test]
fn errors_name_the_cause() {
    let cycle = changed(FLAG, "C: \"OO\",20,0\n\tC: \"OO\",21,0", "C: \"OO\",20,21\nC: \"OO\",21,20");
    assert!(error("a.fbx", cycle).contains("nodes form a cycle"));
    assert!(error("a.fbx", &fixture_text(FLAG)[..700]).contains("cut short"));
    assert!(error("a.fbx", "Kaydara FBX Binary  \0\x1a\0").contains("FBX"));
}
