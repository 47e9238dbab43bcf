//! Choosing a frame's lights, and keeping their shadows from frame to frame.

use std::sync::Arc;

use rastrum_math::nalgebra::{Isometry3, Vector3};
use rastrum_math::{Aabb, Axis, Projection, Rgb};
use rastrum_scene::{Object, Scene};
use rastrum_shading::{
    Environment, EnvironmentLight, GroundShadow, Light, Lighting, PlacedLight, Receiver, ShadowMap,
    ShadowView,
};

use crate::pipeline::{Pass, Pipeline, Selection, Targets};
use crate::{Error, Outputs, Settings, Surroundings};

/// The texels of all shadow maps of a frame together: as many as eight of full size.
const SHADOW_TEXELS: usize = 8 * 2048 * 2048;

/// Directions for +Y up, with intensities. The studio needs only a key, to give highlights and shadows.
const STUDIO_LIGHTS: &[([f64; 3], f32)] = &[([-0.38, 0.62, 0.68], 0.25)];
const THREE_POINT_LIGHTS: &[([f64; 3], f32)] =
    &[([-0.38, 0.66, 0.65], 1.1), ([0.95, 0.1, 0.3], 0.45), ([0.0, 0.4, -0.9], 0.6)];

/// Every light costs every pixel some time.
pub const MAX_LIGHTS: usize = 1024;

fn choose_lights(scene: &Scene, settings: &Settings) -> Result<Vec<Light>, Error> {
    let given = settings.lights.as_ref().or(Some(&scene.lights).filter(|lights| !lights.is_empty()));
    let rig = match (given, &settings.environment) {
        (Some(lights), _) if lights.len() > MAX_LIGHTS => return Err(Error::TooManyLights(lights.len())),
        (Some(lights), _) => return Ok(lights.clone()),
        (_, Surroundings::Studio) => STUDIO_LIGHTS,
        (_, Surroundings::None) => THREE_POINT_LIGHTS,
        (_, Surroundings::Map(_)) => &[],
    };
    let turn = rastrum_math::nalgebra::Rotation3::from_axis_angle(
        &scene.up.direction(),
        settings.environment_rotation,
    );
    let light = |&(toward, intensity): &([f64; 3], f32)| {
        Light::directional(turn * scene.up.from_y_up() * Vector3::from(toward), Rgb::splat(intensity))
    };
    Ok(rig.iter().map(light).collect::<Result<_, _>>()?)
}

/// The side of the picture in which the surfaces in view are surveyed.
const SURVEY_SIDE: u32 = 64;

/// A camera as a frame uses it.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub pose: Isometry3<f64>,
    pub projection: Projection,
    /// No object is nearer along the view axis.
    pub nearest: f64,
}

/// Shadow maps stay until the objects change, or until no frame asks for them.
#[derive(Default)]
pub struct ShadowCache {
    objects: Vec<Object>,
    /// What else decides which surfaces cast shadows.
    conditions: (Axis, rastrum_shading::Overrides),
    bounds: Option<Aabb>,
    maps: Vec<Arc<ShadowMap>>,
    ground: Option<Option<GroundShadow>>,
}

impl ShadowCache {
    /// Fills in a frame's lighting, and returns the shadow on the ground if there is one.
    pub fn light(
        &mut self,
        pipeline: &mut Pipeline,
        scene: &Scene,
        settings: &Settings,
        viewpoint: &Viewpoint,
        lighting: &mut Lighting,
    ) -> Result<Option<&GroundShadow>, Error> {
        let lights = choose_lights(scene, settings)?;
        let mut maps = vec![Vec::new(); lights.len()];
        if settings.shadows || settings.ground_shadow {
            self.update(pipeline, scene, settings, viewpoint, &lights, &mut maps)?;
        } else {
            *self = Self::default();
        }
        let eye = viewpoint.pose.translation.vector.into();
        lighting.lights =
            lights.iter().zip(maps).map(|(light, maps)| PlacedLight::new(light, &eye, maps)).collect();
        lighting.ambient = settings.ambient;
        lighting.environment = match &settings.environment {
            Surroundings::Studio => Some(EnvironmentLight::studio()),
            Surroundings::Map(light) => Some(light.clone()),
            Surroundings::None => None,
        }
        .map(|light| {
            Environment::new(light, settings.environment_intensity, scene.up, settings.environment_rotation)
        });
        Ok(self.ground.as_ref().and_then(Option::as_ref).filter(|_| settings.ground_shadow))
    }

    fn update(
        &mut self,
        pipeline: &mut Pipeline,
        scene: &Scene,
        settings: &Settings,
        viewpoint: &Viewpoint,
        lights: &[Light],
        maps: &mut [Vec<Arc<ShadowMap>>],
    ) -> Result<(), Error> {
        let conditions = (scene.up, settings.overrides);
        let same_objects = self.objects.len() == scene.objects.len()
            && self.objects.iter().zip(&scene.objects).all(|(ours, theirs)| ours.is_same(theirs));
        if !same_objects || self.conditions != conditions {
            *self = Self { objects: scene.objects.clone(), conditions, ..Self::default() };
        }
        let bounds = *self.bounds.get_or_insert_with(|| scene.bounds());
        let mut draw =
            |selection, pose: &Isometry3<f64>, projection: &Projection, side: u32, distances: &mut [f32]| {
                let Settings { overrides, simd, memory, .. } = *settings;
                let interrupt = settings.interrupt.clone();
                let settings =
                    Settings { size: [side; 2], overrides, simd, memory, interrupt, ..Settings::default() };
                let unlit = Lighting::default();
                let pass = Pass::new(scene, pose, projection, &settings, Outputs::DEPTH, &unlit, None)?;
                pipeline.run(&Pass { selection, ..pass }, Targets::of_depth(side, distances))
            };
        if settings.shadows {
            let side = (SHADOW_TEXELS / lights.len().max(8)).isqrt() as u32;
            let wholes: Vec<_> = lights.iter().map(|light| ShadowView::fit(light, &bounds, side)).collect();
            let Viewpoint { pose, projection, nearest } = viewpoint;
            let finest_pixel = projection.pixel_width(settings.size[1], nearest.max(projection.planes().0));
            let mut receivers = Vec::new();
            if !wholes.iter().flatten().all(|view| view.is_sharp_for(finest_pixel)) {
                let mut distances = vec![0.0; SURVEY_SIDE.pow(2) as usize];
                draw(Selection::Receivers, pose, projection, SURVEY_SIDE, &mut distances)?;
                receivers = Receiver::survey(pose, projection, settings.size, &distances);
            }
            let earlier = std::mem::take(&mut self.maps);
            for (whole, maps) in wholes.into_iter().zip(maps) {
                let Some(whole) = whole else { continue };
                for view in whole.close_ups(&receivers).into_iter().chain([whole]) {
                    maps.push(match earlier.iter().find(|map| *map.view() == view) {
                        Some(map) => map.clone(),
                        None => {
                            Arc::new(ShadowMap::new(view, |a, b, c, d| draw(Selection::Casters, a, b, c, d))?)
                        }
                    });
                }
                self.maps.extend_from_slice(maps);
            }
        }
        if settings.ground_shadow && self.ground.is_none() {
            self.ground = Some(GroundShadow::new(&bounds, scene.up, |a, b, c, d| {
                draw(Selection::Casters, a, b, c, d)
            })?);
        }
        Ok(())
    }
}
