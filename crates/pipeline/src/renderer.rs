//! The call that makes a frame.

use std::mem::take;
use std::sync::Arc;

use rastrum_math::Rgba;
use rastrum_math::nalgebra::Isometry3;
use rastrum_raster::{LEAST_MEMORY, ObjectMask, bleed};
use rastrum_scene::{Camera, Scene};
use rastrum_shading::glass::{GlassFronts, Scenery};
use rastrum_shading::{
    BehindGlass, Blockers, HorizonFinder, HorizonView, Lighting, Pictures, SkyMap, SkyMaps, SkyView,
    Viewpoint,
};
use rastrum_texture::Texture;
use rayon::prelude::*;

use crate::cpu::{Begun, Blanks, DepthPictures, Drawing, Shadows, Tiler, targets};
use crate::device::Postpone;
use crate::layer::fit;
use crate::plan::{FramePlan, Planner, RenderPass, Selection, Target};
use crate::{Antialiasing, Background, Error, Frame, Layer, Outputs, Settings};

/// Draws frames. Keep one for many frames: it reuses its memory and its shadow maps.
#[derive(Default)]
pub struct Renderer {
    planner: Planner,
    tiler: Tiler,
    shadows: Shadows,
    horizons: HorizonFinder,
    /// The distances that they are found in, and those with the objects that cast no shadows.
    occluders: DepthPictures,
    receivers: DepthPictures,
    frame: Frame,
}

/// What passes leave for the later ones of their frame.
#[derive(Default)]
struct Drawn {
    blockers: Blockers,
    behind_glass: BehindGlass,
    /// The frame's first pass, if its Z-buffer is filled.
    begun: Option<Begun>,
}

impl Renderer {
    /// A renderer that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a scene. The frame is the renderer's own, and the next call draws over it.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<&Frame, Error> {
        let mut frame = take(&mut self.frame);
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
        self.begin(scene, camera, settings, frame, None)
    }

    /// The same, but the frame's own pictures go to `postpone`, if nothing is done with them afterwards.
    pub(crate) fn begin(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &mut Frame,
        postpone: Option<&mut Postpone>,
    ) -> Result<(), Error> {
        // One step into the pool for the whole frame, so that its threads stay awake between phases.
        rayon::scope(|_| {
            let plan = self.planner.plan(scene, camera, settings, |plan, pass| {
                Ok(depths(&mut self.tiler, plan, pass, DepthPictures::default())?.distances)
            })?;
            frame.attribute_channels = attribute_channels(&plan)?;
            frame.resize(settings.size, plan.settings.outputs);
            frame.projection = Some(plan.projection);
            self.shadows.keep_for(&plan);
            let mut drawn = Drawn::default();
            let ends_with_frame =
                matches!(plan.passes[..], [.., RenderPass { target: Target::Frame(_), .. }]);
            let mut postpone = postpone.filter(|_| ends_with_frame && !settings.uv_space);
            plan.passes
                .iter()
                .try_for_each(|pass| self.run(&plan, pass, &mut drawn, frame, postpone.as_deref_mut()))
        })
    }

    /// How many shadow maps it has drawn since it was made. They are kept while they hold.
    pub fn shadow_maps_drawn(&self) -> u64 {
        self.shadows.maps_drawn
    }

    fn run(
        &mut self,
        plan: &FramePlan,
        pass: &RenderPass,
        drawn: &mut Drawn,
        frame: &mut Frame,
        postpone: Option<&mut Postpone>,
    ) -> Result<(), Error> {
        let settings = &*plan.settings;
        let eye = plan.pose.translation.vector.into();
        let width = pass.size[0] as usize;
        let viewpoint = || Viewpoint::new(&plan.pose, &pass.projection, pass.size);
        let lighting = || {
            let mut lighting = plan.lighting(|view| self.shadows.map(view));
            lighting.blockers =
                if plan.shadows_environment() { drawn.blockers.clone() } else { Blockers::default() };
            lighting.behind_glass = drawn.behind_glass.clone();
            lighting
        };

        match &pass.target {
            Target::Survey => {}
            Target::ShadowMap(view) => {
                self.shadows.provide_map(view, |spare| depths(&mut self.tiler, plan, pass, spare))?;
            }
            Target::SkyMaps { view, has_panes } => {
                if self.shadows.sky.is_none() {
                    self.shadows.sky = Some(Arc::new(sky_maps(plan, pass, view, *has_panes)?));
                    self.shadows.maps_drawn += pass.poses.len() as u64;
                }
                drawn.blockers = Blockers::new(None, self.shadows.sky.clone(), &eye);
            }
            &Target::Horizons { reach, has_receivers, from_frame } => {
                let view = HorizonView {
                    size: pass.size,
                    pose: plan.pose,
                    projection: pass.projection,
                    reach,
                    ground: plan.ground,
                    albedo: plan.scene.mean_albedo(plan.settings.overrides),
                };
                if let Some(outputs) = from_frame {
                    drawn.begun =
                        Some(depths_from_frame(&mut self.tiler, plan, outputs, &mut self.occluders)?);
                } else {
                    self.occluders = depths(&mut self.tiler, plan, pass, take(&mut self.occluders))?;
                }
                if has_receivers {
                    let all = RenderPass { selection: Selection::Receivers, ..pass.clone() };
                    self.receivers = depths(&mut self.tiler, plan, &all, take(&mut self.receivers))?;
                }
                let receivers = has_receivers.then_some(&self.receivers.distances[..]);
                let sky = plan.environment.as_ref();
                let horizons =
                    self.horizons.find(&view, &self.occluders.distances, receivers, sky, settings.simd);
                drawn.blockers = Blockers::new(Some(horizons), self.shadows.sky.clone(), &eye);
            }
            Target::GlassFronts => {
                if Scenery::memory_needed(pass.size)? > settings.memory.max(LEAST_MEMORY) {
                    return Err(Error::Memory(settings.memory));
                }
                let distances = depths(&mut self.tiler, plan, pass, DepthPictures::default())?.distances;
                drawn.behind_glass =
                    BehindGlass::Wanted(Arc::new(GlassFronts { viewpoint: viewpoint(), distances }));
            }
            Target::Scenery => {
                let smooth = if settings.antialiasing == Antialiasing::None {
                    Antialiasing::None
                } else {
                    Antialiasing::Msaa4
                };
                let settings = Settings {
                    antialiasing: smooth,
                    frequency: settings.frequency,
                    wireframe: settings.wireframe,
                    outputs: Outputs::NONE.with(Layer::Linear),
                    ..bare(settings)
                };
                let mut behind = Frame::default();
                draw(&mut self.tiler, &plan.scene, &settings, pass, &plan.pose, &lighting(), &mut behind)?;
                let shows_sky = plan.settings.background == Background::Environment;
                let picture = Texture::from_texels(pass.size, behind.linear)?;
                drawn.behind_glass =
                    BehindGlass::Known(Arc::new(Scenery { viewpoint: viewpoint(), picture, shows_sky }));
            }
            Target::Frame(outputs) => {
                let lighting = lighting();
                let mut drawing = Drawing::new(&plan.scene, settings, pass, &plan.pose, *outputs, &lighting)?;
                if let Some(ground) = &plan.ground {
                    drawing.backdrop.show_ground(ground, &drawn.blockers);
                }
                drawing.motion = plan.motion.as_ref();
                if let Some(postpone) = postpone {
                    return self.tiler.postpone(&drawing, postpone);
                }
                let targets = targets::of_frame(frame, *outputs);
                match drawn.begun.take() {
                    Some(begun) => self.tiler.finish(&drawing, targets, &begun)?,
                    None => self.tiler.run(&drawing, targets)?,
                }
                if settings.uv_space && outputs.color {
                    bleed(&mut frame.color, width);
                }
            }
            Target::Masks => {
                let outputs = Outputs { objects: true, ..Outputs::NONE };
                let unlit = Lighting::default();
                let drawing = Drawing::new(&plan.scene, settings, pass, &plan.pose, outputs, &unlit)?;
                self.tiler.run(&drawing, targets::of_frame(frame, outputs))?;
                frame.objects = ObjectMask::collect(self.tiler.take_masks(), &frame.ids, width);
            }
            Target::Effect(number) => {
                let effect = &settings.effects[*number];
                let scene = effect.scene(frame)?;
                let settings = bare(settings);
                let lighting = lighting();
                for outputs in effect.writes().layers().map(|layer| Outputs::NONE.with(layer)) {
                    let drawing = Drawing::new(&scene, &settings, pass, &plan.pose, outputs, &lighting)?;
                    self.tiler.run(&drawing, targets::of_frame(frame, outputs))?;
                }
            }
        }
        Ok(())
    }
}

/// Begins the frame's first pass, and puts the distances in its Z-buffer into `depths`.
fn depths_from_frame(
    tiler: &mut Tiler,
    plan: &FramePlan,
    outputs: Outputs,
    depths: &mut DepthPictures,
) -> Result<Begun, Error> {
    let pass = plan.through_camera(Target::Frame(outputs));
    let unlit = Lighting::default();
    let drawing = Drawing::new(&plan.scene, &plan.settings, &pass, &plan.pose, outputs, &unlit)?;
    depths.blanks.clear();
    tiler.find_ahead(&drawing, &mut depths.distances)
}

/// Only the scene tells how large that buffer is, so no caller can have counted it.
fn attribute_channels(plan: &FramePlan) -> Result<usize, Error> {
    let Settings { size, outputs, memory, .. } = *plan.settings;
    let channels = if outputs.attributes { plan.scene.attribute_channels() } else { 0 };
    let bytes = u64::from(size[0]) * u64::from(size[1]) * (channels * size_of::<f32>()) as u64;
    if bytes > memory.max(LEAST_MEMORY) { Err(Error::Memory(memory)) } else { Ok(channels) }
}

/// The settings for a pass that shows nothing but the surfaces' light as it is.
fn bare(settings: &Settings) -> Settings {
    Settings {
        antialiasing: Antialiasing::None,
        frequency: Default::default(),
        background: Background::Color(Rgba::TRANSPARENT),
        wireframe: None,
        exposure: 1.0,
        ..settings.clone()
    }
}

/// Fills a frame of the pass's own with the outputs of `settings`.
fn draw(
    tiler: &mut Tiler,
    scene: &Scene,
    settings: &Settings,
    pass: &RenderPass,
    pose: &Isometry3<f64>,
    lighting: &Lighting,
    frame: &mut Frame,
) -> Result<(), Error> {
    frame.resize(pass.size, settings.outputs);
    let drawing = Drawing::new(scene, settings, pass, pose, settings.outputs, lighting)?;
    tiler.run(&drawing, targets::of_frame(frame, settings.outputs))
}

/// The maps are small, so several are drawn at once. They share the memory limit.
fn sky_maps(plan: &FramePlan, pass: &RenderPass, view: &SkyView, has_panes: bool) -> Result<SkyMaps, Error> {
    const JOBS: usize = 4;
    let settings = Settings {
        outputs: Outputs::DEPTH.with(Layer::Linear),
        mip_levels: false,
        memory: plan.settings.memory / JOBS as u64,
        ..bare(&plan.settings)
    };
    let before_white = Settings { background: Background::Color(Rgba::WHITE), ..settings.clone() };
    let panes = RenderPass { selection: Selection::Panes, ..pass.clone() };

    let poses = pass.poses.par_iter().enumerate().with_min_len(pass.poses.len().div_ceil(JOBS));
    let maps = poses.map_init(<(Tiler, Frame, Frame)>::default, |(tiler, solids, glass), (number, pose)| {
        draw(tiler, &plan.scene, &settings, pass, pose, &view.lighting(pose), solids)?;
        if has_panes {
            draw(tiler, &plan.scene, &before_white, &panes, pose, &Lighting::new(pose, true), glass)?;
        }
        let [solids, glass] =
            [&*solids, &*glass].map(|frame| Pictures { distances: &frame.depth, colors: &frame.linear });
        Ok(SkyMap::new(view, number, pose, solids, has_panes.then_some(glass)))
    });
    Ok(SkyMaps::new(view.clone(), maps.collect::<Result<_, Error>>()?))
}

/// The depth from each of a pass's poses, in place of what `pictures` held.
fn depths(
    tiler: &mut Tiler,
    plan: &FramePlan,
    pass: &RenderPass,
    mut pictures: DepthPictures,
) -> Result<DepthPictures, Error> {
    let DepthPictures { distances, blanks } = &mut pictures;
    let pixels = pass.size[0] as usize * pass.size[1] as usize;
    if distances.len() != pass.poses.len() * pixels || blanks.len() != pass.poses.len() {
        *blanks = pass.poses.iter().map(|_| Blanks::default()).collect();
    }
    fit(distances, pass.poses.len() * pixels);

    let unlit = Lighting::default();
    for ((pose, picture), blanks) in pass.poses.iter().zip(distances.chunks_mut(pixels)).zip(blanks) {
        let drawing = Drawing::new(&plan.scene, &plan.settings, pass, pose, Outputs::DEPTH, &unlit)?;
        tiler.run_again(&drawing, targets::of_depth(pass.size, picture), Some(blanks))?;
    }
    Ok(pictures)
}
