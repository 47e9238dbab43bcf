//! Whether the pictures of an earlier run still hold.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;

use rastrum_io::Stamp;

use super::{Batch, Input, Journal, Row, Status};
use crate::Error;
use crate::job::export::{Guard, identity};

pub fn fingerprint(facts: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(facts))
}

/// A path, and the state of its file now.
pub fn stamped(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = Stamp::of(&path);
    (path, stamp)
}

/// A model's name in the batch, and the file that its path leads to at one moment.
#[derive(Hash)]
pub struct Origin<'a> {
    name: &'a PathBuf,
    key: &'a PathBuf,
    file: (PathBuf, Option<Stamp>),
}

impl<'a> Origin<'a> {
    pub fn of(input: &'a Input) -> Self {
        Self { name: &input.name, key: &input.key, file: stamped(identity(&input.path)) }
    }
}

impl Batch {
    /// A new row takes `origin` and `sources` from before the files were read. One that is replaced
    /// while its model is drawn then differs in the next run.
    pub(super) fn fingerprint(
        &self,
        origin: &Origin,
        sources: &BTreeMap<PathBuf, Option<Stamp>>,
        outputs: &[String],
    ) -> String {
        let written: Vec<_> = outputs.iter().map(|name| (name, Stamp::of(&self.folder.join(name)))).collect();
        fingerprint((&self.settings, origin, sources, written))
    }

    /// The row of an earlier run, if it still holds.
    pub(super) fn unchanged(&self, input: &Input, journal: &Journal) -> Option<Row> {
        let row = journal.earlier(input).filter(|row| row.status != Status::Failed)?;
        let sources = row.files_read.iter().chain(&row.files_sought).map(|path| stamped(path.into()));
        let holds = row.fingerprint == self.fingerprint(&Origin::of(input), &sources.collect(), &row.outputs);
        holds.then(|| Row { input: input.path.display().to_string(), status: Status::Unchanged, ..row })
    }

    /// The row of a model that has failed. Files that an earlier run made for it, and that this run
    /// should have replaced, would pass for its pictures, so they are removed.
    pub(super) fn fail(&self, input: &Input, error: Error, journal: &Journal, protected: &Guard) -> Row {
        let mut row = Row {
            input: input.path.display().to_string(),
            error: Some(error.in_file(&input.path).to_string()),
            ..Row::default()
        };

        let made: HashSet<_> = journal.earlier(input).into_iter().flat_map(|row| row.outputs).collect();
        for output in self.outputs_of(input) {
            let is_stale =
                made.contains(&self.listed(&output)) && output.is_file() && !protected.has_read(&output);
            if is_stale && let Err(cause) = std::fs::remove_file(&output) {
                row.warnings.push(
                    Error::file(output, format_args!("it is out of date, but stays: {cause}")).to_string(),
                );
            }
        }
        row
    }
}
