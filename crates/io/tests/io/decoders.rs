//! DDS images, and images whose parts are damaged or far too large.

use image::{ImageFormat, Rgb32FImage, RgbImage, RgbaImage};
use rastrum_io::{LoadOptions, load_image};
use tempfile::TempDir;

use crate::gltf::{Gltf, data_uri, encoded};

fn decoded(bytes: &[u8]) -> Result<image::DynamicImage, String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("image");
    std::fs::write(&path, bytes).unwrap();
    load_image(path).map_err(|error| error.cause.to_string())
}

/// A DDS file of 4×4 pixels, with the words of a pixel format from its flags on.
fn dds(format: &[u32], data: &[u8]) -> Vec<u8> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
    header[19] = 32;
    header[20..][..format.len()].copy_from_slice(format);
    header[27] = 0x1000;
    [header.map(u32::to_le_bytes).as_flattened(), data].concat()
}

fn named(code: &[u8; 4], data: &[u8]) -> Vec<u8> {
    dds(&[4, u32::from_le_bytes(*code)], data)
}

/// With the second header, which gives a format by its number in DXGI.
fn numbered(format: u32, block: u128) -> Vec<u8> {
    named(
        b"DX10",
        &[[format, 3, 0, 1, 0].map(u32::to_le_bytes).as_flattened(), &block.to_le_bytes()].concat(),
    )
}

#[test]
fn dds_images_have_their_colours() {
    // Two end points, and indices that all pick the first.
    let red = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];
    let gray = |value: u8| [value, 0, 0, 0, 0, 0, 0, 0];
    // Mode 6 of BC7 has two end points of 7 bits for each of R, G, B and A, then a last bit for each end.
    let bc7 = 1 << 6 | 100 << 7 | 50 << 21 | 25 << 35 | 127 << 49 | 1 << 63;
    let bgra = [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000];

    let cases = [
        (named(b"DXT1", &red), [255, 0, 0, 255]),
        (named(b"DXT1", &[0, 0, 0, 0, 255, 255, 255, 255]), [0, 0, 0, 0]),
        (named(b"DXT3", &[[0x33; 8], red].concat()), [255, 0, 0, 51]),
        (named(b"DXT5", &[gray(77), red].concat()), [255, 0, 0, 77]),
        (named(b"ATI1", &gray(90)), [90, 90, 90, 255]),
        // The normal (0.6, 0, 0.8), of which z is not stored.
        (named(b"ATI2", &[gray(204), gray(128)].concat()), [204, 128, 229, 255]),
        (numbered(98, bc7), [201, 101, 51, 255]),
        (dds(&bgra, &[1, 2, 3, 4].repeat(16)), [3, 2, 1, 4]),
        (dds(&[0x40, 0, 24, 0xff_0000, 0xff00, 0xff], &[1, 2, 3].repeat(16)), [3, 2, 1, 255]),
    ];
    for (index, (file, color)) in cases.into_iter().enumerate() {
        let image = decoded(&file).unwrap().into_rgba8();
        assert_eq!(image, RgbaImage::from_pixel(4, 4, color.into()), "case {index}");
    }
}

#[test]
fn bc6h_keeps_light_brighter_than_white() {
    // The mode with two plain end points of 10 bits. The highest code is the largest half float.
    let image = decoded(&numbered(95, 3 | 1023 << 5)).unwrap().into_rgb32f();
    assert_eq!(image[(3, 3)].0, [65504.0, 0.0, 0.0]);
}

/// The file with the bytes at an offset from a mark replaced.
fn patched(mut file: Vec<u8>, mark: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    let start = file.windows(mark.len()).position(|window| window == mark).unwrap() + offset;
    file[start..][..new.len()].copy_from_slice(new);
    file
}

fn huge_gif_frame() -> Vec<u8> {
    patched(encoded(RgbaImage::new(4, 4), ImageFormat::Gif), b",\0\0\0\0", 5, &[0xff; 4])
}

fn huge_exr_tile() -> Vec<u8> {
    let file = encoded(Rgb32FImage::new(4, 4), ImageFormat::OpenExr);
    patched(file, b"tiledesc\0", 13, [100_000_u32; 2].map(u32::to_le_bytes).as_flattened())
}

/// A canvas of 4×4 with a lossy frame of 16383×16383.
fn huge_webp_frame() -> Vec<u8> {
    let canvas = b"VP8X\x0a\0\0\0\0\0\0\0\x03\0\0\x03\0\0";
    let frame = b"VP8 \x0a\0\0\0\x10\0\0\x9d\x01\x2a\xff\x3f\xff\x3f";
    [&b"RIFF\x28\0\0\0WEBP"[..], canvas, frame].concat()
}

/// A grey TIFF image of 4×4 whose data starts at byte 8, with more tags.
fn tiff(data: &[u8], tags: &[(u16, u32)]) -> Vec<u8> {
    let mut tags = [&[(256, 4), (257, 4), (258, 8), (262, 1)], tags].concat();
    tags.sort();
    let mut file = [b"II*\0", &(8 + data.len() as u32).to_le_bytes(), data].concat();
    file.extend((tags.len() as u16).to_le_bytes());
    for (tag, value) in tags {
        file.extend([&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    [file, vec![0; 4]].concat()
}

fn tiled_tiff(width: u32) -> Vec<u8> {
    tiff(&[9; 256], &[(322, width), (323, 16), (324, 8), (325, 256)])
}

/// A TIFF image whose one strip is a JPEG frame that claims this side.
fn jpeg_in_tiff(side: u16) -> Vec<u8> {
    let jpeg = encoded(image::GrayImage::from_pixel(4, 4, [9].into()), ImageFormat::Jpeg);
    let jpeg = patched(jpeg, &[0xff, 0xc0], 5, [side.to_be_bytes(); 2].as_flattened());
    tiff(&jpeg, &[(259, 7), (273, 8), (278, 4), (279, jpeg.len() as u32)])
}

#[test]
fn frames_of_a_usual_size_are_read() {
    for file in [tiled_tiff(16), jpeg_in_tiff(4)] {
        assert_eq!(decoded(&file).unwrap().into_luma8()[(3, 3)].0, [9]);
    }
}

#[test]
fn an_oversized_frame_is_its_texture_s_warning() {
    let files =
        [huge_gif_frame(), huge_exr_tile(), huge_webp_frame(), tiled_tiff(1 << 30), jpeg_in_tiff(16000)];
    for file in files {
        let loaded = Gltf::textured(&data_uri(&file)).load_with(&LoadOptions::default()).unwrap();
        let [warning] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
        assert!(warning.contains("it is 4x4 pixels, but holds a frame or tile of"), "{warning}");
        assert!(decoded(&file).is_err());
    }
}

#[test]
fn an_image_that_is_cut_off_never_stops_its_model() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    let image = RgbImage::from_fn(5, 3, |x, y| [40 * x as u8, 70 * y as u8, 0].into());
    let mut files = Vec::from([Bmp, Gif, Jpeg, Png, Tiff, WebP].map(|format| encoded(image.clone(), format)));
    files.push(encoded(Rgb32FImage::new(5, 3), ImageFormat::OpenExr));
    files.push(named(b"DXT1", &[0; 8]));

    for file in files {
        for length in 0..file.len() {
            let loaded =
                Gltf::textured(&data_uri(&file[..length])).load_with(&LoadOptions::default()).unwrap();
            let has_texture = loaded.model.materials[0].base_color.map.is_some();
            assert_eq!(has_texture, loaded.warnings.is_empty());
        }
    }
}
