//! The edges of alpha masks under MSAA.

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point2, Point3, Vector3};
use rastrum::scene::Appearance;
use rastrum::shader::*;
use rastrum::shading::{AlphaMode, ColorInput, ImageMap};
use rastrum::texture::Noise;
use rastrum::{Antialiasing, Camera, Frame, Material, Mesh, Outputs, Scene, Settings, SimdLevel};

use super::{camera, distance, mean, pixels, render, rgb, settings, supersampled};

const GREEN: Rgb = Rgb::new(0.0, 1.0, 0.0);
const RED: Rgb = Rgb::new(1.0, 0.0, 0.0);

fn multisampled() -> Settings {
    Settings { antialiasing: Antialiasing::Msaa4, ..settings() }
}

fn aslant() -> Camera {
    camera([0.7, 0.4, 3.0])
}

/// Green where `is_kept` says, and clear elsewhere, with a colour that is not meant to show.
fn mask(side: u32, hidden: Rgb, is_kept: impl Fn(Vec2) -> bool) -> Texture {
    let texel = |x, y| {
        let uv = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) / side as f32;
        if is_kept(uv) { GREEN.with_alpha(1.0) } else { hidden.with_alpha(0.0) }
    };
    Texture::from_fn(side, side, texel).unwrap()
}

fn is_in_disc(uv: Vec2) -> bool {
    (uv - 0.5).length() < 0.4
}

fn foliage() -> Texture {
    mask(256, GREEN, |uv| Noise { seed: 3 }.perlin((uv * 8.0).extend(0.5)) > 0.0)
}

fn masked(texture: &Texture, filter: Filter, cutoff: f32) -> Material {
    let map = ImageMap { sampler: Sampler::new(filter, Wrap::Repeat), ..texture.clone().into() };
    Material { alpha_mode: AlphaMode::Mask(cutoff), ..Material::unlit(ColorInput::mapped(map)) }
}

fn square() -> Mesh {
    shapes::quad(2.0, 2.0).unwrap()
}

fn tilted(mesh: Mesh, appearance: impl Into<Appearance>) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh, appearance).place(Point3::origin(), Vector3::z() * 0.3, 1.0);
    scene
}

/// How many samples differ between two pictures of green on black.
fn differing_samples(ours: &Frame, theirs: &Frame) -> f64 {
    pixels().map(|(index, _)| 4.0 * (rgb(ours, index).y - rgb(theirs, index).y).abs()).sum()
}

#[test]
fn a_straight_cut_covers_the_samples_that_a_triangle_s_edge_would() {
    let left_half = square().positions().iter().map(|at| Point3::new(at.x.min(0.0), at.y, at.z)).collect();
    let geometry = tilted(square().with_positions(left_half).unwrap(), Material::unlit(GREEN));
    let expected = render(&geometry, &aslant(), &multisampled());

    for side in [8, 32, 64, 256] {
        for filter in
            [Filter::Nearest, Filter::Bilinear, Filter::Trilinear, Filter::Sharp, Filter::Anisotropic]
        {
            let scene = tilted(square(), masked(&mask(side, GREEN, |uv| uv.x < 0.5), filter, 0.5));
            let wrong = differing_samples(&render(&scene, &aslant(), &multisampled()), &expected);
            // Of about 150 along the cut. Filters round their weights, and corners snap.
            assert!(wrong < 5.0, "{side} texels, {filter:?}: {wrong}");
        }
    }
}

#[test]
fn msaa_halves_a_curved_cut_s_distance_from_the_supersampled_picture() {
    for filter in [Filter::Nearest, Filter::Trilinear, Filter::Sharp, Filter::Anisotropic] {
        let scene = tilted(square(), masked(&mask(256, GREEN, is_in_disc), filter, 0.5));
        let expected = supersampled(&scene, &aslant(), &settings());
        let [jagged, smooth] = [settings(), multisampled()]
            .map(|settings| distance(&render(&scene, &aslant(), &settings), &expected));
        assert!(smooth < 0.5 * jagged, "{filter:?}: {smooth} against {jagged}");
    }
}

#[test]
fn far_foliage_is_as_dense_as_without_msaa() {
    for repeats in [1.0, 3.0, 7.0, 15.0] {
        for cutoff in [0.3, 0.5, 0.7] {
            let wall = shapes::quad(9.0, 9.0).unwrap();
            let uvs: Vec<Point2<f32>> = wall.uvs(0).unwrap().iter().map(|uv| uv * repeats).collect();
            let scene = tilted(wall.with_uvs(0, uvs).unwrap(), masked(&foliage(), Filter::Trilinear, cutoff));
            let [jagged, smooth] = [settings(), multisampled()]
                .map(|settings| mean(&render(&scene, &aslant(), &Settings { size: [128; 2], ..settings })).y);
            assert!((smooth - jagged).abs() < 0.01, "{repeats} times, {cutoff}: {smooth}, not {jagged}");
        }
    }
}

#[test]
fn the_colour_of_the_holes_shows_no_more_than_without_msaa() {
    for (side, filter) in [(32, Filter::Trilinear), (256, Filter::Trilinear), (256, Filter::Bilinear)] {
        let scene = tilted(square(), masked(&mask(side, RED, is_in_disc), filter, 0.5));
        let [jagged, smooth] = [settings(), multisampled()]
            .map(|settings| mean(&render(&scene, &aslant(), &Settings { size: [128; 2], ..settings })).x);
        assert!(smooth < 1.1 * jagged, "{side} texels, {filter:?}: {smooth} against {jagged}");
    }

    let blocks = tilted(square(), masked(&mask(2, RED, |uv| uv.x < 0.5), Filter::Nearest, 0.5));
    assert_eq!(mean(&render(&blocks, &aslant(), &multisampled())).x, 0.0);
}

#[test]
fn ground_truth_keeps_to_the_centres_and_changes_no_colour() {
    let mut scene =
        tilted(shapes::uv_sphere(1.0, 12, 24).unwrap(), masked(&foliage(), Filter::Trilinear, 0.5));
    scene.add(shapes::cube(0.9).unwrap(), masked(&mask(64, RED, is_in_disc), Filter::Trilinear, 0.5));
    let outputs = Outputs { normals: true, triangles: true, barycentrics: true, ..settings().outputs };
    let frame = render(&scene, &aslant(), &Settings { outputs, ..multisampled() });

    let centers = render(&scene, &aslant(), &Settings { outputs, ..settings() });
    assert!(Frame { linear: centers.linear.clone(), ..frame.clone() } == centers);

    let color_alone = Settings { outputs: Outputs { linear: true, ..Outputs::NONE }, ..multisampled() };
    for simd in SimdLevel::available() {
        assert!(render(&scene, &aslant(), &Settings { simd, ..color_alone.clone() }).linear == frame.linear);
    }
}

/// A mask whose alpha is scaled down, so that every fragment is tested at every sample.
struct Thorough(Texture, f32);

impl SimpleShader for Thorough {
    type Varyings = SurfaceVaryings;
    const TRAITS: Traits = Traits { discards: true, tone_mapped: false, ..Traits::DEFAULT };

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let color = fragment.sample(&self.0, &Sampler::default(), |at| at.uv);
        fragment.discard_below(color.a * 0.25, self.1 * 0.25);
        color
    }
}

#[test]
fn a_shader_that_tests_every_sample_cuts_what_a_material_does() {
    for cutoff in [0.1, 0.5, 0.9] {
        let [theirs, ours] = [
            tilted(square(), Program::new(SurfaceVertexShader, Thorough(foliage(), cutoff))),
            tilted(square(), masked(&foliage(), Filter::Trilinear, cutoff)),
        ]
        .map(|scene| render(&scene, &aslant(), &multisampled()));
        assert!(pixels().filter(|&(index, _)| (0.1..0.9).contains(&rgb(&theirs, index).y)).count() > 100);
        assert!(differing_samples(&theirs, &ours) < 0.5, "{cutoff}");
    }
}
