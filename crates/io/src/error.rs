//! Why a file cannot be read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rastrum_geometry::MeshError;
use rastrum_scene::ModelError;
use rastrum_shading::ShadingError;
use rastrum_texture::TextureError;

use crate::Format;
use crate::option_name::OptionName;
use crate::printable::printable;

const MAX_MEMORY: OptionName = OptionName("max_memory");

/// A file that cannot be read. Its message names the file and the cause, and is safe to print.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(format_args!("{}: {cause}", path.display())))]
pub struct LoadError {
    /// The file, or the name that was given for the bytes.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with a file. The message may quote the file: see [`printable`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system could not read it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Neither its name nor its content is that of a known format.
    #[error("not a {} file", Format::listed())]
    UnknownFormat,
    /// It is truncated or inconsistent.
    #[error("{0}")]
    Invalid(String),
    /// It needs a feature that Rastrum lacks.
    #[error("{0}")]
    Unsupported(String),
    /// A file that it refers to is missing or may not be read.
    #[error("cannot read \"{name}\": {reason}")]
    Asset {
        /// The path, as the model gives it.
        name: String,
        /// Why not.
        reason: String,
    },
    /// It would pass [`Limits::memory`](crate::Limits::memory), which is this many bytes.
    #[error("decoding it needs more than the limit of {} MiB; {MAX_MEMORY} raises the limit", .0 >> 20)]
    Memory(u64),
    /// Its geometry would decode to more than this many bytes, which is far more than its files hold.
    #[error("it would expand to over {} MiB, far beyond its size; {MAX_MEMORY} raises the limit", .0 >> 20)]
    Expansion(u64),
    /// It would pass [`Limits::primitives`](crate::Limits::primitives), which is this number.
    #[error("it draws more than the limit of {0} triangles, lines and points")]
    Primitives(u64),
    /// [`LoadOptions::interrupt`](crate::LoadOptions::interrupt) was raised.
    #[error("interrupted")]
    Interrupted,
}

impl Cause {
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }

    /// Says where in the file an inconsistency is.
    pub(crate) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            other => other,
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.into(), cause: self }
    }
}

macro_rules! invalid_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Cause {
            fn from(error: $error) -> Self {
                Self::invalid(error)
            }
        }
    )*};
}
invalid_from!(MeshError, ModelError, ShadingError, TextureError, image::ImageError);
