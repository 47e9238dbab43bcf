use std::f64::consts::PI;

use proptest::prelude::*;
use rastrum_math::nalgebra::{Rotation3, Vector3};
use rastrum_math::{Axis, Rgb, Vec2, Vec3, Vec4};
use rastrum_shading::anisotropy::{self, StretchedLobe};
use rastrum_shading::{Anisotropy, Material};
use rastrum_texture::Texture;

use crate::environment::sky;
use crate::materials::{pbr, surface};
use crate::oracle::{self, Direction, assert_close, direction, directions, fresnel, integrate, narrow};
use crate::patch::{Patch, lit_from};

/// `D · V · n·l` of the extension, with the tangent along x and the bitangent along y.
fn lobe(light: Direction, view: Direction, roughness: f64, [strength, rotation]: [f64; 2]) -> f64 {
    let unturn = Rotation3::from_axis_angle(&Vector3::z_axis(), -rotation);
    let [l, v] = [unturn * light, unturn * view];
    let h = (l + v).normalize();
    let ab = roughness * roughness;
    let at = ab * (1.0 - strength * strength) + strength * strength;

    let sum = h.x * h.x / (at * at) + h.y * h.y / (ab * ab) + h.z * h.z;
    let distribution = 1.0 / (PI * at * ab * sum * sum);
    let masking = |d: Direction| Vector3::new(at * d.x, ab * d.y, d.z).norm();
    let nl = l.z.max(0.0);
    distribution * 0.5 / (nl * masking(v) + v.z * masking(l)) * nl
}

fn brushed(surface: [f64; 3], [strength, rotation]: [f64; 2]) -> Material {
    let anisotropy = Anisotropy { strength: strength as f32, rotation: rotation as f32, map: None };
    Material { anisotropy: Some(anisotropy.into()), ..pbr(surface) }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_light_is_reflected_as_the_extension_says(
        light in directions(-0.2), view in directions(0.05), surface in surface(), grooves in [0.0..1.0, -4.0..4.0],
    ) {
        let [base, metallic, roughness] = surface;
        let vh = (light + view).normalize().dot(&view);
        let diffuse = (1.0 - metallic) * (1.0 - fresnel(0.04, vh)) * base / PI * light.z.max(0.0);
        let reflected = fresnel(0.04 + (base - 0.04) * metallic, vh);
        let expected = diffuse + reflected * lobe(light, view, roughness, grooves);
        assert_close(Patch::seen_from(view).green(&brushed(surface, grooves), &lit_from(light)), expected, 2e-3);
    }
}

#[test]
fn a_map_turns_and_weakens_it_alike_on_both_faces() {
    // This points 90 degrees from the tangent.
    let map = Texture::from_fn(1, 1, |_, _| [0.5, 0.8, 0.5, 1.0].into()).unwrap();
    let anisotropy = Anisotropy { strength: 0.9, rotation: 0.6, map: Some(map.into()) };
    let material = Material { anisotropy: Some(anisotropy.into()), ..pbr([1.0, 1.0, 0.3]) };
    let light = direction(0.9, 2.0);
    let view = direction(0.98, 1.0);
    let expected = lobe(light, view, 0.3, [0.45, 0.6 + PI / 2.0]);
    assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 2e-3);

    let below = |above: Direction| Vector3::new(above.x, above.y, -above.z);
    let back = Patch { front_facing: false, ..Patch::seen_from(below(view)) };
    assert_close(back.green(&material, &lit_from(below(light))), expected, 2e-3);
}

#[test]
fn without_a_tangent_the_lobe_is_round() {
    let lobe = StretchedLobe::new(Vec3::new(0.0, 0.0, 1.0), Vec4::splat(0.0), Vec2::new(1.0, 0.0), 0.5, 1.0);
    let light = direction(0.8, 0.5);
    let view = direction(0.7, 3.0);
    let expected = oracle::specular_lobe(light, view, 0.5) / light.z;
    assert_close(lobe.value(narrow(light), narrow(view)), expected, 1e-4);
}

#[test]
fn the_projected_area_of_stretched_microfacets_is_one() {
    for alpha in [Vec2::new(0.5, 0.1), Vec2::new(1.0, 0.3)] {
        assert_close(1.0, integrate(|half| f64::from(anisotropy::ggx(narrow(half), alpha)) * half.z), 0.005);
    }
}

#[test]
fn a_brushed_white_metal_vanishes_in_a_white_furnace() {
    let furnace = sky(Axis::Y, |_| 1.0);
    for (roughness, strength) in [(0.0, 0.3), (0.0, 1.0), (0.5, 0.7), (1.0, 1.0)] {
        for nv in [0.0, 0.1, 0.5, 1.0] {
            let metal = brushed([1.0, 1.0, roughness], [strength, 0.4]);
            assert_close(Patch::seen_from(direction(nv, 1.0)).green(&metal, &furnace), 1.0, 0.01);
        }
    }
}

#[test]
fn an_environment_is_blurred_along_the_stretch_and_little_across_it() {
    // A band of light round the x axis, which a mirror would show at full strength.
    let radiance = |height: f64| libm::exp(-8.0 * height * height);
    let lighting = sky(Axis::X, |height| radiance(height.into()) as f32);
    for view in [Vector3::z(), direction(0.7, PI / 2.0)] {
        let seen_and_error = |grooves| {
            let lobe = |light| lobe(light, view, 0.25, grooves);
            let expected = integrate(|light| lobe(light) * radiance(light.x)) / integrate(lobe);
            let seen = Patch::seen_from(view).green(&brushed([1.0, 1.0, 0.25], grooves), &lighting);
            (seen, (f64::from(seen) - expected).abs())
        };
        // The prefiltered environment has an error of its own, which a round lobe shows.
        let (_, of_round) = seen_and_error([0.0, 0.0]);
        let [along, across] = [0.0, PI / 2.0].map(|rotation| {
            let (seen, error) = seen_and_error([0.45, rotation]);
            assert!(error < of_round + 0.03, "{error} beside {of_round}, at {rotation} from {view:?}");
            seen
        });
        assert!(along < across - 0.15, "{along} along and {across} across");
    }
}

#[test]
fn no_strength_changes_nothing_in_an_environment() {
    let lighting = sky(Axis::X, |height| 1.0 + height);
    let patch = Patch::seen_from(direction(0.6, 0.5));
    let plain = patch.green(&Material::pbr(Rgb::splat(0.5), 0.5, 0.4), &lighting);
    assert_close(patch.green(&brushed([0.5, 0.5, 0.4], [0.0, 1.0]), &lighting), plain.into(), 1e-4);
}
