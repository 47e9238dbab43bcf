//! Triangle numbers follow the faces of a file, however they are shared among parts.

use super::frame;

/// Three corners for each of five triangles that stand side by side.
fn corners(keyword: &str) -> String {
    (0..5).map(|x| format!("{keyword} {x} 0 0\n{keyword} {x}.9 0 0\n{keyword} {x}.5 4 0\n")).collect()
}

/// The ID and the number at each triangle's place, from left to right.
fn seen(name: &str, text: &str) -> Vec<(u32, u32)> {
    let model = rastrum::io::load_bytes(text.as_bytes(), None, name, &Default::default()).unwrap().model;
    let frame = frame(&model, "size=100x100 eye=2.5,2,9 target=2.5,2,0 orthographic=5 line-width=4");
    let mut row: Vec<_> = (5000..5100).map(|pixel| (frame.ids[pixel], frame.triangles[pixel])).collect();
    row.dedup();
    row.retain(|&(id, _)| id != 0);
    row
}

#[test]
fn in_obj_faces_come_first_and_each_object_counts_anew() {
    let numbers = |elements: &str| seen("a.obj", &(corners("v") + &elements.replace("; ", "\n")));
    let alternating =
        "usemtl a; f 1 2 3; usemtl b; f 4 5 6; usemtl a; f 7 8 9; usemtl b; f 10 11 12; f 13 14 15";
    assert_eq!(numbers(alternating), [1, 2, 3, 4, 5].map(|number| (1, number)));

    let with_lines = "usemtl a; p 1; l 1 3; f 4 5 6; usemtl b; l 7 9; f 10 11 12; usemtl a; f 13 14 15";
    assert_eq!(numbers(with_lines), [4, 1, 5, 2, 3].map(|number| (1, number)));

    let groups =
        "g x; usemtl a; f 1 2 3; g y; f 4 5 6; g x; usemtl b; f 7 8 9; usemtl a; f 10 11 12; g y; f 13 14 15";
    assert_eq!(numbers(groups), [(1, 1), (2, 1), (1, 2), (1, 3), (2, 2)]);
}

#[test]
fn in_ply_textures_may_alternate() {
    let properties = ["x", "y", "z", "s", "t"].map(|name| format!("property float {name}\n")).concat();
    let header = format!(
        "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 15\n{properties}\
         element face 5\nproperty list uchar int vertex_indices\nproperty int texnumber\nend_header\n"
    );
    let faces = "3 0 1 2 1\n3 3 4 5 0\n3 6 7 8 1\n3 9 10 11 -1\n3 12 13 14 0";
    let text = header + &corners("").replace('\n', " 0 0\n") + faces;
    assert_eq!(seen("a.ply", &text), [1, 2, 3, 4, 5].map(|number| (1, number)));
}
