//! Making each mip level from the one before.

use crate::level::Level;
use crate::texel::Texel;

/// The number of levels down to 1×1.
pub fn level_count([width, height]: [u32; 2]) -> usize {
    width.max(height).max(1).ilog2() as usize + 1
}

/// The size of a level. Odd sides round down.
#[inline(always)]
pub fn level_size([width, height]: [u32; 2], level: usize) -> [u32; 2] {
    [(width >> level).max(1), (height >> level).max(1)]
}

/// The source texels under one texel of the halved side, each with the share that it covers.
#[inline(always)]
fn box_taps(side: usize, index: usize) -> [(usize, f32); 3] {
    let (first, half, share) = (2 * index, side / 2, 1.0 / side as f32);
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

/// Averages an image of any size down to the next level. `read` gives each row's `width` texels.
#[inline]
pub fn halve<'a, Source: Copy + 'a, T: Texel>(
    [width, height]: [usize; 2],
    read: impl Fn(usize) -> &'a [Source],
    decode: impl Fn(Source) -> T,
) -> Level<T> {
    let channels = |texel| decode(texel).channels();
    Level::from_rows((width / 2).max(1), (height / 2).max(1), |y, row: &mut [T]| {
        if width.is_multiple_of(2) && height.is_multiple_of(2) {
            let (upper, lower) = (read(2 * y).as_chunks().0, read(2 * y + 1).as_chunks().0);
            for ((texel, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
                let [a, b, c, d] = [channels(a), channels(b), channels(c), channels(d)];
                *texel = T::from_channels(std::array::from_fn(|k| ((a[k] + b[k]) + (c[k] + d[k])) * 0.25));
            }
            return;
        }
        let rows = box_taps(height, y).map(|(y, share)| (read(y), share));
        for (x, texel) in row.iter_mut().enumerate() {
            let mut sum = [0.0; 4];
            for (x, across) in box_taps(width, x) {
                for (source, down) in rows {
                    let value = channels(source[x]);
                    sum = std::array::from_fn(|k| sum[k] + value[k] * (across * down));
                }
            }
            *texel = T::from_channels(sum);
        }
    })
}

impl<T: Texel> Level<T> {
    /// The next level.
    pub fn halved(&self) -> Self {
        halve([self.width, self.height], |y| self.row(y), |texel| texel)
    }
}
