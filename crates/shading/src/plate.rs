//! An image behind the surfaces, such as a frame of a video.

use rastrum_math::{Floats, Packet, Rgba, Simd, Staged, Vec2};
use rastrum_texture::{Filter, Footprint, Sampler, Texture, Wrap};

use crate::ShaderScratch;

/// An image that is stretched over a picture.
#[derive(Debug)]
pub struct Plate<'a> {
    image: &'a Texture,
    filter: Filter,
    /// The share of the image's width and height that one pixel of the raster covers.
    step: Vec2,
}

impl<'a> Plate<'a> {
    /// The `raster` is larger than the `picture` if that is supersampled.
    pub fn new(image: &'a Texture, picture: [u32; 2], raster: [u32; 2]) -> Self {
        // An image of the picture's own size comes through unchanged.
        let filter = if image.size() == picture { Filter::Nearest } else { Filter::Trilinear };
        Self { image, filter, step: Vec2::from(raster.map(|side| 1.0 / side as f32)) }
    }

    /// Writes the colours, with premultiplied alpha, of pixels that are counted from the pixel `corner`.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        _: S,
        corner: [i32; 2],
        pixels: &[Vec2<Packet>],
        scratch: &mut ShaderScratch,
        colors: &mut [Rgba<Packet>],
    ) {
        let [left, top] = corner.map(|side| side as f32 + 0.5);
        let per_x = Vec2::new(self.step.x, 0.0).broadcast::<Floats<S>>();
        let per_y = Vec2::new(0.0, self.step.y).broadcast();
        let mut footprints = Staged::new();
        for pixel in pixels {
            let pixel = pixel.load::<S>();
            let uv = Vec2::new((pixel.x + left) * self.step.x, (pixel.y + top) * self.step.y);
            footprints.push(Footprint { uv, per_x, per_y }.store());
        }

        scratch.lookups().0.sample(self.image, &Sampler::new(self.filter, Wrap::Clamp), &footprints, colors);
        if self.image.has_alpha() {
            for color in colors {
                *color = color.load::<S>().premultiplied().store();
            }
        } else {
            colors.iter_mut().for_each(|color| color.a = Packet::splat(1.0));
        }
    }
}
