//! OpenEXR, with 32-bit floats.

use std::io::{self, Cursor, Write};

use exr::image::write::layers::WritableLayers;
use exr::prelude::{Blocks, Compression, Encoding, Image, LineOrder, SpecificChannels, Vec2, WritableImage};

use super::check_size;

/// Run lengths shrink the background at next to no cost, and rows in order keep the bytes repeatable.
const ENCODING: Encoding =
    Encoding { compression: Compression::RLE, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };

/// Writes linear RGBA with premultiplied alpha, as EXR holds it, top row first.
pub fn write_linear_exr(out: impl Write, size: [u32; 2], rgba: &[f32]) -> io::Result<()> {
    check_size(size, 4, rgba)?;
    write_color(out, size, |pixel| rgba.as_chunks().0[pixel])
}

pub(super) fn write_color(
    out: impl Write,
    size: [u32; 2],
    premultiplied: impl Fn(usize) -> [f32; 4] + Sync,
) -> io::Result<()> {
    let [width, height] = size.map(|side| side as usize);
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let [r, g, b, a] = premultiplied(y * width + x);
        (r, g, b, a)
    });
    write_image(out, &Image::from_encoded_channels((width, height), ENCODING, channels))
}

/// Writes one value per pixel, top row first, as the channel `Z`.
pub fn write_depth_exr(out: impl Write, size: [u32; 2], depth: &[f32]) -> io::Result<()> {
    check_size(size, 1, depth)?;
    let [width, height] = size.map(|side| side as usize);
    let channels =
        SpecificChannels::build().with_channel("Z").with_pixel_fn(|Vec2(x, y)| (depth[y * width + x],));
    write_image(out, &Image::from_encoded_channels((width, height), ENCODING, channels))
}

/// The encoder seeks, which a pipe cannot, so the file is put together in memory.
fn write_image<'a>(mut out: impl Write, image: &'a Image<impl WritableLayers<'a>>) -> io::Result<()> {
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).map_err(io::Error::other)?;
    out.write_all(file.get_ref())?;
    out.flush()
}
