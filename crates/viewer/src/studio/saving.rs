//! Writing a view to a new file, the way that `render` would.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rastrum_io::WriteError;
use rastrum_job::{Destinations, Error, Flags};

use super::Studio;
use crate::Saved;
use crate::controls::{Outcome, View};

impl Studio<'_> {
    pub(super) fn save(&mut self, view: &View) -> Result<Outcome, Error> {
        let (Some(stage), Some(source)) = (&mut self.stage, &self.source) else {
            return Ok(Outcome::Nothing);
        };
        stage.pose(&self.options, view.moment, self.animator.as_mut())?;

        // Drawing from the very options that are reported is what makes the bytes the same.
        let changes = stage.changes(&self.options, view);
        let options = changes.applied_to(&self.options)?;
        let destination = view.choices.destination();
        let mut write = |path: &Path| {
            let mut destinations = Destinations::default();
            destinations.set(destination, path)?;
            let plan = destinations.plan(&options, source.preset())?;
            let series = plan.series(stage.subject())?;
            destinations.export(&plan)?.write(&series, &[], &mut self.renderer, || {})
        };

        let stem = Path::new(source.name().file_stem().unwrap_or("model".as_ref()));
        let path = reserve(self.picture_name.as_ref().unwrap_or(&stem.with_added_extension("view.png")))?;
        write(&path).inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(Outcome::Saved(Saved { path, destination, source: source.clone(), changes }))
    }
}

/// Makes an empty file under the first of `a.png`, `a-2.png`, `a-3.png`… that nothing else has.
fn reserve(name: &Path) -> Result<PathBuf, WriteError> {
    let mut path = name.to_owned();
    for number in 2_u64.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => return Err(WriteError { path, cause }),
            Err(_) => {}
        }
        let mut stem = name.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-{number}"));
        path = name.with_file_name(stem).with_added_extension(name.extension().unwrap_or_default());
    }
    Ok(path)
}
