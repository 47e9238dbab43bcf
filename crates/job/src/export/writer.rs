//! Drawing the frames of a series, and writing each while the next is drawn.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rastrum_io::{Guard, OptionName, make_folder_for};
use rastrum_pipeline::{Frame, Layer, Renderer, Settings};

use super::list_name::ListName;
use super::reel::{Reel, sheet_size};
use super::target::{Content, Target};
use super::warnings::{empty_views_warning, shows_nothing};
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
    /// Draws and writes every frame, each while the next is drawn, and calls `progress` after each.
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
        writer.draw(series, &settings, renderer, progress)?;

        let Writer { reels, mut files, mut warnings, .. } = writer;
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
        Ok(Self { export, reels, files: Vec::new(), warnings: BTreeSet::new() })
    }

    fn draw(
        &mut self,
        series: &Series,
        settings: &Settings,
        renderer: &mut Renderer,
        mut progress: impl FnMut(),
    ) -> Result<(), Error> {
        let count = self.export.count();
        let mut frame = Frame::default();
        let mut next = Frame::default();
        let mut empty = Vec::new();

        series.render_with(0, settings, renderer, &mut frame)?;
        for index in 0..count {
            let draw_next = || {
                empty.extend(shows_nothing(series, index, &frame, renderer)?.then_some(index));
                if index + 1 < count {
                    series.render_with(index + 1, settings, renderer, &mut next)
                } else {
                    Ok(())
                }
            };
            let (written, drawn) = rayon::join(|| self.add(index, &frame), draw_next);
            written.and(drawn)?;
            std::mem::swap(&mut frame, &mut next);
            progress();
        }
        self.warnings.extend(empty_views_warning(series, &empty, count));
        Ok(())
    }

    fn add(&mut self, index: usize, frame: &Frame) -> Result<(), Error> {
        let export = self.export;
        let scale = export.depth_scale;
        let mut sinks = Vec::new();
        for target in export.stills() {
            let sink = export.open(&export.still_path(target, index))?;
            if !sink.write_frame(target, frame, scale, export.style.array_steps())? {
                self.warnings.insert(format!(
                    "depths outside {} to {} do not fit a 16-bit PNG and are written as 0; {} \
                     changes the range",
                    0.5 / scale,
                    f64::from(u16::MAX) / scale,
                    OptionName("depth_scale")
                ));
            }
            sinks.push(sink);
        }
        self.reels.iter_mut().try_for_each(|reel| reel.add(index, frame))?;
        for sink in sinks {
            self.files.push(sink.commit()?);
        }
        Ok(())
    }
}
