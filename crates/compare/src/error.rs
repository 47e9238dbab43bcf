//! What can stop a comparison.

use std::fmt::Display;
use std::path::Path;

use rastrum_io::{Clash, LoadError, WriteError, printable};

/// Why it cannot be told whether pictures agree.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// A request that makes no sense, whatever the pictures.
    #[error("{0}")]
    Usage(String),
    /// A fault with a folder. The message names it, and is safe to print.
    #[error("{0}")]
    Folder(String),
    #[error("the sizes differ: {}x{} and {}x{}", .0[0], .0[1], .1[0], .1[1])]
    DifferentSizes([u32; 2], [u32; 2]),
    #[error(transparent)]
    Clash(#[from] Clash),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Error {
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Usage(printable(message))
    }

    pub(crate) fn folder(path: &Path, cause: impl Display) -> Self {
        Self::Folder(printable(format_args!("{}: {cause}", path.display())))
    }
}

/// Refuses wrong usage.
pub fn require(holds: bool, message: impl Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::usage(message)) }
}

/// So that one function can use `?` on a render and on a comparison.
impl From<Error> for rastrum_pipeline::Error {
    fn from(error: Error) -> Self {
        Self::Other(error.into())
    }
}
