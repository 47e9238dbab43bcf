//! What can stop a job.

use std::fmt::Display;
use std::path::Path;

use rastrum_io::{Clash, LoadError, OptionName, WriteError, printable};
use rastrum_pipeline::Error as RenderError;

use crate::edits;

/// Why a job is not done. A message that names an option uses [`OptionName`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// Options that make no sense, whatever the model.
    #[error("{0}")]
    Usage(String),
    /// A fault with a file. The message names the file, and is safe to print.
    #[error("{0}")]
    File(String),
    #[error("there is no animation to take frames from")]
    NoAnimation,
    #[error("there is no {} file among the inputs", rastrum_io::Format::listed())]
    NoModels,
    /// Drawing needs more than these bytes, which are what is left of the memory limit.
    #[error("{}; {} raises the limit", RenderError::Memory(*.0), OptionName("max_memory"))]
    Memory(u64),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Edit(#[from] edits::Error),
    /// Any other fault of the scene, the camera or the settings.
    #[error(transparent)]
    Render(RenderError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Error {
    /// The same error, with the name of the file that it is about, unless it names a file already.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        match self {
            Self::Usage(_) | Self::File(_) | Self::Load(_) | Self::Write(_) => self,
            other => Self::file(path, other),
        }
    }

    /// A fault with a file.
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::File(printable(format_args!("{}: {cause}", path.as_ref().display())))
    }

    /// Wrong usage.
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(printable(message))
    }
}

/// Refuses wrong usage.
pub fn require(holds: bool, message: impl Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::usage(message)) }
}

/// The same for a rule about one option, which the message starts with.
pub fn require_of(option: &str, holds: bool, rule: impl Display) -> Result<(), Error> {
    require(holds, format_args!("{} {rule}", OptionName(option)))
}

impl From<Clash> for Error {
    fn from(clash: Clash) -> Self {
        match clash {
            Clash::Input(_) => Self::File(clash.to_string()),
            Clash::Output(_) => Self::Usage(clash.to_string()),
        }
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Memory(left) => Self::Memory(left),
            RenderError::Load(error) => Self::Load(error),
            RenderError::Write(error) => Self::Write(error),
            other => Self::Render(other),
        }
    }
}

macro_rules! render_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::Render(error.into())
            }
        }
    )*};
}
render_from!(
    rastrum_geometry::MeshError,
    rastrum_scene::CameraError,
    rastrum_scene::ModelError,
    rastrum_shading::ShadingError,
    rastrum_texture::TextureError
);

/// So that one function can use `?` on a render and on a job.
impl From<Error> for RenderError {
    fn from(error: Error) -> Self {
        match error {
            Error::Load(error) => Self::Load(error),
            Error::Render(error) => error,
            Error::Write(error) => Self::Write(error),
            other => Self::Other(other.into()),
        }
    }
}
