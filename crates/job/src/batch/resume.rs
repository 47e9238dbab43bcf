//! Whether the pictures of an earlier run still hold.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use rastrum_io::{Guard, Stamp};

use super::Batch;
use super::fingerprint::{Origin, fingerprint, stamped};
use super::inputs::Input;
use super::journal::Journal;
use super::row::{Row, Status};
use crate::Error;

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
