//! What counts against the memory limit.

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const FACET: &str = "facet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

fn within(memory: u64, name: &str, bytes: &[u8]) -> Result<Loaded, LoadError> {
    let options = LoadOptions { limits: Limits { memory, ..Limits::default() }, ..LoadOptions::default() };
    rastrum_io::load_bytes(bytes, None, name, &options)
}

#[test]
fn small_files_that_need_large_tables_are_refused() {
    let ply = |rest: String| format!("ply\nformat ascii 1.0\n{rest}end_header\n");
    let files: [(_, Vec<u8>); 7] = [
        ("objects.obj", format!("{TRIANGLE}{}", "o\nf 1 2 3\n".repeat(2000)).into()),
        ("statements.obj", "o\n".repeat(200_000).into()),
        ("one-line.obj", format!("{TRIANGLE}p{}", " 1".repeat(400_000)).into()),
        ("garbled.obj", [&b"#"[..], &[0xff; 1_200_000]].concat()),
        ("names.obj", format!("{TRIANGLE}o {}\nf 1 2 3", "n".repeat(2_500_000)).into()),
        ("solids.stl", format!("solid\n{FACET}endsolid\n").repeat(2000).into()),
        ("header.ply", ply("element a 0\n".repeat(50_000)).into()),
    ];
    for (name, bytes) in files {
        assert!(bytes.len() < 3 << 20);
        assert!(matches!(within(4 << 20, name, &bytes).unwrap_err().cause, Cause::Memory(_)), "{name}");
        assert!(within(64 << 20, name, &bytes).is_ok(), "{name}");
    }
}

#[test]
fn materials_that_alternate_make_no_more_parts() {
    let loaded =
        read("a.obj", format!("{TRIANGLE}{}", "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n".repeat(20_000)));
    let [first, second] = parts(&loaded)[..] else { panic!("not two parts") };
    assert!(first.mesh.primitive_numbers().unwrap().iter().copied().eq((0..40_000).step_by(2)));
    assert!(second.mesh.primitive_numbers().unwrap().iter().copied().eq((1..40_000).step_by(2)));
    assert!(loaded.memory < 40_000 * 512);
}
