//! The models of a batch, and the names that their outputs get.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rastrum_io::{Format, identity};
use walkdir::WalkDir;

/// One model, or one place that could not be searched.
#[derive(Debug)]
pub struct Input {
    /// As the user would write it.
    pub path: PathBuf,
    /// Its path below the folder that holds all inputs, which no other model shares.
    pub name: PathBuf,
    /// What tells its row from those of other models.
    pub key: PathBuf,
    pub fault: Option<String>,
}

/// The same for all ways to write the path of a model.
pub fn key(input: &str) -> PathBuf {
    with_real_folder(input.as_ref())
}

/// Resolves links among a file's folders, but not the file itself: a link has a name of its own.
fn with_real_folder(file: &Path) -> PathBuf {
    match (file.parent(), file.file_name()) {
        (Some(folder), Some(name)) => identity(&Path::new(".").join(folder)).join(name),
        _ => identity(file),
    }
}

/// The models in and below a folder, as a batch finds them.
pub fn models_in(folder: &Path) -> Vec<PathBuf> {
    // The folder itself is searched even if it is the one to skip.
    gather(&[folder.into()], folder).into_iter().map(|input| input.path).collect()
}

/// The files among `inputs` and the models in the folders among them, sorted and once each.
///
/// Within a folder, hidden entries, links to folders and the folder `skipped` are passed over.
pub fn gather(inputs: &[PathBuf], skipped: &Path) -> Vec<Input> {
    let skipped = identity(skipped);
    let mut found = BTreeMap::new();
    let mut folders = Vec::new();
    for input in inputs {
        if !input.is_dir() {
            folders.extend(with_real_folder(input).parent().map(Path::to_owned));
            found.entry(with_real_folder(input)).or_insert((input.clone(), None));
            continue;
        }
        let root = identity(input);
        folders.push(root.clone());
        let below_root = |path: &Path| root.join(path.strip_prefix(input).unwrap_or(path));
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !is_hidden && below_root(entry.path()) != skipped
        };
        for entry in WalkDir::new(input).into_iter().filter_entry(is_wanted) {
            let (path, fault) = match entry {
                Ok(entry) if entry.file_type().is_dir() || Format::from_path(entry.path()).is_none() => {
                    continue;
                }
                Ok(entry) => (entry.into_path(), None),
                Err(error) => (error.path().unwrap_or(input).to_owned(), Some(error.to_string())),
            };
            found.entry(below_root(&path)).or_insert((path, fault));
        }
    }
    let shared =
        |other: &PathBuf| folders[0].components().zip(other.components()).take_while(|(a, b)| a == b).count();
    let depth = folders.iter().map(shared).min().unwrap_or_default();
    let input = |(place, (path, fault)): (PathBuf, (PathBuf, _))| {
        let steps = place.components().skip(depth).filter_map(|step| match step {
            Component::Normal(name) => Some(name.to_owned()),
            // Inputs on different drives share no folder at all.
            Component::Prefix(drive) => {
                Some(drive.as_os_str().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "").into())
            }
            _ => None,
        });
        Input { key: key(&path.to_string_lossy()), path, name: steps.collect(), fault }
    };
    found.into_iter().map(input).collect()
}
