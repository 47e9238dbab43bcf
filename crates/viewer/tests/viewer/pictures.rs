//! What the window shows, and what is saved of it.

use std::fs;
use std::sync::Mutex;

use rastrum_geometry::shapes;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::Scene;
use rastrum_shading::Material;
use rastrum_viewer::{Button, Event, Input, Saved, Source, Viewer};

use super::{User, drag, fixture, keys, options};

impl User<'_> {
    #[track_caller]
    fn save(&mut self) -> Saved {
        match &self.does(keys("s")).events[..] {
            [Event::Saved(saved)] => saved.clone(),
            other => panic!("{other:?}"),
        }
    }

    fn panel(&self) -> String {
        let lines = self.session.controls.overlay(self.now).panel;
        lines.into_iter().flatten().map(|piece| piece.0).collect::<String>().split_whitespace().collect()
    }
}

#[test]
fn each_key_gives_the_picture_of_its_option_and_comes_round() {
    let file = fixture("still-life.glb");
    let plain = User::of_file(&file, "").picture();
    #[rustfmt::skip]
    let cases = [
        ("llll", "shading lambert"), ("L", "shading unlit"), ("f", "frequency flat"), ("t", "filter nearest"),
        ("v", "visibility painter"), ("i", "interpolation affine"), ("A", "aa none"), ("w", "wireframe on"),
        ("m", "mip_levels on"),
    ];
    for (letters, words) in cases {
        let mut user = User::of_file(&file, "");
        let picture = user.does(keys(letters)).picture();
        assert!(picture != plain && picture == User::of_file(&file, words).picture(), "{words}");
        assert!(user.panel().contains(&words.replace([' ', '_'], "")), "{}", user.panel());

        let back: String = letters.chars().map(|letter| (letter as u8 ^ b' ') as char).collect();
        assert!(user.does(keys(&back)).picture() == plain, "{words}");
        assert!(user.view().choices.changes().0.is_empty());
    }
}

#[test]
fn keys_step_on_from_what_the_options_say() {
    let file = fixture("still-life.glb");
    let mut user = User::of_file(&file, "wireframe on filter bilinear wireframe_color #ff0000");
    assert!(user.does(keys("wt")).picture() == User::of_file(&file, "filter bicubic").picture());

    let mut user = User::of_file(&file, "wireframe_color #ff0000");
    assert!(
        user.does(keys("w")).picture()
            == User::of_file(&file, "wireframe on wireframe_color #ff0000").picture()
    );
}

#[test]
fn the_saved_picture_is_the_one_on_the_screen() {
    let folder = tempfile::tempdir().unwrap();
    let upside_down = "pose 1,0,0,0,0,1,0,0,0,0,1,0 axes opencv";
    let rolled = "pose 0.8,-0.6,0,0,0.6,0.8,0,1,0,0,1,9 axes opengl";
    #[rustfmt::skip]
    let cases = [
        ("still-life.glb", "", "wf"), ("still-life.glb", "", "y"), ("still-life.glb", "", "d"),
        ("still-life.glb", "", "dd"), ("still-life.glb", "camera front", ""), ("still-life.glb", rolled, ""),
        ("still-life.glb", upside_down, "x"), ("still-life.glb", "orthographic 5 up z", ""),
        ("still-life.glb", "intrinsics 150,170,52,48 size 100x100 turntable 5", ""),
        ("still-life.glb", "kd_map marble shadows on ground_shadow on", "l"), ("arm.gltf", "", "cc......."),
        ("arm.gltf", "animation bend time 0.5 displacement_map perlin subdivide 2", ",,,"),
        ("still-life.glb", "intrinsics 150,170,52,48 skew 4 distortion -0.28,0.07,0.01,0 size 100x100", ""),
        ("still-life.glb", "intrinsics 40,40,50,50 fisheye 0.02,0,0,0 size 100x100 eye 1,1.5,1", "w"),
        ("still-life.glb", "panorama on eye 1,0.5,1", ""), ("../urdf/arm.urdf", "joints shoulder=0.5", ""),
        ("../collada/signs.dae", "", ""), ("../off/house.off", "", ""),
    ];

    for (file, words, letters) in cases {
        let options = options(&format!("{words} background #204060"));
        let viewer = Viewer::new(Source::file(fixture(file))).with_options(options);
        let mut user = User::new(viewer.saving_as(folder.path().join("a.png")));
        user.does(drag(Button::Turn, [20.0, 30.0], [33.0, 37.0]));
        user.does([Input::Resize { size: [130, 80], density: 1.0 }, Input::Wheel(0.7)]).does(keys(letters));

        let saved = rastrum_io::load_image(user.save().path).unwrap().into_rgba8();
        assert_eq!(saved.dimensions(), (130, 80));
        let shown = user.picture().to_rgba8();
        let opaque: Vec<_> =
            saved.pixels().zip(shown.chunks(4)).filter(|(saved, _)| saved[3] == 255).collect();
        let differing =
            opaque.iter().filter(|(a, b)| a.0.iter().zip(*b).any(|(a, &b)| a.abs_diff(b) > 2)).count();
        // The saved camera is rounded to a millionth, which moves a sample across an edge here and there.
        assert!(opaque.len() > 1000 && differing <= 20, "{words} {letters}: {differing} of {}", opaque.len());
    }
}

#[test]
fn saving_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.b.png"), "mine").unwrap();
    fs::create_dir(path("a.b-2.png")).unwrap();

    let viewer = || Viewer::new(Source::file(fixture("quad.gltf")));
    let mut user = User::new(viewer().saving_as(path("a.b.png")));
    assert_eq!([user.save().path, user.save().path], [path("a.b-3.png"), path("a.b-4.png")]);
    assert_eq!(fs::read(path("a.b.png")).unwrap(), b"mine");

    // Depth is not written as a picture to EXR.
    let mut user = User::new(viewer().saving_as(path("c.exr")));
    assert!(user.does(keys("ds")).message().starts_with("error: "));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);

    let mut user = User::new(viewer().saving_as(path("missing/a.png")));
    assert!(user.does(keys("s")).message().contains("missing"));
}

#[test]
fn a_callback_moves_the_scene_until_it_is_paused() {
    let mut scene = Scene::default();
    scene.add(shapes::icosphere(1.0, 1).unwrap(), Material::pbr(Rgb::WHITE, 0.0, 0.5));
    let times = Mutex::new(Vec::new());
    let mut user = User::new(Viewer::new(scene).each_frame(|scene, seconds| {
        times.lock().unwrap().push(seconds);
        scene.objects[0].place(Point3::new(seconds / 4.0, 0.0, 0.0), Vector3::zeros(), 1.0);
    }));

    let first = user.picture();
    assert!(user.does([]).picture() != first);
    user.does(keys(" ")).does([Input::Wheel(1.0)]).does(keys("."));
    assert_eq!(*times.lock().unwrap(), [0.0, 1.0, 2.0, 2.04]);
}

#[test]
fn the_overlay_fits_any_window_and_grows_with_the_density() {
    let mut user = User::of_file(fixture("arm.gltf"), "");
    let mut covered = |size, density| {
        user.does([Input::Resize { size, density }]);
        let screen = user.session.screen(user.now);
        screen.pixels.iter().zip(user.picture().pixels).filter(|(a, b)| *a != b).count()
    };
    assert!(covered([1, 1], 1.0) + covered([300, 7], 3.0) + covered([5, 300], 1.5) > 0);

    let growth = covered([600, 800], 2.0) as f64 / covered([300, 400], 1.0) as f64;
    assert!((3.5..4.5).contains(&growth), "{growth}");
}
