//! Turning, sliding, zooming and picking.

use std::f64::consts::FRAC_PI_2;

use rastrum_math::Axis;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_viewer::{Button, Event, Input, Pick};

use super::{SIZE, User, click, drag, fixture, keys};

const LENSES: [&str; 3] = ["fov 40", "orthographic 6", "intrinsics 150,170,52,48 size 120x90"];
const CURVED_LENSES: [&str; 3] = [
    "intrinsics 150,170,52,48 skew 4 distortion -0.28,0.07,0.01,0 size 120x90 eye 4,4,7",
    "intrinsics 40,40,60,44 fisheye 0.02,0,0,0 size 120x90 eye 1.5,1.5,1.5",
    "panorama on eye 1,0.5,1",
];

fn still_life(words: &str) -> User<'static> {
    User::of_file(fixture("still-life.glb"), words)
}

impl User<'_> {
    /// Where a point of the world is in the picture.
    fn pixel_of(&self, point: Point3<f64>) -> [f64; 2] {
        let camera = self.view().orbit.camera(SIZE);
        let projection = camera.lens.projection(SIZE, 1.0, 2.0).unwrap();
        let clip = projection.matrix() * (camera.pose.inverse() * point).to_homogeneous();
        let size = SIZE.map(|side| side as f32).into();
        let clip: [f32; 4] = clip.cast().into();
        projection.pixel::<f32>(size, clip.into()).0.to_array().map(f64::from)
    }

    fn forward(&self) -> Vector3<f64> {
        self.view().orbit.camera(SIZE).forward()
    }

    #[track_caller]
    fn pick(&mut self, at: [f64; 2]) -> Pick {
        match &self.does(click(at)).events[..] {
            [Event::Picked(pick)] => pick.clone(),
            other => panic!("{other:?}"),
        }
    }
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2]) {
    assert!(
        libm::hypot(found[0] - expected[0], found[1] - expected[1]) < 1e-3,
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn a_drag_turns_the_model_with_the_cursor_and_stops_at_the_pole() {
    let mut user = still_life("azimuth 0 elevation 0");
    let pivot = user.view().orbit.pivot();
    let place = user.pixel_of(pivot);

    // Half the height is a quarter turn, and the front goes to the right.
    user.does(drag(Button::Turn, [20.0, 40.0], [65.0, 40.0]));
    assert!((user.forward() - Vector3::x()).norm() < 1e-9);
    assert_near(user.pixel_of(pivot), place);

    user.does(drag(Button::Turn, [20.0, 0.0], [20.0, 80.0]));
    assert!((user.forward() + Vector3::y()).norm() < 1e-9);
    user.does(drag(Button::Turn, [20.0, 60.0], [20.0, 15.0]));
    assert!((user.forward() - Vector3::x()).norm() < 1e-9, "it comes back the way it went");
}

#[test]
fn the_up_axis_is_the_one_that_it_turns_about() {
    let mut user = still_life("up -z azimuth 0 elevation 0");
    let before = user.forward();
    user.does(drag(Button::Turn, [20.0, 40.0], [65.0, 40.0]));
    assert!(user.forward().z.abs() < 1e-9);
    assert!((user.forward().angle(&before) - FRAC_PI_2).abs() < 1e-9);
}

#[test]
fn panning_takes_the_pivot_along_with_the_cursor() {
    for lens in LENSES {
        let mut user = still_life(lens);
        let pivot = user.view().orbit.pivot();
        let [x, y] = user.pixel_of(pivot);
        user.does(drag(Button::Pan, [10.0, 50.0], [35.0, 40.0]));
        assert_near(user.pixel_of(pivot), [x + 25.0, y - 10.0]);
    }
}

#[test]
fn zooming_keeps_what_is_under_the_cursor() {
    for lens in LENSES {
        let mut user = still_life(lens);
        let cursor = [70.5, 55.5];
        let point = user.pick(cursor).position;
        let pivot = user.view().orbit.pivot();
        let offset = |user: &User| [0, 1].map(|axis| user.pixel_of(pivot)[axis] - cursor[axis]);
        let before = offset(&user);

        user.does([Input::Wheel(2.0)]);
        assert_near(user.pixel_of(point), cursor);
        assert_near(offset(&user), before.map(|offset| offset / (0.85 * 0.85)));

        // However far the wheel goes, there is a picture and a way back.
        for notches in [1e9, -1e9] {
            assert!(matches!(user.does([Input::Wheel(notches)]).events.last(), Some(Event::Shown { .. })));
            assert!(user.view().orbit.distance().is_normal());
        }
    }
}

#[test]
fn a_click_names_what_is_under_it() {
    let mut user = User::of_file(fixture("arm.gltf"), "eye 0,1,5 target 0,1,0 orthographic 3");
    let pick = user.pick([63.0, 29.0]);
    assert_eq!((pick.id, pick.name.as_str()), (1, "arm"));
    // A pixel is 1/30 wide. The arm has an edge towards the eye, and its sides are |x| + |z| = 0.25.
    let x = 3.5 / 30.0;
    assert!((pick.position - Point3::new(x, 1.0 + 15.5 / 30.0, 0.25 - x)).norm() < 1e-5, "{pick}");
    assert!(user.message().starts_with(&format!("object 1 \"arm\", triangle {}, at 0.11667", pick.triangle)));

    assert!(user.does(click([3.0, 3.0])).events.is_empty());
    assert_eq!(user.message(), "");

    let mut user = User::of_file(fixture("white-triangle.gltf"), "azimuth 0 elevation 0");
    let corner = user.pixel_of(user.view().orbit.pivot());
    assert_eq!(user.pick([corner[0] - 2.0, corner[1] + 2.0]).triangle, 0);
}

#[test]
fn clicks_and_pivots_are_right_under_curved_lenses() {
    for lens in CURVED_LENSES {
        let mut user = still_life(lens);
        let floor = Point3::new(1.2, 0.0, 1.3);
        let cursor = user.pixel_of(floor).map(|place| place.floor() + 0.5);
        let pick = user.pick(cursor);
        assert!(pick.name == "floor" && pick.position.y.abs() < 1e-4, "{lens}: {pick}");
        assert_near(user.pixel_of(pick.position), cursor);

        user.does([click(cursor), click(cursor)].concat());
        assert_eq!(user.view().orbit.pivot(), pick.position, "{lens}");
    }
}

#[test]
fn a_panorama_looks_round_from_where_it_stands() {
    let mut user = still_life(CURVED_LENSES[2]);
    let eye = Point3::new(1.0, 0.5, 1.0);
    let ahead = eye + user.forward();

    // A quarter turn is a quarter of the width.
    user.does(drag(Button::Turn, [20.0, 40.0], [65.0, 40.0]));
    assert_near(user.pixel_of(ahead), [90.0, 45.0]);
    assert!((user.view().orbit.camera(SIZE).eye() - eye).norm() < 1e-9);
}

#[test]
fn a_click_in_uv_space_finds_the_point_that_wears_that_texel() {
    let seen = User::of_file(fixture("quad.gltf"), "uv_space on").pick([90.0, 22.0]).position;
    let expected = Point3::new(2.0 * 90.5 / 120.0 - 1.0, 1.0 - 2.0 * 22.5 / 90.0, 0.0);
    assert!((seen - expected).norm() < 1e-4, "{seen}");
}

#[test]
fn a_double_click_sets_the_pivot_and_two_slow_clicks_do_not() {
    let mut user = still_life("");
    let first = user.view();
    let at = [70.0, 55.0];
    let point = user.pick(at).position;
    user.pick(at);
    assert_eq!(user.view(), first);

    user.does([click(at), click(at)].concat());
    assert_eq!(user.view().orbit.pivot(), point);
    user.does(drag(Button::Turn, [20.0, 40.0], [50.0, 60.0]));
    assert_near(user.pixel_of(point), [60.0, 45.0]);
}

#[test]
fn keys_look_along_the_axes_and_go_back() {
    let mut user = still_life("");
    let first = user.picture();
    let sides = [Axis::X, Axis::Y, Axis::Z, Axis::NegativeX, Axis::NegativeY, Axis::NegativeZ];
    for (key, side) in "xyzXYZ".chars().zip(sides) {
        user.does([Input::Key(key)]);
        assert!((user.forward() + *side.direction()).norm() < 1e-9, "{key}");
    }
    assert!(user.picture() != first);
    assert!(user.does(keys("r")).picture() == first);
}

#[test]
fn a_new_size_frames_the_model_again_until_the_user_has_moved() {
    let tall = Input::Resize { size: [40, 100], density: 1.0 };
    let mut user = still_life("");
    assert!(user.does([tall.clone()]).picture() == still_life("size 40x100").picture());
    assert_eq!(user.does([Input::Resize { size: [0, 0], density: 1.0 }]).view().size, [40, 100]);

    let mut user = still_life("");
    let moved = user.does([Input::Wheel(1.0)]).view().orbit;
    assert_eq!(user.does([tall]).view().orbit, moved);
}

#[test]
fn intrinsics_grow_with_the_window() {
    let mut user = still_life("intrinsics 150,170,52,48 size 120x90 eye 3,3,6");
    user.does([Input::Resize { size: [260, 180], density: 2.0 }]);
    let larger = still_life("intrinsics 300,340,114.5,96.5 size 260x180 eye 3,3,6");
    assert!(user.picture() == larger.picture());
}
