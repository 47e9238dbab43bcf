//! Fragments that cannot go straight into the Z-buffer, since they may let others show through.

use rastrum_math::{Floats, Ints, Mask, Simd, dispatch, prefetch_all};

use crate::grid::{MAX_SAMPLES, with_sample_count};
use crate::scan::{Hit, scan};
use crate::sort::Sorter;
use crate::{BLOCKS, NOTHING, Plane, ScreenTriangles, Tile};

/// Every fragment of a tile that its Z-buffer does not hide: a stack of layers for each block.
#[derive(Clone, Debug)]
pub struct Layers {
    stacks: Vec<Stack>,
    len: usize,
    sorter: Sorter,
}

#[derive(Clone, Debug, Default)]
struct Stack {
    /// One plane per sample, layer after layer.
    planes: Vec<Plane>,
    /// The samples of the last layer that are taken.
    taken: [u16; MAX_SAMPLES],
}

impl Default for Layers {
    fn default() -> Self {
        Self { stacks: vec![Stack::default(); BLOCKS], len: 0, sorter: Sorter::default() }
    }
}

impl Layers {
    /// Empties every stack.
    pub fn clear(&mut self) {
        if self.len > 0 {
            self.stacks.iter_mut().for_each(|stack| stack.planes.clear());
            self.len = 0;
        }
    }

    /// The number of layers in all blocks together.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no fragments.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A block's planes: one per sample, layer after layer.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Plane] {
        &self.stacks[block].planes
    }

    #[inline(always)]
    pub(crate) fn block_mut(&mut self, block: usize) -> &mut [Plane] {
        &mut self.stacks[block].planes
    }

    /// Adds the fragments of triangles that lie in front of what the tile holds. Returns the
    /// same measure of work as [`Tile::draw`].
    pub fn draw(&mut self, tile: &Tile, triangles: &[ScreenTriangles]) -> usize {
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.draw_with::<_, N>(simd, tile, triangles)))
    }

    #[inline(always)]
    fn draw_with<S: Simd, const N: usize>(
        &mut self,
        _: S,
        tile: &Tile,
        triangles: &[ScreenTriangles],
    ) -> usize {
        let blocks = &tile.planes.as_chunks::<N>().0[..BLOCKS];
        let is_used = tile.is_used;
        scan(
            tile.origin,
            triangles,
            #[inline(always)]
            |mut hit: Hit<S, N>| {
                for (sample, plane) in blocks[hit.block].iter().enumerate().take(if is_used { N } else { 0 })
                {
                    hit.covered[sample] &= plane.is_hidden_by(hit.depth[sample], hit.id);
                }
                self.add(hit.block, hit.covered, hit.depth, [hit.id; N]);
            },
        )
    }

    /// Fragments join the last layer if it has room for them, as a surface's neighbouring triangles do.
    #[inline(always)]
    pub(crate) fn add<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        covered: [Mask<S>; N],
        depth: [Floats<S>; N],
        ids: [Ints<S>; N],
    ) {
        let stack = &mut self.stacks[block];
        let mut bits = [0; N];
        let mut any = 0;
        let mut clashes = 0;
        for sample in 0..N {
            bits[sample] = covered[sample].bits();
            any |= bits[sample];
            clashes |= bits[sample] & stack.taken[sample];
        }
        if any == 0 {
            return;
        }

        if let (0, Some(last)) = (clashes, stack.planes.last_chunk_mut::<N>()) {
            for sample in 0..N {
                last[sample].overwrite(covered[sample], depth[sample], ids[sample]);
                stack.taken[sample] |= bits[sample];
            }
            return;
        }

        for sample in 0..N {
            let ids = Ints::select(covered[sample], ids[sample], NOTHING.into());
            stack.planes.push(Plane { depth: depth[sample].store(), ids: ids.store() });
            stack.taken[sample] = bits[sample];
        }
        self.len += 1;
    }

    /// Orders the fragments at every sample from near to far.
    pub fn sort(&mut self, tile: &Tile) {
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.sort_with::<_, N>(simd)));
    }

    #[inline(always)]
    fn sort_with<S: Simd, const N: usize>(&mut self, _: S) {
        self.sorter.forget();
        for block in 0..BLOCKS {
            prefetch_all(self.block((block + 1) % BLOCKS));
            if self.stacks[block].planes.len() > N {
                self.sorter.sort::<S, N>(&mut self.stacks[block].planes);
            }
        }
    }
}
