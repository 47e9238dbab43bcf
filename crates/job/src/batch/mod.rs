//! Many models into one folder.

mod attempts;
mod fingerprint;
mod inputs;
mod journal;
mod resume;
mod row;
mod survey;
mod turns;

use std::path::{Path, PathBuf};
use std::time::Instant;

use rastrum_io::{Guard, LoadOptions, identity, is_dash, make_folder_for, remove_unfinished};
use rastrum_pipeline::Renderer;
use rayon::prelude::*;

use self::attempts::Attempts;
use self::fingerprint::{Origin, fingerprint, stamped};
use self::inputs::{Input, gather};
use self::journal::Journal;
use crate::Error;
use crate::error::require;
use crate::export::{Destinations, Export};
use crate::options::Options;
use crate::plan::{Plan, Preset};
use crate::series::Series;

pub use self::inputs::models_in;
pub use self::row::{Row, Status};

/// A run over many files and folders, which resumes where an earlier one stopped.
///
/// The output folder mirrors the inputs' folders. `chair.glb` becomes `chair.glb.png`; and the name of
/// any output that is given is put after the model's, as in `chair.glb.depth.npy`.
#[derive(Debug)]
pub struct Batch {
    plan: Plan,
    destinations: Destinations,
    inputs: Vec<Input>,
    /// The folders among the inputs, with links resolved.
    searched: Vec<PathBuf>,
    folder: PathBuf,
    /// Changes whenever the same model would give other files.
    settings: String,
    /// As it was given, since the default varies from run to run.
    max_memory: Option<u64>,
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
            let is_plain = name.file_name() == Some(name.as_os_str()) && !is_dash(name);
            require(
                is_plain,
                "in a batch, an output is a plain name such as depth.npy, which follows each model's",
            )?;
        }

        // The files that the options name are stamped before they are read, like a model's.
        let flags =
            format!("{:?}{destinations:?}", Options { simd: None, max_memory: None, ..options.clone() });
        let files: Vec<_> = options.files().map(identity).map(stamped).collect();
        let asset_root = options.asset_root.as_deref().map(identity);
        let settings = fingerprint((env!("CARGO_PKG_VERSION"), flags, files, asset_root));

        let batch = Self {
            plan: destinations.or_picture("model").plan(options, Preset::default())?,
            destinations: destinations.clone(),
            inputs: gather(inputs, folder),
            searched: inputs.iter().filter(|input| input.is_dir()).map(|input| identity(input)).collect(),
            folder: folder.into(),
            settings,
            max_memory: options.max_memory.map(|bytes| bytes.0),
        };
        batch.export_of("model".as_ref())?.claim(Guard::default())?;
        Guard::new(batch.named_files()).claim(&batch.report())?;
        if batch.inputs.is_empty() { Err(Error::NoModels) } else { Ok(batch) }
    }

    /// The number of models.
    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    fn report(&self) -> PathBuf {
        self.folder.join(Self::REPORT)
    }

    /// The models, and the files that the options name.
    fn named_files(&self) -> impl Iterator<Item = &Path> {
        self.plan.files.iter().chain(self.inputs.iter().map(|input| &input.path)).map(PathBuf::as_path)
    }

    /// Draws what is new or has changed, and returns one row for each model. `progress` sees each row
    /// as it comes. A bad model is no error: its row says so.
    ///
    /// Each thread takes one model at a time, with its share of the memory limit. Models that need
    /// more come last, one by one and with all threads, and so do those that a killed run was drawing.
    pub fn run(&self, progress: impl Fn(&Row) + Sync) -> Result<Vec<Row>, Error> {
        make_folder_for(&self.report())?;
        let journal = Journal::open(&self.report())?;
        let attempts = Attempts::open(&self.folder, fingerprint((&self.settings, self.max_memory)))?;
        let cut_short = self.inputs.iter().filter(|input| attempts.was_cut_short(input));
        remove_unfinished(cut_short.flat_map(|input| self.outputs_of(input)));

        let held: Vec<_> = self.inputs.par_iter().map(|input| self.unchanged(input, &journal)).collect();
        held.iter().flatten().for_each(&progress);
        let pending: Vec<_> =
            self.inputs.iter().zip(&held).filter(|(_, row)| row.is_none()).map(|(input, _)| input).collect();
        let protected = self.protected_files(&pending, held.iter().flatten(), &attempts)?;

        let draw = |input: &Input, options: &LoadOptions, renderer: &mut Renderer| {
            self.draw(input, options, &protected, renderer)
        };
        let finish = |input: &Input, result: Result<Row, Error>| {
            let row = result.unwrap_or_else(|error| self.fail(input, error, &journal, &protected));
            journal.append(&row)?;
            attempts.settle(input)?;
            progress(&row);
            Ok(row)
        };
        let mut drawn = self.in_turns(&pending, &attempts, draw, finish)?.into_iter();
        let rows: Vec<_> = held.into_iter().filter_map(|row| row.or_else(|| drawn.next())).collect();

        attempts.close()?;
        journal.close(&rows, &self.searched)?;
        Ok(rows)
    }

    /// The files of the model that has this name below the output folder.
    fn export_of(&self, name: &Path) -> Result<Export, Error> {
        let stem = self.folder.join(name);
        let placed = |name: &Path| {
            let mut path = stem.clone().into_os_string();
            path.extend([".".as_ref(), name.as_os_str()]);
            PathBuf::from(path)
        };

        let mut destinations = self.destinations.clone();
        destinations.transforms = destinations.transforms.as_deref().map(placed);
        for name in destinations.lists().into_iter().flatten() {
            *name = placed(name);
        }
        destinations.or_picture(&stem).export_series(&self.plan, Some(placed("transforms.json".as_ref())))
    }

    /// What drawing a model would write: nothing, if its files cannot be named.
    fn outputs_of(&self, input: &Input) -> Vec<PathBuf> {
        self.export_of(&input.name).and_then(|export| Ok(export.files()?.collect())).unwrap_or_default()
    }

    /// An output as a row has it.
    fn listed(&self, output: &Path) -> String {
        output.strip_prefix(&self.folder).unwrap_or(output).display().to_string()
    }

    fn draw(
        &self,
        input: &Input,
        options: &LoadOptions,
        protected: &Guard,
        renderer: &mut Renderer,
    ) -> Result<Row, Error> {
        let start = Instant::now();
        let export = self.export_of(&input.name)?;
        if let Some(output) = export.files()?.find(|output| protected.has_read(output)) {
            return Err(Error::file(output, "this output would replace a file that the batch reads"));
        }

        let origin = Origin::of(input);
        let loaded = self.plan.load_within(&input.path, options)?;
        let series = Series::new(&self.plan, (&loaded).into(), options.limits.memory)?;
        make_folder_for(&self.folder.join(&input.name))?;
        let report = export.write(&series, &loaded.files_read, renderer, || {})?;

        let text = |path: &PathBuf| path.display().to_string();
        let sought =
            loaded.sources.stamps.keys().filter(|path| loaded.files_read.binary_search(path).is_err());
        let mut row = Row {
            input: text(&input.path),
            status: Status::Rendered,
            warnings: [loaded.warnings.clone(), report.warnings].concat(),
            outputs: report.files.iter().map(|file| self.listed(file)).collect(),
            seconds: (start.elapsed().as_secs_f64() * 1e4).round() / 1e4,
            files_read: loaded.files_read.iter().map(text).collect(),
            ..Row::default()
        };
        if !loaded.sources.has_gaps {
            row.files_sought = sought.map(text).collect();
            row.fingerprint = self.fingerprint(&origin, &loaded.sources.stamps, &row.outputs);
        }
        Ok(row)
    }
}
