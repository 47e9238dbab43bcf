//! Images, and the limits on what they may decode to.

use std::fs;

use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage};
use rastrum_io::{Cause, Limits, LoadOptions, load, load_environment, load_texture};
use rastrum_math::nalgebra::Vector3;
use rastrum_texture::{ColorSpace, EnvironmentMap};
use tempfile::TempDir;

use crate::gltf::{encoded, fixture};

#[test]
fn the_content_decides_the_format() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff, WebP};
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("misnamed.TGA");
    for format in [Png, Jpeg, WebP, Bmp, Tiff, Gif, Tga] {
        fs::write(&path, encoded(RgbImage::from_pixel(3, 2, [51; 3].into()), format)).unwrap();
        let texture = load_texture(&path, ColorSpace::Linear).unwrap();
        assert_eq!(
            (texture.size(), texture.level(0)[(2, 1)].0),
            ([3, 2], [0.2, 0.2, 0.2, 1.0]),
            "{format:?}"
        );
    }
}

#[test]
fn environments_keep_their_range_and_take_their_layout_from_their_shape() {
    let folder = TempDir::new().unwrap();
    let environment = |image: DynamicImage, format| {
        let path = folder.path().join("sky");
        fs::write(&path, encoded(image, format)).unwrap();
        load_environment(path).unwrap()
    };
    for format in [ImageFormat::Hdr, ImageFormat::OpenExr] {
        let sky = environment(Rgb32FImage::from_pixel(8, 4, [64.0; 3].into()).into(), format);
        assert!(
            matches!(sky, EnvironmentMap::LatLong(_)) && (sky.sample(&Vector3::x()).g - 64.0).abs() < 1e-3
        );
    }
    let ball = environment(RgbImage::from_pixel(4, 4, [128; 3].into()).into(), ImageFormat::Png);
    assert!(matches!(ball, EnvironmentMap::Sphere(_)) && (ball.sample(&Vector3::z()).g - 0.216).abs() < 1e-3);
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("huge.tga");
    let mut tga = encoded(RgbImage::new(1, 1), ImageFormat::Tga);
    tga[12..16].fill(0xff);
    fs::write(&path, tga).unwrap();
    let error = load_texture(&path, ColorSpace::Srgb).unwrap_err().to_string();
    assert!(
        error.ends_with("huge.tga: a texture's sides must be 1 to 16384 texels, not 65535x65535"),
        "{error}"
    );
}

#[test]
fn files_and_textures_count_towards_the_memory_limit() {
    let fits = |memory, textures| {
        let options = LoadOptions {
            limits: Limits { memory, ..Limits::default() },
            textures,
            ..LoadOptions::default()
        };
        let result = load(fixture("still-life.glb"), &options);
        result.inspect_err(|error| assert!(matches!(error.cause, Cause::Memory(_)), "{error}")).is_ok()
    };
    // The file has 3.8 kB, its geometry about 2 kB, and its texture 14 kB.
    assert_eq!(
        [fits(3000, false), fits(12_000, false), fits(12_000, true), fits(30_000, true)],
        [false, true, false, true]
    );
}
