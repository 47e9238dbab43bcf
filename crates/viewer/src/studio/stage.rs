//! One model, posed for the moment that is shown.

use std::sync::Arc;

use rastrum_io::Loaded;
use rastrum_job::{Error, Options, Plan, Subject};
use rastrum_math::nalgebra::Point3;
use rastrum_scene::{Choice, Interrupt, Model, Pose, Scene};

use super::Animator;
use crate::controls::{Clip, Moment, Orbit, Summary, View};
use crate::source::Content;
use crate::{Changes, Source};

enum Held {
    Loaded(Box<Loaded>),
    Model(Arc<Model>),
    Scene(Scene),
}

pub struct Stage {
    held: Held,
    pub plan: Plan,
    /// What a preset's camera turns about.
    pivot: Option<Point3<f64>>,
    /// As it is drawn: posed, and with the options' edits.
    pub scene: Scene,
    /// The moment that it shows, unless posing failed.
    posed_at: Option<Option<Moment>>,
    /// What is left of the memory limit.
    pub memory: u64,
}

/// Whether the options' lens belongs to their size, and not to the window's.
pub fn lens_is_in_pixels(options: &Options) -> bool {
    options.intrinsics.is_some() || options.cameras.is_some()
}

impl Stage {
    pub fn new(
        source: &Source,
        plan: Plan,
        options: &Options,
        animator: Option<&mut Animator>,
        interrupt: &Interrupt,
    ) -> Result<Self, Error> {
        let reader = plan.clone().with_interrupt(interrupt.clone());
        let held = match &source.content {
            Content::File => Held::Loaded(reader.load(&source.name)?.into()),
            Content::Bytes(bytes) => {
                Held::Loaded(reader.load_bytes(bytes, &source.name.to_string_lossy())?.into())
            }
            Content::Model(model) => Held::Model(model.clone()),
            Content::Scene(scene) => Held::Scene(Scene::clone(scene)),
        };

        let pivot = source.preset().view.map(|(_, pivot)| pivot);
        let mut stage = Self { held, plan, pivot, scene: Scene::default(), posed_at: None, memory: 0 };
        let moment = stage.first_moment(options, animator.is_some())?;
        stage.pose(options, moment, animator)?;
        Ok(stage)
    }

    pub fn subject(&self) -> Subject<'_> {
        match &self.held {
            Held::Loaded(loaded) => Subject::Loaded(loaded),
            Held::Model(model) => Subject::Model(model),
            Held::Scene(scene) => Subject::Scene(scene),
        }
    }

    pub fn loaded(&self) -> Option<&Loaded> {
        if let Held::Loaded(loaded) = &self.held { Some(loaded) } else { None }
    }

    pub fn model(&self) -> Option<&Model> {
        self.subject().model()
    }

    /// Makes the scene that of a moment, unless it is already.
    pub fn pose(
        &mut self,
        options: &Options,
        moment: Option<Moment>,
        animator: Option<&mut Animator>,
    ) -> Result<(), Error> {
        if self.posed_at == Some(moment) {
            return Ok(());
        }
        self.posed_at = None;

        let mut pose = options.model_pose();
        match (&mut self.held, moment, animator) {
            (_, None, _) | (Held::Scene(_), _, None) => {}
            (Held::Scene(scene), Some(moment), Some(animator)) => animator(scene, moment.time),
            (_, Some(Moment { clip, time }), _) => {
                pose = Pose { animation: Some(Choice::Index(clip)), time: Some(time), ..pose };
            }
        }
        (self.scene, self.memory) = self.plan.scene(self.subject(), pose)?;
        self.posed_at = Some(moment);
        Ok(())
    }

    /// The view that the options ask for, in a window of some size.
    pub fn home(&self, options: &Options, size: [u32; 2]) -> Result<Orbit, Error> {
        let size = if lens_is_in_pixels(options) { self.plan.settings().size } else { size };
        let camera = self.plan.camera(&self.scene, size)?;

        let bounds = self.scene.without_strays().bounds();
        let pivot = options.target.or(self.pivot).unwrap_or(bounds.center());
        let reach = Some(bounds.size().norm() / 4.0).filter(|reach| reach.is_normal()).unwrap_or(1.0);
        Ok(Orbit::new(camera, size, pivot, reach, self.scene.up))
    }

    pub fn summary(&self, options: &Options, size: [u32; 2], has_animator: bool) -> Result<Summary, Error> {
        let clips = match self.model() {
            Some(model) => model
                .animations
                .iter()
                .map(|clip| Clip { name: clip.name.clone(), duration: clip.duration() })
                .collect(),
            None => {
                Vec::from_iter(has_animator.then(|| Clip { name: String::new(), duration: f64::INFINITY }))
            }
        };
        Ok(Summary {
            home: self.home(options, size)?,
            settings: self.plan.settings().clone(),
            clips,
            moment: self.posed_at.flatten(),
            warnings: self.loaded().map(|loaded| loaded.warnings.clone()).unwrap_or_default(),
        })
    }

    fn first_moment(&self, options: &Options, has_animator: bool) -> Result<Option<Moment>, Error> {
        let Some(model) = self.model() else { return Ok(has_animator.then(Moment::default)) };
        let Some(chosen) = model.animation(&options.model_pose())? else { return Ok(None) };

        let clip = model.animations.iter().position(|animation| std::ptr::eq(animation, chosen));
        Ok(clip.map(|clip| Moment { clip, time: options.time.unwrap_or_default() }))
    }

    /// What turns the options into those of a view.
    pub fn changes(&self, options: &Options, view: &View) -> Changes {
        let mut changes = view.choices.changes();
        changes.set_camera(view);
        // A pose can imply the up axis, and the view replaces the pose.
        if options.pose.is_some() {
            changes.set("up", self.scene.up);
        }

        if let (Some(model), Some(Moment { clip, time })) = (self.model(), view.moment) {
            // A name counts before an index, so the index must not read like one.
            let mut index = clip.to_string();
            while model.animations.iter().any(|animation| animation.name == index) {
                index.insert(0, '0');
            }
            changes.set("animation", index);
            changes.set("time", time);
        }
        changes
    }
}
