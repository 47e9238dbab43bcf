//! From a tile's shaded fragments to the pixels of the picture.

use rastrum_math::{Floats, Packet, Real, Rgba, Simd, Vec2, dispatch, set_bits};
use rastrum_raster::{
    BLOCKS_ACROSS, Blender, Layers, PackedFragments, ShadedBlock, block_pixels, halve_blocks, interleave,
    write_rows,
};

use super::Drawing;
use super::colors::Colors;
use super::targets::TileRows;
use super::tile::Visible;
use crate::Layer;

/// One value for each block in a row of a tile.
type Row<T> = [T; BLOCKS_ACROSS];

#[derive(Default)]
pub struct Picture {
    blender: Blender,
    backdrop: Row<Rgba<Packet>>,
    /// Rows of blocks with premultiplied alpha, kept until there are enough to shrink into one.
    pending: [Row<Rgba<Packet>>; 4],
    encoded: Row<[Packet; 1]>,
    linear: Row<[Packet; 4]>,
}

/// Fills every layer of tiles that nothing is drawn in, where the backdrop is this colour, and these bytes.
pub fn write_blank(drawing: &Drawing, (color, encoded): (Rgba, [u8; 4]), rows: &mut TileRows) {
    for layer in drawing.outputs.layers() {
        for row in rows.from(layer, 0) {
            match layer {
                Layer::Color => {
                    dispatch!(drawing.rasterizer.simd, _simd => row.as_chunks_mut().0.fill(encoded))
                }
                Layer::Linear => row.as_chunks_mut().0.fill(bytemuck::cast::<_, [u8; 16]>(color.to_array())),
                _ => row.fill(0),
            }
        }
    }
}

impl Picture {
    /// Writes the row of blocks that starts at `first`.
    pub fn write_row(
        &mut self,
        drawing: &Drawing,
        visible: &Visible,
        fragments: &PackedFragments,
        colors: &mut Colors,
        first: usize,
        rows: &mut TileRows,
    ) {
        let simd = drawing.rasterizer.simd;
        if drawing.backdrop.plain().is_none() {
            let pixels = dispatch!(simd, simd => pixels_of_row(simd, first));
            drawing.backdrop.paint(visible.tile.origin(), &pixels, &mut colors.scratch, &mut self.backdrop);
        }
        dispatch!(simd, simd => {
            let blocks = fragments.row(first, &colors.shaded);
            self.write_with(simd, drawing, &visible.translucent, blocks, first / BLOCKS_ACROSS, rows)
        });
    }

    #[inline(always)]
    fn write_with<'a, S: Simd>(
        &mut self,
        _: S,
        drawing: &Drawing,
        translucent: &Layers,
        blocks: impl Iterator<Item = ShadedBlock<'a>>,
        row: usize,
        rows: &mut TileRows,
    ) {
        let unencoded = self.resolve::<S>(drawing, translucent, blocks, row);
        if !(row + 1).is_multiple_of(drawing.scale) {
            return;
        }
        self.shrink::<S>(drawing.scale);

        let colors = &self.pending[0][..BLOCKS_ACROSS / drawing.scale];
        let top = row / drawing.scale * 4;
        if drawing.outputs.linear {
            for (color, linear) in colors.iter().zip(&mut self.linear) {
                *linear = interleave::<S, 4>(color.to_array());
            }
            return write_rows(rows.from(Layer::Linear, top), &self.linear);
        }
        for column in set_bits(unencoded).take(colors.len()) {
            let color = colors[column].load::<S>();
            self.encoded[column] =
                encode(if color.a.equals(1.0).all() { color } else { color.unpremultiplied() });
        }
        write_rows(rows.from(Layer::Color, top), &self.encoded);
    }

    /// Puts each block's fragments over the backdrop, into `pending`, and returns one bit for each such
    /// block. Without supersampling, blank and wholly opaque blocks go straight into `encoded`.
    #[inline(always)]
    fn resolve<'a, S: Simd>(
        &mut self,
        drawing: &Drawing,
        translucent: &Layers,
        blocks: impl Iterator<Item = ShadedBlock<'a>>,
        row: usize,
    ) -> u16 {
        let is_direct = drawing.scale == 1 && drawing.outputs.color;
        let samples = drawing.rasterizer.samples;
        let plain = drawing.backdrop.plain();
        let blank = drawing.backdrop.encoded().map(f32::from_ne_bytes);

        let mut unencoded = 0;
        let blocks = blocks.zip(&mut self.pending[row % drawing.scale]).zip(&mut self.encoded);
        for (column, ((block, color), encoded)) in blocks.enumerate() {
            if let Some(blank) = blank.filter(|_| is_direct && block.is_blank()) {
                *encoded = [Floats::<S>::from(blank).store()];
            } else if let Some(sole) = block.sole_colors().filter(|_| is_direct) {
                *encoded = encode::<S>(sole.load().rgb().opaque());
            } else {
                let behind = match plain {
                    Some(color) => color.broadcast(),
                    None => self.backdrop[column].load::<S>(),
                };
                let surfaces = self.blender.resolve::<S>(block, translucent, samples);
                *color = surfaces.over(behind).store();
                unencoded |= 1 << column;
            }
        }
        unencoded
    }

    /// Halves `scale` pending rows until one is left.
    #[inline(always)]
    fn shrink<S: Simd>(&mut self, scale: usize) {
        for halvings in 1..=scale.ilog2() {
            for y in 0..scale >> halvings {
                for x in 0..BLOCKS_ACROSS >> halvings {
                    let (upper, lower) = (&self.pending[2 * y], &self.pending[2 * y + 1]);
                    self.pending[y][x] = halve_blocks::<S>([
                        &upper[2 * x],
                        &upper[2 * x + 1],
                        &lower[2 * x],
                        &lower[2 * x + 1],
                    ]);
                }
            }
        }
    }
}

#[inline(always)]
fn pixels_of_row<S: Simd>(_: S, first: usize) -> Row<Vec2<Packet>> {
    let mut pixels = Row::default();
    for (block, pixels) in (first..).zip(&mut pixels) {
        let [x, y] = block_pixels::<S>(block);
        *pixels = Vec2::new(x.to_float(), y.to_float()).store();
    }
    pixels
}

#[inline(always)]
fn encode<S: Simd>(color: Rgba<Floats<S>>) -> [Packet; 1] {
    [Floats::from_bits(color.to_packed_srgb8()).store()]
}
