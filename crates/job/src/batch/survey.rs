//! Finding what the models read, before any of it could be replaced.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rastrum_io::{Guard, LoadOptions, identity, readable_folders};
use rastrum_pipeline::Renderer;
use rayon::prelude::*;

use super::Batch;
use super::attempts::Attempts;
use super::inputs::Input;
use super::row::Row;
use crate::Error;

impl Batch {
    /// The files that no output may replace.
    ///
    /// Only loading a model tells what it reads. That is done ahead for those `pending` models that may
    /// read a folder where an output exists already, so seldom if the output folder lies apart.
    pub(super) fn protected_files<'a>(
        &self,
        pending: &[&Input],
        unchanged: impl Iterator<Item = &'a Row>,
        attempts: &Attempts,
    ) -> Result<Guard, Error> {
        let existing =
            pending.par_iter().flat_map_iter(|input| self.outputs_of(input)).filter(|path| path.is_file());
        let at_risk: BTreeSet<_> =
            existing.filter_map(|path| identity(&path).parent().map(Path::to_owned)).collect();
        if at_risk.is_empty() {
            return Ok(Guard::default());
        }

        // In this order, all that lies below a folder comes right after it.
        let holds_risk = |folder: &PathBuf| {
            at_risk.range::<PathBuf, _>(folder..).next().is_some_and(|next| next.starts_with(folder))
        };
        let options = &self.plan.load_options;
        let is_near = |input: &&Input| readable_folders(&input.path, options).iter().any(holds_risk);
        let near: Vec<_> = pending.iter().copied().filter(is_near).collect();

        let load = |input: &Input, options: &LoadOptions, _: &mut Renderer| {
            Ok(self.plan.load_within(&input.path, options)?.files_read)
        };
        // A model that cannot be loaded fails again when its turn comes.
        let surveyed = self.in_turns(&near, attempts, load, |_, files| Ok(files.unwrap_or_default()))?;

        let known = unchanged.flat_map(|row| &row.files_read).map(Path::new);
        Ok(Guard::new(self.named_files().chain(known).chain(surveyed.iter().flatten().map(PathBuf::as_path))))
    }
}
