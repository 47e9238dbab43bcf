//! Drawing a series into files.

mod destinations;
mod guard;
mod sink;
mod transforms;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use rastrum_io::{OutputFormat, WriteError};

use self::destinations::{Content, Target, is_stream};
pub use self::destinations::{Destinations, is_standard_stream};
pub(crate) use self::guard::{Guard, identity};
use self::sink::{Reel, Sink, sheet_size};
use super::options::require;
use super::{Options, Plan, Preset, Series};
use crate::{Background, Error, Frame, Outputs, Renderer, Settings};

/// What came of writing a series.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What the user should know about them.
    pub warnings: Vec<String>,
}

/// Destinations that have been checked against a plan.
///
/// ```
/// use rastrum::job::{Destinations, Options, Preset};
///
/// # let folder = std::env::temp_dir().join(format!("rastrum-export-{}", std::process::id()));
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let options = Options { size: Some([64, 64]), turntable: Some(4), ..Options::default() };
/// let destinations = Destinations { depth: vec![folder.join("depth.npy")], ..Destinations::default() };
/// let plan = destinations.plan(&options, Preset::default())?;
/// let export = destinations.export(&plan)?;
///
/// let loaded = plan.load("fixtures/gltf/still-life.glb")?;
/// let series = plan.series(&loaded.model)?;
/// export.write(&series, &loaded.files_read, &mut rastrum::Renderer::new(), || {})?;
/// assert!(folder.join("depth_0003.npy").exists() && folder.join("transforms.json").exists());
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Export {
    targets: Vec<Target>,
    transforms: Option<PathBuf>,
    /// The number of frames, if they make a series. If not, the first alone is written.
    count: Option<usize>,
    depth_scale: f64,
}

impl Destinations {
    /// A plan that draws what these files need.
    pub fn plan(&self, options: &Options, preset: Preset) -> Result<Plan, Error> {
        let mut plan = Plan::with_preset(options, self.outputs()?, preset)?;
        // Only a texture that is read is known, and so safe from being replaced by an image.
        plan.all_textures |= self.targets()?.iter().any(|target| target.format != OutputFormat::Npy);
        Ok(plan)
    }

    /// Names the files of every frame. In a series, those that hold one frame are numbered.
    pub fn export(&self, plan: &Plan) -> Result<Export, Error> {
        let mut export = self.export_frames(plan, plan.frame_count())?;
        if export.transforms.is_none() && export.count.is_some() {
            let beside = export.stills().next().map(|first| first.path.with_file_name("transforms.json"));
            // The list of cameras that was read describes these files well enough.
            export.transforms = beside.filter(|path| !Guard::new(plan.options.files()).has_read(path));
        }
        export.claim(Guard::new(plan.options.files())).map(|()| export)
    }

    /// Names the files of the first frame alone, exactly as given.
    pub fn export_first(&self, plan: &Plan) -> Result<Export, Error> {
        let export = self.export_frames(plan, None)?;
        export.claim(Guard::new(plan.options.files())).map(|()| export)
    }

    fn export_frames(&self, plan: &Plan, count: Option<usize>) -> Result<Export, Error> {
        let targets = self.targets()?;
        for target in &targets {
            if let Content::Sheet(columns) = target.content {
                sheet_size(columns, count.unwrap_or(1), plan.settings.size)?;
            }
            require(
                count.is_none() || target.holds_all_frames() || !is_stream(&target.path),
                "a stream holds one file: for many frames, use --format gif or apng, or --contact-sheet",
            )?;
        }
        Ok(Export { targets, transforms: self.transforms.clone(), count, depth_scale: self.steps_per_unit() })
    }
}

impl Export {
    /// The number of frames that are written.
    pub fn count(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// The outputs with a file for each frame.
    fn stills(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| !self.is_reel(target))
    }

    fn is_reel(&self, target: &Target) -> bool {
        self.count.is_some() && target.holds_all_frames()
    }

    fn still_path(&self, target: &Target, frame: usize) -> PathBuf {
        self.count.map_or_else(|| target.path.clone(), |count| target.numbered(frame, count))
    }

    fn claim(&self, mut guard: Guard) -> Result<(), Error> {
        for target in &self.targets {
            match self.count.filter(|_| !self.is_reel(target)) {
                Some(count) => {
                    (0..count).try_for_each(|frame| guard.claim(&target.numbered(frame, count)))?
                }
                None => guard.claim(&target.path)?,
            }
        }
        self.transforms.iter().try_for_each(|path| guard.claim(path))
    }

    /// Draws and writes every frame, each while the next is drawn, and calls `progress` after each.
    /// It refuses to replace any of `files_read`. A file appears whole or not at all.
    pub fn write(
        &self,
        series: &Series,
        files_read: &[PathBuf],
        renderer: &mut Renderer,
        mut progress: impl FnMut(),
    ) -> Result<Report, Error> {
        self.claim(Guard::new(files_read))?;
        if self.count.is_some() {
            self.stills().try_for_each(|target| make_folder_for(&target.path))?;
        }
        let (count, size) = (self.count(), series.settings().size);
        let reels = self.targets.iter().filter(|target| self.is_reel(target));
        let reels = reels.map(|target| Reel::new(target, size, count, series.frames_per_second()));
        let reels = reels.collect::<Result<_, _>>()?;
        let transforms = self.transforms.as_deref().map(Sink::create).transpose()?;
        let mut writer = Writer { export: self, reels, files: Vec::new(), warnings: BTreeSet::new() };

        let (mut frame, mut next, mut empty) = (Frame::default(), Frame::default(), Vec::new());
        series.render(0, renderer, &mut frame)?;
        for index in 0..count {
            let draw_next = || {
                empty.extend(shows_nothing(series, index, &frame, renderer)?.then_some(index));
                if index + 1 < count { series.render(index + 1, renderer, &mut next) } else { Ok(()) }
            };
            let (written, drawn) = rayon::join(|| writer.add(index, &frame), draw_next);
            written.and(drawn)?;
            std::mem::swap(&mut frame, &mut next);
            progress();
        }
        let Writer { reels, mut files, mut warnings, .. } = writer;
        for reel in reels {
            files.push(reel.finish()?);
        }
        if let Some(mut sink) = transforms {
            let text = format!("{:#}\n", self.transforms_json(&sink.path, series, count));
            let written = sink.write_all(text.as_bytes());
            sink.blame(written)?;
            files.push(sink.commit()?);
        }
        warnings.extend(view_warnings(series, &empty, count));
        Ok(Report { files, warnings: warnings.into_iter().collect() })
    }
}

pub(crate) fn make_folder_for(file: &Path) -> Result<(), Error> {
    let made = file.parent().map_or(Ok(()), std::fs::create_dir_all);
    Ok(made.map_err(|cause| WriteError { path: file.into(), cause })?)
}

/// The files of a series that is under way.
struct Writer<'a> {
    export: &'a Export,
    reels: Vec<Reel<'a>>,
    files: Vec<PathBuf>,
    warnings: BTreeSet<String>,
}

impl Writer<'_> {
    fn add(&mut self, index: usize, frame: &Frame) -> Result<(), Error> {
        let (export, scale, mut sinks) = (self.export, self.export.depth_scale, Vec::new());
        for target in export.stills() {
            let sink = sinks.push_mut(Sink::create(&export.still_path(target, index))?);
            if !sink.write_frame(target, frame, scale)? {
                self.warnings.insert(format!(
                    "depths outside {} to {} do not fit a 16-bit PNG and are written as 0; --depth-scale \
                     changes the range",
                    0.5 / scale,
                    f64::from(u16::MAX) / scale
                ));
            }
        }
        self.reels.iter_mut().try_for_each(|reel| reel.add(index, frame))?;
        for sink in sinks {
            self.files.push(sink.commit()?);
        }
        Ok(())
    }
}

/// A frame with any detail shows something, unless that may be the backdrop's. Depth settles the rest.
fn shows_nothing(
    series: &Series,
    index: usize,
    frame: &Frame,
    renderer: &mut Renderer,
) -> Result<bool, Error> {
    fn is_even<T: PartialEq>(values: &[T]) -> bool {
        values.iter().all(|value| *value == values[0])
    }
    let settings = series.settings();
    let has_backdrop = settings.background == Background::Environment;
    let shaded = has_backdrop || is_even(&frame.color) && is_even(&frame.linear);
    let labelled = is_even(&frame.ids) && is_even(&frame.triangles) && is_even(&frame.barycentrics);
    if !(shaded && labelled && is_even(&frame.depth) && is_even(&frame.normals)) {
        return Ok(false);
    }
    let (shot, mut probe) = (series.shot(index)?, Frame::default());
    let settings = Settings { outputs: Outputs::DEPTH, ..settings.clone() };
    renderer.render_into(&shot.scene, shot.camera, &settings, &mut probe)?;
    Ok(probe.depth.iter().all(|&depth| depth == 0.0))
}

fn view_warnings(series: &Series, empty: &[usize], count: usize) -> impl Iterator<Item = String> {
    let list = series.plan.camera_list.as_ref();
    let hint = match list.is_some() || series.plan.options.pose.is_some() {
        true => "check that the pose is camera-to-world, and --axes",
        false => "the model is out of view, clipped, transparent or seen from its back",
    };
    let nothing = empty.first().map(|first| match count {
        1 => format!("the view shows nothing: {hint}"),
        _ => format!("{} of {count} views show nothing, the first at frame {first}: {hint}", empty.len()),
    });
    let distorted =
        list.filter(|list| list.is_distorted).map(|_| "the cameras' lens distortion is not drawn".into());
    nothing.into_iter().chain(distorted)
}
