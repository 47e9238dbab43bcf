//! Finding the samples that a triangle covers in a tile, block by block.

use rastrum_math::{Floats, Ints, Mask, Simd, Vec2, set_bits};

use crate::grid::{BLOCKS_ACROSS, SUBPIXEL_BITS};
use crate::{Samples, ScreenTriangles, TILE};

/// One triangle in one block, at each of `N` samples.
pub struct Hit<S: Simd, const N: usize> {
    pub block: usize,
    pub id: Ints<S>,
    pub covered: [Mask<S>; N],
    /// Also where nothing is covered: the triangle's plane goes on.
    pub depth: [Floats<S>; N],
}

/// A pixel (x, y) of the tile has sample `s` inside the edge if `a·x + b·y > threshold[s]`.
#[derive(Clone, Copy)]
struct Edge<const N: usize> {
    a: i32,
    b: i32,
    threshold: [i32; N],
}

impl<const N: usize> Edge<N> {
    /// The ends are in sub-pixels from the tile's corner.
    #[inline(always)]
    fn new(from: Vec2<i32>, to: Vec2<i32>) -> Self {
        let (a, b) = (from.y - to.y, to.x - from.x);
        // A sample exactly on the edge is inside if that is a left edge (a > 0) or a top one.
        let owns_its_samples = (i64::from(a) << 32) + i64::from(b) > 0;
        let at_corner = i64::from(owns_its_samples)
            - 1
            - i64::from(a) * i64::from(from.x)
            - i64::from(b) * i64::from(from.y);
        // Further away than this, an edge has the whole tile on one side.
        let at_corner = at_corner.clamp(-(1 << 38), 1 << 38);
        let mut threshold = [0; N];
        for (threshold, [x, y]) in threshold.iter_mut().zip(Samples::of_count(N).positions()) {
            // Whole pixels step the function by multiples of 256, so its low bits never matter.
            let value =
                (at_corner + i64::from(a) * i64::from(*x) + i64::from(b) * i64::from(*y)) >> SUBPIXEL_BITS;
            *threshold = !(value as i32);
        }
        Self { a, b, threshold }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        x * self.a + y * self.b
    }

    /// Whether the blocks whose first pixels are at (x, y) may have a sample inside.
    #[inline(always)]
    fn touches<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Mask<S> {
        let lowest = self.threshold.into_iter().min().unwrap_or_default();
        self.at(x, y).greater(lowest - 3 * (self.a.max(0) + self.b.max(0)))
    }
}

/// Calls `visit` for each block of the tile at `origin` that a triangle may cover.
#[inline(always)]
pub fn scan<S: Simd, const N: usize>(
    origin: [i32; 2],
    triangles: &[ScreenTriangles],
    mut visit: impl FnMut(Hit<S, N>),
) {
    let (lane_x, lane_y) = (Ints::<S>::lane_numbers() & 3, Ints::<S>::lane_numbers() >> 2);
    let last = BLOCKS_ACROSS as i32 - 1;
    for packet in triangles {
        let (left, top) = (packet.min.x.load::<S>() - origin[0], packet.min.y.load::<S>() - origin[1]);
        let (right, bottom) = (packet.max.x.load::<S>() - origin[0], packet.max.y.load::<S>() - origin[1]);
        let live = packet.live & (left.max(top).less(TILE as i32) & right.min(bottom).at_least(0)).bits();
        if live == 0 {
            continue;
        }
        let (left, top) = ((left >> 2).max(0).store(), (top >> 2).max(0).store());
        let (right, bottom) = ((right >> 2).min(last).store(), (bottom >> 2).min(last).store());
        for lane in set_bits(live) {
            let [a, b, c] = packet.corners.each_ref().map(|corner| {
                Vec2::new(
                    corner.x[lane] - (origin[0] << SUBPIXEL_BITS),
                    corner.y[lane] - (origin[1] << SUBPIXEL_BITS),
                )
            });
            let edges = [Edge::<N>::new(a, b), Edge::new(b, c), Edge::new(c, a)];
            let anchor = packet.anchor.lane(lane) - Vec2::new(origin[0] as f32 + 0.5, origin[1] as f32 + 0.5);
            let (slope, anchor_depth) = (packet.depth_slope.lane(lane), packet.anchor_depth[lane]);
            let (left, top, right, bottom) = (left[lane], top[lane], right[lane], bottom[lane]);
            let is_small = (right - left) | (bottom - top) < 2;

            // The box is walked in cells of 4×4 blocks, so that one test picks a cell's blocks.
            let (mut cell_x, mut cell_y) = (left, top);
            loop {
                let mut blocks = first_blocks(right - cell_x + 1, bottom - cell_y + 1);
                if !is_small {
                    let (x, y) = ((lane_x + cell_x) << 2, (lane_y + cell_y) << 2);
                    blocks &=
                        (edges[0].touches(x, y) & edges[1].touches(x, y) & edges[2].touches(x, y)).bits();
                }
                for bit in set_bits(blocks) {
                    let (block_x, block_y) = (cell_x + bit as i32 % 4, cell_y + bit as i32 / 4);
                    let (x, y) = (lane_x + 4 * block_x, lane_y + 4 * block_y);
                    let values = [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)];
                    let center = (x.to_float() - anchor.x) * slope.x
                        + (y.to_float() - anchor.y) * slope.y
                        + anchor_depth;
                    let (mut covered, mut depth) = ([Mask::from(false); N], [center; N]);
                    for (sample, &[across, down]) in Samples::of_count(N).positions().iter().enumerate() {
                        covered[sample] = values[0].greater(edges[0].threshold[sample])
                            & values[1].greater(edges[1].threshold[sample])
                            & values[2].greater(edges[2].threshold[sample]);
                        if [across, down] != [128, 128] {
                            let offset =
                                Vec2::new((across - 128) as f32, (down - 128) as f32).scaled(1.0 / 256.0);
                            depth[sample] = center + slope.dot(offset);
                        }
                    }
                    let block = (block_y as usize * BLOCKS_ACROSS + block_x as usize) % crate::BLOCKS;
                    visit(Hit { block, id: packet.ids[lane].into(), covered, depth });
                }
                cell_x += 4;
                if cell_x > right {
                    (cell_x, cell_y) = (left, cell_y + 4);
                    if cell_y > bottom {
                        break;
                    }
                }
            }
        }
    }
}

/// The bits of a cell's first columns and rows.
#[inline(always)]
fn first_blocks(columns: i32, rows: i32) -> u16 {
    ((((1_u32 << columns.min(4)) - 1) * 0x1111) & ((1 << (4 * rows.min(4))) - 1)) as u16
}
