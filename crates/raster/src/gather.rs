//! From samples to packets of fragments. A set of a block's pixels is 16 bits, one for each lane.

use std::hint::select_unpredictable;
use std::ops::Range;

use rastrum_math::{Ints, LANES, Mask, Simd, dispatch};

use crate::grid::{BLOCKS_ACROSS, MAX_SAMPLES, with_sample_count};
use crate::packets::{Content, Mixed, Piece};
use crate::plane::sole_id;
use crate::snapped::permuted;
use crate::{BLOCKS, Group, Layers, NOTHING, PackedFragments, Plane, Tile};

/// Fragments are gathered until there are this many pieces, so that their colours stay in the cache.
const ROUND: usize = 4096;

/// From this many pixels on, shading a few lanes in vain is cheaper than packing the others.
const MOST_OF_A_BLOCK: u32 = 7;

const ALL_PIXELS: u16 = u16::MAX;

impl PackedFragments {
    /// Gathers fragments from `first_block` on, and returns the blocks that it got through.
    ///
    /// A block's `layers` come first, then what the Z-buffer holds if `with_opaque` is set.
    pub fn gather(
        &mut self,
        tile: &Tile,
        layers: &Layers,
        with_opaque: bool,
        first_block: usize,
        group_of: impl Fn(i32) -> Group + Copy,
    ) -> Range<usize> {
        self.gather_within(tile, layers, with_opaque, first_block..BLOCKS, group_of)
    }

    /// The same among some of the `blocks` alone.
    pub fn gather_within(
        &mut self,
        tile: &Tile,
        layers: &Layers,
        with_opaque: bool,
        blocks: Range<usize>,
        group_of: impl Fn(i32) -> Group + Copy,
    ) -> Range<usize> {
        self.queues.clear();
        self.mixed.clear();
        self.pieces.clear();
        self.starts.resize(BLOCKS + 1, 0);

        let end = with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => {
            self.gather_blocks::<_, N>(simd, tile, layers, with_opaque, blocks.clone(), group_of)
        }));

        self.queues.number();
        // With one queue, the places are already right.
        if let queues @ [_, _, ..] = self.queues.in_use() {
            for piece in &mut self.pieces {
                let first = queues[piece.queue as usize].first_place;
                piece.place += first;
                piece.spill += first;
            }
        }
        blocks.start..end
    }

    /// Returns the block after the last.
    #[inline(always)]
    fn gather_blocks<S: Simd, const N: usize>(
        &mut self,
        _: S,
        tile: &Tile,
        layers: &Layers,
        with_opaque: bool,
        wanted: Range<usize>,
        group_of: impl Fn(i32) -> Group,
    ) -> usize {
        let blocks = &tile.planes.as_chunks::<N>().0[..BLOCKS];
        let used_blocks = &tile.used_blocks[..BLOCKS];
        let with_layers = !layers.is_empty();
        let mut groups = Groups { of: group_of, last: Group { index: 0, ids: 0..0 } };
        let end = wanted.end.min(BLOCKS);
        self.starts[wanted.start] = 0;
        for block in wanted.start..end {
            let mut layer = 0;
            if with_layers {
                for (planes, sole_id) in
                    layers.block(block).as_chunks::<N>().0.iter().zip(layers.sole_ids(block))
                {
                    self.gather_layer::<S, N>(block, layer, planes, *sole_id, &mut groups);
                    layer += 1;
                }
            }
            if with_opaque && used_blocks[block] {
                let opaque = &blocks[block];
                self.gather_layer::<S, N>(block, layer, opaque, sole_id::<S, N>(opaque), &mut groups);
            }
            self.starts[block + 1] = self.pieces.len() as u32;

            // Rounds end with a row of blocks, which is the unit that is written out.
            if self.pieces.len() >= ROUND && (block + 1).is_multiple_of(BLOCKS_ACROSS) {
                return block + 1;
            }
        }
        end
    }

    /// `sole_id` is the ID at every sample, if that is known to be the same.
    #[inline(always)]
    fn gather_layer<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        layer: u32,
        planes: &[Plane; N],
        sole_id: Option<i32>,
        groups: &mut Groups<impl Fn(i32) -> Group>,
    ) {
        // Most blocks show one triangle, or none.
        if let Some(id) = sole_id {
            if id != NOTHING {
                let covered = [ALL_PIXELS; MAX_SAMPLES];
                let whole = Piece { pixels: ALL_PIXELS, covered, layer, is_whole: true, ..Piece::default() };
                self.push_in_place((groups.of)(id).index, Content::Block { block: block as u16, id }, whole);
            }
            return;
        }

        // For each sample, the pixels whose triangle has no fragment yet.
        let mut waiting = [0; N];
        for (waiting, plane) in waiting.iter_mut().zip(planes) {
            *waiting = plane.ids.load::<S>().less(NOTHING).bits();
        }

        // Each pass takes one triangle per pixel, with all the samples that it covers there.
        while waiting.iter().fold(0, |any, bits| any | bits) != 0 {
            let ids = first_waiting::<S, N>(planes, &waiting);

            let mut piece = Piece { layer, ..Piece::default() };
            for sample in 0..N {
                let covered = waiting[sample] & planes[sample].ids.load::<S>().equals(ids).bits();
                waiting[sample] &= !covered;
                piece.covered[sample] = covered;
                piece.pixels |= covered;
            }

            self.enqueue_by_group::<S, N>(block, ids, piece, groups);
        }
    }

    /// Hands each of a piece's pixels to the group of its triangle.
    #[inline(always)]
    fn enqueue_by_group<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        ids: Ints<S>,
        piece: Piece,
        groups: &mut Groups<impl Fn(i32) -> Group>,
    ) {
        let stored = ids.store();
        let mut waiting = piece.pixels;
        while waiting != 0 {
            let mut pixels = waiting & groups.are_in_last(ids);
            if pixels == 0 {
                groups.last = (groups.of)(stored[first_lane(waiting)]);
                pixels = waiting & groups.are_in_last(ids);
            }
            waiting &= !pixels;

            let id = stored[first_lane(pixels)];
            let sole_triangle = (pixels & !ids.equals(id).bits() == 0).then_some(id);
            let is_whole = piece.covered[..N].iter().fold(pixels, |all, covered| all & covered) == ALL_PIXELS;
            self.enqueue(groups.last.index, block, ids, sole_triangle, Piece { pixels, is_whole, ..piece });
        }
    }

    /// Puts pixels of one group into packets, in the cheapest of three ways.
    #[inline(always)]
    fn enqueue<S: Simd>(
        &mut self,
        group: usize,
        block: usize,
        ids: Ints<S>,
        sole_triangle: Option<i32>,
        piece: Piece,
    ) {
        let pixels = Ints::<S>::lane_numbers() + (block * LANES) as i32;

        if piece.pixels.count_ones() < MOST_OF_A_BLOCK {
            self.pack(group, ids, pixels, piece);
        } else if let Some(id) = sole_triangle {
            // One triangle has most of the block.
            self.push_in_place(group, Content::Block { block: block as u16, id }, piece);
        } else if piece.pixels == ALL_PIXELS {
            // Several have all of it.
            self.push_in_place(group, Content::Mixed(self.mixed.len() as u32), piece);
            self.mixed.push(Mixed { ids: ids.store(), pixels: pixels.store() });
        } else {
            self.pack(group, ids, pixels, piece);
        }
    }

    /// Gives a piece a packet of its own, in which each pixel keeps its lane.
    #[inline(always)]
    fn push_in_place(&mut self, group: usize, content: Content, piece: Piece) {
        let (number, queue) = self.queues.of(group);
        let place = queue.push(content);
        self.pieces.push(Piece { place, spill: place, queue: number, ..piece });
    }

    /// Moves a piece's pixels into the free lanes of a queue's open packet, and the rest into a new one.
    ///
    /// No predictor could tell whether there is a rest. So the new packet is always made, and dropped if there is none.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, group: usize, ids: Ints<S>, pixels: Ints<S>, piece: Piece) {
        let (number, queue) = self.queues.of(group);
        let start = queue.filled;
        let count = piece.pixels.count_ones() as u8;
        let spills = start + count > LANES as u8;

        // The fragments go from lane `start` on, and round. Spare lanes repeat the last, so they are safe to shade.
        let lanes = Ints::<S>::lane_numbers();
        let ranks = ((lanes - i32::from(start)) & (LANES as i32 - 1)).min(i32::from(count) - 1);
        let sources = permuted(lanes.compress(Mask::from_bits(piece.pixels)), ranks);
        let [ids, pixels] = [permuted(ids, sources), permuted(pixels, sources)];

        let new_place = self.mixed.len();
        self.mixed.push(Mixed { ids: ids.store(), pixels: pixels.store() });
        let new_packet = queue.push(Content::Mixed(new_place as u32));

        // A queue that has no open packet yet has no free lane, so its stand-in stays as it is.
        let is_free = lanes.at_least(i32::from(start));
        let open = &mut self.mixed[queue.open_place];
        open.ids = Ints::select(is_free, ids, open.ids.load()).store();
        open.pixels = Ints::select(is_free, pixels, open.pixels.load()).store();

        let place = queue.open_packet;
        self.mixed.truncate(new_place + usize::from(spills));
        queue.packets.truncate(new_packet as usize + usize::from(spills));
        queue.open_packet = select_unpredictable(spills, new_packet, queue.open_packet);
        queue.open_place = select_unpredictable(spills, new_place, queue.open_place);
        queue.filled = start + count - u8::from(spills) * LANES as u8;
        self.pieces.push(Piece {
            place,
            spill: queue.open_packet,
            queue: number,
            start: Some(start),
            ..piece
        });
    }
}

/// Finds the groups of triangles. Neighbouring blocks mostly show the same.
struct Groups<F> {
    of: F,
    last: Group,
}

impl<F> Groups<F> {
    #[inline(always)]
    fn are_in_last<S: Simd>(&self, ids: Ints<S>) -> u16 {
        (ids.at_least(self.last.ids.start) & ids.less(self.last.ids.end)).bits()
    }
}

#[inline(always)]
fn first_lane(pixels: u16) -> usize {
    pixels.trailing_zeros() as usize % LANES
}

/// In each pixel, the triangle at the first sample that is still waiting.
#[inline(always)]
fn first_waiting<S: Simd, const N: usize>(planes: &[Plane; N], waiting: &[u16; N]) -> Ints<S> {
    let mut ids = planes[N - 1].ids.load::<S>();
    for sample in (0..N - 1).rev() {
        ids = Ints::select(Mask::from_bits(waiting[sample]), planes[sample].ids.load(), ids);
    }
    ids
}
