//! What a frame is made of, as plain data that any back end can run.
//!
//! A [`FramePlan`] has the lights and a short list of passes. Within a pass, a [`Culler`] says which
//! objects and clusters are drawn, and how.

mod draw;
mod lights;
mod pass;

use std::borrow::Cow;

use rastrum_geometry::Topology;
use rastrum_math::Projection;
use rastrum_math::nalgebra::Isometry3;
use rastrum_raster::Visibility;
use rastrum_scene::{Appearance, Camera, Casters, Motion, Object, Retoucher, Revision, Scene};
use rastrum_shading::{Environment, Ground, HorizonView, Receiver, Reflectance, SkyView};

pub use self::draw::{Culler, Draw, Placement};
pub use self::lights::PlannedLight;
pub use self::pass::{RenderPass, Selection, Target};
use crate::{Antialiasing, EnvironmentShadows, Error, Layer, Outputs, Settings};

/// The Z-buffer of a larger frame is too much to keep until its horizons are found. Only a long, thin frame of this
/// size still has horizons of half its size.
const LARGEST_KEPT_SIDE: u32 = 448;

/// The side of the picture in which the surfaces in view are surveyed.
const SURVEY_SIDE: u32 = 64;

/// One frame, ready to be run.
#[derive(Clone, Debug)]
pub struct FramePlan<'a> {
    /// The scene as it is drawn.
    pub scene: Cow<'a, Scene>,
    /// The settings, with the size of points fitted, and with the outputs that effects need.
    pub settings: Cow<'a, Settings>,
    /// The camera's pose.
    pub pose: Isometry3<f64>,
    /// Its projection, with the planes fitted.
    pub projection: Projection,
    /// Where the objects were before, if optical flow is drawn.
    pub motion: Option<Motion>,
    /// The lights that shine.
    pub lights: Vec<PlannedLight>,
    /// The environment, as it stands.
    pub environment: Option<Environment>,
    /// The ground, if it shows a shadow.
    pub ground: Option<Ground>,
    /// While this stays the same from plan to plan, a pass of [`Selection::Casters`] that was run
    /// before would give the same again.
    pub casters: Revision,
    /// The passes, in order. Later ones read what earlier ones drew.
    pub passes: Vec<RenderPass>,
}

/// Plans frames. Keep one for many frames: it remembers what it has worked out about the scene.
#[derive(Debug, Default)]
pub struct Planner {
    retoucher: Retoucher,
    casters: Casters,
}

impl Planner {
    /// Plans one frame. If the eye may be too close for the lights' shadow maps, it first has `survey`
    /// run one small pass, and return its distances.
    pub fn plan<'a>(
        &mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &'a Settings,
        survey: impl FnOnce(&FramePlan, &RenderPass) -> Result<Vec<f32>, Error>,
    ) -> Result<FramePlan<'a>, Error> {
        let (mut plan, nearest) = self.begin(scene, camera, settings)?;
        let is_lit = plan.settings.outputs.any_color();
        // No camera sees what stands round a texel, so only maps can shade it.
        let needs_maps = settings.uv_space && settings.environment_shadows == EnvironmentShadows::Fast;
        let is_fine = needs_maps || settings.environment_shadows == EnvironmentShadows::Fine;
        if is_lit {
            plan.lights = lights::choose(&plan.scene, camera, settings)?;
            plan.environment = lights::stand_environment(&plan.scene, settings);
        }

        if is_lit && (settings.shadows || settings.ground_shadow || is_fine) {
            plan.casters = self.casters.update(&plan.scene, settings.overrides);
        } else {
            self.casters.forget();
        }
        let bounds = self.casters.bounds();
        if is_lit && settings.shadows {
            lights::fit_shadows(&mut plan.lights, bounds, settings.size);
            let receivers = plan.receivers(nearest, survey)?;
            lights::add_close_ups(&mut plan.lights, &receivers);
        }
        if is_lit && settings.ground_shadow && !settings.uv_space {
            plan.ground = Ground::under(bounds, scene.up, &plan.pose, &plan.projection);
        }

        let environment = plan.environment.as_ref().filter(|_| is_fine);
        let sky = environment.and_then(|environment| SkyView::fit(environment, bounds, settings.size));
        let has_glass = |test| is_lit && self.retoucher.has_glass(&plan.scene, settings.overrides, test);
        let sky_maps = sky.map(|view| RenderPass::sky_maps(view, has_glass(|glass| glass.is_glass())));
        plan.passes = plan.list_passes(sky_maps, has_glass(|glass| glass.refracts()) && !settings.uv_space);
        Ok(plan)
    }

    /// A plan with no lights and no passes yet, and the distance that no object is nearer than.
    fn begin<'a>(
        &mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &'a Settings,
    ) -> Result<(FramePlan<'a>, f64), Error> {
        settings.validate()?;
        check(scene, camera, settings)?;
        settings.device.back_end().map_or(Ok(()), |back_end| back_end.check(scene, camera, settings))?;
        scene.prepare();
        let mut settings = Cow::Borrowed(settings);
        if settings.outputs.objects {
            settings.to_mut().outputs.ids = true;
        }
        if settings.point_size == Settings::FITTED {
            settings.to_mut().point_size = scene.point_size(camera, settings.size)?;
        }
        if settings.outputs.any_color() && !settings.effects.is_empty() {
            let reads = settings.effects.iter().flat_map(|effect| effect.reads()).copied();
            settings.to_mut().outputs = reads.fold(settings.outputs.with(Layer::Color), Outputs::with);
        }
        let is_shaded =
            settings.outputs.any_color() && settings.overrides.reflectance != Some(Reflectance::Unlit);
        let scene = self.retoucher.retouch(scene, is_shaded);

        let has_planes = camera.near.is_some() && camera.far.is_some();
        let span = if has_planes { [0.0; 2] } else { scene.span(camera) };
        let projection = camera.projection(settings.size, span)?;
        let earlier = settings.previous.as_ref().map_or((&*scene, camera), |it| (&it.scene, &it.camera));
        let motion = settings.outputs.flow.then(|| Motion::new(earlier, &scene, &projection, settings.size));
        let plan = FramePlan {
            motion: motion.transpose()?,
            scene,
            settings,
            pose: camera.pose,
            projection,
            lights: Vec::new(),
            environment: None,
            ground: None,
            casters: Revision::default(),
            passes: Vec::new(),
        };
        Ok((plan, span[0].max(projection.planes().0)))
    }
}

impl FramePlan<'_> {
    /// The table of contents of a frame.
    fn list_passes(&self, sky_maps: Option<RenderPass>, has_glass: bool) -> Vec<RenderPass> {
        let shadow_maps = self.lights.iter().flat_map(|light| &light.shadows).map(RenderPass::shadow_map);
        let has_horizons = self.shadows_environment() && !self.settings.uv_space;
        let horizons = (has_horizons || self.ground.is_some()).then(|| self.horizons(sky_maps.as_ref()));
        let fronts = has_glass
            .then(|| RenderPass { selection: Selection::Lenses, ..self.through_camera(Target::GlassFronts) });
        let scenery = has_glass.then(|| self.through_camera(Target::Scenery));
        let picture =
            groups_of_outputs(&self.settings).map(|outputs| self.through_camera(Target::Frame(outputs)));
        let masks = self.settings.outputs.objects.then(|| self.through_camera(Target::Masks));
        let effect_count = if self.settings.outputs.color { self.settings.effects.len() } else { 0 };
        let effects = (0..effect_count).map(|effect| self.through_camera(Target::Effect(effect)));

        shadow_maps
            .chain([sky_maps, horizons, fronts, scenery].into_iter().flatten())
            .chain(picture)
            .chain(masks)
            .chain(effects)
            .collect()
    }

    /// Whether objects keep the environment's light from each other.
    pub fn shadows_environment(&self) -> bool {
        self.environment.is_some() && self.settings.environment_shadows != EnvironmentShadows::Off
    }

    fn horizons(&self, sky_maps: Option<&RenderPass>) -> RenderPass {
        let reach = match sky_maps.map(|pass| &pass.target) {
            Some(Target::SkyMaps { view, .. }) => view.blur(),
            _ => f64::INFINITY,
        };
        let has_receivers = self.scene.objects.iter().any(|object| !object.casts_shadows);
        let size = HorizonView::size_for(self.settings.size);
        let from_frame =
            groups_of_outputs(&self.settings).next().filter(|_| self.frame_shows_occluders(size));
        let whole = self.through_camera(Target::Horizons { reach, has_receivers, from_frame });
        RenderPass { size, selection: Selection::Occluders, ..whole }
    }

    /// Whether every second pixel of the frame's Z-buffer makes a picture of occluders of this size. In a small
    /// frame, finding what is visible is most of the work, which is then done only once.
    fn frame_shows_occluders(&self, size: [u32; 2]) -> bool {
        let settings = &*self.settings;
        let is_small = settings.size.iter().all(|&side| side <= LARGEST_KEPT_SIDE);
        let is_halved = size == settings.size.map(|side| side.div_ceil(2));
        let has_plain_z_buffer =
            settings.visibility == Visibility::ZBuffer && settings.antialiasing.scale() == 1;
        is_small
            && is_halved
            && has_plain_z_buffer
            && settings.device.back_end().is_none()
            && self.scene.objects.iter().all(is_solid_occluder)
    }

    pub(crate) fn through_camera(&self, target: Target) -> RenderPass {
        RenderPass {
            poses: vec![self.pose],
            projection: self.projection,
            size: self.settings.size,
            selection: Selection::All,
            target,
        }
    }

    /// The surfaces in view, or none if no light could be too coarse for any.
    fn receivers(
        &self,
        nearest: f64,
        survey: impl FnOnce(&FramePlan, &RenderPass) -> Result<Vec<f32>, Error>,
    ) -> Result<Vec<Receiver>, Error> {
        let finest_pixel = self.projection.pixel_width(self.settings.size[1], nearest);
        if self.lights.iter().flat_map(|light| &light.shadows).all(|view| view.is_sharp_for(finest_pixel)) {
            return Ok(Vec::new());
        }
        let pass = RenderPass {
            size: [SURVEY_SIDE; 2],
            selection: Selection::Receivers,
            ..self.through_camera(Target::Survey)
        };
        Ok(Receiver::survey(&self.pose, &self.projection, self.settings.size, &survey(self, &pass)?))
    }
}

/// Whether it hides and shadows all that lies behind it. It then needs no pass of receivers or of glass, which would
/// refill the bins between the frame's two halves.
fn is_solid_occluder(object: &Object) -> bool {
    let is_solid = match &object.appearance {
        Appearance::Material(material) => material.is_surely_opaque(),
        Appearance::Program(program) => {
            program.traits().is_solid() && program.casts_shadows() && !program.vertex().ignores_camera()
        }
    };
    is_solid && object.casts_shadows && object.mesh.topology() == Topology::Triangles
}

/// Refuses what the settings ask for, and the scene or the camera cannot give.
fn check(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<(), Error> {
    if settings.outputs.attributes && scene.attribute_channels() == 0 {
        return Err(Error::Lacks("attributes"));
    }
    if settings.uv_space && scene.objects.iter().all(|object| object.mesh.uvs(0).is_none()) {
        return Err(Error::Lacks("texture coordinates, which UV space needs"));
    }
    if settings.interpolation == rastrum_raster::Interpolation::Affine
        && camera.lens.projection(settings.size, 1.0, 2.0).is_ok_and(|view| view.curved_lens().is_some())
    {
        return Err(Error::Setting("the interpolation under a curved lens", "perspective"));
    }
    Ok(())
}

/// One pass fills every buffer, unless both kinds of colour are wanted (they blend differently),
/// supersampling leaves no sample at the pixel's centre, or the painter leaves no depth.
fn groups_of_outputs(settings: &Settings) -> impl Iterator<Item = Outputs> {
    let own_depth = settings.outputs.depth && settings.visibility == Visibility::Painter;
    let wanted = Outputs { depth: settings.outputs.depth && !own_depth, ..settings.outputs };
    let apart = matches!(settings.antialiasing, Antialiasing::Ssaa4 | Antialiasing::Ssaa16);
    let with_color = if apart { Outputs::NONE } else { wanted.ground_truth() };
    [
        Outputs { color: wanted.color, linear: wanted.linear && !wanted.color, ..with_color },
        Outputs { linear: wanted.linear && wanted.color, ..Outputs::NONE },
        if apart { wanted.ground_truth() } else { Outputs::NONE },
        Outputs { depth: own_depth, ..Outputs::NONE },
    ]
    .into_iter()
    .filter(|&outputs| outputs != Outputs::NONE)
}
