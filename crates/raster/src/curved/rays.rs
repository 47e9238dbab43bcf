//! The rays of one tile's pixels.

use rastrum_math::{CurvedLens, Floats, Ints, LANES, Mask, Packet, Real, Simd, Vec2, Vec3, Vec4, gather4};

use super::cones::Cone;
use crate::{TILE, interleave};

/// The side of a cell, which is 4×4 blocks, in pixels.
const CELL: usize = TILE / 4;

/// The rays of a tile, and cones round those of its parts. It is empty until it is filled.
#[derive(Clone, Debug, Default)]
pub struct TileRays {
    /// In reading order: each pixel's ray, and 1 if the lens shows anything there.
    pixels: Vec<f32>,
    /// Of the whole tile, in every lane.
    pub(super) whole: Cone<Packet>,
    pub(super) cells: Cone<Packet>,
    /// For each cell, those of its blocks.
    pub(super) blocks: Vec<Cone<Packet>>,
}

/// The rays through the centres of 16 pixels, and how they change from one pixel to the next.
pub struct PixelRays<S: Simd> {
    pub center: Vec3<Floats<S>>,
    pub per_x: Vec3<Floats<S>>,
    pub per_y: Vec3<Floats<S>>,
    pub exists: Mask<S>,
}

impl TileRays {
    pub fn clear(&mut self) {
        self.pixels.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.pixels.is_empty()
    }

    /// For the tile at `origin` in a picture of `size`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, _: S, lens: &CurvedLens, size: [u32; 2], origin: [i32; 2]) {
        let lanes = Ints::<S>::lane_numbers();
        let points = CurvedLens::points(size, origin.map(|at| f64::from(at) + 0.5));
        for first in (0..TILE * TILE).step_by(LANES) {
            let pixel = [(lanes + (first % TILE) as i32).to_float(), ((first / TILE) as f32).into()];
            let (ray, exists) = lens.ray(points.times(pixel).into());
            let channels = ray.extend(Floats::from_mask(exists)).store().to_array();
            for Packet(values) in interleave::<S, 4>(channels) {
                self.pixels.extend_from_slice(&values);
            }
        }

        let [left, top] = origin;
        let column = lanes & 3;
        let row = lanes >> 2;
        let cells = [column * CELL as i32 + left, row * CELL as i32 + top];
        self.whole = Cone::of_squares::<S>(lens, size, [left.into(), top.into()], TILE);
        self.cells = Cone::of_squares(lens, size, cells, CELL);
        self.blocks.clear();
        for (left, top) in cells[0].store().0.into_iter().zip(cells[1].store().0) {
            self.blocks.push(Cone::of_squares(lens, size, [column * 4 + left, row * 4 + top], 4));
        }
    }

    /// At some columns and rows of the tile. Without `with_changes`, those are zero.
    #[inline(always)]
    pub fn at<S: Simd>(&self, [x, y]: [Ints<S>; 2], with_changes: bool) -> PixelRays<S> {
        let own = self.ray(x, y);
        let center = own.xyz();
        let none = Vec3::splat(0.0.into());
        let mut rays = PixelRays { center, per_x: none, per_y: none, exists: own.w.greater(0.0) };
        if with_changes {
            // Pixels pair up, as in a GPU's quads, so no neighbour lies outside the tile.
            let toward = Vec2::new((1 - (x & 1) * 2).to_float(), (1 - (y & 1) * 2).to_float());
            rays.per_x = change(center, self.ray(x ^ 1, y).xyz()) * toward.x;
            rays.per_y = change(center, self.ray(x, y ^ 1).xyz()) * toward.y;
        }
        rays
    }

    #[inline(always)]
    fn ray<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Vec4<Floats<S>> {
        gather4(&self.pixels, (y * TILE as i32 + x) << 2).into()
    }
}

/// From a pixel's ray to its neighbour's. In a panorama of a few pixels, no straight line leads there, and it is zero.
#[inline(always)]
fn change<R: Real>(own: Vec3<R>, neighbour: Vec3<R>) -> Vec3<R> {
    let step = neighbour - own;
    step * R::from_mask(step.dot(step).less(own.dot(own)))
}
