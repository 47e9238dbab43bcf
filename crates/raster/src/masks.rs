//! The pixels that each object would cover if nothing hid it.

use rastrum_math::{Simd, dispatch};
use rayon::prelude::*;

use crate::{BLOCKS, NOTHING, PixelRect, TILE, Tile, block_origin};

/// The pixels that one object covers in one tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileMask {
    id: u32,
    /// The column and row of the tile's first pixel.
    pub origin: [usize; 2],
    /// A bit for each pixel of each row, the leftmost lowest.
    pub rows: [u64; TILE],
}

impl TileMask {
    /// Whatever a tile with one sample a pixel holds, as the object `id`, in a picture of `size`.
    pub fn of(tile: &Tile, id: u32, size: [u32; 2]) -> Option<Self> {
        let origin = tile.origin.map(|at| at as usize);
        let mut rows = dispatch!(tile.simd, simd => covered_rows(simd, tile));

        // Blocks at the border reach outside the picture.
        let [width, height] = [0, 1].map(|axis| (size[axis] as usize - origin[axis]).min(TILE));
        rows[height..].fill(0);
        rows.iter_mut().for_each(|row| *row &= u64::MAX >> (TILE - width));
        (rows != [0; TILE]).then_some(Self { id, origin, rows })
    }

    /// Those of a whole picture in reading order, where 0 stands for a pixel that is not covered.
    pub fn of_picture(covered: &[u32], width: usize, id: u32) -> Vec<Self> {
        let mut masks = Vec::new();
        for (band, top) in covered.chunks(TILE * width).zip((0..).step_by(TILE)) {
            for left in (0..width).step_by(TILE) {
                let mut rows = [0; TILE];
                for (bits, row) in rows.iter_mut().zip(band.chunks(width)) {
                    let pixels = row[left..].iter().take(TILE).rev();
                    *bits = pixels.fold(0, |bits, &pixel| bits << 1 | u64::from(pixel != 0));
                }
                masks.extend((rows != [0; TILE]).then_some(Self { id, origin: [left, top], rows }));
            }
        }
        masks
    }

    /// The pixels that it covers in one of its columns.
    fn column(&self, x: usize) -> impl Iterator<Item = [usize; 2]> {
        self.used_rows()
            .filter(move |(_, bits)| bits >> x & 1 == 1)
            .map(move |(y, _)| [self.origin[0] + x, y])
    }

    /// Its rows that are not empty, each with its number in the picture.
    fn used_rows(&self) -> impl Iterator<Item = (usize, u64)> {
        (self.origin[1]..).zip(self.rows).filter(|&(_, bits)| bits != 0)
    }
}

#[inline(always)]
fn covered_rows<S: Simd>(_: S, tile: &Tile) -> [u64; TILE] {
    let mut rows = [0; TILE];
    for block in 0..BLOCKS {
        let covered = u64::from(tile.block(block)[0].ids.load::<S>().less(NOTHING).bits());
        let [left, top] = block_origin(block);
        for (y, row) in rows[top..top + 4].iter_mut().enumerate() {
            *row |= (covered >> (4 * y) & 0xf) << left;
        }
    }
    rows
}

/// How many pixels something covers, and the box round them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Their number.
    pub pixels: u64,
    /// There is none round no pixels.
    pub rect: Option<PixelRect>,
}

impl Extent {
    /// The box as COCO has it: left, top, width and height.
    pub fn coco_box(&self) -> Option<[u32; 4]> {
        let PixelRect { min: [left, top], max: [right, bottom] } = self.rect?;
        Some([left, top, right - left + 1, bottom - top + 1].map(u32::from))
    }

    /// Adds some pixels of the row `y`, from the column `left` on.
    fn add(&mut self, left: usize, y: usize, bits: u64) {
        if bits != 0 {
            let [min, max] =
                [bits.trailing_zeros(), bits.ilog2()].map(|x| [(left + x as usize) as u16, y as u16]);
            let rect = PixelRect { min, max };
            self.pixels += u64::from(bits.count_ones());
            self.rect = Some(self.rect.map_or(rect, |known| known.union(rect)));
        }
    }
}

/// What a picture shows of the objects with one ID, and what it would show of them alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectMask {
    /// The ID.
    pub id: u32,
    /// All that lies within the picture, hidden or not.
    pub full: Extent,
    /// The part that no other object hides.
    pub visible: Extent,
    /// The full mask, by the tiles' columns and then their rows.
    pub tiles: Vec<TileMask>,
}

impl ObjectMask {
    /// Puts together the masks of tiles, in any order, for a picture whose rows of `width` show these `ids`.
    /// The result is sorted by ID.
    pub fn collect(mut tiles: Vec<TileMask>, ids: &[u32], width: usize) -> Vec<Self> {
        tiles.sort_by_cached_key(|tile| (tile.id, tile.origin));
        tiles.par_chunk_by(|a, b| a.id == b.id).map(|tiles| Self::new(tiles, ids, width)).collect()
    }

    fn new(tiles: &[TileMask], ids: &[u32], width: usize) -> Self {
        let id = tiles[0].id;
        let mut full = Extent::default();
        let mut visible = Extent::default();
        for tile in tiles {
            let left = tile.origin[0];
            for (y, bits) in tile.used_rows() {
                let columns = bits.trailing_zeros() as usize..=bits.ilog2() as usize;
                let seen = ids[y * width + left..][columns.clone()].iter();
                // Most rows are. `all` would stop early, which keeps the compiler from using vectors.
                let is_wholly_seen = seen.clone().fold(true, |so_far, &theirs| so_far & (theirs == id));
                let shown = if is_wholly_seen {
                    bits
                } else {
                    seen.zip(columns).fold(0, |shown, (&theirs, x)| shown | u64::from(theirs == id) << x)
                };
                full.add(left, y, bits);
                visible.add(left, y, bits & shown);
            }
        }
        Self { id, full, visible, tiles: tiles.into() }
    }

    /// The share of the full mask that is visible.
    pub fn visible_share(&self) -> f64 {
        self.visible.pixels as f64 / self.full.pixels as f64
    }

    /// The column and row of each pixel of the full mask, column after column.
    pub fn pixels(&self) -> impl Iterator<Item = [usize; 2]> {
        let columns_of_tiles = self.tiles.chunk_by(|a, b| a.origin[0] == b.origin[0]);
        columns_of_tiles
            .flat_map(|tiles| (0..TILE).flat_map(move |x| tiles.iter().flat_map(move |tile| tile.column(x))))
    }
}
