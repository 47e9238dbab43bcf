//! One mip level in memory.

use rastrum_math::{Ints, LANES, Packet, Simd};

use crate::texel::Texel;

/// The width of a strip. Each row of it also repeats the first texel of the next strip.
const STRIP: usize = 8;
pub const STRIDE: usize = STRIP + 1;

/// Rows are laid out this many at a time, so that each strip is written a few cache lines at once.
const BAND: usize = 16;

/// A grid of texels, laid out for bilinear taps.
///
/// A border of one texel continues the image round its edges, so a tap never has to wrap. The
/// grid is stored in narrow upright strips, so texels that are near in the image are near in memory.
#[derive(Clone)]
pub struct Level<T> {
    pub width: usize,
    pub height: usize,
    texels: Vec<T>,
}

/// How many texels a level of this size is stored in.
pub fn stored_texels(width: usize, height: usize) -> usize {
    (width / STRIP + 1) * (height + 2) * STRIDE
}

impl<T: Texel> Level<T> {
    /// Has `fill` write each row. It is asked twice for the first and for the last.
    pub fn from_rows(width: usize, height: usize, mut fill: impl FnMut(usize, &mut [T])) -> Self {
        let (strips, rows) = (width / STRIP + 1, height + 2);
        let row_len = strips * STRIP + 1;
        let mut texels: Vec<T> = bytemuck::zeroed_vec(stored_texels(width, height));
        let mut band = vec![T::zeroed(); BAND.min(rows) * row_len];
        for first in (0..rows).step_by(BAND) {
            for (y, row) in (first..rows).zip(band.chunks_exact_mut(row_len)) {
                fill((y + height - 1) % height, &mut row[1..=width]);
                (row[0], row[width + 1]) = (row[width], row[1]);
            }
            for (strip, texels) in texels.as_chunks_mut::<STRIDE>().0.chunks_exact_mut(rows).enumerate() {
                for (texels, row) in texels[first..].iter_mut().zip(band.chunks_exact(row_len)) {
                    texels.copy_from_slice(&row[strip * STRIP..][..STRIDE]);
                }
            }
        }
        Self { width, height, texels }
    }

    /// From texels in reading order.
    pub fn from_grid(width: usize, grid: &[T]) -> Self {
        Self::from_rows(width, grid.len() / width, |y, row| row.copy_from_slice(&grid[y * width..][..width]))
    }

    /// One texel.
    #[inline]
    pub fn texel(&self, x: usize, y: usize) -> T {
        self.texels[((x + 1) / STRIP * (self.height + 2) + y + 1) * STRIDE + (x + 1) % STRIP]
    }

    /// Whether it is too large to stay in the second-level cache.
    #[inline(always)]
    pub fn outgrows_cache(&self) -> bool {
        size_of_val(&self.texels[..]) > 256 << 10
    }

    /// All texels. The one below any is [`STRIDE`] further on.
    #[inline(always)]
    pub fn texels(&self) -> &[T] {
        &self.texels
    }
}

/// The index of a texel in a level of some height. The border is column and row 0.
#[inline(always)]
pub fn texel_index<S: Simd>(x: Ints<S>, y: Ints<S>, height: u32) -> Ints<S> {
    let strip = x >> STRIP.ilog2() as usize;
    strip * ((height as i32 + 2) * STRIDE as i32 - STRIP as i32) + (y * STRIDE as i32 + x)
}

/// The squares of one tap, copied from an image in reading order and laid out like a [`Level`].
pub struct Patch<T>(pub [T; 8 * STRIDE]);

impl<T: Texel> Patch<T> {
    /// Where each lane's square starts: four squares to a pair of rows.
    pub const INDEX: Packet<i32> = {
        let (mut index, mut lane) = (Packet::splat(0), 0);
        while lane < LANES {
            index.0[lane] = (lane / 4 * 2 * STRIDE + lane % 4 * 2) as i32;
            lane += 1;
        }
        index
    };

    /// Copies the squares that `indices` would find in a level of this size.
    pub fn fill(
        &mut self,
        [width, height]: [usize; 2],
        indices: &Packet<i32>,
        read: impl Fn(usize, &mut [T]),
    ) {
        // Both count the border, which stands for the opposite edge.
        let inside = |at: usize, side: usize| {
            if at == 0 {
                side - 1
            } else if at > side {
                0
            } else {
                at - 1
            }
        };
        for (&index, start) in indices.iter().zip(Self::INDEX.0) {
            let (row, rows) = (index as u32 / STRIDE as u32, height as u32 + 2);
            let (x, y) = ((row / rows) as usize * STRIP + index as usize % STRIDE, (row % rows) as usize);
            let (left, right) = (inside(x, width), inside(x + 1, width));
            for (y, start) in [(y, start as usize), (y + 1, start as usize + STRIDE)] {
                let (first, pair) = (inside(y, height) * width, &mut self.0[start..start + 2]);
                if right == left + 1 {
                    read(first + left, pair);
                } else {
                    read(first + left, &mut pair[..1]);
                    read(first + right, &mut pair[1..]);
                }
            }
        }
    }
}
