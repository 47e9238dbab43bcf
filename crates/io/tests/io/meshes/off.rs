use rastrum_shading::AlphaMode;

use super::*;

const TRIANGLE: &str = "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

#[test]
fn faces_have_their_own_colours() {
    let loaded = fixture("off/house.off");
    let [faces, ridge] = parts(&loaded)[..] else { panic!("not two parts") };
    let colors = at_corners(faces, faces.mesh.colors());
    assert_eq!(colors, [&[[1.0, 0.0, 0.0, 1.0]; 6][..], &[[0.0, 0.0, 1.0, 0.2]; 3]].concat());
    assert_eq!(faces.material.alpha_mode, AlphaMode::Blend);
    assert_eq!(corners(&loaded)[9..], [[1.0, 2.0, 0.0], [1.0, 2.0, -1.0]]);
    assert!(ridge.mesh.colors().is_none());
    assert_eq!(loaded.model.up, Axis::Y);
}

#[test]
fn the_header_may_be_glued_split_or_missing() {
    for header in
        ["OFF\n3 1 0", "OFF3 1 0", "OFF 3 1", "3 1 3", "# note\nOFF # another\n\n3\t1 0", "nOFF\n3\n3 1 0"]
    {
        assert_eq!(areas(&read("a.off", format!("{header}\n{TRIANGLE}"))), [0.5], "{header}");
    }
}

#[test]
fn the_keyword_says_what_a_vertex_has() {
    let rows =
        ["0 0 0", "4 0 0", "0 4 0"].map(|position| format!("{position} 2  0 0 1  0 1 0 1  0.25 0.25\n"));
    let loaded = read("a.off", format!("STCN4OFF 3 1 0\n{}3 0 1 2 1 0 0", rows.concat()));
    let part = parts(&loaded)[0];
    assert_eq!(areas(&loaded), [2.0]);
    assert_eq!(at_corners(part, part.mesh.normals()), [[0.0, 0.0, 1.0]; 3]);
    assert_eq!(at_corners(part, part.mesh.colors()), [[0.0, 1.0, 0.0, 1.0]; 3]);
    assert_eq!(at_corners(part, part.mesh.uvs(0)), [[0.25, 0.75]; 3]);
}

#[test]
fn a_file_without_faces_is_a_cloud() {
    assert_eq!(corners(&read("a.off", "OFF 2 0 0\n1 2 3\nnan 0 0")), [[1.0, 2.0, 3.0]]);
}

#[test]
fn errors_name_the_cause() {
    for (text, cause) in [
        (format!("OFF 3 2 0\n{TRIANGLE}"), "the header announces 2 faces, but the file holds 1"),
        (
            "OFF 4000000000 0 0\n0 0 0".into(),
            "the header announces 4000000000 vertices, but the file holds 1",
        ),
        ("OFF 1 1 0\n0 0 0\n3 0 0 5".into(), "line 3: there is no vertex 5: the mesh has 1"),
        ("OFF 1 1 0\n0 0 0\n3 0 0 -1".into(), "line 3: \"-1\" is not a count or an index"),
        ("OFF 1 1 0\n0 0 0\n99999 0".into(), "line 3: a face has 99999 corners, and the limit is 16384"),
        ("OFF BINARY\n".into(), "binary OFF is not supported; save it as text"),
    ] {
        assert_eq!(error("a.off", text), format!("a.off: {cause}"));
    }
}
