//! From samples to fragments: each triangle in a pixel once, packed densely, group by group.

use std::ops::Range;

use rastrum_math::{Floats, Ints, LANES, Mask, Packet, Real, Simd, dispatch, prefetch_all};

use crate::grid::{MAX_SAMPLES, with_sample_count};
use crate::{BLOCKS, Layers, NOTHING, Plane, Tile};

/// Fragments are gathered until there are this many packets, so that their colours stay in the cache.
const ROUND: usize = 4096;

/// From this many pixels on, shading a few lanes in vain is cheaper than packing the others.
const MOST_OF_A_BLOCK: u32 = 7;

/// Triangles that are shaded alike: a run of IDs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// A small number that tells it from the other groups.
    pub index: usize,
    /// Its triangles.
    pub ids: Range<i32>,
}

/// Sixteen fragments of one group.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    /// One triangle over a whole block, though some pixels may not want it.
    Block { block: u16, id: i32 },
    /// Any others: a place in [`Fragments::mixed`].
    Mixed(u32),
}

/// Sixteen fragments, one by one. Spare lanes repeat a fragment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mixed {
    /// Each fragment's triangle.
    pub ids: Packet<i32>,
    /// Each fragment's pixel, as `16 · block + lane`.
    pub pixels: Packet<i32>,
}

/// The way back from a packet of fragments to a block's samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub packet: u32,
    /// The lane of the packet where the piece starts; none, if each pixel kept its own lane.
    pub start: Option<u8>,
    /// The pixels of the block.
    pub pixels: u16,
    /// Of those, the ones where each sample is covered.
    pub covered: [u16; MAX_SAMPLES],
    pub layer: u32,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    group: usize,
    packets: Vec<u32>,
    /// The packet that is being filled, and its place among the mixed ones.
    open: (u32, usize),
    /// Its number of fragments; 16 if there is none.
    filled: u16,
}

/// The fragments of some of a tile's blocks.
#[derive(Clone, Debug, Default)]
pub struct Fragments {
    /// Each packet's queue and content.
    pub(crate) packets: Vec<(u32, Content)>,
    pub(crate) mixed: Vec<Mixed>,
    pub(crate) pieces: Vec<Piece>,
    /// Where the pieces of each block start, and where the last block's end.
    starts: Vec<u32>,
    first_block: usize,
    queues: Vec<Queue>,
    queues_in_use: usize,
    /// For each group: 1 + its queue, or 0.
    queue_of_group: Vec<u32>,
}

impl Fragments {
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
        for queue in &self.queues[..self.queues_in_use] {
            self.queue_of_group[queue.group] = 0;
        }
        (self.queues_in_use, self.first_block) = (0, first_block);
        self.packets.clear();
        self.mixed.clear();
        self.pieces.clear();
        self.starts.clear();
        self.starts.push(0);
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => {
            self.gather_blocks::<_, N>(simd, tile, layers, with_opaque, &group_of)
        }));
        for (&(queue, _), packet) in self.packets.iter().zip(0..) {
            self.queues[queue as usize].packets.push(packet);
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
        for (block, opaque) in
            tile.planes.as_chunks::<N>().0[..BLOCKS].iter().enumerate().skip(self.first_block)
        {
            prefetch_all(layers.block((block + 1) % BLOCKS));
            let stack = layers.block(block).as_chunks::<N>().0;
            for layer in 0..stack.len() + usize::from(with_opaque && tile.is_used) {
                self.gather_layer::<S, N>(block, layer as u32, stack.get(layer).unwrap_or(opaque), group_of);
            }
            self.starts.push(self.pieces.len() as u32);
            // Rounds end with a row of blocks, which is the unit that is written out.
            if self.packets.len() >= ROUND && (block + 1).is_multiple_of(crate::grid::BLOCKS_ACROSS) {
                break;
            }
        }
    }

    #[inline(always)]
    fn gather_layer<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        layer: u32,
        planes: &[Plane; N],
        group_of: &impl Fn(i32) -> Group,
    ) {
        let (first, mut is_uniform) = (planes[0].ids[0], Mask::<S>::from(true));
        for plane in planes {
            is_uniform = is_uniform & plane.ids.load::<S>().equals(first);
        }
        if is_uniform.all() {
            if first != NOTHING {
                let (queue, packet) = (self.queue_of(group_of(first).index), self.packets.len() as u32);
                self.packets.push((queue, Content::Block { block: block as u16, id: first }));
                self.pieces.push(Piece {
                    packet,
                    start: None,
                    pixels: u16::MAX,
                    covered: [u16::MAX; MAX_SAMPLES],
                    layer,
                });
            }
            return;
        }
        let mut waiting = [0; N];
        for (waiting, plane) in waiting.iter_mut().zip(planes) {
            *waiting = plane.ids.load::<S>().less(NOTHING).bits();
        }
        // Each pass takes one triangle per pixel: the one at the first sample that is still waiting.
        while waiting.iter().fold(0, |any, bits| any | bits) != 0 {
            let mut ids = planes[N - 1].ids.load::<S>();
            for sample in (0..N - 1).rev() {
                ids = Ints::select(Mask::from_bits(waiting[sample]), planes[sample].ids.load(), ids);
            }
            let (mut covered, mut pixels) = ([0; MAX_SAMPLES], 0);
            for sample in 0..N {
                covered[sample] = waiting[sample] & planes[sample].ids.load::<S>().equals(ids).bits();
                waiting[sample] &= !covered[sample];
                pixels |= covered[sample];
            }
            let stored = ids.store();
            while pixels != 0 {
                let id = stored[pixels.trailing_zeros() as usize % LANES];
                let (group, mut members) = (group_of(id), pixels & ids.equals(id).bits());
                let is_one_triangle = members.count_ones() >= MOST_OF_A_BLOCK && members == pixels;
                if !is_one_triangle {
                    members |= pixels & (ids.at_least(group.ids.start) & ids.less(group.ids.end)).bits();
                }
                pixels &= !members;
                self.enqueue(
                    group.index,
                    block,
                    ids,
                    Piece { packet: 0, start: None, pixels: members, covered, layer },
                );
            }
        }
    }

    #[inline(always)]
    fn queue_of(&mut self, group: usize) -> u32 {
        match self.queue_of_group.get(group) {
            Some(&queue) if queue > 0 => queue - 1,
            _ => self.open_queue(group) as u32,
        }
    }

    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, group: usize, block: usize, ids: Ints<S>, mut piece: Piece) {
        let (owner, lanes, first_pixel) =
            (self.queue_of(group), Ints::<S>::lane_numbers(), (block * LANES) as i32);
        let id = ids.store()[piece.pixels.trailing_zeros() as usize % LANES];
        if piece.pixels.count_ones() >= MOST_OF_A_BLOCK && piece.pixels & !ids.equals(id).bits() == 0 {
            piece.packet = self.packets.len() as u32;
            self.packets.push((owner, Content::Block { block: block as u16, id }));
            return self.pieces.push(piece);
        }
        if piece.pixels == u16::MAX {
            piece.packet = self.packets.len() as u32;
            self.packets.push((owner, Content::Mixed(self.mixed.len() as u32)));
            self.mixed.push(Mixed { ids: ids.store(), pixels: (lanes + first_pixel).store() });
            return self.pieces.push(piece);
        }
        let (queue, mut waiting) = (&mut self.queues[owner as usize], piece.pixels);
        while waiting != 0 {
            if usize::from(queue.filled) == LANES {
                let lane = waiting.trailing_zeros() as usize % LANES;
                let (ids, pixels) =
                    (Ints::<S>::from(ids.store()[lane]), Ints::<S>::from(first_pixel + lane as i32));
                (queue.open, queue.filled) = ((self.packets.len() as u32, self.mixed.len()), 0);
                self.packets.push((owner, Content::Mixed(self.mixed.len() as u32)));
                self.mixed.push(Mixed { ids: ids.store(), pixels: pixels.store() });
            }
            let start = queue.filled;
            (piece.packet, piece.start) = (queue.open.0, Some(start as u8));
            let end = (start + waiting.count_ones() as u16).min(LANES as u16);
            let places = Mask::from_bits(((1_u32 << end) - (1 << start)) as u16);
            let sources = lanes.compress(Mask::from_bits(waiting)).expand(places);
            let moved = Floats::lookup(&Floats::from_bits(ids).store().0, sources).to_bits();
            let packet = &mut self.mixed[queue.open.1];
            packet.ids = Ints::select(places, moved, packet.ids.load()).store();
            packet.pixels = Ints::select(places, sources + first_pixel, packet.pixels.load()).store();
            // If the packet is full, its last lane tells which pixels got in.
            piece.pixels = waiting;
            if u32::from(end - start) < waiting.count_ones() {
                piece.pixels &= ((2_u32 << sources.store()[LANES - 1]) - 1) as u16;
            }
            waiting &= !piece.pixels;
            queue.filled = end;
            self.pieces.push(piece);
        }
    }

    #[inline(never)]
    fn open_queue(&mut self, group: usize) -> usize {
        let index = self.queues_in_use;
        self.queues_in_use += 1;
        self.queues.resize_with(self.queues.len().max(index + 1), Queue::default);
        self.queue_of_group.resize(self.queue_of_group.len().max(group + 1), 0);
        self.queue_of_group[group] = index as u32 + 1;
        let queue = &mut self.queues[index];
        (queue.group, queue.filled) = (group, LANES as u16);
        queue.packets.clear();
        index
    }

    /// Each group that has fragments, with the numbers of its packets.
    pub fn groups(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.queues[..self.queues_in_use].iter().map(|queue| (queue.group, queue.packets.as_slice()))
    }

    /// The number of packets in all groups.
    pub fn packet_count(&self) -> usize {
        self.packets.len()
    }

    /// The triangle of each of a packet's fragments.
    pub fn ids(&self, packet: usize) -> Packet<i32> {
        match self.packets[packet].1 {
            Content::Block { id, .. } => Packet::splat(id),
            Content::Mixed(place) => self.mixed[place as usize].ids,
        }
    }

    /// A block's pieces, nearest layer first.
    #[inline(always)]
    pub(crate) fn pieces_of(&self, block: usize) -> &[Piece] {
        let index = block - self.first_block;
        &self.pieces[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

impl Piece {
    /// For each of its pixels, the lane of the packet that holds the fragment.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self) -> Ints<S> {
        match self.start {
            Some(start) => (Ints::lane_numbers() + i32::from(start)).expand(Mask::from_bits(self.pixels)),
            None => Ints::lane_numbers(),
        }
    }

    /// The pixels at which it covers a sample.
    #[inline(always)]
    pub fn covers<S: Simd>(&self, sample: usize) -> Mask<S> {
        Mask::from_bits(self.covered[sample] & self.pixels)
    }
}
