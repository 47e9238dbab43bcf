//! Detail on a surface: normals, relief and solid textures.

use std::f32::consts::{PI, TAU};

use rastrum_geometry::{NormalWeighting, shapes};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Real, Rgb, Vec2, Vec3};
use rastrum_pipeline::Error;
use rastrum_shading::{ColorInput, Material, ScaledMap};
use rastrum_texture::{Pattern, Solid, Texture};

use crate::sheet::Sheet;
use crate::shot::{Shot, ball};

fn clay() -> Material {
    Material::blinn_phong(Rgb::new(0.75, 0.32, 0.14), Rgb::splat(0.25), 40.0)
}

pub fn vertex_normals() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Vertex normals from faces, smooth up to a crease angle", 3);
    for degrees in [0.0_f32, 45.0, 180.0] {
        let drum = shapes::cylinder(0.75, 1.3, 14)?;
        let mut shot = Shot::new([320; 2], [1.0, 2.4, 3.7])?;
        shot.scene.add(drum.with_generated_normals(NormalWeighting::Angle, degrees.to_radians())?, clay());
        sheet.add(format!("{degrees}°"), shot.render()?);
    }
    Ok(sheet)
}

/// Round studs on a unit ball, from 0 to 1, that fade out towards the poles.
fn studs(uv: Vec2) -> f32 {
    let around = Real::sin(uv.x * TAU * 10.0);
    let down = Real::sin(uv.y * PI * 10.0);
    (around * down).smoothstep(0.0, 1.0) * Real::sin(uv.y * PI)
}

pub fn relief() -> Result<Sheet, Error> {
    const HEIGHT: f32 = 0.09;
    const STEP: f32 = 1e-3;
    let uv = |x: u32, y: u32| Vec2::new((x as f32 + 0.5) / 1024.0, (y as f32 + 0.5) / 512.0);
    let heights = Texture::from_fn(1024, 512, |x, y| Rgb::splat(studs(uv(x, y))).with_alpha(1.0))?;
    let normals = Texture::from_fn(1024, 512, |x, y| {
        let at = uv(x, y);
        let slope = |step: Vec2| (studs(at + step) - studs(at - step)) * HEIGHT / (2.0 * STEP);
        let east = slope(Vec2::new(STEP, 0.0)) / (TAU * Real::sin(at.y * PI));
        let normal = Vec3::new(-east, slope(Vec2::new(0.0, STEP)) / PI, 1.0).normalize();
        Rgb::from((normal * 0.5 + 0.5).to_array()).with_alpha(1.0)
    })?;
    let displaced = shapes::uv_sphere(1.0, 160, 320)?.displaced(0, |_, uvs, heights| {
        heights.iter_mut().zip(uvs).for_each(|(height, uv)| *height = HEIGHT * studs(uv.coords.into()));
    })?;

    let mut sheet = Sheet::new("One relief three ways: only displacement changes the outline", 3);
    for (caption, mesh, material) in [
        ("bump map", ball()?, Material { bump: Some(ScaledMap::new(heights, HEIGHT)), ..clay() }),
        ("normal map", ball()?, Material { normal: Some(ScaledMap::new(normals, 1.0)), ..clay() }),
        ("displacement", displaced, clay()),
    ] {
        sheet.add(caption, Shot::of(340, mesh, material)?.render()?);
    }
    Ok(sheet)
}

pub fn solids() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Solid noise needs no texture coordinates", 4);
    for (caption, pattern, size) in [
        ("Perlin", Pattern::Perlin, 0.25),
        ("fractal sum", Pattern::Fractal, 0.35),
        ("turbulence", Pattern::Turbulence, 0.45),
        ("marble", Pattern::Marble, 0.6),
        ("wood", Pattern::Wood, 0.6),
    ] {
        let color = ColorInput::mapped(Solid::new(pattern, size, 1)?.with_natural_colors());
        let mut shot = Shot::new([260; 2], [0.0, 0.0, 4.5])?;
        let block = shot.scene.add(shapes::cube(1.3)?, Material::blinn_phong(color, Rgb::splat(0.1), 40.0));
        block.place(Point3::origin(), Vector3::new(0.5, 0.55, 0.15), 1.0);
        shot.settings.ambient = Rgb::splat(0.25);
        sheet.add(caption, shot.render()?);
    }
    let rock = Solid::new(Pattern::Fractal, 0.5, 1)?;
    let displaced = shapes::icosphere(0.85, 6)?.displaced(0, |positions, _, heights| {
        heights.iter_mut().zip(positions).for_each(|(height, &at)| *height = 0.3 * rock.value(at.into()));
    })?;
    let speckles = Solid::new(Pattern::Turbulence, 0.2, 1)?;
    for (caption, mesh, material) in [
        (
            "as ks",
            ball()?,
            Material { specular: ColorInput::mapped(speckles), shininess: 6.0.into(), ..clay() },
        ),
        ("as bump", ball()?, Material { bump: Some(ScaledMap::new(rock, 0.3)), ..clay() }),
        ("as displacement", displaced, clay()),
    ] {
        sheet.add(caption, Shot::of(260, mesh, material)?.render()?);
    }
    Ok(sheet)
}
