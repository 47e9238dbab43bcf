//! The rays of one tile's pixels.

use rastrum_math::nalgebra::{Rotation3, Vector3};
use rastrum_math::{
    CurvedLens, Floats, Ints, LANES, Mask, Matrix, Packet, Real, Simd, Vec2, Vec3, Vec4, gather4,
};

use super::cones::Cone;
use crate::{BLOCKS, BLOCKS_ACROSS, TILE, block_pixels, interleave};

/// The side of a cell, which is 4×4 blocks, in pixels.
const CELL: usize = TILE / 4;

/// The rays of a tile, and cones round those of its parts. It is empty until it is filled.
#[derive(Clone, Debug, Default)]
pub struct TileRays {
    /// For each block: each pixel's ray, and 1 if the lens shows anything there.
    packets: Vec<Vec4<Packet>>,
    /// The same with a pixel's four numbers together, for fragments from several blocks.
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
        self.packets.clear();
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
        for block in 0..BLOCKS {
            let [x, y] = block_pixels::<S>(block);
            let (ray, exists) = lens.ray(points.times([x.to_float(), y.to_float()]).into());
            let packet = ray.extend(Floats::from_mask(exists)).store();
            self.packets.push(packet);
            for Packet(values) in interleave::<S, 4>(packet.to_array()) {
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

    /// A rotation that takes the tile's middle ray to +z.
    pub fn centering(&self) -> Matrix<3, 3> {
        let middle = Vector3::from(self.whole.axis.lane(0).to_array()).cast::<f64>();
        let across = Vector3::ith(middle.iamin(), 1.0);
        Rotation3::face_towards(&middle, &across).inverse().into_inner().into()
    }

    /// At some columns and rows of the tile. Without `with_changes`, those are zero.
    #[inline(always)]
    pub fn at<S: Simd>(&self, [x, y]: [Ints<S>; 2], with_changes: bool) -> PixelRays<S> {
        let block = (y >> 2) * BLOCKS_ACROSS as i32 + (x >> 2);
        let lane = (y & 3) << 2 | (x & 3);
        let pixel = block * LANES as i32 + lane;
        PixelRays::new(
            lane,
            with_changes,
            #[inline(always)]
            |flip| gather4(&self.pixels, (pixel ^ flip) << 2).into(),
        )
    }

    /// The same for the pixels of a block.
    #[inline(always)]
    pub fn of_block<S: Simd>(&self, block: usize, with_changes: bool) -> PixelRays<S> {
        let Vec4 { x, y, z, w } = &self.packets[block];
        let lane = Ints::<S>::lane_numbers();
        PixelRays::new(
            lane,
            with_changes,
            #[inline(always)]
            |flip| {
                let from = lane ^ flip;
                Vec4::new(
                    Floats::lookup(&x.0, from),
                    Floats::lookup(&y.0, from),
                    Floats::lookup(&z.0, from),
                    w.load(),
                )
            },
        )
    }
}

impl<S: Simd> PixelRays<S> {
    /// For pixels that have these lanes in their blocks. `ray` gives the ray of the lane with some bits flipped.
    #[inline(always)]
    fn new(lane: Ints<S>, with_changes: bool, ray: impl Fn(i32) -> Vec4<Floats<S>>) -> Self {
        let own = ray(0);
        let center = own.xyz();
        let none = Vec3::splat(0.0.into());
        let mut rays = Self { center, per_x: none, per_y: none, exists: own.w.greater(0.0) };
        if with_changes {
            // Pixels pair up, as in a GPU's quads, so no neighbour lies outside the block.
            let toward = Vec2::new((1 - (lane & 1) * 2).to_float(), (1 - (lane >> 2 & 1) * 2).to_float());
            rays.per_x = change(center, ray(1).xyz()) * toward.x;
            rays.per_y = change(center, ray(4).xyz()) * toward.y;
        }
        rays
    }
}

/// From a pixel's ray to its neighbour's. In a panorama of a few pixels, no straight line leads there, and it is zero.
#[inline(always)]
fn change<R: Real>(own: Vec3<R>, neighbour: Vec3<R>) -> Vec3<R> {
    let step = neighbour - own;
    step * R::from_mask(step.dot(step).less(own.dot(own)))
}
