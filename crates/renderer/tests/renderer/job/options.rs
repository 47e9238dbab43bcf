//! Reading and checking options.

use rastrum::job::{Error, Flags, Options, Plan, Preset};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::{Background, Light, Outputs, Rgb, Settings};

use super::{fixture, frame, frames, options, wall};

#[test]
fn the_defaults_in_the_help_are_the_real_ones() {
    let model = fixture("gltf/still-life.glb");
    let mut checked = 0;
    for flag in Options::FLAGS.iter().filter(|flag| flag.field != "size") {
        let Some((_, rest)) = flag.help.split_once("(default: ") else { continue };
        // Some count only together with another flag.
        let context = match flag.field {
            "elevations" | "seed" => "views=1",
            "wireframe_color" | "line_width" => "wireframe=on",
            "skew" => "intrinsics=40,40,15,15",
            "bump_height" => "bump-map=perlin",
            "displacement_height" => "displacement-map=perlin subdivide=1",
            _ => "",
        };
        let words = format!("{context} {}={}", flag.field, rest.trim_end_matches(')'));
        assert!(frame(&model, &words) == frame(&model, context), "{words}");
        checked += 1;
    }
    assert!(checked > 20);
    assert_eq!(Plan::new(&Options::default(), Outputs::COLOR).unwrap().settings().size, [1024, 1024]);
    assert_eq!(options("max-memory=3G").unwrap().load_options().limits.memory, 3 << 30);
}

#[test]
fn lights_are_read_with_their_colours_and_cones() {
    let lights = options("light=point:-1,2,3:4 light=spot:0,1,0:0,-2,0:10,20:1,0.5,0").unwrap().light;
    let cone = [10_f64.to_radians(), 20_f64.to_radians()];
    let spot = Light::spot(Point3::new(0.0, 1.0, 0.0), -Vector3::y(), cone, Rgb::new(1.0, 0.5, 0.0));
    assert_eq!(lights, [Light::point(Point3::new(-1.0, 2.0, 3.0), Rgb::splat(4.0)).unwrap(), spot.unwrap()]);
}

#[test]
fn the_classic_flags_give_the_formula() {
    let words = "eye=0,0,5 orthographic=1 environment=none tonemap=none shading=blinn-phong \
                 light=directional:0,0.6,0.8:0.5 kd=0.5,0.25,0 ka=0,0,1 ambient=0.2 specular=0,1,0 shininess=2";
    // n·l is 0.8, and (n·h)² is 0.9.
    let expected = Rgb::new(0.5 * 0.5 * 0.8, 0.25 * 0.5 * 0.8 + 0.5 * 0.9, 0.2).with_alpha(1.0).to_srgb8();
    let found = frame(&wall(4.0), words).color[0];
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?} {expected:?}");
}

#[test]
fn nonsense_is_wrong_usage_before_any_file_is_read() {
    for (words, cause) in [
        ("colour=red", "no option"),
        ("size=0x10", "sides"),
        ("size=20000", "16384"),
        ("aa=fxaa", "one of none, msaa4"),
        ("eye=1,nan,3", "finite"),
        ("eye=1,2,3 target=1,2,3", "same point"),
        ("fov=180", "field of view"),
        ("fov=40 orthographic=2", "cannot go with"),
        ("near=2 far=1", "near plane"),
        ("near=-1", "positive"),
        ("intrinsics=0,1,2,3", "focal length"),
        ("light=directional:0,0,0:1", "zero length"),
        ("light=point:0,0,0:-1", "negative"),
        ("shininess=-1", "exponent"),
        ("shininess=-1 shininess-map=wood", "negative"),
        ("roughness=2", "0 to 1"),
        ("kd-map=marbel", "marble"),
        ("kd-map=wood:0", "above 0"),
        ("turntable=0", "from 1"),
        ("turntable=4 frames=5", "must equal"),
        ("elevations=40,10", "LOW"),
        ("subdivide=30", "memory"),
        ("max-memory=512", "512M"),
        ("cube-face=a.png", "six"),
        ("environment=none background=environment", "background"),
        ("pose=1,0,0,0,0,1,0,0,0,0,1,0", "needs axes"),
        ("axes=opencv pose=2,0,0,0,0,1,0,0,0,0,1,0", "scales"),
        ("axes=opencv pose=-1,0,0,0,0,1,0,0,0,0,1,0", "mirrors"),
        ("axes=opencv pose=1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1", "transposed"),
    ] {
        let result = options(&format!("{words} normal-map=missing.png"));
        let error = result.and_then(|options| Plan::new(&options, Outputs::COLOR)).unwrap_err();
        assert!(matches!(&error, Error::Usage(message) if message.contains(cause)), "{words}: {error}");
    }
}

#[test]
fn a_files_own_camera_and_animation_can_be_chosen() {
    let (camera, _) = frames(&fixture("gltf/still-life.glb"), "camera=front far=9").remove(0);
    assert!((camera.eye() - Point3::new(0.0, 4.2, 6.0)).norm() < 1e-6);
    assert_eq!((camera.near, camera.far), (Some(0.5), Some(9.0)));

    let arm = fixture("gltf/arm.gltf");
    let view = "eye=0,1,6 target=0,1,0";
    let moving = frames(&arm, &format!("{view} animation=hop frames=4"));
    assert!(moving[2].1 == frame(&arm, &format!("{view} animation=2 time=0.5")));
    assert!(moving[2].1 == frames(&arm, &format!("{view} animation=hop frames=2 time=0.25 fps=4"))[1].1);
    assert!(moving[2].1 != moving[0].1);

    let plan = Plan::new(&options("frames=2").unwrap(), Outputs::COLOR).unwrap();
    assert!(matches!(plan.series(&wall(1.0)), Err(Error::NoAnimation)));
}

#[test]
fn turning_a_presets_environment_off_takes_it_out_of_the_background_too() {
    let plan = |words| {
        let settings = Settings { background: Background::Environment, ..Settings::default() };
        Plan::with_preset(&options(words).unwrap(), Outputs::COLOR, Preset { settings, view: None })
    };
    assert_eq!(plan("environment=none").unwrap().settings().background, Settings::default().background);
    assert!(plan("environment=none background=environment").is_err());
}
