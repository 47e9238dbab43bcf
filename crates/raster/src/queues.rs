//! One queue of packets for each group that a tile shows.

use rastrum_math::LANES;

use crate::packets::{Content, FragmentPacket};

/// The packets of one group.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    pub group: usize,
    pub packets: Vec<FragmentPacket>,
    /// The packets in the queues before it, once they are [numbered](Queues::number).
    pub first_place: u32,
    /// The packet that is being filled.
    pub open_packet: u32,
    /// Its place among the mixed ones.
    pub open_place: usize,
    /// Its number of fragments. Until there is one, the first packet stands in, and counts as full.
    pub filled: u8,
}

impl Queue {
    /// Adds a packet, and returns its number.
    #[inline(always)]
    pub fn push(&mut self, content: Content) -> u32 {
        self.packets.push(FragmentPacket(content));
        self.packets.len() as u32 - 1
    }
}

/// The queues, in the order in which their groups were met. Spare ones keep their memory.
#[derive(Clone, Debug, Default)]
pub struct Queues {
    all: Vec<Queue>,
    in_use: usize,
    /// For each group: 1 + its queue, or 0.
    of_group: Vec<u32>,
}

impl Queues {
    pub fn clear(&mut self) {
        for queue in &self.all[..self.in_use] {
            self.of_group[queue.group] = 0;
        }
        self.in_use = 0;
    }

    #[inline]
    pub fn in_use(&self) -> &[Queue] {
        &self.all[..self.in_use]
    }

    /// Counts the packets through all queues.
    pub fn number(&mut self) {
        let mut place = 0;
        for queue in &mut self.all[..self.in_use] {
            queue.first_place = place;
            place += queue.packets.len() as u32;
        }
    }

    /// A group's queue, with its number. It is opened if there is none.
    #[inline(always)]
    pub fn of(&mut self, group: usize) -> (u32, &mut Queue) {
        let index = match self.of_group.get(group) {
            Some(&queue) if queue > 0 => queue as usize - 1,
            _ => self.open(group),
        };
        (index as u32, &mut self.all[index])
    }

    #[cold]
    #[inline(never)]
    fn open(&mut self, group: usize) -> usize {
        let index = self.in_use;
        self.in_use += 1;
        self.all.resize_with(self.all.len().max(index + 1), Queue::default);

        self.of_group.resize(self.of_group.len().max(group + 1), 0);
        self.of_group[group] = index as u32 + 1;

        let queue = &mut self.all[index];
        queue.group = group;
        queue.open_packet = 0;
        queue.open_place = 0;
        queue.filled = LANES as u8;
        queue.packets.clear();
        index
    }
}
