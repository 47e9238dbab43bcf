//! One environment in each layout.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use image::{Rgba32FImage, RgbaImage, imageops};
use rastrum_math::{Axis, Real, Rgb, Rgba};
use rastrum_pipeline::{Background, Error, Surroundings};
use rastrum_scene::{Camera, Lens};
use rastrum_shading::{EnvironmentLight, Material};
use rastrum_texture::{EnvironmentMap, Layout, Texture};

use crate::sheet::{PAPER, Sheet};
use crate::shot::{BLUE, GREEN, RED, Shot, YELLOW, ball};

/// A tiled court under a blue sky, ringed by coloured pillars.
fn court(longitude: f32, latitude: f32) -> Rgb {
    let rise = Real::sin(latitude) / Real::cos(latitude);
    let sector = longitude / TAU * 12.0;
    if (-0.2..0.55).contains(&rise) && (sector.fract() - 0.5).abs() < 0.17 {
        return [RED, YELLOW, GREEN, Rgb::splat(0.85)][sector as usize / 3];
    }
    if rise > -0.12 {
        return Rgb::new(0.75, 0.8, 0.85).lerp(BLUE, Real::sin(latitude).saturate().sqrt());
    }
    let [x, z] =
        [Real::cos(longitude), Real::sin(longitude)].map(|along| (along / rise * 1.2).floor() as i32);
    Rgb::splat(if (x + z) % 2 == 0 { 0.5 } else { 0.1 })
}

fn encoded(picture: &Rgba32FImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        Rgba::from(picture[(x, y)].0).to_srgb8().into()
    })
}

/// The faces of a strip, unfolded.
fn cross(strip: &RgbaImage) -> RgbaImage {
    let side = strip.height();
    let mut cross = RgbaImage::from_pixel(4 * side, 3 * side, PAPER);
    for (face, [column, row]) in (0..).zip([[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]) {
        let face = imageops::crop_imm(strip, face * side, 0, side, side);
        imageops::replace(&mut cross, &*face, (column * side).into(), (row * side).into());
    }
    cross
}

pub fn layouts() -> Result<Sheet, Error> {
    let texel =
        |x: u32, y: u32| court((x as f32 + 0.5) / 2048.0 * TAU, (0.5 - (y as f32 + 0.5) / 1024.0) * PI);
    let source = EnvironmentMap::LatLong(Texture::from_fn(2048, 1024, |x, y| texel(x, y).with_alpha(1.0))?);

    let mut sheet = Sheet::new("Environment maps of equally many texels, as background and reflection", 3);
    sheet.add("sphere map", encoded(&source.to_picture(Layout::Sphere, 270)?));
    sheet.add("latitude-longitude", encoded(&source.to_picture(Layout::LatLong, 180)?));
    sheet.add("cube map", cross(&encoded(&source.to_picture(Layout::Cube, 90)?)));

    let mut shot = Shot::new([360, 270], [0.0, 0.0, 1.0])?;
    let lens = Lens::Perspective { fov: 1.0 };
    shot.camera = Camera::look_at([1.0, 0.3, 3.4].into(), [1.0, 0.0, 0.0].into(), Axis::Y, lens)?;
    shot.put(ball()?, Material::pbr(Rgb::splat(0.95), 1.0, 0.0), [-0.1, 0.0, 0.0]);
    shot.settings.lights = Some(Vec::new());
    shot.settings.ambient = Rgb::BLACK;
    shot.settings.background = Background::Environment;
    for (caption, layout, height) in [
        ("it has a blind spot", Layout::Sphere, 490),
        ("it spends texels on the poles", Layout::LatLong, 346),
        ("it is even, with no seams", Layout::Cube, 200),
    ] {
        let light = EnvironmentLight::new(source.converted(layout, height)?)?;
        shot.settings.environment = Surroundings::Map(Arc::new(light));
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}
