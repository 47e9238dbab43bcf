//! Many models into one folder.

mod inputs;
mod journal;

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rastrum_io::{Cause, LoadError, LoadOptions};
use walkdir::WalkDir;

use self::inputs::{Input, gather};
use self::journal::{Journal, fingerprint};
pub use self::journal::{Row, Status};
use super::export::{Guard, identity, make_folder_for};
use super::options::require;
use super::{Destinations, Options, Plan, Preset, is_standard_stream};
use crate::{Error, Renderer};

/// A run over many files and folders, which resumes where an earlier one stopped.
///
/// The output folder mirrors the inputs' folders. `chair.glb` becomes `chair.glb.png`; and the name of
/// any output that is given is put after the model's, as in `chair.glb.depth.npy`.
#[derive(Debug)]
pub struct Batch {
    plan: Plan,
    destinations: Destinations,
    inputs: Vec<Input>,
    folder: PathBuf,
    /// Changes whenever the same model would give other files.
    settings: String,
}

impl Batch {
    /// The name of the JSON-lines report in the output folder.
    pub const REPORT: &str = "report.jsonl";

    /// Checks the options and finds the models. Nothing is written yet.
    pub fn new(
        inputs: &[PathBuf],
        folder: &Path,
        options: &Options,
        destinations: &Destinations,
    ) -> Result<Self, Error> {
        let mut named = destinations.clone();
        for name in named.lists().into_iter().flatten().map(|name| &*name).chain(&destinations.transforms) {
            let is_plain = name.file_name() == Some(name.as_os_str()) && !is_standard_stream(name);
            require(
                is_plain,
                "in a batch, an output is a plain name such as depth.npy, which follows each model's",
            )?;
        }
        require(!inputs.iter().any(|input| is_standard_stream(input)), "a batch cannot read standard input")?;
        let plan = destinations.or_picture("model").plan(options, Preset::default())?;
        let described =
            format!("{:?}{destinations:?}", Options { simd: None, max_memory: None, ..options.clone() });
        let settings = fingerprint((env!("CARGO_PKG_VERSION"), described), options.files().map(identity));
        let (destinations, inputs) = (destinations.clone(), gather(inputs, folder));
        let batch = Self { plan, destinations, inputs, folder: folder.into(), settings };
        batch.destinations_of("model".as_ref()).export(&batch.plan)?;
        Guard::new(options.files().chain(batch.inputs.iter().map(|input| &*input.path)))
            .claim(&batch.report())?;
        if batch.inputs.is_empty() { Err(Error::NoModels) } else { Ok(batch) }
    }

    /// The number of models.
    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    fn report(&self) -> PathBuf {
        self.folder.join(Self::REPORT)
    }

    /// Draws what is new or has changed, and returns one row for each model. `progress` sees each row
    /// as it comes. A bad model is no error: its row says so.
    ///
    /// Each thread takes one model at a time, with its share of the memory limit. Models that need
    /// more come last, one by one and with all threads.
    pub fn run(&self, progress: impl Fn(&Row) + Sync) -> Result<Vec<Row>, Error> {
        make_folder_for(&self.report())?;
        let (journal, earlier) = Journal::open(&self.report())?;
        self.sweep();
        let finish = |row: Row| {
            if row.status != Status::Unchanged {
                journal.append(&row)?;
            }
            progress(&row);
            Ok::<_, Error>(row)
        };
        let whole = self.plan.options.load_options();
        let mut share = whole.clone();
        share.limits.memory /= rayon::current_num_threads().min(self.count()) as u64;

        let next = AtomicUsize::new(0);
        let done = rayon::broadcast(|_| {
            let (mut renderer, mut rows) = (Renderer::new(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(input) = self.inputs.get(index) else { return Ok::<_, Error>(rows) };
                let result = self
                    .unchanged(input, &earlier)
                    .map_or_else(|| self.draw(input, &share, &mut renderer), Ok);
                if share == whole || !result.as_ref().is_err_and(is_too_large) {
                    rows.push((index, finish(result.unwrap_or_else(|error| failed(input, error)))?));
                }
            }
        });
        let mut done: HashMap<_, _> =
            done.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let row = |(index, input)| {
            let alone = || {
                self.draw(input, &whole, &mut Renderer::new()).unwrap_or_else(|error| failed(input, error))
            };
            done.remove(&index).map_or_else(|| finish(alone()), Ok)
        };
        let rows = self.inputs.iter().enumerate().map(row).collect::<Result<Vec<_>, _>>()?;
        journal.close(&rows)?;
        Ok(rows)
    }

    /// Removes the unfinished files of a run that was killed.
    fn sweep(&self) {
        let folders: BTreeSet<_> = self.inputs.iter().filter_map(|input| input.name.parent()).collect();
        let entries =
            folders.into_iter().flat_map(|folder| WalkDir::new(self.folder.join(folder)).max_depth(1));
        for entry in
            entries.flatten().filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".rastrum-"))
        {
            // One that stays does no harm.
            let _ = std::fs::remove_file(entry.path());
        }
    }

    fn destinations_of(&self, name: &Path) -> Destinations {
        let (stem, mut destinations) = (self.folder.join(name), self.destinations.clone());
        let place = |name: &mut PathBuf| {
            let mut path = stem.clone().into_os_string();
            path.extend([".".as_ref(), name.as_os_str()]);
            *name = path.into();
        };
        destinations.lists().into_iter().flatten().for_each(place);
        let mut destinations = destinations.or_picture(&stem);
        if self.plan.frame_count().is_some() && destinations.has_stills() {
            destinations.transforms.get_or_insert("transforms.json".into());
        }
        destinations.transforms.iter_mut().for_each(place);
        destinations
    }

    fn fingerprint(&self, input: &Input, row: &Row) -> String {
        let (read, folder) = (row.files_read.iter().map(PathBuf::from), identity(&self.folder));
        let files =
            read.chain([identity(&input.path)]).chain(row.outputs.iter().map(|output| folder.join(output)));
        fingerprint((&self.settings, &input.name), files)
    }

    /// The row of an earlier run, if it still holds. A file that was missing then may be there now.
    fn unchanged(&self, input: &Input, earlier: &HashMap<String, Row>) -> Option<Row> {
        let row = earlier.get(input.path.to_str()?)?;
        let was_whole = !row.warnings.iter().any(|warning| warning.contains("no such file"));
        let holds =
            row.status != Status::Failed && was_whole && row.fingerprint == self.fingerprint(input, row);
        holds.then(|| Row { status: Status::Unchanged, ..row.clone() })
    }

    fn draw(&self, input: &Input, options: &LoadOptions, renderer: &mut Renderer) -> Result<Row, Error> {
        if let Some(fault) = &input.fault {
            return Err(Error::file(&input.path, fault));
        }
        catch_unwind(AssertUnwindSafe(|| self.draw_unguarded(input, options, renderer))).unwrap_or_else(
            |_| {
                *renderer = Renderer::new();
                Err(Error::file(&input.path, "an internal error stopped the render"))
            },
        )
    }

    fn draw_unguarded(
        &self,
        input: &Input,
        options: &LoadOptions,
        renderer: &mut Renderer,
    ) -> Result<Row, Error> {
        let start = Instant::now();
        let loaded = self.plan.load_within(&input.path, options)?;
        let series = self.plan.series(&loaded.model)?;
        let export = self.destinations_of(&input.name).export(&self.plan)?;
        make_folder_for(&self.folder.join(&input.name))?;
        let report = export.write(&series, &loaded.files_read, renderer, || {})?;
        let text = |path: &Path| path.display().to_string();
        let row = Row {
            input: text(&input.path),
            status: Status::Rendered,
            warnings: [loaded.warnings.clone(), report.warnings].concat(),
            outputs: report
                .files
                .iter()
                .map(|file| text(file.strip_prefix(&self.folder).unwrap_or(file)))
                .collect(),
            seconds: (start.elapsed().as_secs_f64() * 1e4).round() / 1e4,
            files_read: loaded.files_read.iter().map(|file| text(file)).collect(),
            ..Row::default()
        };
        Ok(Row { fingerprint: self.fingerprint(input, &row), ..row })
    }
}

fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Load(LoadError { cause: Cause::Memory(_) | Cause::Expansion(_), .. }))
}

fn failed(input: &Input, error: Error) -> Row {
    let error = Some(error.in_file(&input.path).to_string());
    Row { input: input.path.display().to_string(), error, ..Row::default() }
}
