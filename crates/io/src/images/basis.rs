//! Basis Universal images in KTX2 files.

use std::io;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ColorType, ImageDecoder, ImageResult};

use crate::Cause;

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// The places of fields in the header, counted in 32-bit words.
const WIDTH: usize = 5;
const HEIGHT: usize = 6;
const LAYERS: usize = 8;
const FACES: usize = 9;
const SUPERCOMPRESSION: usize = 11;
const DESCRIPTOR: usize = 12;
const FIRST_LEVEL_INFLATED: usize = 24;

/// The place of the colour model in the descriptor, in bytes, and the two models that glTF allows.
const COLOR_MODEL: usize = 12;
const ETC1S: u8 = 163;
const UASTC: u8 = 166;

/// The last of the schemes that glTF allows: none, BasisLZ and Zstandard.
const ZSTANDARD: u32 = 2;
/// The bytes of 4×4 texels in UASTC.
const BLOCK: u64 = 16;

const DAMAGED: &str = "it is not a plain 2D KTX2 image in ETC1S or UASTC, or it is damaged";

/// Decodes the full-size level. The smaller ones are made anew, as for any other image.
pub struct BasisDecoder<'a> {
    bytes: &'a [u8],
    size: [u32; 2],
}

impl<'a> BasisDecoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Cause> {
        let header = bytes.as_chunks().0.first_chunk::<{ FIRST_LEVEL_INFLATED + 2 }>();
        let header = header.ok_or(Cause::invalid(DAMAGED))?.map(u32::from_le_bytes);
        let size = [header[WIDTH], header[HEIGHT]];
        let model = bytes.get((header[DESCRIPTOR] as usize).saturating_add(COLOR_MODEL));

        // The transcoder allocates what the header asks for.
        let inflated =
            u64::from(header[FIRST_LEVEL_INFLATED]) | u64::from(header[FIRST_LEVEL_INFLATED + 1]) << 32;
        let blocks = u64::from(size[0].div_ceil(4)) * u64::from(size[1].div_ceil(4));
        if header[LAYERS].max(header[FACES]) > 1
            || header[SUPERCOMPRESSION] > ZSTANDARD
            || !matches!(model, Some(&(ETC1S | UASTC)))
            || inflated.div_ceil(BLOCK) > blocks
        {
            return Err(Cause::invalid(DAMAGED));
        }
        Ok(Self { bytes, size })
    }
}

impl ImageDecoder for BasisDecoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        self.size.into()
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgba8
    }

    fn read_image(self, pixels: &mut [u8]) -> ImageResult<()> {
        let image = Transcoder::new(self.bytes);
        let texels = image.and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
        let texels = texels.ok().filter(|texels| texels.len() == pixels.len());
        pixels.copy_from_slice(&texels.ok_or_else(|| io::Error::other(DAMAGED))?);
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, pixels: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(pixels)
    }
}
