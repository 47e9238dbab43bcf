//! The cameras that see a scene from each part of the sky.

use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, Projection, Vec3, look_at};

use super::directions::HALVINGS;
use crate::prefilter::SkyLight;
use crate::{Environment, Lighting};

/// What [`SkyMaps`](super::SkyMaps) cover.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyView {
    pub(super) environment: Environment,
    center: Point3<f64>,
    /// Of a sphere round the scene. The cameras stand on it.
    pub(super) radius: f64,
    projection: Projection,
    side: u32,
}

impl SkyView {
    /// For a scene within `bounds`, and pictures of `size` pixels. There is none if the bounds hold no space.
    pub fn fit(environment: &Environment, bounds: &Aabb, size: [u32; 2]) -> Option<Self> {
        let radius = bounds.size().norm() * 0.51;
        let projection = Projection::orthographic(2.0 * radius, 1.0, 0.0, 2.0 * radius).ok()?;
        let side = (size[0].max(size[1]) / 2).clamp(128, 512).next_multiple_of(16);
        let view =
            Self { environment: environment.clone(), center: bounds.center(), radius, projection, side };
        (!bounds.is_empty() && view.pose(&view.lights()[0]).is_some()).then_some(view)
    }

    pub(super) fn lights(&self) -> &[SkyLight] {
        self.environment.light.sky_lights()
    }

    fn pose(&self, light: &SkyLight) -> Option<Isometry3<f64>> {
        let toward = Vector3::from(self.environment.to_world(light.direction).to_array()).cast::<f64>();
        look_at(&(self.center + toward * self.radius), &self.center, Axis::Y)
    }

    /// One for each map.
    pub fn poses(&self) -> impl Iterator<Item = Isometry3<f64>> {
        self.lights().iter().map(|light| self.pose(light).unwrap_or_default())
    }

    /// How opaque a blended surface must be to show in the map with this number. As in ordered dithering, the
    /// thresholds of neighbouring maps are spread between 0 and 1, so a surface of opacity ¼ blocks a quarter of them.
    pub fn blocking_alpha(number: usize) -> f32 {
        // Each bit of the number tells the side of one cut. Gray's code makes a chequerboard of those stripes.
        let chequered = (number ^ (number >> 1)) as u32;
        let rank = chequered.reverse_bits() >> (u32::BITS - HALVINGS);
        (rank as f32 + 0.5) / (1 << HALVINGS) as f32
    }

    /// That of every map.
    pub fn projection(&self) -> &Projection {
        &self.projection
    }

    /// The side of each map's square picture.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// The size of the largest things that the maps may miss.
    pub fn blur(&self) -> f64 {
        3.0 * self.texel()
    }

    pub(super) fn texel(&self) -> f64 {
        2.0 * self.radius / f64::from(self.side)
    }

    /// The light to draw the map from a pose in.
    ///
    /// A map sees a blocker's far side, but the light comes back from its near side, which mostly faces the
    /// opposite way. So the environment is turned inside out.
    pub fn lighting(&self, pose: &Isometry3<f64>) -> Lighting {
        let mut lighting = Lighting::new(pose, true);
        lighting.environment = Some(self.environment.inverted());
        lighting
    }

    pub(super) fn offset_of(&self, point: &Point3<f64>) -> Vec3 {
        (point - self.center).cast::<f32>().into()
    }
}
