//! Files that a command does not name stay as they are.

use std::fs::File;

use serde_json::json;

use super::Desk;

const SERIES: &str = "render models/quad.gltf --size 8 --turntable 2";
/// A square whose material is in m.mtl.
pub const SQUARE: &str =
    "mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n";

fn first_file(desk: &Desk, list: &str) -> String {
    desk.json(list)["frames"][0]["file_path"].as_str().unwrap().into()
}

#[test]
fn a_foreign_list_of_cameras_stays() {
    let desk = Desk::new();
    desk.run(&format!("{SERIES} -o own/r.png"));
    let mut edited = desk.json("own/transforms.json");
    edited["aabb_scale"] = 16.into();
    let matrix = &edited["frames"][0]["transform_matrix"];
    let nerf =
        json!({"camera_angle_x": 0.7, "frames": [{"file_path": "r_0000", "transform_matrix": matrix}]});

    for foreign in [edited.to_string(), nerf.to_string(), r#"{"mine": 1}"#.into(), "notes".into()] {
        desk.write("set/transforms.json", &foreign);
        assert!(desk.run(&format!("{SERIES} -o set/r.png")).stderr.contains("r.png.transforms.json"));
        assert_eq!(desk.read("set/transforms.json"), foreign.as_bytes());
        assert_eq!(desk.read("set/r.png.transforms.json"), desk.read("own/transforms.json"));
        std::fs::remove_dir_all(desk.path("set")).unwrap();
    }

    desk.write("set/transforms.json", "notes");
    desk.write("set/r.png.transforms.json", "more notes");
    desk.fails(1, &format!("{SERIES} -o set/r.png"), "--transforms");
    assert_eq!(desk.list("set").len(), 2);
    desk.run(&format!("{SERIES} -o set/r.png --transforms set/transforms.json"));
    assert_eq!(first_file(&desk, "set/transforms.json"), "r_0000.png");
}

#[test]
fn each_series_in_a_folder_keeps_its_own_cameras() {
    let desk = Desk::new();
    for (views, flags) in [(2, ""), (3, "--depth set/d.npy --fov 50"), (1, "--orthographic 4")] {
        for name in ["train", "test"] {
            desk.run(&format!("{SERIES} --turntable {views} -o set/{name}.png {flags}"));
        }
        for (list, first) in [("transforms", "train_0000.png"), ("test.png.transforms", "test_0000.png")] {
            let list = format!("set/{list}.json");
            assert_eq!(first_file(&desk, &list), first);
            assert_eq!(desk.json(&list)["frames"].as_array().unwrap().len(), views);
        }
    }

    for name in ["train", "test", "train"] {
        desk.run(&format!("batch models/quad.gltf --out-dir out --size 8 --turntable 2 -o {name}.png"));
    }
    assert_eq!(first_file(&desk, "out/quad.gltf.transforms.json"), "quad.gltf.train_0000.png");
    assert_eq!(first_file(&desk, "out/quad.gltf.test.png.transforms.json"), "quad.gltf.test_0000.png");
}

#[test]
fn the_file_on_standard_input_is_not_replaced() {
    let desk = Desk::new();
    let model = desk.read("models/still-life.glb");
    desk.write("stdin.render.png", &model);
    for words in
        ["render -", "render - -o a.png --transforms ./stdin.render.png", "bench - -o stdin.render.png"]
    {
        let input = File::open(desk.path("stdin.render.png")).unwrap();
        let said = desk.command(&format!("{words} --size 8")).stdin(input).output().unwrap();
        assert!(String::from_utf8(said.stderr).unwrap().contains("would replace"), "{words}");
        assert!(desk.read("stdin.render.png") == model);
    }
}

#[test]
fn the_demo_keeps_what_it_reads() {
    let desk = Desk::new();
    desk.write("demo.png", desk.read("models/tiles.png"));
    desk.fails(1, "demo --size 8 --environment demo.png", "would replace");
    assert!(desk.read("demo.png") == desk.read("models/tiles.png"));
}

#[test]
fn a_batch_keeps_a_texture_that_another_model_reads() {
    for (victim, threads) in [("a", 1), ("z", 1), ("a", 3), ("z", 3)] {
        let desk = Desk::new();
        let texture = desk.read("models/tiles.png");
        desk.write(format!("in/{victim}.gltf"), desk.read("models/arm.gltf"));
        desk.write(format!("in/{victim}.gltf.png"), &texture);
        desk.write("in/m.mtl", format!("newmtl m\nmap_Kd {victim}.gltf.png\n"));
        desk.write("in/m.obj", SQUARE);
        desk.write("in/other.gltf", desk.read("models/arm.gltf"));

        // The reader is new, then unchanged, then drawn again.
        for (size, counts) in
            [(8, "2 rendered, 0 unchanged"), (8, "0 rendered, 2 unchanged"), (9, "2 rendered")]
        {
            let said =
                desk.exits(1, &format!("batch in --out-dir in --size {size} --threads {threads}")).stderr;
            assert!(said.contains("would replace") && said.contains(counts), "{said}");
            assert!(desk.read(format!("in/{victim}.gltf.png")) == texture);
        }
    }
}

#[test]
fn a_batch_keeps_textures_outside_the_models_own_folder() {
    for (folder, flags) in [("shared", "--asset-root shared"), ("images", "")] {
        let desk = Desk::new();
        let texture = desk.read("models/tiles.png");
        desk.write(format!("{folder}/arm.gltf.png"), &texture);
        desk.write("models/m.mtl", format!("newmtl m\nmap_Kd ../{folder}/arm.gltf.png\n"));
        desk.write("models/m.obj", SQUARE);
        let words = format!("batch models/arm.gltf models/m.obj --out-dir {folder} --size 8 {flags}");
        desk.fails(1, &words, "would replace");
        assert!(desk.read(format!("{folder}/arm.gltf.png")) == texture);
    }
}

#[test]
fn a_batch_keeps_a_foreign_report() {
    let desk = Desk::new();
    for foreign in ["{\"mine\": 1}\n", "{\"input\": \"a\", \"status\": \"failed\"}", "{\n}\n", "notes"] {
        desk.write("out/report.jsonl", foreign);
        desk.fails(1, "batch models/quad.gltf --out-dir out --size 8", "not the report of a batch");
        assert_eq!(desk.read("out/report.jsonl"), foreign.as_bytes());
        assert_eq!(desk.list("out"), ["report.jsonl"]);
    }
}
