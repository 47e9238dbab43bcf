use std::sync::Arc;

use rastrum_geometry::Topology;
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};
use serde_json::json;

use super::*;

#[test]
fn every_mode_becomes_a_list() {
    let mut gltf = Gltf::with_positions(&[[0.0; 3]; 6]);
    let expected: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4, 5]),
        (Topology::Lines, &[0, 1, 2, 3, 4, 5]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5]),
        (Topology::Triangles, &[0, 1, 2, 3, 4, 5]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]),
    ];
    for (mode, expected) in expected.into_iter().enumerate() {
        gltf.primitive()["mode"] = mode.into();
        let mesh = gltf.object().mesh;
        assert_eq!((mesh.topology(), mesh.indices()), expected, "mode {mode}");
    }
}

#[test]
fn indices_come_in_three_widths() {
    let mut gltf = Gltf::triangle();
    let accessors = [
        gltf.accessor(U8, &[[2_u8], [0], [1]]),
        gltf.accessor(U16, &[[2_u16], [0], [1]]),
        gltf.accessor(U32, &[[2_u32], [0], [1]]),
    ];
    for accessor in accessors {
        gltf.primitive()["indices"] = accessor.into();
        assert_eq!(gltf.object().mesh.indices(), [2, 0, 1]);
    }
}

#[test]
fn an_incomplete_triangle_is_left_out_with_a_warning() {
    let gltf = Gltf::with_positions(&[[0.0; 3]; 5]);
    assert_eq!(gltf.object().mesh.indices(), [0, 1, 2]);
    assert_eq!(gltf.load().warnings, ["mesh 0 ends in an incomplete primitive, which is left out"]);
}

#[test]
fn integers_are_normalised_only_where_the_file_says_so() {
    let mut gltf = Gltf::triangle();
    let positions = gltf.attribute("POSITION", I16, &[[-300_i16, 0, 7]; 3]);
    gltf.0["accessors"][positions]["normalized"] = false.into();
    gltf.attribute("NORMAL", I8, &[[-128_i8, -127, 127]; 3]);
    gltf.attribute("TEXCOORD_0", U16, &[[65535_u16, 13107]; 3]);
    gltf.attribute("TEXCOORD_1", I16, &[[-32767_i16, 0]; 3]);
    gltf.attribute("COLOR_0", U8, &[[255_u8, 51, 0]; 3]);
    let object = gltf.object();
    assert_eq!(object.mesh.positions()[2], Point3::new(-300.0, 0.0, 7.0));
    assert_eq!(object.mesh.normals().unwrap()[2], Vector3::new(-1.0, -1.0, 1.0));
    assert_eq!(object.mesh.uvs(0).unwrap()[2], Point2::new(1.0, 0.2));
    assert_eq!(object.mesh.uvs(1).unwrap()[2], Point2::new(-1.0, 0.0));
    assert_eq!(object.mesh.colors().unwrap()[2], Vector4::new(1.0, 0.2, 0.0, 1.0));
    let base_color = object.appearance.material().unwrap().base_color.factor;
    assert_eq!(base_color.to_array(), [1.0; 3], "vertex colours show as they are");
}

#[test]
fn interleaved_and_misaligned_elements_are_read() {
    let mut gltf = Gltf::triangle();
    let floats: Vec<f32> = (0..15_u8).map(f32::from).collect();
    let view = gltf.view(&[&[0xff_u8][..], bytemuck::cast_slice(&floats)].concat());
    let accessor = |offset, kind| {
        json!({
            "bufferView": view, "byteOffset": offset, "componentType": F32, "count": 3, "type": kind
        })
    };
    gltf.0["accessors"][0] = accessor(1, "VEC3");
    assert_eq!(gltf.object().mesh.positions()[2], Point3::new(6.0, 7.0, 8.0));

    gltf.0["bufferViews"][view]["byteStride"] = 20.into();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.push("accessors", accessor(13, "VEC2")).into();
    let mesh = gltf.object().mesh;
    assert_eq!(mesh.positions()[2], Point3::new(10.0, 11.0, 12.0));
    assert_eq!(mesh.uvs(0).unwrap()[2], Point2::new(13.0, 14.0));
}

#[test]
fn sparse_values_replace_those_of_a_view_or_zeros() {
    let mut gltf = Gltf::triangle();
    let indices = gltf.view(&[2_u16]);
    let values = gltf.view(&[7.0_f32, 8.0, 9.0]);
    gltf.0["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": {"bufferView": indices, "componentType": U16}, "values": {"bufferView": values}
    });
    assert_eq!(gltf.object().mesh.positions()[1..], [Point3::new(1.0, 0.0, 0.0), Point3::new(7.0, 8.0, 9.0)]);
    gltf.0["accessors"][0]["bufferView"].take();
    assert_eq!(gltf.object().mesh.positions()[1..], [Point3::origin(), Point3::new(7.0, 8.0, 9.0)]);
    gltf.0["accessors"][0]["count"] = 2.into();
    assert_eq!(gltf.error(), "test.gltf: mesh 0: accessor 0 has the sparse index 2, but 2 elements");
}

#[test]
fn primitives_take_only_their_part_of_shared_vertices() {
    let positions: Vec<_> = (0..100_u8).map(|x| [x.into(), 0.0, 0.0]).collect();
    let mut gltf = Gltf::with_positions(&positions);
    let offsets = gltf.accessor(F32, &positions);
    let near = gltf.accessor(U8, &[[52_u8], [50], [51]]);
    let apart = gltf.accessor(U8, &[[99_u8], [3], [40]]);
    let primitive = |indices| {
        json!({
            "attributes": {"POSITION": 0}, "indices": indices, "targets": [{"POSITION": offsets}]
        })
    };
    gltf.0["meshes"][0] =
        json!({"primitives": [primitive(near), primitive(apart), primitive(near)], "weights": [1]});

    let corners = |object: &Object| {
        assert_eq!(object.mesh.positions().len(), 3);
        object.mesh.triangles()[0].map(|index| object.mesh.positions()[index as usize].x / 2.0)
    };
    let expected = [[52.0, 50.0, 51.0], [99.0, 3.0, 40.0], [52.0, 50.0, 51.0]];
    assert_eq!(gltf.scene().objects.iter().map(corners).collect::<Vec<_>>(), expected);
    let parts = &gltf.load().model.shapes[0].parts;
    assert!(Arc::ptr_eq(&parts[0].mesh, &parts[2].mesh));
}

/// Two triangles whose texture is mirrored about their shared edge, so that tangents split it.
fn butterfly() -> Gltf {
    let positions = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
    let mut gltf = Gltf::with_positions(&positions);
    gltf.primitive()["indices"] = gltf.accessor(U8, &[0_u8, 2, 1, 0, 1, 3].map(|index| [index])).into();
    gltf.attribute("NORMAL", F32, &[[0.0_f32, 0.0, 1.0]; 4]);
    gltf.attribute("TEXCOORD_1", F32, &positions.map(|[x, y, _]| [x.abs(), 1.0 - y]));
    gltf
}

#[test]
fn tangents_are_made_only_for_a_normal_map_on_a_smooth_mesh_without_them() {
    let mut gltf = butterfly();
    assert!(gltf.object().mesh.tangents().is_none());
    let texture = gltf.texel([128, 128, 255, 255]);
    gltf.material(json!({"normalTexture": {"index": texture, "texCoord": 1}}));
    let mesh = gltf.object().mesh;
    let tangents = [0, 3].map(|corner| mesh.tangents().unwrap()[mesh.indices()[corner] as usize]);
    assert_eq!(tangents, [Vector4::new(1.0, 0.0, 0.0, 1.0), Vector4::new(-1.0, 0.0, 0.0, -1.0)]);

    gltf.attribute("TANGENT", F32, &[[0.0_f32, 1.0, 0.0, 1.0]; 4]);
    assert_eq!(gltf.object().mesh.tangents().unwrap(), [Vector4::new(0.0, 1.0, 0.0, 1.0); 4]);
    gltf.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    assert!(gltf.object().mesh.tangents().is_none());
}

#[test]
fn vertices_that_tangents_split_keep_their_morph_offsets() {
    let mut gltf = butterfly();
    let texture = gltf.texel([128, 128, 255, 255]);
    gltf.material(json!({"normalTexture": {"index": texture, "texCoord": 1}}));
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    let rest = gltf.object().mesh;
    assert_eq!(rest.positions().len(), 6);
    gltf.0["nodes"][0]["weights"] = json!([2]);
    assert_eq!(
        gltf.object().mesh.positions(),
        rest.positions().iter().map(|point| point * 3.0).collect::<Vec<_>>()
    );
}

#[test]
fn generated_tangents_point_to_the_right_of_the_transformed_map() {
    let tangent = |transform: Value| {
        let mut gltf = butterfly();
        let texture = gltf.texel([128, 128, 255, 255]);
        let extensions = json!({"KHR_texture_transform": transform});
        gltf.material(json!({"normalTexture": {"index": texture, "texCoord": 1, "extensions": extensions}}));
        let mesh = gltf.object().mesh;
        mesh.tangents().unwrap()[mesh.indices()[0] as usize]
    };
    assert_eq!(tangent(json!({"scale": [3, 5], "offset": [1, 2]})), Vector4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(tangent(json!({"scale": [-1, 1]})), Vector4::new(-1.0, 0.0, 0.0, -1.0));
    assert_eq!(tangent(json!({"scale": [1, -1]})), Vector4::new(1.0, 0.0, 0.0, -1.0));
    // A quarter turn makes the map's u of the mesh's v, which runs along −y.
    assert_eq!(tangent(json!({"rotation": std::f64::consts::FRAC_PI_2})), Vector4::new(0.0, -1.0, 0.0, 1.0));
}

#[test]
fn generated_tangents_follow_a_morph() {
    let mut gltf = butterfly();
    let texture = gltf.texel([128, 128, 255, 255]);
    gltf.material(json!({"normalTexture": {"index": texture, "texCoord": 1}}));
    // A quarter turn about z.
    let turn = gltf.accessor(F32, &[[0.0_f32; 3], [-1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]);
    gltf.primitive()["targets"] = json!([{"POSITION": turn}]);
    gltf.0["nodes"][0]["weights"] = json!([1]);

    let mesh = gltf.object().mesh;
    let tangents = [0, 3].map(|corner| mesh.tangents().unwrap()[mesh.indices()[corner] as usize]);
    assert_eq!(tangents, [Vector4::new(0.0, 1.0, 0.0, 1.0), Vector4::new(0.0, -1.0, 0.0, -1.0)]);
}
