//! Cameras and lights. Animation pointers can reach every number in their JSON.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::f64::consts::PI;

use gltf::json::camera::Type as Projection;
use gltf::json::extensions::scene::khr_lights_punctual::Type as Kind;
use gltf::json::validation::Checked;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_scene::{self as scene, Lens};
use rastrum_shading as shading;
use serde::{Deserialize, Serialize};

use super::values::{defined, short_name};
use crate::Cause;

#[derive(Clone, Deserialize, Serialize)]
pub struct Camera {
    #[serde(skip_serializing)]
    name: Option<String>,
    #[serde(rename = "type")]
    projection: Checked<Projection>,
    perspective: Option<Perspective>,
    orthographic: Option<Orthographic>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Perspective {
    yfov: f32,
    znear: f32,
    zfar: Option<f32>,
    aspect_ratio: Option<f32>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Orthographic {
    xmag: f32,
    ymag: f32,
    znear: f32,
    zfar: f32,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Light {
    #[serde(rename = "type")]
    kind: Checked<Kind>,
    color: Option<[f32; 3]>,
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Spot,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: f32,
    outer_cone_angle: Option<f32>,
}

impl Camera {
    pub fn convert(&self) -> Result<scene::Camera, Cause> {
        let (lens, near, far, aspect) =
            match (defined(self.projection, "type")?, &self.perspective, &self.orthographic) {
                (Projection::Perspective, Some(view), _) if view.yfov > 0.0 && f64::from(view.yfov) < PI => (
                    Lens::Perspective { fov: view.yfov.into() },
                    Some(view.znear).filter(|&near| near > 0.0),
                    view.zfar,
                    view.aspect_ratio,
                ),
                (Projection::Orthographic, _, Some(view)) if view.ymag.is_normal() => (
                    Lens::Orthographic { height: 2.0 * f64::from(view.ymag.abs()) },
                    Some(view.znear),
                    Some(view.zfar),
                    Some((view.xmag / view.ymag).abs()),
                ),
                _ => return Err(Cause::invalid("it has no valid field of view")),
            };
        let far = far.filter(|&far| far > near.unwrap_or(0.0) && far.is_finite());

        let name = short_name(self.name.as_deref());
        let [near, far, aspect] = [near, far, aspect].map(|value| value.map(f64::from));
        Ok(scene::Camera { name, pose: Isometry3::identity(), lens, near, far, aspect })
    }
}

impl Light {
    /// A light at the origin that shines along −Z.
    pub fn convert(&self) -> Result<shading::Light, Cause> {
        let intensity = Rgb::from(self.color.unwrap_or([1.0; 3])) * self.intensity.unwrap_or(1.0);
        let light = match defined(self.kind, "type")? {
            Kind::Directional => return Ok(shading::Light::directional(Vector3::z(), intensity)?),
            Kind::Point => shading::Light::point(Point3::origin(), intensity)?,
            Kind::Spot => {
                let cone = [self.spot.inner_cone_angle, self.outer_angle()].map(f64::from);
                shading::Light::spot(Point3::origin(), -Vector3::z(), cone, intensity)?
            }
        };
        Ok(self
            .range
            .filter(|&range| range > 0.0)
            .map_or(Ok(light), |range| light.with_range(range.into()))?)
    }

    /// With its numbers within their ranges, which a spline overshoots.
    pub fn clamped(mut self) -> Self {
        self.color = self.color.map(|color| color.map(|channel| channel.max(0.0)));
        self.intensity = self.intensity.map(|intensity| intensity.max(0.0));

        let outer = self.outer_angle().clamp(0.0, FRAC_PI_2);
        self.spot = Spot {
            inner_cone_angle: self.spot.inner_cone_angle.clamp(0.0, outer),
            outer_cone_angle: Some(outer),
        };
        self
    }

    fn outer_angle(&self) -> f32 {
        self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)
    }
}
