//! A frame's buffers as pictures to look at, and as textures to draw with.

use std::borrow::Cow;

use image::{ImageBuffer, RgbaImage};
use rastrum_math::Rgba;
use rastrum_shading::false_color::{self, painted, painted_points};
use rastrum_texture::{ColorSpace, Texture};

use crate::{Error, Frame, Layer, Numbers};

impl Frame {
    /// The colour as an image, if it was rendered.
    pub fn picture(&self) -> Option<ImageBuffer<image::Rgba<u8>, &[u8]>> {
        ImageBuffer::from_raw(self.size[0], self.size[1], self.color.as_flattened())
            .filter(|_| !self.color.is_empty())
    }

    /// A layer as 8-bit RGBA pixels. Ground truth is in [false colours](false_color), and
    /// transparent where nothing is drawn.
    pub fn view(&self, layer: Layer) -> Result<Cow<'_, [[u8; 4]]>, Error> {
        self.require(layer)?;
        Ok(match layer {
            Layer::Color => Cow::Borrowed(&self.color[..]),
            Layer::Linear => {
                self.linear.iter().map(|&light| Rgba::from(light).unpremultiplied().to_srgb8()).collect()
            }
            Layer::Depth => painted(&self.depth, false_color::of_depths(&self.depth)).into(),
            Layer::Normals => painted(&self.normals, false_color::of_normal).into(),
            Layer::Ids => painted(&self.ids, false_color::of_number).into(),
            Layer::Triangles => painted(&self.triangles, false_color::of_number).into(),
            Layer::Barycentrics => painted(&self.barycentrics, false_color::of_weights).into(),
            Layer::Positions => painted_points(&self.positions).into(),
            Layer::ObjectCoordinates => painted_points(&self.object_coordinates).into(),
            Layer::Uvs => painted(&self.uvs, false_color::of_uv).into(),
            Layer::Flow => {
                // What stands still cannot be told from the background, so both are white.
                let colors = self.flow.iter().copied().map(false_color::of_motions(&self.flow));
                colors.map(|[r, g, b]| [r, g, b, 255]).collect()
            }
            Layer::Attributes => {
                painted_points(&false_color::leading_channels(&self.attributes, self.channels(layer))).into()
            }
        })
    }

    /// A copy of a layer's values, for a material or a shader to read.
    ///
    /// Colour is decoded to linear light. A single number is in red, green and blue. Ground truth has
    /// an alpha of 1 where something is drawn, and 0 elsewhere.
    pub fn texture(&self, layer: Layer) -> Result<Texture, Error> {
        self.require(layer)?;
        let [width, height] = self.size;
        let channels = self.channels(layer);
        let of_numbers = |number: &dyn Fn(usize) -> f32| {
            Texture::from_fn(width, height, |x, y| {
                let first = (y as usize * width as usize + x as usize) * channels;
                let [r, g, b] = [0, 1, 2].map(|channel| number(first + channel % channels));
                let alpha =
                    if layer == Layer::Linear { number(first + 3) } else { f32::from([r, g, b] != [0.0; 3]) };
                Rgba::new(r, g, b, alpha)
            })
        };
        Ok(match self.numbers(layer) {
            Numbers::Floats(values) => of_numbers(&|index| values[index]),
            Numbers::Integers(values) => of_numbers(&|index| values[index] as f32),
            Numbers::Bytes(bytes) => {
                let image = RgbaImage::from_raw(width, height, bytes.to_vec());
                Texture::new(image.ok_or(Error::NotRendered(layer.name()))?, ColorSpace::Srgb)
            }
        }?)
    }

    pub(crate) fn require(&self, layer: Layer) -> Result<(), Error> {
        if self.outputs().has(layer) { Ok(()) } else { Err(Error::NotRendered(layer.name())) }
    }
}
