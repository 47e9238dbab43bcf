//! The real window, under Xvfb and xdotool.

mod screen;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::json;

use self::screen::{Screen, wait_until};
use super::Desk;

const DRAG: &str = "mousemove 300 100 mousedown 1 mousemove 320 110 mousemove 360 130 mouseup 1";

impl Desk {
    /// Runs a command that the viewer printed, and checks that it writes the saved picture again.
    #[track_caller]
    fn repeats(&self, command: &str, picture: impl AsRef<Path>) {
        let saved = self.read(&picture);
        fs::remove_file(self.path(&picture)).unwrap();

        let binaries = Path::new(env!("CARGO_BIN_EXE_rastrum")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let shell =
            Command::new("bash").args(["-c", command]).env("PATH", path).current_dir(&self.0).status();
        assert!(shell.unwrap().success() && self.read(&picture) == saved, "{command}");
    }
}

#[test]
fn the_mouse_turns_the_model_and_the_printed_command_draws_what_is_seen() {
    let Some(screen) = Screen::start() else { return };
    let desk = Desk::new();
    let words =
        "view models/still-life.glb --json --size 480x300 --azimuth -20 --background #204060 --shadows on";
    let window = screen.open(desk.command(words));
    assert_eq!(window.title(), "still-life.glb - Rastrum");
    assert_eq!(window.event("shown")["size"], json!([480, 300]));

    screen.xdotool("mousemove 240 150 click 1");
    assert!(window.event("picked")["id"].as_u64() > Some(0));
    screen.xdotool(&format!("key s {DRAG} click 4 key w key shift+l key h key s"));
    window.event("saved");
    let saved = window.event("saved");
    let command = saved["command"].as_str().unwrap();
    assert!(command.contains(" --wireframe=on ") && command.contains(" --shading unlit "), "{command}");
    assert!(desk.read("still-life.view.png") != desk.read("still-life.view-2.png"));
    desk.repeats(command, "still-life.view-2.png");

    // Half a turn for the window's height: the camera has gone 36 degrees to the left, and 18 up.
    let place = |flag| {
        let value = command.split([' ', '=']).skip_while(|&word| word != flag).nth(1).unwrap();
        value.trim_matches('\'').split(',').map(|number| number.parse().unwrap()).collect::<Vec<f64>>()
    };
    let [x, y, z] = [0, 1, 2].map(|axis| place("--eye")[axis] - place("--target")[axis]);
    assert!((libm::atan2(x, z).to_degrees() + 56.0).abs() < 0.01, "{command}");
    assert!((libm::atan2(y, libm::hypot(x, z)).to_degrees() - 38.0).abs() < 0.01, "{command}");

    let picture = desk.picture("still-life.view-2.png");
    wait_until("the screen shows that picture between the panel and the message", || {
        let pairs = picture.pixels().skip(480 * 100).zip(screen.pixels([0, 100], [480, 150]));
        pairs.filter(|(saved, seen)| (0..3).any(|channel| saved[channel].abs_diff(seen[channel]) > 2)).count()
            < 200
    });

    wait_until("no thread wakes any more", || {
        let before = window.wakings();
        thread::sleep(Duration::from_secs(1));
        window.wakings() == before
    });
    window.quit();
}

#[test]
fn it_outlives_bad_files_and_follows_changes_of_file_and_size() {
    let Some(screen) = Screen::start() else { return };
    let desk = Desk::new();
    desk.write("parts/a.obj", "");
    let mut command = desk.command("view parts/a.obj models/arm.gltf --json --aa none");
    command.env("WINIT_X11_SCALE_FACTOR", "0.25");
    let window = screen.open(command);
    assert_eq!(window.event("failed")["error"], "parts/a.obj: the file is empty");

    desk.write("new.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fs::rename(desk.path("new.obj"), desk.path("parts/a.obj")).unwrap();
    window.event("opened");
    assert_eq!(window.event("shown")["size"], json!([320, 180]), "the usual size is in points");

    screen.xdotool(&format!("windowsize {} 200 260", window.id));
    wait_until("it draws at the new size", || window.event("shown")["size"] == json!([200, 260]));

    screen.xdotool("key Right");
    assert_eq!(window.event("opened")["name"], "models/arm.gltf");
    wait_until("the title follows", || window.title() == "arm.gltf (2/2) - Rastrum");

    screen.xdotool("key space");
    (0..5).for_each(|_| _ = window.event("shown"));
    screen.xdotool("mousemove 150 258 click 1 key d key s");
    let saved = window.event("saved");
    let command = saved["command"].as_str().unwrap();
    assert!(command.ends_with("--animation 0 --time 0.75 --depth-picture arm.view.png"), "{command}");
    desk.repeats(command, "arm.view.png");
    window.quit();
}

#[test]
fn any_name_stays_text_in_the_command() {
    let Some(screen) = Screen::start() else { return };
    let desk = Desk::new();
    let stems: [&[u8]; 3] =
        [b"-it's a $(touch ran) `touch ran` \"!\\", b"a\n\x1b[2J\xff'\\", "é\u{202e}".as_bytes()];

    for stem in stems.map(|stem| Path::new(OsStr::from_bytes(stem))) {
        desk.write(stem.with_added_extension("glb"), desk.read("models/still-life.glb"));
        let mut command = desk.command("view --size 64 --");
        command.arg(stem.with_added_extension("glb"));
        let window = screen.open(command);
        // Before the model is open there is nothing to save, and nothing is printed to wait for.
        wait_until("a picture is saved", || {
            screen.xdotool("key s");
            desk.path(stem.with_added_extension("view.png")).exists()
        });

        let line = window.line();
        window.quit();
        assert!(line.chars().all(|letter| (' '..='~').contains(&letter)), "{line:?}");
        desk.repeats(&line, stem.with_added_extension("view.png"));
        assert!(!desk.path("ran").exists());
    }
}

#[test]
fn the_printed_command_keeps_the_lens() {
    let Some(screen) = Screen::start() else { return };
    let desk = Desk::new();
    for lens in ["--panorama", "--intrinsics 90,90,48,30 --skew 2 --distortion -0.28,0.07,0,0"] {
        let window =
            screen.open(desk.command(&format!("view models/still-life.glb --json --size 96x64 {lens}")));
        window.event("shown");
        screen.xdotool("mousemove 50 30 mousedown 1 mousemove 60 33 mouseup 1 key s");
        let saved = window.event("saved");
        desk.repeats(saved["command"].as_str().unwrap(), saved["path"].as_str().unwrap());
        window.quit();
    }
}

#[test]
fn with_no_model_it_shows_the_demo() {
    let Some(screen) = Screen::start() else { return };
    let desk = Desk::new();
    let window = screen.open(desk.command("view --json --size 96x64 -o my.webp"));
    window.event("shown");
    screen.xdotool("mousemove 50 30 mousedown 3 mousemove 70 40 mouseup 3 key s");

    let saved = window.event("saved");
    let command = saved["command"].as_str().unwrap();
    assert!(command.starts_with("rastrum demo --environment-shadows fast --size 96x64 --eye"), "{command}");
    desk.repeats(command, "my.webp");
    window.quit();
}
