//! Choosing a frame's lights, and keeping their shadows from frame to frame.

use std::sync::Arc;

use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Axis, Projection, Rgb};
use rastrum_scene::{Object, Scene};
use rastrum_shading::{Environment, EnvironmentLight, GroundShadow, Light, Lighting, PlacedLight, ShadowMap};

use crate::pipeline::{Pass, Pipeline, Targets};
use crate::{Error, Outputs, Settings, Surroundings};

/// The texels of all shadow maps of a frame together: as many as eight of full size.
const SHADOW_TEXELS: usize = 8 * 2048 * 2048;

/// Directions for +Y up, with intensities. The studio needs only a key, to give highlights and shadows.
const STUDIO_LIGHTS: &[([f64; 3], f32)] = &[([-0.38, 0.62, 0.68], 0.25)];
const THREE_POINT_LIGHTS: &[([f64; 3], f32)] =
    &[([-0.38, 0.66, 0.65], 1.1), ([0.95, 0.1, 0.3], 0.45), ([0.0, 0.4, -0.9], 0.6)];

fn choose_lights(scene: &Scene, settings: &Settings) -> Result<Vec<Light>, Error> {
    let rig = match (&settings.lights, &settings.environment) {
        (Some(lights), _) => return Ok(lights.clone()),
        _ if !scene.lights.is_empty() => return Ok(scene.lights.clone()),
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

/// Shadows do not depend on the camera, so they stay until the objects or the lights change.
#[derive(Default)]
pub struct ShadowCache {
    objects: Vec<Object>,
    /// What else decides which surfaces cast shadows.
    conditions: (Axis, rastrum_shading::Overrides),
    lights: Vec<Light>,
    maps: Vec<Option<Arc<ShadowMap>>>,
    ground: Option<Option<GroundShadow>>,
}

impl ShadowCache {
    /// Fills in a frame's lighting, and returns the shadow on the ground if there is one.
    pub fn light(
        &mut self,
        pipeline: &mut Pipeline,
        scene: &Scene,
        settings: &Settings,
        eye: &Point3<f64>,
        lighting: &mut Lighting,
    ) -> Result<Option<&GroundShadow>, Error> {
        let lights = choose_lights(scene, settings)?;
        if settings.shadows || settings.ground_shadow {
            self.update(pipeline, scene, settings, &lights)?;
        } else {
            *self = Self::default();
        }
        let shadow = |index: usize| self.maps.get(index).cloned().flatten().filter(|_| settings.shadows);
        lighting.lights = lights
            .iter()
            .enumerate()
            .map(|(index, light)| PlacedLight::new(light, eye, shadow(index)))
            .collect();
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
        lights: &[Light],
    ) -> Result<(), Error> {
        let conditions = (scene.up, settings.overrides);
        let same_objects = self.objects.len() == scene.objects.len()
            && self.objects.iter().zip(&scene.objects).all(|(ours, theirs)| ours.is_same(theirs));
        if !same_objects || self.conditions != conditions {
            *self = Self { objects: scene.objects.clone(), conditions, ..Self::default() };
        }
        let mut draw = |pose: &Isometry3<f64>, projection: &Projection, side: u32, distances: &mut [f32]| {
            let Settings { overrides, simd, .. } = *settings;
            let (settings, unlit) =
                (Settings { size: [side; 2], overrides, simd, ..Settings::default() }, Lighting::default());
            let pass = Pass::new(scene, pose, projection, &settings, Outputs::DEPTH, &unlit, None)?;
            pipeline.run(&pass.for_shadows(), Targets::of_depth(side, distances))
        };
        if settings.shadows && self.lights != lights {
            let (bounds, side) = (scene.bounds(), (SHADOW_TEXELS / lights.len().max(8)).isqrt() as u32);
            let map = |light| Ok(ShadowMap::new(light, &bounds, side, &mut draw)?.map(Arc::new));
            self.maps = lights.iter().map(map).collect::<Result<_, Error>>()?;
            self.lights = lights.to_vec();
        }
        if settings.ground_shadow && self.ground.is_none() {
            self.ground = Some(GroundShadow::new(&scene.bounds(), scene.up, &mut draw)?);
        }
        Ok(())
    }
}
