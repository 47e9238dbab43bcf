//! Lights for a scene that has none.

use rastrum_math::nalgebra::{Rotation3, Vector3};
use rastrum_math::{Axis, Rgb};

use crate::{Light, ShadingError};

/// Directional lights: for each the way towards it, with +Y up, and its intensity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig(&'static [([f64; 3], f32)]);

impl Rig {
    /// A key alone, which adds highlights and shadows to the [studio](crate::EnvironmentLight::studio).
    pub const KEY: Self = Self(&[([-0.38, 0.62, 0.68], 0.25)]);
    /// A key, a fill and a rim light, for where there is no environment.
    pub const THREE_POINT: Self =
        Self(&[([-0.38, 0.66, 0.65], 1.1), ([0.95, 0.1, 0.3], 0.45), ([0.0, 0.4, -0.9], 0.6)]);

    /// The lights, stood along `up` and turned about it by `turn` radians.
    pub fn lights(self, up: Axis, turn: f64) -> Result<Vec<Light>, ShadingError> {
        let to_world = Rotation3::from_axis_angle(&up.direction(), turn) * up.from_y_up();
        let light = |&(toward, intensity): &([f64; 3], f32)| {
            Light::directional(to_world * Vector3::from(toward), Rgb::splat(intensity))
        };
        self.0.iter().map(light).collect()
    }
}
