//! The Z-buffer of one tile.

use rastrum_math::{CurvedLens, Floats, Ints, Real, Simd, SimdLevel, dispatch};

use crate::curved::TileRays;
use crate::grid::{BLOCKS_ACROSS, with_sample_count};
use crate::scan::{Hit, Scanned};
use crate::{BLOCKS, NOTHING, PixelRect, Plane, Rasterizer, Samples, ScreenTriangles, TILE};

/// The nearest triangle at every sample of 64×64 pixels.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub(crate) origin: [i32; 2],
    pub(crate) samples: Samples,
    pub(crate) simd: SimdLevel,
    /// A block's samples lie together.
    pub(crate) planes: Vec<Plane>,
    /// Whether it may hold anything.
    pub(crate) is_used: bool,
    /// The same for each block.
    pub(crate) used_blocks: Vec<bool>,
    pub(crate) rays: TileRays,
}

impl Tile {
    /// Empties the tile, and moves it to a column and row of the picture's tiles.
    pub fn reset(&mut self, rasterizer: &Rasterizer, position: [usize; 2]) {
        self.clear();

        self.samples = rasterizer.samples;
        self.simd = rasterizer.simd;
        self.origin = position.map(|index| (index * TILE) as i32);
        self.rays.clear();
        self.planes.resize(BLOCKS * self.samples.count(), Plane::EMPTY);
        self.used_blocks.resize(BLOCKS, false);
    }

    /// Empties it where it is.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_used) {
            dispatch!(self.simd, simd => self.clear_with(simd));
        }
    }

    /// Finds the rays of its pixels, unless it has since it was reset. [`CurvedTriangles`](crate::CurvedTriangles) need them.
    pub fn look_through(&mut self, rasterizer: &Rasterizer, lens: &CurvedLens) {
        if self.rays.is_empty() {
            dispatch!(self.simd, simd => self.rays.fill(simd, lens, rasterizer.size, self.origin));
        }
    }

    #[inline(always)]
    fn clear_with<S: Simd>(&mut self, _: S) {
        let blocks = self.planes.chunks_exact_mut(self.samples.count());
        for (planes, _) in blocks.zip(&self.used_blocks).filter(|&(_, &is_used)| is_used) {
            for plane in planes {
                plane.depth = Floats::<S>::from(f32::NEG_INFINITY).store();
                plane.ids = Ints::<S>::from(NOTHING).store();
            }
        }
        self.used_blocks.fill(false);
    }

    /// The column and row of its first pixel in the picture.
    pub fn origin(&self) -> [i32; 2] {
        self.origin
    }

    /// What is seen in a block: one plane per sample.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Plane] {
        &self.planes[block * self.samples.count()..][..self.samples.count()]
    }

    /// Draws opaque triangles. Returns the blocks that those of more than 2×2 blocks touched, as a
    /// measure of the work.
    pub fn draw(&mut self, triangles: &[ScreenTriangles]) -> usize {
        self.draw_any(triangles)
    }

    pub(crate) fn draw_any(&mut self, triangles: &[impl Scanned]) -> usize {
        self.is_used = true;
        with_sample_count!(self.samples, N => dispatch!(self.simd, simd => self.draw_with::<_, _, N>(simd, triangles)))
    }

    #[inline(always)]
    fn draw_with<S: Simd, T: Scanned, const N: usize>(&mut self, _: S, triangles: &[T]) -> usize {
        let blocks = &mut self.planes.as_chunks_mut::<N>().0[..BLOCKS];
        let used_blocks = &mut self.used_blocks[..BLOCKS];
        // Small triangles read a block just after the last one wrote it. If the compiler saw that both are
        // the same place it would store with a mask, and a load must wait for such a store to reach the cache.
        let zero = std::hint::black_box(0);
        T::scan(
            self.origin,
            &self.rays,
            triangles,
            #[inline(always)]
            |hit: Hit<S, N>| {
                used_blocks[hit.block] = true;
                let id = Ints::from(hit.id);
                for (sample, &depth) in hit.depth.iter().enumerate() {
                    let mut plane = blocks[hit.block][sample];
                    plane.draw(hit.covered[sample], depth, id);
                    blocks[(hit.block + zero) % BLOCKS][sample] = plane;
                }
            },
        )
    }

    /// Whether nothing at this nearness or further could be seen anywhere in the tile.
    pub fn hides_all(&self, nearest: f32) -> bool {
        self.hides(&PixelRect::ALL, nearest)
    }

    /// Whether nothing at this nearness or further could be seen in the tile's part of a rectangle.
    /// Its corners may come in any order. One that misses the tile is not hidden.
    pub fn hides(&self, rect: &PixelRect, nearest: f32) -> bool {
        let Some(blocks) = self.blocks_under(rect.ordered()).filter(|_| self.is_used) else { return false };

        // Interpolated depths stray from their corners' by a few roundings.
        let nearest = nearest + nearest.abs() * 1e-5;
        dispatch!(self.simd, simd => self.is_all_nearer(simd, blocks, nearest))
    }

    /// The first and last column, and the first and last row, of the blocks that a rectangle touches.
    #[inline(always)]
    fn blocks_under(&self, rect: PixelRect) -> Option<[[usize; 2]; 2]> {
        let mut blocks = [[0; 2]; 2];
        for (axis, blocks) in blocks.iter_mut().enumerate() {
            let first = (i32::from(rect.min[axis]) - self.origin[axis]).max(0);
            let last = (i32::from(rect.max[axis]) - self.origin[axis]).min(TILE as i32 - 1);
            if first > last {
                return None;
            }
            *blocks = [first as usize / 4, last as usize / 4];
        }
        Some(blocks)
    }

    #[inline(always)]
    fn is_all_nearer<S: Simd>(&self, _: S, blocks: [[usize; 2]; 2], nearest: f32) -> bool {
        let [[left, right], [top, bottom]] = blocks;
        let count = self.samples.count();
        for row in top..bottom + 1 {
            let first = row * BLOCKS_ACROSS;
            let mut farthest = Floats::<S>::from(f32::INFINITY);
            for plane in &self.planes[(first + left) * count..(first + right + 1) * count] {
                farthest = farthest.min(plane.depth.load());
            }
            if !farthest.greater(nearest).all() {
                return false;
            }
        }
        true
    }
}
