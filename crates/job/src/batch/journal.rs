//! The report of a batch, which is also what a later run resumes from.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rastrum_io::{WriteError, save, without_bom};
use serde::Serialize;

use super::inputs::{Input, key};
use super::row::{Row, Status};
use crate::Error;
use crate::json::printable_json;

/// How every row begins.
const ROW_START: &str = "{\"input\"";

const FOREIGN: &str = "it is not the report of a batch, and would be lost; move it, or choose another folder";

/// The report while a batch runs. Rows are appended as they come, so a killed run loses none.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
    /// The lines that it had, each row with the key of its model. Others are notes of the user's.
    lines: Vec<(Vec<u8>, Option<PathBuf>)>,
    /// For each key, the line of its last row.
    latest: HashMap<PathBuf, usize>,
}

impl Journal {
    /// Opens the report for this process alone. A file of that name with other content is left as it is.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let blame = |cause| WriteError { path: path.into(), cause };
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::file(path, FOREIGN));
        }
        let (mut file, bytes) = read_locked(path).map_err(blame)?;

        let mut lines = Vec::new();
        let mut latest = HashMap::new();
        let text = without_bom(&bytes);
        for line in text.split(|&byte| byte == b'\n').filter(|line| !is_torn(line)) {
            let key = parse(line).map(|row| key(&row.input));
            latest.extend(key.clone().map(|key| (key, lines.len())));
            lines.push((line.to_vec(), key));
        }
        if latest.is_empty() && !lines.is_empty() {
            return Err(Error::file(path, FOREIGN));
        }

        if bytes.last().is_some_and(|&last| last != b'\n') {
            file.write_all(b"\n").map_err(blame)?;
        }
        Ok(Self { path: path.into(), file, lines, latest })
    }

    /// The last row that a model had when the report was opened.
    pub fn earlier(&self, input: &Input) -> Option<Row> {
        parse(&self.lines[*self.latest.get(&input.key)?].0)
    }

    /// In one write, so that the rows of different threads do not mix.
    pub fn append(&self, row: &Row) -> Result<(), Error> {
        let written = json_line(row).and_then(|line| (&self.file).write_all(line.as_bytes()));
        Ok(written.map_err(|cause| WriteError { path: self.path.clone(), cause })?)
    }

    /// Leaves one row for each model: those of other batches as they were, and then these.
    /// A failure is forgotten once its file is gone from the `searched` folders.
    pub fn close(mut self, rows: &[Row], searched: &[PathBuf]) -> Result<(), Error> {
        for row in rows {
            self.latest.remove(&key(&row.input));
        }
        // From another working folder, the same model has another key.
        let drawn: HashSet<_> = rows.iter().map(|row| (&row.files_read, &row.outputs)).collect();
        let is_outdated = |row: Row, key: &Path| match row.status {
            Status::Failed => searched.iter().any(|folder| key.starts_with(folder)) && !key.exists(),
            _ => drawn.contains(&(&row.files_read, &row.outputs)),
        };

        // The lock lasts until the new file is in place, except on Windows, which cannot replace an open file.
        #[cfg(windows)]
        drop(self.file);
        Ok(save(&self.path, |file| {
            for (index, (line, key)) in self.lines.iter().enumerate() {
                let Some((key, row)) = key.as_ref().zip(parse(line)) else {
                    file.write_all(&[line, &b"\n"[..]].concat())?;
                    continue;
                };
                if self.latest.get(key) == Some(&index) && !is_outdated(row, key) {
                    writeln!(file, "{}", printable_json(&String::from_utf8_lossy(line)))?;
                }
            }
            rows.iter().try_for_each(|row| file.write_all(json_line(row)?.as_bytes()))
        })?)
    }
}

fn read_locked(path: &Path) -> io::Result<(File, Vec<u8>)> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    // Where the file system has no locks, the run goes on without one.
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another batch is writing to this folder"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, bytes))
}

fn parse(line: &[u8]) -> Option<Row> {
    serde_json::from_slice(line).ok()
}

/// Whether a line is blank or a row that was cut short, which only costs its model a second render.
/// A power cut can leave zeros in place of its end.
fn is_torn(line: &[u8]) -> bool {
    let written = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let line = line[..written].trim_ascii();
    let begins_as_row = line.iter().zip(ROW_START.as_bytes()).all(|(found, expected)| found == expected);
    begins_as_row && serde_json::from_slice::<serde_json::Value>(line).is_err_and(|error| error.is_eof())
}

pub fn json_line(value: &impl Serialize) -> io::Result<String> {
    Ok(printable_json(&serde_json::to_string(value)?) + "\n")
}
