//! Ground truth in files, and many views.

use std::io::Cursor;

use rastrum::nalgebra::{Matrix4, Point3};
use rastrum::texture::image::codecs::{gif::GifDecoder, png::PngDecoder};
use rastrum::texture::image::{AnimationDecoder, GenericImageView};
use serde_json::json;

use super::Desk;

const STILL_LIFE: &str = "render models/still-life.glb --size 40x30";

#[test]
fn ground_truth_files_have_their_types_and_values() {
    let desk = Desk::new();
    let view = "render models/quad.gltf --size 6x4 --eye 0,0,2 --fov 10";
    desk.run(&format!("{view} --depth d.npy --depth d.png --normals n.npy --ids i.npy --barycentrics b.npy"));
    for (name, kind, shape) in
        [("d.npy", "<f4", "(4,6,)"), ("n.npy", "<f4", "(4,6,3,)"), ("i.npy", "<u4", "(4,6,)")]
    {
        let header = desk.array(name).0;
        assert!(header.contains(kind) && header.contains(shape), "{header}");
    }
    assert_eq!((desk.array("d.npy").1, desk.array("i.npy").1), (vec![2_f32.to_bits(); 24], vec![1; 24]));
    assert_eq!(desk.list("."), ["b.npy", "d.npy", "d.png", "i.npy", "models", "n.npy"]);
    let steps = || rastrum::io::load_image(desk.path("d.png")).unwrap().into_luma16().into_raw();
    assert_eq!(steps(), [2000; 24]);
    assert!(desk.run(&format!("{view} --depth d.png --depth-scale 40000")).stderr.contains("--depth-scale"));
    assert_eq!(steps(), [0; 24]);
}

#[test]
fn cut_outs_count_when_nothing_is_shaded() {
    let desk = Desk::new();
    rastrum::io::save_picture(desk.path("models/quad.png"), [2, 1], &[9, 9, 9, 255, 9, 9, 9, 0]).unwrap();
    let mut model = desk.json("models/quad.gltf");
    model["materials"][0]["alphaMode"] = "MASK".into();
    desk.write("models/quad.gltf", model.to_string());
    desk.run("render models/quad.gltf --size 2x1 --eye 0,0,2 --orthographic 1 --ids i.npy");
    assert_eq!(desk.array("i.npy").1, [1, 0]);
}

#[test]
fn depth_unprojected_through_the_written_cameras_lands_on_the_surface() {
    let desk = Desk::new();
    desk.run(&format!("{STILL_LIFE} --views 4 --elevations 20,70 --depth set/d.npy --ids set/i.npy"));
    let list = desk.json("set/transforms.json");
    let [fx, fy, cx, cy] = ["fl_x", "fl_y", "cx", "cy"].map(|key| list[key].as_f64().unwrap());
    let mut on_floor = 0;
    for entry in list["frames"].as_array().unwrap() {
        let pose = Matrix4::from_fn(|row, column| entry["transform_matrix"][row][column].as_f64().unwrap());
        let [depth, ids] = ["depth_file_path", "ids_file_path"]
            .map(|key| desk.array(&format!("set/{}", entry[key].as_str().unwrap())).1);
        for pixel in (0..40 * 30).filter(|&pixel| ids[pixel] == 1) {
            let (u, v) = ((pixel % 40) as f64 + 0.5, (pixel / 40) as f64 + 0.5);
            let seen =
                Point3::new((u - cx) / fx, (cy - v) / fy, -1.0) * f64::from(f32::from_bits(depth[pixel]));
            // The floor is at y = 0. Half a pixel would be over 0.03.
            assert!(pose.transform_point(&seen).y.abs() < 1e-3);
            on_floor += 1;
        }
    }
    assert!(on_floor > 500);
}

#[test]
fn the_written_cameras_read_back() {
    for flags in
        ["--turntable 3", "--views 3 --orthographic 3", "--frames 3 --intrinsics 50,60,12,17 --near 1"]
    {
        let desk = Desk::new();
        desk.run(&format!("render models/arm.gltf --size 40x30 {flags} -o a/r.png"));
        desk.run("render models/arm.gltf --cameras a/transforms.json -o b/r.png");
        assert_eq!(desk.list("b"), ["r_0000.png", "r_0001.png", "r_0002.png", "transforms.json"]);
        desk.run("compare a b");
        let list = desk.read("a/transforms.json");
        desk.run("render models/arm.gltf --cameras a/transforms.json --size 8 --depth a/d.npy");
        desk.fails(
            1,
            "render models/arm.gltf --cameras a/transforms.json --transforms a/transforms.json",
            "would replace",
        );
        assert!(list == desk.read("a/transforms.json"));
    }
}

#[test]
fn a_nerf_list_gives_the_view_of_the_same_flags() {
    let desk = Desk::new();
    let rows = [[1, 0, 0, 0], [0, -1, 0, 1], [0, 0, -1, 9]];
    let list = json!({"camera_angle_x": 0.5, "k1": 0, "frames": [{"transform_matrix": rows}]});
    desk.write("list.json", format!("\u{feff}{list}"));
    desk.run("render models/still-life.glb --size 32 --cameras list.json --axes opencv -o a.png");
    desk.run(&format!(
        "render models/still-life.glb --size 32 --eye 0,1,9 --target 0,1,0 --fov {} -o b.png",
        0.5_f64.to_degrees()
    ));
    desk.run("compare a_0000.png b.png");
}

#[test]
fn a_bad_list_names_its_entry() {
    let desk = Desk::new();
    let good = json!({"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]]});
    let scaled = json!({"file_path": "r_1", "transform_matrix": [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 5]]});
    let mut blind = good.clone();
    blind["fl_x"] = (-1).into();
    for (entry, cause) in [
        (scaled, "list.json: frames[1] (r_1): transform_matrix is not rigid"),
        (json!({"transform_matrix": [1, 2]}), "frames[1]: transform_matrix must be"),
        (json!(7), "frames[1]: it has no transform_matrix"),
        (blind, "frames[1]: the focal length"),
    ] {
        desk.write("list.json", json!({"frames": [good, entry]}).to_string());
        desk.fails(1, &format!("{STILL_LIFE} --cameras list.json"), cause);
    }
    desk.write("list.json", "{\"frames\": [");
    desk.fails(1, &format!("{STILL_LIFE} --cameras list.json"), "line 1");
    assert_eq!(desk.list("."), ["list.json", "models"]);
}

#[test]
fn sheets_and_animations_hold_the_numbered_frames() {
    let desk = Desk::new();
    let outputs = "-o r.png -o r.apng -o r.gif --contact-sheet sheet.png --columns 3";
    desk.run(&format!("render models/arm.gltf --size 40x30 --frames 5 --turntable 5 {outputs}"));
    let sheet = desk.picture("sheet.png");
    assert_eq!(sheet.dimensions(), (120, 60));
    let apng = PngDecoder::new(Cursor::new(desk.read("r.apng"))).unwrap().apng().unwrap().into_frames();
    let gif = GifDecoder::new(Cursor::new(desk.read("r.gif"))).unwrap().into_frames();
    let apng = apng.collect_frames().unwrap();
    let gif = gif.collect_frames().unwrap();
    assert_eq!((apng.len(), gif.len()), (5, 5));
    for (index, (lossless, coarse)) in (0..).zip(apng.iter().zip(&gif)) {
        let frame = desk.picture(&format!("r_000{index}.png"));
        assert!(sheet.view(index % 3 * 40, index / 3 * 30, 40, 30).to_image() == frame);
        assert!(*lossless.buffer() == frame);
        assert!(coarse.buffer().pixels().zip(frame.pixels()).all(|(a, b)| (a[3] > 0) == (b[3] >= 128)));
        // The animation lasts one second.
        assert_eq!(std::time::Duration::from(coarse.delay()).as_millis(), 200);
    }
    desk.fails(2, "render missing.glb --turntable 400 --contact-sheet big.png", "20480x20480");
}
