//! Fragments that cannot go straight into the Z-buffer, since they may let others show through.

use rastrum_math::{Floats, Ints, Mask, Simd, dispatch};

use crate::blend::deepest_unsorted;
use crate::grid::{BLOCKS_ACROSS, MAX_SAMPLES, with_sample_count};
use crate::plane::sole_id;
use crate::scan::{Hit, Scanned};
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
    /// For each layer, the triangle that is known to cover all of it. It spares reading the planes.
    sole_ids: Vec<Option<i32>>,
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
            for stack in &mut self.stacks {
                stack.planes.clear();
                stack.sole_ids.clear();
            }
            self.len = 0;
        }
    }

    /// The number of layers in all blocks together.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no fragments.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A block's planes: one per sample, layer after layer.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Plane] {
        &self.stacks[block].planes
    }

    #[inline(always)]
    pub(crate) fn sole_ids(&self, block: usize) -> &[Option<i32>] {
        &self.stacks[block].sole_ids
    }

    /// The planes of one layer, for taking fragments out.
    #[inline(always)]
    pub(crate) fn layer_mut(&mut self, block: usize, layer: usize, samples: usize) -> &mut [Plane] {
        let stack = &mut self.stacks[block];
        stack.sole_ids[layer] = None;
        &mut stack.planes[layer * samples..][..samples]
    }

    /// The nearest fragment, translucent or not, at one sample of each of a block's pixels.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, tile: &Tile, block: usize, sample: usize) -> Plane {
        let mut nearest = tile.block(block)[sample];
        if !self.is_empty() {
            for layer in self.block(block).iter().skip(sample).step_by(tile.samples.count()) {
                nearest.merge::<S>(layer);
            }
        }
        nearest
    }

    /// For each of a tile's rows of blocks, how many layers its blocks hold, the Z-buffer's among them.
    pub fn in_each_row(&self, tile: &Tile) -> [usize; BLOCKS_ACROSS] {
        std::array::from_fn(|row| {
            let blocks = row * BLOCKS_ACROSS..(row + 1) * BLOCKS_ACROSS;
            let opaque = tile.used_blocks[blocks.clone()].iter().filter(|&&is_used| is_used).count();
            let stacks = if self.is_empty() { &[] } else { &self.stacks[blocks] };
            opaque + stacks.iter().map(|stack| stack.sole_ids.len()).sum::<usize>()
        })
    }

    /// Adds the fragments of triangles that lie in front of what the tile holds. Returns the
    /// same measure of work as [`Tile::draw`].
    pub fn draw(&mut self, tile: &Tile, triangles: &[ScreenTriangles]) -> usize {
        self.draw_any(tile, triangles)
    }

    pub(crate) fn draw_any(&mut self, tile: &Tile, triangles: &[impl Scanned]) -> usize {
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.draw_with::<_, _, N>(simd, tile, triangles)))
    }

    #[inline(always)]
    fn draw_with<S: Simd, T: Scanned, const N: usize>(
        &mut self,
        _: S,
        tile: &Tile,
        triangles: &[T],
    ) -> usize {
        let blocks = &tile.planes.as_chunks::<N>().0[..BLOCKS];
        let is_used = tile.is_used;
        T::scan(
            tile.origin,
            &tile.rays,
            triangles,
            #[inline(always)]
            |mut hit: Hit<S, N>| {
                for (sample, plane) in blocks[hit.block].iter().enumerate().take(if is_used { N } else { 0 })
                {
                    hit.covered[sample] &= plane.is_hidden_by(hit.depth[sample], hit.id.into());
                }
                self.add(hit.block, hit.covered, hit.depth, [hit.id.into(); N], Some(hit.id));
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
        sole_triangle: Option<i32>,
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
        stack.sole_ids.push(sole_triangle.filter(|_| bits == [u16::MAX; N]));
        self.len += 1;
    }

    /// Orders the stacks that are too deep to blend as they are. Call it before gathering them for a
    /// [`Blender`](crate::Blender).
    pub fn sort(&mut self, tile: &Tile) {
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.sort_with::<_, N>(simd)));
    }

    #[inline(always)]
    fn sort_with<S: Simd, const N: usize>(&mut self, _: S) {
        for stack in &mut self.stacks {
            if stack.sole_ids.len() > deepest_unsorted(N) {
                self.sorter.sort::<S, N>(&mut stack.planes);
                stack.sole_ids.clear();
                for planes in stack.planes.as_chunks::<N>().0 {
                    stack.sole_ids.push(sole_id::<S, N>(planes));
                }
            }
        }
    }
}
