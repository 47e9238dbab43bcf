use std::f64::consts::PI;

use proptest::prelude::*;
use rastrum_math::nalgebra::Vector3;
use rastrum_math::{Axis, Rgb};
use rastrum_shading::{DiffuseTransmission, Material};

use crate::environment::sky;
use crate::materials::{pbr, surface};
use crate::oracle::{self, assert_close, direction, directions, fresnel};
use crate::patch::{Patch, lit_from};

fn translucent(surface: [f64; 3], weight: f64, color: f64) -> Material {
    let wall = DiffuseTransmission { weight: (weight as f32).into(), color: Rgb::splat(color as f32).into() };
    Material { diffuse_transmission: Some(wall.into()), ..pbr(surface) }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_share_of_the_diffuse_term_moves_to_the_far_side(
        light in directions(-1.0), view in directions(0.05), surface in surface(),
        weight in 0.0..1.0, color in 0.0..1.0, clear in prop_oneof![Just(0.0), 0.0..1.0],
    ) {
        let [base, metallic, _] = surface;
        let mirrored = Vector3::new(light.x, light.y, light.z.abs());
        let entering = (1.0 - metallic) * (1.0 - fresnel(0.04, (mirrored + view).normalize().dot(&view)));
        let lambert = entering * mirrored.z / PI;
        let expected = if light.z > 0.0 {
            let taken = 1.0 - (1.0 - weight) * (1.0 - clear);
            oracle::gltf(light, view, surface, [0.04, 1.0]) - lambert * base * taken
        } else {
            lambert * color * weight * (1.0 - clear)
        };
        let material = Material { transmission: (clear as f32).into(), ..translucent(surface, weight, color) };
        assert_close(Patch::seen_from(view).green(&material, &lit_from(light)), expected, 2e-3);
    }
}

#[test]
fn white_paper_vanishes_in_a_white_furnace() {
    let furnace = sky(Axis::Y, |_| 1.0);
    for (roughness, weight) in [(0.0, 0.5), (0.5, 1.0), (1.0, 0.3)] {
        for nv in [0.1, 0.5, 1.0] {
            let paper = translucent([1.0, 0.0, roughness], weight, 1.0);
            assert_close(Patch::seen_from(direction(nv, 1.0)).green(&paper, &furnace), 1.0, 0.02);
        }
    }
}

#[test]
fn it_shows_the_irradiance_of_the_far_side() {
    // Radiance 1 + h gives 1 + ⅔ · n·up.
    let lighting = sky(Axis::Z, |height| 1.0 + height);
    let matte = Material { specular_weight: 0.0.into(), ..translucent([0.8, 0.0, 1.0], 0.75, 0.4) };
    let expected = 0.25 * 0.8 * 5.0 / 3.0 + 0.75 * 0.4 / 3.0;
    assert_close(Patch::seen_from(Vector3::z()).green(&matte, &lighting), expected, 0.01);
}
