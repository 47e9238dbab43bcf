//! Handing each tile its own part of the output buffers.

use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::cast_slice_mut;
use rastrum_raster::TILE;

use crate::{Frame, Layer, Outputs};

const BUFFERS: usize = Layer::ALL.len();

const LONGEST_RUN: usize = 15;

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

    /// A layer's rows from `first` on; none, if the pass does not fill it.
    #[inline(always)]
    pub fn from(&mut self, layer: Layer, first: usize) -> &mut [&'a mut [u8]] {
        self.0[layer as usize].get_mut(first..).unwrap_or_default()
    }
}

impl<'a> Targets<'a> {
    pub fn of_frame(frame: &'a mut Frame, outputs: Outputs) -> Self {
        let size = frame.size.map(|side| side as usize);
        let mut buffers = frame.bytes_mut();
        for layer in Layer::ALL.into_iter().filter(|&layer| !outputs.has(layer)) {
            buffers[layer as usize] = &mut [];
        }
        Self { size, buffers }
    }

    pub fn of_depth(size: [u32; 2], depth: &'a mut [f32]) -> Self {
        let mut buffers: [&mut [u8]; BUFFERS] = Default::default();
        buffers[Layer::Depth as usize] = cast_slice_mut(depth);
        Self { size: size.map(|side| side as usize), buffers }
    }

    /// `scale` is that of supersampling, which shrinks a tile's share of the picture.
    pub fn into_tiles(self, scale: usize) -> Tiles<'a> {
        let pixel_bytes = self.buffers.each_ref().map(|bytes| bytes.len() / (self.size[0] * self.size[1]));
        let [across, down] = self.size.map(|side| side.div_ceil(TILE / scale));
        let band = Run { tile_bytes: pixel_bytes.map(|bytes| bytes * TILE / scale), ..Run::default() };
        Tiles { below: self, pixel_bytes, side: TILE / scale, across, rows: 0..down, band }
    }
}

/// Some tiles side by side.
#[derive(Default)]
pub struct Run<'a> {
    pub rows: TileRows<'a>,
    columns: Range<usize>,
    row: usize,
    /// The bytes in one row of a whole tile.
    tile_bytes: [usize; BUFFERS],
}

impl<'a> Run<'a> {
    /// Moves up to `count` tiles from the left end into another run, unless there are none.
    pub fn split_off(&mut self, count: usize, front: &mut Self) -> bool {
        let count = count.min(self.columns.len());
        front.columns = self.columns.start..self.columns.start + count;
        front.row = self.row;
        front.tile_bytes = self.tile_bytes;
        self.columns.start += count;
        for ((rest, front), bytes) in self.rows.0.iter_mut().zip(&mut front.rows.0).zip(self.tile_bytes) {
            front.clear();
            front.extend(rest.iter_mut().filter_map(|row| row.split_off_mut(..row.len().min(count * bytes))));
        }
        count > 0
    }

    /// The column and row of its first tile.
    pub fn position(&self) -> [usize; 2] {
        [self.columns.start, self.row]
    }
}

/// The tiles that no thread has taken yet, in reading order.
pub struct Tiles<'a> {
    below: Targets<'a>,
    pixel_bytes: [usize; BUFFERS],
    side: usize,
    across: usize,
    rows: Range<usize>,
    /// What is left of the current row of tiles.
    band: Run<'a>,
}

impl<'a> Tiles<'a> {
    /// Hands one of some threads its next tiles, unless there are none.
    ///
    /// Neighbours share vertices, texels and cache lines, so they go together. Towards the end
    /// runs shorten, so that all threads finish at once.
    pub fn take(&mut self, threads: usize, run: &mut Run<'a>) -> bool {
        if self.band.columns.is_empty() {
            let Some(row) = self.rows.next() else { return false };
            self.band.columns = 0..self.across;
            self.band.row = row;
            for ((below, band), bytes) in
                self.below.buffers.iter_mut().zip(&mut self.band.rows.0).zip(self.pixel_bytes)
            {
                let next_row =
                    || below.split_off_mut(..self.below.size[0] * bytes).filter(|row| !row.is_empty());
                *band = std::iter::from_fn(next_row).take(self.side).collect();
            }
        }
        let left = self.rows.len() * self.across + self.band.columns.len();
        self.band.split_off((left / (12 * threads)).clamp(1, LONGEST_RUN), run)
    }
}
