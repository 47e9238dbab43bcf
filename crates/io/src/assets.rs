//! Finds the files that a model names, and keeps it from reading any others.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use crate::Cause;
use crate::context::locked;

/// How many of the last folders of a path from another machine are tried beside the model.
const FOLDERS_TRIED: usize = 4;

const OUTSIDE: &str =
    "it lies outside the model's folder; --asset-root names another folder that may be read";
const NOT_REGULAR: &str = "it is not a regular file in the model's folder or under --asset-root";
const NO_FOLDER: &str = "the model has no folder of its own; --asset-root names one that may be read";

/// The folders that a model may read from.
#[derive(Default)]
pub(crate) struct Assets {
    /// With links resolved, in the order of search.
    roots: Vec<PathBuf>,
    /// The entries of each folder that was searched, by their names in lower case.
    listings: Mutex<BTreeMap<PathBuf, BTreeMap<String, OsString>>>,
}

/// A path with `.` and `..` worked out, without asking the file system.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

impl Assets {
    pub fn new(model: Option<&Path>, asset_root: Option<&Path>) -> Result<Self, Cause> {
        let mut roots = Vec::new();
        if let Some(model) = model {
            roots.extend(std::path::absolute(model)?.parent().map(fs::canonicalize).transpose()?);
            // If the model is a link, its files may lie beside either end.
            roots.extend(fs::canonicalize(model).ok().as_deref().and_then(Path::parent).map(Path::to_owned));
        }
        if let Some(root) = asset_root {
            let name = root.display().to_string();
            let failed = |error| Cause::Asset { name, reason: format!("{error} (given as --asset-root)") };
            roots.push(fs::canonicalize(root).map_err(failed)?);
        }
        roots.dedup();
        Ok(Self { roots, ..Self::default() })
    }

    fn allows(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// The regular file that `name` means, with links resolved. It is looked for in the folder `from`
    /// and then in the roots: first as written, then by ever fewer of its last components.
    pub fn find(&self, name: &str, from: Option<&Path>) -> Result<PathBuf, Cause> {
        let written = name.replace('\\', "/");
        let tails: Vec<_> = written.rmatch_indices('/').take(FOLDERS_TRIED + 1).collect();
        let tails = tails.into_iter().rev().map(|(slash, _)| &written[slash + 1..]);
        let mut refusal = self.roots.is_empty().then_some(NO_FOLDER);
        for (attempt, relative) in std::iter::once(written.as_str()).chain(tails).enumerate() {
            for (rank, folder) in from.into_iter().chain(self.roots.iter().map(PathBuf::as_path)).enumerate()
            {
                let path = normalized(&folder.join(relative));
                let found = if self.allows(&path) { self.respelled(&path) } else { Some(path.clone()) };
                match found.and_then(|found| fs::canonicalize(found).ok()) {
                    Some(real) if self.allows(&real) && real.is_file() => return Ok(real),
                    Some(real) if self.allows(&path) => {
                        refusal.get_or_insert(if self.allows(&real) { NOT_REGULAR } else { OUTSIDE });
                    }
                    // The message is the same whether or not something is there, so that it tells nothing.
                    _ if (attempt, rank) == (0, 0) && !self.allows(&path) => {
                        refusal.get_or_insert(OUTSIDE);
                    }
                    _ => {}
                }
            }
        }
        Err(Cause::Asset { name: name.into(), reason: refusal.unwrap_or("there is no such file").into() })
    }

    /// The path within a root that exists and differs from this one at most in letter case.
    fn respelled(&self, path: &Path) -> Option<PathBuf> {
        let root = self.roots.iter().find(|root| path.starts_with(root))?;
        let mut found = root.clone();
        for component in path.strip_prefix(root).ok()? {
            if found.join(component).exists() {
                found.push(component);
                continue;
            }
            if !self.allows(&fs::canonicalize(&found).ok()?) {
                return Some(found);
            }
            let mut listings = locked(&self.listings);
            let listing = listings.entry(found.clone()).or_insert_with(|| {
                let entries = fs::read_dir(&found).into_iter().flatten().flatten();
                let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
                names.sort();
                names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
            });
            found.push(listing.get(&component.to_string_lossy().to_lowercase())?);
        }
        Some(found)
    }
}
