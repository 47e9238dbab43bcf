//! Finding the samples that a triangle covers in a tile, block by block.

use std::hint::select_unpredictable;

use rastrum_math::{Floats, Ints, LANES, Mask, Simd, Vec2, set_bits};

use crate::cells::{Cells, block_in_cell};
use crate::curved::TileRays;
use crate::depths::Depths;
use crate::edges::Edges;
use crate::grid::{BLOCKS_ACROSS, PIXELS};
use crate::{BLOCKS, ScreenTriangles, TILE, block_origin};

/// One triangle in one block, at each of `N` samples.
pub struct Hit<S: Simd, const N: usize> {
    pub block: usize,
    pub id: i32,
    pub covered: [Mask<S>; N],
    /// Also where nothing is covered: the triangle's plane goes on.
    pub depth: [Floats<S>; N],
}

/// Packets of triangles that are set up, for either kind of lens.
pub trait Scanned: Sized {
    /// See [`scan`]. The `rays` are those of the tile.
    fn scan<S: Simd, const N: usize>(
        origin: [i32; 2],
        rays: &TileRays,
        triangles: &[Self],
        visit: impl FnMut(Hit<S, N>),
    ) -> usize;
}

impl Scanned for ScreenTriangles {
    #[inline(always)]
    fn scan<S: Simd, const N: usize>(
        origin: [i32; 2],
        _: &TileRays,
        triangles: &[Self],
        visit: impl FnMut(Hit<S, N>),
    ) -> usize {
        scan(origin, triangles, visit)
    }
}

/// Calls `visit` for each block of the tile at `origin` that a triangle may cover.
///
/// Returns the visits of triangles that span more than 2×2 blocks: the work that their number does not bound.
#[inline(always)]
pub fn scan<S: Simd, const N: usize>(
    origin: [i32; 2],
    triangles: &[ScreenTriangles],
    mut visit: impl FnMut(Hit<S, N>),
) -> usize {
    let mut large_visits = 0;
    let mut crossed = Cells::default();
    let last = BLOCKS_ACROSS as i32 - 1;
    for packet in triangles {
        // Each triangle's box, in pixels of the tile.
        let left = packet.min.x.load::<S>() - origin[0];
        let top = packet.min.y.load::<S>() - origin[1];
        let right = packet.max.x.load::<S>() - origin[0];
        let bottom = packet.max.y.load::<S>() - origin[1];
        let live = packet.live & (left.max(top).less(TILE as i32) & right.min(bottom).at_least(0)).bits();
        if live == 0 {
            continue;
        }

        // The same in blocks, a byte to each number.
        let left = (left >> 2).max(0);
        let top = (top >> 2).max(0);
        let width = (right >> 2).min(last) - left;
        let height = (bottom >> 2).min(last) - top;
        let boxes = (left | top << 8 | width << 16 | height << 24).store();

        let [a, b, c] = &packet.corners;
        let edges = [
            Edges::<N>::new::<S>(a, b, origin),
            Edges::new::<S>(b, c, origin),
            Edges::new::<S>(c, a, origin),
        ];
        let depths = Depths::<N>::new::<S>(packet, origin);
        let first_blocks = (top * BLOCKS_ACROSS as i32 + left).store();
        // Each triangle's numbers are broadcast from memory, which is cheaper than from a register.
        let (edges, depths, boxes, first_blocks) =
            std::hint::black_box((&edges, &depths, &boxes, &first_blocks));

        // One loop serves all small triangles, so that its end is mispredicted once, not for each.
        let is_short = (edges[0].is_short::<S>() & edges[1].is_short() & edges[2].is_short()).bits();
        let is_small = (width | height).less(2).bits() & is_short;
        let mut small_blocks =
            blocks_of_small_triangles(edges, live & is_small, [left, top], [width, height]);
        while small_blocks != 0 {
            let bit = small_blocks.trailing_zeros() as usize;
            small_blocks &= small_blocks - 1;
            let lane = bit % LANES;
            let corner = bit / LANES;
            let block = first_blocks[lane] as usize + corner / 2 * BLOCKS_ACROSS + corner % 2;
            visit(hit(packet, Test::Short(edges), depths, lane, block));
        }

        // The blocks that edges of the larger ones cross are listed first, for the same reason.
        for lane in set_bits(live & !is_small) {
            let [left, top, width, height] = boxes[lane].to_le_bytes().map(usize::from);
            // The box is walked in cells of 4×4 blocks, so that one test sorts out a cell's blocks.
            let mut across = 0;
            let mut down = 0;
            while down <= height {
                // One bit for each of the cell's blocks that is in the box: its columns, then its rows.
                let in_box = [0x1111, 0x3333, 0x7777, 0xffff][(width - across).min(3)]
                    & u16::MAX >> (12 - 4 * (height - down).min(3));
                let [touched, filled] = test_cell::<S, N>(edges, lane, [left + across, top + down]);
                let first = (top + down) * BLOCKS_ACROSS + left + across;

                large_visits += (in_box & touched).count_ones() as usize;
                crossed.push(lane, first, in_box & touched & !filled);
                for bit in set_bits(in_box & filled) {
                    visit(hit(packet, Test::None, depths, lane, block_in_cell(first, bit)));
                }

                let ends_row = across + 4 > width;
                across = select_unpredictable(ends_row, 0, across + 4);
                down += 4 * usize::from(ends_row);
            }
        }
        if live & !is_short == 0 {
            for (lane, block) in crossed.drain() {
                visit(hit(packet, Test::Short(edges), depths, lane, block));
            }
        } else {
            for (lane, block) in crossed.drain() {
                visit(hit(packet, Test::Long(edges), depths, lane, block));
            }
        }
    }
    large_visits
}

/// Of the 4×4 blocks from a column and row on, those that a triangle may touch, and those that it fills.
#[inline(always)]
fn test_cell<S: Simd, const N: usize>(
    edges: &[Edges<N>; 3],
    lane: usize,
    [column, row]: [usize; 2],
) -> [u16; 2] {
    let x = (PIXELS[0][0].0.load::<S>() + column as i32) << 2;
    let y = (PIXELS[1][0].0.load::<S>() + row as i32) << 2;
    let mut touched = Mask::from(true);
    let mut filled = Mask::from(true);
    for edge in edges {
        let value = edge.at(lane, x, y);
        let [any, all] = &edge.block_thresholds;
        touched &= value.greater(any[lane]);
        filled &= value.greater(all[lane]);
    }
    [touched.bits(), filled.bits()]
}

/// For the `chosen` triangles, whose boxes are at most 2×2 blocks, those blocks that each may cover:
/// 16 bits for their top left ones, then 16 each for the top right, bottom left and bottom right.
#[inline(always)]
fn blocks_of_small_triangles<S: Simd, const N: usize>(
    edges: &[Edges<N>; 3],
    chosen: u16,
    [left, top]: [Ints<S>; 2],
    [width, height]: [Ints<S>; 2],
) -> u64 {
    if chosen == 0 {
        return 0;
    }
    let (is_wide, is_tall) = (width.greater(0), height.greater(0));
    let mut touched = [Mask::from(true), is_wide, is_tall, is_wide & is_tall];
    for edge in edges {
        let (per_x, per_y) = (edge.a.load::<S>() << 2, edge.b.load::<S>() << 2);
        let first = per_x * left + per_y * top;
        let values = [first, first + per_x, first + per_y, first + per_x + per_y];
        for (touched, value) in touched.iter_mut().zip(values) {
            *touched &= value.greater(edge.block_thresholds[0].load());
        }
    }
    let mut blocks = 0;
    for (corner, touched) in touched.into_iter().enumerate() {
        blocks |= u64::from(touched.bits() & chosen) << (corner * LANES);
    }
    blocks
}

/// What a block's samples are tested against.
#[derive(Clone, Copy)]
enum Test<'a, const N: usize> {
    /// The triangle fills the block.
    None,
    Short(&'a [Edges<N>; 3]),
    Long(&'a [Edges<N>; 3]),
}

#[inline(always)]
fn hit<S: Simd, const N: usize>(
    packet: &ScreenTriangles,
    test: Test<N>,
    depths: &Depths<N>,
    lane: usize,
    block: usize,
) -> Hit<S, N> {
    let block = block % BLOCKS;
    let x = &PIXELS[0][block % BLOCKS_ACROSS];
    let y = &PIXELS[1][block / BLOCKS_ACROSS];
    let mut covered = [Mask::from(true); N];
    let edges = match test {
        Test::None => &[][..],
        Test::Short(edges) | Test::Long(edges) => edges,
    };
    for edge in edges {
        let value = match test {
            Test::Short(_) => edge.short_at(lane, pixels_in_halves::<S>(block)),
            _ => edge.at(lane, x.0.load(), y.0.load()),
        };
        for (covered, threshold) in covered.iter_mut().zip(&edge.thresholds) {
            *covered &= value.greater(threshold[lane]);
        }
    }

    let depth = depths.at(packet, lane, Vec2::new(x.1.load(), y.1.load()));
    Hit { block, id: packet.ids[lane], covered, depth }
}

/// Each pixel of a block, with its column in the low half and its row in the high one.
#[inline(always)]
fn pixels_in_halves<S: Simd>(block: usize) -> Ints<S> {
    let [left, top] = block_origin(block);
    let lanes = Ints::<S>::lane_numbers();
    (lanes & 3 | (lanes >> 2) << 16) + (left | top << 16) as i32
}
