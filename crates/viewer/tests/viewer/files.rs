//! Lists of files, bad files, and files that change.

use std::fs;

use rastrum_viewer::{Event, Input, Source, Viewer};

use super::{User, fixture, keys};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n";

#[test]
fn a_bad_file_shows_its_error_and_the_others_still_open() {
    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad\u{1b}[2J.glb");
    let sources = [Source::file(&bad), Source::file(fixture("quad.gltf"))];
    let mut user = User::new(Viewer::new(Source::file(fixture("arm.gltf"))).followed_by(sources));
    user.does(keys("wx"));

    user.does(keys("n"));
    assert!(matches!(&user.events[..], [Event::Failed(text)] if text.contains(r"bad\u{1b}[2J.glb")));
    assert_eq!(user.session.controls.title(), r"bad\u{1b}[2J.glb (2/3)");
    assert!(user.session.controls.picture().is_none() && user.message().starts_with("error: "));
    assert!(user.does([keys("sxr ."), vec![Input::Wheel(1.0)]].concat()).events.is_empty());

    // The technique stays, and the camera does not.
    assert!(user.does(keys("n")).picture() == User::of_file(fixture("quad.gltf"), "wireframe on").picture());
    assert_eq!(user.message(), "");
}

#[test]
fn dropped_files_and_folders_join_the_list_once() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("b.obj", SQUARE), ("a.OBJ", TRIANGLE), ("notes.txt", "")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut user = User::of_file(fixture("quad.gltf"), "");
    let mut title_after = |input| user.does([input]).session.controls.title();
    assert_eq!(title_after(Input::Drop(folder.path().join("a.OBJ"))), "a.OBJ (2/2)");
    assert_eq!(title_after(Input::Drop(folder.path().into())), "a.OBJ (2/3)");
    assert_eq!(title_after(Input::Drop(fixture("arm.gltf"))), "arm.gltf (4/4)");
    assert_eq!(title_after(Input::Drop(folder.path().join("b.obj"))), "b.obj (3/4)");
    assert!(user.picture() == User::of_file(folder.path().join("b.obj"), "").picture());
}

#[test]
fn a_file_that_changes_is_read_again_under_the_same_camera() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obj");
    let mut user = User::of_file(&path, "");
    assert!(user.message().starts_with("error: "));

    fs::write(&path, TRIANGLE).unwrap();
    let triangle = user.does([Input::FilesChanged]).does([Input::Wheel(-1.0)]).picture();
    let view = user.view();
    fs::write(folder.path().join("other.txt"), "").unwrap();
    assert!(user.does([Input::FilesChanged]).events.is_empty());

    fs::write(&path, "").unwrap();
    assert!(user.does([Input::FilesChanged]).message().contains("empty"));
    assert!(user.picture() == triangle, "a half-written file leaves the last picture");

    fs::write(&path, SQUARE).unwrap();
    assert!(user.does([Input::FilesChanged]).picture() != triangle);
    assert_eq!((user.view(), user.message()), (view, String::new()));
}

#[test]
fn so_are_the_files_that_it_and_the_options_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.obj"), format!("mtllib a.mtl\nusemtl paint\n{SQUARE}")).unwrap();
    fs::copy(fixture("quad.png"), path("behind.png")).unwrap();
    let words = format!("background {}", path("behind.png").display());
    let mut user = User::of_file(path("a.obj"), &words);
    assert!(user.message().starts_with("warning: "));

    let tiles = fs::read(fixture("tiles.png")).unwrap();
    let edits: [(_, &[u8]); 3] = [
        ("a.mtl", b"newmtl paint\nKd 1 0 0\n"),
        ("a.mtl", b"newmtl paint\nKd 0 0.5 1\n"),
        ("behind.png", &tiles),
    ];
    for (name, content) in edits {
        let before = user.picture();
        fs::write(path(name), content).unwrap();
        let after = user.does([Input::FilesChanged]).picture();
        assert!(after != before && after == User::of_file(path("a.obj"), &words).picture(), "{name}");
    }
}
