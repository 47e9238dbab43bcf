//! Keeps outputs from replacing inputs and each other.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::is_standard_stream;
use crate::Error;

/// More links in a row than any system follows.
const MAX_LINKS: usize = 64;

/// The files that a job has read, and those that it is going to write.
#[derive(Default)]
pub struct Guard {
    read: HashSet<PathBuf>,
    claimed: HashSet<PathBuf>,
}

/// The one name of a file that need not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or(path.into());
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { break };
        path.pop();
        path.push(link);
    }
    let resolved =
        path.ancestors().find_map(|part| Some((fs::canonicalize(part).ok()?, part.components().count())));
    let (mut real, known) = resolved.unwrap_or_default();
    for component in path.components().skip(known) {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
    }
    real
}

impl Guard {
    pub fn new(read: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { read: read.into_iter().map(|path| identity(path.as_ref())).collect(), ..Self::default() }
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.read.contains(&identity(path))
    }

    /// Notes an output, unless it would destroy something.
    pub fn claim(&mut self, path: &Path) -> Result<(), Error> {
        let is_stream = is_standard_stream(path);
        if !is_stream && path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(());
        }
        let real = if is_stream { path.into() } else { identity(path) };
        if self.read.contains(&real) {
            Err(Error::file(path, "this output would replace a file that the render reads"))
        } else if !self.claimed.insert(real) {
            Err(Error::usage(format_args!("two outputs would both be written to {}", path.display())))
        } else {
            Ok(())
        }
    }
}
