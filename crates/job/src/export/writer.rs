//! Writing the frames of a series while the next ones are drawn.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rastrum_io::{Guard, depth_png_warning, make_folder_for};
use rastrum_pipeline::{Frame, Layer, Renderer, Settings};
use rayon::prelude::*;

use super::list_name::ListName;
use super::reel::{Reel, sheet_size};
use super::rounds::{Drawn, Round, Rounds};
use super::sink::Sink;
use super::target::{Content, Target};
use super::warnings::empty_views_warning;
use super::{Export, Report};
use crate::Error;
use crate::budget::{Budget, pixels};
use crate::error::require;
use crate::series::Series;

/// What an encoder holds for each pixel: a converted copy, and at worst as much again when compressed.
const ENCODER_BYTES: u64 = 8;
/// The same for four floats, which are put together in memory.
const LINEAR_ENCODER_BYTES: u64 = 16;

impl Export {
    /// Draws and writes every frame, some while the next are drawn, and calls `progress` after each.
    /// It refuses to replace any of `files_read`. A file appears whole or not at all.
    pub fn write(
        &self,
        series: &Series,
        files_read: &[PathBuf],
        renderer: &mut Renderer,
        progress: impl FnMut(),
    ) -> Result<Report, Error> {
        require(self.count() <= series.count(), "the series has fewer frames than the export")?;
        self.claim(Guard::new(files_read))?;
        self.check_cameras_suit_style(series)?;
        let settings = self.settings(series)?;
        if self.count.is_some() {
            self.stills().try_for_each(|target| make_folder_for(&target.path))?;
        }

        // A name that cannot be written is refused before anything is drawn.
        let named_list = match &self.list {
            ListName::Named(path) => Some(self.open(path)?),
            _ => None,
        };
        let mut writer = Writer::new(self, series)?;
        let mut rounds = Rounds::new(series, &settings, self.count(), std::mem::take(renderer));
        let written = writer.write_all(&mut rounds, progress);
        *renderer = rounds.into_renderer();
        written?;

        let Writer { reels, mut files, mut warnings, empty_views, .. } = writer;
        warnings.extend(empty_views_warning(series, &empty_views, self.count()));
        for reel in reels {
            files.push(reel.finish()?);
        }
        // A name is chosen only now, since another series may have taken one meanwhile.
        if let Some(path) = self.list_path()? {
            let sink = named_list.map_or_else(|| self.open(path), Ok)?;
            files.push(self.write_transforms(sink, series)?);
            warnings.extend(self.list_warning(path));
        }
        Ok(Report { files, warnings: warnings.into_iter().collect() })
    }

    /// Writes the files that hold one frame. None appears unless all could be encoded.
    fn write_stills(&self, index: usize, frame: &Frame) -> Result<Report, Error> {
        let scale = self.depth_scale;
        let mut warnings = Vec::new();
        let mut sinks = Vec::new();
        for target in self.stills() {
            let sink = self.open(&self.still_path(target, index))?;
            if !sink.write_frame(target, frame, scale, self.style.array_steps())? {
                warnings.push(depth_png_warning(scale));
            }
            sinks.push(sink);
        }
        let files = sinks.into_iter().map(Sink::commit).collect::<Result<_, _>>()?;
        Ok(Report { files, warnings })
    }

    /// Those of the series, less the memory that writing takes.
    fn settings(&self, series: &Series) -> Result<Settings, Error> {
        let settings = series.settings();
        let mut budget = Budget(settings.memory);
        if self.count() > 1 {
            // One frame is written while the next is drawn.
            budget.charge_frame(settings)?;
        }

        let mut largest_encoder = 0;
        for target in &self.targets {
            let mut area = pixels(settings.size);
            if let Content::Sheet(columns) = target.content {
                area = pixels(sheet_size(columns, self.count(), settings.size)?);
                budget.charge(area * size_of::<[u8; 4]>() as u64)?;
            }
            largest_encoder = largest_encoder.max(area * encoder_bytes(target));
        }
        budget.charge(largest_encoder)?;
        Ok(Settings { memory: budget.0, ..settings.clone() })
    }
}

fn encoder_bytes(target: &Target) -> u64 {
    if target.content.layer() == Layer::Linear { LINEAR_ENCODER_BYTES } else { ENCODER_BYTES }
}

/// The files of a series that is under way.
struct Writer<'a> {
    export: &'a Export,
    reels: Vec<Reel<'a>>,
    files: Vec<PathBuf>,
    warnings: BTreeSet<String>,
    /// The frames that show nothing.
    empty_views: Vec<usize>,
}

impl<'a> Writer<'a> {
    fn new(export: &'a Export, series: &Series) -> Result<Self, Error> {
        let reel = |target: &'a Target| {
            Reel::new(
                target,
                export.open(&target.path)?,
                series.settings().size,
                export.count(),
                series.frames_per_second(),
            )
        };
        let reels = export.targets.iter().filter(|target| export.is_reel(target));
        let reels = reels.map(reel).collect::<Result<_, _>>()?;
        Ok(Self { export, reels, files: Vec::new(), warnings: BTreeSet::new(), empty_views: Vec::new() })
    }

    fn write_all(&mut self, rounds: &mut Rounds, mut progress: impl FnMut()) -> Result<(), Error> {
        let mut round = Round::default();
        let mut next = Round::default();

        rounds.draw(&mut round);
        while !round.frames.is_empty() || round.failure.is_some() {
            rayon::join(|| self.add(&round), || rounds.draw(&mut next)).0?;
            round.frames.iter().for_each(|_| progress());
            if let Some(failure) = round.failure {
                return Err(failure);
            }
            std::mem::swap(&mut round, &mut next);
        }
        Ok(())
    }

    fn add(&mut self, round: &Round) -> Result<(), Error> {
        for (index, drawn) in (round.first..).zip(&round.frames) {
            self.reels.iter_mut().try_for_each(|reel| reel.add(index, &drawn.frame))?;
            self.empty_views.extend(drawn.shows_nothing.then_some(index));
        }

        let export = self.export;
        let write =
            |(offset, drawn): (usize, &Drawn)| export.write_stills(round.first + offset, &drawn.frame);
        let written: Vec<_> = round.frames.par_iter().enumerate().map(write).collect();
        for report in written {
            let Report { files, warnings } = report?;
            self.files.extend(files);
            self.warnings.extend(warnings);
        }
        Ok(())
    }
}
