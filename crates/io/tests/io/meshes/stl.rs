use rastrum_math::Axis;

use super::*;

const CORNERS: [[f64; 3]; 6] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 3.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];

/// The triangles of the text fixture, with a wrong normal each.
pub fn binary(header: &str, announced: u32) -> Vec<u8> {
    let facets = CORNERS.chunks(3).flat_map(|corners| {
        let numbers = [0.0, 7.0, f64::NAN].into_iter().chain(corners.as_flattened().iter().copied());
        numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0; 2])
    });
    format!("{header:80}").bytes().chain(announced.to_le_bytes()).chain(facets).collect()
}

#[test]
fn solids_load_without_a_name_and_in_capitals() {
    let loaded = fixture("stl/two-solids.stl");
    assert_eq!((corners(&loaded), names(&loaded)), (CORNERS.into(), vec!["", "Second Part"]));
    assert!(loaded.warnings.is_empty());
}

#[test]
fn a_binary_file_may_start_with_solid() {
    for header in ["", "solid part", "solid part\nfacet normal 0 0 1"] {
        let loaded = read("a.stl", binary(header, 2));
        assert_eq!((corners(&loaded), loaded.warnings.len()), (CORNERS.into(), 0));
    }
    let padded = [binary("solid part", 2), vec![0; 7]].concat();
    assert_eq!(corners(&read("a.stl", padded)), CORNERS);
    let uncounted = read("a.stl", binary("solid part", 0));
    assert_eq!((corners(&uncounted), uncounted.warnings.len()), (CORNERS.into(), 1));
}

#[test]
fn it_stands_on_z_and_is_flat_whatever_normals_it_stores() {
    for loaded in [fixture("stl/two-solids.stl"), read("a.stl", binary("", 2))] {
        assert_eq!(loaded.model.up, Axis::Z);
        assert!(
            parts(&loaded).iter().all(|part| part.mesh.normals().is_none() && part.material.double_sided)
        );
    }
}

#[test]
fn a_file_of_many_chunks_keeps_its_solids() {
    let facet = |x| {
        format!(
            "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex {x} 0 0\nvertex 0 2 0\nendloop\nendfacet\n"
        )
    };
    let solid = |first: u32| {
        format!("solid {first}\n{}endsolid\n", (first..first + 3000).map(facet).collect::<String>())
    };
    let loaded = read("a.stl", [0, 3000].map(solid).concat());
    assert!(areas(&loaded).into_iter().eq((0..6000).map(f64::from)));
    assert_eq!((names(&loaded), parts(&loaded)[0].mesh.primitive_count()), (vec!["0", "3000"], 3000));
}

#[test]
fn damage_is_named() {
    let text = fixture_text("stl/two-solids.stl");
    let messages = [
        error("a.stl", binary("solid part", u32::MAX)),
        error("a.stl", &binary("solid part", 2)[..150]),
        error("a.stl", [0; 20]),
        error("a.stl", &text[..text.find("vertex 0 0 3").unwrap()]),
        error("a.stl", text.replace("vertex 1 0 0", "")),
        error("a.stl", "<html>Not found</html>"),
        read("a.stl", &text[..text.find("ENDSOLID").unwrap()]).warnings.concat(),
    ];
    insta::assert_snapshot!(messages.join("\n"), @r#"
    a.stl: the header announces 4294967295 triangles, but the file holds 2
    a.stl: the header announces 2 triangles, but the file holds 1
    a.stl: the file ends within its header
    a.stl: line 6: a facet is cut short
    a.stl: line 7: a facet has 2 vertices, not 3
    a.stl: line 1: "<html>Not" is not a word of STL
    "endsolid" is missing, so the file may be cut short
    "#);
}

/// The sRGB colour of each facet of a binary file with these spare bytes, if it is not the default.
fn colors(header: &[u8], spares: &[u16]) -> Vec<Option<[u8; 3]>> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((spares.len() as u32).to_le_bytes());
    bytes.extend(spares.iter().flat_map(|spare| [0; 48].into_iter().chain(spare.to_le_bytes())));
    let loaded = read("a.stl", bytes);
    let part = parts(&loaded)[0];

    let code = |linear| (0..=255).find(|&code| rastrum_math::srgb8_to_linear(code) == linear).unwrap();
    let color = |facet: usize| {
        let vertex = part.mesh.colors().map_or([1.0; 3], |colors| colors[3 * facet + 2].xyz().into());
        let color = part.material.base_color.factor * rastrum_math::Rgb::from(vertex);
        (color != Material::default().base_color.factor).then(|| color.to_array().map(code))
    };
    (0..spares.len()).map(color).collect()
}

#[test]
fn colours_follow_the_convention_that_the_header_shows() {
    let [red, blue, whole] = [[255, 0, 0], [0, 132, 255], [1, 2, 3]].map(Some);
    assert_eq!(colors(b"COLOR=\x01\x02\x03\xff", &[0x001f, 0x7e00, 0x801f]), [red, blue, whole]);
    assert_eq!(colors(b"solid COLOR=\x01\x02\x03\xff", &[0, 0]), [whole; 2]);
    assert_eq!(colors(b"VisCAM", &[0xfc00, 0x821f, 0]), [red, blue, None]);
    assert_eq!(colors(b"VisCAM", &[0xfc00; 2]), [red; 2]);

    let meshlab = b"COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f";
    assert_eq!(colors(meshlab, &[0x801f, 0xfe00]), [red, blue]);
    assert_eq!(colors(meshlab, &[0, 0]), [None; 2]);
}

#[test]
fn junk_in_the_spare_bytes_is_no_colour() {
    for filler in [0, 0x2020, 0x1234, 0xcccc, 0xffff] {
        assert_eq!(colors(b"", &[filler; 2]), [None; 2]);
    }
    let noise: Vec<_> = (1..13_u16).map(|facet| facet.wrapping_mul(40503)).collect();
    assert_eq!(colors(b"", &noise), [None; 12]);
}
