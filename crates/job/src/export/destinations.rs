//! Which files a render becomes.

use std::path::{Path, PathBuf};

use rastrum_io::OutputFormat::{self, Apng, Exr, Gif, Jpeg, Json, Npy, Png, WebP};
use rastrum_pipeline::{Layer, Outputs};

use super::target::{Content, Target};
use crate::Error;
use crate::error::require_of;
use crate::options::{TransformsStyle, flags};

const DEPTH_SCALE: f64 = 1000.0;
const PICTURES: &[OutputFormat] = &[Png, Jpeg, WebP, Gif, Apng];
const ARRAYS: &[OutputFormat] = &[Npy, Png, Jpeg, WebP, Gif, Apng];

flags! {
    /// The files of a render. The extension of each name picks its format, and `-` is the
    /// [stream](crate::Export::with_stream). Each of the lists can name several files.
    pub struct Destinations {
        "Outputs" {
            /// The colour picture: .png, .jpg, .webp or linear .exr; .gif and .apng hold all frames
            output: Vec<PathBuf> = "FILE",
            /// The format of the colour picture, whatever its name
            format: Option<OutputFormat> = "FORMAT",
            /// The distance along the view axis, or from the eye in a fisheye or panorama: .npy, .exr or 16-bit .png
            depth: Vec<PathBuf> = "FILE",
            /// The steps of a 16-bit depth PNG in one model unit (default: 1000)
            depth_scale: Option<f64> = "STEPS",
            /// Depth as a picture to look at
            depth_picture: Vec<PathBuf> = "FILE",
            /// World-space normals: .npy, or a picture to look at
            normals: Vec<PathBuf> = "FILE",
            /// The IDs of objects: .npy, or a picture to look at
            ids: Vec<PathBuf> = "FILE",
            /// The numbers of triangles within their objects: .npy, or a picture to look at
            triangles: Vec<PathBuf> = "FILE",
            /// The weights of those triangles' corners: .npy, or a picture to look at
            barycentrics: Vec<PathBuf> = "FILE",
            /// Points in the world: .npy, or a picture to look at
            positions: Vec<PathBuf> = "FILE",
            /// Points in their own meshes' coordinates: .npy, or a picture to look at
            object_coordinates: Vec<PathBuf> = "FILE",
            /// Texture coordinates, from the image's bottom left: .npy, or a picture to look at
            uvs: Vec<PathBuf> = "FILE",
            /// In a series, the pixels right and down to where each point was in the frame before: .npy, or a
            /// picture to look at
            flow: Vec<PathBuf> = "FILE",
            /// Each object's full mask, box and visible share: .json
            objects: Vec<PathBuf> = "FILE",
            /// One picture with all frames side by side
            contact_sheet: Vec<PathBuf> = "FILE",
            /// The frames in a row of the contact sheet; about square, if not given
            columns: Option<u32> = "N",
            /// The cameras, NeRF-style. Numbered files get a transforms.json beside them, if not given
            transforms: Option<PathBuf> = "FILE",
            /// The loader that the cameras and depths are written for (default: plain)
            transforms_style: Option<TransformsStyle> = "STYLE",
        }
    }
}

impl Destinations {
    /// Whether no picture or array is named.
    pub fn is_empty(&self) -> bool {
        self.clone().lists().iter().all(|list| list.is_empty())
    }

    /// The same, with a colour picture named `stem` if nothing else is named.
    pub fn or_picture(&self, stem: impl AsRef<Path>) -> Self {
        let name = stem.as_ref().with_added_extension(self.format.unwrap_or(Png).extensions()[0]);
        Self { output: if self.is_empty() { vec![name] } else { self.output.clone() }, ..self.clone() }
    }

    /// The buffers that the files need, or just the colour if none is named.
    pub fn outputs(&self) -> Result<Outputs, Error> {
        let layers = self.targets()?.into_iter().map(|target| target.content.layer());
        let outputs = Outputs { objects: !self.objects.is_empty(), ..layers.collect() };
        Ok(if self.is_empty() { Outputs::COLOR } else { outputs })
    }

    pub(crate) fn steps_per_unit(&self) -> f64 {
        self.depth_scale.unwrap_or(DEPTH_SCALE)
    }

    pub(crate) fn lists(&mut self) -> [&mut Vec<PathBuf>; 13] {
        let Self {
            output,
            depth,
            depth_picture,
            normals,
            ids,
            triangles,
            barycentrics,
            positions,
            object_coordinates,
            uvs,
            flow,
            objects,
            contact_sheet,
            format: _,
            depth_scale: _,
            columns: _,
            transforms: _,
            transforms_style: _,
        } = self;
        [
            output,
            depth,
            depth_picture,
            normals,
            ids,
            triangles,
            barycentrics,
            positions,
            object_coordinates,
            uvs,
            flow,
            objects,
            contact_sheet,
        ]
    }

    pub(crate) fn targets(&self) -> Result<Vec<Target>, Error> {
        require_of("depth_scale", self.steps_per_unit() > 0.0, "must be above 0")?;
        require_of("columns", self.columns != Some(0), "must be at least 1")?;
        let mut targets = Vec::new();
        let mut add = |paths: &[PathBuf], given: Option<_>, formats, content: &dyn Fn(_) -> _| {
            for path in paths {
                let format = given.map_or_else(|| OutputFormat::from_path(path, formats), Ok);
                let format = format.map_err(Error::usage)?;
                targets.push(Target { path: path.clone(), format, content: content(format) });
            }
            Ok::<_, Error>(())
        };
        for layer in Layer::ALL {
            let by_format = |format| match (layer, format) {
                (Layer::Color, Exr) => Content::Values(Layer::Linear),
                (_, Npy) => Content::Values(layer),
                _ => Content::Picture(layer),
            };
            match layer {
                Layer::Color => add(&self.output, self.format, OutputFormat::PICTURES, &by_format)?,
                // One is the colour's EXR file, and no file of a model has the other.
                Layer::Linear | Layer::Attributes => {}
                Layer::Depth => {
                    add(&self.depth, None, &[Npy, Exr, Png], &|_| Content::DEPTH)?;
                    add(&self.depth_picture, None, PICTURES, &by_format)?;
                }
                Layer::Normals => add(&self.normals, None, ARRAYS, &by_format)?,
                Layer::Ids => add(&self.ids, None, ARRAYS, &by_format)?,
                Layer::Triangles => add(&self.triangles, None, ARRAYS, &by_format)?,
                Layer::Barycentrics => add(&self.barycentrics, None, ARRAYS, &by_format)?,
                Layer::Positions => add(&self.positions, None, ARRAYS, &by_format)?,
                Layer::ObjectCoordinates => add(&self.object_coordinates, None, ARRAYS, &by_format)?,
                Layer::Uvs => add(&self.uvs, None, ARRAYS, &by_format)?,
                Layer::Flow => add(&self.flow, None, ARRAYS, &by_format)?,
            }
        }
        add(&self.objects, None, &[Json], &|_| Content::Objects)?;
        add(&self.contact_sheet, None, &[Png, Jpeg, WebP], &|_| Content::Sheet(self.columns))?;
        Ok(targets)
    }
}
