//! A later batch never keeps a wrong picture, and no model stops it for good.

use super::Desk;
use super::batch::{rows, statuses};
use super::keeping::SQUARE;

const BATCH: &str = "batch in --out-dir out --size 8 --threads 1 --shading unlit";
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn paint(desk: &Desk, name: &str, color: [u8; 4]) {
    desk.write(name, "");
    rastrum::io::save_picture(desk.path(name), [1, 1], &color).unwrap();
}

fn textured(map: &str) -> Desk {
    let desk = Desk::new();
    desk.write("in/a.obj", SQUARE);
    desk.write("in/m.mtl", format!("newmtl m\nmap_Kd {map}\n"));
    desk
}

/// Runs the batch, and returns the middle of the picture.
fn shown(desk: &Desk) -> [u8; 4] {
    desk.run(BATCH);
    desk.picture("out/a.obj.png")[(4, 4)].0
}

#[test]
fn a_texture_that_was_refused_is_used_once_it_is_supplied() {
    for map in ["../elsewhere/t.png", "/elsewhere/t.png", "T.PNG"] {
        let desk = textured(map);
        // More warnings than a load lists.
        let unknown: String = (0..200).map(|index| format!("usemtl {index}\nf 1 1 1\n")).collect();
        desk.write("in/a.obj", format!("{SQUARE}{unknown}"));
        assert_ne!(shown(&desk), RED);
        paint(&desk, "in/t.png", RED);
        assert_eq!(shown(&desk), RED, "{map}");
        shown(&desk);
        assert_eq!(statuses(&desk, "out"), ["unchanged"], "{map}");
    }
}

#[test]
fn a_better_match_for_a_texture_is_noticed() {
    let desk = textured("maps/t.png");
    paint(&desk, "in/t.png", RED);
    assert_eq!(shown(&desk), RED);
    paint(&desk, "in/maps/t.png", BLUE);
    assert_eq!(shown(&desk), BLUE);
}

#[test]
fn a_model_that_now_fails_loses_its_pictures() {
    let desk = textured("t.png");
    desk.write("out/a.obj_0005.png", "not this batch's");
    desk.run(&format!("{BATCH} --turntable 2"));
    assert_eq!(desk.list("out").len(), 5);
    desk.write("in/a.obj", "f 1 2 3");
    desk.exits(1, &format!("{BATCH} --turntable 6"));
    assert_eq!(desk.list("out"), ["a.obj_0005.png", "report.jsonl"]);
}

#[test]
fn a_second_batch_keeps_the_rows_of_the_first() {
    let desk = Desk::new();
    desk.write("in/bad.obj", "f 1 2 3");
    desk.write("in/good.obj", SQUARE);
    desk.run("batch models/arm.gltf --out-dir out --size 8");
    let first = rows(&desk, "out");
    desk.exits(1, BATCH);
    assert_eq!(rows(&desk, "out")[..1], first);
    assert_eq!(statuses(&desk, "out"), ["rendered", "failed", "rendered"]);

    desk.run("batch ./in/../models/arm.gltf --out-dir out --size 8");
    assert_eq!(statuses(&desk, "out"), ["failed", "rendered", "unchanged"]);
    std::fs::remove_file(desk.path("in/bad.obj")).unwrap();
    desk.run(BATCH);
    assert_eq!(statuses(&desk, "out"), ["unchanged", "rendered"]);
}

/// A run is held at a known model, one of whose outputs is a pipe that nobody reads.
#[cfg(unix)]
mod held {
    use std::fs::{self, File};
    use std::process::{Child, Command, Stdio};

    use super::*;

    const WITH_DEPTH: &str =
        "batch in --out-dir out --size 8 --threads 1 --shading unlit -o c.png --depth d.npy";

    fn unfinished(desk: &Desk) -> Vec<String> {
        let is_unfinished = |name: &String| name.starts_with(".rastrum-") && name.len() > 20;
        desk.list("out").into_iter().filter(is_unfinished).collect()
    }

    /// Returns once `ahead` models have their rows, and a.obj is drawn and being written.
    fn hold(desk: &Desk, ahead: usize) -> Child {
        fs::create_dir_all(desk.path("out")).unwrap();
        let pipe = desk.path("out/a.obj.d.npy");
        assert!(pipe.exists() || Command::new("mkfifo").arg(pipe).status().unwrap().success());

        let before = unfinished(desk);
        let mut child = desk.command(WITH_DEPTH).stderr(Stdio::null()).spawn().unwrap();
        let report = || fs::read_to_string(desk.path("out/report.jsonl")).unwrap_or_default();
        while report().matches('\n').count() < ahead
            || unfinished(desk).iter().all(|name| before.contains(name))
        {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        child
    }

    fn kill(mut child: Child) {
        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[test]
    fn a_file_that_is_replaced_while_its_model_is_drawn_is_noticed() {
        let replacements: [fn(&Desk); 3] = [
            |_| {},
            |desk| paint(desk, "in/t.png", BLUE),
            |desk| desk.write("in/a.obj", SQUARE.replace("m.mtl", "blue.mtl")),
        ];
        for (replace, expected) in replacements.into_iter().zip([None, Some(BLUE), Some(BLUE)]) {
            let desk = textured("t.png");
            paint(&desk, "in/t.png", RED);
            desk.write("in/blue.mtl", "newmtl m\nKd 0 0 1\n");
            let mut child = hold(&desk, 0);
            replace(&desk);
            let pipe = desk.path("out/a.obj.d.npy");
            fs::read(&pipe).unwrap();
            assert!(child.wait().unwrap().success());

            // A reader that is also a writer does not wait, and keeps the run from waiting.
            let _reader = File::options().read(true).write(true).open(pipe).unwrap();
            desk.run(WITH_DEPTH);
            assert_eq!(statuses(&desk, "out"), [expected.map_or("unchanged", |_| "rendered")]);
            assert_eq!(desk.picture("out/a.obj.c.png")[(4, 4)].0, expected.unwrap_or(RED));
        }
    }

    #[test]
    fn a_model_that_ends_two_runs_is_given_up_until_it_changes() {
        let desk = textured("t.png");
        desk.write("in/b.gltf", desk.read("models/arm.gltf"));
        let foreign = [".rastrum-config", ".rastrum-notes.txt"];
        for name in foreign {
            desk.write(format!("out/{name}"), "mine");
        }

        kill(hold(&desk, 0));
        assert!(!desk.path("out/b.gltf.c.png").exists());
        // The suspect now comes last.
        kill(hold(&desk, 1));

        for _ in 0..2 {
            let said = desk.exits(1, WITH_DEPTH).stderr;
            assert!(
                said.contains("two runs ended") && said.contains("0 rendered, 1 unchanged, 1 failed"),
                "{said}"
            );
        }
        fs::remove_file(desk.path("out/a.obj.d.npy")).unwrap();
        desk.write("in/a.obj", SQUARE);
        desk.run(WITH_DEPTH);
        let hidden: Vec<_> = desk.list("out").into_iter().filter(|name| name.starts_with('.')).collect();
        assert_eq!(hidden, foreign);
    }

    #[test]
    fn a_texture_is_followed_through_its_link_and_its_old_time() {
        let desk = textured("t.png");
        paint(&desk, "in/red.png", RED);
        paint(&desk, "in/blue.png", BLUE);
        for (name, color) in [("red.png", RED), ("blue.png", BLUE)] {
            let _ = fs::remove_file(desk.path("in/t.png"));
            std::os::unix::fs::symlink(name, desk.path("in/t.png")).unwrap();
            assert_eq!(shown(&desk), color);
        }

        // The same size and the same time, as from an archive.
        for (kd, color) in [("1 0 0", RED), ("0 0 1", BLUE)] {
            desk.write("in/m.mtl", format!("newmtl m\nKd {kd}\n"));
            File::open(desk.path("in/m.mtl")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            assert_eq!(shown(&desk), color);
        }
    }
}
