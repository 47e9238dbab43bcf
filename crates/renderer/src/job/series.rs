//! The frames of one model.

use std::borrow::Cow;

use rastrum_io::Loaded;
use rastrum_scene::{CameraError, Model, Pose};

use super::budget::Budget;
use super::{Plan, views};
use crate::{Camera, Error, Frame, Renderer, Scene, Settings};

/// How fast a series plays that is no animation of the model.
const FRAMES_PER_SECOND: f64 = 25.0;

/// What a series keeps for each frame: its camera, time and bounds, and the names of its files.
const BYTES_PER_FRAME: u64 = 1024;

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

/// What one frame shows, and from where.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Shot<'a> {
    pub scene: Cow<'a, Scene>,
    pub camera: &'a Camera,
}

/// One or more frames of one subject. See [`Plan::series`].
#[derive(Debug)]
pub struct Series<'a> {
    pub(super) plan: &'a Plan,
    subject: Subject<'a>,
    /// The scene of the first frame, and of all others unless they have times of their own.
    pub(super) first: Cow<'a, Scene>,
    /// What the sizes in edits are shares of.
    extent: f64,
    pub(super) cameras: Vec<Camera>,
    /// The moment of each frame. It is empty if the model stands still.
    pub(super) times: Vec<f64>,
    settings: Settings,
}

impl<'a> Series<'a> {
    pub(super) fn new(plan: &'a Plan, subject: Subject<'a>, memory_limit: u64) -> Result<Self, Error> {
        let mut budget = Budget(memory_limit);
        // A load through the plan has counted the plan's images.
        let loaded = if let Subject::Loaded(loaded) = subject { loaded.memory } else { 0 };
        budget.charge(loaded.max(plan.image_memory))?;

        let times = times(plan, subject)?;
        let first = posed(plan, subject, times.first().copied())?;
        if first.objects.iter().all(|object| object.mesh.primitive_count() == 0) {
            return Err(CameraError::NothingToFrame.into());
        }

        let own_camera = views::own_camera(&plan.options, &first)?;
        let name_bytes = own_camera.map_or(0, |camera| camera.name.len() as u64);
        budget.charge(plan.frame_count().unwrap_or(1) as u64 * (BYTES_PER_FRAME + name_bytes))?;
        let extent = if plan.edits.is_empty() { 1.0 } else { first.bounds().size().max() };
        // If the model moves, the scene of another frame lives beside the first.
        budget.charge(times.len().clamp(1, 2) as u64 * plan.edits.memory(&first, extent)?)?;

        let mut settings = plan.settings.clone();
        if let Some(camera) = own_camera.filter(|_| plan.takes_shape_from_model()) {
            let [width, height] = settings.size;
            settings.size = camera.picture_size(width.max(height)).unwrap_or(settings.size);
        }
        budget.charge_frame(&settings)?;
        settings.memory = budget.0;

        let first = edited(plan, first, extent)?;
        let mut series = Self { plan, subject, first, extent, cameras: Vec::new(), times, settings };
        series.cameras = views::place(&series)?;
        // Fitted once, so that points keep their size from frame to frame.
        if series.settings.point_size == Settings::FITTED {
            series.settings.point_size = series.first.point_size(&series.cameras[0], series.settings.size)?;
        }
        Ok(series)
    }

    /// The number of frames, which is at least one.
    pub fn count(&self) -> usize {
        self.cameras.len()
    }

    /// How every frame is drawn.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How fast it plays: as the options say, or else at the animation's own pace.
    pub fn frames_per_second(&self) -> f64 {
        let own = self.times.first_chunk().map(|[first, second]| 1.0 / (second - first));
        self.plan
            .options
            .fps
            .or(own.filter(|rate| (0.01..=600.0).contains(rate)))
            .unwrap_or(FRAMES_PER_SECOND)
    }

    /// The scene and the camera of a frame.
    ///
    /// # Panics
    /// If there are not that many frames.
    pub fn shot(&self, index: usize) -> Result<Shot<'_>, Error> {
        Ok(Shot { camera: &self.cameras[index], scene: self.scene(index)? })
    }

    /// Draws the [`shot`](Self::shot) of a frame.
    pub fn render(&self, index: usize, renderer: &mut Renderer, frame: &mut Frame) -> Result<(), Error> {
        self.render_with(index, &self.settings, renderer, frame)
    }

    pub(super) fn render_with(
        &self,
        index: usize,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        let shot = self.shot(index)?;
        renderer.render_into(&shot.scene, shot.camera, settings, frame)
    }

    pub(super) fn scene(&self, index: usize) -> Result<Cow<'_, Scene>, Error> {
        match self.times.get(index).filter(|&time| Some(time) != self.times.first()) {
            Some(&time) => edited(self.plan, posed(self.plan, self.subject, Some(time))?, self.extent),
            None => Ok(Cow::Borrowed(&self.first)),
        }
    }
}

fn times(plan: &Plan, subject: Subject) -> Result<Vec<f64>, Error> {
    let start = plan.options.time.unwrap_or_default();
    let Some(frames) = plan.options.frames else {
        let listed = plan.camera_list.iter().flat_map(|list| &list.views).map(|view| view.time);
        let moves = listed.clone().any(|time| time.is_some());
        return Ok(listed.filter(|_| moves).map(|time| time.unwrap_or(start)).collect());
    };
    if let Some(views) = plan.frame_count().filter(|&views| views != frames as usize) {
        return Err(Error::usage(format_args!(
            "--frames must equal the number of cameras, which is {views}"
        )));
    }
    let animation = match subject {
        Subject::Model(model) | Subject::Loaded(Loaded { model, .. }) => {
            model.animation(&Pose { time: Some(start), ..plan.options.model_pose() })?
        }
        Subject::Scene(_) => None,
    };
    let length = (animation.ok_or(Error::NoAnimation)?.duration() - start).max(0.0);
    let (span, steps) = plan.options.fps.map_or((length, frames.into()), |fps| (1.0, fps));
    Ok((0..frames).map(|frame| start + span * f64::from(frame) / steps).collect())
}

fn posed<'a>(plan: &Plan, subject: Subject<'a>, time: Option<f64>) -> Result<Cow<'a, Scene>, Error> {
    let pose = Pose { time: time.or(plan.options.time), ..plan.options.model_pose() };
    let mut scene = match subject {
        Subject::Model(model) | Subject::Loaded(Loaded { model, .. }) => Cow::Owned(model.pose(&pose)?),
        // A model with nothing in it words the refusal of any choice.
        Subject::Scene(scene) => Model::default().pose(&pose).map(|_| Cow::Borrowed(scene))?,
    };
    if let Some(up) = plan.options.up.filter(|&up| up != scene.up) {
        scene.to_mut().up = up;
    }
    Ok(scene)
}

fn edited<'a>(plan: &Plan, mut scene: Cow<'a, Scene>, extent: f64) -> Result<Cow<'a, Scene>, Error> {
    if !plan.edits.is_empty() {
        plan.edits.apply(scene.to_mut(), extent)?;
    }
    Ok(scene)
}
