//! Reading the maps that the options name.

use rastrum_io::ImageLoader;
use rastrum_math::Rgb;
use rastrum_texture::ColorSpace;

use crate::Error;
use crate::edits::{Paint, Relief, Swatch};
use crate::options::MapSource;

pub struct Maps<'a> {
    pub images: &'a ImageLoader<'a>,
    /// Picks the noise of solid textures.
    pub seed: u32,
}

impl Maps<'_> {
    fn swatch(&self, source: Option<MapSource>, space: ColorSpace) -> Result<Option<Swatch>, Error> {
        Ok(match source {
            Some(MapSource::File(path)) => Some(Swatch::Image(self.images.texture(&path, space)?)),
            Some(MapSource::Solid(pattern, size)) => Some(Swatch::Solid { pattern, size, seed: self.seed }),
            None => None,
        })
    }

    /// A map of plain numbers.
    pub fn numbers(&self, source: Option<MapSource>) -> Result<Option<Swatch>, Error> {
        self.swatch(source, ColorSpace::Linear)
    }

    /// A colour times a map. A map alone counts in full.
    pub fn color(&self, factor: Option<Rgb>, source: Option<MapSource>) -> Result<Option<Paint<Rgb>>, Error> {
        let map = self.swatch(source, ColorSpace::Srgb)?;
        Ok(factor.or(map.is_some().then_some(Rgb::WHITE)).map(|factor| Paint { factor, map }))
    }

    pub fn relief(&self, source: Option<MapSource>, height: f32) -> Result<Option<Relief>, Error> {
        Ok(self.numbers(source)?.map(|map| Relief { map, height }))
    }
}
