//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::WriteError;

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
        // A loop of links would have failed above.
        let mut target = std::path::absolute(path)?;
        while let Ok(link) = fs::read_link(&target) {
            target.pop();
            target.push(link);
        }
        // Made like any other file, since temporary files are otherwise private.
        let (file, hidden) = tempfile::Builder::new()
            .prefix(".rastrum-")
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
