//! Still pictures of 8 and 16 bits.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageError};
use png::{BitDepth, ColorType, DeflateCompression, EncodingError, Filter};
use rastrum_math::Rgb;

use super::{AnimationWriter, OutputFormat, WriteError, check_size, exr, invalid, save};

const JPEG_QUALITY: u8 = 92;

/// Writes 8-bit sRGB with straight alpha, four bytes to a pixel and the top row first.
///
/// For an EXR with more than 8 bits in it, see [`write_linear_exr`](crate::write_linear_exr).
pub fn write_picture(out: impl Write, format: OutputFormat, size: [u32; 2], rgba: &[u8]) -> io::Result<()> {
    check_size(size, 4, rgba)?;
    let [width, height] = size;
    let pixels = rgba.as_chunks::<4>().0;
    // Some encoders write a byte at a time. One type of writer also means that each is compiled once.
    let mut buffered = BufWriter::new(out);
    let out: &mut dyn Write = &mut buffered;
    match format {
        OutputFormat::Png | OutputFormat::Apng => {
            write_png(png_encoder(out, size, ColorType::Rgba, BitDepth::Eight), rgba)
        }
        OutputFormat::Jpeg => {
            let rgb: Vec<_> = pixels.iter().map(over_white).collect();
            JpegEncoder::new_with_quality(out, JPEG_QUALITY)
                .encode(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
                .map_err(image_error)
        }
        OutputFormat::WebP => WebPEncoder::new_lossless(out)
            .encode(rgba, width, height, ExtendedColorType::Rgba8)
            .map_err(image_error),
        OutputFormat::Exr => exr::write_color(out, size, |pixel| {
            let [r, g, b, a] = pixels[pixel];
            let alpha = f32::from(a) / 255.0;
            Rgb::from_srgb8([r, g, b]).scaled(alpha).with_alpha(alpha).to_array()
        }),
        OutputFormat::Gif => {
            let mut still = AnimationWriter::new(out, format, size, 1, 1.0)?;
            still.write_frame(rgba)?;
            still.finish()
        }
        OutputFormat::Npy | OutputFormat::Json => {
            Err(invalid(format!(".{} holds no pictures", format.extensions()[0])))
        }
    }?;
    buffered.flush()
}

/// Writes a picture as [`write_picture`] does, in the format of the path's extension.
pub fn save_picture(path: impl AsRef<Path>, size: [u32; 2], rgba: &[u8]) -> Result<(), WriteError> {
    let format = OutputFormat::from_path(&path, OutputFormat::PICTURES)?;
    save(path, |file| write_picture(file, format, size, rgba))
}

/// Writes one 16-bit value per pixel, top row first, as a grey PNG.
pub fn write_gray16_png(mut out: impl Write, size: [u32; 2], values: &[u16]) -> io::Result<()> {
    check_size(size, 1, values)?;
    let big_endian: Vec<_> = values.iter().map(|value| value.to_be_bytes()).collect();
    write_png(png_encoder(&mut out, size, ColorType::Grayscale, BitDepth::Sixteen), big_endian.as_flattened())
}

/// Mixes in linear light, as rendering on a white background would.
fn over_white(&[r, g, b, a]: &[u8; 4]) -> [u8; 3] {
    match a {
        0 => [255; 3],
        255 => [r, g, b],
        _ => {
            let mixed = Rgb::WHITE.lerp(Rgb::from_srgb8([r, g, b]), f32::from(a) / 255.0);
            let [r, g, b, _] = mixed.with_alpha(1.0).to_srgb8();
            [r, g, b]
        }
    }
}

pub(super) fn png_encoder<W: Write>(
    out: W,
    [width, height]: [u32; 2],
    color: ColorType,
    depth: BitDepth,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
    // The other filters save a twentieth of the size, and take up to half as long again.
    encoder.set_filter(Filter::Up);
    encoder
}

fn write_png(encoder: png::Encoder<&mut dyn Write>, rows: &[u8]) -> io::Result<()> {
    let mut writer = encoder.write_header().map_err(png_error)?;
    writer.write_image_data(rows).and_then(|()| writer.finish()).map_err(png_error)
}

/// These keep the kind of an I/O error, by which a closed pipe is recognised.
pub(super) fn png_error(error: EncodingError) -> io::Error {
    if let EncodingError::IoError(error) = error { error } else { invalid(error.to_string()) }
}

fn image_error(error: ImageError) -> io::Error {
    if let ImageError::IoError(error) = error { error } else { invalid(error.to_string()) }
}
