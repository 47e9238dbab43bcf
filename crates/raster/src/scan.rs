//! Finding the samples that a triangle covers in a tile, block by block.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd, Vec2, set_bits};

use crate::grid::{BLOCKS_ACROSS, PIXELS, SUBPIXEL_BITS};
use crate::{BLOCKS, Samples, ScreenTriangles, TILE};

/// One triangle in one block, at each of `N` samples.
pub struct Hit<S: Simd, const N: usize> {
    pub block: usize,
    pub id: Ints<S>,
    pub covered: [Mask<S>; N],
    /// Also where nothing is covered: the triangle's plane goes on.
    pub depth: [Floats<S>; N],
}

/// One edge of each of 16 triangles. A pixel (x, y) of the tile has its sample `s` inside the
/// edge if `a·x + b·y > thresholds[s]`.
struct Edges<const N: usize> {
    a: Packet<i32>,
    b: Packet<i32>,
    thresholds: [Packet<i32>; N],
    /// The same for any sample, and for all samples, of the block whose first pixel is (x, y).
    block_thresholds: [Packet<i32>; 2],
}

impl<const N: usize> Edges<N> {
    /// The edge function at a sample needs 48 bits, but whole pixels step it by multiples of 256,
    /// so its low eight never matter. The products are taken in parts, to drop those exactly.
    #[inline(always)]
    fn new<S: Simd>(from: &Vec2<Packet<i32>>, to: &Vec2<Packet<i32>>, origin: [i32; 2]) -> Self {
        let (a, b) = (from.y.load::<S>() - to.y.load(), to.x.load::<S>() - from.x.load());
        let (x, y) = (
            (origin[0] << SUBPIXEL_BITS) - from.x.load::<S>(),
            (origin[1] << SUBPIXEL_BITS) - from.y.load::<S>(),
        );
        let (high, low) = ([a >> SUBPIXEL_BITS, b >> SUBPIXEL_BITS], [a & 255, b & 255]);
        let whole =
            a * (x >> SUBPIXEL_BITS) + b * (y >> SUBPIXEL_BITS) + high[0] * (x & 255) + high[1] * (y & 255);
        // That wraps only for an edge so far away that the whole tile is on one side of it.
        const FAR: f32 = 1.5 * (1 << 30) as f32;
        let estimate = (a.to_float() * x.to_float() + b.to_float() * y.to_float()) * (1.0 / 256.0);
        let whole = Ints::select(estimate.abs().less(FAR), whole, estimate.clamp(-FAR, FAR).to_int());
        // A sample exactly on the edge is inside only if that is a left edge (a > 0) or a top one.
        let owns_its_samples = Ints::select(a.equals(0), b, a).greater(0);
        let fraction =
            low[0] * (x & 255) + low[1] * (y & 255) - Ints::select(owns_its_samples, 0.into(), 1.into());

        let (mut thresholds, mut lowest, mut highest) =
            ([Packet::splat(0); N], Ints::from(i32::MAX), Ints::from(i32::MIN));
        for (threshold, &[right, down]) in thresholds.iter_mut().zip(Samples::of_count(N).positions()) {
            let value = whole
                + high[0] * right
                + high[1] * down
                + ((fraction + low[0] * right + low[1] * down) >> SUBPIXEL_BITS);
            (*threshold, lowest, highest) =
                ((value ^ -1).store(), lowest.min(value ^ -1), highest.max(value ^ -1));
        }
        Self {
            a: a.store(),
            b: b.store(),
            thresholds,
            block_thresholds: [
                (lowest - (a.max(0) + b.max(0)) * 3).store(),
                (highest - (a.min(0) + b.min(0)) * 3).store(),
            ],
        }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, lane: usize, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        x * self.a[lane] + y * self.b[lane]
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
    let last = BLOCKS_ACROSS as i32 - 1;
    for packet in triangles {
        let (left, top) = (packet.min.x.load::<S>() - origin[0], packet.min.y.load::<S>() - origin[1]);
        let (right, bottom) = (packet.max.x.load::<S>() - origin[0], packet.max.y.load::<S>() - origin[1]);
        let live = packet.live & (left.max(top).less(TILE as i32) & right.min(bottom).at_least(0)).bits();
        if live == 0 {
            continue;
        }
        let (left, top) = ((left >> 2).max(0), (top >> 2).max(0));
        let (width, height) = ((right >> 2).min(last) - left, (bottom >> 2).min(last) - top);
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
        // Each triangle's numbers are broadcast from memory, which is cheaper than from a register.
        let (edges, anchor, boxes) = std::hint::black_box((&edges, &anchor, &boxes));

        for lane in set_bits(live) {
            let [left, top, width, height] = boxes[lane].to_le_bytes().map(usize::from);
            // The box is walked in cells of 4×4 blocks, so that one test picks a cell's blocks.
            let (mut across, mut down) = (0, 0);
            loop {
                let (cell_x, cell_y) = (left + across, top + down);
                let mut blocks = [0x1111, 0x3333, 0x7777, 0xffff][(width - across).min(3)]
                    & u16::MAX >> (12 - 4 * (height - down).min(3));
                let first = cell_y * BLOCKS_ACROSS + cell_x;
                if width | height > 1 {
                    let (x, y) = (
                        (PIXELS[0][0].0.load::<S>() + cell_x as i32) << 2,
                        (PIXELS[1][0].0.load::<S>() + cell_y as i32) << 2,
                    );
                    let (mut touched, mut filled) = (Mask::from(true), Mask::from(true));
                    for edge in edges {
                        let (value, [any, all]) = (edge.at(lane, x, y), &edge.block_thresholds);
                        (touched, filled) =
                            (touched & value.greater(any[lane]), filled & value.greater(all[lane]));
                    }
                    large_visits += (blocks & touched.bits()).count_ones() as usize;
                    let filled = blocks & filled.bits();
                    blocks &= touched.bits() & !filled;
                    for bit in set_bits(filled) {
                        visit(hit(packet, None, anchor, lane, first + bit / 4 * BLOCKS_ACROSS + bit % 4));
                    }
                }
                for bit in set_bits(blocks) {
                    visit(hit(packet, Some(edges), anchor, lane, first + bit / 4 * BLOCKS_ACROSS + bit % 4));
                }
                across += 4;
                if across > width {
                    (across, down) = (0, down + 4);
                    if down > height {
                        break;
                    }
                }
            }
        }
    }
    large_visits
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
    let (x, y) = (&PIXELS[0][block % BLOCKS_ACROSS], &PIXELS[1][block / BLOCKS_ACROSS]);
    let (slope, column, row) = (packet.depth_slope.lane(lane), x.0.load::<S>(), y.0.load::<S>());
    let center = (x.1.load::<S>() - anchor.x[lane]) * slope.x
        + (y.1.load::<S>() - anchor.y[lane]) * slope.y
        + packet.anchor_depth[lane];
    let (mut covered, mut depth) = ([Mask::from(true); N], [center; N]);
    for edge in edges.map_or(&[][..], |edges| edges) {
        let value = edge.at(lane, column, row);
        for (covered, threshold) in covered.iter_mut().zip(&edge.thresholds) {
            *covered = *covered & value.greater(threshold[lane]);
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
