//! Finding the samples whose rays meet a triangle, block by block.

use rastrum_math::{Floats, Mask, Real, Simd, set_bits};

use super::{CurvedTriangles, TileRays};
use crate::scan::{Hit, Scanned};
use crate::{BLOCKS_ACROSS, Samples};

/// A triangle that touches no more blocks than this is small.
const FEW_BLOCKS: usize = 4;

/// A tile is so many cells across, and a cell so many blocks.
const ACROSS: usize = 4;

impl Scanned for CurvedTriangles {
    #[inline(always)]
    fn scan<S: Simd, const N: usize>(
        _: [i32; 2],
        rays: &TileRays,
        triangles: &[Self],
        mut visit: impl FnMut(Hit<S, N>),
    ) -> usize {
        let mut large_visits = 0;
        for packet in triangles {
            for lane in set_bits(packet.live & packet.outlines::<S>().touches(&rays.whole.load()).bits()) {
                let outline = packet.outline::<S>(lane);
                let mut visits = 0;
                for cell in set_bits(outline.touches(&rays.cells.load()).bits()) {
                    for block in set_bits(outline.touches(&rays.blocks[cell].load()).bits()) {
                        let row = cell / ACROSS * ACROSS + block / ACROSS;
                        let column = cell % ACROSS * ACROSS + block % ACROSS;
                        visit(packet.hit(rays, lane, row * BLOCKS_ACROSS + column));
                        visits += 1;
                    }
                }
                large_visits += if visits > FEW_BLOCKS { visits } else { 0 };
            }
        }
        large_visits
    }
}

impl CurvedTriangles {
    #[inline(always)]
    fn hit<S: Simd, const N: usize>(&self, rays: &TileRays, lane: usize, block: usize) -> Hit<S, N> {
        let pixels = rays.of_block::<S>(block, N > 1);
        let mut covered = [Mask::from(false); N];
        let mut depth = [Floats::from(0.0); N];

        for (sample, position) in Samples::of_count(N).positions().iter().enumerate() {
            // Positions are in 1/256 pixel from the corner, and rays go through the centre.
            let [right, down] = position.map(|at| (at - 128) as f32 / 256.0);
            let mut ray = pixels.center;
            if [right, down] != [0.0; 2] {
                ray += pixels.per_x.scaled(right) + pixels.per_y.scaled(down);
            }

            let nearness = ray.dot(self.plane.lane(lane).broadcast());
            let mut is_inside =
                pixels.exists & nearness.at_most(self.range.near) & nearness.at_least(self.range.far);
            for (edge, threshold) in self.edges.iter().zip(&self.thresholds) {
                is_inside &= ray.dot(edge.lane(lane).broadcast()).greater(threshold[lane]);
            }

            covered[sample] = is_inside;
            depth[sample] = match &self.flat {
                Some(flat) => flat[lane].into(),
                None => nearness,
            };
        }
        Hit { block, id: self.ids[lane], covered, depth }
    }
}
