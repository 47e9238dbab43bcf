//! `view` without a window.

use super::Desk;

#[test]
fn pictures_go_to_the_terminal_and_bad_files_are_told() {
    let desk = Desk::new();
    desk.write("bad.glb", "no model");
    let words = "view models/quad.gltf bad.glb models/arm.gltf --terminal --size 64 --background #ff8000";
    let output = desk.command(words).env("COLORTERM", "truecolor").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();

    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("error: bad.glb: "));
    assert!(
        text.starts_with("quad.gltf (1/3)\n") && text.contains("arm.gltf (3/3)\n") && !text.contains("bad")
    );
    assert!(text.contains("48;2;255;128;0m") && text.matches('▄').count() > 100);
    assert!(!text.contains("\x1b[c"), "a pipe is asked no questions");
}

#[test]
fn each_half_block_is_two_pixels_in_the_colours_that_the_terminal_has() {
    let desk = Desk::new();
    let words = "view models/quad.gltf --terminal --size 2x4 --eye 0,0,3 --orthographic 0.01 --shading unlit";
    let blocks = |colors| {
        let output = desk.command(&format!("{words} --filter nearest")).env("COLORTERM", colors).output();
        String::from_utf8(output.unwrap().stdout).unwrap().replace('\x1b', "")
    };
    let line = |left: &str, right: &str| format!("[38;{left}m[48;{left}m▄[38;{right}m[48;{right}m▄[0m\n");

    assert_eq!(blocks("truecolor"), line("2;255;0;0", "2;0;255;0") + &line("2;0;0;255", "2;255;255;255"));
    assert_eq!(blocks(""), line("5;196", "5;46") + &line("5;21", "5;231"));
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_that_is_the_default() {
    let desk = Desk::new();
    let mut command = desk.command("view models/quad.gltf --size 32");
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"there is no display: DISPLAY is not set; using the terminal\n");
    assert!(String::from_utf8(output.stdout).unwrap().contains('▄'));
}

#[test]
fn wrong_usage_is_refused_at_once() {
    let desk = Desk::new();
    desk.fails(2, "view models/quad.gltf --terminal --fov 200", "field of view");
    desk.fails(2, "view models/quad.gltf --terminal -o a.txt", "a.txt");
    desk.fails(2, "view models/quad.gltf --terminal -o -", "standard output");
    desk.fails(1, "view models/quad.gltf --terminal --environment sky.hdr", "sky.hdr");
}
