//! Handing each tile its own part of the output buffers.

use arrayvec::ArrayVec;
use bytemuck::cast_slice_mut;
use rastrum_raster::TILE;

use crate::{Frame, Outputs};

/// A buffer's place in [`Targets`] and [`TileRows`].
#[derive(Clone, Copy)]
pub enum Buffer {
    /// Either kind.
    Color,
    Depth,
    Normals,
    Ids,
    Triangles,
    Barycentrics,
}

const BUFFERS: usize = 6;

type Rows<'a> = ArrayVec<&'a mut [u8], TILE>;

/// The buffers that a pass fills, as bytes. The others are empty.
pub struct Targets<'a> {
    size: [usize; 2],
    buffers: [&'a mut [u8]; BUFFERS],
}

/// One tile's rows of each buffer.
#[derive(Default)]
pub struct TileRows<'a>([Rows<'a>; BUFFERS]);

impl<'a> TileRows<'a> {
    /// Asks for the memory, which is too scattered for the processor to foresee.
    pub fn prefetch(&self) {
        self.0.iter().flatten().for_each(|row| rastrum_math::prefetch_all(row));
    }

    /// A buffer's rows from `first` on; none, if the pass does not fill it.
    #[inline(always)]
    pub fn from(&mut self, buffer: Buffer, first: usize) -> &mut [&'a mut [u8]] {
        self.0[buffer as usize].get_mut(first..).unwrap_or_default()
    }
}

impl<'a> Targets<'a> {
    pub fn of_frame(frame: &'a mut Frame, outputs: Outputs) -> Self {
        let color =
            if outputs.linear { cast_slice_mut(&mut frame.linear) } else { cast_slice_mut(&mut frame.color) };
        let buffers = [
            (outputs.any_color(), color),
            (outputs.depth, cast_slice_mut(&mut frame.depth)),
            (outputs.normals, cast_slice_mut(&mut frame.normals)),
            (outputs.ids, cast_slice_mut(&mut frame.ids)),
            (outputs.triangles, cast_slice_mut(&mut frame.triangles)),
            (outputs.barycentrics, cast_slice_mut(&mut frame.barycentrics)),
        ];
        Self {
            size: frame.size.map(|side| side as usize),
            buffers: buffers.map(|(wanted, bytes)| if wanted { bytes } else { &mut [] }),
        }
    }

    pub fn of_depth(side: u32, depth: &'a mut [f32]) -> Self {
        let mut buffers: [&mut [u8]; BUFFERS] = Default::default();
        buffers[Buffer::Depth as usize] = cast_slice_mut(depth);
        Self { size: [side as usize; 2], buffers }
    }

    /// `scale` is that of supersampling, which shrinks a tile's share of the picture.
    pub fn into_tiles(self, scale: usize) -> Tiles<'a> {
        let pixel_bytes = self.buffers.each_ref().map(|bytes| bytes.len() / (self.size[0] * self.size[1]));
        Tiles { below: self, pixel_bytes, side: TILE / scale, band: TileRows::default(), next: [0, 0] }
    }
}

/// The tiles that no thread has taken yet, in reading order.
pub struct Tiles<'a> {
    below: Targets<'a>,
    pixel_bytes: [usize; BUFFERS],
    side: usize,
    /// What is left of the current row of tiles.
    band: TileRows<'a>,
    next: [usize; 2],
}

impl<'a> Tiles<'a> {
    /// Cuts off the next tile's rows, and returns its column and row.
    pub fn next(&mut self, tile: &mut TileRows<'a>) -> Option<[usize; 2]> {
        let ([column, row], [width, height]) = (self.next, self.below.size);
        if row * self.side >= height {
            return None;
        }
        for (buffer, &pixel_bytes) in self.pixel_bytes.iter().enumerate().filter(|(_, bytes)| **bytes > 0) {
            let (below, band) = (&mut self.below.buffers[buffer], &mut self.band.0[buffer]);
            if column == 0 {
                *band = std::iter::from_fn(|| below.split_off_mut(..width * pixel_bytes))
                    .take(self.side)
                    .collect();
            }
            let bytes = self.side.min(width - column * self.side) * pixel_bytes;
            tile.0[buffer].clear();
            tile.0[buffer].extend(band.iter_mut().filter_map(|row| row.split_off_mut(..bytes)));
        }
        self.next = if (column + 1) * self.side < width { [column + 1, row] } else { [0, row + 1] };
        Some([column, row])
    }
}
