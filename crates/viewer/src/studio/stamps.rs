//! Telling whether the files of a model have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rastrum_io::{Loaded, Stamp};

/// Paths, each as it was before it was read.
#[derive(Debug, Default)]
pub struct Stamps {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    /// A folder in which every new file counts as a change.
    folder: Option<(PathBuf, Option<Stamp>)>,
}

/// The nearest folder that holds a path and exists.
fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().skip(1).find(|folder| folder.is_dir()).map(PathBuf::from)
}

impl Stamps {
    pub fn add(&mut self, path: &Path) {
        self.files.insert(path.into(), Stamp::of(path));
    }

    pub fn add_with_folder(&mut self, path: &Path) {
        self.add(path);
        self.folder = folder_of(path).map(|folder| (folder.clone(), Stamp::of(&folder)));
    }

    /// Adds what a load has read or looked for.
    pub fn take_from(&mut self, loaded: &Loaded) {
        self.files.extend(loaded.sources.stamps.clone());
        for path in &loaded.files_read {
            self.files.entry(path.clone()).or_insert_with(|| Stamp::of(path));
        }
        self.folder.take_if(|_| !loaded.sources.has_gaps);
    }

    /// Brings the stamps up to date, and returns the paths that had changed.
    pub fn renew(&mut self) -> Vec<PathBuf> {
        let folder = self.folder.as_mut().map(|(path, stamp)| (&*path, stamp));
        let mut changed = Vec::new();
        for (path, stamp) in self.files.iter_mut().chain(folder) {
            let current = Stamp::of(path);
            if std::mem::replace(stamp, current) != current {
                changed.push(path.clone());
            }
        }
        changed
    }

    /// Many programs save by replacing a file, which only its folder gets to know.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        self.files.keys().filter_map(|path| folder_of(path)).collect()
    }
}
