//! From a scene and keywords to frames.

use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use rastrum::job::{self, Plan};
use rastrum::{Camera, Error, Frame, Outputs};

use crate::frame::{self, Drawn};
use crate::options::{Words, outputs, parse};
use crate::scene::Scene;
use crate::{environments, threads};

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
    fn new(scene: Scene, words: &Words, cameras: &[Words], names: &[String]) -> Result<Self, Error> {
        let camera_plan = |index: usize| Plan::new(&parse(&cameras[index])?, Outputs::DEPTH);
        let named = |index: usize| move |error: Error| Error::Usage(format!("cameras[{index}]: {error}"));
        let mut options = match cameras {
            [] => parse(words)?,
            // The words include the first camera's, whose faults should bear its name.
            _ => camera_plan(0).map_err(named(0)).and(parse(words))?,
        };
        let (needs_posing, count) = (scene.needs_posing(&mut options)?, cameras.len());
        if count > 0 && options.frames.is_some_and(|frames| frames as usize != count) {
            return Err(Error::Usage(format!("frames must equal the number of cameras, which is {count}")));
        }
        let plan = environments::plan(options, outputs(names)?)?;
        let planned =
            Planned::try_new((plan, scene), |(plan, scene)| plan.series(scene.subject(needs_posing)))?;

        // Each camera is placed as a call with its keywords would place it, on a scene that is edited once.
        let series = planned.borrow_dependent();
        let place = |index: usize| {
            let scene = series.shot(index.min(series.count() - 1))?.scene;
            Ok(camera_plan(index)?.series(&*scene)?.shot(0)?.camera.clone())
        };
        let listed = (0..count).map(|index| place(index).map_err(named(index))).collect::<Result<_, _>>()?;
        Ok(Self { planned, listed })
    }

    fn count(&self) -> usize {
        self.planned.borrow_dependent().count().max(self.listed.len())
    }

    fn draw(&self, index: usize) -> Result<(Frame, Camera), Error> {
        let series = self.planned.borrow_dependent();
        let shot = series.shot(index.min(series.count() - 1))?;
        frame::draw(&shot.scene, self.listed.get(index).unwrap_or(shot.camera), series.settings())
    }
}

/// Frames that are drawn when they are asked for.
#[pyclass(frozen, module = "rastrum._rastrum")]
pub struct Series(Arc<Shots>);

#[pymethods]
impl Series {
    /// Each of `cameras` has all the words that place it.
    #[new]
    fn new(
        py: Python,
        scene: Scene,
        words: Words,
        cameras: Vec<Words>,
        outputs: Vec<String>,
        threads: usize,
    ) -> PyResult<Self> {
        threads::run(py, threads, move || Ok(Self(Shots::new(scene, &words, &cameras, &outputs)?.into())))
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn render(&self, py: Python, index: usize, threads: usize) -> PyResult<Drawn> {
        if index >= self.0.count() {
            return Err(PyIndexError::new_err("the series has no such frame"));
        }
        let shots = self.0.clone();
        threads::run(py, threads, move || shots.draw(index)).map(Drawn::from)
    }
}

/// The first frame of a series, in one job.
#[pyfunction]
pub fn render(
    py: Python,
    scene: Scene,
    words: Words,
    outputs: Vec<String>,
    threads: usize,
) -> PyResult<Drawn> {
    threads::run(py, threads, move || Shots::new(scene, &words, &[], &outputs)?.draw(0)).map(Drawn::from)
}

/// Refuses what is wrong whatever the model, and draws a frame with nothing in it.
#[pyfunction]
pub fn blank(py: Python, words: Words, outputs: Vec<String>, threads: usize) -> PyResult<Drawn> {
    let job = move || {
        let plan = environments::plan(parse(&words)?, self::outputs(&outputs)?)?;
        frame::draw(
            &Default::default(),
            &Camera::new(Default::default(), Default::default()),
            plan.settings(),
        )
    };
    threads::run(py, threads, job).map(Drawn::from)
}
