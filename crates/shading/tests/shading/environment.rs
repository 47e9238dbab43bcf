use std::f32::consts::PI;
use std::sync::Arc;

use rastrum_math::nalgebra::Vector3;
use rastrum_math::{Axis, Floats, PlainVaryings, Rgb, Rgba, Simd};
use rastrum_shading::{
    Clearcoat, Environment, EnvironmentLight, Fragment, Lighting, Material, Probe, Reflectance, ScaledMap,
    Sheen, SimpleShader,
};
use rastrum_texture::{EnvironmentMap, Layout, Texture};

use crate::oracle::{self, assert_close, direction, integrate, narrow};
use crate::patch::Patch;

/// A sky whose radiance depends on the height of the direction along `up`.
pub fn sky(up: Axis, radiance: impl Fn(f32) -> f32) -> Lighting {
    let texel = |_, y: u32| Rgb::splat(radiance(libm::cosf((y as f32 + 0.5) / 64.0 * PI))).with_alpha(1.0);
    let light =
        EnvironmentLight::new(EnvironmentMap::LatLong(Texture::from_fn(128, 64, texel).unwrap())).unwrap();
    let mut lighting = Lighting::default();
    lighting.environment = Some(Environment::new(Arc::new(light), 1.0, up, 0.0));
    lighting
}

fn matte() -> Material {
    Material { reflectance: Reflectance::Lambert, base_color: Rgb::WHITE.into(), ..Material::default() }
}

#[test]
fn white_materials_vanish_in_a_white_furnace() {
    let furnace = sky(Axis::Y, |_| 1.0);
    for roughness in (0..=20).map(|step| step as f32 / 20.0) {
        let white = |metallic| Material::pbr(Rgb::WHITE, metallic, roughness);
        let clearcoat = Some(Clearcoat { weight: 1.0.into(), roughness: 0.05.into(), normal: None });
        let sheen = Some(Sheen { color: Rgb::WHITE.into(), roughness: 0.5.into() });
        for material in [
            matte(),
            Material { reflectance: Reflectance::Ambient, ..matte() },
            white(1.0),
            white(0.0),
            Material { ior: 4.0, ..white(0.0) },
            Material { clearcoat, ..white(0.0) },
            Material { sheen, ..white(0.0) },
        ] {
            for nv in [0.1, 0.4, 1.0] {
                let light = Patch::seen_from(direction(nv, 1.0)).green(&material, &furnace);
                assert!((light - 1.0).abs() < 0.02, "{light} at n·v = {nv} for {material:?}");
            }
        }
    }
}

#[test]
fn a_black_dielectric_reflects_the_integral_of_its_lobe() {
    let furnace = sky(Axis::Y, |_| 1.0);
    for (roughness, nv) in [0.3, 0.6, 0.9].into_iter().flat_map(|r| [(r, 0.3), (r, 0.9)]) {
        let view = direction(nv, 0.0);
        let expected = integrate(|light| oracle::gltf(light, view, [0.0, 0.0, roughness], [0.04, 1.0]));
        let material = Material::pbr(Rgb::BLACK, 0.0, roughness as f32);
        assert_close(Patch::seen_from(view).green(&material, &furnace), expected, 0.01);
    }
}

#[test]
fn diffuse_light_is_the_cosine_weighted_mean() {
    // Radiance 1 + h gives 1 + ⅔ · n·up.
    for (up, expected) in [(Axis::Z, 5.0 / 3.0), (Axis::Y, 1.0), (Axis::X, 1.0)] {
        let light = Patch::seen_from(Vector3::z()).green(&matte(), &sky(up, |height| 1.0 + height));
        assert_close(light, expected, 0.01);
    }
}

#[test]
fn a_mirror_shows_the_mirror_direction_and_roughness_blurs_it_by_the_lobe() {
    let radiance = |height: f64| libm::pow(height.max(0.0), 4.0);
    let lighting = sky(Axis::Z, |height| radiance(height.into()) as f32);
    for nv in [0.3, 0.7, 0.95] {
        let mirror = Material::pbr(Rgb::WHITE, 1.0, 0.0);
        assert_close(Patch::seen_from(direction(nv, 2.0)).green(&mirror, &lighting), radiance(nv), 0.01);
    }
    let seen = |roughness: f64| {
        Patch::seen_from(Vector3::z()).green(&Material::pbr(Rgb::WHITE, 1.0, roughness as f32), &lighting)
    };
    // The map is blurred for every sixth of roughness, and mixed in between.
    assert!(
        (0..=24).map(|step| seen(f64::from(step) / 24.0)).is_sorted_by(|sharper, rougher| sharper > rougher)
    );
    for roughness in (2..=6).map(|sixths| f64::from(sixths) / 6.0) {
        let lobe = |light| oracle::specular_lobe(light, Vector3::z(), roughness);
        let blurred = integrate(|light| lobe(light) * radiance(light.z)) / integrate(lobe);
        assert_close(seen(roughness), blurred, 0.025);
    }
}

#[test]
fn a_sun_gives_the_smooth_highlight_of_a_directional_light() {
    // Four texels in the middle of the +z face, with a flux of 1.
    let is_sun = |x: u32, y: u32| (575..577).contains(&x) && (63..65).contains(&y);
    let strip =
        Texture::from_fn(6 * 128, 128, |x, y| Rgb::splat(f32::from(is_sun(x, y)) * 1024.0).with_alpha(1.0));
    let light =
        Arc::new(EnvironmentLight::new(EnvironmentMap::new(strip.unwrap(), Layout::Cube).unwrap()).unwrap());
    for roughness in (2..=6).map(|sixths| f64::from(sixths) / 6.0) {
        let lobe = |light| oracle::specular_lobe(light, Vector3::z(), roughness);
        let albedo = integrate(lobe);
        for turn in (0..24).map(|step| f64::from(step) * 0.05) {
            let mut lighting = Lighting::default();
            lighting.environment = Some(Environment::new(light.clone(), 1.0, Axis::Y, turn));
            let sun = direction(libm::cos(turn), 0.0);
            let expected = lobe(sun) / albedo;
            let metal = Material::pbr(Rgb::WHITE, 1.0, roughness as f32);
            let ratio = f64::from(Patch::seen_from(Vector3::z()).green(&metal, &lighting)) / expected;
            assert!((ratio - 1.0).abs() < 0.08, "{ratio} at roughness {roughness}, {turn} off the sun");
        }
    }
}

#[test]
fn at_a_slant_the_split_sum_stays_near_the_whole_integral() {
    // A bright band, which a lobe in the wrong place or of the wrong width would miss.
    let radiance = |height: f64| 0.2 + libm::exp(-12.0 * (height - 0.6) * (height - 0.6));
    let lighting = sky(Axis::Z, |height| radiance(height.into()) as f32);
    for (roughness, nv) in
        [0.25, 0.4, 0.55, 0.7, 0.85, 1.0].into_iter().flat_map(|r| [(r, 0.4), (r, 0.6), (r, 0.85)])
    {
        let view = direction(nv, 0.0);
        let lobe = |light| oracle::specular_lobe(light, view, roughness);
        let expected = integrate(|light| lobe(light) * radiance(light.z)) / integrate(lobe);
        let ratio = f64::from(
            Patch::seen_from(view).green(&Material::pbr(Rgb::WHITE, 1.0, roughness as f32), &lighting),
        ) / expected;
        assert!((ratio - 1.0).abs() < 0.15, "{ratio} at roughness {roughness} and n·v = {nv}");
    }
}

#[test]
fn a_lamp_at_the_horizon_lights_a_matt_surface_little() {
    // A ring of light in the surface's own plane.
    let radiance = |height: f64| libm::exp(-100.0 * height * height);
    let lighting = sky(Axis::Z, |height| radiance(height.into()) as f32);
    let expected = integrate(|light| radiance(light.z) * light.z) / f64::from(PI);
    let ratio = f64::from(Patch::seen_from(Vector3::z()).green(&matte(), &lighting)) / expected;
    assert!((ratio - 1.0).abs() < 0.15, "{ratio}");
}

#[test]
fn sheen_gathers_light_from_the_side_of_the_eye() {
    let radiance = |height: f64| 1.0 + height;
    let lighting = sky(Axis::X, |height| radiance(height.into()) as f32);
    for (roughness, turn) in [(0.5, 0.0), (0.5, 3.0), (0.8, 0.0), (0.8, 3.0)] {
        let view = direction(0.6, turn);
        let sheen = Some(Sheen { color: Rgb::WHITE.into(), roughness: (roughness as f32).into() });
        let velvet = Material { sheen, specular_weight: 0.0.into(), ..Material::pbr(Rgb::BLACK, 0.0, 1.0) };
        let expected = integrate(|light| oracle::sheen(light, view, roughness) * radiance(light.x));
        let ratio = f64::from(Patch::seen_from(view).green(&velvet, &lighting)) / expected;
        assert!((ratio - 1.0).abs() < 0.1, "{ratio} at roughness {roughness}");
    }
}

#[test]
fn the_halo_of_a_lamp_is_round() {
    // A disc in the middle of the +z face, where four texels of every mip level meet.
    let is_lamp = |x: u32, y: u32| libm::hypot(f64::from(x) - 1151.5, f64::from(y) - 127.5) < 9.0;
    let strip =
        Texture::from_fn(6 * 256, 256, |x, y| Rgb::splat(f32::from(is_lamp(x, y)) * 500.0).with_alpha(1.0));
    let light = EnvironmentLight::new(EnvironmentMap::new(strip.unwrap(), Layout::Cube).unwrap()).unwrap();
    let mut lighting = Lighting::default();
    lighting.environment = Some(Environment::new(Arc::new(light), 1.0, Axis::Y, 0.0));

    for (roughness, angle) in [0.17, 0.33, 0.5].into_iter().flat_map(|r| [(r, 0.2), (r, 0.3), (r, 0.5)]) {
        let metal = Material::pbr(Rgb::WHITE, 1.0, roughness);
        let seen = |step| {
            Patch::seen_from(direction(libm::cos(angle), f64::from(step) * 0.27)).green(&metal, &lighting)
        };
        let (least, most) =
            (0..24).map(seen).fold((f32::MAX, 0.0_f32), |(a, b), light| (a.min(light), b.max(light)));
        assert!(most < least * 1.25, "{least} to {most} at roughness {roughness}, {angle} off the lamp");
    }
}

#[test]
fn occlusion_and_intensity_scale_the_light() {
    let mut lighting = sky(Axis::Y, |_| 1.0);
    lighting.environment.as_mut().unwrap().intensity = 3.0;
    let map = Texture::from_fn(1, 1, |_, _| [0.2, 1.0, 1.0, 1.0].into()).unwrap();
    for material in [matte(), Material::pbr(Rgb::WHITE, 1.0, 0.3)] {
        let material = Material { occlusion: Some(ScaledMap::new(map.clone(), 0.5)), ..material };
        assert_close(Patch::seen_from(Vector3::z()).green(&material, &lighting), 3.0 * 0.6, 1e-3);
    }
}

/// Shows the irradiance at its normal in red, and the radiance from there, for a roughness, in green.
struct Meter(f32);

impl SimpleShader for Meter {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let normal = fragment.varyings().normal;
        let irradiance = fragment.irradiance(normal).r;
        let radiance = fragment.radiance(normal, self.0.into()).g;
        Rgb::new(irradiance, radiance, 0.0.into()).opaque()
    }
}

#[test]
fn irradiance_and_radiance_of_a_sky_that_brightens_upwards() {
    let lighting = sky(Axis::Z, |height| 1.0 + height);
    // A blur keeps this sky linear, and flattens it by the mean cosine of the lobe.
    let contrast = |roughness: f64| {
        let lobe = |light| oracle::specular_lobe(light, Vector3::z(), roughness);
        if roughness == 0.0 { 1.0 } else { integrate(|light| lobe(light) * light.z) / integrate(lobe) }
    };

    let mut table = String::from("height  irradiance  radiance at roughness 0, 0.5 and 1\n");
    for height in [-0.9, -0.5, 0.0, 0.5, 0.9] {
        let normal = narrow(direction(height, 1.0));
        let at = PlainVaryings { position: -normal, normal };
        let meter = |roughness: f64| Probe::default().shade(&Meter(roughness as f32), &lighting, [at; 3]).0;

        let irradiance = meter(0.0).r;
        assert_close(irradiance, 1.0 + height * 2.0 / 3.0, 0.015);
        table += &format!("{height:6.1} {irradiance:11.2}");
        for roughness in [0.0, 0.5, 1.0] {
            let radiance = meter(roughness).g;
            assert_close(radiance, 1.0 + height * contrast(roughness), 0.02);
            table += &format!(" {radiance:9.2}");
        }
        table.push('\n');
    }
    insta::assert_snapshot!(table);
}
