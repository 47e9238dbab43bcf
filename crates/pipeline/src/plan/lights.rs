//! Choosing a frame's lights, and their shadow maps.

use std::sync::Arc;

use rastrum_math::Aabb;
use rastrum_scene::{Camera, Scene};
use rastrum_shading::{
    Environment, EnvironmentLight, Light, Lighting, PlacedLight, Receiver, Rig, ShadowMap, ShadowView,
};

use super::FramePlan;
use crate::{Error, MAX_LIGHTS, Settings, Surroundings};

/// A light of a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedLight {
    /// The light.
    pub light: Light,
    /// What its shadow maps cover, finest first. It has none if it casts no shadows.
    pub shadows: Vec<ShadowView>,
}

/// Those of the settings, or else of the scene, or else some that suit the environment.
pub fn choose(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<Vec<PlannedLight>, Error> {
    let rig = |rig: Rig| rig.lights(scene.up, settings.environment_rotation);
    let mut lights = match (&settings.lights, &settings.environment) {
        (Some(lights), _) => lights.clone(),
        _ if settings.headlight.is_some() => Vec::new(),
        _ if !scene.lights.is_empty() => scene.lights.clone(),
        (_, Surroundings::Studio) => rig(Rig::KEY)?,
        (_, Surroundings::None) => rig(Rig::THREE_POINT)?,
        (_, Surroundings::Map(_)) => Vec::new(),
    };
    lights.extend(settings.headlight.map(|color| Light::directional(-camera.forward(), color)).transpose()?);
    if lights.len() > MAX_LIGHTS {
        return Err(Error::TooManyLights(lights.len()));
    }
    Ok(lights.into_iter().map(|light| PlannedLight { light, shadows: Vec::new() }).collect())
}

pub fn stand_environment(scene: &Scene, settings: &Settings) -> Option<Environment> {
    let light = match &settings.environment {
        Surroundings::Studio => EnvironmentLight::studio(),
        Surroundings::Map(light) => light.clone(),
        Surroundings::None => return None,
    };
    Some(Environment::new(light, settings.environment_intensity, scene.up, settings.environment_rotation))
}

/// Gives each light a map of the whole scene, for a picture of `size`.
pub fn fit_shadows(lights: &mut [PlannedLight], bounds: &Aabb, size: [u32; 2]) {
    let side = ShadowView::side_for(size, lights.len());
    for planned in lights {
        planned.shadows.extend(ShadowView::fit(&planned.light, bounds, side));
    }
}

/// Puts finer maps before that one, where the receivers need them.
pub fn add_close_ups(lights: &mut [PlannedLight], receivers: &[Receiver]) {
    for planned in lights {
        if let Some(whole) = planned.shadows.pop() {
            planned.shadows.extend(whole.close_ups(receivers));
            planned.shadows.push(whole);
        }
    }
}

impl FramePlan<'_> {
    /// All the frame's light, as shaders take it. `map_of` finds the shadow maps that have been drawn.
    pub fn lighting(&self, map_of: impl Fn(&ShadowView) -> Option<Arc<ShadowMap>>) -> Lighting {
        let settings = &*self.settings;
        let mut lighting = Lighting::new(&self.pose, self.projection.is_orthographic());
        if !settings.outputs.any_color() {
            return lighting;
        }

        let eye = self.pose.translation.vector.into();
        let placed = |planned: &PlannedLight| {
            PlacedLight::new(&planned.light, &eye, planned.shadows.iter().filter_map(&map_of))
        };
        lighting.lights = self.lights.iter().map(placed).collect();
        lighting.is_seen_head_on = settings.uv_space;
        lighting.ambient = settings.ambient;
        lighting.environment = self.environment.clone();
        lighting
    }
}
