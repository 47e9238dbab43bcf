//! The formats that can be written.

use std::path::Path;

use super::paths::is_stream;
use super::{WriteError, invalid};

/// A format of pictures, animations, arrays or records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// PNG, with straight alpha.
    Png,
    /// JPEG, over white.
    Jpeg,
    /// Lossless WebP.
    WebP,
    /// OpenEXR, in linear light.
    Exr,
    /// GIF, with 256 colours in each frame.
    Gif,
    /// Animated PNG.
    Apng,
    /// A NumPy array.
    Npy,
    /// JSON.
    Json,
}

impl OutputFormat {
    /// The formats of [`write_picture`](crate::write_picture).
    pub const PICTURES: &[Self] = &[Self::Png, Self::Jpeg, Self::WebP, Self::Exr, Self::Gif, Self::Apng];
    /// The formats of [`AnimationWriter`](crate::AnimationWriter), for which PNG means APNG.
    pub const ANIMATIONS: &[Self] = &[Self::Apng, Self::Png, Self::Gif];

    /// Its extensions, the usual one first.
    pub const fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Png => &["png"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::WebP => &["webp"],
            Self::Exr => &["exr"],
            Self::Gif => &["gif"],
            Self::Apng => &["apng"],
            Self::Npy => &["npy"],
            Self::Json => &["json"],
        }
    }

    /// The format among `choices` that a path's extension names, in any letter case.
    ///
    /// `-`, and devices and pipes without an extension, get the first choice.
    pub fn from_path(path: impl AsRef<Path>, choices: &[Self]) -> Result<Self, WriteError> {
        let path = path.as_ref();
        let chosen = choices.iter().find(|format| match path.extension() {
            Some(extension) => format.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known)),
            None => is_stream(path),
        });
        chosen.copied().ok_or_else(|| {
            let known: Vec<_> = choices.iter().map(|format| format.extensions()[0]).collect();
            let cause = invalid(format!("the name must end in one of .{}", known.join(", .")));
            WriteError { path: path.into(), cause }
        })
    }
}
