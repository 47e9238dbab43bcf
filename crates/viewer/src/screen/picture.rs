//! A frame as a window shows it: over a backdrop, and enlarged if it is a draft.

use rayon::prelude::*;

use super::{mix, share_of};

/// What shows through a transparent background, at the top and at the bottom.
const BACKDROP: [u32; 2] = [0x4a505c, 0x24272e];
const ROWS_PER_JOB: usize = 32;

/// Opaque sRGB pixels as `0x00RRGGBB`, with the top row first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<u32>,
}

fn backdrop(row: usize, height: u32) -> u32 {
    mix(BACKDROP[0], BACKDROP[1], row as u32 * 256 / height)
}

/// The two of `from` samples that lie around the middle of one of `to` pixels, and the share of the second.
fn taps(pixel: usize, from: u32, to: u32) -> (usize, usize, u32) {
    let place = ((pixel as f64 + 0.5) * f64::from(from) / f64::from(to) - 0.5).max(0.0);
    let first = place as usize;
    (first, (first + 1).min(from as usize - 1), (place.fract() * 256.0) as u32)
}

impl Picture {
    /// Pixels with straight alpha, laid over the backdrop.
    pub(crate) fn over_backdrop(size: [u32; 2], rgba: &[[u8; 4]]) -> Self {
        Self::from_rows(size, |y, row| {
            let behind = backdrop(y, size[1]);
            let source = &rgba[y * row.len()..];
            for (pixel, &[r, g, b, alpha]) in row.iter_mut().zip(source) {
                let color = u32::from_be_bytes([0, r, g, b]);
                // Few pixels need mixing, and passing over the others takes a third of the time.
                *pixel = match alpha {
                    0 => behind,
                    u8::MAX => color,
                    _ => mix(behind, color, share_of(alpha)),
                };
            }
        })
    }

    /// The picture at another size, filtered along its rows and then along its columns.
    pub(crate) fn stretched(self, size: [u32; 2]) -> Self {
        if self.size == size {
            return self;
        }

        let columns: Vec<_> = (0..size[0] as usize).map(|x| taps(x, self.size[0], size[0])).collect();
        let wide = Self::from_rows([size[0], self.size[1]], |y, row| {
            let source = self.row(y);
            for (pixel, &(left, right, share)) in row.iter_mut().zip(&columns) {
                *pixel = mix(source[left], source[right], share);
            }
        });

        Self::from_rows(size, |y, row| {
            let (upper, lower, share) = taps(y, wide.size[1], size[1]);
            for (pixel, (&upper, &lower)) in row.iter_mut().zip(wide.row(upper).iter().zip(wide.row(lower))) {
                *pixel = mix(upper, lower, share);
            }
        })
    }

    /// Red, green, blue and alpha, as image libraries take them.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|pixel| (pixel << 8 | 0xff).to_be_bytes()).collect()
    }

    fn from_rows(size: [u32; 2], fill: impl Fn(usize, &mut [u32]) + Sync) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let mut pixels = vec![0; width * height];
        pixels.par_chunks_mut(width).enumerate().with_min_len(ROWS_PER_JOB).for_each(|(y, row)| fill(y, row));
        Self { size, pixels }
    }

    fn row(&self, y: usize) -> &[u32] {
        let width = self.size[0] as usize;
        &self.pixels[y * width..][..width]
    }
}

/// Fills a buffer with the backdrop, and with as much of a picture as fits in its middle.
pub(super) fn center(picture: Option<&Picture>, size: [u32; 2], pixels: &mut [u32]) {
    for (y, row) in pixels.chunks_mut(size[0] as usize).enumerate() {
        row.fill(backdrop(y, size[1]));
    }
    let Some(picture) = picture else { return };

    let shared = [0, 1].map(|axis| size[axis].min(picture.size[axis]) as usize);
    let corner = |size: [u32; 2]| [0, 1].map(|axis| (size[axis] as usize - shared[axis]) / 2);
    let from = corner(picture.size);
    let to = corner(size);
    for (y, row) in pixels.chunks_mut(size[0] as usize).skip(to[1]).take(shared[1]).enumerate() {
        row[to[0]..][..shared[0]].copy_from_slice(&picture.row(from[1] + y)[from[0]..][..shared[0]]);
    }
}
