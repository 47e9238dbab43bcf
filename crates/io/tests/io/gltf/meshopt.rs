//! What `KHR_meshopt_compression` adds to the older extension.

use meshoptimizer_rs::codec::{VertexEncoding, encode_vertex_buffer};
use meshoptimizer_rs::{Limits, Workspace};

use super::*;

const NAME: &str = "KHR_meshopt_compression";

/// Compresses the view of an accessor with version 1 of the codec. Its buffer is left without data.
fn compress(gltf: &mut Gltf, accessor: usize, bytes: &[u8], filter: &str) {
    let stride = bytes.len() / 3;
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let stream = encode_vertex_buffer(bytes, 3, stride, VertexEncoding::DEFAULT, &mut workspace).unwrap();
    assert_eq!(stream[0], 0xa1);

    let buffer = gltf.push("buffers", json!({"byteLength": stream.len(), "uri": data_uri(&stream)}));
    let span = json!({
        "buffer": buffer, "byteLength": stream.len(), "byteStride": stride, "count": 3, "mode": "ATTRIBUTES", "filter": filter,
    });
    let fallback =
        gltf.push("buffers", json!({"byteLength": bytes.len(), "extensions": {NAME: {"fallback": true}}}));
    let view = gltf.push(
        "bufferViews",
        json!({"buffer": fallback, "byteLength": bytes.len(), "extensions": {NAME: span}}),
    );
    gltf.0["accessors"][accessor]["bufferView"] = view.into();
    gltf.0["extensionsRequired"] = json!([NAME]);
}

#[test]
fn the_newer_codec_and_the_colour_filter_are_decoded() {
    let mut gltf = Gltf::with_positions(&[[0.0; 3]; 3]);
    compress(&mut gltf, 0, bytemuck::cast_slice(&TRIANGLE), "NONE");
    let colors = gltf.attribute("COLOR_0", U8, &[[0_u8; 4]; 3]);
    // Y, Co, Cg and a full alpha: red is Y + Co − Cg, green is Y + Cg, and blue is Y − Co − Cg.
    compress(&mut gltf, colors, [[100, 50, 20, 255]; 3].as_flattened(), "COLOR");

    let mesh = gltf.object().mesh;
    assert_eq!(mesh.positions(), TRIANGLE.map(Into::into));
    assert_eq!(
        mesh.colors().unwrap()[2].map(|value| (value * 255.0).round()),
        rastrum_math::nalgebra::Vector4::new(130.0, 120.0, 30.0, 255.0)
    );
}

#[test]
fn a_stream_that_does_not_fit_its_description_is_an_error() {
    let error = |key: &str, value: Value| {
        let mut gltf = Gltf::triangle();
        compress(&mut gltf, 0, bytemuck::cast_slice(&TRIANGLE), "NONE");
        gltf.0["bufferViews"][1]["extensions"][NAME][key] = value;
        gltf.error()
    };
    assert!(error("filter", "COLOR".into()).contains("damaged meshopt data"), "its stride must be 4 or 8");
    assert!(error("byteLength", 20.into()).contains("damaged meshopt data"));
    assert!(error("filter", "SEPIA".into()).contains("no mode or filter \"SEPIA\""));
}

#[test]
fn a_stream_cannot_claim_terabytes() {
    let mut gltf = Gltf::triangle();
    compress(&mut gltf, 0, bytemuck::cast_slice(&TRIANGLE), "NONE");
    gltf.0["bufferViews"][1]["extensions"][NAME]["count"] = (1_u64 << 40).into();
    let cause = gltf.load_with(&LoadOptions::default()).unwrap_err().cause;
    assert!(matches!(cause, rastrum_io::Cause::Expansion(_)), "{cause}");
}
