//! The Z-buffer of one tile.

use rastrum_math::{Floats, Ints, Mask, Packet, Real, Simd, SimdLevel, dispatch};

use crate::grid::{BLOCKS_ACROSS, with_sample_count};
use crate::scan::{Hit, scan};
use crate::{BLOCKS, NOTHING, PixelRect, Rasterizer, Samples, ScreenTriangles, TILE};

/// What is seen at one sample of each pixel of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// The nearness, or −∞.
    pub depth: Packet,
    /// The triangle's ID, or [`NOTHING`].
    pub ids: Packet<i32>,
}

impl Plane {
    /// Nothing anywhere.
    pub const EMPTY: Self = Self { depth: Packet::splat(f32::NEG_INFINITY), ids: Packet::splat(NOTHING) };

    /// The depth test. At equal depth the lower ID wins, so the order of drawing does not matter.
    #[inline(always)]
    pub(crate) fn is_hidden_by<S: Simd>(&self, depth: Floats<S>, ids: Ints<S>) -> Mask<S> {
        let held = self.depth.load::<S>();
        depth.greater(held) | (depth.equals(held) & ids.less(self.ids.load()))
    }

    #[inline(always)]
    pub(crate) fn overwrite<S: Simd>(&mut self, mask: Mask<S>, depth: Floats<S>, ids: Ints<S>) {
        self.depth = Floats::select(mask, depth, self.depth.load()).store();
        self.ids = Ints::select(mask, ids, self.ids.load()).store();
    }

    /// Takes over whatever is nearer in another plane.
    #[inline(always)]
    pub fn merge<S: Simd>(&mut self, other: &Self) {
        let (depth, ids) = (other.depth.load::<S>(), other.ids.load::<S>());
        self.overwrite(ids.less(NOTHING) & self.is_hidden_by(depth, ids), depth, ids);
    }
}

/// The nearest triangle at every sample of 64×64 pixels.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub(crate) origin: [i32; 2],
    pub(crate) samples: Samples,
    pub(crate) simd: SimdLevel,
    /// A block's samples lie together.
    pub(crate) planes: Vec<Plane>,
    /// Whether it may hold anything.
    pub(crate) is_used: bool,
}

impl Tile {
    /// Empties the tile, and moves it to a column and row of the picture's tiles.
    pub fn reset(&mut self, rasterizer: &Rasterizer, position: [usize; 2]) {
        (self.samples, self.simd) = (rasterizer.samples, rasterizer.simd);
        self.origin = position.map(|index| (index * TILE) as i32);
        if std::mem::take(&mut self.is_used) {
            dispatch!(self.simd, simd => Self::clear(simd, &mut self.planes));
        }
        self.planes.resize(BLOCKS * self.samples.count(), Plane::EMPTY);
    }

    #[inline(always)]
    fn clear<S: Simd>(_: S, planes: &mut [Plane]) {
        for plane in planes {
            *plane = Plane {
                depth: Floats::<S>::from(f32::NEG_INFINITY).store(),
                ids: Ints::<S>::from(NOTHING).store(),
            };
        }
    }

    /// The column and row of its first pixel in the picture.
    pub fn origin(&self) -> [i32; 2] {
        self.origin
    }

    /// What is seen in a block: one plane per sample.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Plane] {
        &self.planes[block * self.samples.count()..][..self.samples.count()]
    }

    /// Draws opaque triangles. Returns the blocks that those of more than 2×2 blocks touched, as a
    /// measure of the work.
    pub fn draw(&mut self, triangles: &[ScreenTriangles]) -> usize {
        self.is_used = true;
        with_sample_count!(self.samples, N => dispatch!(self.simd, simd => self.draw_with::<_, N>(simd, triangles)))
    }

    #[inline(always)]
    fn draw_with<S: Simd, const N: usize>(&mut self, _: S, triangles: &[ScreenTriangles]) -> usize {
        let blocks = &mut self.planes.as_chunks_mut::<N>().0[..BLOCKS];
        scan(
            self.origin,
            triangles,
            #[inline(always)]
            |hit: Hit<S, N>| {
                for (sample, plane) in blocks[hit.block].iter_mut().enumerate() {
                    let depth = hit.depth[sample];
                    plane.overwrite(hit.covered[sample] & plane.is_hidden_by(depth, hit.id), depth, hit.id);
                }
            },
        )
    }

    /// Whether nothing at this nearness or further could be seen anywhere in the tile.
    pub fn hides_all(&self, nearest: f32) -> bool {
        self.hides(&PixelRect { min: [0; 2], max: [u16::MAX; 2] }, nearest)
    }

    /// Whether nothing at this nearness or further could be seen in a rectangle that touches the tile.
    pub fn hides(&self, rect: &PixelRect, nearest: f32) -> bool {
        // Interpolated depths stray from their corners' by a few roundings.
        dispatch!(self.simd, simd => self.is_all_nearer(simd, rect, nearest + nearest.abs() * 1e-5))
    }

    #[inline(always)]
    fn is_all_nearer<S: Simd>(&self, _: S, rect: &PixelRect, nearest: f32) -> bool {
        let block = |pixel: u16, axis: usize| {
            (i32::from(pixel) - self.origin[axis]).clamp(0, TILE as i32 - 1) as usize / 4
        };
        let (left, right, count) = (block(rect.min[0], 0), block(rect.max[0], 0), self.samples.count());
        for row in block(rect.min[1], 1)..block(rect.max[1], 1) + 1 {
            let mut farthest = Floats::<S>::from(f32::INFINITY);
            for plane in
                &self.planes[(row * BLOCKS_ACROSS + left) * count..(row * BLOCKS_ACROSS + right + 1) * count]
            {
                farthest = farthest.min(plane.depth.load());
            }
            if !farthest.greater(nearest).all() {
                return false;
            }
        }
        true
    }
}
