//! A tile's fragments: each triangle in a pixel once, packed densely, group by group.

use std::ops::Range;

use rastrum_math::Packet;

use crate::packets::{Content, FragmentPacket, Mixed, Piece};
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
    pub(crate) queues: Queues,
    pub(crate) mixed: Vec<Mixed>,
    pub(crate) pieces: Vec<Piece>,
    /// For each block of the tile that was gathered, where its pieces start; then where the last one's end.
    pub(crate) starts: Vec<u32>,
}

impl PackedFragments {
    /// Each group that has fragments, with its packets. This is the order of shading.
    pub fn groups(&self) -> impl Iterator<Item = (usize, &[FragmentPacket])> {
        self.queues.in_use().iter().map(|queue| (queue.group, queue.packets.as_slice()))
    }

    /// The number of packets in all groups.
    pub fn packet_count(&self) -> usize {
        self.queues.in_use().last().map_or(0, |last| last.first_place as usize + last.packets.len())
    }

    /// The triangle of each of a packet's fragments.
    pub fn ids(&self, packet: FragmentPacket) -> Packet<i32> {
        match packet.0 {
            Content::Block { id, .. } => Packet::splat(id),
            Content::Mixed(place) => self.mixed[place as usize].ids,
        }
    }

    /// A block's pieces, layer by layer.
    #[inline(always)]
    pub(crate) fn pieces_of(&self, block: usize) -> &[Piece] {
        &self.pieces[self.starts[block] as usize..self.starts[block + 1] as usize]
    }
}
