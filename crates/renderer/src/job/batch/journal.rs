//! The report of a batch, which is also what a later run resumes from.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rastrum_io::{WriteError, save};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a model fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// This run drew it.
    Rendered,
    /// An earlier run drew it, and nothing has changed since.
    Unchanged,
    /// It could not be drawn or written.
    #[default]
    Failed,
}

/// One model's line in the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The model, as it was named or found.
    pub input: String,
    /// How it fared.
    pub status: Status,
    /// Why it failed.
    pub error: Option<String>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
    /// The files that were written, relative to the output folder.
    pub outputs: Vec<String>,
    /// How long it took to read, draw and write.
    pub seconds: f64,
    /// The files that were read.
    pub files_read: Vec<String>,
    /// Sums up the settings, and the sizes and times of the files that were read and written.
    pub fingerprint: String,
}

/// A hash of something, and of the names, sizes and modification times of files.
pub fn fingerprint(settings: impl Hash, files: impl Iterator<Item: AsRef<Path>>) -> String {
    let mut hasher = DefaultHasher::new();
    settings.hash(&mut hasher);
    for file in files {
        let stamp = fs::metadata(&file).ok().map(|found| (found.len(), found.modified().ok()));
        (file.as_ref(), stamp).hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

/// The report while a batch runs. Rows are appended as they come, so a killed run loses none.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens the report for this process alone, and returns the last row of each input in it.
    pub fn open(path: &Path) -> Result<(Self, HashMap<String, Row>), Error> {
        let open = || {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            // Where the file system has no locks, the run goes on without one.
            if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another batch is writing to this folder"));
            }
            let mut bytes = Vec::new();
            io::Read::read_to_end(&mut file, &mut bytes)?;
            if bytes.last().is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok((file, bytes))
        };
        let (file, bytes) = open().map_err(|cause| WriteError { path: path.into(), cause })?;
        // A line that was cut short only costs its model a second render.
        let rows =
            bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Row>(line).ok());
        Ok((Self { path: path.into(), file }, rows.map(|row| (row.input.clone(), row)).collect()))
    }

    pub fn append(&self, row: &Row) -> Result<(), Error> {
        Ok(write_row(&self.file, row).map_err(|cause| WriteError { path: self.path.clone(), cause })?)
    }

    /// Replaces the report with exactly these rows.
    pub fn close(self, rows: &[Row]) -> Result<(), Error> {
        drop(self.file);
        Ok(save(&self.path, |file| rows.iter().try_for_each(|row| write_row(&mut *file, row)))?)
    }
}

/// In one write, so that the rows of different threads do not mix.
fn write_row(mut out: impl Write, row: &Row) -> io::Result<()> {
    out.write_all((serde_json::to_string(row)? + "\n").as_bytes())
}
