//! Finding the tiles that triangles touch.

use rastrum_math::{Floats, Ints, LANES, Mask, Real, Simd, SimdLevel, Vec2, dispatch};

use crate::grid::SUBPIXEL_BITS;
use crate::snapped::doubled_area;
use crate::{PixelRect, ScreenTriangles, TILE};

impl ScreenTriangles {
    /// The pixels that any of some triangles may cover, unless there are no triangles.
    pub fn pixel_rect(simd: SimdLevel, triangles: &[Self]) -> Option<PixelRect> {
        (!triangles.is_empty()).then(|| dispatch!(simd, simd => enclose(simd, triangles)))
    }

    /// About how many pixels some triangles cover, with overlaps counted each time.
    pub fn covered_pixels(simd: SimdLevel, triangles: &[Self]) -> u64 {
        dispatch!(simd, simd => sum_areas(simd, triangles))
    }

    /// Calls `visit` once with the column and row of each tile that any of the triangles may touch.
    pub fn for_each_tile(simd: SimdLevel, triangles: &[Self], mut visit: impl FnMut([usize; 2])) {
        let Some(rect) = Self::pixel_rect(simd, triangles) else { return };
        let [columns, rows] = rect.tiles();
        for row in rows {
            for first in columns.clone().step_by(64) {
                let mut touched = match columns.len() {
                    1 => 1,
                    _ => dispatch!(simd, simd => touched_in_row(simd, triangles, first, row)),
                };
                while touched != 0 {
                    visit([first + touched.trailing_zeros() as usize, row]);
                    touched &= touched - 1;
                }
            }
        }
    }
}

/// A triangle may reach outside the picture, so it counts for no more than its box inside.
#[inline(always)]
fn sum_areas<S: Simd>(_: S, triangles: &[ScreenTriangles]) -> u64 {
    let mut sums = Floats::<S>::from(0.0);
    for packet in triangles {
        let [a, b, c] = &packet.corners;
        let ab = Vec2::new(b.x.load::<S>() - a.x.load(), b.y.load::<S>() - a.y.load());
        let ac = Vec2::new(c.x.load::<S>() - a.x.load(), c.y.load::<S>() - a.y.load());
        let area = doubled_area(ab, ac).abs() / (2 << (2 * SUBPIXEL_BITS)) as f32;

        let width = packet.max.x.load::<S>() - packet.min.x.load() + 1;
        let height = packet.max.y.load::<S>() - packet.min.y.load() + 1;
        sums += area.min((width * height).to_float()).masked(Mask::from_bits(packet.live));
    }
    let sums = sums.store();
    (0..LANES).map(|lane| sums[lane] as u64).sum()
}

#[inline(always)]
fn enclose<S: Simd>(_: S, triangles: &[ScreenTriangles]) -> PixelRect {
    let mut min = [Ints::<S>::from(i32::MAX); 2];
    let mut max = [Ints::<S>::from(0); 2];
    for packet in triangles {
        let live = Mask::from_bits(packet.live);
        for (axis, (low, high)) in
            [(&packet.min.x, &packet.max.x), (&packet.min.y, &packet.max.y)].into_iter().enumerate()
        {
            min[axis] = Ints::select(live, min[axis].min(low.load()), min[axis]);
            max[axis] = Ints::select(live, max[axis].max(high.load()), max[axis]);
        }
    }
    PixelRect {
        min: [min[0].smallest() as u16, min[1].smallest() as u16],
        max: [max[0].largest() as u16, max[1].largest() as u16],
    }
}

/// One bit for each of 64 tiles of a row. It follows the edges, so that a long diagonal sliver is
/// listed where it runs and not all over its box.
#[inline(always)]
fn touched_in_row<S: Simd>(_: S, triangles: &[ScreenTriangles], first: usize, row: usize) -> u64 {
    let top = (row * TILE) as i32;
    let mut touched = 0;
    for packet in triangles {
        let live = packet.live
            & (packet.min.y.load::<S>().less(top + TILE as i32) & packet.max.y.load::<S>().at_least(top))
                .bits();
        if live == 0 {
            continue;
        }

        let mut left = packet.min.x.load::<S>().to_float();
        let mut right = packet.max.x.load::<S>().to_float();
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let from = &packet.corners[from];
            let to = &packet.corners[to];
            let x = from.x.load::<S>();
            let y = from.y.load::<S>();
            let run = (to.x.load::<S>() - x).to_float();
            let rise = (to.y.load::<S>() - y).to_float();

            // Where the edge's line meets the top and the bottom of the row, in pixels.
            let slope = run / rise;
            let below = ((top << SUBPIXEL_BITS) - y).to_float();
            let upper = (x.to_float() + below * slope) / 256.0;
            let lower = (x.to_float() + (below + TILE as f32 * 256.0) * slope) / 256.0;

            // Triangles are clockwise, so edges that run down the picture are on their right.
            right = Floats::select(rise.greater(0.0), (upper.max(lower) + 1.0).min(right), right);
            left = Floats::select(rise.less(0.0), (upper.min(lower) - 1.0).max(left), left);
        }

        let start = (left / TILE as f32 - first as f32).clamp(0.0, 64.0).to_int().store();
        let end = (right / TILE as f32 - (first as f32 - 1.0)).clamp(0.0, 64.0).to_int().store();
        for lane in rastrum_math::set_bits(live) {
            touched |= u64::MAX.unbounded_shl(start[lane] as u32) & !u64::MAX.unbounded_shl(end[lane] as u32);
        }
    }
    touched
}
