//! A still life, built in code.
//!
//! ```
//! let (scene, camera, _, settings) = rastrum::demo::scene()?;
//! let settings = rastrum::Settings { size: [160, 90], ..settings };
//! let mut renderer = rastrum::Renderer::new();
//! assert_eq!(renderer.render(&scene, &camera, &settings)?.color.len(), 160 * 90);
//! # Ok::<(), rastrum::Error>(())
//! ```

use std::f64::consts::{FRAC_PI_2, TAU};

use rastrum_geometry::shapes;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Axis, Real, Rgb, Vec3};
use rastrum_shading::{Clearcoat, ColorInput};
use rastrum_texture::{Noise, Pattern, Solid};

use crate::{Background, Camera, Error, Lens, Light, Material, Mesh, Scene, Settings};

/// The scene, its camera, the point that a turntable turns about, and settings that suit it.
pub fn scene() -> Result<(Scene, Camera, Point3<f64>, Settings), Error> {
    let mut scene = Scene::default();
    add_table(&mut scene)?;
    add_objects(&mut scene)?;
    scene.lights = vec![Light::directional(Vector3::new(-0.62, 0.72, 0.42), Rgb::new(2.5, 2.25, 1.9))?];

    let pivot = Point3::new(0.0, 0.72, 0.0);
    let camera = Camera::look_at(Point3::new(0.0, 4.5, 10.6), pivot, Axis::Y, Lens::default())?;
    let settings = Settings {
        shadows: true,
        ground_shadow: true,
        environment_intensity: 0.65,
        background: Background::Color(Rgb::from_srgb8([52, 60, 74]).with_alpha(1.0)),
        ..Settings::default()
    };
    Ok((scene, camera, pivot, settings))
}

fn varnished(material: Material, roughness: f32) -> Material {
    let clearcoat = Clearcoat { weight: 1.0.into(), roughness: roughness.into(), normal: None };
    Material { clearcoat: Some(clearcoat), ..material }
}

/// A disc with rounded edges, whose top is at y = 0.
fn disc(radius: f64, thickness: f64, bevel: f64) -> Result<Mesh, Error> {
    const ROWS: u32 = 19;
    Ok(shapes::surface(128, ROWS, |u, v| {
        // The first and the last row of cells are the flat faces, and the middle one is the side.
        let row = v * f64::from(ROWS);
        let turn = ((row - 1.0).clamp(0.0, 8.0) + (row - 10.0).clamp(0.0, 8.0)) / 8.0 * FRAC_PI_2;
        let out = row.min(f64::from(ROWS) - row).min(1.0) * (radius - bevel) + bevel * libm::sin(turn);
        let down = (row - 9.0).clamp(0.0, 1.0) * (thickness - 2.0 * bevel) + bevel * (1.0 - libm::cos(turn));
        Point3::new(-out * libm::sin(u * TAU), -down, -out * libm::cos(u * TAU))
    })?)
}

fn add_table(scene: &mut Scene) -> Result<(), Error> {
    let wood = Solid::new(Pattern::Wood, 0.55, 4)?
        .with_colors(Rgb::from_srgb8([122, 74, 40]), Rgb::from_srgb8([178, 122, 72]));
    let top = Material::pbr(ColorInput::mapped(wood), 0.0, 0.45);
    scene.add(disc(2.75, 0.24, 0.08)?, top).place(Point3::origin(), Vector3::y() * 1.1, 1.0);

    let slate = Material::pbr(Rgb::splat(0.025), 0.0, 0.3);
    scene.add(disc(0.85, 0.22, 0.04)?, slate).place(Point3::new(0.0, 0.22, -0.55), Vector3::zeros(), 1.0);
    Ok(())
}

/// A ball whose vertices are moved by noise.
fn coral() -> Result<Mesh, Error> {
    Ok(shapes::icosphere(1.0, 5)?.displaced(0, |positions, _, heights| {
        for (height, &position) in heights.iter_mut().zip(positions) {
            let noise = Noise { seed: 2 }.perlin(Vec3::from(position).scaled(3.4));
            *height = -0.13 * noise.abs().smoothstep(0.0, 0.42);
        }
    })?)
}

fn add_objects(scene: &mut Scene) -> Result<(), Error> {
    let gold = Material::pbr(Rgb::new(1.0, 0.71, 0.29), 1.0, 0.2);
    let knot = shapes::torus_knot(0.84, 0.25, (2, 3), 320, 40)?;
    scene.add(knot, gold).place(Point3::new(0.0, 1.52, -0.55), Vector3::z() * FRAC_PI_2, 1.0);

    let veins = Solid::new(Pattern::Marble, 0.9, 7)?.with_natural_colors();
    let marble = Material::pbr(ColorInput::mapped(veins), 0.0, 0.12);
    let lacquer = varnished(Material::pbr(Rgb::new(0.55, 0.015, 0.012), 0.0, 0.45), 0.04);
    let steel = Material::pbr(Rgb::splat(0.85), 1.0, 0.06);
    let glass = Material {
        transmission: 1.0.into(),
        double_sided: true,
        ..Material::pbr(Rgb::new(0.62, 0.84, 0.95), 0.0, 0.03)
    };
    let jade = Material::pbr(Rgb::new(0.02, 0.3, 0.24), 0.0, 0.3);

    let ball = shapes::uv_sphere(1.0, 48, 96)?;
    for (mesh, material, [x, z], radius) in [
        (ball.clone(), marble, [-1.7, 0.45], 0.68),
        (coral()?, jade, [1.75, 0.3], 0.66),
        (ball.clone(), glass, [0.85, 1.6], 0.5),
        (ball.clone(), lacquer, [-0.7, 1.7], 0.36),
        (ball, steel, [0.05, 2.15], 0.2),
    ] {
        scene.add(mesh, material).place(Point3::new(x, radius, z), Vector3::zeros(), radius);
    }
    Ok(())
}
