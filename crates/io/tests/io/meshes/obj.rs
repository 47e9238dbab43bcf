use std::fmt::Write;

use rastrum_geometry::Topology;
use rastrum_math::Rgb;

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

#[test]
fn a_concave_face_keeps_its_notch() {
    let loaded = fixture("obj/l-shape.obj");
    let areas = areas(&loaded);
    assert!(areas.len() == 4 && areas.iter().all(|&area| area >= 0.0));
    assert_eq!(areas.iter().sum::<f64>(), 3.0);
    assert_eq!(*material(&loaded), Material { double_sided: true, ..Material::default() });
    assert!(parts(&loaded)[0].mesh.normals().is_none() && loaded.warnings.is_empty());
}

#[test]
fn the_top_left_of_a_quad_shows_the_top_left_of_its_image() {
    let loaded = fixture("obj/quad.obj");
    let wall = &parts(&loaded)[0].mesh;
    for (position, uv) in wall.positions().iter().zip(wall.uvs(0).unwrap()) {
        assert_eq!([uv.x, uv.y], [(1.0 + position.x) / 2.0, (1.0 - position.y) / 2.0]);
    }
    assert_eq!(
        mtl::image(&material(&loaded).base_color.map).texture.level(0)[(0, 0)].0,
        [1.0, 0.0, 0.0, 1.0]
    );
    assert_eq!(loaded.files_read.len(), 3);
}

#[test]
fn each_object_or_else_each_group_is_a_node() {
    let loaded = fixture("obj/quad.obj");
    let scene = loaded.model.pose(&Pose::default()).unwrap();
    let drawn: Vec<_> = scene
        .objects
        .iter()
        .map(|object| (object.id, object.mesh.topology(), object.mesh.primitive_count()))
        .collect();
    assert_eq!(drawn, [(1, Topology::Triangles, 2), (2, Topology::Triangles, 1), (2, Topology::Lines, 2)]);
    assert_eq!(names(&loaded), ["wall", "roof"]);
    let groups = format!("{TRIANGLE}g empty\ng a #1\nf 1 2 3\ng 屋根\nf 1 2 3\ng a #1\nf 3 2 1\n");
    assert_eq!(
        (names(&read("a.obj", &groups)), areas(&read("a.obj", &groups))),
        (vec!["a #1", "屋根"], vec![0.5, -0.5, 0.5])
    );
    assert_eq!(names(&read("a.obj", format!("o whole\n{groups}"))), ["whole"]);
}

#[test]
fn every_spelling_of_a_face_is_read() {
    let faces = [
        "1 2 3",
        "-3 -2 -1",
        "+1/ 2// 3 # top",
        "1/1/1 2/1/1 3/1/1",
        "1/0/0 2/0/0 3/0/0",
        "1 \\\r\n 2\\\n3",
        "1 2\nf 1 2 3",
    ];
    for face in faces {
        assert_eq!(areas(&read("a.obj", format!("# C:\\\n{TRIANGLE}f {face}"))), [0.5], "{face}");
    }
    assert_eq!(
        areas(&read("a.obj", "f 1 2 3\nv 0 0 0 0.5\nv +.5e1 0. -0\nv 0 1,5 0\nvn -1.#IND00 0 -nan(ind)")),
        [3.75]
    );
}

#[test]
fn corners_share_a_vertex_only_if_all_their_indices_agree() {
    let loaded = read(
        "a.obj",
        format!("{TRIANGLE}vt 0.25\nvt 0.5 1 0\nvn 0 1 0\nf 1/1 2/1 3/1\nf 1/2 2/1 3/1/1\nf 1/2 2/1 3/1"),
    );
    let part = parts(&loaded)[0];
    assert_eq!(part.mesh.triangles(), [[0, 1, 2], [3, 1, 4], [3, 1, 2]]);
    assert_eq!(at_corners(part, part.mesh.uvs(0))[2..4], [[0.25, 1.0], [0.5, 0.0]]);
    assert_eq!(at_corners(part, part.mesh.normals())[4..6], [[0.0; 3], [0.0, 1.0, 0.0]]);
}

#[test]
fn smoothing_groups_reach_across_materials() {
    let hinge = |first, second| {
        let loaded = read(
            "a.obj",
            format!("{TRIANGLE}v 0 0 1\ns {first}\nf 1 2 3\nusemtl other\ns {second}\nf 1 3 4"),
        );
        parts(&loaded)
            .iter()
            .map(|part| part.mesh.normals().map(|normals| normals[0].into()))
            .collect::<Vec<Option<[f32; 3]>>>()
    };
    assert_eq!(hinge("1", "on"), [Some([0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()]); 2]);
    assert_eq!(hinge("1", "2"), [Some([0.0, 0.0, 1.0]), Some([1.0, 0.0, 0.0])]);
    assert_eq!(hinge("off", "0"), [None, None]);
}

#[test]
fn vertices_alone_are_a_point_cloud_with_linear_colours() {
    for (full, half) in [("1", "0.501961"), ("255", "128")] {
        let loaded =
            read("a.obj", format!("v 0 0 0\nv 1 0 0 {full} {half} 0\nv 2 0 0\nvn 0 0 1\nvn 0 1 0\nvn 1 0 0"));
        let part = parts(&loaded)[0];
        assert_eq!((part.mesh.topology(), part.material.base_color.factor), (Topology::Points, Rgb::WHITE));
        assert_eq!(
            at_corners(part, part.mesh.colors()),
            [[1.0; 4], [1.0, rastrum_math::srgb8_to_linear(128), 0.0, 1.0], [1.0; 4]]
        );
        assert_eq!(at_corners(part, part.mesh.normals())[2], [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_file_of_many_chunks_keeps_its_order() {
    let mut text = String::new();
    for index in 0..20_000 {
        let face =
            if index % 2 == 0 { "-3 \\\n-2 \\\n-1".into() } else { format!("{} -2 -1", 3 * index + 1) };
        let object = if index % 7000 == 0 { "o next\n" } else { "" };
        write!(text, "{object}v 0 0 0\nv {index} 0 0\nv 0 2 0\nf {face}\n").unwrap();
    }
    let loaded = read("a.obj", &text);
    assert!(areas(&loaded).into_iter().eq((0..20_000).map(f64::from)));
    assert_eq!(loaded.model.nodes.len(), 3);
    assert_eq!(error("a.obj", text + "v 1 2"), "a.obj: line 100004: a number is missing");
}

#[test]
fn unknown_statements_are_named_once() {
    let loaded = read("a.obj", format!("{TRIANGLE}surf 0 1 0 1\nsurf 0 2 0 2\nf 1 2 3"));
    assert_eq!(loaded.warnings, ["statements that start with \"surf\" are left out"]);
}

#[test]
fn a_face_has_a_limit_on_its_corners() {
    let face = |corners| format!("{TRIANGLE}f{}", " 1".repeat(corners));
    assert_eq!(areas(&read("a.obj", face(16384))).len(), 16382);
    assert_eq!(
        error("a.obj", face(16385)),
        "a.obj: line 4: a face has 16385 corners, and the limit is 16384"
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let faults = [
        "f 1 2 4",
        "f 0 1 2",
        "f -4 1 2",
        "vt 0 0\nf 1/2 2/1 3/1",
        "f 1 2 3.5",
        "f 1 2",
        "v 1;2;3",
        "f 1 2 99999999999999999999",
    ];
    insta::assert_snapshot!(faults.map(|fault| error("a.obj", format!("{TRIANGLE}{fault}"))).join("\n"), @r#"
    a.obj: line 4: there is no vertex 4: the file has 3
    a.obj: line 4: there is no vertex 0: the file has 3
    a.obj: line 4: there is no vertex -4: the file has 3
    a.obj: line 5: there is no texture coordinate 2: the file has 1
    a.obj: line 4: "3.5" is not the index of a vertex
    a.obj: line 4: the file ends within an element
    a.obj: line 4: "1;2;3" is not a number
    a.obj: line 4: "99999999999999999999" is not the index of a vertex
    "#);
}
