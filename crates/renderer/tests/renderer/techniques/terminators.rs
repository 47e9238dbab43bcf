//! Shadows on coarse meshes with smooth normals.

use rastrum::geometry::{NormalWeighting, shapes};
use rastrum::nalgebra::Vector3;
use rastrum::scene::Appearance;
use rastrum::shader::*;
use rastrum::shading::ScaledMap;
use rastrum::{Frame, Light, Material, Mesh, Scene, Settings};

use super::{camera, render, rgb, settings};

/// Large enough for shadow maps whose texels are far smaller than the facets.
const SIDE: usize = 512;

const EYE: [f64; 3] = [0.3, 1.0, 3.5];

/// Directions to lights whose terminators are in view.
const SUNS: [[f64; 3]; 5] =
    [[1.0, 0.3, 0.1], [-1.0, 0.7, 0.4], [0.8, -0.5, -0.3], [-1.0, 0.05, -0.13], [-1.0, 0.15, 0.2]];

fn matte() -> Material {
    Material { reflectance: Reflectance::Lambert, base_color: Rgb::WHITE.into(), ..Material::default() }
}

/// The same without facets, so that shadows are looked up on the triangles themselves.
struct Unlifted;

impl SimpleShader for Unlifted {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let at = fragment.varyings();
        fragment
            .light(Reflectance::Lambert, Surface::new(at.position, at.normal, Rgb::WHITE.broadcast()))
            .opaque()
    }
}

fn unlifted() -> Appearance {
    Program::new(PlainVertexShader, Unlifted).into()
}

fn sun(toward: [f64; 3]) -> Light {
    Light::directional(toward.into(), Rgb::WHITE).unwrap()
}

fn lit(scene: &Scene, light: Light, shadows: bool) -> Frame {
    let settings = Settings { size: [SIDE as u32; 2], lights: Some(vec![light]), shadows, ..settings() };
    render(scene, &camera(EYE), &settings)
}

fn alone(mesh: &Mesh, appearance: impl Into<Appearance>) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh.clone(), appearance);
    scene
}

fn largest_difference(ours: &Frame, theirs: &Frame) -> f64 {
    (0..SIDE * SIDE).map(|index| (rgb(ours, index).x - rgb(theirs, index).x).abs()).fold(0.0, f64::max)
}

/// A convex body does not shadow itself where its normals face the light.
#[test]
fn a_coarse_convex_mesh_looks_the_same_with_shadows_as_without() {
    for (name, mesh) in [
        ("level 1", shapes::icosphere(1.0, 1)),
        ("level 2", shapes::icosphere(1.0, 2)),
        ("cylinder", shapes::cylinder(0.8, 1.6, 12)),
    ] {
        let mesh = mesh.unwrap();
        let mut worst_teeth = 0.0_f64;
        for toward in SUNS {
            let lamp = Light::point((Vector3::from(toward) * 5.0).into(), Rgb::splat(25.0)).unwrap();
            for light in [sun(toward), lamp] {
                let expected = lit(&alone(&mesh, matte()), light, false);
                let error = largest_difference(&lit(&alone(&mesh, matte()), light, true), &expected);
                assert!(error < 0.004, "{name}, {light:?}: {error}");

                let teeth = largest_difference(&lit(&alone(&mesh, unlifted()), light, true), &expected);
                worst_teeth = worst_teeth.max(teeth);
            }
        }
        assert!(worst_teeth > 0.02, "{name}: {worst_teeth}");
    }
}

#[test]
fn a_normal_map_catches_no_light_far_beyond_the_terminator() {
    let tilt = Texture::from_fn(1, 1, |_, _| [0.85, 0.5, 0.85, 1.0].into()).unwrap();
    let bent = Material { normal: Some(ScaledMap::new(tilt, 1.0)), ..matte() };
    let ball = shapes::uv_sphere(1.0, 6, 12).unwrap();

    let mut leaks_without_shadows = 0;
    for toward in SUNS {
        let from_behind = lit(&alone(&ball, matte()), sun(toward.map(|part| -part)), false);
        let night = || (0..SIDE * SIDE).filter(|&index| rgb(&from_behind, index).x > 0.06);
        let [without, with] = [false, true].map(|shadows| {
            let frame = lit(&alone(&ball, bent.clone()), sun(toward), shadows);
            night().filter(|&index| rgb(&frame, index).x > 0.0).count()
        });
        assert_eq!(with, 0, "{toward:?}");
        leaks_without_shadows += without;
    }
    assert!(leaks_without_shadows > 1000);
}

#[test]
fn flat_faces_keep_their_shadows() {
    let ring = shapes::torus(0.9, 0.35, 9, 5).unwrap().without_normals();
    for toward in SUNS {
        let [ours, expected] = [matte().into(), unlifted()]
            .map(|appearance: Appearance| lit(&alone(&ring, appearance), sun(toward), true));
        assert!(largest_difference(&ours, &expected) < 1e-3, "{toward:?}");
    }
}

#[test]
fn a_shadow_stays_at_the_foot_of_what_stands_on_a_smooth_shaded_surface() {
    let slab = shapes::cuboid([2.4, 1.0, 2.4].into()).unwrap();
    let slab = slab.with_generated_normals(NormalWeighting::Angle, std::f32::consts::PI).unwrap();
    let ball = shapes::uv_sphere(1.0, 5, 8).unwrap();
    for (name, ground, place, toward) in [
        ("slab", slab, [0.9, 0.6, 0.3], [1.0, 0.07, -0.1]),
        ("ball", ball, [0.1, 0.95, 0.3], [0.2, 1.0, -0.5]),
    ] {
        let [ours, expected] = [matte().into(), unlifted()].map(|appearance: Appearance| {
            let mut scene = alone(&ground, appearance);
            scene.add(shapes::cube(0.25).unwrap(), matte()).place(place.into(), Vector3::zeros(), 1.0);
            lit(&scene, sun(toward), true)
        });

        let bare = lit(&alone(&ground, unlifted()), sun(toward), true);
        let is_cast_on = |&index: &usize| {
            expected.ids[index] == 1 && rgb(&expected, index).x == 0.0 && rgb(&bare, index).x > 0.05
        };
        let shadow: Vec<usize> = (0..SIDE * SIDE).filter(is_cast_on).collect();
        let is_kept = |&index: &usize| rgb(&ours, index).x == 0.0;
        // Its far tip falls on the curved surface, and so ends sooner.
        let kept = shadow.iter().filter(|index| is_kept(index)).count();
        assert!(kept * 4 > shadow.len() * 3, "{name}: {kept} of {}", shadow.len());

        let is_at_foot = |&index: &usize| {
            [4, 4 * SIDE]
                .iter()
                .any(|step| expected.ids[index - step] == 2 || expected.ids[index + step] == 2)
        };
        let foot: Vec<usize> = shadow.into_iter().filter(is_at_foot).collect();
        assert!(foot.len() > 10 && foot.iter().all(is_kept), "{name}: {}", foot.len());
    }
}

#[test]
fn another_object_s_shadow_covers_the_terminator_too() {
    let mut scene = alone(&shapes::icosphere(1.0, 1).unwrap(), matte());
    let screen = shapes::cuboid([0.05, 2.2, 2.2].into()).unwrap();
    scene.add(screen, matte()).place([1.05, 0.0, 0.0].into(), Vector3::zeros(), 1.0);

    let frame = lit(&scene, sun([1.0, 0.0, 0.0]), true);
    let ball: Vec<usize> = (0..SIDE * SIDE).filter(|&index| frame.ids[index] == 1).collect();
    assert!(ball.len() > 3000 && ball.iter().all(|&index| rgb(&frame, index).x == 0.0));
}

/// A spike is too thin for its middle to have shadow on either side.
#[test]
fn the_shadow_inside_a_coarse_ring_has_no_spikes() {
    let scene = alone(&shapes::torus(0.9, 0.35, 12, 8).unwrap(), matte());
    for toward in [[1.0, 0.3, 0.1], [-1.0, 0.7, 0.4], [-1.0, 0.5, -0.2]] {
        let settings =
            Settings { size: [SIDE as u32; 2], lights: Some(vec![sun(toward)]), shadows: true, ..settings() };
        let frame = render(&scene, &camera([1.3, 2.6, 2.3]), &settings);
        let light = |index: usize| if frame.ids[index] > 0 { rgb(&frame, index).x } else { f64::NAN };
        let is_spike =
            |&index: &usize| light(index) < 0.01 && light(index - 4) > 0.05 && light(index + 4) > 0.05;
        let spikes = (4..SIDE * SIDE - 4).filter(is_spike).count();
        assert!(spikes < 5, "{toward:?}: {spikes}");
    }
}
