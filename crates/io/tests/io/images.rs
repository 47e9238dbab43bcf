//! Images, and the limits on what they may decode to.

use std::fs;

use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage};
use rastrum_io::{Cause, ImageLoader, Limits, LoadOptions, load, load_environment, load_texture};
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

fn within(memory: u64) -> LoadOptions {
    LoadOptions { limits: Limits { memory, ..Limits::default() }, ..LoadOptions::default() }
}

#[test]
fn a_model_fits_in_just_what_it_counts() {
    let path = fixture("still-life.glb");
    let needed = load(&path, &LoadOptions::default()).unwrap().memory;
    let bare = load(&path, &LoadOptions { textures: false, ..LoadOptions::default() }).unwrap().memory;
    // Its texture has 14 kB.
    assert!((14_000..40_000).contains(&(needed - bare)), "{needed} and {bare}");

    assert!(load(&path, &within(needed)).is_ok());
    for options in [within(needed - 1), LoadOptions { memory_in_use: 1, ..within(needed) }] {
        assert!(matches!(load(&path, &options).unwrap_err().cause, Cause::Memory(_)));
    }
}

#[test]
fn named_images_share_one_limit() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("flat.png");
    fs::write(&path, encoded(RgbImage::new(512, 512), ImageFormat::Png)).unwrap();

    // Each takes 0.75 MiB as an image, and 3.7 MiB as a texture.
    let options = within(10 << 20);
    let loader = ImageLoader::new(&options);
    assert_eq!([(); 3].map(|()| loader.texture(&path, ColorSpace::Srgb).is_ok()), [true, true, false]);
}

#[test]
fn a_radiance_file_may_name_any_program() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("sky");
    for program in ["RADIANCE", "RGBE"] {
        let header = format!("#?{program}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
        fs::write(&path, [header.as_bytes(), &[128, 64, 32, 130]].concat()).unwrap();
        assert_eq!(load_texture(&path, ColorSpace::Srgb).unwrap().level(0)[(0, 0)].0, [2.0, 1.0, 0.5, 1.0]);
    }
}
