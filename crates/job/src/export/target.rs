//! One output, and what it holds.

use std::ffi::OsString;
use std::path::PathBuf;

use rastrum_io::OutputFormat::{self, Apng, Gif};
use rastrum_pipeline::Layer;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// A layer's exact values.
    Values(Layer),
    /// A layer to look at.
    Picture(Layer),
    /// The objects' masks.
    Objects,
    /// The colour of all frames, with so many in a row.
    Sheet(Option<u32>),
}

impl Content {
    pub const DEPTH: Self = Self::Values(Layer::Depth);

    pub fn layer(self) -> Layer {
        match self {
            Self::Values(layer) | Self::Picture(layer) => layer,
            Self::Objects => Layer::Ids,
            Self::Sheet(_) => Layer::Color,
        }
    }

    /// Whether it is colour of either kind.
    pub fn is_color(self) -> bool {
        matches!(self.layer(), Layer::Color | Layer::Linear)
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
