use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use proptest::prelude::*;
use rastrum_math::nalgebra::{Matrix3, Vector3};
use rastrum_math::{Axis, Rgb};
use rastrum_shading::iridescence::Interference;
use rastrum_shading::{Iridescence, Lighting, Material};
use rastrum_texture::Texture;

use crate::environment::sky;
use crate::materials::{pbr, surface};
use crate::oracle::{
    self, Direction, assert_close, direction, directions, fresnel, integrate, specular_lobe,
};
use crate::patch::{Patch, lit_from};

type Color = Vector3<f64>;

/// The colour of a fringe, for a path in nanometres and a phase shift for each component.
fn sensitivity(path: f64, shift: Color) -> Color {
    let gaussians = [
        (0, 5.4856e-13, 1.6810e6, 4.3278e9),
        (0, 9.7470e-14, 2.2399e6, 4.5282e9),
        (1, 4.4201e-13, 1.7953e6, 9.3046e9),
        (2, 5.2481e-13, 2.2084e6, 6.6121e9),
    ];
    let phase = TAU * path * 1e-9;
    let mut xyz = Color::zeros();
    for (axis, height, mean, variance) in gaussians {
        let wave = libm::cos(mean * phase + shift[axis]) * libm::exp(-phase * phase * variance);
        xyz[axis] += height * (TAU * variance).sqrt() * wave / 1.0685e-7;
    }
    let primaries = [
        [3.2404542, -0.969266, 0.0556434],
        [-1.5371385, 1.8760108, -0.2040259],
        [-0.4985314, 0.041556, 1.0572252],
    ];
    Matrix3::from(primaries) * xyz
}

/// The extension's `iridescent_fresnel`, in air.
fn film([ior, thickness]: [f64; 2], f0: Color, cosine: f64) -> Color {
    let between = |first: f64, second: f64| libm::pow((first - second) / (first + second), 2.0);
    let within = (1.0 - (1.0 - cosine * cosine) / (ior * ior)).sqrt();
    let base_ior = f0.map(|f0| (1.0 + f0.sqrt()) / (1.0 - f0.sqrt()));
    let r12 = fresnel(between(ior, 1.0), cosine);
    let r23 = base_ior.map(|base| fresnel(between(base, ior), within));
    let shift = base_ior.map(|base| if base < ior { TAU } else { PI });

    let r123 = r23.map(|r23| (r12 * r23).clamp(1e-5, 0.9999));
    let rs = r23.zip_map(&r123, |r23, r123| (1.0 - r12) * (1.0 - r12) * r23 / (1.0 - r123));
    let mut sum = rs.add_scalar(r12);
    let mut amplitude = rs.add_scalar(r12 - 1.0);
    for order in [1.0, 2.0] {
        amplitude.component_mul_assign(&r123.map(f64::sqrt));
        sum += 2.0
            * amplitude.component_mul(&sensitivity(order * 2.0 * ior * thickness * within, order * shift));
    }
    sum.map(|channel| channel.clamp(0.0, 1.0))
}

/// The whole material times `n·l`, with a film of full weight.
fn reflected(
    light: Direction,
    view: Direction,
    [base, metallic, roughness]: [f64; 3],
    layer: [f64; 2],
) -> Color {
    let vh = (light + view).normalize().dot(&view);
    let lobe = specular_lobe(light, view, roughness);
    let on_dielectric = film(layer, Color::repeat(0.04), vh);
    let diffuse = (1.0 - on_dielectric.max()) * base / PI * light.z.max(0.0);
    (on_dielectric * lobe).add_scalar(diffuse).lerp(&(film(layer, Color::repeat(base), vh) * lobe), metallic)
}

fn filmed(surface: [f64; 3], [ior, thickness]: [f64; 2], weight: f64) -> Material {
    let weight = (weight as f32).into();
    let film = Iridescence { weight, ior: ior as f32, thickness: thickness as f32, ..Iridescence::default() };
    Material { iridescence: Some(film.into()), ..pbr(surface) }
}

#[track_caller]
fn assert_color(actual: Rgb, expected: Color, tolerance: f64) {
    for (actual, expected) in actual.to_array().into_iter().zip(&expected) {
        assert_close(actual, *expected, tolerance);
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_fresnel_term_follows_the_extension(
        layer in [1.0..2.5, 0.0..1500.0], f0 in [0.0..0.99, 0.0..0.99, 0.0..0.99], cosine in 0.0..1.0,
    ) {
        let interference = Interference::new(layer[0] as f32, layer[1] as f32, cosine as f32);
        let actual = interference.reflectance(f0.map(|f0: f64| f0 as f32).into());
        assert_color(actual, film(layer, f0.into(), cosine), 1e-3);
    }

    #[test]
    fn a_light_is_reflected_as_the_extension_says(
        light in directions(0.2), view in directions(0.2), surface in surface(),
        layer in [1.0..2.2, 10.0..1000.0], weight in 0.0..1.0,
    ) {
        let bare = Color::repeat(oracle::gltf(light, view, surface, [0.04, 1.0]));
        let expected = bare.lerp(&reflected(light, view, surface, layer), weight);
        let (color, _) = Patch::seen_from(view).run(&filmed(surface, layer, weight), &lit_from(light));
        assert_color(color.rgb(), expected, 2e-3);
    }

    #[test]
    fn a_film_adds_no_light_to_a_white_furnace(
        nv in 0.0..1.0, metallic in 0.0..1.0, roughness in 0.0..1.0, layer in [1.0..2.5, 0.0..1000.0], clear in any::<bool>(),
    ) {
        static FURNACE: LazyLock<Lighting> = LazyLock::new(|| sky(Axis::Y, |_| 1.0));
        let mut material = filmed([1.0, metallic, roughness], layer, 1.0);
        if clear {
            material.transmission = 1.0.into();
            material.roughness = 0.0.into();
        }
        let (color, passing) = Patch::seen_from(direction(nv, 0.0)).run(&material, &FURNACE);
        let total = color.rgb() + passing;
        prop_assert!(total.peak() < 1.02 && color.r.min(color.g).min(color.b) >= 0.0, "{total:?}");
    }
}

#[test]
fn a_quarter_wave_cancels_the_reflection_of_green() {
    // The coating of a lens: its index is the root of the glass's, and it is a quarter of 550 nm thick.
    let ior = 1.5_f32.sqrt();
    let reflected = Interference::new(ior, 550.0 / 4.0 / ior, 1.0).reflectance(Rgb::splat(0.04));
    assert!(reflected.g < 0.001 && reflected.b > 0.002, "{reflected:?}");
}

#[test]
fn an_environment_is_reflected_as_the_sum_of_many_lights() {
    let furnace = sky(Axis::Y, |_| 1.0);
    let layer = [1.8, 300.0];
    for (roughness, nv) in [(0.3, 0.9), (0.3, 0.4), (0.6, 0.9), (0.6, 0.4)] {
        let view = direction(nv, 0.0);
        let surface = [0.0, 0.0, roughness];
        let expected =
            Color::from_fn(|channel, _| integrate(|light| reflected(light, view, surface, layer)[channel]));
        let (color, _) = Patch::seen_from(view).run(&filmed(surface, layer, 1.0), &furnace);
        assert_color(color.rgb(), expected, 0.03);
    }
}

#[test]
fn a_map_chooses_the_thickness_and_none_is_no_film() {
    let light = direction(0.8, 0.0);
    let view = direction(0.7, 3.0);
    let surface = [0.6, 1.0, 0.4];
    let seen = |green: f32| {
        let map = Texture::from_fn(1, 1, |_, _| [1.0, green, 1.0, 1.0].into()).unwrap();
        let film = Iridescence { thinnest: 0.0, thickness_map: Some(map.into()), ..Iridescence::default() };
        let material = Material { iridescence: Some(film.into()), ..pbr(surface) };
        Patch::seen_from(view).run(&material, &lit_from(light)).0.rgb()
    };
    assert_color(seen(0.75), reflected(light, view, surface, [1.3, 300.0]), 2e-3);
    assert_color(seen(0.0), Color::repeat(oracle::gltf(light, view, surface, [0.04, 1.0])), 2e-3);
}
