//! Files that appear whole or not at all.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::WriteError;
use super::paths::end_of_links;

/// A file that is being written. Unless it is committed, its path stays as it was.
///
/// The bytes go to a hidden file beside it, which then takes its name. Links are followed, and a file
/// that is replaced keeps its permissions. A device or a pipe is written directly.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The hidden file, and the name that it takes.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts a file. This already fails if its folder is missing or may not be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let path = path.as_ref();
        Self::open(path).map_err(|cause| WriteError { path: path.into(), cause })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let new = |file, rename| Self {
            path: path.into(),
            writer: BufWriter::with_capacity(1 << 16, file),
            rename,
        };
        let permissions = match File::options().write(true).open(path) {
            Ok(file) if file.metadata()?.is_file() => Some(file.metadata()?.permissions()),
            Ok(stream) => return Ok(new(stream, None)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = end_of_links(path)?;
        // Made like any other file, since temporary files are otherwise private.
        let (file, hidden) = tempfile::Builder::new()
            .prefix(&hidden_prefix(&target))
            .make_in(target.parent().unwrap_or(&target), |hidden| File::create_new(hidden))?
            .into_parts();
        if let Some(permissions) = permissions {
            // Some file systems have none to set.
            let _ = file.set_permissions(permissions);
        }
        Ok(new(file, Some((hidden, target))))
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<(), WriteError> {
        let Self { path, writer, rename } = self;
        let finish = || {
            drop(writer.into_inner()?);
            rename.map_or(Ok(()), |(hidden, target)| hidden.persist(target).map_err(io::Error::from))
        };
        finish().map_err(|cause| WriteError { path, cause })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// How the hidden file of a target begins. It holds a hash, since the name itself might not fit.
fn hidden_prefix(target: &Path) -> String {
    format!(".rastrum-{:016x}-", BuildHasherDefault::<DefaultHasher>::new().hash_one(target.file_name()))
}

/// Removes the hidden files that a killed process left while it wrote these paths, and no others.
pub fn remove_unfinished(paths: impl IntoIterator<Item = PathBuf>) {
    let mut prefixes: BTreeMap<PathBuf, HashSet<String>> = BTreeMap::new();
    for target in paths.into_iter().flat_map(|path| end_of_links(&path)) {
        let folder = target.parent().unwrap_or(&target);
        prefixes.entry(folder.into()).or_default().insert(hidden_prefix(&target));
    }

    for (folder, prefixes) in prefixes {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if name.rfind('-').is_some_and(|dash| prefixes.contains(&name[..=dash])) {
                // One that stays does no harm.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Makes the folders that lead to a file.
pub fn make_folder_for(file: &Path) -> Result<(), WriteError> {
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|cause| WriteError { path: file.into(), cause })
}

/// Runs any of the writers on an [`OutputFile`], and commits that if it succeeds.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("depth.npy");
/// rastrum_io::save(&path, |file| rastrum_io::write_npy(file, &[1, 2], &[0.0_f32, 2.5]))?;
/// assert!(std::fs::read(path)?.ends_with(&2.5_f32.to_le_bytes()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut OutputFile) -> io::Result<()>,
) -> Result<(), WriteError> {
    let mut file = OutputFile::create(path)?;
    write(&mut file).map_err(|cause| WriteError { path: file.path.clone(), cause })?;
    file.commit()
}
