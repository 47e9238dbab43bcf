//! The reflectance models, and how often they are evaluated.

use rastrum_geometry::shapes;
use rastrum_math::Rgb;
use rastrum_pipeline::{Error, Frequency};
use rastrum_scene::Lens;
use rastrum_shading::{Clearcoat, ColorInput, Light, Material, Reflectance, Sheen};

use crate::demo::props::trefoil;
use crate::sheet::Sheet;
use crate::shot::{BLUE, RED, Shot, ball, checks};

pub fn terms() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("The terms of Blinn-Phong", 4);
    for (caption, [ka, kd, ks]) in [
        ("ambient", [1.0, 0.0, 0.0]),
        ("+ diffuse", [0.0, 1.0, 0.0]),
        ("+ specular", [0.0, 0.0, 1.0]),
        ("= Blinn-Phong", [1.0, 1.0, 1.0]),
    ] {
        let material = Material::blinn_phong(RED * kd, Rgb::splat(0.7 * ks), 50.0);
        let material = Material { ambient: Some((RED * ka).into()), ..material };
        sheet.add(caption, Shot::of(270, trefoil()?, material)?.render()?);
    }
    Ok(sheet)
}

pub fn exponents() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("ks sets a highlight's strength, the exponent p its width", 5);
    for ks in [0.1, 0.4, 0.9] {
        for exponent in [2.0, 8.0, 32.0, 128.0, 512.0] {
            let material = Material::blinn_phong(BLUE * 0.7, Rgb::splat(ks), exponent);
            sheet.add(format!("ks {ks}, p {exponent}"), Shot::of(190, ball()?, material)?.render()?);
        }
    }
    Ok(sheet)
}

pub fn phong_and_blinn() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Alike on a ball; at grazing angles only Blinn's highlight stretches", 2);
    for (caption, reflectance, exponent) in
        [("Phong, p 30", Reflectance::Phong, 30.0), ("Blinn-Phong, p 120", Reflectance::BlinnPhong, 120.0)]
    {
        let mut shot = Shot::new([480, 340], [0.0, 1.6, 6.0])?;
        shot.camera.lens = Lens::Perspective { fov: 0.8 };
        let glossy = |kd| Material { reflectance, ..Material::blinn_phong(kd, Rgb::splat(0.7), exponent) };
        shot.put(shapes::plane(60.0, 60.0, 1, 1)?, glossy(BLUE * 0.2), [0.0; 3]);
        shot.put(shapes::uv_sphere(0.7, 48, 96)?, glossy(RED), [-2.0, 0.7, 0.6]);
        shot.scene.lights = vec![
            Light::directional([0.1, 0.27, -1.0].into(), Rgb::new(1.0, 0.9, 0.7))?,
            Light::directional([0.2, 0.6, 1.0].into(), Rgb::splat(0.7))?,
        ];
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn frequencies() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Shading once per face, per vertex and per pixel", 3);
    for rings in [6, 12, 32] {
        let mesh = shapes::uv_sphere(1.0, rings, 2 * rings)?;
        let triangles = mesh.triangles().len();
        let mut shot = Shot::of(270, mesh, Material::blinn_phong(BLUE, Rgb::splat(0.7), 60.0))?;
        for (name, frequency) in
            [("flat", Frequency::Flat), ("Gouraud", Frequency::Gouraud), ("Phong", Frequency::Phong)]
        {
            shot.settings.frequency = frequency;
            sheet.add(format!("{name}, {triangles} triangles"), shot.render()?);
        }
    }
    Ok(sheet)
}

pub fn materials() -> Result<Sheet, Error> {
    let gold = |roughness| Material::pbr(Rgb::new(1.0, 0.71, 0.29), 1.0, roughness);
    let paint = |roughness| Material::pbr(RED * 0.6, 0.0, roughness);
    let coat = Clearcoat { weight: 1.0.into(), roughness: 0.03.into(), normal: None };
    let sheen = Sheen { color: Rgb::new(1.0, 0.7, 0.7).into(), roughness: 0.4.into() };
    let glass = Material { transmission: 1.0.into(), ..Material::pbr(Rgb::new(0.6, 0.85, 0.95), 0.0, 0.05) };
    let wall = Material::unlit(ColorInput::mapped(checks(8, 32, [Rgb::splat(0.08), Rgb::splat(0.2)])?));

    let mut sheet = Sheet::new("Metallic-roughness materials in the built-in studio", 4);
    for (caption, material) in [
        ("metal, roughness 0.05", gold(0.05)),
        ("metal, roughness 0.3", gold(0.3)),
        ("metal, roughness 0.7", gold(0.7)),
        ("transmission", glass),
        ("paint, roughness 0.2", paint(0.2)),
        ("paint, roughness 0.7", paint(0.7)),
        ("the same, clear coat", Material { clearcoat: Some(coat), ..paint(0.7) }),
        ("the same, sheen", Material { sheen: Some(sheen), ..paint(0.7) }),
    ] {
        let mut shot = Shot::of(250, ball()?, material)?.in_studio();
        shot.put(shapes::quad(3.3, 3.3)?, wall.clone(), [0.0, 0.0, -1.5]);
        shot.scene.lights.clear();
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}
