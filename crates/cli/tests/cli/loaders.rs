//! Datasets as their loaders read them, and the lenses of their files.
//!
//! The rules are those of NeRF's `load_blender.py`, 3DGS's `readCamerasFromTransforms`, Instant NGP's
//! `nerf_loader.cu`, and Nerfstudio's `nerfstudio_dataparser.py`, `data_utils.py` and `cameras.py`.

use rastrum::nalgebra::{Matrix4, Point3};
use serde_json::{Value, json};

use super::Desk;

/// A square of side 20 in the plane z = 0, around x = 100, seen from around it.
const SQUARE: &str = "render square.obj --size 40x30 --views 3 --elevations 20,60";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("square.obj", "v 90 -10 0\nv 110 -10 0\nv 110 10 0\nv 90 10 0\nf 1 2 3 4\n");
    desk
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn frames(list: &Value) -> &[Value] {
    list["frames"].as_array().unwrap()
}

fn depths(desk: &Desk, name: &Value) -> Vec<f64> {
    let path = format!("set/{}", name.as_str().unwrap());
    if path.ends_with(".npy") {
        return desk.array(&path).1.into_iter().map(|bits| f32::from_bits(bits).into()).collect();
    }
    rastrum::io::load_image(desk.path(path)).unwrap().into_luma16().iter().map(|&step| step.into()).collect()
}

/// The points that a loader makes of depths, which must lie on the square.
#[track_caller]
fn surface(entry: &Value, [fx, fy, cx, cy]: [f64; 4], depths: &[f64], is_parallel: bool) -> Vec<Point3<f64>> {
    let pose = Matrix4::from_fn(|row, column| number(&entry["transform_matrix"][row][column]));
    let point = |(pixel, &depth): (usize, &f64)| {
        let spread = if is_parallel { 1.0 } else { depth };
        let x = ((pixel % 40) as f64 + 0.5 - cx) / fx;
        let y = (cy - (pixel / 40) as f64 - 0.5) / fy;
        pose.transform_point(&Point3::new(x * spread, y * spread, -depth))
    };
    let points: Vec<_> = depths.iter().enumerate().filter(|(_, depth)| **depth > 0.0).map(point).collect();
    assert!(points.len() > 20);
    for point in &points {
        assert!(point.z.abs() < 0.02 && (point.x - 100.0).abs() < 10.05 && point.y.abs() < 10.05, "{point}");
    }
    points
}

fn pinhole(list: &Value) -> [f64; 4] {
    ["fl_x", "fl_y", "cx", "cy"].map(|key| number(&list[key]))
}

#[test]
fn nerf_and_gaussian_splatting_add_the_extension_and_know_one_angle() {
    let desk = desk();
    for split in ["train", "val", "test", "train"] {
        let words = format!("{SQUARE} --transforms-style nerf -o set/{split}.png --depth set/{split}.npy");
        assert_eq!(desk.run(&words).stderr, "");
    }
    for split in ["train", "val", "test"] {
        let list = desk.json(&format!("set/transforms_{split}.json"));
        let focal = 0.5 * 40.0 / libm::tan(0.5 * number(&list["camera_angle_x"]));
        for entry in frames(&list) {
            let picture = desk.picture(&format!("set/{}.png", entry["file_path"].as_str().unwrap()));
            assert_eq!(picture.dimensions(), (40, 30));
            surface(entry, [focal, focal, 20.0, 15.0], &depths(&desk, &entry["depth_file_path"]), false);
        }
    }
}

#[test]
fn instant_ngp_finds_the_depth_and_has_the_model_in_its_cube() {
    for style in ["plain", "instant-ngp"] {
        let desk = desk();
        let outputs = "-o set/r.png --depth set/d.npy --depth set/d.png --depth-scale 500";
        desk.run(&format!("{SQUARE} {outputs} --transforms-style {style}"));
        let list = desk.json("set/transforms.json");
        let [low, high] =
            [0, 1].map(|end| Point3::from([0, 1, 2].map(|axis| number(&list["aabb"][end][axis]))));
        let side = (high - low).max();
        assert!(side < 25.0);

        for entry in frames(&list) {
            desk.picture(&format!("set/{}", entry["file_path"].as_str().unwrap()));
            let steps = depths(&desk, &entry["depth_path"]);
            let depths: Vec<_> =
                steps.iter().map(|step| step * number(&list["integer_depth_scale"])).collect();
            for point in surface(entry, pinhole(&list), &depths, false) {
                assert!(((point - low.lerp(&high, 0.5)) / side).amax() < 0.5);
            }
        }
    }
}

#[test]
fn nerfstudio_takes_depth_in_thousandths_and_parallel_views_by_their_focal_length() {
    for (flags, model) in [
        ("--transforms-style nerfstudio --depth set/d.exr --depth set/d.npy", "OPENCV"),
        ("--transforms-style nerfstudio --depth set/d.npy --orthographic 30", "ORTHOPHOTO"),
        ("--depth set/d.png --orthographic 30", "ORTHOPHOTO"),
        ("--depth set/d.png --intrinsics 50,60,17,12", "OPENCV"),
    ] {
        let desk = desk();
        desk.run(&format!("{SQUARE} -o set/r.jpg {flags}"));
        let list = desk.json("set/transforms.json");
        assert_eq!([&list["camera_model"], &list["w"], &list["h"]], [&json!(model), &json!(40), &json!(30)]);
        for entry in frames(&list) {
            desk.picture(&format!("set/{}", entry["file_path"].as_str().unwrap()));
            let depths: Vec<_> =
                depths(&desk, &entry["depth_file_path"]).iter().map(|step| step * 0.001).collect();
            surface(entry, pinhole(&list), &depths, model == "ORTHOPHOTO");
        }
    }
}

#[test]
fn what_a_loader_would_misread_is_refused() {
    let desk = desk();
    for (flags, cause) in [
        ("nerf -o set/r.jpg", "NeRF needs a .png"),
        ("nerf -o set/r.png --orthographic 30", "one perspective lens"),
        ("nerf -o set/r.png --intrinsics 50,50,17,12", "centred"),
        ("nerf -o set/r.png --intrinsics 50,60,19.5,14.5", "square pixels"),
        ("instant-ngp -o set/r.webp", "Instant NGP needs"),
        ("instant-ngp -o set/r.png --depth set/d.npy", "depth only from .png"),
        ("instant-ngp -o set/r.png --orthographic 30", "only perspective"),
        ("nerfstudio --depth set/d.npy", "colour picture"),
        ("nerfstudio -o set/r.png --depth set/d.png --depth-scale 10", "1000 steps"),
    ] {
        desk.fails(2, &format!("{SQUARE} --transforms-style {flags}"), cause);
    }
    assert_eq!(desk.list("."), ["models", "square.obj"]);
}

/// Writes a list with these keys at the top and in its one entry, and gives the command that reads it.
fn listing(desk: &Desk, mut top: Value, mut entry: Value) -> &'static str {
    entry["transform_matrix"] = json!([[1, 0, 0, 100], [0, 1, 0, 0], [0, 0, 1, 50]]);
    top["frames"] = json!([entry]);
    top["w"] = 40.into();
    top["h"] = 30.into();
    desk.write("list.json", top.to_string());
    "render square.obj --cameras list.json -o r.png --transforms again.json"
}

#[test]
fn each_way_to_give_a_lens_is_honoured() {
    let desk = desk();
    let right_angle = std::f64::consts::FRAC_PI_2;
    for (top, entry, key, expected) in [
        (json!({"x_fov": 90}), json!({}), "fl_y", 20.0),
        (json!({"y_fov": 90}), json!({}), "fl_x", 15.0),
        (json!({"fl_x": 70}), json!({"camera_angle_x": right_angle}), "fl_x", 20.0),
        (json!({"x_fov": 90}), json!({"fl_x": 70}), "fl_x", 70.0),
        (json!({"camera_model": "RADIAL", "k1": 0, "is_fisheye": false}), json!({"fl_x": 9}), "fl_x", 9.0),
        (json!({"distortion_params": [0, 0.0], "fl_x": 9, "k1": 1}), json!({"k1": 0}), "fl_x", 9.0),
        (json!({"fl_x": 50, "camera_model": "OPENCV_FISHEYE"}), json!({"k4": 0.01}), "k4", 0.01),
        (json!({"fl_x": 50, "is_fisheye": true, "k3": 0.02}), json!({}), "k3", 0.02),
        (json!({"fl_x": 50, "camera_model": "SIMPLE_RADIAL"}), json!({"k1": 0.1}), "k1", 0.1),
        (json!({"fl_x": 50, "distortion_params": [0, 0, 0.1, 0, 0.02, 0]}), json!({}), "p1", 0.02),
        (json!({"fl_x": 50, "camera_model": "FULL_OPENCV", "k4": 0.1}), json!({}), "k4", 0.1),
        (json!({"fl_x": 50}), json!({"skew": 3}), "skew", 3.0),
        (json!({"latlong": true, "fl_x": 3}), json!({}), "fl_y", 30.0),
        (json!({"camera_model": "ORTHOPHOTO", "fl_x": 2, "fl_y": 2}), json!({}), "orthographic_height", 15.0),
    ] {
        desk.run(listing(&desk, top, entry));
        assert!((number(&desk.json("again.json")[key]) - expected).abs() < 1e-9, "{key} {expected}");
    }
}

#[test]
fn a_lens_that_is_not_drawn_is_an_error_unless_a_flag_replaces_it() {
    let desk = desk();
    for (keys, cause) in [
        (json!({"fl_x": 50, "camera_model": "THIN_PRISM_FISHEYE"}), "THIN_PRISM_FISHEYE"),
        (json!({"fl_x": 50, "camera_model": "EQUIRECTANGULAR"}), "EQUIRECTANGULAR"),
        (json!({"fl_x": 50, "k4": 0.1}), "k4 is ambiguous"),
        (json!({"k1": 0.1}), "no fl_x"),
        (json!({"fl_x": 50, "s1": 0.1}), "s1"),
        (json!({"fl_x": 50, "p2": "0.1"}), "p2"),
        (json!({"fl_x": 50, "distortion_params": 0.1}), "distortion_params"),
        (json!({"fl_x": 50, "is_fisheye": true, "p1": 0.1}), "a fisheye has no p1"),
        (json!({"latlong": true, "k1": 0.1}), "cannot have skew or distortion"),
        (json!({"fl_x": 2, "cx": 3, "camera_model": "ORTHOPHOTO"}), "centred"),
        (json!({"camera_model": "ORTHOPHOTO"}), "needs fl_y"),
        (json!({"fx": 50}), "it has fx"),
    ] {
        desk.fails(1, listing(&desk, keys.clone(), json!({})), cause);
        desk.fails(1, listing(&desk, json!({}), keys.clone()), cause);
        desk.run(&format!("{} --fov 40", listing(&desk, keys, json!({}))));
    }
}
