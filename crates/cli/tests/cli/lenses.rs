//! Real lenses, and the outputs of datasets for vision.

use serde_json::json;

use super::Desk;

const RENDER: &str = "render models/still-life.glb --size 60x40";
const PINHOLE: &str = "--intrinsics 50,52,29,20";

#[test]
fn a_lens_that_is_written_reads_back_as_the_same_pictures() {
    let desk = Desk::new();
    let mut pictures = Vec::new();
    for (lens, model) in [
        (format!("{PINHOLE} --skew 4"), "OPENCV"),
        (format!("{PINHOLE} --distortion=-0.2,0.05,0.001,0.002,0.01"), "OPENCV"),
        (format!("{PINHOLE} --distortion 0.1,0,0,0,0,0.3,0,0"), "FULL_OPENCV"),
        (format!("{PINHOLE} --fisheye 0,0,0,0"), "OPENCV_FISHEYE"),
        ("--panorama".into(), "EQUIRECTANGULAR"),
    ] {
        desk.run(&format!("{RENDER} {lens} -o first.png --transforms list.json"));
        assert_eq!(desk.json("list.json")["camera_model"], model);
        desk.run("render models/still-life.glb --cameras list.json -o again.png --transforms unused.json");
        assert!(desk.read("first.png") == desk.read("again_0000.png"), "{lens}");
        assert!(!pictures.contains(&desk.read("first.png")));
        pictures.push(desk.read("first.png"));
    }
}

#[test]
fn a_panorama_is_level_and_twice_as_wide_as_it_is_tall() {
    let desk = Desk::new();
    desk.run("render models/still-life.glb --panorama --eye 1,2,3 --ids ids.npy --transforms list.json");
    let list = desk.json("list.json");
    assert_eq!([&list["w"], &list["h"]], [2048, 1024]);
    let rows =
        json!([[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 2.0], [0.0, 0.0, 1.0, 3.0], [0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(list["frames"][0]["transform_matrix"], rows);
}

#[test]
fn flags_that_cannot_work_are_refused() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("--distortion 0.1,0,0,0".into(), "needs --intrinsics"),
        ("--fisheye 0,0,0,0 --fov 50".into(), "needs --intrinsics"),
        ("--panorama --fov 50".into(), "cannot go with"),
        (format!("{PINHOLE} --distortion 0.1,0,0"), "4, 5 or 8"),
        (format!("{PINHOLE} --distortion 0,0,0,0,0,0,0,0,1,0,0,0"), "prisms"),
        (format!("{PINHOLE} --fisheye 0,nan,0,0"), "--fisheye"),
        ("--flow flow.npy".into(), "needs a series"),
        ("--uv-space --depth depth.npy".into(), "UV space"),
        (format!("{PINHOLE} --skew 1 --views 2 --transforms-style nerfstudio"), "no skew"),
        (format!("{PINHOLE} --fisheye 0,0,0,0 --views 2 --transforms-style instant-ngp"), "not 0"),
    ] {
        desk.fails(2, &format!("{RENDER} -o r.png {flags}"), cause);
    }
}

#[test]
fn a_series_has_flow_from_its_second_frame_on_and_lists_every_file() {
    let desk = Desk::new();
    let files = "--flow f.npy --positions p.npy --object-coordinates c.png --uvs u.npy --objects o.json";
    // The second run has to know the list for its own.
    for _ in 0..2 {
        assert_eq!(desk.run(&format!("{RENDER} --turntable 3 {files}")).stderr, "");
    }
    let is_still = |name: &str| desk.read(name)[128..].iter().all(|&byte| byte == 0);
    assert!(is_still("f_0000.npy") && !is_still("f_0001.npy"));

    let entry = &desk.json("transforms.json")["frames"][2];
    for (key, name) in
        [("flow", "f_0002.npy"), ("object_coordinates", "c_0002.png"), ("objects", "o_0002.json")]
    {
        assert_eq!(entry[format!("{key}_file_path")], name);
    }
}
