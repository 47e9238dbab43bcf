//! One queue of packets for each group that a tile shows.

use rastrum_math::LANES;

/// The packets of one group.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    pub group: usize,
    pub packets: Vec<u32>,
    /// The packet that is being filled.
    pub open_packet: u32,
    /// Its place among the mixed ones.
    pub open_place: usize,
    /// Its number of fragments; 16 if there is none.
    pub filled: u16,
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

    /// A group's queue, which is opened if there is none.
    #[inline(always)]
    pub fn of(&mut self, group: u32) -> &mut Queue {
        let index = match self.of_group.get(group as usize) {
            Some(&queue) if queue > 0 => queue as usize - 1,
            _ => self.open(group as usize),
        };
        &mut self.all[index]
    }

    #[inline(never)]
    fn open(&mut self, group: usize) -> usize {
        let index = self.in_use;
        self.in_use += 1;
        self.all.resize_with(self.all.len().max(index + 1), Queue::default);

        self.of_group.resize(self.of_group.len().max(group + 1), 0);
        self.of_group[group] = index as u32 + 1;

        let queue = &mut self.all[index];
        queue.group = group;
        queue.filled = LANES as u16;
        queue.packets.clear();
        index
    }
}
