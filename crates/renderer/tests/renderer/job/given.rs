//! Options from a program's own types.

use rastrum::job::{Bytes, Flags, Given, MapSource, Options};
use rastrum::scene::Choice;

fn numbers(values: &[f64]) -> Given {
    Given::List(values.iter().copied().map(Given::Number).collect())
}

fn with(name: &str, given: Given) -> Result<Options, String> {
    let mut options = Options::default();
    options.give(name, &given).map_err(|error| error.to_string())?;
    Ok(options)
}

#[test]
fn typed_values_mean_what_their_text_does() {
    let rows = [[0.0, 1.0, 0.0, 2.0], [1.0, 0.0, 0.0, 3.0], [0.0, 0.0, -1.0, 4.0]];
    let light = vec!["point".into(), numbers(&[0.0, 3.0, -1.0]), "#ff8000".into()];
    for (name, given, text) in [
        ("fov", Given::Number(0.1), "0.1"),
        ("exposure", Given::Number(0.3), "0.3"),
        ("seed", Given::Number(4294967295.0), "4294967295"),
        ("size", Given::Number(64.0), "64x64"),
        ("size", numbers(&[64.0, 48.0]), "64x48"),
        ("eye", numbers(&[-1.0, 2.5, 3.0]), "-1,2.5,3"),
        ("kd", Given::Number(0.5), "0.5,0.5,0.5"),
        ("pose", Given::List(rows.iter().map(|row| numbers(row)).collect()), "0,1,0,2,1,0,0,3,0,0,-1,4"),
        ("shadows", Given::Bool(true), "on"),
        ("shadows", Given::Bool(false), "off"),
        ("environment", Given::Path("sky.hdr".into()), "sky.hdr"),
        ("light", Given::List(light), "point:0,3,-1:#ff8000"),
    ] {
        let typed = with(name, given).unwrap();
        let written = with(name, text.into()).unwrap();
        assert_eq!(format!("{typed:?}"), format!("{written:?}"));
    }
}

#[test]
fn a_type_settles_what_text_leaves_open() {
    assert_eq!(with("camera", Given::Number(2.0)).unwrap().camera, Some(Choice::Index(2)));
    assert_eq!(with("max_memory", Given::Number(4096.0)).unwrap().max_memory, Some(Bytes(4096)));
    assert_eq!(
        with("kd_map", Given::Path("wood".into())).unwrap().kd_map,
        Some(MapSource::File("wood".into()))
    );
}

#[test]
fn a_wrong_value_is_quoted_briefly() {
    for (name, given, start) in [
        ("seed", Given::Number(1.5), "seed cannot be 1.5: expected a whole number"),
        ("seed", Given::Number(-1.0), "seed cannot be -1: expected a whole number"),
        ("seed", Given::Number(4294967296.0), "seed cannot be 4294967296: expected a whole number"),
        ("eye", numbers(&[1.0, f64::NAN, 1e300]), "eye cannot be (1, NaN, 1e300): expected 3 finite"),
        ("fov", Given::Bool(true), "fov cannot be true: expected a finite number"),
        ("aa", Given::Number(4.0), "aa cannot be 4: expected one of none"),
        ("background", numbers(&[0.5; 10_000]), "background cannot be (0.5, 0.5,"),
        ("aa", "é".repeat(10_000).as_str().into(), "aa cannot be \"éé"),
    ] {
        let message = with(name, given).unwrap_err();
        assert!(message.starts_with(start), "{message}");
        assert!(message.chars().count() < 400);
    }
}
