//! Setting a viewer up.

use std::path::PathBuf;

use rastrum_job::{Options, Preset};
use rastrum_math::nalgebra::Point3;
use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Scene};

use crate::controls::Controls;
use crate::studio::{Animator, Studio};
use crate::window::{self, Hooks};
use crate::{Error, Event, Session, Source};

/// What a viewer shows, and how.
#[must_use = "nothing happens until it is shown"]
pub struct Viewer<'a> {
    sources: Vec<Source>,
    options: Options,
    picture_name: Option<PathBuf>,
    threads: usize,
    animator: Option<Animator<'a>>,
    hooks: Hooks<'a>,
}

impl<'a> Viewer<'a> {
    /// A viewer of a [`Scene`], a [`Model`](rastrum_scene::Model) or any other [`Source`].
    pub fn new(source: impl Into<Source>) -> Self {
        Self {
            sources: vec![source.into()],
            options: Options::default(),
            picture_name: None,
            threads: 0,
            animator: None,
            hooks: Hooks::default(),
        }
    }

    /// Adds sources, which keys step through.
    pub fn followed_by(mut self, sources: impl IntoIterator<Item = Source>) -> Self {
        self.sources.extend(sources);
        self
    }

    /// Starts from the picture that these options give. Of a series, that is the first.
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Draws the sources so far with these settings, where the options say nothing. The size is the window's.
    pub fn with_settings(self, settings: &Settings) -> Self {
        self.with_presets(|preset| Preset { settings: settings.clone(), ..preset })
    }

    /// Starts the sources so far from a camera that turns about a pivot, and does not frame them.
    pub fn with_camera(self, camera: &Camera, pivot: Point3<f64>) -> Self {
        self.with_presets(|preset| Preset { view: Some((camera.clone(), pivot)), ..preset })
    }

    fn with_presets(mut self, change: impl Fn(Preset) -> Preset) -> Self {
        for source in &mut self.sources {
            source.preset = Some(change(source.preset()).into());
        }
        self
    }

    /// Draws on so many threads. 0, as at first, stands for one on each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Names saved pictures, in place of `<stem>.view.png`. A name that is taken gets a number.
    pub fn saving_as(self, name: impl Into<PathBuf>) -> Self {
        Self { picture_name: Some(name.into()), ..self }
    }

    /// Lets a function change a [`Scene`] before each frame. It is given the seconds since the start, which
    /// the user can pause and step, and runs on a thread that draws.
    pub fn each_frame(self, animate: impl FnMut(&mut Scene, f64) + Send + 'a) -> Self {
        Self { animator: Some(Box::new(animate)), ..self }
    }

    /// Tells a function what happens in the window.
    pub fn on_event(mut self, listen: impl FnMut(Event) + 'a) -> Self {
        self.hooks.listener = Some(Box::new(listen));
        self
    }

    /// Asks a function ten times a second whether to close the window.
    pub fn close_when(mut self, should_close: impl FnMut() -> bool + 'a) -> Self {
        self.hooks.should_close = Some(Box::new(should_close));
        self
    }

    /// Opens the window, and returns when it is closed.
    ///
    /// All windows of a process must be shown from one thread. Except on Linux, that is the main one.
    pub fn show(self) -> Result<(), Error> {
        let studio = Studio::new(self.options, self.picture_name, self.animator)?;
        window::run(self.sources, studio, self.threads, self.hooks)
    }

    /// The same viewer without a window. It has this size unless the options ask for one.
    pub fn session(self, size: [u32; 2]) -> Result<Session<'a>, rastrum_job::Error> {
        let studio = Studio::new(self.options, self.picture_name, self.animator)?;
        let controls = Controls::new(self.sources, studio.asked_size().unwrap_or(size));
        Ok(Session { controls, studio })
    }
}
