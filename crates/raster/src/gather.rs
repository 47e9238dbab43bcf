//! From samples to packets of fragments. A set of a block's pixels is 16 bits, one for each lane.

use std::ops::Range;

use rastrum_math::{Ints, LANES, Mask, Simd, dispatch};

use crate::grid::{BLOCKS_ACROSS, MAX_SAMPLES, with_sample_count};
use crate::packets::{Content, Mixed, Piece};
use crate::plane::sole_id;
use crate::snapped::permuted;
use crate::{BLOCKS, Group, Layers, NOTHING, PackedFragments, Plane, Tile};

/// Fragments are gathered until there are this many packets, so that their colours stay in the cache.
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
        group_of: impl Fn(i32) -> Group,
    ) -> Range<usize> {
        self.restart(first_block);

        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => {
            self.gather_blocks::<_, N>(simd, tile, layers, with_opaque, &group_of)
        }));

        for (&(group, _), packet) in self.packets.iter().zip(0..) {
            self.queues.of(group).packets.push(packet);
        }
        first_block..first_block + self.starts.len() - 1
    }

    #[inline(always)]
    fn gather_blocks<S: Simd, const N: usize>(
        &mut self,
        _: S,
        tile: &Tile,
        layers: &Layers,
        with_opaque: bool,
        group_of: &impl Fn(i32) -> Group,
    ) {
        let blocks = &tile.planes.as_chunks::<N>().0[..BLOCKS];
        let used_blocks = &tile.used_blocks[..BLOCKS];
        let with_layers = !layers.is_empty();
        for (block, opaque) in blocks.iter().enumerate().skip(self.first_block) {
            let mut layer = 0;
            if with_layers {
                for (planes, sole_id) in
                    layers.block(block).as_chunks::<N>().0.iter().zip(layers.sole_ids(block))
                {
                    self.gather_layer::<S, N>(block, layer, planes, *sole_id, group_of);
                    layer += 1;
                }
            }
            if with_opaque && used_blocks[block] {
                self.gather_layer::<S, N>(block, layer, opaque, sole_id::<S, N>(opaque), group_of);
            }
            self.starts.push(self.pieces.len() as u32);

            // Rounds end with a row of blocks, which is the unit that is written out.
            if self.packets.len() >= ROUND && (block + 1).is_multiple_of(BLOCKS_ACROSS) {
                break;
            }
        }
    }

    /// `sole_id` is the ID at every sample, if that is known to be the same.
    #[inline(always)]
    fn gather_layer<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        layer: u32,
        planes: &[Plane; N],
        sole_id: Option<i32>,
        group_of: &impl Fn(i32) -> Group,
    ) {
        // Most blocks show one triangle, or none.
        if let Some(id) = sole_id {
            if id != NOTHING {
                let covered = [ALL_PIXELS; MAX_SAMPLES];
                let whole = Piece { packet: 0, start: None, pixels: ALL_PIXELS, covered, layer };
                self.push_in_place(
                    group_of(id).index as u32,
                    Content::Block { block: block as u16, id },
                    whole,
                );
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

            let mut piece = Piece { packet: 0, start: None, pixels: 0, covered: [0; MAX_SAMPLES], layer };
            for sample in 0..N {
                let covered = waiting[sample] & planes[sample].ids.load::<S>().equals(ids).bits();
                waiting[sample] &= !covered;
                piece.covered[sample] = covered;
                piece.pixels |= covered;
            }

            self.enqueue_by_group(block, ids, piece, group_of);
        }
    }

    /// Hands each of a piece's pixels to the group of its triangle.
    #[inline(always)]
    fn enqueue_by_group<S: Simd>(
        &mut self,
        block: usize,
        ids: Ints<S>,
        piece: Piece,
        group_of: &impl Fn(i32) -> Group,
    ) {
        let stored = ids.store();
        let mut pixels = piece.pixels;
        while pixels != 0 {
            let id = stored[first_lane(pixels)];
            let group = group_of(id);

            let of_triangle = pixels & ids.equals(id).bits();
            let of_group = pixels & (ids.at_least(group.ids.start) & ids.less(group.ids.end)).bits();

            pixels &= !of_group;
            let sole_triangle = (of_triangle == of_group).then_some(id);
            self.enqueue(group.index as u32, block, ids, sole_triangle, Piece { pixels: of_group, ..piece });
        }
    }

    /// Puts pixels of one group into packets, in the cheapest of three ways.
    #[inline(always)]
    fn enqueue<S: Simd>(
        &mut self,
        group: u32,
        block: usize,
        ids: Ints<S>,
        sole_triangle: Option<i32>,
        piece: Piece,
    ) {
        let first_pixel = (block * LANES) as i32;

        if let Some(id) = sole_triangle.filter(|_| piece.pixels.count_ones() >= MOST_OF_A_BLOCK) {
            // One triangle has most of the block.
            self.push_in_place(group, Content::Block { block: block as u16, id }, piece);
        } else if piece.pixels == ALL_PIXELS {
            // Several have all of it.
            self.push_in_place(group, Content::Mixed(self.mixed.len() as u32), piece);
            let pixels = Ints::<S>::lane_numbers() + first_pixel;
            self.mixed.push(Mixed { ids: ids.store(), pixels: pixels.store() });
        } else {
            self.pack(group, first_pixel, ids, piece);
        }
    }

    /// Gives a piece a packet of its own, in which each pixel keeps its lane.
    #[inline(always)]
    fn push_in_place(&mut self, group: u32, content: Content, piece: Piece) {
        let packet = self.packets.len() as u32;
        self.packets.push((group, content));
        self.pieces.push(Piece { packet, ..piece });
    }

    /// Moves a piece's pixels into the free lanes of a queue's open packet, and the rest into a new one.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, group: u32, first_pixel: i32, ids: Ints<S>, piece: Piece) {
        let queue = self.queues.of(group);
        let mut waiting = piece.pixels;
        while waiting != 0 {
            if usize::from(queue.filled) == LANES {
                queue.open_packet = self.packets.len() as u32;
                queue.open_place = self.mixed.len();
                queue.filled = 0;

                // A new packet starts as 16 copies of a real fragment, so spare lanes are safe to shade.
                let lane = first_lane(waiting);
                let id = Ints::<S>::from(ids.store()[lane]);
                let pixel = Ints::<S>::from(first_pixel + lane as i32);
                self.packets.push((group, Content::Mixed(self.mixed.len() as u32)));
                self.mixed.push(Mixed { ids: id.store(), pixels: pixel.store() });
            }

            let start = queue.filled;
            let end = (start + waiting.count_ones() as u16).min(LANES as u16);
            let pixels = fill_lanes(&mut self.mixed[queue.open_place], start..end, waiting, first_pixel, ids);

            waiting &= !pixels;
            queue.filled = end;
            self.pieces.push(Piece { packet: queue.open_packet, start: Some(start as u8), pixels, ..piece });
        }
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

/// Fills some lanes of a packet with the first of the waiting pixels. Returns those that got in.
#[inline(always)]
fn fill_lanes<S: Simd>(
    packet: &mut Mixed,
    lanes: Range<u16>,
    waiting: u16,
    first_pixel: i32,
    ids: Ints<S>,
) -> u16 {
    let places = Mask::from_bits(((1_u32 << lanes.end) - (1 << lanes.start)) as u16);
    // For each of those lanes, the lane of the block that goes there.
    let sources = Ints::<S>::lane_numbers().compress(Mask::from_bits(waiting)).expand(places);

    packet.ids = Ints::select(places, permuted(ids, sources), packet.ids.load()).store();
    packet.pixels = Ints::select(places, sources + first_pixel, packet.pixels.load()).store();

    if u32::from(lanes.end - lanes.start) >= waiting.count_ones() {
        return waiting;
    }
    // The packet is full, so its last lane holds the last pixel that got in.
    waiting & ((2_u32 << sources.store()[LANES - 1]) - 1) as u16
}
