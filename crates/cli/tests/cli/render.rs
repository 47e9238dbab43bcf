//! One model at a time.

use std::fs::File;

use rastrum::job::{Destinations, Flags, Options};
use serde_json::json;

use super::Desk;

const QUAD: &str = "render models/quad.gltf --size 32x24";

#[test]
fn with_no_flags_a_model_gives_the_librarys_picture() {
    let desk = Desk::new();
    assert_eq!(desk.run("render models/still-life.glb").stderr, "");
    let scene = rastrum::load(desk.path("models/still-life.glb")).unwrap();
    let settings = rastrum::Settings::default();
    let camera = rastrum::Camera::framing(&scene, settings.size).unwrap();
    let mut renderer = rastrum::Renderer::new();
    let frame = renderer.render(&scene, &camera, &settings).unwrap();
    assert!(desk.picture("still-life.render.png").as_raw() == frame.color.as_flattened());
}

#[test]
fn the_demo_takes_the_flags_of_render() {
    let desk = Desk::new();
    desk.run("demo --size 64x48");
    desk.run("demo --size 64x48 --background transparent --ground-shadow=off -o clear.png");
    assert_eq!((desk.picture("demo.png")[(0, 0)][3], desk.picture("clear.png")[(0, 0)][3]), (255, 0));
}

#[test]
fn each_format_holds_the_same_picture() {
    let desk = Desk::new();
    desk.run(&format!(
        "{QUAD} --eye -3,2,9 --tonemap none --exposure 0.5 -o a.png -o a.webp -o a.JPG -o a.exr"
    ));
    let png = desk.picture("a.png");
    assert_eq!(desk.picture("a.webp"), png);
    assert!(desk.picture("a.JPG")[(0, 0)].0.iter().all(|&value| value > 240));
    let linear = rastrum::io::load_image(desk.path("a.exr")).unwrap().into_rgba32f();
    assert!(png.pixels().any(|pixel| (1..255).contains(&pixel[3])));
    for (encoded, linear) in png.pixels().zip(linear.pixels()) {
        let premultiplied = |channel| rastrum::math::srgb8_to_linear(encoded[channel]) * linear[3];
        assert!((0..3).all(|channel| (premultiplied(channel) - linear[channel]).abs() < 0.01));
    }
}

#[test]
fn a_hyphen_is_standard_input_or_output() {
    let desk = Desk::new();
    desk.run("render models/still-life.glb --size 32 -o file.png -o file.webp");
    let model = File::open(desk.path("models/still-life.glb")).unwrap();
    assert!(
        desk.command("render - --size 32 -o -").stdin(model).output().unwrap().stdout
            == desk.read("file.png")
    );
    assert!(
        desk.run("render models/still-life.glb --size 32 -o - --format webp").stdout
            == desk.read("file.webp")
    );
    desk.fails(2, &format!("{QUAD} -o - --depth -"), "two outputs");
    desk.fails(2, &format!("{QUAD} -o - --turntable 2"), "one file");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let desk = Desk::new();
    for (words, status) in [
        ("info models/quad.gltf", 0),
        ("completions bash", 0),
        (&format!("{QUAD} -o -"), 1),
        ("info x.glb", 1),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let found = desk.command(words).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(found.code(), Some(status), "{words}");
    }
}

#[test]
fn an_output_never_replaces_what_was_read() {
    let desk = Desk::new();
    let before = [desk.read("models/quad.png"), desk.read("models/tiles.png"), desk.read("models/quad.gltf")];
    for flags in [
        "-o models/../models/quad.png",
        "--ids models/quad.png",
        "--transforms models/quad.gltf",
        "--environment models/tiles.png -o models/tiles.png",
        "--bump-map models/tiles.png --depth ./models/tiles.png",
    ] {
        desk.fails(1, &format!("{QUAD} {flags}"), "would replace");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("quad.png", desk.path("models/link.png")).unwrap();
        desk.fails(1, &format!("{QUAD} -o models/link.png"), "would replace");
    }
    desk.fails(1, "environment models/tiles.png -o models/tiles.png", "would replace");
    desk.fails(2, &format!("{QUAD} -o a.png --normals ./a.png"), "two outputs");
    assert_eq!(
        before,
        [desk.read("models/quad.png"), desk.read("models/tiles.png"), desk.read("models/quad.gltf")]
    );
    assert_eq!(desk.list("."), ["models"]);
}

#[test]
fn failures_name_their_cause_and_leave_no_file() {
    let desk = Desk::new();
    desk.write("models/empty.gltf", r#"{"asset": {"version": "2.0"}}"#);
    desk.write("models/cut.glb", &desk.read("models/still-life.glb")[..900]);
    desk.fails(
        1,
        "render models/empty.gltf --eye 1,1,1 --target 0,0,0",
        "empty.gltf: there is nothing to draw",
    );
    desk.fails(1, "render models/cut.glb", "cut.glb");
    desk.fails(1, "render models/still-life.glb --max-memory 1K", "--max-memory");
    desk.fails(1, "render models/arm.gltf --animation run", "0 \"bend\"");
    desk.fails(1, &format!("{QUAD} -o a.png --depth nowhere/a.npy"), "nowhere/a.npy");
    desk.fails(1, &format!("{QUAD} --environment sky.hdr"), "sky.hdr");
    for flags in ["--size 0x1", "--aa 4", "--fov -3", "-o a.txt", "--ids a.exr", "--threads 0", "--what"] {
        desk.fails(2, &format!("render missing.glb {flags}"), "error:");
    }
    assert_eq!(desk.list("."), ["models"]);
}

#[test]
fn a_wrong_argument_is_quoted_briefly_and_as_plain_text() {
    let desk = Desk::new();
    let loud = format!("\u{9b}\u{202e}{}", "x".repeat(20_000));
    for words in
        ["--", "--aa ", "--threads ", "--wireframe=", "-o ", ""].map(|flag| format!("{QUAD} {flag}{loud}"))
    {
        let said = desk.exits(2, &words).stderr;
        assert!(said.len() < 6000 && !said.contains(['\u{9b}', '\u{202e}']), "{}", said.len());
    }
}

#[test]
fn what_a_job_keeps_counts_against_the_memory_limit() {
    let desk = Desk::new();
    let limited = "render models/quad.gltf --size 8 --max-memory 8M";
    desk.run(&format!("{limited} --subdivide 4 --turntable 4 --contact-sheet sheet.png"));
    desk.write("long.json", " ".repeat(1 << 20));
    for flags in [
        "--size 2048",
        "--subdivide 10",
        "--turntable 100000 -o a.gif",
        "--size 100 --turntable 400 --contact-sheet big.png",
        "--cameras long.json",
    ] {
        desk.fails(1, &format!("{limited} {flags}"), "memory limit");
    }
    assert_eq!(desk.list("."), ["long.json", "models", "sheet.png"]);
}

#[test]
fn a_files_camera_gives_the_picture_its_shape() {
    let desk = Desk::new();
    let wide =
        json!({"type": "perspective", "perspective": {"yfov": 0.5, "aspectRatio": 16.0 / 9.0, "znear": 0.1}});
    let open = json!({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}});
    let tall = json!({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 4, "znear": 0, "zfar": 9}});
    for (camera, size) in [(wide, (1024, 576)), (open, (1024, 1024)), (tall, (256, 1024))] {
        let mut model = desk.json("models/quad.gltf");
        model["cameras"] = json!([camera]);
        model["nodes"] = json!([{"mesh": 0}, {"camera": 0, "translation": [0, 0, 5]}]);
        model["scenes"][0]["nodes"] = json!([0, 1]);
        desk.write("models/m.gltf", model.to_string());

        desk.run("render models/m.gltf --camera 0 --ids a.png --transforms a.json");
        desk.run("batch models/m.gltf --out-dir . --camera 0 --ids a.png");
        desk.run("render models/m.gltf --camera 0 --ids named.png --size 8");
        assert_eq!(
            [desk.picture("a.png").dimensions(), desk.picture("m.gltf.a.png").dimensions()],
            [size; 2]
        );
        assert_eq!(desk.json("a.json")["h"], size.1);
        assert_eq!(desk.picture("named.png").dimensions(), (8, 8));
    }
}

#[test]
fn a_view_of_nothing_is_a_warning() {
    let desk = Desk::new();
    for flags in ["", "--background #336699", "--background environment", "--depth d.npy"] {
        let warns = |view| desk.run(&format!("{QUAD} {view} {flags}")).stderr.contains("shows nothing");
        assert!(warns("--eye 0,0,5 --target 0,0,9"), "{flags}");
        // One flat colour, at one depth, fills this view.
        assert!(!warns("--eye 0,0,0.1 --shading unlit --kd 1"), "{flags}");
    }
}

#[test]
fn the_asset_root_lets_a_model_read_elsewhere() {
    let desk = Desk::new();
    desk.write(
        "deep/quad.gltf",
        String::from_utf8(desk.read("models/quad.gltf")).unwrap().replace("quad.png", "../models/quad.png"),
    );
    assert!(desk.run("render deep/quad.gltf --size 8").stderr.contains("--asset-root"));
    assert_eq!(desk.run("render deep/quad.gltf --size 8 --asset-root models").stderr, "");
}

#[test]
fn info_counts_the_posed_model_and_prints_names_as_plain_text() {
    let desk = Desk::new();
    let info = desk.run("info models/arm.gltf --json").json();
    assert_eq!((&info["triangles"], &info["points"]), (&json!(20), &json!(0)));
    assert_eq!(info["bounds"], json!({"min": [-0.25, 0.0, -0.25], "max": [0.25, 2.0, 0.25]}));
    assert_eq!(info["animations"][2], json!({"name": "hop", "duration": 1.0}));
    assert_ne!(desk.run("info models/arm.gltf --json --time 1").json()["bounds"], info["bounds"]);

    desk.write(
        "loud.gltf",
        String::from_utf8(desk.read("models/arm.gltf")).unwrap().replace("bend", r"\u001b[2J\u009b\nx"),
    );
    for said in [
        desk.run("info loud.gltf"),
        desk.run("info loud.gltf --json"),
        desk.exits(1, "info loud.gltf --animation 7"),
    ] {
        let text = format!("{}{}", said.text(), said.stderr);
        assert!(
            text.contains("[2J") && !text.contains(['\x1b', '\u{9b}']) && !text.contains("\nx"),
            "{text}"
        );
    }
    assert_eq!(desk.run("info loud.gltf --json").json()["animations"][0]["name"], "\x1b[2J\u{9b}\nx");
}

#[test]
fn bench_times_every_frame_and_writes_the_first() {
    let desk = Desk::new();
    let times = desk
        .run("bench models/quad.gltf --size=32x24 --eye=-1,0,4 --turntable=3 --json --output=b.png")
        .json();
    assert_eq!(times["frame_ms"].as_array().unwrap().len(), 3);
    assert!(times["first_frame_ms"].as_f64().unwrap() >= times["frame_ms"][0].as_f64().unwrap());
    assert!(times["series_ms"].as_f64().unwrap() > 0.0);
    assert_eq!(times["device"], "cpu");
    desk.run(&format!("{QUAD} --eye -1,0,4 -o r.png"));
    assert!(desk.read("b.png") == desk.read("r.png"));
    assert_eq!(desk.list("."), ["b.png", "models", "r.png"]);
}

#[test]
fn an_environment_looks_the_same_in_every_layout() {
    let desk = Desk::new();
    let colors =
        [[200, 30, 30], [30, 200, 30], [30, 30, 200], [200, 200, 30], [30, 200, 200], [200, 30, 200]];
    let mut faces = Vec::new();
    for (face, [r, g, b]) in colors.into_iter().enumerate() {
        faces.push(format!("{face}.png"));
        let name = &faces[face];
        rastrum::io::save_picture(desk.path(name), [16; 2], [[r, g, b, 255]; 256].as_flattened()).unwrap();
    }
    let mut sources = vec![format!("--cube-face {}", faces.join(" --cube-face "))];
    for (layout, size) in [("latlong", (64, 32)), ("sphere", (48, 48)), ("cube", (96, 16))] {
        desk.run(&format!("environment {} --to {layout} -o {layout}.exr", faces.join(" ")));
        assert_eq!(desk.picture(&format!("{layout}.exr")).dimensions(), size);
        sources.push(format!("--environment {layout}.exr"));
    }
    for source in sources {
        // A skybox has its left at +X. Turning it by a right angle brings its front there.
        for (turn, face) in [(0, 1), (90, 4)] {
            let view =
                "--eye 5,0,0 --target 6,0,0 --fov 5 --background environment --tonemap none -o seen.png";
            desk.run(&format!("{QUAD} {view} {source} --environment-rotation {turn}"));
            let seen = desk.picture("seen.png")[(16, 12)];
            assert!((0..3).all(|at| seen[at].abs_diff(colors[face][at]) <= 2), "{source} {turn}: {seen:?}");
        }
    }
    desk.fails(1, "environment 0.png 1.png 2.png 3.png 4.png cube.exr -o a.png", "equal squares");
}

#[test]
fn the_thumbnailer_entry_works() {
    let desk = Desk::new();
    let entry = include_str!("../../rastrum.thumbnailer");
    let words = entry.lines().find_map(|line| line.strip_prefix("Exec=rastrum")).unwrap();
    desk.run(&words.replace("%i", "models/quad.gltf").replace("%o", "thumbnail").replace("%s", "40"));
    assert_eq!(desk.picture("thumbnail").dimensions(), (40, 40));
}

#[test]
fn every_flag_is_in_the_completions_and_the_reference() {
    let script = Desk::new().run("completions bash");
    let reference = include_str!("../../../../docs/cli.md");
    for flag in Options::FLAGS.iter().chain(Destinations::FLAGS) {
        let name = format!("--{}", flag.field.replace('_', "-"));
        assert!(script.text().contains(&name), "{name}");
        assert!(
            reference.contains(&format!("`{name} ")) || reference.contains(&format!("`{name}`")),
            "{name}"
        );
    }
    assert!(script.text().contains("msaa4 ssaa4"));
}

#[test]
fn a_photograph_shows_behind_the_model_and_is_never_replaced() {
    let desk = Desk::new();
    let photograph = [[9, 200, 30, 255], [250, 0, 77, 255]].repeat(32);
    rastrum::io::save_picture(desk.path("photo.png"), [8, 8], photograph.as_flattened()).unwrap();
    let command = "render models/quad.gltf --size 8 --up -y --headlight --background photo.png --fov 60";
    desk.run(&format!("{command} --eye 0,0,6 -o out.png"));
    let picture = desk.picture("out.png");
    assert_eq!(picture.as_raw()[..32], photograph.as_flattened()[..32]);
    assert_ne!(picture.as_raw(), photograph.as_flattened());

    desk.fails(1, &format!("{command} -o photo.png"), "photo.png");
    desk.fails(2, "render models/quad.gltf --background white", "#rrggbb");
    desk.fails(2, "render models/quad.gltf --background 0.5,0.5,0.5", "#rrggbb");
}
