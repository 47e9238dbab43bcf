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

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_that_is_the_default() {
    let desk = Desk::new();
    let output = desk.command("view models/quad.gltf --size 32").env_remove("DISPLAY").output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"there is no display: DISPLAY is not set; using the terminal\n");
    assert!(String::from_utf8(output.stdout).unwrap().contains('▄'));
}

#[test]
fn wrong_usage_is_refused_at_once() {
    let desk = Desk::new();
    desk.fails(2, "view models/quad.gltf --terminal --fov 200", "field of view");
    desk.fails(2, "view models/quad.gltf --terminal -o a.txt", "a.txt");
    desk.fails(1, "view models/quad.gltf --terminal --environment sky.hdr", "sky.hdr");
}
