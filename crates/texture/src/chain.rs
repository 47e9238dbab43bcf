//! A texture's mip levels, each laid out for sampling only once that pays.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use image::Rgba32FImage;

use crate::fetch::Levels;
use crate::grid::{Grid, Pixels};
use crate::level::Level;
use crate::mipmap::{halve, halve_in_pool, level_count, level_size};
use crate::patch::{Patch, Rows};
use crate::plan::Tap;
use crate::texel::Texel;

/// A level of up to this many texels is cheaper to lay out than to read even once without.
const SMALL: usize = 128 * 128;

pub struct Chain<T>(Vec<Mip<T>>);

struct Mip<T> {
    size: [usize; 2],
    grid: Box<dyn Grid<T>>,
    laid_out: OnceLock<Level<T>>,
    /// The first visit that read it, or 0.
    first_visit: AtomicU64,
}

impl<T: Texel> Chain<T> {
    pub fn new<Channel: bytemuck::Pod + Send + Sync, const N: usize>(
        size: [u32; 2],
        source: Vec<Channel>,
        decode: impl Fn([Channel; N]) -> T + Send + Sync + 'static,
    ) -> Self {
        Self::above(size, Pixels { channels: source, decode }, true)
    }

    /// For a caller that holds a lock. A thread that waited for help might take up a job that wants the same lock.
    pub fn on_this_thread(size: [u32; 2], texels: Vec<T>) -> Self {
        Self::above(size, texels, false)
    }

    fn above(size: [u32; 2], first: impl Grid<T> + 'static, may_share: bool) -> Self {
        let mut mips = Vec::with_capacity(level_count(size));
        mips.push(Mip::new(size, first));
        for level in 1..level_count(size) {
            let Mip { size: [width, height], grid, .. } = &mips[level - 1];
            let read = |y: usize, row: &mut [T]| grid.read(y * width, row);
            let halved = if may_share {
                halve_in_pool([*width, *height], read)
            } else {
                halve([*width, *height], read)
            };
            mips.push(Mip::new(level_size(size, level), halved));
        }
        Self(mips)
    }

    /// The pixels that it was made from.
    pub fn source(&self) -> &[u8] {
        self.0[0].grid.bytes()
    }

    pub fn picture(&self, level: usize) -> Rgba32FImage {
        let Mip { size: [width, height], grid, .. } = &self.0[level];
        let mut texels = vec![T::zeroed(); width * height];
        grid.read(0, &mut texels);
        Rgba32FImage::from_fn(*width as u32, *height as u32, |x, y| {
            texels[y as usize * width + x as usize].channels().map(|value| value / T::ONE).into()
        })
    }
}

impl<T: Texel> Mip<T> {
    fn new(size: [u32; 2], grid: impl Grid<T> + 'static) -> Self {
        Self {
            size: size.map(|side| side as usize),
            grid: Box::new(grid),
            laid_out: OnceLock::new(),
            first_visit: AtomicU64::new(0),
        }
    }

    #[cold]
    fn lay_out(&self, visit: u64) -> Option<&Level<T>> {
        let [width, height] = self.size;
        let first_visit = match self.first_visit.load(Ordering::Relaxed) {
            0 => self.first_visit.swap(visit, Ordering::Relaxed),
            first => first,
        };

        let pays = visit == 0 || width * height <= SMALL || (first_visit != 0 && first_visit != visit);
        pays.then(|| {
            self.laid_out
                .get_or_init(|| Level::from_rows(width, height, |y, row| self.grid.read(y * width, row)))
        })
    }
}

impl<T: Texel> Levels<T> for Chain<T> {
    #[inline(always)]
    fn laid_out(&self, level: usize, visit: u64) -> Option<&Level<T>> {
        self.0[level].laid_out.get().or_else(|| self.0[level].lay_out(visit))
    }

    fn rows(&self, level: usize) -> Rows<'_, T> {
        let Mip { size, grid, .. } = &self.0[level];
        Rows { size: *size, texels: grid.texels() }
    }

    fn copy(&self, tap: &Tap, patch: &mut Patch<T>) {
        let Mip { size, grid, .. } = &self.0[tap.level];
        grid.copy(*size, &tap.index, patch);
    }
}
