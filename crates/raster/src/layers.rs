//! Fragments that cannot go straight into the Z-buffer, since they may let others show through.

use rastrum_math::{Floats, Ints, Mask, Real, Simd, dispatch};

use crate::grid::{MAX_SAMPLES, with_sample_count};
use crate::scan::{Hit, scan};
use crate::{BLOCKS, NOTHING, Plane, ScreenTriangles, Tile};

const KEPT_NETWORKS: usize = 256;

/// Every fragment of a tile that its Z-buffer does not hide: a stack of layers for each block.
#[derive(Clone, Debug)]
pub struct Layers {
    stacks: Vec<Stack>,
    len: usize,
    /// Sorting networks by the number of layers.
    networks: Vec<Vec<(u32, u32)>>,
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
        Self { stacks: vec![Stack::default(); BLOCKS], len: 0, networks: Vec::new() }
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

    /// Adds the fragments of triangles that lie in front of what the tile holds.
    pub fn draw(&mut self, tile: &Tile, triangles: &[ScreenTriangles]) {
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.draw_with::<_, N>(simd, tile, triangles)));
    }

    #[inline(always)]
    fn draw_with<S: Simd, const N: usize>(&mut self, _: S, tile: &Tile, triangles: &[ScreenTriangles]) {
        let blocks = &tile.planes.as_chunks::<N>().0[..BLOCKS];
        scan(
            tile.origin,
            triangles,
            #[inline(always)]
            |mut hit: Hit<S, N>| {
                for (sample, plane) in blocks[hit.block].iter().enumerate() {
                    hit.covered[sample] = hit.covered[sample] & plane.is_hidden_by(hit.depth[sample], hit.id);
                }
                self.add(hit.block, hit.covered, hit.depth, [hit.id; N]);
            },
        );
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
        let (mut bits, mut any, mut clashes) = ([0; N], 0, 0);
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
        // Empty lanes keep the plane's depth, so that sorting moves a layer as a whole where it can.
        for sample in 0..N {
            let ids = Ints::select(covered[sample], ids[sample], NOTHING.into());
            let depth = depth[sample].max(f32::MIN);
            stack.planes.push(Plane { depth: depth.store(), ids: ids.store() });
            stack.taken[sample] = bits[sample];
        }
        self.len += 1;
    }

    /// Orders the fragments at every sample from near to far.
    pub fn sort(&mut self, tile: &Tile) {
        self.networks.resize(KEPT_NETWORKS + 1, Vec::new());
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => self.sort_with::<_, N>(simd)));
    }

    /// Batcher's merge exchange: its comparisons are the same for any data, so lanes sort side by side.
    #[inline(always)]
    fn sort_with<S: Simd, const N: usize>(&mut self, _: S) {
        for stack in &mut self.stacks {
            let layers = stack.planes.as_chunks_mut::<N>().0;
            // Networks for small stacks are kept, and all deeper stacks share the last slot.
            let network = &mut self.networks[layers.len().min(KEPT_NETWORKS)];
            if layers.len() >= KEPT_NETWORKS || (network.is_empty() && layers.len() > 1) {
                merge_exchange(layers.len(), network);
            }
            for &(front, back) in &*network {
                for sample in 0..N {
                    let (first, second) = (&layers[front as usize][sample], &layers[back as usize][sample]);
                    let (first_depth, first_ids) = (first.depth.load::<S>(), first.ids.load::<S>());
                    let (second_depth, second_ids) = (second.depth.load::<S>(), second.ids.load::<S>());
                    let swap = Ints::select(
                        first.is_hidden_by(second_depth, second_ids),
                        first_ids ^ second_ids,
                        0.into(),
                    );
                    let nearer = Plane {
                        depth: first_depth.max(second_depth).store(),
                        ids: (first_ids ^ swap).store(),
                    };
                    let further = Plane {
                        depth: first_depth.min(second_depth).store(),
                        ids: (second_ids ^ swap).store(),
                    };
                    (layers[front as usize][sample], layers[back as usize][sample]) = (nearer, further);
                }
            }
        }
    }
}

/// The pairs that a sorting network for `len` items compares, in order.
fn merge_exchange(len: usize, pairs: &mut Vec<(u32, u32)>) {
    pairs.clear();
    let top = len.next_power_of_two() / 2;
    let halvings =
        |from: usize| std::iter::successors(Some(from), |bit| Some(bit / 2)).take_while(|&bit| bit > 0);
    for bit in halvings(top) {
        let merges = halvings(top).take_while(|&span| span > bit).map(|span| (span - bit, bit));
        for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
            let firsts = (0..len - distance).filter(|index| index & bit == wanted);
            pairs.extend(firsts.map(|index| (index as u32, (index + distance) as u32)));
        }
    }
}
