//! Keeps outputs from replacing inputs and each other.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::paths::{identity, is_dash};
use crate::printable;

/// An output that would destroy something. Its message names the file, and is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum Clash {
    /// It is also an input.
    #[error("{}: this output would replace a file that is read", printable(.0.display()))]
    Input(PathBuf),
    /// It is also another output.
    #[error("two outputs would both be written to {}", printable(.0.display()))]
    Output(PathBuf),
}

/// The files that a job has read, and those that it is going to write.
#[derive(Default)]
pub struct Guard {
    read: HashSet<PathBuf>,
    claimed: HashSet<PathBuf>,
}

impl Guard {
    /// Protects these inputs.
    pub fn new(read: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { read: read.into_iter().map(|path| identity(path.as_ref())).collect(), ..Self::default() }
    }

    /// Whether a path leads to one of the inputs.
    pub fn has_read(&self, path: &Path) -> bool {
        self.read.contains(&identity(path))
    }

    /// Notes an output, unless it would destroy something.
    pub fn claim(&mut self, path: &Path) -> Result<(), Clash> {
        let is_stream = is_dash(path);
        if !is_stream && path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(());
        }
        let real = if is_stream { path.into() } else { identity(path) };
        if self.read.contains(&real) {
            Err(Clash::Input(path.into()))
        } else if !self.claimed.insert(real) {
            Err(Clash::Output(path.into()))
        } else {
            Ok(())
        }
    }
}
