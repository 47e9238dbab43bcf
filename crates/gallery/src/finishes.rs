//! Anisotropy, iridescence and diffuse transmission.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use rastrum_geometry::shapes;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::Vector3;
use rastrum_pipeline::Error;
use rastrum_shading::{Anisotropy, DiffuseTransmission, Iridescence, Light, Material};
use rastrum_texture::{Pattern, Solid};

use crate::sheet::Sheet;
use crate::shot::{GREEN, Shot, ball};

const SIDE: u32 = 250;

pub fn finishes() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Anisotropy, iridescence and diffuse transmission", 4);
    for (caption, material) in brushed().into_iter().chain(filmed()?) {
        let mut shot = Shot::of(SIDE, ball()?, material)?.in_studio();
        shot.scene.lights.clear();
        sheet.add(caption, shot.render()?);
    }
    for (caption, weight, color) in [
        ("opaque, lamp behind", 0.0, Rgb::WHITE),
        ("transmission 0.2", 0.2, Rgb::WHITE),
        ("transmission 0.6", 0.6, Rgb::WHITE),
        ("the same, green", 0.6, GREEN),
    ] {
        let wall = DiffuseTransmission { weight: weight.into(), color: color.into() };
        sheet.add(caption, screen(wall)?.render()?);
    }
    Ok(sheet)
}

fn brushed() -> [(&'static str, Material); 4] {
    let steel = Material::pbr(Rgb::splat(0.6), 1.0, 0.2);
    let with = |rotation| Material {
        anisotropy: Some(Anisotropy { strength: 0.6, rotation, map: None }.into()),
        ..steel.clone()
    };
    [
        ("steel", steel.clone()),
        ("anisotropy 0.6", with(0.0)),
        ("turned 45 degrees", with(FRAC_PI_4)),
        ("turned 90 degrees", with(FRAC_PI_2)),
    ]
}

fn filmed() -> Result<[(&'static str, Material); 4], Error> {
    let metal = Material::pbr(Rgb::splat(0.35), 1.0, 0.2);
    let with = |thickness, thickness_map| Material {
        iridescence: Some(
            Iridescence { ior: 1.8, thickness, thickness_map, ..Iridescence::default() }.into(),
        ),
        ..metal.clone()
    };
    let swirls = Solid::new(Pattern::Fractal, 1.2, 1)?;
    Ok([
        ("dark metal", metal.clone()),
        ("film of 200 nm", with(200.0, None)),
        ("film of 350 nm", with(350.0, None)),
        ("100 to 600 nm", with(600.0, Some(swirls.into()))),
    ])
}

/// A sheet of paper, with a ball between it and a lamp.
fn screen(wall: DiffuseTransmission) -> Result<Shot, Error> {
    let paper = Material {
        diffuse_transmission: Some(wall.into()),
        double_sided: true,
        ..Material::pbr(Rgb::splat(0.8), 0.0, 0.8)
    };
    let mut shot = Shot::new([SIDE; 2], [3.0, 1.2, 4.0])?;
    shot.put(shapes::quad(1.8, 1.8)?, paper, [-0.15, 0.0, 0.0]);
    shot.put(shapes::uv_sphere(0.25, 24, 48)?, Material::default(), [0.75, 0.2, -0.55]);
    shot.scene.lights = vec![
        Light::point([1.3, 0.4, -1.3].into(), Rgb::splat(12.0))?,
        Light::directional(Vector3::new(0.2, 0.5, 1.0), Rgb::splat(0.3))?,
    ];
    shot.settings.shadows = true;
    Ok(shot)
}
