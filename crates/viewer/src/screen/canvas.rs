//! Boxes and letters on a window's pixels. Whatever lies outside is cut off.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{mix, share_of};

const WEIGHT: FontWeight = FontWeight::Regular;

pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    pub width: usize,
    pub height: usize,
    font: RasterHeight,
}

impl<'a> Canvas<'a> {
    /// Its font is the one nearest to 16 points.
    pub fn new(pixels: &'a mut [u32], size: [u32; 2], density: f64) -> Self {
        let font = match 16.0 * density {
            ..18.0 => RasterHeight::Size16,
            ..22.0 => RasterHeight::Size20,
            ..28.0 => RasterHeight::Size24,
            _ => RasterHeight::Size32,
        };
        Self { pixels, width: size[0] as usize, height: size[1] as usize, font }
    }

    /// The width and height of a letter.
    pub fn cell(&self) -> [usize; 2] {
        [get_raster_width(WEIGHT, self.font), self.font.val()]
    }

    fn rows(
        &mut self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
    ) -> impl Iterator<Item = &mut [u32]> {
        let columns = left.min(self.width)..(left + width).min(self.width);
        self.pixels.chunks_mut(self.width).skip(top).take(height).map(move |row| &mut row[columns.clone()])
    }

    pub fn fill(&mut self, corner: [usize; 2], size: [usize; 2], color: u32, alpha: u8) {
        for row in self.rows(corner, size) {
            row.iter_mut().for_each(|pixel| *pixel = mix(*pixel, color, share_of(alpha)));
        }
    }

    /// Writes one letter, or a question mark if the font lacks it.
    pub fn letter(&mut self, corner: [usize; 2], letter: char, color: u32) {
        let glyph = |letter| get_raster(letter, WEIGHT, self.font);
        let Some(glyph) = glyph(letter).or_else(|| glyph('?')) else { return };

        for (row, inks) in self.rows(corner, [glyph.width(), glyph.height()]).zip(glyph.rows()) {
            for (pixel, &ink) in row.iter_mut().zip(inks) {
                *pixel = mix(*pixel, color, share_of(ink));
            }
        }
    }
}
