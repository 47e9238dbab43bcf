//! The projects of slicers, in 3MF.

use super::three_mf::{Parts, ROOT, archive};
use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A mesh of triangles with these attributes, each of which has an area of 8.
fn mesh(triangles: &[&str]) -> String {
    let vertices = r#"<vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/><vertex x="0" y="4" z="0"/>"#;
    let triangles: String =
        triangles.iter().map(|more| format!(r#"<triangle v1="0" v2="1" v3="2" {more}/>"#)).collect();
    format!("<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>")
}

fn model(resources: &str, build: &str) -> Vec<u8> {
    format!("<model><resources>{resources}</resources><build>{build}</build></model>").into()
}

fn colors(parts: &Parts) -> Vec<[u8; 4]> {
    let scene = read("a.3mf", archive(parts)).model.pose(&Pose::default()).unwrap();
    scene.objects.iter().map(|object| codes(object.appearance.material().unwrap())).collect()
}

/// One mesh as a part, as a modifier and as a part in another filament, and all that again but not printed.
pub fn bambu() -> Parts {
    let components = r#"<component p:path="/3D/Objects/a.model" objectid="1"/>"#.repeat(3);
    let items = r#"<item objectid="2" printable="1"/><item objectid="2" printable="0"/>"#;
    let objects = r#"<config><object id="2"><metadata key="extruder" value="2"/>
        <part id="1" subtype="normal_part"><metadata key="extruder" value="0"/></part>
        <part id="1" subtype="modifier_part"/>
        <part id="1" subtype="normal_part"><metadata key="extruder" value="3"/></part></object></config>"#;
    vec![
        (ROOT, model(&format!(r#"<object id="2"><components>{components}</components></object>"#), items)),
        (
            "3D/Objects/a.model",
            model(&format!(r#"<object id="1" type="other">{}</object>"#, mesh(&[""])), ""),
        ),
        ("Metadata/model_settings.config", objects.into()),
        (
            "Metadata/project_settings.config",
            r##"{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}"##.into(),
        ),
    ]
}

/// A part, a support blocker, and a part in the second filament whose triangle has a `stroke`.
fn painted(stroke: &str) -> Parts {
    let mesh = mesh(&["", "", &format!("slic3rpe:mmu_segmentation=\"{stroke}\"")]);
    let objects = r#"<config><object id="1">
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="ModelPart"/></volume>
        <volume firstid="1" lastid="1"><metadata key="volume_type" value="SupportBlocker"/></volume>
        <volume firstid="2" lastid="2"><metadata key="extruder" value="2"/></volume></object></config>"#;
    let settings = "; extruder_colour = \"\";#00FF00;\"\"\n; filament_colour = #FF0000;#FFFFFF;#0000FF\n";
    vec![
        (ROOT, model(&format!(r#"<object id="1">{mesh}</object>"#), r#"<item objectid="1"/>"#)),
        ("Metadata/Slic3r_PE_model.config", objects.into()),
        ("Metadata/Slic3r_PE.config", settings.into()),
    ]
}

pub fn prusa() -> Parts {
    painted("00C1")
}

pub fn cura() -> Parts {
    let object = |id, key, value| {
        format!(
            r#"<object id="{id}">{}<metadatagroup><metadata name="cura:{key}">{value}</metadata></metadatagroup></object>"#,
            mesh(&[""])
        )
    };
    let objects = object(1, "extruder_nr", "1") + &object(2, "anti_overhang_mesh", "True");
    let material = |color| {
        format!("<fdmmaterial><metadata><color_code>{color}</color_code></metadata></fdmmaterial>").into()
    };
    vec![
        (ROOT, model(&objects, r#"<item objectid="1"/><item objectid="2"/>"#)),
        (
            "Cura/right.extruder.cfg",
            "[metadata]\nposition = 1\n[containers]\n4 = pla_blue_printer_0.4\n".into(),
        ),
        ("Cura/pla.xml.fdm_material", material("#ff0000")),
        ("Cura/pla_blue.xml.fdm_material", material("#0000ff")),
    ]
}

#[test]
fn only_printed_parts_show_and_each_has_its_filament() {
    assert_eq!(colors(&bambu()), [GREEN, BLUE]);
    assert_eq!(colors(&prusa()), [RED, BLUE, GREEN]);
    assert_eq!(colors(&cura()), [BLUE]);
}

#[test]
fn paint_cuts_a_triangle_into_pieces() {
    let blue = |stroke| {
        let loaded = read("a.3mf", archive(&painted(stroke)));
        let areas = areas(&loaded);
        assert!(areas.iter().all(|&area| area > 0.0) && areas.iter().sum::<f64>() == 16.0, "{stroke}");
        let part = parts(&loaded).into_iter().find(|part| codes(&part.material) == BLUE).unwrap();
        at_corners(part, Some(part.mesh.positions())).into_iter().map(|[x, y, _]| [x, y]).collect::<Vec<_>>()
    };
    assert_eq!(blue("0C"), [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]]);
    assert_eq!(blue("00C1"), [[2.0, 2.0], [0.0, 4.0], [0.0, 0.0]]);
    assert_eq!(blue("0C006"), [[4.0, 0.0], [2.0, 2.0], [2.0, 0.0]]);
    assert_eq!(blue("0000C3"), [[2.0, 0.0], [2.0, 2.0], [0.0, 2.0]]);
    assert!(error("a.3mf", archive(&painted("03"))).contains("the paint \"03\" is damaged"));
}
