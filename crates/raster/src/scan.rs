//! Finding the samples that a triangle covers in a tile, block by block.

use arrayvec::ArrayVec;
use rastrum_math::{Floats, Ints, LANES, Mask, Packet, Simd, Vec2};

use crate::curved::TileRays;
use crate::depths::Depths;
use crate::edges::Edges;
use crate::grid::BLOCKS_ACROSS;
use crate::visits::{BlockVisit, Boxes, CELL, PACKETS, Visits, add_large};
use crate::{ScreenTriangles, TILE};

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

/// Sixteen triangles, measured from a tile's first pixel.
struct Local<const N: usize> {
    edges: [Edges<N>; 3],
    depths: Depths<N>,
    ids: Packet<i32>,
    /// Their [`Boxes`], a byte to each number.
    boxes: Packet<i32>,
}

impl<const N: usize> Local<N> {
    #[inline(always)]
    fn new<S: Simd, const WITHIN_TILE: bool>(
        origin: [i32; 2],
        packet: &ScreenTriangles,
        boxes: &Boxes<Ints<S>>,
    ) -> Self {
        let [a, b, c] = &packet.corners;
        Self {
            edges: [
                Edges::new::<S, WITHIN_TILE>(a, b, origin),
                Edges::new::<S, WITHIN_TILE>(b, c, origin),
                Edges::new::<S, WITHIN_TILE>(c, a, origin),
            ],
            depths: Depths::new::<S>(packet, origin),
            ids: packet.ids.load::<S>().store(),
            boxes: (boxes.left | boxes.top << 8 | boxes.more_columns << 16 | boxes.more_rows << 24).store(),
        }
    }
}

/// Some packets of triangles, on their way through a tile.
struct Round<const N: usize> {
    packets: ArrayVec<Local<N>, PACKETS>,
    /// The triangles that are not listed yet, a bit for each.
    large: u64,
    has_long_edges: bool,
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
    // The blocks that an edge crosses, and those that need no test.
    let mut crossed = Visits::new();
    let mut filled = Visits::new();

    for triangles in triangles.chunks(PACKETS) {
        let mut round = Round { packets: ArrayVec::new(), large: 0, has_long_edges: false };
        for packet in triangles {
            large_visits += round.add::<S>(origin, packet, &mut crossed);
        }

        while round.large != 0 || crossed.len() > 0 {
            let small_visits = crossed.len();
            round.list_large::<S>(&mut filled, &mut crossed);
            large_visits += filled.len() + crossed.len() - small_visits;

            for block in filled.iter() {
                visit(round.hit(block, Test::None));
            }
            if round.has_long_edges {
                for block in crossed.iter() {
                    visit(round.hit(block, Test::Long));
                }
            } else {
                for block in crossed.iter() {
                    visit(round.hit(block, Test::Short));
                }
            }
            filled.clear();
            crossed.clear();
        }
    }
    large_visits
}

/// What a block's samples are tested against.
#[derive(Clone, Copy)]
enum Test {
    /// The triangle fills the block.
    None,
    /// Edges that are all [short](Edges::is_short).
    Short,
    Long,
}

impl<const N: usize> Round<N> {
    /// Adds the triangles of a packet that reach the tile, and lists the blocks of the small ones.
    /// Returns the visits of those among them that span more than 2×2.
    #[inline(always)]
    fn add<S: Simd>(&mut self, origin: [i32; 2], packet: &ScreenTriangles, crossed: &mut Visits) -> usize {
        // Each triangle's box, in pixels of the tile.
        let left = packet.min.x.load::<S>() - origin[0];
        let top = packet.min.y.load::<S>() - origin[1];
        let right = packet.max.x.load::<S>() - origin[0];
        let bottom = packet.max.y.load::<S>() - origin[1];
        let live =
            Mask::from_bits(packet.live) & left.max(top).less(TILE as i32) & right.min(bottom).at_least(0);
        if !live.any() {
            return 0;
        }

        // The same in blocks.
        let last = BLOCKS_ACROSS as i32 - 1;
        let left = (left >> 2).max(0);
        let top = (top >> 2).max(0);
        let more_columns = (right >> 2).min(last) - left;
        let more_rows = (bottom >> 2).min(last) - top;

        let number = self.packets.len();
        let boxes = Boxes { left, top, more_columns, more_rows };
        if packet.spans_tiles {
            self.packets.push(Local::new::<S, false>(origin, packet, &boxes));
        } else {
            self.packets.push(Local::new::<S, true>(origin, packet, &boxes));
        }
        let edges = &self.packets[number].edges;

        let is_short = edges[0].is_short::<S>() & edges[1].is_short() & edges[2].is_short();
        let is_small = live & is_short & (more_columns | more_rows).less(CELL);
        self.has_long_edges |= (live & !is_short).any();
        self.large |= u64::from((live ^ is_small).bits()) << (number * LANES);

        match (is_small & (more_columns | more_rows).at_least(2)).bits() {
            0 => crossed.add_small::<S, N, 2>(number, edges, &boxes, is_small, 0),
            wider => crossed.add_small::<S, N, CELL>(number, edges, &boxes, is_small, wider),
        }
    }

    /// Lists as many of the large triangles as there is room for.
    #[inline(always)]
    fn list_large<S: Simd>(&mut self, filled: &mut Visits, crossed: &mut Visits) {
        while self.large != 0 && filled.has_room() && crossed.has_room() {
            let triangle = self.large.trailing_zeros() as usize;
            self.large &= self.large - 1;

            let Local { edges, boxes, .. } = &self.packets[triangle / LANES];
            let [left, top, more_columns, more_rows] = boxes[triangle % LANES].to_le_bytes().map(i32::from);
            add_large::<S, N>(triangle, edges, Boxes { left, top, more_columns, more_rows }, filled, crossed);
        }
    }

    #[inline(always)]
    fn hit<S: Simd>(&self, visit: BlockVisit, test: Test) -> Hit<S, N> {
        let (packet, lane) = visit.triangle();
        let Local { edges, depths, ids, .. } = &self.packets[packet];
        let pixels = visit.pixels::<S>();
        let x = pixels & 0xffff;
        let y = pixels >> 16;

        let mut covered = [Mask::from(true); N];
        match test {
            Test::None => {}
            Test::Short => {
                // A sign is set for each edge that the sample lies outside of.
                let mut signs = [Ints::<S>::from(0); N];
                for edge in edges {
                    let value = edge.short_at(lane, pixels);
                    for (signs, threshold) in signs.iter_mut().zip(&edge.thresholds) {
                        *signs |= value - threshold[lane];
                    }
                }
                for (covered, signs) in covered.iter_mut().zip(signs) {
                    *covered = signs.at_least(0);
                }
            }
            // Here that difference could overflow.
            Test::Long => {
                for edge in edges {
                    let value = edge.at(lane, x, y);
                    for (covered, threshold) in covered.iter_mut().zip(&edge.thresholds) {
                        *covered &= value.at_least(threshold[lane]);
                    }
                }
            }
        }

        let depth = depths.at(lane, Vec2::new(x.to_float(), y.to_float()));
        Hit { block: visit.block(), id: ids[lane], covered, depth }
    }
}
