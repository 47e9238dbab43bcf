//! Progress and messages for a batch.

use std::path::{Path, PathBuf};

use rastrum::io::is_dash;
use rastrum::job::{Batch, Error, Status};

use crate::arguments::Job;
use crate::messages::{Failure, error, note, progress, warnings};

/// Returns whether every model was drawn.
pub fn run(inputs: &[PathBuf], folder: &Path, job: &Job) -> Result<bool, Failure> {
    if inputs.iter().any(|input| is_dash(input)) {
        return Err(Error::usage("a batch cannot read standard input").into());
    }

    let batch = Batch::new(inputs, folder, &job.options.0, &job.destinations.0)?;
    let bar = progress(batch.count(), "models");
    let rows = batch.run(|row| {
        if row.status != Status::Unchanged && (row.error.is_some() || !row.warnings.is_empty()) {
            bar.suspend(|| {
                warnings(&row.input, &row.warnings);
                row.error.iter().for_each(error);
            });
        }
        bar.inc(1);
    })?;
    drop(bar);
    let [rendered, unchanged, failed] = [Status::Rendered, Status::Unchanged, Status::Failed]
        .map(|status| rows.iter().filter(|row| row.status == status).count());
    let report = folder.join(Batch::REPORT);
    note(format_args!(
        "{rendered} rendered, {unchanged} unchanged, {failed} failed; see {}",
        report.display()
    ));
    Ok(failed == 0)
}
