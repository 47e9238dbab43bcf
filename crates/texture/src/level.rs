//! One mip level in memory.

use crate::strips::{SPARE, STRIDE, STRIP};
use crate::texel::Texel;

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
    (width / STRIP + 1) * (height + 2) * STRIDE + SPARE
}

impl<T: Texel> Level<T> {
    /// Has `fill` write each row. It is asked twice for the first and for the last.
    pub fn from_rows(width: usize, height: usize, mut fill: impl FnMut(usize, &mut [T])) -> Self {
        let strips = width / STRIP + 1;
        let rows = height + 2;
        let row_len = strips * STRIP + 1;
        let mut texels: Vec<T> = bytemuck::zeroed_vec(stored_texels(width, height));
        let mut band = vec![T::zeroed(); BAND.min(rows) * row_len];

        for first in (0..rows).step_by(BAND) {
            // A band of whole rows, each between its two border texels.
            for (y, row) in (first..rows).zip(band.chunks_exact_mut(row_len)) {
                fill((y + height - 1) % height, &mut row[1..=width]);
                row[0] = row[width];
                row[width + 1] = row[1];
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

    /// All texels. The one below any is [`STRIDE`] further on.
    #[inline(always)]
    pub fn texels(&self) -> &[T] {
        &self.texels
    }
}
