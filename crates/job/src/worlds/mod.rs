//! Many frames of one scene, each with its own places for the objects, its own joints and its own camera.

mod robot;
mod variations;

use std::borrow::Cow;

use rastrum_math::nalgebra::{Affine3, Isometry3};
use rastrum_pipeline::{Frame, FrameQueue, Outputs, Renderer, Settings};
use rastrum_scene::{Interrupt, Lens, Previous, Scene};

use self::robot::Robot;
pub use self::variations::Variations;
use crate::Error;
use crate::error::require;
use crate::plan::Plan;
use crate::scenes::{Scenes, Staging, Subject};
use crate::series::{Series, Shot};
use crate::side_by_side::{Crew, side_by_side};

/// Frames that are drawn side by side. On the processor, each has the bytes that a [`Series`] of its scene alone would give.
///
/// ```
/// use rastrum_geometry::shapes;
/// use rastrum_job::{Options, Plan, Variations};
/// use rastrum_math::nalgebra::{Point3, Translation3, convert};
/// use rastrum_pipeline::Outputs;
/// use rastrum_scene::Scene;
/// use rastrum_shading::Material;
///
/// let mut scene = Scene::default();
/// scene.add(shapes::quad(100.0, 100.0)?, Material::default());
/// let eye = Some(Point3::new(0.0, 0.0, 1.0));
/// let options = Options { size: Some([8, 8]), eye, ..Options::default() };
///
/// let transforms = [0.0, -1.0, -3.0].map(|z| convert(Translation3::new(0.0, 0.0, z))).into();
/// let variations = Variations { count: 3, transforms, ..Variations::default() };
/// let worlds = Plan::new(&options, Outputs::DEPTH)?.worlds(&scene, variations)?;
///
/// let mut depths = [[0.0; 64]; 3];
/// worlds.render(&mut Vec::new(), &mut depths, |depth, frame, _| depth.copy_from_slice(&frame.depth))?;
/// assert_eq!(depths.map(|depth| depth[0].round()), [1.0, 2.0, 4.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Worlds {
    /// What is left to do for each frame.
    plan: Plan,
    /// With all done that is the same in every frame.
    scene: Scene,
    count: usize,
    transforms: Vec<Affine3<f64>>,
    /// For each object of the posed model, which of a frame's transforms moves it.
    groups: Vec<usize>,
    /// For each object of `scene`, its index in the posed model. Edits may have left lines or points out.
    kept: Vec<usize>,
    robot: Option<Robot>,
    poses: Vec<Isometry3<f64>>,
    lenses: Vec<Lens>,
    previous: Vec<Previous>,
    /// What the model and its images have left of the limit.
    memory: u64,
    /// Those of the first frame.
    settings: Settings,
}

/// What one thread keeps from frame to frame.
#[derive(Default)]
struct Worker {
    renderer: Renderer,
    frames: Vec<Frame>,
    /// Its own copies, of which each frame changes only a few numbers.
    world: Option<(Plan, Scene)>,
}

impl Plan {
    /// Poses and edits a model or a scene once for many frames. The options must not ask for a series.
    pub fn worlds<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        mut variations: Variations,
    ) -> Result<Worlds, Error> {
        require(self.frame_count().is_none(), "worlds cannot go with the options of a series")?;
        let subject = subject.into();
        let mut budget = self.budget(subject, self.load_options.limits.memory)?;

        let mut plan = Self { staging: Staging::default(), image_memory: 0, ..self.clone() };
        let posed = Staging { pose: self.staging.pose.clone(), ..Staging::default() }.posed(subject, None)?;
        variations.validate(posed.objects.len())?;
        let robot = Robot::take(subject, &self.staging.pose, &mut variations)?;

        // Moving the objects changes their scale and the size of the model, and some edits follow those.
        let mut once = Staging { edits: self.staging.edits.clone(), ..Staging::default() };
        let has_motion = robot.is_some() || !variations.transforms.is_empty();
        if has_motion && once.edits.depend_on_transforms() {
            std::mem::swap(&mut once, &mut plan.staging);
        }
        let kept = (0..posed.objects.len()).filter(|&index| once.edits.keep(&posed.objects[index])).collect();
        let scene = Scenes::new(&once, Subject::Scene(&posed), Vec::new(), &mut budget)?.first.into_owned();
        scene.prepare();

        let mut worlds = Worlds {
            scene,
            count: variations.count,
            groups: variations.group_of_each(posed.objects.len()),
            kept,
            robot,
            poses: variations.rigid_poses(plan.views.axes)?,
            lenses: variations.lenses(plan.views.lens, plan.settings.size)?,
            transforms: variations.transforms,
            previous: variations.previous,
            memory: budget.0,
            settings: Settings::default(),
            plan,
        };
        worlds.settings = worlds.series(0, &mut None, worlds.memory)?.settings().clone();
        Ok(worlds)
    }
}

impl Worlds {
    /// The same worlds, whose frames stop when the flag is raised.
    pub fn with_interrupt(self, interrupt: Interrupt) -> Self {
        Self { plan: self.plan.with_interrupt(interrupt), ..self }
    }

    /// The number of frames, which is at least one.
    pub fn count(&self) -> usize {
        self.count
    }

    /// A frame with no pixels yet, that tells the size and the [shapes](Frame::shape) of every frame.
    pub fn layout(&self) -> Frame {
        Frame {
            size: self.settings.size,
            attribute_channels: self.scene.attribute_channels(),
            ..Frame::default()
        }
    }

    /// The buffers that every frame has.
    pub fn outputs(&self) -> Outputs {
        self.settings.outputs
    }

    /// Draws a frame for each of the `places`. The thread that drew it hands it to `keep`, with what it shows.
    ///
    /// It adds to the `renderers` until each thread has one. Keep them for the next call.
    pub fn render<T: Send>(
        &self,
        renderers: &mut Vec<Renderer>,
        places: &mut [T],
        keep: impl Fn(&mut T, &mut Frame, &Shot) + Sync,
    ) -> Result<(), Error> {
        require(places.len() == self.count, format_args!("{} frames need as many places", self.count))?;
        let hire = |_| Worker { renderer: renderers.pop().unwrap_or_default(), ..Worker::default() };
        let crew = Crew::new(&self.scene, &self.settings, self.count, 1, self.count);
        let mut workers: Vec<_> = (0..crew.workers).map(hire).collect();

        let outcome = side_by_side(
            &mut workers,
            places,
            crew.together,
            self.memory,
            |worker, first, places, memory| self.render_together(worker, first, places, memory, &keep),
        );
        renderers.extend(workers.into_iter().rev().map(|worker| worker.renderer));
        outcome.map_err(|failure| failure.error)
    }

    /// Draws consecutive frames, and keeps them.
    fn render_together<T>(
        &self,
        Worker { renderer, frames, world }: &mut Worker,
        first: usize,
        places: &mut [T],
        memory: u64,
        keep: &impl Fn(&mut T, &mut Frame, &Shot),
    ) -> Result<(), Error> {
        frames.resize_with(places.len(), Frame::default);
        if let ([place], [frame]) = (&mut *places, &mut frames[..]) {
            // Alone, a frame needs no copy of its scene.
            let series = self.series(first, world, memory)?;
            series.render(0, renderer, frame)?;
            keep(place, frame, &series.shot(0)?);
            return Ok(());
        }

        let mut shown = Vec::new();
        let mut queue = FrameQueue::new(renderer, &self.settings.device);
        for (frame, index) in frames.iter_mut().zip(first..) {
            let series = self.series(index, world, memory)?;
            let shot = series.shot(0)?;
            queue.add(&shot.scene, shot.camera, series.settings(), frame)?;
            shown.push(Previous::from(shot));
        }
        queue.finish()?;
        for ((place, frame), Previous { scene, camera }) in places.iter_mut().zip(frames).zip(&shown) {
            keep(place, frame, &Shot { scene: Cow::Borrowed(scene), camera });
        }
        Ok(())
    }

    /// Turns a worker's copies into those of one frame, and places its camera.
    fn series<'a>(
        &self,
        index: usize,
        world: &'a mut Option<(Plan, Scene)>,
        memory: u64,
    ) -> Result<Series<'a>, Error> {
        let (plan, scene) = world.get_or_insert_with(|| (self.plan.clone(), self.scene.clone()));
        plan.views.pose = self.poses.get(index).copied().or(plan.views.pose);
        plan.views.lens = self.lenses.get(index).copied().or(plan.views.lens);
        plan.settings.previous = self.previous.get(index).cloned();
        scene.up = plan.views.up().unwrap_or(self.scene.up);

        if self.robot.is_some() || !self.transforms.is_empty() {
            self.place_objects(index, scene)?;
        }
        Series::new(plan, Subject::Scene(scene), memory)
    }

    /// A frame's joints place the objects, and then its transforms move them.
    fn place_objects(&self, index: usize, scene: &mut Scene) -> Result<(), Error> {
        let posed = self.robot.as_ref().map(|robot| robot.posed(index)).transpose()?;
        let per_frame = self.transforms.len() / self.count;
        let transforms = &self.transforms[index * per_frame..][..per_frame];

        for ((moved, own), &source) in scene.objects.iter_mut().zip(&self.scene.objects).zip(&self.kept) {
            let own = posed.as_ref().map_or(own, |posed| &posed.objects[source]).transform;
            moved.transform = transforms.get(self.groups[source]).map_or(own, |transform| transform * own);
        }
        Ok(())
    }
}
