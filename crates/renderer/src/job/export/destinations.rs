//! Which files a render becomes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rastrum_io::OutputFormat::{self, Apng, Exr, Gif, Jpeg, Npy, Png, WebP};

use super::TransformsStyle;
use crate::job::options::{flags, require};
use crate::{Error, Layer, Outputs};

const DEPTH_SCALE: f64 = 1000.0;
const PICTURES: &[OutputFormat] = &[Png, Jpeg, WebP, Gif, Apng];
const ARRAYS: &[OutputFormat] = &[Npy, Png, Jpeg, WebP, Gif, Apng];

flags! {
    /// The outputs of `rastrum render`. The extension of each name picks its format, and `-` is
    /// standard output. Each of the lists can name several files.
    pub struct Destinations {
        "Outputs" {
            /// The colour picture: .png, .jpg, .webp or linear .exr; .gif and .apng hold all frames
            output: Vec<PathBuf> = "FILE",
            /// The format of the colour picture, whatever its name
            format: Option<OutputFormat> = "FORMAT",
            /// The distance along the view axis: .npy, .exr or 16-bit .png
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

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// A layer's exact values.
    Values(Layer),
    /// A layer to look at.
    Picture(Layer),
    /// The colour of all frames, with so many in a row.
    Sheet(Option<u32>),
}

impl Content {
    pub const DEPTH: Self = Self::Values(Layer::Depth);

    pub fn layer(self) -> Layer {
        match self {
            Self::Values(layer) | Self::Picture(layer) => layer,
            Self::Sheet(_) => Layer::Color,
        }
    }
}

/// One output.
#[derive(Clone, Debug)]
pub struct Target {
    pub path: PathBuf,
    pub format: OutputFormat,
    pub content: Content,
}

impl Target {
    /// Whether one file takes every frame of a series.
    pub fn holds_all_frames(&self) -> bool {
        matches!(self.content, Content::Sheet(_)) || matches!(self.format, Gif | Apng)
    }

    /// The name of its file for one frame of `count`: `chair.png` becomes `chair_0007.png`.
    pub fn numbered(&self, frame: usize, count: usize) -> PathBuf {
        let digits = (count - 1).to_string().len().max(4);
        let mut name = OsString::from(self.path.file_stem().unwrap_or_default());
        name.push(format!("_{frame:0digits$}"));
        self.path.with_file_name(name).with_added_extension(self.path.extension().unwrap_or_default())
    }
}

/// Whether a name means standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a name means that, a device or a pipe.
pub fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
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
        let mut outputs = Outputs { color: self.is_empty(), ..Outputs::NONE };
        for target in self.targets()? {
            match target.content {
                Content::Values(Layer::Color) => outputs.linear = true,
                Content::Values(layer) | Content::Picture(layer) => outputs = outputs.with(layer),
                Content::Sheet(_) => outputs.color = true,
            }
        }
        Ok(outputs)
    }

    pub(crate) fn steps_per_unit(&self) -> f64 {
        self.depth_scale.unwrap_or(DEPTH_SCALE)
    }

    pub(crate) fn lists(&mut self) -> [&mut Vec<PathBuf>; 8] {
        let Self {
            output, depth, depth_picture, normals, ids, triangles, barycentrics, contact_sheet, ..
        } = self;
        [output, depth, depth_picture, normals, ids, triangles, barycentrics, contact_sheet]
    }

    pub(crate) fn targets(&self) -> Result<Vec<Target>, Error> {
        require(self.steps_per_unit() > 0.0, "--depth-scale must be above 0")?;
        require(self.columns != Some(0), "--columns must be at least 1")?;
        let mut targets = Vec::new();
        let mut add = |paths: &[PathBuf], given: Option<_>, formats, content: &dyn Fn(_) -> _| {
            for path in paths {
                let format = given.map_or_else(|| OutputFormat::from_path(path, formats), Ok);
                let format = format.map_err(Error::usage)?;
                targets.push(Target { path: path.clone(), format, content: content(format) });
            }
            Ok::<_, Error>(())
        };
        let by_format = |layer| {
            move |format| {
                if matches!(format, Npy | Exr) { Content::Values(layer) } else { Content::Picture(layer) }
            }
        };
        add(&self.output, self.format, OutputFormat::PICTURES, &by_format(Layer::Color))?;
        add(&self.depth, None, &[Npy, Exr, Png], &|_| Content::DEPTH)?;
        add(&self.depth_picture, None, PICTURES, &by_format(Layer::Depth))?;
        add(&self.normals, None, ARRAYS, &by_format(Layer::Normals))?;
        add(&self.ids, None, ARRAYS, &by_format(Layer::Ids))?;
        add(&self.triangles, None, ARRAYS, &by_format(Layer::Triangles))?;
        add(&self.barycentrics, None, ARRAYS, &by_format(Layer::Barycentrics))?;
        add(&self.contact_sheet, None, &[Png, Jpeg, WebP], &|_| Content::Sheet(self.columns))?;
        Ok(targets)
    }
}
