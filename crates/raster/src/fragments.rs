//! A tile's fragments: each triangle in a pixel once, packed densely, group by group.

use std::ops::Range;

use rastrum_math::Packet;

use crate::packets::{Content, Mixed, Piece};
use crate::queues::Queues;

/// Triangles that are shaded alike: a run of IDs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// A small number that tells it from the other groups.
    pub index: usize,
    /// Its triangles.
    pub ids: Range<i32>,
}

/// The fragments of some of a tile's blocks.
#[derive(Clone, Debug, Default)]
pub struct PackedFragments {
    /// Each packet's group and content.
    pub(crate) packets: Vec<(u32, Content)>,
    pub(crate) mixed: Vec<Mixed>,
    pub(crate) pieces: Vec<Piece>,
    /// Where the pieces of each block start, and where the last block's end.
    pub(crate) starts: Vec<u32>,
    pub(crate) first_block: usize,
    pub(crate) queues: Queues,
}

impl PackedFragments {
    /// Empties it, for the blocks from `first_block` on.
    pub(crate) fn restart(&mut self, first_block: usize) {
        self.first_block = first_block;
        self.queues.clear();
        self.packets.clear();
        self.mixed.clear();
        self.pieces.clear();
        self.starts.clear();
        self.starts.push(0);
    }

    /// Each group that has fragments, with the numbers of its packets.
    pub fn groups(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.queues.in_use().iter().map(|queue| (queue.group, queue.packets.as_slice()))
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

    /// A block's pieces, layer by layer.
    #[inline(always)]
    pub(crate) fn pieces_of(&self, block: usize) -> &[Piece] {
        let index = block - self.first_block;
        &self.pieces[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}
