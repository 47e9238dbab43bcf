//! The state of a model's files at the time of a load, by which a later change is noticed.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A load that looks at more paths than this counts as having gaps.
const MAX_STAMPS: usize = 10_000;

/// What tells two versions of a file apart without reading them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Archives and copies set the time of modification, but nothing can set this one.
    status_changed: [i64; 2],
}

impl Stamp {
    /// That of the file that a path leads to, if there is one.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            status_changed: status_changed(&metadata),
        })
    }
}

#[cfg(unix)]
fn status_changed(metadata: &Metadata) -> [i64; 2] {
    use std::os::unix::fs::MetadataExt;
    [metadata.ctime(), metadata.ctime_nsec()]
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> [i64; 2] {
    [0; 2]
}

/// What a load depended on. If it has no gaps and its stamps still hold, another load gives the same.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Each path that was read or tried, with its stamp from before that.
    pub stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// Whether a texture or a material library was left out. The stamps then stop short.
    pub has_gaps: bool,
}

impl Sources {
    /// Call it before looking at what the path holds.
    pub(crate) fn note(&mut self, path: &Path) {
        self.has_gaps |= self.stamps.len() >= MAX_STAMPS;
        if !self.has_gaps && !self.stamps.contains_key(path) {
            self.stamps.insert(path.into(), Stamp::of(path));
        }
    }
}
