//! A picture's surfaces as a landscape that stands out towards the eye.

use rastrum_math::{Floats, LANES, Real, Simd, Vec2};
use rayon::prelude::*;

use super::taps::PHASES;

/// The height where there is no surface.
pub const NOTHING: f32 = -1e24;

/// The rows above and below the picture that may be read.
const BORDER: usize = PHASES;

/// The same of the columns beside it.
const MARGIN: usize = LANES;

/// A value for each pixel, with room round the rows for taps that leave the picture.
#[derive(Default)]
pub struct Padded<T> {
    values: Vec<T>,
    stride: usize,
    rows: usize,
}

impl<T: Copy + Default + Send> Padded<T> {
    /// Rows are padded to whole packets. Values may be left from before.
    pub fn resize(&mut self, [width, height]: [usize; 2]) {
        self.stride = MARGIN + width.next_multiple_of(LANES);
        self.rows = height;
        self.values.resize((height + 2 * BORDER) * self.stride + MARGIN, T::default());
    }

    /// Those of a padded row.
    pub fn columns(&self) -> usize {
        self.stride - MARGIN
    }

    pub fn rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        self.values.par_chunks_mut(self.stride).skip(BORDER).take(self.rows).map(|row| &mut row[MARGIN..])
    }

    /// Whether any of the 16 pixels from this one on lies in a padded row.
    #[inline(always)]
    pub fn meets(&self, [x, y]: [i32; 2]) -> bool {
        (y as usize) < self.rows && ((x + MARGIN as i32) as usize) < self.stride
    }

    /// The 16 values from a pixel on.
    #[inline(always)]
    pub fn run(&self, [x, y]: [i32; 2]) -> &[T] {
        let index = (y + BORDER as i32) as usize * self.stride + MARGIN.wrapping_add_signed(x as isize);
        &self.values[index..][..LANES]
    }
}

/// The [height](crate::Viewpoint::height) at each pixel.
pub type Heights = Padded<f32>;

impl Heights {
    pub fn clear(&mut self) {
        self.values.fill(NOTHING);
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, pixel: [i32; 2]) -> Floats<S> {
        Floats::from_slice(self.run(pixel))
    }

    /// How much their surfaces rise in a pixel, right and down.
    #[inline(always)]
    pub fn gradient<S: Simd>(&self, pixel: [i32; 2]) -> Vec2<Floats<S>> {
        Vec2::new(self.rise(pixel, [1, 0]), self.rise(pixel, [0, 1]))
    }

    /// The surface's rise along a step, from the side on which it runs on straighter.
    #[inline(always)]
    pub fn rise<S: Simd>(&self, [x, y]: [i32; 2], [right, down]: [i32; 2]) -> Floats<S> {
        let mut rises = [Floats::from(0.0); 4];
        for (rise, k) in rises.iter_mut().zip(-2..) {
            *rise =
                self.at([x + (k + 1) * right, y + (k + 1) * down]) - self.at([x + k * right, y + k * down]);
        }
        let [far_before, before, after, far_after] = rises;
        // Between two that are as straight, the flatter is less likely to be a step.
        let bend_before = (before - far_before).abs() + before.abs() * 0.1;
        let bend_after = (after - far_after).abs() + after.abs() * 0.1;
        let rise = Floats::select(bend_before.less(bend_after), before, after);
        rise.masked(rise.abs().less(NOTHING / -2.0))
    }
}
