//! From a frame to a file.

use std::io::{self, Write};
use std::path::Path;

use rastrum_io::OutputFormat::{self, Apng, Exr, Gif, Jpeg, Npy, Png, WebP};
use rastrum_io::{
    WriteError, save, save_picture, write_depth_exr, write_linear_exr, write_npy, write_picture,
};

use crate::{Error, Frame, Layer, Numbers};

const FORMATS: &[OutputFormat] = &[Png, Jpeg, WebP, Exr, Gif, Apng, Npy];

impl Frame {
    /// Writes the colour picture in the format that the extension names. An EXR file gets the linear
    /// colour, if that was rendered.
    ///
    /// A `.npy` file gets the values of depth, and so does an EXR file if no colour was rendered.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let has_color = self.outputs().any_color();
        let layer = match OutputFormat::from_path(&path, FORMATS)? {
            Npy => Layer::Depth,
            Exr if !has_color && !self.depth.is_empty() => Layer::Depth,
            _ => Layer::Color,
        };
        self.save_layer(layer, path)
    }

    /// Writes one layer. Ground truth keeps its values in a `.npy` file, and depth and linear colour
    /// keep theirs in an EXR file. Anything else is the [picture](Self::view) of the layer.
    pub fn save_layer(&self, layer: Layer, path: impl AsRef<Path>) -> Result<(), Error> {
        let formats = if layer == Layer::Color { OutputFormat::PICTURES } else { FORMATS };
        let format = OutputFormat::from_path(&path, formats)?;
        let layer = if layer == Layer::Color && format == Exr && self.outputs().linear {
            Layer::Linear
        } else {
            layer
        };
        self.require(layer)?;

        if matches!((layer, format), (_, Npy) | (Layer::Depth | Layer::Linear, Exr)) {
            Ok(save(path, |file| self.write_values(layer, format, file))?)
        } else {
            Ok(save_picture(path, self.size, self.view(layer)?.as_flattened())?)
        }
    }

    /// A layer as the bytes of a PNG file, such as `insta::assert_binary_snapshot!` takes.
    pub fn to_png(&self, layer: Layer) -> Result<Vec<u8>, Error> {
        let mut file = Vec::new();
        let written = write_picture(&mut file, Png, self.size, self.view(layer)?.as_flattened());
        written.map_err(|cause| WriteError { path: "the PNG".into(), cause })?;
        Ok(file)
    }

    /// Writes the values of a layer that was rendered: as EXR if that is asked of depth or linear
    /// colour, and otherwise as a NumPy array.
    pub fn write_values(&self, layer: Layer, format: OutputFormat, out: &mut dyn Write) -> io::Result<()> {
        let shape = &self.shape(layer);
        match (self.numbers(layer), layer, format) {
            (Numbers::Floats(light), Layer::Linear, Exr) => write_linear_exr(out, self.size, light),
            (Numbers::Floats(depth), Layer::Depth, Exr) => write_depth_exr(out, self.size, depth),
            (Numbers::Floats(values), ..) => write_npy(out, shape, values),
            (Numbers::Integers(values), ..) => write_npy(out, shape, values),
            (Numbers::Bytes(_), ..) => Err(io::Error::other("8-bit colour is written as a picture")),
        }
    }
}
