//! Fragments that cannot go straight into the Z-buffer, since they may let others show through.

use rastrum_math::{Floats, Ints, LANES, Mask, Packet, Real, Simd, dispatch, prefetch_all};

use crate::grid::{MAX_SAMPLES, with_sample_count};
use crate::scan::{Hit, scan};
use crate::{BLOCKS, NOTHING, Plane, ScreenTriangles, Tile};

const MIDDLE_LANE: usize = 5;

/// Every fragment of a tile that its Z-buffer does not hide: a stack of layers for each block.
#[derive(Clone, Debug)]
pub struct Layers {
    stacks: Vec<Stack>,
    len: usize,
    /// Room for sorting.
    keys: Vec<i32>,
    order: Vec<i64>,
    spare: Vec<Plane>,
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
        Self {
            stacks: vec![Stack::default(); BLOCKS],
            len: 0,
            keys: Vec::new(),
            order: Vec::new(),
            spare: Vec::new(),
        }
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
        let (blocks, is_used) = (&tile.planes.as_chunks::<N>().0[..BLOCKS], tile.is_used);
        scan(
            tile.origin,
            triangles,
            #[inline(always)]
            |mut hit: Hit<S, N>| {
                for (sample, plane) in blocks[hit.block].iter().enumerate().take(if is_used { N } else { 0 })
                {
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

    /// Whole layers are sorted first, by one depth each. That leaves the insertion sort of the
    /// lanes only the places where surfaces cross.
    #[inline(always)]
    fn sort_with<S: Simd, const N: usize>(&mut self, _: S) {
        self.order.clear();
        for block in 0..BLOCKS {
            prefetch_all(self.block((block + 1) % BLOCKS));
            let stack = &mut self.stacks[block];
            if stack.planes.len() <= N {
                continue;
            }
            let layers = stack.planes.as_chunks::<N>().0;
            // The block before mostly has the same surfaces in the same order.
            let depth = |layer: &i64| layers[*layer as u32 as usize][0].depth[MIDDLE_LANE];
            if self.order.len() != layers.len() || !self.order.iter().map(depth).is_sorted_by(|a, b| a >= b) {
                self.keys.clear();
                self.keys.extend(layers.iter().zip(0..).map(|(layer, number)| {
                    // It is halved so that differences fit, and its low bits make it unique among the first 32.
                    let bits = layer[0].depth[MIDDLE_LANE].to_bits().cast_signed();
                    ((bits ^ ((bits >> 31) & i32::MAX)) >> 1) & !31 | !number & 31
                }));
                order_by_keys::<S>(&self.keys, &mut self.order);
            }
            self.spare.resize(stack.planes.len(), Plane::EMPTY);
            let sorted = self.spare.as_chunks_mut::<N>().0;
            for sample in 0..N {
                let mut behind = Plane { depth: Packet::splat(f32::INFINITY), ids: Packet::splat(NOTHING) };
                for (place, &layer) in self.order.iter().enumerate() {
                    let plane = &layers[layer as u32 as usize][sample];
                    let ids = plane.ids.load::<S>();
                    // An empty lane takes the depth before it, and so never has to move.
                    let depth = Floats::select(ids.less(NOTHING), plane.depth.load(), behind.depth.load());
                    let is_in_order = !behind.is_hidden_by(depth, ids).any();
                    behind = Plane { depth: depth.store(), ids: ids.store() };
                    sorted[place][sample] = behind;
                    if !is_in_order {
                        sink::<S, N>(&mut sorted[..=place], sample);
                        behind = sorted[place][sample];
                    }
                }
            }
            std::mem::swap(&mut stack.planes, &mut self.spare);
        }
    }
}

/// Moves each lane of the last layer forward to its place.
#[inline(always)]
fn sink<S: Simd, const N: usize>(layers: &mut [[Plane; N]], sample: usize) {
    for back in (1..layers.len()).rev() {
        let (first, second) = (layers[back - 1][sample], layers[back][sample]);
        let swap = first.is_hidden_by::<S>(second.depth.load(), second.ids.load());
        if !swap.any() {
            break;
        }
        layers[back - 1][sample].overwrite(swap, second.depth.load(), second.ids.load());
        layers[back][sample].overwrite(swap, first.depth.load(), first.ids.load());
    }
}

/// Lists the numbers of the keys, from the greatest key down, each in the low half of its entry.
#[inline(always)]
fn order_by_keys<S: Simd>(keys: &[i32], order: &mut Vec<i64>) {
    order.clear();
    if keys.len() > 2 * LANES {
        order.extend(keys.iter().zip(0..).map(|(&key, layer)| i64::from(!key) << 32 | layer));
        return order.sort_unstable();
    }
    // A few keys are placed by counting the greater ones, which takes no branches.
    order.resize(keys.len(), 0);
    for (chunk, first) in keys.chunks(LANES).zip([0, LANES]) {
        let (mut own, mut places) = (Ints::<S>::from(0), Ints::<S>::from(0));
        for (&key, lane) in chunk.iter().zip(0..) {
            own = Ints::select(Ints::lane_numbers().equals(lane), key.into(), own);
        }
        for &key in keys {
            places = places - ((own - key) >> 31);
        }
        for (&place, layer) in places.store()[..chunk.len()].iter().zip(first as i64..) {
            order[place as usize] = layer;
        }
    }
}
