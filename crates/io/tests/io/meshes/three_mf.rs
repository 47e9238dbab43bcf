use std::io::{Cursor, Write};
use std::sync::Arc;

use image::{ImageFormat, RgbaImage};
use rastrum_shading::AlphaMode;
use rastrum_texture::Wrap;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const TILES: &str = "3mf/tiles.model";
pub const ROOT: &str = "3D/3dmodel.model";

/// The parts of a package, by their names.
pub type Parts = Vec<(&'static str, Vec<u8>)>;

pub fn archive(parts: &Parts) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The fixture, with an image whose left half is red and whose right half is clear.
pub fn tiles() -> Parts {
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 0, 0, 0])
        .unwrap()
        .write_to(&mut png, ImageFormat::Png)
        .unwrap();
    let relationships = r#"<Relationships><Relationship Target="/3D/Tiles.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    vec![
        ("3D/tiles.model", fixture_text(TILES).into()),
        ("3D/Textures/Half clear.png", png.into_inner()),
        ("_rels/.rels", relationships.into()),
    ]
}

#[test]
fn components_place_one_mesh_many_times() {
    let loaded = read("a.3mf", archive(&tiles()));
    let mut boxes = boxes(&loaded, &Pose::default());
    boxes.dedup();
    assert_eq!(boxes, [[[0.0, 0.0, 5.0], [4.0, 4.0, 5.0]], [[6.0, 0.0, 5.0], [10.0, 4.0, 5.0]]]);
    assert_eq!(names(&loaded), ["pair", "tile", "tile"]);
    assert_eq!(loaded.model.shapes.len(), 1);
    assert_eq!((loaded.model.up, loaded.model.unit), (Axis::Z, Some(0.01)));
}

#[test]
fn each_kind_of_property_gives_its_colours() {
    let loaded = read("a.3mf", archive(&tiles()));
    let [inherited, colored, mist, layered] = parts(&loaded)[..] else { panic!("not four parts") };
    assert_eq!(codes(&inherited.material), [255, 0, 0, 255]);
    assert_eq!((codes(&mist.material), mist.material.alpha_mode), ([0, 0, 255, 51], AlphaMode::Blend));

    let corners = [[0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
    assert_eq!(at_corners(colored, colored.mesh.colors()), [corners, [[0.75, 0.0, 0.25, 1.0]; 3]].concat());
    assert_eq!(colored.mesh.primitive_numbers().unwrap(), [1, 4]);

    let map = color_map(&layered.material);
    assert_eq!(map.texture.level(0).into_raw(), [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    assert_eq!(map.sampler.wrap, [Wrap::Mirror, Wrap::Repeat]);
    assert_eq!(at_corners(layered, layered.mesh.uvs(0)), [[0.0, 1.0], [1.0, 0.75], [0.0, 1.0]]);
}

#[test]
fn a_missing_image_leaves_the_colour_under_it() {
    let loaded = read("a.3mf", archive(&vec![(ROOT, fixture_text(TILES).into())]));
    assert_eq!(codes(&parts(&loaded)[3].material), [0, 0, 255, 255]);
    assert!(loaded.warnings[0].contains("half clear.png"), "{:?}", loaded.warnings);
}

#[test]
fn objects_of_other_parts_keep_their_own_properties() {
    let root = r##"<model><resources><basematerials id="1"><base displaycolor="#123456"/></basematerials></resources>
        <build><item objectid="8" p:path="/3D/Objects/a.model"/><item objectid="7" p:path="/3D/Objects/a.model"/></build></model>"##;
    let loaded = read(
        "a.3mf",
        archive(&vec![(ROOT, root.into()), ("3D/Objects/a.model", fixture_text(TILES).into())]),
    );
    let [in_pair, alone] = [0, 1].map(|shape| &loaded.model.shapes[shape].parts[0]);
    assert_eq!(codes(&in_pair.material), [255, 0, 0, 255]);
    assert_eq!(*alone.material, rastrum_io::default_material(false));
    assert!(Arc::ptr_eq(&in_pair.mesh, &alone.mesh));
}

#[test]
fn errors_name_the_cause_and_the_part() {
    for (old, new, cause) in [
        ("v3=\"2\"/>", "v3=\"3\"/>", "object 7: there is no vertex 3: the mesh has 3"),
        ("x=\"4\"", "x=\"four\"", "line 13: \"four\" is not a number"),
        ("p3=\"2\"", "p3=\"9\"", "object 7: there is no property 9 in the group 2"),
        ("<component objectid=\"7\"/>", "<component objectid=\"8\"/>", "object 8 is a component of itself"),
        ("<item objectid=\"8\"", "<item objectid=\"9\"", "there is no object 9"),
        ("centimeter", "cubit", "line 2: \"cubit\" is not a unit"),
    ] {
        let bytes = archive(&vec![(ROOT, changed(TILES, old, new).into())]);
        assert_eq!(error("a.3mf", bytes), format!("a.3mf: 3d/3dmodel.model: {cause}"));
    }
    let entities = changed(TILES, "<model ", "<!DOCTYPE a [<!ENTITY b \"c\">]><model ");
    assert!(error("a.3mf", archive(&vec![(ROOT, entities.into())])).contains("it declares XML entities"));
    assert!(error("a.3mf", "solid").contains("it is not a whole zip archive"));
}

#[test]
fn files_that_grow_far_beyond_their_size_are_refused() {
    let padded = archive(&vec![(ROOT, format!("<model>{}</model>", " ".repeat(8 << 20)).into())]);
    assert!(matches!(cause_within_64_mib("a.3mf", &padded), Cause::Expansion(_)));

    // Both headers say how large the part is, and it gets no more room if they lie.
    let mut lying = padded;
    let size = ((8 << 20) + "<model></model>".len() as u32).to_le_bytes();
    while let Some(at) = lying.windows(4).position(|bytes| bytes == size) {
        lying[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    assert!(matches!(cause_within_64_mib("a.3mf", lying), Cause::Invalid(_)));

    let twice = |id: u32| format!("<component objectid=\"{}\"/>", id + 1).repeat(2);
    let objects: String = (0..60)
        .map(|id| format!("<object id=\"{id}\"><components>{}</components></object>", twice(id)))
        .collect();
    let doubling = format!(
        "<model><resources>{objects}<object id=\"60\"/></resources><build><item objectid=\"0\"/></build></model>"
    );
    assert!(matches!(
        cause_within_64_mib("a.3mf", archive(&vec![(ROOT, doubling.into())])),
        Cause::Expansion(_)
    ));
}
