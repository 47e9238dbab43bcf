//! What version 0.1.0 wrote opens whole.

use rastrum::job::{Row, Status};
use serde_json::Value;

use super::Desk;
use super::batch::rows;

const PINHOLE: &str = include_str!("../../../../fixtures/stored/transforms-v1.json");
const PARALLEL: &str = include_str!("../../../../fixtures/stored/transforms-v1-parallel.json");
const REPORT: &str = include_str!("../../../../fixtures/stored/report-v1.jsonl");

/// Each list, and the flags that wrote it.
const LISTS: [(&str, &str, &str); 2] = [
    (PINHOLE, "--frames 2 --turntable 2 --near 0.5", "-o set/r.png --depth set/d.png"),
    (PARALLEL, "--views 2 --orthographic 3", "--depth set/d.npy"),
];

/// Every key of `old` is in `new`, with its value.
#[track_caller]
fn assert_holds(new: &Value, old: &Value) {
    match old {
        Value::Object(keys) => keys.iter().for_each(|(key, value)| assert_holds(&new[key], value)),
        Value::Array(values) => {
            values.iter().enumerate().for_each(|(at, value)| assert_holds(&new[at], value))
        }
        Value::Number(number) => assert!((new.as_f64().unwrap() - number.as_f64().unwrap()).abs() < 1e-9),
        _ => assert_eq!(new, old),
    }
}

#[test]
fn every_value_of_a_stored_list_is_read() {
    for (list, _, outputs) in LISTS {
        let desk = Desk::new();
        desk.write("old.json", list);
        desk.run(&format!("render models/arm.gltf --cameras old.json {outputs}"));
        assert_holds(&desk.json("set/transforms.json"), &desk.json("old.json"));
    }
}

#[test]
fn a_series_replaces_the_list_that_it_stored_and_no_other() {
    for (list, views, outputs) in LISTS {
        let desk = Desk::new();
        desk.write("set/transforms.json", list);
        desk.run(&format!("render models/arm.gltf --size 8 {views} -o set/other.png"));
        assert_eq!(desk.read("set/transforms.json"), list.as_bytes());
        desk.run(&format!("render models/arm.gltf --size 8 {views} {outputs}"));
        assert_eq!(desk.json("set/transforms.json")["w"], 8);
    }
}

#[test]
fn every_value_of_a_stored_report_is_read() {
    let parsed: Vec<Row> = REPORT.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(parsed.iter().filter(|row| row.status == Status::Failed).count(), 1);
    for (row, line) in parsed.iter().zip(REPORT.lines()) {
        assert_eq!(serde_json::to_string(row).unwrap(), line);
    }
}

#[test]
fn a_batch_goes_on_from_a_stored_report() {
    let desk = Desk::new();
    desk.write("out/report.jsonl", REPORT);
    desk.run("batch models/mirror.gltf --out-dir out --size 8");
    assert!(desk.read("out/report.jsonl").starts_with(REPORT.as_bytes()));

    desk.write("out/arm.gltf.png", "an old picture");
    desk.write("out/quad.gltf.png", "an old picture");
    desk.write("models/quad.gltf", "no longer a model");
    desk.fails(1, "batch models/arm.gltf models/quad.gltf --out-dir out --size 8", "1 rendered");
    assert_eq!(desk.picture("out/arm.gltf.png").width(), 8);
    assert_eq!(desk.list("out"), ["arm.gltf.png", "mirror.gltf.png", "report.jsonl"]);
    assert_eq!(rows(&desk, "out").len(), 5);
}
