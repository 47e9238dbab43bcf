//! Many frames of one scene, side by side.

use rastrum::Frame;
use rastrum::job::{Error, Plan, Subject, Variations};
use rastrum::nalgebra::{Affine3, Isometry3, Matrix4, Vector3, convert};
use rayon::ThreadPoolBuilder;

use super::{EVERYTHING, fixture, frame, options, wall};

const COUNT: usize = 9;

fn step(number: usize) -> Affine3<f64> {
    let share = (number * 7 % 11) as f64 / 11.0;
    convert(Isometry3::new(Vector3::new(share, 0.0, -share), Vector3::y() * share))
}

fn drawn<'a>(
    scene: impl Into<Subject<'a>>,
    words: &str,
    variations: Variations,
    threads: usize,
) -> Result<Vec<Frame>, Error> {
    let worlds = Plan::new(&options(words)?, EVERYTHING)?.worlds(scene, variations)?;
    let mut frames = vec![Frame::default(); worlds.count()];
    let render = || worlds.render(&mut Vec::new(), &mut frames, |place, frame, _| place.clone_from(frame));
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(render)?;
    Ok(frames)
}

#[test]
fn each_frame_is_that_of_its_scene_alone() {
    let scene = fixture("gltf/still-life.glb").pose(&Default::default()).unwrap();
    let objects = scene.objects.len();
    let transforms: Vec<_> = (0..COUNT * objects).map(step).collect();

    for words in ["", "eye=1,3,8 shadows=on ground-shadow=on up=z", "kd-map=wood", "subdivide=1 lines=off"] {
        let alone = |transforms: &[Affine3<f64>]| {
            let mut moved = scene.clone();
            for (object, transform) in moved.objects.iter_mut().zip(transforms) {
                object.transform = transform * object.transform;
            }
            frame(&moved, words)
        };
        let expected: Vec<_> = transforms.chunks(objects).map(alone).collect();
        assert!(expected[0] != expected[1]);

        for threads in [1, 3] {
            let variations =
                Variations { count: COUNT, transforms: transforms.clone(), ..Default::default() };
            assert!(drawn(&scene, words, variations, threads).unwrap() == expected, "{words} {threads}");
        }
    }
}

#[test]
fn each_frame_of_a_robot_is_that_of_its_joints() {
    let robot = fixture("urdf/arm.urdf");
    let angles: Vec<_> = (0..COUNT).map(|frame| frame as f64 / 4.0).collect();
    let turning = Variations {
        count: COUNT,
        joint_names: vec!["shoulder".into()],
        joints: angles.clone(),
        ..Default::default()
    };

    for words in ["", "shadows=on subdivide=1", "kd-map=wood"] {
        let alone = |angle| {
            let joints = vec![("shoulder".into(), angle)];
            frame(&robot.pose(&rastrum::scene::Pose { joints, ..Default::default() }).unwrap(), words)
        };
        let expected: Vec<_> = angles.iter().copied().map(alone).collect();
        assert!(expected[0] != expected[1]);
        assert!(drawn(&robot, words, turning.clone(), 3).unwrap() == expected, "{words}");
    }

    let refusal = |subject: Subject, variations| drawn(subject, "", variations, 1).unwrap_err().to_string();
    assert!(refusal((&wall(1.0)).into(), turning.clone()).contains("needs a model"));
    assert!(refusal((&robot).into(), Variations { count: 2, ..turning }).contains("must have 2 entries"));
}

#[test]
fn lists_of_the_wrong_length_and_wrong_cameras_are_refused() {
    let two = || Variations { count: 2, ..Default::default() };
    let stretched = Matrix4::new_scaling(2.0);
    for (words, variations, cause) in [
        ("", Variations::default(), "from 1 to"),
        ("turntable=2", two(), "a series"),
        ("", Variations { transforms: vec![step(0); 3], ..two() }, "transforms must have 2 entries"),
        ("", Variations { groups: vec![1, 1], ..two() }, "the scene's 1 objects"),
        ("", Variations { poses: vec![Matrix4::identity(); 2], ..two() }, "needs axes"),
        (
            "axes=opencv",
            Variations { poses: vec![Matrix4::identity(), stretched], ..two() },
            "pose[1] is not",
        ),
        ("", Variations { intrinsics: vec![[9.0; 5], [f64::NAN; 5]], ..two() }, "intrinsics[1]: "),
    ] {
        let error = drawn(&wall(1.0), words, variations, 2).unwrap_err();
        assert!(matches!(&error, Error::Usage(message) if message.contains(cause)), "{error}");
    }
}

#[test]
fn a_frame_that_cannot_be_drawn_fails_the_call_at_any_thread_count() {
    let mut transforms = vec![step(0); COUNT];
    transforms[5] = Affine3::from_matrix_unchecked(Matrix4::repeat(f64::NAN));
    for threads in [1, 3] {
        let variations = Variations { count: COUNT, transforms: transforms.clone(), ..Default::default() };
        let error = drawn(&wall(1.0), "", variations, threads).unwrap_err();
        assert_eq!(error.to_string(), "there is nothing to draw");
    }
}
