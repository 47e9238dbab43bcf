//! Lists of the blocks that triangles may cover.
//!
//! A loop over one triangle's blocks ends where no predictor expects it. So the blocks of many triangles are
//! listed without a branch, and one loop visits them all.

use arrayvec::ArrayVec;
use rastrum_math::{Ints, LANES, Mask, Simd};

use crate::edges::Edges;
use crate::grid::{BLOCKS, BLOCKS_ACROSS, PIXELS};

/// The packets of triangles that are listed together.
pub const PACKETS: usize = 4;

/// The side of a cell, in blocks. One test sorts out a cell's 16 blocks.
pub const CELL: i32 = 4;

/// A cell for each triangle, and the whole packet that is written after the last visit.
const ROOM: usize = PACKETS * LANES * LANES + LANES;

/// One triangle in one block. From low to high, its bytes are the column of the block's first pixel, the
/// triangle's number, that pixel's row, and the block's number.
#[derive(Clone, Copy)]
pub struct BlockVisit(i32);

impl BlockVisit {
    const NEXT_TRIANGLE: i32 = 1 << 8;
    const NEXT_COLUMN: i32 = 4 | 1 << 24;
    const NEXT_ROW: i32 = 4 << 16 | (BLOCKS_ACROSS as i32) << 24;

    /// The visits of some triangles to the blocks in some columns and rows.
    #[inline(always)]
    fn at<S: Simd>(triangle: Ints<S>, [column, row]: [Ints<S>; 2]) -> Ints<S> {
        triangle * Self::NEXT_TRIANGLE + column * Self::NEXT_COLUMN + row * Self::NEXT_ROW
    }

    /// The triangle's packet and lane.
    #[inline(always)]
    pub fn triangle(self) -> (usize, usize) {
        let number = usize::from(self.0.to_le_bytes()[1]);
        (number / LANES, number % LANES)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        usize::from(self.0.to_le_bytes()[3])
    }

    /// Each pixel of the block, with its column in the low half and its row in the high one.
    #[inline(always)]
    pub fn pixels<S: Simd>(self) -> Ints<S> {
        let lanes = Ints::<S>::lane_numbers();
        Ints::from(self.0) & 0x00ff_00ff | (lanes & 3 | (lanes >> 2) << 16)
    }
}

/// A list of visits. It is large, and so starts without being cleared.
pub struct Visits(ArrayVec<i32, ROOM>);

impl Visits {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether a triangle that covers the whole tile would still fit.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.0.remaining_capacity() >= BLOCKS + LANES
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = BlockVisit> {
        self.0.iter().map(|&visit| BlockVisit(visit))
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Lists the `chosen` triangles of a packet, whose boxes span at most `SIDE` blocks each way. A lane is a triangle.
    /// Returns the visits of those that are `counted`.
    #[inline(always)]
    pub fn add_small<S: Simd, const N: usize, const SIDE: i32>(
        &mut self,
        packet: usize,
        edges: &[Edges<N>; 3],
        boxes: &Boxes<Ints<S>>,
        chosen: Mask<S>,
        counted: u16,
    ) -> usize {
        let first = BlockVisit::at(Ints::lane_numbers() + (packet * LANES) as i32, [boxes.left, boxes.top]);

        // For each edge, how far inside it the block reaches, and the steps of that from block to block.
        let mut walks = [[Ints::<S>::from(0); 3]; 3];
        for (walk, edge) in walks.iter_mut().zip(edges) {
            let per_column = edge.a.load::<S>() << 2;
            let per_row = edge.b.load::<S>() << 2;
            let reach = per_column * boxes.left + per_row * boxes.top - edge.block_thresholds[0].load();
            *walk = [reach, per_column, per_row];
        }

        let mut count = 0;
        for row in 0..SIDE {
            for column in 0..SIDE {
                // A sign is set for whatever the block lies outside of.
                let mut signs = (boxes.more_columns - column) | (boxes.more_rows - row);
                for [reach, per_column, per_row] in walks {
                    signs |= reach + per_row * row + per_column * column;
                }
                let visits = first + (column * BlockVisit::NEXT_COLUMN + row * BlockVisit::NEXT_ROW);
                let touches = chosen & signs.at_least(0);
                visits.append_to(touches, &mut self.0);
                count += (touches.bits() & counted).count_ones() as usize;
            }
        }
        count
    }
}

/// Triangles' boxes, in blocks of the tile.
pub struct Boxes<T> {
    pub left: T,
    pub top: T,
    /// Besides the first.
    pub more_columns: T,
    pub more_rows: T,
}

/// Lists one triangle of any size, cell by cell. A lane is a block.
#[inline(always)]
pub fn add_large<S: Simd, const N: usize>(
    triangle: usize,
    edges: &[Edges<N>; 3],
    Boxes { left, top, more_columns, more_rows }: Boxes<i32>,
    filled: &mut Visits,
    crossed: &mut Visits,
) {
    let lane = triangle % LANES;
    let mut across = 0;
    let mut down = 0;
    while down <= more_rows {
        let columns = PIXELS[0][0].0.load::<S>() + (left + across);
        let rows = PIXELS[1][0].0.load::<S>() + (top + down);
        let mut is_touched = ((left + more_columns - columns) | (top + more_rows - rows)).at_least(0);
        let mut is_filled = is_touched;
        for edge in edges {
            let value = edge.at(lane, columns << 2, rows << 2);
            let [any, all] = &edge.block_thresholds;
            is_touched &= value.at_least(any[lane]);
            is_filled &= value.at_least(all[lane]);
        }

        let visits = BlockVisit::at((triangle as i32).into(), [columns, rows]);
        visits.append_to(is_filled, &mut filled.0);
        visits.append_to(is_touched ^ is_filled, &mut crossed.0);

        // One loop for both directions has only one end to mispredict.
        let ends_row = across + CELL > more_columns;
        across = std::hint::select_unpredictable(ends_row, 0, across + CELL);
        down += CELL * i32::from(ends_row);
    }
}
