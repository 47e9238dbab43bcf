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
