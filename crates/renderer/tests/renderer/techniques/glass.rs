//! Glass that bends, absorbs and blurs the light from behind it.

use rastrum::geometry::{Topology, shapes};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::{ColorInput, Volume};
use rastrum::texture::Texture;
use rastrum::{Axis, Camera, Frame, Lens, Material, Mesh, Rgb, Rgba, Scene, Settings, Surroundings};

use super::{SIDE, render, settings};

const MIDDLE: usize = (SIDE * (SIDE + 1) / 2) as usize;

fn glass(volume: Volume) -> Material {
    // With no reflection, all light passes.
    let clear = Material { specular_weight: 0.0.into(), ..Material::pbr(Rgb::WHITE, 0.0, 0.0) };
    Material { transmission: 1.0.into(), volume: Some(volume), ..clear }
}

fn solid(thickness: f32) -> Volume {
    Volume { thickness: thickness.into(), ..Volume::default() }
}

/// A wall from x = −2 to 2 whose brightness depends on x, behind panes that are turned about the y axis.
fn through(brightness: impl Fn(f32) -> f32, panes: &[(Material, f64)]) -> Scene {
    let picture =
        Texture::from_fn(256, 1, |x, _| Rgb::splat(brightness((x as f32 + 0.5) / 64.0 - 2.0)).opaque());
    let mut scene = Scene::default();
    let wall =
        scene.add(shapes::quad(4.0, 4.0).unwrap(), Material::unlit(ColorInput::mapped(picture.unwrap())));
    wall.place([0.0, 0.0, -6.0].into(), Vector3::zeros(), 1.0);
    for (number, (material, turn)) in panes.iter().enumerate() {
        let pane = scene.add(shapes::quad(1.5, 1.5).unwrap(), material.clone());
        pane.place([0.0, 0.0, -2.0 * number as f64].into(), Vector3::y() * *turn, 2.0);
    }
    scene
}

fn from_the_front(scene: &Scene, settings: &Settings) -> Frame {
    let lens = Lens::Orthographic { height: 4.0 };
    render(
        scene,
        &Camera::look_at([0.0, 0.0, 5.0].into(), Point3::origin(), Axis::Y, lens).unwrap(),
        settings,
    )
}

fn middle(scene: &Scene) -> Rgb {
    let [r, g, b, _] = from_the_front(scene, &settings()).linear[MIDDLE];
    Rgb::new(r, g, b)
}

#[test]
fn a_solid_shifts_each_colour_by_snells_law() {
    let ramp = |x: f32| x / 4.0 + 0.5;
    let turn = 0.8;
    for (dispersion, iors) in [(0.0, [1.5; 3]), (8.0, [1.4, 1.5, 1.6])] {
        let seen = middle(&through(ramp, &[(glass(Volume { dispersion, ..solid(0.5) }), turn)]));
        let shifts = ((seen - middle(&through(ramp, &[]))) * 4.0).to_array();
        for (shift, ior) in shifts.into_iter().zip(iors) {
            // The pane's scale of 2 makes it 1 thick.
            let expected = -libm::sin(turn - libm::asin(libm::sin(turn) / ior));
            assert!((f64::from(shift) - expected).abs() < 0.002, "{shift}, not {expected}, for {ior}");
        }
    }
}

#[test]
fn a_solid_absorbs_by_beers_law_and_so_does_one_behind_it() {
    let tinted =
        |attenuation_color| glass(Volume { attenuation_color, attenuation_distance: 0.5, ..solid(0.5) });
    let first = (tinted(Rgb::new(1.0, 0.5, 0.0)), 0.0);
    let second = (tinted(Rgb::new(0.5, 1.0, 1.0)), 0.0);
    let one = middle(&through(|_| 1.0, std::slice::from_ref(&first)));
    assert!((one - Rgb::new(1.0, 0.25, 0.0)).abs().peak() < 0.002, "{one:?}");
    let both = middle(&through(|_| 1.0, &[first, second]));
    assert!((both - Rgb::new(0.25, 0.25, 0.0)).abs().peak() < 0.002, "{both:?}");
}

#[test]
fn roughness_widens_an_edge_and_keeps_the_light() {
    let widths = [0.0, 0.4, 0.7, 1.0].map(|roughness: f32| {
        let pane = Material { roughness: roughness.into(), ..glass(Volume::default()) };
        let frame = from_the_front(&through(|x| f32::from(x > 0.0), &[(pane, 0.0)]), &settings());
        let row: Vec<_> = frame.linear[MIDDLE - 16..MIDDLE + 16].iter().map(|light| light[1]).collect();
        assert!(
            (row.iter().sum::<f32>() - 16.0).abs() < 0.1
                && row.is_sorted_by(|left, right| *left < right + 1e-3),
            "{row:?}"
        );
        row.iter().map(|light| light * (1.0 - light)).sum::<f32>()
    });
    assert!(widths.is_sorted_by(|sharper, rougher| sharper < rougher) && widths[3] > 1.0, "{widths:?}");
}

#[test]
fn on_a_transparent_background_a_ball_is_clear_in_the_middle_and_has_a_rim() {
    let mut scene = Scene::default();
    scene.add(
        shapes::icosphere(1.9, 4).unwrap(),
        Material { specular_weight: 1.0.into(), ..glass(solid(3.0)) },
    );
    let frame = from_the_front(&scene, &Settings { environment: Surroundings::Studio, ..settings() });
    let [.., middle] = frame.linear[MIDDLE];
    let [_, light, _, rim] = frame.linear[MIDDLE + 21];
    assert!(middle < 0.1 && rim > 0.9 && (0.1..0.9).contains(&light), "{middle}, {rim}, {light}");
}

#[test]
fn the_picture_behind_glass_counts_against_the_memory_limit() {
    let camera = super::camera([0.0, 0.0, 5.0]);
    let tight = Settings { size: [1024; 2], memory: 32 << 20, ..settings() };
    let mut renderer = rastrum::Renderer::new();
    assert!(renderer.render(&through(|_| 1.0, &[]), &camera, &tight).is_ok());
    let refused = renderer.render(&through(|_| 1.0, &[(glass(solid(0.5)), 0.0)]), &camera, &tight);
    assert!(refused.unwrap_err().to_string().contains("memory limit"));
}

#[test]
fn a_solid_tints_light_at_both_of_its_walls() {
    let tint = Rgb::new(1.0, 0.5, 0.0);
    for (thickness, expected) in [(0.0, tint), (0.5, tint * tint)] {
        let pane = Material { base_color: tint.into(), ..glass(solid(thickness)) };
        let seen = middle(&through(|_| 1.0, &[(pane, 0.0)]));
        assert!((seen - expected).abs().peak() < 0.002, "{seen:?} at {thickness}");
    }
}

#[test]
fn a_wireframe_shows_through_a_solid() {
    let settings = Settings { wireframe: Some(Rgba::new(1.0, 0.0, 0.0, 1.0)), ..settings() };
    let bare = from_the_front(&through(|_| 1.0, &[]), &settings);
    // The pane is turned about the view axis, so that its own diagonal lies elsewhere.
    let mut scene = through(|_| 1.0, &[(glass(solid(0.5)), 0.0)]);
    scene.objects[1].place(Point3::origin(), Vector3::z() * std::f64::consts::FRAC_PI_2, 2.0);
    let seen = from_the_front(&scene, &settings);

    let inked: Vec<_> =
        (0..seen.ids.len()).filter(|&pixel| seen.ids[pixel] == 2 && bare.linear[pixel][1] < 0.1).collect();
    assert!(inked.len() > 20 && inked.iter().all(|&pixel| seen.linear[pixel][1] < 0.11), "{}", inked.len());
}

#[test]
fn points_of_glass_tint_what_lies_behind_them() {
    let points = Mesh::new(Topology::Points, vec![Point3::origin()], vec![0])
        .unwrap()
        .with_normals(vec![Vector3::z()])
        .unwrap();
    let mut scene = through(|_| 1.0, &[]);
    scene.add(
        points,
        Material {
            base_color: Rgb::new(1.0, 0.5, 0.0).into(),
            roughness: 0.5.into(),
            ..glass(Volume::default())
        },
    );
    for has_pane in [false, true] {
        if has_pane {
            // It stands aside, and calls for a picture of what is behind glass.
            scene.add(shapes::quad(0.5, 0.5).unwrap(), glass(solid(0.5))).place(
                [1.5, 1.5, 0.0].into(),
                Vector3::zeros(),
                1.0,
            );
        }
        let [r, g, b, _] = from_the_front(&scene, &Settings { point_size: 9.0, ..settings() }).linear[MIDDLE];
        assert!(
            (Rgb::new(r, g, b) - Rgb::new(1.0, 0.5, 0.0)).abs().peak() < 0.002,
            "{r} {g} {b}, {has_pane}"
        );
    }
}
