//! Carrying out the orders of the controls.

mod drawing;
mod saving;
mod stage;
mod stamps;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rastrum_io::{is_dash, printable};
use rastrum_job::{Destinations, Error, Options, Plan};
use rastrum_pipeline::{Frame, Outputs, Renderer};
use rastrum_scene::{Interrupt, Scene};

use self::stage::Stage;
use self::stamps::Stamps;
use crate::controls::{Order, Outcome, View};
use crate::{Changes, Source};

/// A program's own animation. It is given the scene, and the seconds since the start.
pub type Animator<'a> = Box<dyn FnMut(&mut Scene, f64) + Send + 'a>;

/// The open model, and all that is needed to draw it.
pub struct Studio<'a> {
    options: Options,
    /// That of the options alone, which serves every source without a preset.
    plan: Plan,
    /// What saved pictures are called, if not after their source.
    picture_name: Option<PathBuf>,
    animator: Option<Animator<'a>>,

    source: Option<Source>,
    stamps: Stamps,
    stage: Option<Stage>,
    renderer: Renderer,
    frame: Frame,
}

impl<'a> Studio<'a> {
    /// Checks the options, and reads the files that they name.
    pub fn new(
        options: Options,
        picture_name: Option<PathBuf>,
        animator: Option<Animator<'a>>,
    ) -> Result<Self, Error> {
        if picture_name.as_deref().is_some_and(is_dash) {
            return Err(Error::Usage("a viewer saves its pictures to files, not to standard output".into()));
        }
        Destinations { output: picture_name.iter().cloned().collect(), ..Destinations::default() }
            .outputs()?;
        Ok(Self {
            plan: Plan::new(&options, Outputs::COLOR)?,
            options,
            picture_name,
            animator,
            source: None,
            stamps: Stamps::default(),
            stage: None,
            renderer: Renderer::new(),
            frame: Frame::default(),
        })
    }

    /// The size in pixels, if the options ask for one or hold a lens that is made for one.
    pub fn asked_size(&self) -> Option<[u32; 2]> {
        let is_asked = self.options.size.is_some() || stage::lens_is_in_pixels(&self.options);
        is_asked.then_some(self.plan.settings().size)
    }

    /// The folders in which a change may call for [`Order::Refresh`].
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        self.stamps.folders()
    }

    /// What turns the options into those of a view of the open model.
    pub fn changes(&self, view: &View) -> Option<Changes> {
        Some(self.stage.as_ref()?.changes(&self.options, view))
    }

    pub fn carry_out(&mut self, order: &Order, interrupt: &Interrupt) -> Outcome {
        let result = match order {
            Order::Open(source, size) => {
                // The last model makes room first.
                self.stage = None;
                self.renderer = Renderer::new();
                self.stamps = Stamps::default();
                self.source = Some(source.clone());
                self.read(*size, interrupt)
            }
            Order::Refresh(size) => self.refresh(*size, interrupt),
            Order::Frame(size) => match &self.stage {
                Some(stage) => stage.home(&self.options, *size).map(Outcome::Framed),
                None => Ok(Outcome::Nothing),
            },
            Order::Draw { view, coarseness } => self.draw(view, *coarseness, interrupt),
            Order::Pick { view, pixel, .. } => self.pick(view, *pixel, interrupt),
            Order::Save(view) => self.save(view),
        };

        match (result, &self.source) {
            (Ok(outcome), _) => outcome,
            (Err(error), Some(source)) if !interrupt.is_raised() => {
                Outcome::Failed(printable(error.in_file(source.name())))
            }
            _ => Outcome::Nothing,
        }
    }

    fn refresh(&mut self, size: [u32; 2], interrupt: &Interrupt) -> Result<Outcome, Error> {
        let changed = self.stamps.renew();
        if changed.is_empty() {
            return Ok(Outcome::Nothing);
        }
        if self.options.files().any(|file| changed.iter().any(|path| path == file)) {
            self.plan = Plan::new(&self.options, Outputs::COLOR)?;
        }
        self.read(size, interrupt)
    }

    /// If it fails, the model that was open stays.
    fn read(&mut self, size: [u32; 2], interrupt: &Interrupt) -> Result<Outcome, Error> {
        let Some(source) = &self.source else { return Ok(Outcome::Nothing) };
        // Until the load says what it needs, any new file beside the model may be the missing one.
        source.path().into_iter().for_each(|path| self.stamps.add_with_folder(path));
        self.options.files().for_each(|path| self.stamps.add(path));

        let plan = match source.preset {
            Some(_) => Plan::with_preset(&self.options, Outputs::COLOR, source.preset())?,
            None => self.plan.clone(),
        };
        let stage = Stage::new(source, plan, &self.options, self.animator.as_mut(), interrupt)?;
        let summary = stage.summary(&self.options, size, self.animator.is_some())?;
        if let Some(loaded) = stage.loaded() {
            self.stamps.take_from(loaded);
        }
        self.stage = Some(stage);
        Ok(Outcome::Opened(summary.into()))
    }
}
