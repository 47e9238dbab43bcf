//! What it takes to lay a model over a photograph.

use rastrum::geometry::{Topology, shapes};
use rastrum::job::{BackgroundSource, Options, Plan};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::texture::image::RgbaImage;
use rastrum::texture::{ColorSpace, Texture};
use rastrum::{Axis, Background, Frame, Material, Mesh, Outputs, Renderer, Rgb, Scene};

use super::{frame, options, wall};

const IDENTITY: &str = "pose=1,0,0,0,0,1,0,0,0,0,1,0";

fn ball_at(position: Point3<f64>) -> Scene {
    let mut scene = Scene::default();
    scene.add(shapes::icosphere(1.0, 2).unwrap(), Material::default()).place(position, Vector3::zeros(), 1.0);
    scene
}

fn over(image: RgbaImage, words: &str) -> Frame {
    let background = Background::Image(Texture::new(image, ColorSpace::Srgb).unwrap());
    let options =
        Options { background: Some(BackgroundSource::Ready(background)), ..options(words).unwrap() };
    let plan = Plan::new(&options, Outputs::COLOR).unwrap();
    let mut frame = Frame::default();
    plan.series(&Scene::default()).unwrap().render(0, &mut Renderer::new(), &mut frame).unwrap();
    frame
}

#[test]
fn an_image_of_the_pictures_size_comes_through_unchanged() {
    let image =
        RgbaImage::from_fn(300, 70, |x, y| [x as u8, (x * y) as u8, (255 * (x % 2)) as u8, 255].into());
    for aa in ["none", "msaa4", "ssaa16"] {
        let frame = over(image.clone(), &format!("size=300x70 aa={aa} exposure=3 axes=opengl {IDENTITY}"));
        assert!(frame.color.as_flattened() == image.as_raw(), "{aa}");
    }
}

#[test]
fn a_larger_image_is_averaged_in_linear_light() {
    let stripes =
        RgbaImage::from_fn(192, 128, |x, y| [255 * (x % 2) as u8, 255 * (y / 64) as u8, 0, 255].into());
    let frame = over(stripes, &format!("axes=opengl {IDENTITY}"));
    assert_eq!([frame.color[0], frame.color[48 * 32 - 1]], [[188, 0, 0, 255], [188, 255, 0, 255]]);
}

#[test]
fn a_headlight_shines_along_the_view_axis_and_alone() {
    let lambert = "environment=none tonemap=none shading=lambert kd=0.5 target=0,0,0 orthographic=1";
    let gray = |level: f32| Rgb::splat(level).with_alpha(1.0).to_srgb8();
    for (words, level) in [
        ("eye=0,0,5 headlight=on", 0.5),
        ("eye=3,0,4 headlight=0.5", 0.5 * 0.5 * 0.8),
        ("eye=0,0,5 headlight=0.5 light=directional:0,0.6,0.8:1", 0.5 * (0.5 + 0.8)),
    ] {
        assert_eq!(frame(&wall(9.0), &format!("{lambert} {words}")).color[0], gray(level), "{words}");
    }
    assert!(frame(&wall(1.0), "headlight=off") == frame(&wall(1.0), ""));
}

#[test]
fn every_up_axis_gives_the_same_picture_of_a_model_that_is_turned_to_suit() {
    let mut upright = ball_at(Point3::new(0.0, 3.0, 0.0));
    upright.add(shapes::cube(2.0).unwrap(), Material::default()).place(
        Point3::new(1.0, 1.0, 0.5),
        Vector3::zeros(),
        1.0,
    );
    let expected = frame(&upright, "ground-shadow=on").color;

    for up in [Axis::NegativeX, Axis::NegativeY, Axis::NegativeZ] {
        let turn = rastrum::nalgebra::Affine3::from_matrix_unchecked(up.from_y_up().to_homogeneous());
        let mut turned = upright.clone();
        turned.objects.iter_mut().for_each(|object| object.transform = turn * object.transform);
        let found = frame(&turned, &format!("ground-shadow=on up={up}")).color;
        let pairs = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(2), "{up}");
    }
}

#[test]
fn a_model_in_opencvs_camera_coordinates_is_lit_from_above() {
    let ball = ball_at(Point3::new(0.0, 0.0, 5.0));
    let view = |words: &str| frame(&ball, &format!("axes=opencv {words}"));
    assert!(view(IDENTITY) == view(&format!("{IDENTITY} up=-y")));
    assert!(view(IDENTITY) != view(&format!("{IDENTITY} up=y")));
    let elsewhere = "pose=1,0,0,0.1,0,1,0,0,0,0,1,0";
    assert!(view(elsewhere) == view(&format!("{elsewhere} up=y")));

    let colors = view(IDENTITY).color;
    assert!(colors[8 * 48 + 24][0] > colors[23 * 48 + 24][0]);
}

#[test]
fn back_faces_lines_and_points_can_be_left_out() {
    let behind = |words: &str| frame(&wall(1.0), &format!("eye=0,0,-3 {words}")).ids.contains(&1);
    assert_eq!(["", "back-faces=on", "back-faces=off"].map(behind), [false, true, false]);

    let mut scene = wall(1.0);
    let ends = vec![Point3::new(-2.0, 0.0, 1.0), Point3::new(2.0, 0.0, 1.0), Point3::new(0.0, 1.0, 0.0)];
    scene.add(Mesh::new(Topology::Lines, ends.clone(), vec![0, 1]).unwrap(), Material::default());
    scene.add(Mesh::new(Topology::Points, ends, vec![2]).unwrap(), Material::default());
    let seen = |words| [1, 2, 3].map(|id| frame(&scene, words).ids.contains(&id));
    assert_eq!(
        ["", "lines=off", "points=off"].map(seen),
        [[true; 3], [true, false, true], [true, true, false]]
    );
    assert!(frame(&scene, "lines=off points=off kd-map=wood") == frame(&wall(1.0), "kd-map=wood"));
}
