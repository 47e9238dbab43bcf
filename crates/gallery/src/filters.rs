//! Texture filters and wrap modes.

use rastrum_geometry::shapes;
use rastrum_math::nalgebra::Matrix2x3;
use rastrum_math::{Axis, Rgb};
use rastrum_pipeline::{Antialiasing, Error};
use rastrum_scene::{Camera, Lens};
use rastrum_shading::{ColorInput, ImageMap, Material};
use rastrum_texture::{Filter, Sampler, Texture, Wrap};

use crate::sheet::Sheet;
use crate::shot::{BLUE, GREEN, RED, Shot, YELLOW, checks};

/// A boat under the sun. It has no symmetry, so flips show.
fn sprite() -> Result<Texture, Error> {
    const ROWS: [&[u8; 10]; 10] = [
        b"........yy",
        b"...w....yy",
        b"...ww.....",
        b"...www....",
        b"...wwww...",
        b"...w......",
        b".rrrrrrrr.",
        b"..rrrrrr..",
        b"gggggggggg",
        b"gggggggggg",
    ];
    let color = |x: u32, y: u32| match ROWS[y as usize][x as usize] {
        b'w' => Rgb::splat(0.85),
        b'y' => YELLOW,
        b'r' => RED,
        b'g' => GREEN * BLUE,
        _ => BLUE + 0.08,
    };
    Ok(Texture::from_fn(10, 10, |x, y| color(x, y).with_alpha(1.0))?)
}

/// `repeats` copies of a texture each way, with one in the middle.
fn tiled(texture: Texture, sampler: Sampler, repeats: f64) -> Material {
    let shift = (1.0 - repeats) / 2.0;
    let transform = Some(Matrix2x3::new(repeats, 0.0, shift, 0.0, repeats, shift));
    Material::unlit(ColorInput::mapped(ImageMap { texture, sampler, uv_set: 0, transform }))
}

/// A card that fills the panel.
fn card(material: Material) -> Result<Shot, Error> {
    let mut shot = Shot::of(330, shapes::quad(2.0, 2.0)?, material)?;
    shot.camera.lens = Lens::Orthographic { height: 2.0 };
    Ok(shot)
}

/// A chessboard that runs to the horizon.
fn floor() -> Result<Shot, Error> {
    let mut shot = Shot::new([520, 280], [0.0, 0.0, 1.0])?;
    let lens = Lens::Perspective { fov: 0.7 };
    shot.camera = Camera::look_at([0.0, 1.5, 0.0].into(), [0.0, 0.0, -5.0].into(), Axis::Y, lens)?;
    let board = checks(8, 32, [Rgb::splat(0.9), Rgb::splat(0.02)])?;
    shot.scene.add(shapes::plane(400.0, 400.0, 1, 1)?, tiled(board, Sampler::default(), 141.0));
    Ok(shot)
}

pub fn magnification() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Magnifying 10×10 texels", 3);
    for (caption, filter) in [
        ("nearest", Filter::Nearest),
        ("bilinear", Filter::Bilinear),
        ("bicubic: sharper, but it rings", Filter::Bicubic),
    ] {
        sheet.add(caption, card(tiled(sprite()?, Sampler::new(filter, Wrap::Clamp), 1.0))?.render()?);
    }
    Ok(sheet)
}

pub fn minification() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Many texels to a pixel", 2);
    let mut shot = floor()?;
    for (caption, filter, antialiasing) in [
        ("one sample: moiré", Filter::Nearest, Antialiasing::None),
        ("16× supersampling: moiré, farther off", Filter::Nearest, Antialiasing::Ssaa16),
        ("trilinear mipmaps: blur", Filter::Trilinear, Antialiasing::None),
        ("16× anisotropic", Filter::Anisotropic, Antialiasing::None),
    ] {
        shot.settings.overrides.filter = Some(filter);
        shot.settings.antialiasing = antialiasing;
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn mip_levels() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("The mip level that each pixel reads", 2);
    let mut shot = floor()?;
    let board = checks(16, 16, [Rgb::splat(0.9), Rgb::splat(0.02)])?;
    shot.put(shapes::uv_sphere(0.6, 48, 96)?, tiled(board, Sampler::default(), 1.0), [-1.2, 0.6, -3.8]);
    sheet.add("trilinear", shot.render()?);
    shot.settings.mip_levels = true;
    sheet.add("0 is red, 3 green, 5 blue, 7 and up white", shot.render()?);
    Ok(sheet)
}

pub fn wrap_modes() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Texture coordinates from -1 to 2", 3);
    for (caption, wrap) in [("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp)] {
        sheet.add(caption, card(tiled(sprite()?, Sampler::new(Filter::Nearest, wrap), 3.0))?.render()?);
    }
    Ok(sheet)
}
