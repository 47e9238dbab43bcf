use proptest::prelude::*;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::Vector3;
use rastrum_shading::classic;
use rastrum_shading::pbr::{self, Microfacets};

use crate::oracle::{self, assert_close, cosines, direction, directions, integrate};

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn classic_terms_follow_their_formulas(
        light in directions(-0.5), view in directions(0.0), exponent in prop_oneof![0.3..4.0, 4.0..1000.0, Just(0.0)],
    ) {
        let cosines = cosines(light, view);
        let mirrored = Vector3::new(-light.x, -light.y, light.z);
        let highlight = |cosine: f64| if light.z > 0.0 { libm::pow(cosine.max(0.0), exponent) } else { 0.0 };
        assert_close(classic::lambert(&cosines), light.z.max(0.0), 1e-6);
        assert_close(classic::phong(&cosines, exponent as f32), highlight(mirrored.dot(&view)), 1e-3);
        assert_close(classic::blinn_phong(&cosines, exponent as f32), highlight((light + view).normalize().z), 1e-3);
    }

    #[test]
    fn microfacets_follow_the_gltf_specification(
        light in directions(-0.5), view in directions(0.01), surface in [0.0..1.0, 0.0..1.0, 0.15..1.0],
    ) {
        let [base, metallic, roughness] = surface.map(|value: f64| value as f32);
        let facets = Microfacets::metallic_roughness(Rgb::splat(base), metallic, roughness);
        assert_close(facets.reflect(&cosines(light, view)).g, oracle::gltf(light, view, surface, [0.04, 1.0]), 2e-3);
    }

    #[test]
    fn sheen_follows_its_formula(light in directions(-0.5), view in directions(0.01), roughness in 0.1..1.0) {
        assert_close(pbr::sheen(&cosines(light, view), roughness as f32), oracle::sheen(light, view, roughness), 1e-3);
    }
}

#[test]
fn light_from_straight_behind_the_eye_or_the_surface_is_finite() {
    for view in [Vector3::z(), Vector3::x()] {
        for (light, roughness) in [(view, 0.0), (-view, 0.0), (-view, 1.0)] {
            let cosines = cosines(light, view);
            assert!(
                Microfacets::metallic_roughness(Rgb::WHITE, 0.5, roughness).reflect(&cosines).is_finite()
            );
            assert!((pbr::sheen(&cosines, roughness) + classic::blinn_phong(&cosines, 0.0)).is_finite());
        }
    }
}

#[test]
fn the_projected_area_of_all_microfacets_is_one() {
    for alpha in [0.1, 0.5, 1.0] {
        assert_close(1.0, integrate(|half| f64::from(pbr::ggx(half.z as f32, alpha)) * half.z), 0.005);
    }
}

#[test]
fn a_white_metal_returns_no_more_than_it_gets() {
    for (roughness, nv) in [0.3, 0.6, 1.0].into_iter().flat_map(|r| [(r, 0.2), (r, 1.0)]) {
        let metal = Microfacets::metallic_roughness(Rgb::WHITE, 1.0, roughness);
        let albedo = integrate(|light| metal.reflect(&cosines(light, direction(nv, 0.0))).g.into());
        assert!((0.3..1.005).contains(&albedo), "{albedo} at roughness {roughness}");
    }
}

#[test]
fn the_albedo_of_a_highlight_is_near_its_cosine_weighted_integral() {
    for exponent in [0.0, 8.0, 32.0, 128.0] {
        let highlight = |light: oracle::Direction| {
            f64::from(classic::blinn_phong(&cosines(light, Vector3::z()), exponent)) * light.z
        };
        let ratio =
            integrate(highlight) / std::f64::consts::PI / f64::from(classic::highlight_albedo(exponent));
        assert!((0.99..1.08).contains(&ratio), "{ratio} at {exponent}");
    }
}

#[test]
fn glass_reflects_four_percent() {
    assert_close(pbr::f0_of_ior(1.5), 0.04, 1e-7);
}

#[test]
fn lobes_as_the_eye_passes_the_mirror_direction() {
    let at = |degrees: i32| direction(libm::cos(f64::from(degrees).to_radians()), 0.0);
    let light = Vector3::new(-at(40).x, 0.0, at(40).z);
    let mut table = String::from("eye  Phong 16  Blinn 16  GGX 0.5  sheen 0.5\n");
    for degrees in (0..90).step_by(10) {
        let cosines = cosines(light, at(degrees));
        let metal = Microfacets::metallic_roughness(Rgb::WHITE, 1.0, 0.5).reflect(&cosines).g;
        let phong = classic::phong(&cosines, 16.0);
        let blinn = classic::blinn_phong(&cosines, 16.0);
        table +=
            &format!("{degrees:3} {phong:9.3} {blinn:9.3} {metal:8.3} {:10.3}\n", pbr::sheen(&cosines, 0.5));
    }
    insta::assert_snapshot!(table);
}
