//! Many models, and resuming.

use std::process::Stdio;

use serde_json::Value;

use super::Desk;

pub fn rows(desk: &Desk, folder: &str) -> Vec<Value> {
    let report = String::from_utf8(desk.read(format!("{folder}/report.jsonl"))).unwrap();
    report.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn statuses(desk: &Desk, folder: &str) -> Vec<String> {
    rows(desk, folder).iter().map(|row| row["status"].as_str().unwrap().into()).collect()
}

#[test]
fn a_bad_file_costs_only_its_row_and_names_do_not_collide() {
    let desk = Desk::new();
    desk.write("in/a/m.gltf", desk.read("models/arm.gltf"));
    desk.write("in/b/m.gltf", desk.read("models/mirror.gltf"));
    desk.write("in/b/m.glb", "glTF, but only at first");
    desk.write("in/out/earlier.glb", desk.read("models/still-life.glb"));
    desk.fails(
        1,
        "batch in in/a/m.gltf in/gone.obj --out-dir in/out --size 24",
        "2 rendered, 0 unchanged, 2 failed",
    );
    assert_eq!(statuses(&desk, "in/out"), ["rendered", "failed", "rendered", "failed"]);
    assert!(rows(&desk, "in/out")[1]["error"].as_str().unwrap().contains("m.glb"));
    for folder in ["a", "b"] {
        let alone = desk.run(&format!("render in/{folder}/m.gltf --size 24 -o -")).stdout;
        assert!(desk.read(format!("in/out/{folder}/m.gltf.png")) == alone);
    }
    desk.run(
        "batch in/a/m.gltf in/b/m.gltf --out-dir views --size 8 --turntable 2 --depth d.npy -o spin.gif",
    );
    assert_eq!(
        desk.list("views/a"),
        ["m.gltf.d_0000.npy", "m.gltf.d_0001.npy", "m.gltf.spin.gif", "m.gltf.transforms.json"]
    );
    desk.fails(2, "batch in --out-dir views -o up/a.png", "plain name");
    desk.fails(1, "batch views --out-dir nothing", "no glTF");
}

#[test]
fn only_what_has_changed_is_drawn_again() {
    let desk = Desk::new();
    let again = |flags: &str, expected: [&str; 2]| {
        desk.run(&format!("batch models/arm.gltf models/quad.gltf --out-dir out --size 16 {flags}"));
        assert_eq!(statuses(&desk, "out"), expected, "{flags}");
    };
    again("", ["rendered", "rendered"]);
    again("--threads 1 --simd baseline", ["unchanged", "unchanged"]);
    desk.write("models/quad.png", desk.read("models/tiles.png"));
    again("", ["unchanged", "rendered"]);
    std::fs::remove_file(desk.path("out/arm.gltf.png")).unwrap();
    again("", ["rendered", "unchanged"]);
    std::fs::remove_file(desk.path("models/quad.png")).unwrap();
    again("", ["unchanged", "rendered"]);
    desk.write("models/quad.png", desk.read("models/tiles.png"));
    again("", ["unchanged", "rendered"]);
    again("--environment models/tiles.png", ["rendered", "rendered"]);
    again("--environment models/tiles.png", ["unchanged", "unchanged"]);
    desk.write("models/tiles.png", desk.read("out/arm.gltf.png"));
    again("--environment models/tiles.png", ["rendered", "rendered"]);
}

#[test]
fn a_model_that_needs_more_than_one_threads_memory_is_drawn_alone() {
    let desk = Desk::new();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    for (name, padding) in [("a", 0), ("b", 700_000), ("c", 0), ("d", 2_000_000)] {
        desk.write(format!("in/{name}.obj"), format!("{triangle}#{}", "-".repeat(padding)));
    }
    desk.fails(1, "batch in --out-dir out --size 8 --threads 4 --max-memory 1M", "limit of 1 MiB");
    assert_eq!(statuses(&desk, "out"), ["rendered", "rendered", "rendered", "failed"]);
}

#[test]
fn a_report_holds_no_control_that_a_terminal_obeys() {
    let desk = Desk::new();
    let name = "a\u{9b}\u{202e}\u{200f}é.gltf";
    desk.write(format!("in/{name}"), desk.read("models/arm.gltf"));
    desk.run("batch in --out-dir out --size 8 --turntable 1");
    for file in ["report.jsonl".into(), format!("{name}.transforms.json")] {
        let text = String::from_utf8(desk.read(format!("out/{file}"))).unwrap();
        assert!(text.contains(r"a\u009b\u202e\u200fé") && text.replace('é', "").is_ascii(), "{text}");
    }
    assert_eq!(rows(&desk, "out")[0]["input"], format!("in/{name}"));
}

#[test]
fn a_frame_that_needs_more_than_one_threads_memory_is_drawn_alone() {
    let desk = Desk::new();
    let words =
        "batch models/arm.gltf models/quad.gltf models/mirror.gltf --out-dir out --size 1024 --threads 3";
    desk.fails(1, &format!("{words} --max-memory 10M"), "3 failed");
    assert!(rows(&desk, "out")[0]["error"].as_str().unwrap().contains("memory limit"));
    desk.run(&format!("{words} --max-memory 30M"));
}

/// The run is held at a known model, whose output is a pipe that nobody reads.
#[cfg(unix)]
#[test]
fn a_killed_batch_resumes() {
    let desk = Desk::new();
    for index in 0..5 {
        desk.write(format!("in/{index}.glb"), desk.read("models/still-life.glb"));
    }
    std::fs::create_dir(desk.path("out")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(desk.path("out/3.glb.png")).status().unwrap().success());
    let words = "batch in --out-dir out --size 24 --threads 1";
    let mut child = desk.command(words).stderr(Stdio::null()).spawn().unwrap();
    let report = || std::fs::read_to_string(desk.path("out/report.jsonl")).unwrap_or_default();
    while report().matches('\n').count() < 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let rival = desk.command(words).output().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(String::from_utf8(rival.stderr).unwrap().contains("another batch"));

    std::fs::remove_file(desk.path("out/3.glb.png")).unwrap();
    desk.write("out/report.jsonl", report() + "{\"input\": \"in/3.g");
    desk.run(words);
    assert_eq!(statuses(&desk, "out"), ["unchanged", "unchanged", "unchanged", "rendered", "rendered"]);
    assert_eq!(desk.list("out").len(), 6);
    assert!(desk.read("out/3.glb.png") == desk.read("out/0.glb.png"));
}
