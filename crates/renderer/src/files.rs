//! The short way from a file and to a file.

use std::io::{self, Write};
use std::path::Path;

use rastrum_io::OutputFormat::{self, Apng, Exr, Gif, Jpeg, Npy, Png, WebP};
use rastrum_io::{LoadOptions, save, save_picture, write_depth_exr, write_linear_exr, write_npy};
use rastrum_scene::{Pose, Scene};

use crate::{Error, Frame, Layer};

const FORMATS: &[OutputFormat] = &[Png, Jpeg, WebP, Exr, Gif, Apng, Npy];

/// Reads a model in its rest pose. [`rastrum_io::load`] has options, warnings and animation.
///
/// ```no_run
/// let scene = rastrum::load("helmet.glb")?;
/// let settings = rastrum::Settings::default();
/// let camera = rastrum::Camera::framing(&scene, settings.size)?;
/// rastrum::Renderer::new().render(&scene, &camera, &settings)?.save("helmet.png")?;
/// # Ok::<(), rastrum::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Scene, Error> {
    Ok(rastrum_io::load(path, &LoadOptions::default())?.model.pose(&Pose::default())?)
}

impl Frame {
    /// Writes the colour picture in the format that the extension names. An EXR file gets the linear
    /// colour, if that was rendered.
    ///
    /// A `.npy` file gets the values of depth, and so does an EXR file if no colour was rendered.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let has_color = !self.color.is_empty() || !self.linear.is_empty();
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
        let holds_values = match (layer, format) {
            (_, Npy) | (Layer::Depth, Exr) => true,
            (Layer::Color, Exr) => !self.linear.is_empty(),
            _ => false,
        };

        if !holds_values {
            Ok(save_picture(path, self.size, self.view(layer)?.as_flattened())?)
        } else if self.has_values(layer) {
            Ok(save(path, |file| self.write_values(layer, format, file))?)
        } else {
            Err(Error::NotRendered(layer.name()))
        }
    }

    fn has_values(&self, layer: Layer) -> bool {
        !match layer {
            Layer::Color => self.linear.is_empty(),
            Layer::Depth => self.depth.is_empty(),
            Layer::Normals => self.normals.is_empty(),
            Layer::Ids => self.ids.is_empty(),
            Layer::Triangles => self.triangles.is_empty(),
            Layer::Barycentrics => self.barycentrics.is_empty(),
        }
    }

    /// Writes linear colour as EXR, depth as EXR or an array, and any other layer as an array.
    pub(crate) fn write_values(
        &self,
        layer: Layer,
        format: OutputFormat,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let [width, height] = self.size.map(|side| side as usize);
        let scalars = &[height, width];
        let vectors = &[height, width, 3];
        match layer {
            Layer::Color => write_linear_exr(out, self.size, self.linear.as_flattened()),
            Layer::Depth if format == Exr => write_depth_exr(out, self.size, &self.depth),
            Layer::Depth => write_npy(out, scalars, &self.depth),
            Layer::Normals => write_npy(out, vectors, self.normals.as_flattened()),
            Layer::Ids => write_npy(out, scalars, &self.ids),
            Layer::Triangles => write_npy(out, scalars, &self.triangles),
            Layer::Barycentrics => write_npy(out, vectors, self.barycentrics.as_flattened()),
        }
    }
}
