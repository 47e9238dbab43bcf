//! What the rasteriser decides: which triangle is seen, where in it, and how much of it.

use std::f32::consts::TAU;

use image::RgbaImage;
use rastrum_geometry::{Mesh, shapes};
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Point3, Rotation3, Vector3};
use rastrum_pipeline::{Antialiasing, Error, Outputs};
use rastrum_raster::{Interpolation, Visibility};
use rastrum_scene::Lens;
use rastrum_shading::{ColorInput, ImageMap, Material};
use rastrum_texture::{Filter, Sampler, Wrap};

use crate::sheet::Sheet;
use crate::shot::{BLUE, GREEN, RED, Shot, YELLOW, checks, enlarged};

pub fn visibility() -> Result<Sheet, Error> {
    let mut shot = Shot::new([340; 2], [0.0, 0.0, 5.0])?;
    for (third, color) in [(0.0, RED), (1.0, GREEN), (2.0, BLUE)] {
        // Each triangle's tip lies over the next one's base.
        let corners = [[-1.0, -0.15, -0.3], [-0.9, -0.8, -0.3], [1.15, -0.38, 0.3]];
        let turn = Rotation3::from_axis_angle(&Vector3::z_axis(), third * TAU / 3.0);
        let corners = corners.map(|corner| turn * Point3::from(corner));
        shot.scene.add(Mesh::from_triangles(corners.into(), vec![[0, 1, 2]])?, Material::unlit(color));
    }
    let mut sheet = Sheet::new("Cyclic overlap: no order of whole triangles is right", 3);
    for (caption, visibility) in
        [("painter's algorithm", Visibility::Painter), ("Z-buffer", Visibility::ZBuffer)]
    {
        shot.settings.visibility = visibility;
        sheet.add(caption, shot.render()?);
    }
    shot.settings.outputs = Outputs::DEPTH;
    let depth = shot.frame()?.depth;
    let gray = |x: u32, y: u32| {
        let distance = depth[(y * 340 + x) as usize];
        let gray = if distance > 0.0 { ((5.45 - distance) * 340.0) as u8 } else { 0 };
        [gray, gray, gray, 255].into()
    };
    sheet.add("its depths (near is light)", RgbaImage::from_fn(340, 340, gray));
    Ok(sheet)
}

pub fn interpolation() -> Result<Sheet, Error> {
    let mut shot = Shot::new([480, 280], [0.0, 1.4, 2.0])?;
    shot.camera.lens = Lens::Perspective { fov: 0.85 };
    let board = ColorInput::mapped(checks(8, 64, [Rgb::splat(0.85), BLUE])?);
    shot.put(shapes::plane(2.0, 2.4, 1, 1)?, Material::unlit(board), [0.0, 0.25, -0.25]);
    shot.settings.wireframe = Some(YELLOW.with_alpha(1.0));
    shot.settings.line_width = 3.0;
    shot.settings.overrides.filter = Some(Filter::Anisotropic);
    let mut sheet = Sheet::new("Texture coordinates across two triangles", 2);
    for (caption, interpolation) in [
        ("affine: linear in the picture", Interpolation::Affine),
        ("perspective-correct", Interpolation::Perspective),
    ] {
        shot.settings.interpolation = interpolation;
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn antialiasing() -> Result<Sheet, Error> {
    const ZOOM: u32 = 5;
    let sampler = Sampler::new(Filter::Nearest, Wrap::Clamp);
    let board = ColorInput::mapped(ImageMap { sampler, ..checks(6, 1, [YELLOW, RED])?.into() });
    let mut shot = Shot::new([52; 2], [0.0, 0.0, 4.5])?;
    let card = shot.scene.add(shapes::quad(1.7, 1.7)?, Material::unlit(board));
    card.place(Point3::origin(), Vector3::z() * 0.2, 1.0);
    let mut sheet = Sheet::new("Anti-aliasing, enlarged 5×: MSAA smooths outlines, SSAA shading too", 4);
    for (caption, antialiasing) in [
        ("none", Antialiasing::None),
        ("4× MSAA", Antialiasing::Msaa4),
        ("4× SSAA", Antialiasing::Ssaa4),
        ("16× SSAA", Antialiasing::Ssaa16),
    ] {
        shot.settings.antialiasing = antialiasing;
        sheet.add(caption, enlarged(&shot.render()?, ZOOM));
    }
    Ok(sheet)
}
