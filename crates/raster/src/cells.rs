//! A list of the blocks that 16 triangles touch, written and read without a branch that depends on them.

use std::hint::select_unpredictable;

use rastrum_math::LANES;

use crate::grid::BLOCKS_ACROSS;

/// Each of 16 triangles has at most 16 cells.
const MOST_CELLS: usize = LANES * 16;

/// One more is read past the last.
const ROOM: usize = MOST_CELLS + 1;

/// Some of the 4×4 blocks from `first` on, for the triangle in `lane`.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Cell {
    blocks: u16,
    lane: u8,
    first: u8,
}

pub struct Cells {
    cells: [Cell; ROOM],
    len: usize,
    block_count: usize,
}

impl Default for Cells {
    #[inline(always)]
    fn default() -> Self {
        Self { cells: [Cell::default(); ROOM], len: 0, block_count: 0 }
    }
}

impl Cells {
    /// Adds a cell. One that has no blocks is overwritten by the next.
    #[inline(always)]
    pub fn push(&mut self, lane: usize, first: usize, blocks: u16) {
        self.cells[self.len] = Cell { blocks, lane: lane as u8, first: first as u8 };
        self.len += usize::from(blocks != 0);
        self.block_count += blocks.count_ones() as usize;
    }

    /// Empties the list, and gives each block with the lane of its triangle.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, usize)> {
        self.len = 0;
        let cells = &self.cells;
        let mut place = 0;
        let mut waiting = cells[0].blocks;
        (0..std::mem::take(&mut self.block_count)).map(move |_| {
            let Cell { lane, first, .. } = cells[place % MOST_CELLS];
            let bit = waiting.trailing_zeros() as usize;

            let rest = waiting & waiting.wrapping_sub(1);
            waiting = select_unpredictable(rest == 0, cells[place % MOST_CELLS + 1].blocks, rest);
            place += usize::from(rest == 0);
            (usize::from(lane) % LANES, block_in_cell(first.into(), bit))
        })
    }
}

/// The block that a bit stands for, in the cell whose top left block is `first`.
#[inline(always)]
pub fn block_in_cell(first: usize, bit: usize) -> usize {
    first + bit / 4 * BLOCKS_ACROSS + bit % 4
}
