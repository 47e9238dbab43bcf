//! Drawing a series into files.

mod destinations;
mod list_name;
mod objects;
mod ownership;
mod reel;
mod rounds;
mod sink;
mod style;
mod target;
mod transforms;
mod warnings;
mod writer;

use std::io::Write;
use std::path::{Path, PathBuf};

use rastrum_io::{Guard, OptionName, OutputFormat, is_dash, is_stream};

use self::list_name::ListName;
use self::reel::sheet_size;
use self::sink::Sink;
use self::target::{Content, Target};
use crate::Error;
use crate::error::{require, require_of};
use crate::options::{Options, TransformsStyle};
use crate::plan::{Plan, Preset};

pub use self::destinations::Destinations;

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
/// use rastrum_job::{Destinations, Options, Preset};
///
/// # let folder = std::env::temp_dir().join(format!("rastrum-export-{}", std::process::id()));
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let options = Options { size: Some([64, 64]), turntable: Some(4), ..Options::default() };
/// let destinations = Destinations { depth: vec![folder.join("depth.npy")], ..Destinations::default() };
/// let plan = destinations.plan(&options, Preset::default())?;
/// let export = destinations.export(&plan)?;
///
/// let loaded = plan.load("fixtures/gltf/still-life.glb")?;
/// let series = plan.series(&loaded)?;
/// export.write(&series, &loaded.files_read, &mut rastrum_pipeline::Renderer::new(), || {})?;
/// assert!(folder.join("depth_0003.npy").exists() && folder.join("transforms.json").exists());
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Export {
    targets: Vec<Target>,
    list: ListName,
    style: TransformsStyle,
    /// The number of frames, if they make a series. If not, the first alone is written.
    count: Option<usize>,
    depth_scale: f64,
    /// Where the output named `-` goes.
    stream: Option<Sink>,
}

impl Destinations {
    /// A plan that draws what these files need.
    pub fn plan(&self, options: &Options, preset: Preset) -> Result<Plan, Error> {
        let mut plan = Plan::with_preset(options, self.outputs()?, preset)?;
        let is_series = plan.frame_count().is_some();
        require_of(
            "flow",
            self.flow.is_empty() || is_series,
            "needs a series, since it leads to the frame before",
        )?;

        // An output image must not replace a texture, and only textures that are read are protected.
        let is_image = |target: &Target| !matches!(target.format, OutputFormat::Npy | OutputFormat::Json);
        plan.all_textures |= self.targets()?.iter().any(is_image);
        Ok(plan)
    }

    /// Names the files of every frame. In a series, those that hold one frame are numbered.
    pub fn export(&self, plan: &Plan) -> Result<Export, Error> {
        let export = self.export_series(plan, None)?;
        export.claim(Guard::new(&plan.files))?;
        Ok(export)
    }

    /// Names the files of the first frame alone, exactly as given.
    pub fn export_first(&self, plan: &Plan) -> Result<Export, Error> {
        let export = self.export_frames(plan, None)?;
        export.claim(Guard::new(&plan.files))?;
        Ok(export)
    }

    /// Numbered files get a list of cameras, which is called `usual` if that is given.
    pub(super) fn export_series(&self, plan: &Plan, usual: Option<PathBuf>) -> Result<Export, Error> {
        let mut export = self.export_frames(plan, plan.frame_count())?;
        let needs_list = self.transforms.is_none() && export.count.is_some();
        let first = export.stills().next().filter(|_| needs_list);
        if let Some(list) = first.map(|first| ListName::beside(first, export.style, usual)) {
            // The list of cameras that was read describes these files well enough.
            let read = Guard::new(&plan.files);
            if !list.candidates().iter().any(|path| read.has_read(path)) {
                export.list = list;
            }
        }
        Ok(export)
    }

    fn export_frames(&self, plan: &Plan, count: Option<usize>) -> Result<Export, Error> {
        let targets = self.targets()?;
        for target in &targets {
            if let Content::Sheet(columns) = target.content
                && !plan.takes_shape_from_model
            {
                sheet_size(columns, count.unwrap_or(1), plan.settings.size)?;
            }
            require(
                count.is_none() || target.holds_all_frames() || !is_stream(&target.path),
                format_args!(
                    "a stream holds one file: for many frames, use {} gif or apng, or {}",
                    OptionName("format"),
                    OptionName("contact_sheet")
                ),
            )?;
        }

        let export = Export {
            targets,
            list: self.transforms.clone().map_or(ListName::None, ListName::Named),
            style: self.transforms_style.unwrap_or_default(),
            count,
            depth_scale: self.steps_per_unit(),
            stream: None,
        };
        export.check_files_suit_style()?;
        Ok(export)
    }
}

impl Export {
    /// Gives the output named `-` somewhere to go. Without a writer, that name is refused.
    pub fn with_stream(self, writer: impl Write + Send + 'static) -> Self {
        Self { stream: Some(Sink::stream(writer)), ..self }
    }

    fn open(&self, path: &Path) -> Result<Sink, Error> {
        if !is_dash(path) {
            return Sink::file(path);
        }
        self.stream.clone().ok_or_else(|| Error::usage("an output named - needs Export::with_stream"))
    }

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

    /// The files that it would write now.
    pub fn files(&self) -> Result<impl Iterator<Item = PathBuf>, Error> {
        let of_target = move |target| {
            let is_reel = self.is_reel(target);
            let path =
                move |frame| if is_reel { target.path.clone() } else { self.still_path(target, frame) };
            (0..if is_reel { 1 } else { self.count() }).map(path)
        };
        Ok(self.targets.iter().flat_map(of_target).chain(self.list_path()?.map(Path::to_owned)))
    }

    pub(super) fn claim(&self, mut guard: Guard) -> Result<(), Error> {
        Ok(self.files()?.try_for_each(|path| guard.claim(&path))?)
    }
}
