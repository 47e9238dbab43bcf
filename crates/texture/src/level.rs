//! One mip level in memory.

use crate::texel::Texel;

/// A grid of texels inside a border of one texel, so that a bilinear tap never has to wrap.
#[derive(Clone)]
pub struct Level<T> {
    pub width: usize,
    pub height: usize,
    texels: Vec<T>,
}

impl<T: Texel> Level<T> {
    /// Has `fill` write each row, then continues the image round its edges.
    pub fn from_rows(width: usize, height: usize, mut fill: impl FnMut(usize, &mut [T])) -> Self {
        let stride = width + 2;
        let mut texels = bytemuck::zeroed_vec(stride * (height + 2));
        for (y, row) in texels[stride..].chunks_exact_mut(stride).take(height).enumerate() {
            fill(y, &mut row[1..=width]);
            (row[0], row[width + 1]) = (row[width], row[1]);
        }
        texels.copy_within(height * stride..(height + 1) * stride, 0);
        texels.copy_within(stride..2 * stride, (height + 1) * stride);
        Self { width, height, texels }
    }

    /// A row, without the border.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.texels[(y + 1) * (self.width + 2) + 1..][..self.width]
    }

    /// A row, without the border.
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.texels[(y + 1) * (self.width + 2) + 1..][..self.width]
    }

    /// The texels twice, such that one index finds a texel in the first and the one below it in the second.
    #[inline(always)]
    pub fn two_rows(&self) -> [&[T]; 2] {
        let stride = self.width + 2;
        [&self.texels[..self.texels.len() - stride], &self.texels[stride..]]
    }
}
