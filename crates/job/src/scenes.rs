//! The scene of each frame: a model, posed and edited.

use std::borrow::Cow;

use rastrum_io::Loaded;
use rastrum_math::Axis;
use rastrum_scene::{CameraError, Model, Pose, Scene};

use crate::Error;
use crate::budget::Budget;
use crate::edits::Edits;

/// What is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A model as it was read. What that took counts against the memory limit.
    Loaded(&'a Loaded),
    /// A model, which the options pose.
    Model(&'a Model),
    /// A scene. It has no animations, variants or other scenes to choose from.
    Scene(&'a Scene),
}

impl<'a> From<&'a Loaded> for Subject<'a> {
    fn from(loaded: &'a Loaded) -> Self {
        Self::Loaded(loaded)
    }
}

impl<'a> From<&'a Model> for Subject<'a> {
    fn from(model: &'a Model) -> Self {
        Self::Model(model)
    }
}

impl<'a> From<&'a Scene> for Subject<'a> {
    fn from(scene: &'a Scene) -> Self {
        Self::Scene(scene)
    }
}

impl<'a> Subject<'a> {
    /// The model, unless it is a scene.
    pub fn model(self) -> Option<&'a Model> {
        match self {
            Self::Model(model) | Self::Loaded(Loaded { model, .. }) => Some(model),
            Self::Scene(_) => None,
        }
    }
}

/// How a subject becomes a scene.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    pub pose: Pose,
    pub up: Option<Axis>,
    pub edits: Edits,
}

impl Staging {
    pub fn posed<'a>(&self, subject: Subject<'a>, time: Option<f64>) -> Result<Cow<'a, Scene>, Error> {
        let pose = Pose { time: time.or(self.pose.time), ..self.pose.clone() };
        let mut scene = match subject {
            Subject::Model(model) | Subject::Loaded(Loaded { model, .. }) => Cow::Owned(model.pose(&pose)?),
            // A scene has nothing to choose from. Posing an empty model gives the error for any choice.
            Subject::Scene(scene) => Model::default().pose(&pose).map(|_| Cow::Borrowed(scene))?,
        };
        if let Some(up) = self.up.filter(|&up| up != scene.up) {
            scene.to_mut().up = up;
        }
        // What is left out must not count in the model's size.
        if !scene.objects.iter().all(|object| self.edits.keep(object)) {
            scene.to_mut().objects.retain(|object| self.edits.keep(object));
        }
        Ok(scene)
    }

    fn edited<'a>(&self, mut scene: Cow<'a, Scene>, extent: f64) -> Result<Cow<'a, Scene>, Error> {
        if !self.edits.is_empty() {
            self.edits.apply(scene.to_mut(), extent)?;
        }
        Ok(scene)
    }
}

/// One subject at the moments of a series.
#[derive(Debug)]
pub struct Scenes<'a> {
    staging: &'a Staging,
    subject: Subject<'a>,
    /// The scene of the first frame, and of all others unless they have times of their own.
    pub first: Cow<'a, Scene>,
    /// What the sizes in edits are shares of.
    extent: f64,
    /// The moment of each frame. It is empty if the model stands still.
    pub times: Vec<f64>,
}

impl<'a> Scenes<'a> {
    /// Makes the first scene, and charges what the edits take.
    pub fn new(
        staging: &'a Staging,
        subject: Subject<'a>,
        times: Vec<f64>,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let first = staging.posed(subject, times.first().copied())?;
        // A program may empty its scene for a while, but a model with nothing in it is faulty.
        if subject.model().is_some() && first.objects.iter().all(|object| object.mesh.primitive_count() == 0)
        {
            return Err(CameraError::NothingToFrame.into());
        }

        let extent = if staging.edits.is_empty() { 1.0 } else { first.bounds().size().max() };
        // If the model moves, the scene of another frame lives beside the first.
        budget.charge(times.len().clamp(1, 2) as u64 * staging.edits.memory(&first, extent)?)?;
        Ok(Self { staging, subject, first: staging.edited(first, extent)?, extent, times })
    }

    pub fn of_frame(&self, index: usize) -> Result<Cow<'_, Scene>, Error> {
        match self.times.get(index).filter(|&time| Some(time) != self.times.first()) {
            Some(&time) => self.staging.edited(self.staging.posed(self.subject, Some(time))?, self.extent),
            None => Ok(Cow::Borrowed(&self.first)),
        }
    }

    /// What has to be in view: the scene or, if that moves, the corners of its bounds in every frame.
    pub fn stage(&self) -> Result<Cow<'_, Scene>, Error> {
        if self.times.len() < 2 {
            return Ok(self.first.without_strays());
        }
        let mut corners = Vec::new();
        for index in 0..self.times.len() {
            let bounds = self.of_frame(index)?.without_strays().bounds();
            corners.extend(bounds.corners().into_iter().filter(|_| !bounds.is_empty()));
        }
        let mut stage = Scene { up: self.first.up, ..Scene::default() };
        stage.add_points(&corners);
        Ok(Cow::Owned(stage))
    }
}
