//! A texture's mip levels, each laid out for sampling only once that pays.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use image::Rgba32FImage;

use crate::fetch::Levels;
use crate::level::Level;
use crate::mipmap::{halve, halve_grid, level_count, level_size};
use crate::patch::Patch;
use crate::plan::Tap;
use crate::texel::Texel;

/// A level of up to this many texels is cheaper to lay out than to read even once without.
const SMALL: usize = 128 * 128;

/// Writes the texels from an index on, in reading order.
type Reader<T> = Box<dyn Fn(usize, &mut [T]) + Send + Sync>;

pub struct Chain<T>(Vec<Mip<T>>);

struct Mip<T> {
    size: [usize; 2],
    read: Reader<T>,
    laid_out: OnceLock<Level<T>>,
    /// The first visit that read it, or 0.
    first_visit: AtomicU64,
}

impl<T: Texel> Chain<T> {
    pub fn new<Channel: Copy + Send + Sync + 'static, const N: usize>(
        size: [u32; 2],
        source: Vec<Channel>,
        decode: impl Fn([Channel; N]) -> T + Send + Sync + 'static,
    ) -> Self {
        let mip = |level, read: Reader<T>| Mip {
            size: level_size(size, level).map(|side| side as usize),
            read,
            laid_out: OnceLock::new(),
            first_visit: AtomicU64::new(0),
        };
        let read_source = move |first: usize, texels: &mut [T]| {
            for (texel, &pixel) in texels.iter_mut().zip(&source.as_chunks().0[first..]) {
                *texel = decode(pixel);
            }
        };

        let [width, height] = size.map(|side| side as usize);
        let mut grid = halve([width, height], |y, row| read_source(y * width, row));
        let mut mips = vec![mip(0, Box::new(read_source))];
        for level in 1..level_count(size) {
            let next = halve_grid((width >> level).max(1), &grid);
            let read_grid = move |first: usize, texels: &mut [T]| {
                texels.iter_mut().zip(&grid[first..]).for_each(|(to, from)| *to = *from)
            };
            mips.push(mip(level, Box::new(read_grid)));
            grid = next;
        }
        Self(mips)
    }

    pub fn picture(&self, level: usize) -> Rgba32FImage {
        let Mip { size: [width, height], read, .. } = &self.0[level];
        let mut texels = vec![T::zeroed(); width * height];
        read(0, &mut texels);
        Rgba32FImage::from_fn(*width as u32, *height as u32, |x, y| {
            texels[y as usize * width + x as usize].channels().map(|value| value / T::ONE).into()
        })
    }
}

impl<T: Texel> Mip<T> {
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
                .get_or_init(|| Level::from_rows(width, height, |y, row| (self.read)(y * width, row)))
        })
    }
}

impl<T: Texel> Levels<T> for Chain<T> {
    #[inline(always)]
    fn laid_out(&self, level: usize, visit: u64) -> Option<&Level<T>> {
        self.0[level].laid_out.get().or_else(|| self.0[level].lay_out(visit))
    }

    fn copy(&self, tap: &Tap, patch: &mut Patch<T>) {
        let Mip { size, read, .. } = &self.0[tap.level];
        patch.fill(*size, &tap.index, read);
    }
}
