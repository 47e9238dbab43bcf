//! DirectDraw Surface images, which games keep their textures in.

use std::io::{self, Read};

use dds::header::ParseOptions;
use dds::{Channels, ColorFormat, Decoder, Format, ImageViewMut, Precision};
use image::{ColorType, ImageDecoder, ImageResult};

use crate::Cause;

/// Decodes the full-size level. The smaller ones are made anew, as for any other image.
pub struct DdsDecoder<R>(Decoder<R>);

impl<R: Read> DdsDecoder<R> {
    pub fn new(reader: R, length: usize) -> Result<Self, Cause> {
        // Many writers get flags and counts wrong, in ways that the file's length resolves.
        let options = ParseOptions::new_permissive(Some(length as u64));
        let decoder = Decoder::new_with_options(reader, &options);
        let decoder = decoder.map_err(|error| Cause::invalid(error).within("damaged or unsupported DDS"))?;

        if decoder.layout().is_cube_map() || decoder.layout().is_volume() {
            return Err(Cause::Unsupported("it is a DDS cube map or volume, not a 2D image".into()));
        }
        Ok(Self(decoder))
    }

    /// Whether it stores only x and y of a normal map.
    fn lacks_z(&self) -> bool {
        matches!(self.0.format(), Format::BC5_UNORM | Format::BC5_SNORM)
    }

    /// The pixels that it is decoded to, as each of the two crates names them.
    fn pixel(&self) -> (ColorFormat, ColorType) {
        let native = self.0.native_color();
        let has_alpha = matches!(native.channels, Channels::Alpha | Channels::Rgba);
        match (native.precision, has_alpha) {
            _ if self.lacks_z() => (ColorFormat::RGB_U8, ColorType::Rgb8),
            (Precision::U8, false) => (ColorFormat::RGB_U8, ColorType::Rgb8),
            (Precision::U8, true) => (ColorFormat::RGBA_U8, ColorType::Rgba8),
            (Precision::U16, false) => (ColorFormat::RGB_U16, ColorType::Rgb16),
            (Precision::U16, true) => (ColorFormat::RGBA_U16, ColorType::Rgba16),
            (Precision::F32, false) => (ColorFormat::RGB_F32, ColorType::Rgb32F),
            (Precision::F32, true) => (ColorFormat::RGBA_F32, ColorType::Rgba32F),
        }
    }
}

/// The code of z = √(1 − x² − y²), from the codes of x and y.
fn normal_z(codes: [u8; 2]) -> u8 {
    let [x, y] = codes.map(|code| f32::from(code) / 127.5 - 1.0);
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    ((z + 1.0) * 127.5 + 0.5) as u8
}

impl<R: Read> ImageDecoder for DdsDecoder<R> {
    fn dimensions(&self) -> (u32, u32) {
        let size = self.0.main_size();
        (size.width, size.height)
    }

    fn color_type(&self) -> ColorType {
        self.pixel().1
    }

    fn read_image(mut self, pixels: &mut [u8]) -> ImageResult<()> {
        let view = ImageViewMut::new(pixels, self.0.main_size(), self.pixel().0);
        self.0.read_surface(view.expect("the caller sizes the buffer")).map_err(io::Error::other)?;

        if self.lacks_z() {
            for [x, y, z] in pixels.as_chunks_mut().0 {
                *z = normal_z([*x, *y]);
            }
        }
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, pixels: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(pixels)
    }
}
