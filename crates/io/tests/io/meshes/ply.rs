use rastrum_geometry::Topology;
use rastrum_math::{Rgb, srgb_to_linear, srgb8_to_linear};
use rastrum_shading::AlphaMode;

use super::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z";
const INDICES: &str = "property list uchar int vertex_indices";

fn text(header: &str, rows: &str) -> String {
    format!("ply\nformat ascii 1.0\n{header}\nend_header\n{rows}\n")
}

/// The corners of a unit square, and then another element.
fn on_square(header: &str, rows: &str) -> String {
    text(&format!("element vertex 4\n{XYZ}\n{header}"), &format!("0 0 0\n1 0 0\n1 1 0\n0 1 0\n{rows}"))
}

/// Triangles of area 0, 1, 2 and so on, in every size of number. Its first byte of data is a line feed.
pub fn binary(is_big_endian: bool, line_end: &str, triangles: u16) -> Vec<u8> {
    let order = if is_big_endian { "big" } else { "little" };
    let vertices = 3 * u32::from(triangles);
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement camera 1\nproperty list uchar short unused\n\
         element face {triangles}\nproperty list ushort uint vertex_index\nproperty char flags\n\
         element vertex {vertices}\nproperty short z\nproperty double x\nproperty float y\nend_header\n"
    );
    let mut bytes = [header.replace('\n', line_end).as_bytes(), &[b'\n'; 21]].concat();
    let mut put = |number: &mut [u8]| {
        if is_big_endian {
            number.reverse();
        }
        bytes.extend(&*number);
    };
    for first in (0..vertices).step_by(3) {
        put(&mut 3_u16.to_le_bytes());
        (first..first + 3).for_each(|index| put(&mut index.to_le_bytes()));
        put(&mut [0]);
    }
    for (x, y) in (0..triangles).flat_map(|area| [(0.0, 0.0), (f64::from(area), 0.0), (0.0, 2.0_f32)]) {
        put(&mut (-3_i16).to_le_bytes());
        put(&mut x.to_le_bytes());
        put(&mut y.to_le_bytes());
    }
    bytes
}

#[test]
fn binary_files_load_in_either_byte_order_and_with_any_line_ending() {
    for (is_big_endian, line_end) in [(false, "\n"), (false, "\r\n"), (false, "\r"), (true, "\n")] {
        let loaded = read("a.ply", binary(is_big_endian, line_end, 10_000));
        assert!(areas(&loaded).into_iter().eq((0..10_000).map(f64::from)));
        assert!(corners(&loaded).iter().all(|corner| corner[2] == -3.0) && loaded.warnings.is_empty());
    }
}

#[test]
fn strips_restart_and_keep_their_winding() {
    assert_eq!(areas(&fixture("ply/strips.ply")), [2.0, 2.0, 1.0]);
}

#[test]
fn concave_faces_keep_their_notch() {
    let rows = "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 5 4 3 2 1 0";
    let areas =
        areas(&read("a.ply", text(&format!("element vertex 6\n{XYZ}\nelement face 1\n{INDICES}"), rows)));
    assert_eq!((areas.len(), areas.iter().map(|area| area.abs()).sum()), (4, 3.0));
}

#[test]
fn colours_are_srgb_on_the_scale_of_their_type() {
    let loaded = fixture("ply/colored-square.ply");
    let part = parts(&loaded)[0];
    let gray = srgb8_to_linear(128);
    assert_eq!(at_corners(part, part.mesh.colors())[4..], [[0.0, 0.0, 1.0, 1.0], [gray, gray, gray, 1.0]]);
    assert_eq!(
        *part.material,
        Material { base_color: Rgb::WHITE.into(), double_sided: true, ..Material::default() }
    );
    let cases = [
        ("uchar", "255 51 0 0", [0.2, 1.0]),
        ("ushort", "65535 13107 0 13107", [0.2, 0.2]),
        ("ushort", "255 51 0 255", [0.2, 1.0]),
        ("ushort", "255 51 0 13107", [0.2, 0.2]),
        ("short", "255 51 0 51", [0.2, 0.2]),
        ("int", "255 51 0 255", [0.2, 1.0]),
        ("int", "65535 13107 0 65535", [0.2, 1.0]),
        ("uint", "4294967295 858993459 0 4294967295", [0.2, 1.0]),
        ("char", "-1 51 0 -1", [0.2, 1.0]),
        ("float", "1 0.5 0 0.25", [0.5, 0.25]),
        ("float", "255 51 0 255", [0.2, 1.0]),
    ];
    for (scalar, row, [green, alpha]) in cases {
        let channels =
            ["red", "green", "blue", "alpha"].map(|name| format!("\nproperty {scalar} {name}")).concat();
        let loaded =
            read("a.ply", text(&format!("element vertex 1\n{XYZ}{channels}"), &format!("0 0 0 {row}")));
        let color = parts(&loaded)[0].mesh.colors().unwrap()[0];
        assert!((color - Vector3::new(1.0, srgb_to_linear(green), 0.0).push(alpha)).amax() < 1e-6, "{row}");
        assert_eq!(material(&loaded).alpha_mode == AlphaMode::Blend, alpha < 1.0);
    }
}

#[test]
fn faces_keep_their_own_colours() {
    let header =
        format!("element face 2\n{INDICES}\nproperty uchar red\nproperty uchar green\nproperty uchar blue");
    let loaded = read("a.ply", on_square(&header, "3 0 1 2 255 0 0\n3 0 2 3 0 0 255"));
    let part = parts(&loaded)[0];
    assert_eq!(
        at_corners(part, part.mesh.colors()),
        [[[1.0, 0.0, 0.0, 1.0]; 3], [[0.0, 0.0, 1.0, 1.0]; 3]].concat()
    );
}

#[test]
fn edges_keep_their_own_colours_beside_faces_too() {
    let colors = "property uchar red\nproperty uchar green\nproperty uchar blue";
    let edges = format!("element edge 2\nproperty int vertex1\nproperty int vertex2\n{colors}");
    let rows = "0 1 255 0 0\n1 2 0 0 255";
    for text in [
        on_square(&edges, rows),
        on_square(&format!("{edges}\nelement face 1\n{INDICES}"), &format!("{rows}\n3 0 1 2")),
    ] {
        let loaded = read("a.ply", text);
        let lines = parts(&loaded).pop().unwrap();
        assert_eq!(
            at_corners(lines, lines.mesh.colors()),
            [[[1.0, 0.0, 0.0, 1.0]; 2], [[0.0, 0.0, 1.0, 1.0]; 2]].concat()
        );
        assert_eq!(lines.material.base_color.factor, Rgb::WHITE);
    }
}

#[test]
fn splats_have_the_colour_of_their_first_harmonic_and_faint_ones_are_left_out() {
    let properties =
        ["f_dc_0", "f_dc_1", "f_dc_2", "opacity"].map(|name| format!("\nproperty float {name}")).concat();
    let splats = |[first, second]: [f32; 2]| {
        let rows = format!("0 0 0 1 0 -1 {first}\n1 0 0 9 -9 0 {second}");
        read("a.ply", text(&format!("element vertex 2\n{XYZ}{properties}"), &rows))
    };
    let loaded = splats([0.0, -5.0]);
    let expected = [([0.78209, 0.5, 0.21791], 0.5), ([1.0, 0.0, 0.5], 0.00669)];
    for (color, (srgb, alpha)) in parts(&loaded)[0].mesh.colors().unwrap().iter().zip(expected) {
        assert!((color - Vector3::from(srgb.map(srgb_to_linear)).push(alpha)).amax() < 1e-4, "{color}");
    }
    let modes = [[0.0, -5.0], [0.0, 3.0], [-5.0, -5.0]].map(|logits| material(&splats(logits)).alpha_mode);
    assert_eq!(modes, [AlphaMode::Mask(0.05), AlphaMode::Opaque, AlphaMode::Opaque]);
}

#[test]
fn text_loads_whatever_its_line_breaks() {
    let header = format!("element vertex 9000\n{XYZ}\nelement face 3000\n{INDICES}");
    let vertices = (0..3000).map(|area| format!("0 0 0 {area} 0 0 0 2 0 "));
    let faces = (0..3000).map(|face| format!("3 {} {} {} ", 3 * face, 3 * face + 1, 3 * face + 2));
    let numbers: String = vertices.chain(faces).collect();
    let numbers: Vec<_> = numbers.split_whitespace().collect();

    let wrapped = |width| numbers.chunks(width).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n");
    // This one has as many lines as rows.
    let uneven = numbers[..11_999].join("\n") + "\n" + &numbers[11_999..].join(" ");
    for rows in [wrapped(1), wrapped(7), wrapped(usize::MAX), uneven] {
        for line_end in ["\n", "\r\n", "\r"] {
            let loaded = read("a.ply", text(&header, &rows).replace('\n', line_end));
            assert!(areas(&loaded).into_iter().eq((0..3000).map(f64::from)) && loaded.warnings.is_empty());
        }
    }
}

#[test]
fn a_number_too_many_or_too_few_shifts_no_other_row() {
    let cloud = |rows| text(&format!("element vertex 2\n{XYZ}"), rows);
    assert_eq!(corners(&read("a.ply", cloud("1 2 3 0\n4 5 6 0"))), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(error("a.ply", cloud("1 2\n4 5 6\n7 8 9")), "a.ply: line 8: a number is missing");
}

#[test]
fn textures_lie_on_vertices_or_on_corners() {
    let header = format!(
        "comment TextureFile four colours.png\nelement vertex 1\n{XYZ}\nproperty float s\nproperty float t"
    );
    let loaded = read("a.ply", text(&header, "0 0 0 0.5 0.25"));
    assert_eq!(parts(&loaded)[0].mesh.uvs(0).unwrap(), [[0.5, 0.75].into()]);
    assert_eq!(mtl::image(&material(&loaded).base_color.map).texture.size(), [2, 2]);

    let header = format!(
        "comment TextureFile lost.png\ncomment TextureFile four colours.png\n\
         element face 2\n{INDICES}\nproperty list uchar float texcoord\nproperty int texnumber"
    );
    let loaded = read("a.ply", on_square(&header, "3 0 1 2 6 0 0 1 0 1 0.25 1\n3 0 2 3 0 0"));
    let [plain, textured] = parts(&loaded)[..] else { panic!("not two parts") };
    assert_eq!(at_corners(textured, textured.mesh.uvs(0)), [[0.0, 1.0], [1.0, 1.0], [1.0, 0.75]]);
    assert!(textured.material.base_color.map.is_some() && plain.material.base_color.map.is_none());
    assert!(loaded.warnings.concat().contains("lost.png"));
}

#[test]
fn without_faces_there_are_lines_or_points() {
    let lines =
        read("a.ply", on_square("element edge 2\nproperty int vertex1\nproperty int vertex2", "0 2\n1 3"));
    assert_eq!(
        (parts(&lines)[0].mesh.topology(), parts(&lines)[0].mesh.indices()),
        (Topology::Lines, &[0, 2, 1, 3][..])
    );
    let header = format!(
        "element vertex 3\n{XYZ}\nproperty float nx\nproperty float ny\nproperty float nz\nelement face 0\n{INDICES}"
    );
    let points = read("a.ply", text(&header, "1 2 3 0 1 0\nnan nan nan 0 0 1\n4 5 6 nan 0 0"));
    let part = parts(&points)[0];
    assert_eq!(
        (part.mesh.topology(), corners(&points)),
        (Topology::Points, vec![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
    );
    assert_eq!(at_corners(part, part.mesh.normals()), [[0.0, 1.0, 0.0], [0.0; 3]]);
}

#[test]
fn damage_is_named() {
    let face = |rows| on_square(&format!("element face 1\n{INDICES}"), rows);
    let whole = binary(false, "\n", 2);
    let messages = [
        error("a.ply", face("3 0 1 4")),
        error("a.ply", face("3 0 1 -1")),
        error("a.ply", face("3 0 1")),
        error("a.ply", face("4000000000 0 1 2")),
        error("a.ply", face("").replace("vertex 4", "vertex 4000000000")),
        error("a.ply", face("").replace("float z", "complex z")),
        error("a.ply", face("3 0 1 2").replace("float z", "float w")),
        error("a.ply", &whole[..whole.len() - 1]),
        error("a.ply", &whole[..30]),
        read("a.ply", face("3 0 1 2\n3 0 2 3")).warnings.concat(),
    ];
    insta::assert_snapshot!(messages.join("\n"), @r#"
    a.ply: line 14: there is no vertex 4: the file has 4
    a.ply: line 14: there is no vertex -1: the file has 4
    a.ply: line 14: a number is missing
    a.ply: line 14: the file does not hold a list of length 4000000000
    a.ply: the header announces 4000000000 rows of "vertex", but the file holds 4
    a.ply: line 6: "complex" is not a type of PLY
    a.ply: the vertices lack x, y or z
    a.ply: the header announces 6 rows of "vertex", but the file holds 5
    a.ply: line 2: "binary_little_endia" is not a format of PLY
    the file goes on after the rows that its header announces
    "#);
}
