//! The frames and tiles within an image. They have sizes of their own, which decoders allocate
//! without comparing them with the image's.

use std::io::Cursor;

use exr::meta::{BlockDescription, MetaData};
use image::codecs::jpeg::JpegDecoder;
use image::{ImageDecoder, ImageFormat};
use memchr::memmem;
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, Tag};

use crate::Cause;

/// Writers use the same tiles for every image, so a frame of this many pixels is never too large.
const ANY_TILE: u64 = 1024 * 1024;
/// The most bytes in one block of an OpenEXR file: 256 rows of 16384 pixels with 16 floats each.
const LARGEST_BLOCK: u64 = 256 << 20;
/// The most bytes in the header of a Radiance file, all of whose lines are kept.
const LONGEST_HEADER: usize = 64 << 10;

/// Refuses frames that are far larger than an image of `size`. Gives the bytes that the others add to
/// the decoder's work space.
pub fn check(format: ImageFormat, bytes: &[u8], size: [u32; 2]) -> Result<u64, Cause> {
    let image = size.map(u64::from);
    match format {
        ImageFormat::Gif => gif(bytes, image),
        ImageFormat::OpenExr => open_exr(bytes, image),
        ImageFormat::Tiff => tiff(bytes, image),
        ImageFormat::WebP => webp(bytes, image),
        _ => Ok(0),
    }
}

pub fn check_radiance_header(bytes: &[u8]) -> Result<(), Cause> {
    let end = memmem::find(&bytes[..bytes.len().min(LONGEST_HEADER)], b"\n\n");
    end.map(drop).ok_or(Cause::invalid("its Radiance header has no end"))
}

/// By how many pixels a frame is larger than its image. Padding may double each side.
fn excess([width, height]: [u64; 2], image: [u64; 2]) -> Result<u64, Cause> {
    let pixels = width.saturating_mul(height);
    if pixels > ANY_TILE.max(4 * image[0] * image[1]) {
        return Err(Cause::invalid(format_args!(
            "it is {}x{} pixels, but holds a frame or tile of {width}x{height}",
            image[0], image[1]
        )));
    }
    Ok(pixels.saturating_sub(image[0] * image[1]))
}

fn gif(bytes: &[u8], image: [u64; 2]) -> Result<u64, Cause> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).map_err(Cause::invalid)?;
    let Some(frame) = decoder.next_frame_info().map_err(Cause::invalid)? else { return Ok(0) };
    // An index and a colour for each pixel.
    Ok(5 * excess([frame.width, frame.height].map(u64::from), image)?)
}

fn open_exr(bytes: &[u8], image: [u64; 2]) -> Result<u64, Cause> {
    let sides = |size: exr::math::Vec2<usize>| [size.0 as u64, size.1 as u64];
    let mut largest = 0;
    for header in MetaData::read_from_buffered(bytes, false).map_err(Cause::invalid)?.headers {
        excess(sides(header.layer_size), image)?;
        if let BlockDescription::Tiles(tiles) = header.blocks {
            excess(sides(tiles.tile_size), image)?;
        }
        largest = largest.max(header.max_block_byte_size() as u64);
    }
    if largest > LARGEST_BLOCK {
        return Err(Cause::invalid(format_args!("it holds a block of {} MiB", largest >> 20)));
    }
    // A block is held as it is stored, and at each step of its decompression.
    Ok(4 * largest)
}

fn tiff(bytes: &[u8], image: [u64; 2]) -> Result<u64, Cause> {
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(Cause::invalid)?;
    let (offsets, lengths) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };

    // A strip may claim more rows than the image has, and only those are read.
    let (width, height) = decoder.chunk_dimensions();
    let chunk = [u64::from(width), u64::from(height).min(image[1])];
    let padded = [chunk[0].max(image[0]), image[1]];
    let mut pixels = excess(padded, image)?;

    let compression = decoder.find_tag_unsigned(Tag::Compression).map_err(Cause::invalid)?;
    if compression == Some(CompressionMethod::ModernJPEG.to_u16()) {
        let offsets = decoder.get_tag_u64_vec(offsets).map_err(Cause::invalid)?;
        let lengths = decoder.get_tag_u64_vec(lengths).map_err(Cause::invalid)?;
        let tables = decoder.get_tag_u8_vec(Tag::JPEGTables).ok();
        if lengths.iter().fold(0, |sum: u64, &length| sum.saturating_add(length)) > bytes.len() as u64 {
            return Err(Cause::invalid("its strips or tiles overlap"));
        }
        for (offset, length) in offsets.into_iter().zip(lengths) {
            let rest = bytes.get(offset as usize..).unwrap_or_default();
            let frame = jpeg_size(tables.as_deref(), &rest[..rest.len().min(length as usize)])?;
            pixels = pixels.max(excess(frame, chunk)?);
        }
    }
    Ok(16 * pixels)
}

/// The size of a JPEG frame in a TIFF file, whose tables may be stored apart.
fn jpeg_size(tables: Option<&[u8]>, frame: &[u8]) -> Result<[u64; 2], Cause> {
    // The mark that ends the tables, and the one that starts the frame, have two bytes each.
    let whole = match tables {
        Some(tables) => {
            [&tables[..tables.len().saturating_sub(2)], frame.get(2..).unwrap_or_default()].concat()
        }
        None => frame.to_vec(),
    };
    let (width, height) = JpegDecoder::new(Cursor::new(whole))?.dimensions();
    Ok([width, height].map(u64::from))
}

/// Only lossy frames are allocated before they are compared with the canvas.
fn webp(bytes: &[u8], image: [u64; 2]) -> Result<u64, Cause> {
    // One is a chunk named "VP8 ", or whatever follows a chunk of alpha.
    let after_alpha = memmem::find_iter(bytes, b"ALPH").filter_map(|start| {
        let length = u32::from_le_bytes(*bytes.get(start + 4..)?.first_chunk()?) as usize;
        (start + 8).checked_add(length.checked_next_multiple_of(2)?)
    });

    let mut pixels = 0;
    for start in memmem::find_iter(bytes, b"VP8 ").chain(after_alpha) {
        // The chunk's header and the frame's tag come before the start code and two 14-bit sides.
        if let Some(&[0x9d, 0x01, 0x2a, a, b, c, d, ..]) = bytes.get(start.saturating_add(11)..) {
            let frame = [[a, b], [c, d]].map(|side| u64::from(u16::from_le_bytes(side) & 0x3fff));
            pixels = pixels.max(excess(frame, image)?);
        }
    }
    Ok(2 * pixels)
}
