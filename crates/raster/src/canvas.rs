//! Handing each tile its own part of a picture's buffers.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::TILE;

const LONGEST_RUN: usize = 15;

type Rows<'a> = ArrayVec<&'a mut [u8], TILE>;

/// A picture's `N` buffers, as bytes. Those that are not to be filled are empty.
pub struct Canvas<'a, const N: usize> {
    /// The width and height in pixels.
    pub size: [usize; 2],
    /// In reading order, with any number of bytes to a pixel.
    pub buffers: [&'a mut [u8]; N],
}

/// One tile's rows of each buffer.
pub struct TileRows<'a, const N: usize> {
    buffers: [Rows<'a>; N],
    /// The number of the first row in the tile.
    top: usize,
}

impl<'a, const N: usize> TileRows<'a, N> {
    /// Asks for the memory, which is too scattered for the processor to foresee.
    pub fn prefetch(&self) {
        self.buffers.iter().flatten().for_each(|row| rastrum_math::prefetch_all(row));
    }

    /// A buffer's rows from `first` on; none, if it is empty.
    #[inline(always)]
    pub fn from(&mut self, buffer: impl Into<usize>, first: usize) -> &mut [&'a mut [u8]] {
        self.buffers[buffer.into()].get_mut(first - self.top..).unwrap_or_default()
    }

    /// Takes the rows from `first` on away. They keep their numbers.
    pub fn split_off(&mut self, first: usize) -> Self {
        let kept = first - self.top;
        let buffers = self.buffers.each_mut().map(|rows| rows.drain(kept.min(rows.len())..).collect());
        Self { buffers, top: first }
    }
}

impl<'a, const N: usize> Canvas<'a, N> {
    /// `scale` is that of supersampling, which shrinks a tile's share of the picture.
    pub fn into_tiles(self, scale: usize) -> Tiles<'a, N> {
        let pixel_bytes = self.buffers.each_ref().map(|bytes| bytes.len() / (self.size[0] * self.size[1]));
        let [across, down] = self.size.map(|side| side.div_ceil(TILE / scale));
        let band =
            TileRun { tile_bytes: pixel_bytes.map(|bytes| bytes * TILE / scale), ..TileRun::default() };
        Tiles { below: self, pixel_bytes, side: TILE / scale, across, rows: 0..down, band }
    }
}

/// Some tiles side by side.
pub struct TileRun<'a, const N: usize> {
    /// Their rows.
    pub rows: TileRows<'a, N>,
    columns: Range<usize>,
    row: usize,
    /// The bytes in one row of a whole tile.
    tile_bytes: [usize; N],
}

impl<const N: usize> Default for TileRun<'_, N> {
    fn default() -> Self {
        Self {
            rows: TileRows { buffers: std::array::from_fn(|_| Rows::new()), top: 0 },
            columns: 0..0,
            row: 0,
            tile_bytes: [0; N],
        }
    }
}

impl<'a, const N: usize> TileRun<'a, N> {
    /// Moves up to `count` tiles from the left end into another run, unless there are none.
    pub fn split_off(&mut self, count: usize, front: &mut Self) -> bool {
        let count = count.min(self.columns.len());
        front.columns = self.columns.start..self.columns.start + count;
        front.row = self.row;
        front.tile_bytes = self.tile_bytes;
        self.columns.start += count;
        for ((rest, front), bytes) in
            self.rows.buffers.iter_mut().zip(&mut front.rows.buffers).zip(self.tile_bytes)
        {
            front.clear();
            front.extend(rest.iter_mut().filter_map(|row| row.split_off_mut(..row.len().min(count * bytes))));
        }
        count > 0
    }

    /// The number of its tiles.
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// The column and row of its first tile.
    pub fn position(&self) -> [usize; 2] {
        [self.columns.start, self.row]
    }
}

/// The tiles that no thread has taken yet, in reading order.
pub struct Tiles<'a, const N: usize> {
    below: Canvas<'a, N>,
    pixel_bytes: [usize; N],
    side: usize,
    across: usize,
    rows: Range<usize>,
    /// What is left of the current row of tiles.
    band: TileRun<'a, N>,
}

impl<'a, const N: usize> Tiles<'a, N> {
    /// Hands one of some threads its next tiles, unless there are none.
    ///
    /// Neighbours share vertices, texels and cache lines, so they go together. Towards the end
    /// runs shorten, so that all threads finish at once.
    pub fn take(&mut self, threads: usize, run: &mut TileRun<'a, N>) -> bool {
        if self.band.columns.is_empty() {
            let Some(row) = self.rows.next() else { return false };
            self.band.columns = 0..self.across;
            self.band.row = row;
            for ((below, band), bytes) in
                self.below.buffers.iter_mut().zip(&mut self.band.rows.buffers).zip(self.pixel_bytes)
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
