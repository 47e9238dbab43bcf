//! Finding the samples that a triangle covers in a tile, block by block.

use rastrum_math::{Floats, Ints, LANES, Mask, Packet, Simd, Vec2, set_bits};

use crate::edges::Edges;
use crate::grid::{BLOCKS_ACROSS, PIXELS};
use crate::{BLOCKS, Samples, ScreenTriangles, TILE};

/// One triangle in one block, at each of `N` samples.
pub struct Hit<S: Simd, const N: usize> {
    pub block: usize,
    pub id: Ints<S>,
    pub covered: [Mask<S>; N],
    /// Also where nothing is covered: the triangle's plane goes on.
    pub depth: [Floats<S>; N],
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
        let anchor = (packet.anchor.load::<S>()
            - Vec2::new(origin[0] as f32 + 0.5, origin[1] as f32 + 0.5).broadcast())
        .store();
        let first_blocks = (top * BLOCKS_ACROSS as i32 + left).store();
        // Each triangle's numbers are broadcast from memory, which is cheaper than from a register.
        let (edges, anchor, boxes, first_blocks) =
            std::hint::black_box((&edges, &anchor, &boxes, &first_blocks));

        // One loop serves all small triangles, so that its end is mispredicted once, not for each.
        let is_small = (width | height).less(2).bits();
        let mut small_blocks =
            blocks_of_small_triangles(edges, live & is_small, [left, top], [width, height]);
        while small_blocks != 0 {
            let bit = small_blocks.trailing_zeros() as usize;
            small_blocks &= small_blocks - 1;
            let lane = bit % LANES;
            let corner = bit / LANES;
            let block = first_blocks[lane] as usize + corner / 2 * BLOCKS_ACROSS + corner % 2;
            visit(hit(packet, Some(edges), anchor, lane, block));
        }

        for lane in set_bits(live & !is_small) {
            let [left, top, width, height] = boxes[lane].to_le_bytes().map(usize::from);
            // The box is walked in cells of 4×4 blocks, so that one test picks a cell's blocks.
            let mut across = 0;
            let mut down = 0;
            loop {
                let cell_x = left + across;
                let cell_y = top + down;
                // One bit for each of the cell's blocks that is in the box: its columns, then its rows.
                let mut blocks = [0x1111, 0x3333, 0x7777, 0xffff][(width - across).min(3)]
                    & u16::MAX >> (12 - 4 * (height - down).min(3));
                let first = cell_y * BLOCKS_ACROSS + cell_x;

                let x = (PIXELS[0][0].0.load::<S>() + cell_x as i32) << 2;
                let y = (PIXELS[1][0].0.load::<S>() + cell_y as i32) << 2;
                let mut touched = Mask::from(true);
                let mut filled = Mask::from(true);
                for edge in edges {
                    let value = edge.at(lane, x, y);
                    let [any, all] = &edge.block_thresholds;
                    touched &= value.greater(any[lane]);
                    filled &= value.greater(all[lane]);
                }

                blocks &= touched.bits();
                large_visits += blocks.count_ones() as usize;
                let filled = blocks & filled.bits();
                blocks &= !filled;
                for bit in set_bits(filled) {
                    visit(hit(packet, None, anchor, lane, first + bit / 4 * BLOCKS_ACROSS + bit % 4));
                }
                for bit in set_bits(blocks) {
                    visit(hit(packet, Some(edges), anchor, lane, first + bit / 4 * BLOCKS_ACROSS + bit % 4));
                }

                across += 4;
                if across > width {
                    across = 0;
                    down += 4;
                    if down > height {
                        break;
                    }
                }
            }
        }
    }
    large_visits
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

/// A block that the triangle fills needs no edges.
#[inline(always)]
fn hit<S: Simd, const N: usize>(
    packet: &ScreenTriangles,
    edges: Option<&[Edges<N>; 3]>,
    anchor: &Vec2<Packet>,
    lane: usize,
    block: usize,
) -> Hit<S, N> {
    let block = block % BLOCKS;
    let x = &PIXELS[0][block % BLOCKS_ACROSS];
    let y = &PIXELS[1][block / BLOCKS_ACROSS];
    let slope = packet.depth_slope.lane(lane);
    let column = x.0.load::<S>();
    let row = y.0.load::<S>();

    let center = (x.1.load::<S>() - anchor.x[lane]) * slope.x
        + (y.1.load::<S>() - anchor.y[lane]) * slope.y
        + packet.anchor_depth[lane];
    let mut covered = [Mask::from(true); N];
    let mut depth = [center; N];

    for edge in edges.map_or(&[][..], |edges| edges) {
        let value = edge.at(lane, column, row);
        for (covered, threshold) in covered.iter_mut().zip(&edge.thresholds) {
            *covered &= value.greater(threshold[lane]);
        }
    }

    for (sample, &[right, down]) in Samples::of_count(N).positions().iter().enumerate() {
        if [right, down] != [128, 128] {
            depth[sample] =
                center + slope.dot(Vec2::new((right - 128) as f32, (down - 128) as f32).scaled(1.0 / 256.0));
        }
    }
    Hit { block, id: packet.ids[lane].into(), covered, depth }
}
