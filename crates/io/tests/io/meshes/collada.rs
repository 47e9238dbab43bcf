use std::sync::Arc;

use rastrum_shading::AlphaMode;
use rastrum_texture::Wrap;

use super::*;

const SIGNS: &str = "collada/signs.dae";

fn signs(old: &str, new: &str) -> Loaded {
    read(SIGNS, changed(SIGNS, old, new))
}

/// The fixture's mesh alone, with other primitives. Corners 0 to 3 are a square, and 4 to 7 one inside it.
fn with_primitives(kind: &str, content: &str) -> Result<Loaded, LoadError> {
    let text = fixture_text(SIGNS);
    let mesh = &text[text.find("<library_geometries>").unwrap()..text.find("<polylist").unwrap()];
    let input = r##"<input semantic="VERTEX" source="#vertices" offset="0"/>"##;
    try_read(
        "a.dae",
        format!(
            "<COLLADA>{mesh}<{kind}>{input}{content}</{kind}></mesh></geometry></library_geometries></COLLADA>"
        ),
    )
}

#[test]
fn nodes_place_instances_and_skeletons_place_skins() {
    let loaded = fixture(SIGNS);
    let expected = [
        [[0.0, 0.0, 0.0], [4.0, 4.0, 0.0]],
        [[6.0, 0.0, 0.0], [10.0, 8.0, 0.0]],
        [[0.0, 0.0, 1.0], [4.0, 6.0, 1.0]],
    ];
    assert_eq!(boxes(&loaded, &Pose::default()), expected);
    assert_eq!(names(&loaded), ["plain", "sign", "turned", "sign", "bone", "flag"]);
    assert_eq!((loaded.model.up, loaded.model.unit), (Axis::Z, Some(0.0254)));
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);

    let [sign, flag] = parts(&loaded)[..] else { panic!("not two parts") };
    assert!(Arc::ptr_eq(&sign.mesh, &flag.mesh));
}

#[test]
fn a_skin_without_its_skeleton_stays_as_it_was_bound() {
    assert_eq!(boxes(&signs("sid=\"tip\"", ""), &Pose::default())[2], [[0.0, 0.0, 1.0], [4.0, 4.0, 1.0]]);
}

#[test]
fn a_node_may_look_at_a_point_or_be_skewed() {
    let placed = |step: &str| boxes(&signs("\"plain\">", &format!("\"plain\">{step}")), &Pose::default())[0];
    assert_eq!(placed("<lookat>1 0 0 1 1 0 0 0 1</lookat>"), [[1.0, 0.0, 0.0], [5.0, 0.0, 4.0]]);
    assert_eq!(placed("<skew>45 0 1 0 1 0 0</skew>"), [[0.0, 0.0, 0.0], [8.0, 4.0, 0.0]]);
}

#[test]
fn every_kind_of_polygon_covers_its_area_and_faces_one_way() {
    for (kind, content, area) in [
        ("triangles", "<p>0 1 2 0 2 3</p>", 16.0),
        ("polylist", "<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p>", 16.5),
        ("polygons", "<p>0 1 2 6 3</p><p>4 5 6</p>", 12.5),
        ("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 15.0),
        ("polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph>", 15.0),
        ("tristrips", "<p>0 1 3 2</p><p>4 5 7 6</p>", 17.0),
        ("trifans", "<p>0 1 2 <!-- a note -->3</p>", 16.0),
    ] {
        let areas = areas(&with_primitives(kind, content).unwrap());
        assert!(areas.iter().all(|&area| area >= 0.0), "{content}: {areas:?}");
        assert_eq!(areas.iter().sum::<f64>(), area, "{content}");
    }
    assert_eq!(
        corners(&with_primitives("linestrips", "<p>0 1 2</p>").unwrap()),
        corners(&with_primitives("lines", "<p>0 1 1 2</p>").unwrap())
    );
}

#[test]
fn a_wall_keeps_all_its_windows() {
    let square = |x: u32, y: u32, side: u32| [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let windows = (0..25).map(|index| square(1 + 2 * (index % 5), 1 + 2 * (index / 5), 1));
    let rings: Vec<_> = [square(0, 0, 11)].into_iter().chain(windows).collect();
    let numbers: String = rings.concat().iter().map(|[x, y]| format!("{x} {y} 0 ")).collect();
    let holes: String = (1..26)
        .map(|ring| format!("<h>{} {} {} {}</h>", 4 * ring, 4 * ring + 1, 4 * ring + 2, 4 * ring + 3))
        .collect();
    let text = format!(
        r##"<COLLADA><library_geometries><geometry id="wall"><mesh><source id="p"><float_array>{numbers}</float_array></source>
        <vertices><input semantic="POSITION" source="#p"/></vertices>
        <polygons><input semantic="VERTEX"/><ph><p>0 1 2 3</p>{holes}</ph></polygons>
        </mesh></geometry></library_geometries></COLLADA>"##
    );
    assert_eq!(areas(&read("a.dae", text)).iter().map(|area| area.abs()).sum::<f64>(), 121.0 - 25.0);
}

#[test]
fn materials_have_colours_and_textures() {
    let loaded = fixture(SIGNS);
    let [red, printed] = &loaded.model.materials[..] else { panic!("not two materials") };
    assert_eq!(
        (red.name.as_str(), codes(red), red.shininess.factor),
        ("red & glossy", [255, 153, 0, 255], 50.0)
    );
    assert_eq!(color_map(printed).sampler.wrap, [Wrap::Clamp, Wrap::Repeat]);

    let blender =
        signs("<asset>", "<asset><contributor><authoring_tool>Blender 3.6</authoring_tool></contributor>");
    assert_eq!(material(&blender).base_color.factor.g, 0.6);
}

#[test]
fn an_image_may_be_embedded_or_named_by_a_file_url() {
    let hex: String = std::fs::read(fixture_path("collada/quad.png"))
        .unwrap()
        .iter()
        .map(|byte| format!("{byte:02X}"))
        .collect();
    for image in [
        format!("<data>{hex}</data>"),
        "<init_from><ref>file:///C:/My%20maps/quad.png</ref></init_from>".into(),
    ] {
        let loaded = signs("<init_from>quad.png</init_from>", &image);
        assert!(loaded.model.materials[1].base_color.map.is_some(), "{:?}", loaded.warnings);
    }
    let outside = signs("quad.png", "../gltf/still-life.png");
    assert!(outside.warnings[0].contains("outside the model's folder"), "{:?}", outside.warnings);
}

#[test]
fn transparency_follows_its_mode_and_never_hides_a_surface() {
    for (mode, color, amount, opacity) in [
        ("A_ONE", "1 1 1 0.5", "0.5", 0.25),
        ("RGB_ZERO", "0.25 0.25 0.25 1", "1", 0.75),
        ("RGB_ZERO", "0 0 0 1", "1", 1.0),
        ("A_ZERO", "0 0 0 0.25", "1", 0.75),
        ("RGB_ONE", "0.5 0.5 0.5 1", "1", 0.5),
        ("A_ONE", "1 1 1 1", "0", 1.0),
    ] {
        let text = changed(SIGNS, "\"A_ONE\"><color>1 1 1 1", &format!("\"{mode}\"><color>{color}"));
        let material = material(&read("a.dae", text.replace("<float>1<", &format!("<float>{amount}<"))));
        assert!((material.opacity.factor - opacity).abs() < 1e-6, "{mode} {color} {amount}");
        assert_eq!(material.alpha_mode == AlphaMode::Blend, opacity < 1.0);
    }
}

#[test]
fn vertex_colours_show_unless_a_texture_does() {
    let source = r#"<source id="colors"><float_array>1 0 0 0 1 0 0 0 1 1 1 1</float_array></source><vertices id="vertices">"#;
    let loaded = signs(
        "<vertices id=\"vertices\">",
        &format!(r##"{source}<input semantic="COLOR" source="#colors"/>"##),
    );
    let [sign, flag] = parts(&loaded)[..] else { panic!("not two parts") };
    assert!(at_corners(sign, sign.mesh.colors()).contains(&[0.0, 1.0, 0.0, 1.0]));
    assert!(flag.mesh.colors().is_none());
}

#[test]
fn the_declared_encoding_counts() {
    let text = changed(SIGNS, "utf-8", "ISO-8859-1").replace("plain", "gr\u{fc}n");
    let latin: Vec<_> = text.chars().map(|character| character as u8).collect();
    assert_eq!(names(&read("a.dae", latin))[0], "gr\u{fc}n");
}

#[test]
fn errors_name_the_cause_and_the_line() {
    for (old, new, cause) in [
        ("2 2 3 3</p>", "2 2 9 3</p>", "line 37: there is no vertex 9: the mesh has 8"),
        ("<vcount>4<", "<vcount>5<", "line 37: 4 corners do not make up whole faces of a <polylist>"),
        ("10 0 0<", "10 0<", "line 59: <translate> needs 3 numbers, not \"10 0\""),
        (
            "<node id=\"sign\">",
            "<node id=\"sign\"><instance_node url=\"#sign\"/>",
            "holds an instance of itself",
        ),
        ("<skin source=\"#square\"", "<skin source=\"#bent\"", "its controllers form a cycle"),
        ("name=\"plain\"", "name=plain", "line 57: an attribute of <node> is malformed"),
        ("</COLLADA>", "", "the XML is cut short"),
        ("<COLLADA ", "<!DOCTYPE a [<!ENTITY b SYSTEM \"quad.obj\">]><COLLADA ", "it declares XML entities"),
        ("<asset>", &"<a>".repeat(20_000), "nested more than 10000 deep"),
    ] {
        let error = error("a.dae", changed(SIGNS, old, new));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn instances_that_double_without_end_are_refused() {
    let node = |level| {
        format!(
            "<node id=\"n{level}\">{}</node>",
            format!("<instance_node url=\"#n{}\"/>", level + 1).repeat(2)
        )
    };
    let nodes: String = (0..60).map(node).collect();
    let text = format!("<COLLADA><visual_scene>{nodes}</visual_scene></COLLADA>");
    assert!(matches!(cause_within_64_mib("a.dae", text), Cause::Expansion(_)));
}
