//! A picture's surfaces as a landscape that stands out towards the eye.

use rastrum_math::{Floats, LANES, Real, Simd, Vec2};
use rayon::prelude::*;

use super::taps::PHASES;

/// The height where there is no surface.
pub const NOTHING: f32 = -1e9;

/// Steeper surfaces are taken to be this steep.
pub const STEEPEST: f32 = 16.0;

/// The rows above and below the picture, and the fewest columns beside it, that may be read.
const BORDER: usize = PHASES;

/// A value for each pixel, with room round the rows for taps that leave the picture.
#[derive(Default)]
pub struct Padded<T> {
    values: Vec<T>,
    stride: usize,
    margin: usize,
    pub rows: usize,
}

impl<T: Copy + Default + Send> Padded<T> {
    /// Rows are padded to whole packets, and may be read `reach` pixels beyond that. Values may be left from before.
    pub fn resize(&mut self, [width, height]: [usize; 2], reach: usize) {
        self.margin = reach.max(BORDER).next_multiple_of(LANES);
        self.stride = self.margin + width.next_multiple_of(LANES);
        self.rows = height;
        self.values.resize((height + 2 * BORDER) * self.stride + self.margin, T::default());
    }

    /// Those of a padded row.
    pub fn columns(&self) -> usize {
        self.stride - self.margin
    }

    pub fn rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        let margin = self.margin;
        self.values
            .par_chunks_mut(self.stride)
            .skip(BORDER)
            .take(self.rows)
            .map(move |row| &mut row[margin..])
    }

    /// The 16 values from a pixel on.
    #[inline(always)]
    pub fn run(&self, [x, y]: [i32; 2]) -> &[T] {
        let index = (y + BORDER as i32) as usize * self.stride + self.margin.wrapping_add_signed(x as isize);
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

    /// The slopes of their surfaces, right and down.
    #[inline(always)]
    pub fn gradient<S: Simd>(&self, pixel: [i32; 2]) -> Vec2<Floats<S>> {
        Vec2::new(self.slope(pixel, [1, 0]), self.slope(pixel, [0, 1]))
    }

    /// The surface's slope along a step, from the side on which it runs on straighter.
    #[inline(always)]
    pub fn slope<S: Simd>(&self, [x, y]: [i32; 2], [right, down]: [i32; 2]) -> Floats<S> {
        let mut rises = [Floats::from(0.0); 4];
        for (rise, k) in rises.iter_mut().zip(-2..) {
            *rise =
                self.at([x + (k + 1) * right, y + (k + 1) * down]) - self.at([x + k * right, y + k * down]);
        }
        let [far_before, before, after, far_after] = rises;
        // Between two that are as straight, the flatter is less likely to be a step.
        let bend_before = (before - far_before).abs() + before.abs() * 0.1;
        let bend_after = (after - far_after).abs() + after.abs() * 0.1;
        let slope = Floats::select(bend_before.less(bend_after), before, after);
        slope.clamp(-STEEPEST, STEEPEST).masked(slope.abs().less(NOTHING / -2.0))
    }
}
