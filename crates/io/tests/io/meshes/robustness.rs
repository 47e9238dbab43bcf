use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rastrum_io::Format;

use super::*;

const TEXTS: &[&str] = &[
    "obj/quad.obj",
    "obj/l-shape.obj",
    "stl/two-solids.stl",
    "ply/colored-square.ply",
    "ply/strips.ply",
    "off/house.off",
    "collada/signs.dae",
    "urdf/arm.urdf",
    #[cfg(feature = "fbx")]
    "fbx/flag.fbx",
];
const LIBRARY: &str = "obj/quad materials.mtl";

/// A text as different editors and systems save it.
fn saved_otherwise(text: &str) -> [Vec<u8>; 7] {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n\t").replace(" 0", "\t 0").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

fn summary(loaded: &Loaded) -> String {
    format!("{:?} {:?} {:?}", corners(loaded), loaded.model, loaded.warnings)
}

/// Reads the quad with another library in place of its own.
fn with_library(library: &[u8]) -> Result<Loaded, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("quad materials.mtl"), library).unwrap();
    let path = folder.path().join("quad.obj");
    std::fs::copy(fixture_path("obj/quad.obj"), &path).unwrap();
    rastrum_io::load(path, &LoadOptions { asset_root: Some(fixture_path("obj")), ..LoadOptions::default() })
}

#[test]
fn the_way_a_text_was_saved_makes_no_difference() {
    for name in TEXTS {
        let clean = summary(&read(name, fixture_text(name)));
        for bytes in saved_otherwise(&fixture_text(name)) {
            assert_eq!(summary(&read(name, bytes)), clean, "{name}");
        }
    }
    for library in saved_otherwise(&fixture_text(LIBRARY)) {
        assert_eq!(summary(&with_library(&library).unwrap()), summary(&fixture("obj/quad.obj")));
    }
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    let exact = [
        [512_345.001, 5_412_345.002, 10.0],
        [512_346.003, 5_412_345.004, 10.0],
        [512_345.005, 5_412_347.006, 11.0],
    ];
    let rows = |keyword| exact.map(|[x, y, z]| format!("{keyword} {x} {y} {z}\n")).concat();
    let header =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z";
    let files = [
        ("a.obj", rows("v") + "v 0 0 0\nf 1 2 3"),
        (
            "a.stl",
            format!("solid\nfacet normal 0 0 0\nouter loop\n{}endloop\nendfacet\nendsolid", rows("vertex")),
        ),
        ("a.off", format!("OFF 3 1 0\n{}3 0 1 2", rows(""))),
        ("a.ply", format!("{header}\nend_header\n{}", rows(""))),
    ];
    for (name, text) in files {
        let read = corners(&read(name, text)).concat();
        assert!(
            read.len() == 9 && read.iter().zip(exact.concat()).all(|(a, b)| (a - b).abs() < 1e-6),
            "{name}"
        );
    }
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let binaries = [
        ("a.stl", stl::binary("solid", 2)),
        ("a.ply", ply::binary(false, "\n", 3)),
        ("a.ply", ply::binary(true, "\r\n", 3)),
        ("a.3mf", three_mf::archive(&three_mf::tiles())),
    ];
    TEXTS.iter().map(|&name| (name, fixture_text(name).into())).chain(binaries).collect()
}

#[test]
fn the_content_gives_the_format() {
    for (name, bytes) in samples() {
        assert_eq!(Format::from_content(&bytes), Format::from_path(name), "{name}");
    }
}

#[test]
fn meshes_count_against_the_memory_limit() {
    for (name, bytes) in samples() {
        let limits = Limits { memory: bytes.len() as u64 + 40, ..Limits::default() };
        let error =
            rastrum_io::load_bytes(&bytes, None, name, &LoadOptions { limits, ..LoadOptions::default() })
                .unwrap_err();
        assert!(matches!(error.cause, Cause::Memory(_)), "{error}");
    }
}

/// Whatever is read can be posed and shaded, and whatever is not gets one plain line that names it.
fn check(name: &str, outcome: Result<Loaded, LoadError>) {
    match outcome {
        Ok(loaded) => {
            loaded.model.pose(&Pose::default()).unwrap();
            loaded.model.pose(&Pose::at(0.5)).unwrap();
            parts(&loaded).iter().for_each(|part| part.material.validate().unwrap());
        }
        Err(error) => {
            assert!(error.to_string().contains(name) && !error.to_string().contains(char::is_control))
        }
    }
}

#[test]
fn no_truncation_panics() {
    for (name, bytes) in samples() {
        (0..bytes.len()).for_each(|length| check(name, try_read(name, &bytes[..length])));
    }
}

/// Where to cut, how many bytes, and what goes in their place.
type Edit = (Index, usize, Vec<u8>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let words = [
        "",
        " ",
        "\n",
        "\\\n",
        "/",
        "-",
        "#",
        "0",
        "-1",
        "nan",
        "1e39",
        "4294967295",
        "99999999999999999999",
        " -s ",
        "é",
        "<",
        "/>",
        "\"",
        "&",
        "7",
    ];
    let insertion =
        prop_oneof![select(words.to_vec()).prop_map(Vec::from), prop::collection::vec(any::<u8>(), 1..5)];
    prop::collection::vec((any::<Index>(), 0..5_usize, insertion), 1..4)
}

fn edited(mut bytes: Vec<u8>, edits: Vec<Edit>) -> Vec<u8> {
    for (place, length, insertion) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), insertion);
    }
    bytes
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
fn no_damaged_model_panics() {
    proptest!(seeded(10_000), |((name, bytes) in select(samples()), edits in edits())| {
        check(name, try_read(name, edited(bytes, edits)));
    });
}

/// Damage to an archive seldom gets past its checksums, so the parts are damaged before they are packed.
#[test]
fn no_damaged_part_of_a_3mf_file_panics() {
    let packages = vec![three_mf::tiles(), slicers::bambu(), slicers::prusa(), slicers::cura()];
    proptest!(seeded(3000), |(mut parts in select(packages), which in any::<Index>(), edits in edits())| {
        let part = which.index(parts.len());
        parts[part].1 = edited(parts[part].1.clone(), edits);
        check("a.3mf", try_read("a.3mf", three_mf::archive(&parts)));
    });
}

#[test]
fn a_damaged_library_never_stops_its_model() {
    proptest!(seeded(400), |(edits in edits())| {
        check("quad.obj", Ok(with_library(&edited(fixture_text(LIBRARY).into(), edits)).unwrap()));
    });
}
