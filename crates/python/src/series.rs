//! From a scene and keywords to frames.

use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use rastrum::job::{self, DeviceKind, EnvironmentSource, Error, Options, Plan, Shot};
use rastrum::{Antialiasing, Camera, Frame, Interrupt, Outputs, Settings};

use crate::environments;
use crate::error::exception;
use crate::frame::{self, Drawn};
use crate::jobs::{self, Length};
use crate::moment::Moment;
use crate::notes::Notes;
use crate::options::{Keywords, options, outputs};
use crate::scene::{Scene, is_small};

/// A picture with no more shaded samples than this is likely to be drawn well within a second.
const SMALL_SAMPLES: u64 = 1 << 21;

self_cell::self_cell!(
    /// A series together with what it borrows.
    struct Planned {
        owner: (Plan, Scene),
        #[covariant]
        dependent: Borrowed,
    }
);

type Borrowed<'a> = job::Series<'a>;

struct Shots {
    planned: Planned,
    /// The cameras of a list, which replace those of the series. Without a list it is empty.
    listed: Vec<Camera>,
}

impl Shots {
    fn new(
        scene: Scene,
        mut shared: Options,
        cameras: &[Keywords],
        outputs: Outputs,
        interrupt: &Interrupt,
    ) -> Result<Self, Error> {
        let needs_posing = scene.complete(&mut shared)?;
        let count = cameras.len();
        if count > 0 && shared.frames.is_some_and(|frames| frames as usize != count) {
            return Err(Error::Usage(format!("frames must equal the number of cameras, which is {count}")));
        }
        let plan = environments::plan(&shared, outputs)?.with_interrupt(interrupt.clone());
        let planned =
            Planned::try_new((plan, scene), |(plan, scene)| plan.series(scene.subject(needs_posing)))?;

        // Each camera is placed as a call with its keywords would place it, on a scene that is edited once.
        let series = planned.borrow_dependent();
        let place = |index: usize| {
            if interrupt.is_raised() {
                return Err(rastrum::Error::Interrupted.into());
            }
            let scene = series.shot(index.min(series.count() - 1))?.scene;
            Ok(camera_plan(&cameras[index])?.series(&*scene)?.shot(0)?.camera.clone())
        };
        let listed =
            (0..count).map(|index| place(index).map_err(of_camera(index))).collect::<Result<_, _>>()?;
        Ok(Self { planned, listed })
    }

    fn count(&self) -> usize {
        self.planned.borrow_dependent().count().max(self.listed.len())
    }

    fn looks_short(&self) -> Result<bool, Error> {
        let series = self.planned.borrow_dependent();
        let Settings { size, antialiasing, .. } = *series.settings();
        Ok(is_small_picture(size, antialiasing) && is_small(&series.shot(0)?.scene))
    }

    fn shot(&self, index: usize) -> Result<Shot<'_>, Error> {
        let series = self.planned.borrow_dependent();
        let shot = series.shot(index.min(series.count() - 1))?;
        Ok(Shot { camera: self.listed.get(index).unwrap_or(shot.camera), ..shot })
    }

    /// Optical flow leads to the frame before, and from the first to the `earlier` moment.
    fn draw(
        &self,
        index: usize,
        earlier: Option<&Moment>,
        interrupt: &Interrupt,
    ) -> Result<(Frame, Notes), Error> {
        let mut settings = self.planned.borrow_dependent().settings().clone();
        settings.interrupt = interrupt.clone();
        if settings.outputs.flow {
            settings.previous = match index {
                0 => earlier.map(Moment::as_previous),
                _ => Some(self.shot(index - 1)?.into()),
            };
        }
        let shot = self.shot(index)?;
        frame::draw(&shot.scene, shot.camera, &settings)
    }
}

fn camera_plan(keywords: &Keywords) -> Result<Plan, Error> {
    Plan::new(&options(keywords)?, Outputs::DEPTH)
}

fn of_camera(index: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Memory(_) | Error::Render(rastrum::Error::Interrupted) => error,
        _ => Error::Usage(format!("cameras[{index}]: {error}")),
    }
}

/// The options, with their environment if an earlier call has read it, and the outputs.
pub fn request(keywords: &Keywords, names: &[String]) -> Result<(Options, Outputs), Error> {
    let mut options = options(keywords)?;
    environments::recall(&mut options);
    Ok((options, outputs(names)?))
}

fn is_small_picture([width, height]: [u32; 2], antialiasing: Antialiasing) -> bool {
    let samples = u64::from(antialiasing.scale().pow(2));
    u64::from(width) * u64::from(height) <= SMALL_SAMPLES / samples
}

/// Whether the picture is small, and no file is read, no light filtered and no triangle made for it.
pub fn asks_little(options: &Options) -> bool {
    let size = options.size.unwrap_or_else(|| Settings::default().size);
    let makes_triangles = options.subdivide.is_some() || options.displacement_map.is_some();
    is_small_picture(size, options.aa.unwrap_or_default())
        && !makes_triangles
        && !matches!(options.environment, Some(EnvironmentSource::Image(_)))
        && options.files().next().is_none()
}

fn run_frame(
    py: Python,
    threads: usize,
    looks_short: bool,
    job: impl Fn(&Interrupt) -> Result<(Frame, Notes), Error> + Clone + Send + 'static,
) -> PyResult<Drawn> {
    let drawn = match looks_short {
        true => jobs::run_likely_short(py, threads, job),
        false => jobs::run(py, threads, Length::Long, job),
    };
    drawn.map(Drawn::from)
}

/// Frames that are drawn when they are asked for.
#[pyclass(frozen, module = "rastrum._rastrum")]
pub struct Series {
    shots: Arc<Shots>,
    looks_short: bool,
}

#[pymethods]
impl Series {
    /// Each of `cameras` has all the keywords that place it.
    #[new]
    fn new(
        py: Python,
        scene: Scene,
        keywords: Keywords,
        cameras: Vec<Keywords>,
        outputs: Vec<String>,
        threads: usize,
    ) -> PyResult<Self> {
        jobs::run(py, threads, Length::Long, move |interrupt| {
            // The keywords include the first camera's, whose faults should bear its name.
            cameras.first().map(camera_plan).transpose().map_err(of_camera(0))?;
            let (shared, outputs) = request(&keywords, &outputs)?;
            let shots = Shots::new(scene, shared, &cameras, outputs, interrupt)?;
            Ok(Self { looks_short: shots.looks_short()?, shots: shots.into() })
        })
    }

    fn __len__(&self) -> usize {
        self.shots.count()
    }

    fn render(&self, py: Python, index: usize, threads: usize) -> PyResult<Drawn> {
        if index >= self.shots.count() {
            return Err(PyIndexError::new_err("the series has no such frame"));
        }
        let shots = self.shots.clone();
        run_frame(py, threads, self.looks_short, move |interrupt| shots.draw(index, None, interrupt))
    }
}

/// The first frame of a series, in one job.
#[pyfunction]
pub fn render(
    py: Python,
    scene: Scene,
    keywords: Keywords,
    outputs: Vec<String>,
    previous: Option<Moment>,
    threads: usize,
) -> PyResult<Drawn> {
    let (options, outputs) = request(&keywords, &outputs).map_err(|error| exception(py, error))?;
    let looks_short = asks_little(&options) && is_small(scene.posed());
    run_frame(py, threads, looks_short, move |interrupt| {
        Shots::new(scene.clone(), options.clone(), &[], outputs, interrupt)?.draw(
            0,
            previous.as_ref(),
            interrupt,
        )
    })
}

/// Refuses what is wrong whatever the model, and draws a frame with nothing in it.
#[pyfunction]
pub fn blank(py: Python, keywords: Keywords, outputs: Vec<String>, threads: usize) -> PyResult<Drawn> {
    let job = move |interrupt: &Interrupt| {
        let (options, outputs) = request(&keywords, &outputs)?;
        let plan = environments::plan(&options, outputs)?.with_interrupt(interrupt.clone());
        let camera = Camera::new(Default::default(), Default::default());
        // An empty scene has no texture coordinates.
        let settings = Settings { uv_space: false, ..plan.settings().clone() };
        frame::draw(&Default::default(), &camera, &settings)
    };
    jobs::run(py, threads, Length::Long, job).map(Drawn::from)
}

/// What a user who asks for the GPU should be told. It fails if that cannot be opened.
#[pyfunction]
pub fn gpu_warning(py: Python) -> PyResult<Option<String>> {
    jobs::run(py, 1, Length::Long, |_| Ok(DeviceKind::Gpu.open()?.warning()))
}
