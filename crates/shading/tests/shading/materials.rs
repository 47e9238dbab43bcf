use std::f64::consts::PI;

use proptest::prelude::*;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::Vector3;
use rastrum_shading::{
    AlphaMode, Anisotropy, Channel, Clearcoat, DiffuseTransmission, Iridescence, Material, Pass, ScalarInput,
    ScaledMap, Sheen, Volume,
};
use rastrum_texture::Texture;

use crate::oracle::{self, assert_close, directions, fresnel, integrate, specular_lobe};
use crate::patch::{Patch, lit_from};

pub fn pbr([base, metallic, roughness]: [f64; 3]) -> Material {
    Material::pbr(Rgb::splat(base as f32), metallic as f32, roughness as f32)
}

fn coat(weight: f32, roughness: f32) -> Option<Clearcoat> {
    Some(Clearcoat { weight: weight.into(), roughness: roughness.into(), normal: None })
}

fn fibers(color: f32, roughness: f32) -> Option<Sheen> {
    Some(Sheen { color: Rgb::splat(color).into(), roughness: roughness.into() })
}

pub fn surface() -> impl Strategy<Value = [f64; 3]> {
    [0.0..1.0, 0.0..1.0, 0.2..1.0]
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn ior_and_specular_set_the_dielectric_reflection(
        light in directions(-0.2), view in directions(0.05), surface in surface(),
        ior in 1.0..2.5, weight in 0.0..1.0, tint in 0.0..2.0,
    ) {
        let material = Material {
            ior: ior as f32,
            specular_weight: (weight as f32).into(),
            specular_tint: Rgb::splat(tint as f32).into(),
            ..pbr(surface)
        };
        let f0 = libm::pow((ior - 1.0) / (ior + 1.0), 2.0) * tint;
        let expected = oracle::gltf(light, view, surface, [f0, weight]);
        assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 2e-3);
    }

    #[test]
    fn specular_glossiness_follows_its_extension(light in directions(0.0), view in directions(0.05), surface in surface()) {
        let [diffuse, specular, roughness] = surface;
        let glossiness = Some((1.0 - roughness as f32).into());
        let material = Material { glossiness, specular: Rgb::splat(specular as f32).into(), ..pbr([diffuse, 1.0, 0.0]) };
        let reflected = fresnel(specular, (light + view).normalize().dot(&view));
        // The diffuse colour already lacks what is reflected face on.
        let expected = (1.0 - reflected) * diffuse / PI * light.z + reflected * specular_lobe(light, view, roughness);
        assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 2e-3);
    }

    #[test]
    fn a_clear_coat_covers_its_fresnel_share(
        light in directions(0.0), view in directions(0.05), surface in surface(), weight in 0.0..1.0, roughness in 0.2..1.0,
    ) {
        let material = Material { clearcoat: coat(weight as f32, roughness as f32), emissive: Rgb::WHITE.into(), ..pbr(surface) };
        let share = weight * fresnel(0.04, view.z);
        let below = 1.0 + oracle::gltf(light, view, surface, [0.04, 1.0]);
        let expected = below * (1.0 - share) + share * specular_lobe(light, view, roughness);
        assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 2e-3);
    }

    #[test]
    fn sheen_takes_its_albedo_from_what_lies_below(light in directions(0.0), view in directions(0.2), roughness in 0.4..0.95) {
        let material = Material { sheen: fibers(0.8, roughness as f32), ..pbr([0.9, 0.0, 0.8]) };
        let albedo = 0.8 * integrate(|light| oracle::sheen(light, view, roughness));
        let below = oracle::gltf(light, view, [0.9, 0.0, 0.8], [0.04, 1.0]);
        let expected = below * (1.0 - albedo) + 0.8 * oracle::sheen(light, view, roughness);
        assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 0.01);
    }

    #[test]
    fn transmission_passes_what_it_takes_from_the_diffuse_term(
        light in directions(0.0), view in directions(0.05), base in 0.0..1.0, share in 0.01..1.0,
    ) {
        let material = Material { transmission: (share as f32).into(), ..pbr([base, 0.0, 0.4]) };
        let (color, filter) = Patch::seen_from(view).run(&material, &lit_from(light));
        assert_close(color.g, oracle::gltf(light, view, [base * (1.0 - share), 0.0, 0.4], [0.04, 1.0]), 2e-3);
        assert_close(filter.g, base * share * (1.0 - fresnel(0.04, view.z)), 1e-4);
    }
}

#[test]
fn channels_of_one_image_serve_several_parameters() {
    let packed = Texture::from_fn(2, 2, |_, _| [0.0, 0.5, 0.25, 0.75].into()).unwrap();
    let channel = |channel| ScalarInput { channel, ..ScalarInput::mapped(0.8, packed.clone()) };
    let material = Material {
        roughness: channel(Channel::Green),
        metallic: channel(Channel::Blue),
        opacity: channel(Channel::Alpha),
        ..pbr([0.7, 0.0, 0.0])
    };
    let light = oracle::direction(0.8, 0.0);
    let view = oracle::direction(0.7, 3.0);
    let (color, _) = Patch::seen_from(view).run(&material, &lit_from(light));
    assert_close(color.g, oracle::gltf(light, view, [0.7, 0.2, 0.4], [0.04, 1.0]), 1e-3);
    assert_close(color.a, 0.6, 1e-6);
}

#[test]
fn a_mask_keeps_what_reaches_the_cutoff() {
    let patch = Patch { pass: Pass::Coverage, ..Patch::seen_from(Vector3::z()) };
    for (opacity, kept) in [(0.49, 0.0), (0.5, 1.0)] {
        let material =
            Material { opacity: opacity.into(), alpha_mode: AlphaMode::Mask(0.5), ..Material::default() };
        assert_eq!(patch.run(&material, &lit_from(Vector3::z())).0.a, kept);
    }
}

#[test]
fn nonsense_is_refused() {
    let broken = || Some(ScaledMap::new(Texture::from_fn(1, 1, |_, _| [0.0; 4].into()).unwrap(), f32::NAN));
    let good = Material::default;
    assert_eq!(good().validate(), Ok(()));
    let materials = [
        Material::blinn_phong(Rgb::WHITE, Rgb::WHITE, -2.0),
        Material::blinn_phong(Rgb::WHITE, Rgb::splat(f32::INFINITY), 2.0),
        Material::unlit(Rgb::new(0.0, f32::NAN, 0.0)),
        pbr([0.5, -1.0, 0.5]),
        pbr([0.5, 0.0, -0.5]),
        Material { transmission: (-1.0).into(), ..good() },
        Material { glossiness: Some(f32::NAN.into()), ..good() },
        Material { clearcoat: coat(-1.0, 0.0), ..good() },
        Material { sheen: fibers(1.0, f32::NAN), ..good() },
        Material { bump: broken(), ..good() },
        Material { alpha_mode: AlphaMode::Mask(f32::NAN), ..good() },
        Material { volume: Some(Volume { attenuation_distance: 0.0, ..Volume::default() }), ..good() },
        Material { volume: Some(Volume { dispersion: -1.0, ..Volume::default() }), ..good() },
        Material {
            anisotropy: Some(Box::new(Anisotropy { rotation: f32::NAN, ..Anisotropy::default() })),
            ..good()
        },
        Material {
            iridescence: Some(Box::new(Iridescence { thinnest: -1.0, ..Iridescence::default() })),
            ..good()
        },
        Material {
            diffuse_transmission: Some(Box::new(DiffuseTransmission {
                weight: f32::NAN.into(),
                color: Rgb::WHITE.into(),
            })),
            ..good()
        },
    ];
    insta::assert_snapshot!(
        materials.map(|material| material.validate().unwrap_err().to_string()).join("\n")
    );
}
