//! Reading models, writing pictures, and comparing them.

use std::fmt::Write;
use std::io::Cursor;

use criterion::{Criterion, Throughput};
use image::{DynamicImage, ImageFormat, RgbaImage};
use rastrum::compare::Comparison;
use rastrum::io::{Format, LoadOptions, OutputFormat, load_bytes, write_npy, write_picture};
use rastrum::{Camera, Mesh, Outputs, Renderer, Settings};
use rastrum_benches::{alone, group, knot, plastic};

fn text(mesh: &Mesh, header: String, vertex: &str, face: &str, first: u32) -> Vec<u8> {
    let mut text = header;
    mesh.positions().iter().for_each(|p| writeln!(text, "{vertex}{} {} {}", p.x, p.y, p.z).unwrap());
    for [a, b, c] in mesh.triangles() {
        writeln!(text, "{face}{} {} {}", a + first, b + first, c + first).unwrap();
    }
    text.into_bytes()
}

fn encodings(mesh: &Mesh) -> [(&'static str, Format, Vec<u8>); 5] {
    let vertices = mesh.positions().len();
    let faces = mesh.triangles().len();
    let position = |vertex: usize| <[f32; 3]>::from(mesh.positions()[vertex]).map(f32::to_le_bytes).concat();
    let positions: Vec<u8> = (0..vertices).flat_map(position).collect();
    let ply = |kind| {
        let properties = "property float x\nproperty float y\nproperty float z";
        format!(
            "ply\nformat {kind} 1.0\nelement vertex {vertices}\n{properties}\nelement face {faces}\nproperty list uchar uint vertex_indices\nend_header\n"
        )
    };
    let mut binary_ply = [ply("binary_little_endian").as_bytes(), &positions].concat();
    let mut stl = vec![0; 80];
    let mut indices = Vec::new();
    stl.extend((faces as u32).to_le_bytes());
    for triangle in mesh.triangles() {
        let bytes = triangle.map(u32::to_le_bytes).concat();
        binary_ply.extend([&[3], &bytes[..]].concat());
        stl.extend(
            [vec![0; 12], triangle.map(|vertex| position(vertex as usize)).concat(), vec![0; 2]].concat(),
        );
        indices.extend(bytes);
    }
    let split = positions.len();
    let length = positions.len() + indices.len();
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],"buffers":[{{"byteLength":{length}}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"accessors":[
        {{"bufferView":0,"componentType":5126,"type":"VEC3","count":{vertices},"min":[-2,-2,-2],"max":[2,2,2]}},
        {{"bufferView":0,"byteOffset":{split},"componentType":5125,"type":"SCALAR","count":{}}}]}}"#,
        3 * faces
    );
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let glb = [
        &b"glTF"[..],
        &word(2),
        &word(28 + json.len() + length),
        &word(json.len()),
        b"JSON",
        json.as_bytes(),
        &word(length),
        b"BIN\0",
        &positions,
        &indices,
    ];
    [
        ("obj", Format::Obj, text(mesh, String::new(), "v ", "f ", 1)),
        ("text ply", Format::Ply, text(mesh, ply("ascii"), "", "3 ", 0)),
        ("binary ply", Format::Ply, binary_ply),
        ("binary stl", Format::Stl, stl),
        ("glb", Format::Gltf, glb.concat()),
    ]
}

fn models(criterion: &mut Criterion) {
    for triangles in [200, 500_000] {
        let mut group = group(criterion, &format!("read/{triangles}"));
        for (name, format, bytes) in encodings(&knot(triangles)) {
            group.throughput(Throughput::Bytes(bytes.len() as u64));
            group.bench_function(name, |bencher| {
                bencher.iter(|| load_bytes(&bytes, Some(format), name, &LoadOptions::default()).unwrap())
            });
        }
    }
}

fn pictures(criterion: &mut Criterion) {
    for side in [64, 2048] {
        let scene = alone(knot(50_000), plastic());
        let mut renderer = Renderer::new();
        let settings = Settings {
            size: [side; 2],
            outputs: Outputs { depth: true, ..Outputs::COLOR },
            ..Settings::default()
        };
        let frame =
            renderer.render(&scene, &Camera::framing(&scene, settings.size).unwrap(), &settings).unwrap();
        let picture = DynamicImage::from(RgbaImage::from_raw(side, side, frame.color.concat()).unwrap());
        let mut group = group(criterion, &format!("write/{side}"));
        for format in [OutputFormat::Png, OutputFormat::Jpeg, OutputFormat::WebP, OutputFormat::Exr] {
            group.bench_function(format!("{format:?}"), |bencher| {
                bencher.iter(|| write_picture(Vec::new(), format, frame.size, picture.as_bytes()).unwrap())
            });
        }
        for format in [ImageFormat::Png, ImageFormat::Jpeg] {
            group.bench_function(format!("{format:?} by the image crate"), |bencher| {
                bencher.iter(|| picture.write_to(Cursor::new(Vec::new()), format).unwrap())
            });
        }
        group.bench_function("npy", |bencher| {
            bencher.iter(|| write_npy(Vec::new(), &[side as usize; 2], &frame.depth).unwrap())
        });
        let other = picture.brighten(1);
        group
            .bench_function("compare", |bencher| bencher.iter(|| Comparison::new(&picture, &other).unwrap()));
    }
}

fn main() {
    rastrum_benches::run(&[models, pictures]);
}
