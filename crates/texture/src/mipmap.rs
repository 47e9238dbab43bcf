//! Making each mip level from the one before.

use rastrum_math::{SimdLevel, dispatch};
use rayon::prelude::*;

use crate::texel::Texel;

/// About this many texels of a large level are one thread's task.
const BAND: usize = 1 << 16;

/// The number of levels down to 1×1.
pub fn level_count([width, height]: [u32; 2]) -> usize {
    width.max(height).max(1).ilog2() as usize + 1
}

/// The size of a level. Odd sides round down.
#[inline(always)]
pub fn level_size([width, height]: [u32; 2], level: usize) -> [u32; 2] {
    [(width >> level).max(1), (height >> level).max(1)]
}

fn halved_size(size: [usize; 2]) -> [usize; 2] {
    level_size(size.map(|side| side as u32), 1).map(|side| side as usize)
}

/// The source texels under one texel of the halved side, each with the share that it covers.
///
/// A side of `2h + 1` shrinks to `h`, so a new texel spans `2 + 1/h` old ones and starts `index/h`
/// into the first. Of that one it has `1 − index/h`, then a whole one, then `(index + 1)/h`.
#[inline(always)]
fn box_taps(side: usize, index: usize) -> [(usize, f32); 3] {
    let first = 2 * index;
    let half = side / 2;
    let share = 1.0 / side as f32;
    match side {
        1 => [(0, 1.0), (0, 0.0), (0, 0.0)],
        _ if side.is_multiple_of(2) => [(first, 0.5), (first + 1, 0.5), (first, 0.0)],
        _ => [
            (first, (half - index) as f32 * share),
            (first + 1, half as f32 * share),
            (first + 2, (index + 1) as f32 * share),
        ],
    }
}

/// Averages an image of any size down to the next level, in reading order. `read` writes a row of it.
pub fn halve<T: Texel>(size: [usize; 2], read: impl Fn(usize, &mut [T])) -> Vec<T> {
    let [width, height] = halved_size(size);
    let mut halved = bytemuck::zeroed_vec(width * height);
    halve_rows(size, &read, 0, &mut halved);
    halved
}

/// The same, shared among the threads of the pool that the caller runs in. Outside one, it starts none.
pub fn halve_in_pool<T: Texel>(size: [usize; 2], read: impl Fn(usize, &mut [T]) + Sync) -> Vec<T> {
    let [width, height] = halved_size(size);
    if width * height <= BAND || rayon::current_thread_index().is_none() {
        return halve(size, read);
    }

    let rows = BAND.div_ceil(width);
    let mut halved = bytemuck::zeroed_vec(width * height);
    let bands = halved.par_chunks_mut(rows * width).enumerate();
    bands.for_each(|(index, band)| halve_rows(size, &read, index * rows, band));
    halved
}

/// Fills rows of the next level, from the row `first` on.
fn halve_rows<T: Texel>(
    [width, height]: [usize; 2],
    read: &impl Fn(usize, &mut [T]),
    first: usize,
    halved: &mut [T],
) {
    let mut rows = [(); 3].map(|()| vec![T::zeroed(); width]);
    let is_even = width.is_multiple_of(2) && height.is_multiple_of(2);

    for (y, new_row) in (first..).zip(halved.chunks_exact_mut(halved_size([width, height])[0])) {
        let down = box_taps(height, y);
        for (row, (y, _)) in rows.iter_mut().zip(down).filter(|(_, (_, share))| *share > 0.0) {
            read(y, row);
        }

        // The compiler vectorises these by itself, given the instructions.
        dispatch!(SimdLevel::best(), _simd => match is_even {
            true => average_squares(&rows[0], &rows[1], new_row),
            false => average_boxes(&rows, down.map(|(_, share)| share), new_row),
        });
    }
}

#[inline(always)]
fn average_squares<T: Texel>(upper: &[T], lower: &[T], means: &mut [T]) {
    let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
    for (mean, (&[a, b], &[c, d])) in means.iter_mut().zip(squares) {
        *mean = T::mean([a, b, c, d]);
    }
}

#[inline(always)]
fn average_boxes<T: Texel>(rows: &[Vec<T>; 3], shares: [f32; 3], means: &mut [T]) {
    for (x, mean) in means.iter_mut().enumerate() {
        let mut sum = [0.0; 4];
        for (x, across) in box_taps(rows[0].len(), x) {
            for (row, down) in rows.iter().zip(shares) {
                let value = row[x].channels();
                sum = std::array::from_fn(|k| sum[k] + value[k] * (across * down));
            }
        }
        *mean = T::from_channels(sum);
    }
}
