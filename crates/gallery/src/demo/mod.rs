//! A still life, built in code.
//!
//! ```
//! use rastrum_pipeline::{Renderer, Settings};
//!
//! let (scene, camera, _, settings) = rastrum_gallery::demo::scene()?;
//! let settings = Settings { size: [160, 90], ..settings };
//! let mut renderer = Renderer::new();
//! assert_eq!(renderer.render(&scene, &camera, &settings)?.color.len(), 160 * 90);
//! # Ok::<(), rastrum_pipeline::Error>(())
//! ```

pub(crate) mod props;
mod room;

use std::sync::Arc;

use rastrum_geometry::shapes;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Axis, Rgb};
use rastrum_pipeline::{Background, EnvironmentShadows, Error, Settings, Surroundings};
use rastrum_scene::{Camera, Lens, Scene};
use rastrum_shading::{Clearcoat, ColorInput, Iridescence, Light, Material, Volume};
use rastrum_texture::{Pattern, Solid};

const TABLE_RADIUS: f64 = 2.75;

/// The scene, its camera, the point that a turntable turns about, and settings that suit it.
pub fn scene() -> Result<(Scene, Camera, Point3<f64>, Settings), Error> {
    let mut scene = still_life()?;
    let lamp = Vector3::from(room::KEY.map(f64::from)) * 12.0;
    scene.lights.push(Light::spot(lamp.into(), -lamp, [0.1, 0.36], Rgb::new(1.0, 0.92, 0.8) * 480.0)?);

    let pivot = Point3::new(0.0, 0.8, 0.0);
    let camera = Camera::look_at(Point3::new(0.0, 4.2, 10.5), pivot, Axis::Y, Lens::default())?;
    let settings = Settings {
        shadows: true,
        environment_shadows: EnvironmentShadows::Fine,
        ground_shadow: true,
        environment: Surroundings::Map(Arc::new(room::light()?)),
        background: Background::Environment,
        ..Settings::default()
    };
    Ok((scene, camera, pivot, settings))
}

fn still_life() -> Result<Scene, Error> {
    let gold = Material::pbr(Rgb::new(1.0, 0.72, 0.3), 1.0, 0.16);
    let film = Iridescence { ior: 2.0, thickness: 330.0, ..Iridescence::default() };
    let steel = Material { iridescence: Some(film.into()), ..Material::pbr(Rgb::splat(0.55), 1.0, 0.05) };
    let slate = Material::pbr(Rgb::new(0.06, 0.065, 0.08), 0.0, 0.5);
    let jade = Material::pbr(Rgb::new(0.02, 0.36, 0.28), 0.0, 0.35);
    let veins = Solid::new(Pattern::Marble, 0.6, 7)?.with_natural_colors();
    let marble = Material::pbr(ColorInput::mapped(veins), 0.0, 0.1);
    let lacquer = Material {
        clearcoat: Some(Clearcoat { weight: 1.0.into(), roughness: 0.03.into(), normal: None }),
        ..Material::pbr(Rgb::new(0.5, 0.01, 0.008), 0.0, 0.45)
    };
    let glass = Material {
        transmission: 1.0.into(),
        double_sided: true,
        ior: 1.8,
        ..Material::pbr(Rgb::new(0.9, 0.97, 1.0), 0.0, 0.02)
    };
    let volume = Volume {
        thickness: 0.8.into(),
        attenuation_color: Rgb::new(0.55, 0.8, 1.0),
        attenuation_distance: 0.8,
        dispersion: 3.0,
    };
    let crystal =
        Material { transmission: 1.0.into(), volume: Some(volume), ..Material::pbr(Rgb::WHITE, 0.0, 0.0) };

    let mut scene = Scene::default();
    let ball = shapes::uv_sphere(1.0, 48, 96)?;
    for (mesh, material, position, size) in [
        (props::disc(1.0, 0.34, 0.05)?, slate.clone(), [-0.1, 0.24, -0.8], 0.7),
        (props::trefoil()?, gold, [-0.1, 1.66, -0.8], 1.42),
        (ball.clone(), marble, [-1.65, 0.66, 0.55], 0.66),
        (ball.clone(), lacquer, [-0.45, 0.38, 1.55], 0.38),
        (ball.clone(), crystal, [1.1, 0.33, 1.95], 0.33),
        (ball, steel, [0.38, 0.25, 1.95], 0.25),
        (props::disc(1.0, 0.13, 0.04)?, slate, [1.62, 0.1, 0.6], 0.78),
        (props::coral()?, jade, [1.62, 0.62, 0.6], 0.53),
        (props::bell_jar()?, glass, [1.62, 0.1, 0.6], 0.7),
    ] {
        scene.add(mesh, material).place(position.into(), Vector3::zeros(), size);
    }

    let grain = Solid::new(Pattern::Wood, 0.5, 4)?;
    let grain = grain.with_colors(Rgb::from_srgb8([104, 68, 46]), Rgb::from_srgb8([140, 100, 68]));
    let wood = Material::pbr(ColorInput::mapped(grain), 0.0, 0.5);
    // The table is turned so that its grain runs aslant.
    let turn = Vector3::y() * 1.15;
    scene.add(props::disc(TABLE_RADIUS, 0.24, 0.07)?, wood).place(Point3::origin(), turn, 1.0);
    Ok(scene)
}
