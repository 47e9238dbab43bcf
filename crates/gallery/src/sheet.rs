//! Panels in a grid, under a title and over their captions.

use image::{Rgba, RgbaImage, imageops};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub const PAPER: Rgba<u8> = Rgba([24, 27, 33, 255]);
const GAP: u32 = 12;
const TITLE_HEIGHT: u32 = 48;
const CAPTION_HEIGHT: u32 = 38;

struct Font(FontWeight, RasterHeight, [u8; 3]);

const TITLE: Font = Font(FontWeight::Bold, RasterHeight::Size24, [255, 255, 255]);
const CAPTION: Font = Font(FontWeight::Regular, RasterHeight::Size20, [222, 226, 234]);

impl Font {
    /// Writes one line, centred on `middle`.
    fn write(&self, page: &mut RgbaImage, text: &str, middle: u32, top: u32) {
        let &Self(weight, height, [r, g, b]) = self;
        let advance = get_raster_width(weight, height) as u32;
        let left = middle.saturating_sub(advance * text.chars().count() as u32 / 2);
        for (place, glyph) in (0..).zip(text.chars().filter_map(|letter| get_raster(letter, weight, height)))
        {
            let ink = |x: u32, y: u32| Rgba([r, g, b, glyph.pixel(x as usize, y as usize).unwrap_or(0)]);
            let ink = RgbaImage::from_fn(advance, glyph.height() as u32, ink);
            imageops::overlay(page, &ink, (left + place * advance).into(), top.into());
        }
    }
}

pub struct Sheet {
    title: &'static str,
    columns: u32,
    panels: Vec<(String, RgbaImage)>,
}

impl Sheet {
    pub fn new(title: &'static str, columns: u32) -> Self {
        Self { title, columns, panels: Vec::new() }
    }

    /// Fills the next cell, in reading order.
    pub fn add(&mut self, caption: impl Into<String>, panel: RgbaImage) {
        self.panels.push((caption.into(), panel));
    }

    /// Every cell is as large as the largest panel.
    pub fn compose(&self) -> RgbaImage {
        let [width, height] = [RgbaImage::width, RgbaImage::height]
            .map(|side| self.panels.iter().map(|(_, panel)| side(panel)).max().unwrap_or(0));
        let (across, down) = (width + GAP, height + CAPTION_HEIGHT);
        let rows = (self.panels.len() as u32).div_ceil(self.columns);
        let mut page = RgbaImage::from_pixel(self.columns * across + GAP, TITLE_HEIGHT + rows * down, PAPER);
        TITLE.write(&mut page, self.title, (self.columns * across + GAP) / 2, GAP);
        for (cell, (caption, panel)) in (0..).zip(&self.panels) {
            let middle = GAP + cell % self.columns * across + width / 2;
            let top = TITLE_HEIGHT + cell / self.columns * down;
            let (x, y) = (middle - panel.width() / 2, top + (height - panel.height()) / 2);
            imageops::replace(&mut page, panel, x.into(), y.into());
            CAPTION.write(&mut page, caption, middle, top + height + 6);
        }
        // Blending can round an alpha of 255 down.
        page.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        page
    }
}
