//! The viewer: in a window, and as a session that a widget drives.

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::Instant;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rastrum::io::{OutputFormat, WriteError, printable, write_picture};
use rastrum::job::{Error, Subject};
use rastrum::viewer::{self, Button, Event, Input, Source, Viewer};
use rastrum::{Interrupt, MAX_PICTURE_SIDE};

use crate::error::exception;
use crate::options::{Keywords, options};
use crate::scene::Scene;
use crate::{jobs, locked};

/// Keywords, each with its new value, or with none to drop it.
type Changes = Vec<(&'static str, Option<String>)>;

const WIDGET_SIZE: [u32; 2] = [640, 480];

fn viewer_of<'a>(scene: &Scene, keywords: &Keywords) -> Result<Viewer<'a>, Error> {
    let mut options = options(keywords)?;
    // A file that can play is taken as a model, posed as it was loaded. Asking for frames has that effect.
    let can_play = scene.file.as_ref().is_some_and(|file| !file.loaded.model.animations.is_empty());
    options.frames = can_play.then_some(1);
    let needs_posing = scene.complete(&mut options)?;
    options.frames = None;

    let source = match scene.subject(needs_posing) {
        Subject::Model(model) => Source::from(model.clone()),
        _ => Source::from(scene.posed().clone()),
    };
    Ok(Viewer::new(source.named("scene")).with_options(options))
}

/// Shows a window until it is closed, or until `tell` or a signal's handler raises an exception.
///
/// `tell` gets each line that is worth printing and, if it is about a saved picture, that picture's changes.
#[pyfunction]
pub fn show(py: Python, scene: Scene, keywords: Keywords, threads: usize, tell: Py<PyAny>) -> PyResult<()> {
    let (shown, raised) = py.detach(|| {
        let raised = RefCell::new(None);
        let listen = |event| {
            let (line, changes): (String, Option<Changes>) = match event {
                Event::Failed(error) => (format!("error: {error}"), None),
                Event::Picked(pick) => (pick.to_string(), None),
                Event::Saved(saved) => {
                    (printable(format_args!("wrote {}", saved.path.display())), Some(saved.changes.0))
                }
                Event::Opened { .. } | Event::Shown { .. } => return,
            };
            if let Err(error) = Python::attach(|py| tell.call1(py, (line, changes)).map(drop)) {
                raised.replace(Some(error));
            }
        };
        let should_close = || {
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                raised.replace(Some(error));
            }
            raised.borrow().is_some()
        };

        let viewer = viewer_of(&scene, &keywords).map_err(viewer::Error::from);
        let shown = viewer
            .and_then(|viewer| viewer.with_threads(threads).on_event(listen).close_when(should_close).show());
        (shown, raised.into_inner())
    });

    match shown {
        Ok(()) => raised.map_or(Ok(()), Err),
        Err(viewer::Error::Job(error)) => Err(exception(py, error)),
        Err(other) => Err(PyOSError::new_err(other.to_string())),
    }
}

/// An input as the widget's script sends it.
fn input((kind, numbers): &(String, Vec<f64>)) -> Option<Input> {
    let is_side = |side: f64| (1.0..=MAX_PICTURE_SIDE.into()).contains(&side);
    if !numbers.iter().all(|number| number.is_finite()) {
        return None;
    }
    Some(match (kind.as_str(), &numbers[..]) {
        ("resize", &[width, height, density]) if is_side(width) && is_side(height) && density > 0.0 => {
            Input::Resize { size: [width as u32, height as u32], density }
        }
        ("move", &[x, y]) => Input::Move([x, y]),
        ("turn", []) => Input::Press(Button::Turn),
        ("pan", []) => Input::Press(Button::Pan),
        ("release", []) => Input::Release,
        ("wheel", &[notches]) => Input::Wheel(notches),
        ("key", &[code]) => Input::Key(char::from_u32(code as u32)?),
        _ => return None,
    })
}

/// A viewer without a window.
#[pyclass(frozen, module = "rastrum._rastrum")]
pub struct Session {
    session: Mutex<viewer::Session<'static>>,
    start: Instant,
    /// The first size in pixels.
    #[pyo3(get)]
    size: [u32; 2],
}

#[pymethods]
impl Session {
    /// Draws the first picture, and raises what keeps it from being drawn.
    #[new]
    fn new(py: Python, scene: Scene, keywords: Keywords, threads: usize) -> PyResult<Self> {
        jobs::run_borrowing(py, threads, |interrupt| {
            let mut session = viewer_of(&scene, &keywords)?.session(WIDGET_SIZE)?;
            session.controls.embed();
            session.advance(0.0, interrupt);
            for event in session.controls.take_events() {
                if let Event::Failed(error) = event {
                    return Err(Error::Usage(error));
                }
            }
            Ok(Self { size: session.controls.size(), session: session.into(), start: Instant::now() })
        })
    }

    /// Takes inputs, and does the work that is due. Returns the screen as a JPEG file, the seconds until
    /// more work is due, if any is, and the changes that give the view.
    fn advance<'py>(
        &self,
        py: Python<'py>,
        inputs: Vec<(String, Vec<f64>)>,
        threads: usize,
    ) -> PyResult<(Bound<'py, PyBytes>, Option<f64>, Changes)> {
        let inputs: Option<Vec<_>> = inputs.iter().map(input).collect();
        let inputs = inputs.ok_or_else(|| PyValueError::new_err("the viewer has no such input"))?;
        let (jpeg, wait, changes) =
            jobs::run_borrowing(py, threads, |interrupt| self.step(inputs, interrupt))?;
        Ok((PyBytes::new(py, &jpeg), wait, changes))
    }
}

impl Session {
    fn step(
        &self,
        inputs: Vec<Input>,
        interrupt: &Interrupt,
    ) -> Result<(Vec<u8>, Option<f64>, Changes), Error> {
        let mut session = locked(&self.session);
        let clock = || self.start.elapsed().as_secs_f64();
        let now = clock();
        inputs.into_iter().for_each(|input| session.controls.input(input, now));
        session.advance(now, interrupt);
        // The overlay tells them all.
        session.controls.take_events();

        let screen = session.screen(now);
        let mut jpeg = Vec::new();
        let written = write_picture(&mut jpeg, OutputFormat::Jpeg, screen.size, &screen.to_rgba8());
        written.map_err(|cause| WriteError { path: "the widget's picture".into(), cause })?;

        let wait = session.controls.wake_at(now).map(|due| (due - clock()).max(0.0));
        Ok((jpeg, wait, session.changes(now).unwrap_or_default().0))
    }
}
