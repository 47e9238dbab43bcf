//! The frames of one model.

use std::borrow::Cow;

use rastrum_io::FRAME_RATES;
use rastrum_pipeline::{Frame, FrameQueue, Renderer, Settings};
use rastrum_scene::{Camera, Pose, Previous, Scene};

use crate::budget::Budget;
use crate::error::{require, require_of};
use crate::plan::Plan;
use crate::scenes::{Scenes, Subject};
use crate::{Error, views};

/// How fast a series plays that is no animation of the model.
const FRAMES_PER_SECOND: f64 = 25.0;

/// What a series keeps for each frame: its camera, time and bounds, and the names of its files.
const BYTES_PER_FRAME: u64 = 1024;

/// What one frame shows, and from where.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Shot<'a> {
    pub scene: Cow<'a, Scene>,
    pub camera: &'a Camera,
}

impl From<Shot<'_>> for Previous {
    fn from(shot: Shot) -> Self {
        Self { scene: shot.scene.into_owned().into(), camera: shot.camera.clone() }
    }
}

/// One or more frames of one subject. See [`Plan::series`].
#[derive(Debug)]
pub struct Series<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) scenes: Scenes<'a>,
    pub(crate) cameras: Vec<Camera>,
    settings: Settings,
}

impl Plan {
    /// Poses and edits a model or a scene, and places the cameras. Given a [`Subject::Loaded`], it leaves
    /// the frames only the memory that reading has left.
    pub fn series<'a>(&'a self, subject: impl Into<Subject<'a>>) -> Result<Series<'a>, Error> {
        Series::new(self, subject.into(), self.load_options.limits.memory)
    }

    /// What a subject and the plan's images leave of a limit.
    pub(crate) fn budget(&self, subject: Subject, memory_limit: u64) -> Result<Budget, Error> {
        let mut budget = Budget(memory_limit);
        // A load through the plan has counted the plan's images.
        let loaded = if let Subject::Loaded(loaded) = subject { loaded.memory } else { 0 };
        budget.charge(loaded.max(self.image_memory))?;
        Ok(budget)
    }
}

impl<'a> Series<'a> {
    pub(crate) fn new(plan: &'a Plan, subject: Subject<'a>, memory_limit: u64) -> Result<Self, Error> {
        let mut budget = plan.budget(subject, memory_limit)?;
        let scenes = Scenes::new(&plan.staging, subject, times(plan, subject)?, &mut budget)?;

        let count = plan.frame_count().unwrap_or(1);
        let own_camera = plan.views.own_camera(&scenes.first)?;
        let name_bytes = own_camera.map_or(0, |camera| camera.name.len() as u64);
        budget.charge(count as u64 * (BYTES_PER_FRAME + name_bytes))?;

        let mut settings = plan.settings.clone();
        if let Some(camera) = own_camera.filter(|_| plan.takes_shape_from_model) {
            let [width, height] = settings.size;
            settings.size = camera.picture_size(width.max(height)).unwrap_or(settings.size);
        }
        budget.charge_frame(&settings)?;
        settings.memory = budget.0;

        let cameras = views::place(&plan.views, &scenes, &settings, count)?;
        // Fitted once, so that points keep their size from frame to frame.
        if settings.point_size == Settings::FITTED {
            settings.point_size = scenes.first.point_size(&cameras[0], settings.size)?;
        }
        Ok(Self { plan, scenes, cameras, settings })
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
        let own = self.scenes.times.first_chunk().map(|[first, second]| 1.0 / (second - first));
        self.plan.fps.or(own.filter(|rate| FRAME_RATES.contains(rate))).unwrap_or(FRAMES_PER_SECOND)
    }

    /// The scene and the camera of a frame.
    pub fn shot(&self, index: usize) -> Result<Shot<'_>, Error> {
        require(index < self.count(), format_args!("there is no frame {index} among {}", self.count()))?;
        Ok(Shot { camera: &self.cameras[index], scene: self.scenes.of_frame(index)? })
    }

    /// Draws the [`shot`](Self::shot) of a frame. Its optical flow leads to the one before.
    pub fn render(&self, index: usize, renderer: &mut Renderer, frame: &mut Frame) -> Result<(), Error> {
        self.render_from(index, &self.settings, renderer, [frame])
    }

    /// Draws consecutive frames together.
    pub(super) fn render_from<'f>(
        &self,
        first: usize,
        settings: &Settings,
        renderer: &mut Renderer,
        frames: impl IntoIterator<Item = &'f mut Frame>,
    ) -> Result<(), Error> {
        let mut queue = FrameQueue::new(renderer, &settings.device);
        for (frame, index) in frames.into_iter().zip(first..=usize::MAX) {
            let shot = self.shot(index)?;
            let mut settings = Cow::Borrowed(settings);
            if settings.outputs.flow && index > 0 {
                settings.to_mut().previous = Some(self.shot(index - 1)?.into());
            }
            queue.add(&shot.scene, shot.camera, &settings, frame)?;
        }
        Ok(queue.finish()?)
    }
}

/// The moment of each frame, unless the model stands still.
fn times(plan: &Plan, subject: Subject) -> Result<Vec<f64>, Error> {
    let pose = &plan.staging.pose;
    let start = pose.time.unwrap_or_default();
    let Some(frames) = plan.frames else {
        let listed = plan.views.list.iter().flat_map(|list| &list.views).map(|view| view.time);
        let moves = listed.clone().any(|time| time.is_some());
        return Ok(listed.filter(|_| moves).map(|time| time.unwrap_or(start)).collect());
    };
    if let Some(views) = plan.views.count() {
        let rule = format_args!("must equal the number of cameras, which is {views}");
        require_of("frames", views == frames as usize, rule)?;
    }

    let model = subject.model().ok_or(Error::NoAnimation)?;
    let animation = model.animation(&Pose { time: Some(start), ..pose.clone() })?;
    let length = (animation.ok_or(Error::NoAnimation)?.duration() - start).max(0.0);
    let (span, steps) = plan.fps.map_or((length, frames.into()), |fps| (1.0, fps));
    Ok((0..frames).map(|frame| start + span * f64::from(frame) / steps).collect())
}
