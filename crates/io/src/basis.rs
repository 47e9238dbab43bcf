//! Basis Universal images in KTX2 files.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, RgbaImage};

use crate::Cause;
use crate::context::Context;

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// The places of fields in the header, counted in 32-bit words.
const WIDTH: usize = 5;
const HEIGHT: usize = 6;
const LAYERS: usize = 8;
const FACES: usize = 9;
const SUPERCOMPRESSION: usize = 11;
const FIRST_LEVEL_INFLATED: usize = 24;

/// The last of the schemes that glTF allows: none, BasisLZ and Zstandard.
const ZSTANDARD: u32 = 2;
/// The bytes of 4×4 texels in UASTC.
const BLOCK: u64 = 16;

/// Decodes the full-size level. The smaller ones are made anew, as for any other image.
pub fn decode(bytes: &[u8], context: &Context) -> Result<DynamicImage, Cause> {
    let damaged = || Cause::invalid("it is not a plain 2D KTX2 image in ETC1S or UASTC, or it is damaged");
    let header = bytes.as_chunks().0.first_chunk::<{ FIRST_LEVEL_INFLATED + 2 }>().ok_or_else(damaged)?;
    let header = header.map(u32::from_le_bytes);
    let (width, height) = (header[WIDTH], header[HEIGHT]);
    context.admit_image([width, height], 4)?;
    // The transcoder allocates what the header asks for.
    let inflated =
        u64::from(header[FIRST_LEVEL_INFLATED]) | u64::from(header[FIRST_LEVEL_INFLATED + 1]) << 32;
    let blocks = u64::from(width.div_ceil(4) * height.div_ceil(4));
    if header[LAYERS].max(header[FACES]) > 1
        || header[SUPERCOMPRESSION] > ZSTANDARD
        || inflated > blocks * BLOCK
    {
        return Err(damaged());
    }
    let texels =
        Transcoder::new(bytes).and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    Ok(texels.ok().and_then(|texels| RgbaImage::from_raw(width, height, texels)).ok_or_else(damaged)?.into())
}
