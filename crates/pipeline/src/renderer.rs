//! The call that makes a frame.

use rastrum_math::Rgba;
use rastrum_scene::{Camera, Scene};
use rastrum_shading::Lighting;

use crate::cpu::{Drawing, Shadows, Targets, Tiler};
use crate::layer::fit;
use crate::plan::{FramePlan, Planner, RenderPass, Target};
use crate::{Antialiasing, Background, Effect, Error, Frame, Outputs, Settings};

/// Draws frames. Keep one for many frames: it reuses its memory and its shadow maps.
#[derive(Default)]
pub struct Renderer {
    planner: Planner,
    tiler: Tiler,
    shadows: Shadows,
    frame: Frame,
}

impl Renderer {
    /// A renderer that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a scene. The frame is the renderer's own, and the next call draws over it.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<&Frame, Error> {
        let mut frame = std::mem::take(&mut self.frame);
        let result = self.render_into(scene, camera, settings, &mut frame);
        self.frame = frame;
        result.map(|()| &self.frame)
    }

    /// Draws a scene into a frame of the caller's, and reuses its buffers where they fit.
    pub fn render_into(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        // One step into the pool for the whole frame, so that its threads stay awake between phases.
        rayon::scope(|_| {
            let plan = self.planner.plan(scene, camera, settings, |plan, pass| {
                distances(&mut self.tiler, plan, pass, Vec::new())
            })?;
            frame.resize(settings.size, plan.settings.outputs);
            frame.projection = Some(plan.projection);
            self.shadows.keep_for(&plan);
            plan.passes.iter().try_for_each(|pass| self.run(&plan, pass, frame))
        })
    }

    /// How many shadow maps it has drawn since it was made. They are kept while they hold.
    pub fn shadow_maps_drawn(&self) -> u64 {
        self.shadows.maps_drawn()
    }

    fn run(&mut self, plan: &FramePlan, pass: &RenderPass, frame: &mut Frame) -> Result<(), Error> {
        match &pass.target {
            Target::Survey => Ok(()),
            Target::ShadowMap(view) => {
                self.shadows.provide_map(view, |spare| distances(&mut self.tiler, plan, pass, spare))
            }
            Target::Ground(view) => {
                self.shadows.provide_ground(view, || distances(&mut self.tiler, plan, pass, Vec::new()))
            }
            Target::Frame(outputs) => {
                let lighting = plan.lighting(|view| self.shadows.map(view));
                let mut drawing =
                    Drawing::new(&plan.scene, &plan.settings, pass, &plan.pose, *outputs, &lighting)?;
                if let Some(ground) = self.shadows.ground() {
                    drawing.backdrop.show_ground(ground);
                }
                self.tiler.run(&drawing, Targets::of_frame(frame, *outputs))
            }
            Target::Effect(number) => self.apply(&plan.settings.effects[*number], plan, pass, frame),
        }
    }

    fn apply(
        &mut self,
        effect: &Effect,
        plan: &FramePlan,
        pass: &RenderPass,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        let scene = effect.scene(frame)?;
        let lighting = plan.lighting(|view| self.shadows.map(view));
        let settings = Settings {
            antialiasing: Antialiasing::None,
            frequency: Default::default(),
            background: Background::Color(Rgba::TRANSPARENT),
            wireframe: None,
            // Linear light has been exposed already.
            exposure: 1.0,
            ..plan.settings.as_ref().clone()
        };
        for layer in effect.writes().layers() {
            let outputs = Outputs::NONE.with(layer);
            let drawing = Drawing::new(&scene, &settings, pass, &plan.pose, outputs, &lighting)?;
            self.tiler.run(&drawing, Targets::of_frame(frame, outputs))?;
        }
        Ok(())
    }
}

/// The depth from each of a pass's poses, one picture after the other, in place of what `distances` held.
fn distances(
    tiler: &mut Tiler,
    plan: &FramePlan,
    pass: &RenderPass,
    mut distances: Vec<f32>,
) -> Result<Vec<f32>, Error> {
    let pixels = pass.size[0] as usize * pass.size[1] as usize;
    fit(&mut distances, pass.poses.len() * pixels);
    let unlit = Lighting::default();
    for (pose, picture) in pass.poses.iter().zip(distances.chunks_mut(pixels)) {
        let drawing = Drawing::new(&plan.scene, &plan.settings, pass, pose, Outputs::DEPTH, &unlit)?;
        tiler.run(&drawing, Targets::of_depth(pass.size, picture))?;
    }
    Ok(distances)
}
