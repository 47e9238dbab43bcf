//! The models in progress, kept on disk so that one that kills the process cannot do so for ever.
//!
//! A process that dies leaves no word of why. A model that it was drawing is next drawn alone, and if
//! the process dies over it again, it counts as the cause.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rastrum_io::{WriteError, save};
use serde::{Deserialize, Serialize};

use super::fingerprint::{Origin, fingerprint};
use super::inputs::Input;
use super::journal::json_line;
use crate::Error;

/// The hidden file beside the report.
const NAME: &str = ".report.jsonl.started";

/// A model is given up when so many runs have ended over it.
const MAX_DEATHS: u32 = 2;

/// One line of the file. The last for a model counts.
#[derive(Serialize, Deserialize)]
struct Attempt {
    model: String,
    /// Of the model's file, the options and the memory limit. If one of them changes, the count starts anew.
    fingerprint: String,
    deaths: u32,
}

pub struct Attempts {
    path: PathBuf,
    file: File,
    settings: String,
    /// Those that count any deaths, by model.
    unfinished: Mutex<BTreeMap<String, Attempt>>,
}

fn model(input: &Input) -> String {
    input.key.display().to_string()
}

impl Attempts {
    /// The report's lock must be held. `settings` sums up the options and the memory limit.
    pub fn open(folder: &Path, settings: String) -> Result<Self, Error> {
        let path = folder.join(NAME);
        let read = || {
            let mut file = File::options().append(true).create(true).open(&path)?;
            // The last line may have been cut short.
            file.write_all(b"\n")?;
            Ok((file, fs::read(&path)?))
        };
        let (file, bytes) = read().map_err(|cause| WriteError { path: path.clone(), cause })?;

        let lines = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Attempt>);
        let mut unfinished: BTreeMap<_, _> = lines.map(|attempt| (attempt.model.clone(), attempt)).collect();
        unfinished.retain(|_, attempt| attempt.deaths > 0);
        Ok(Self { path, file, settings, unfinished: unfinished.into() })
    }

    fn locked(&self) -> MutexGuard<'_, BTreeMap<String, Attempt>> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fingerprint(&self, input: &Input) -> String {
        fingerprint((&self.settings, Origin::of(input)))
    }

    fn deaths(&self, input: &Input) -> u32 {
        let unfinished = self.locked();
        let attempt =
            unfinished.get(&model(input)).filter(|attempt| attempt.fingerprint == self.fingerprint(input));
        attempt.map_or(0, |attempt| attempt.deaths)
    }

    fn record(&self, input: &Input, deaths: u32) -> Result<(), Error> {
        let fingerprint = if deaths > 0 { self.fingerprint(input) } else { String::new() };
        let attempt = Attempt { model: model(input), fingerprint, deaths };
        let written = json_line(&attempt).and_then(|line| (&self.file).write_all(line.as_bytes()));
        match deaths {
            0 => self.locked().remove(&attempt.model),
            _ => self.locked().insert(model(input), attempt),
        };
        Ok(written.map_err(|cause| WriteError { path: self.path.clone(), cause })?)
    }

    /// Whether a run ended over this model, in whatever version.
    pub fn was_cut_short(&self, input: &Input) -> bool {
        self.locked().contains_key(&model(input))
    }

    /// Whether one did over the model as it is now.
    pub fn is_suspect(&self, input: &Input) -> bool {
        self.deaths(input) > 0
    }

    /// Does some work on a model, unless that is given up. The outer error is about this file.
    pub fn watch<T>(
        &self,
        input: &Input,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Error> {
        let deaths = self.deaths(input);
        if deaths >= MAX_DEATHS {
            let cause = "two runs ended while it was drawn; it is tried again when it is touched, or an option changes";
            return Ok(Err(Error::file(&input.path, cause)));
        }

        // The death is counted ahead, and taken back by a process that lives.
        self.record(input, deaths + 1)?;
        let result = work();
        self.record(input, deaths)?;
        Ok(result)
    }

    /// Clears a model that has got its row, unless it is given up.
    pub fn settle(&self, input: &Input) -> Result<(), Error> {
        if (1..MAX_DEATHS).contains(&self.deaths(input)) { self.record(input, 0) } else { Ok(()) }
    }

    /// Leaves only the lines that still count, and no file if there are none.
    pub fn close(self) -> Result<(), Error> {
        let unfinished = std::mem::take(&mut *self.locked());
        drop(self.file);
        if unfinished.is_empty() {
            return Ok(fs::remove_file(&self.path).map_err(|cause| WriteError { path: self.path, cause })?);
        }
        let text = unfinished.values().map(json_line).collect::<io::Result<String>>();
        Ok(save(&self.path, |file| file.write_all(text?.as_bytes()))?)
    }
}
