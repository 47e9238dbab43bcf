//! Image-based light.

use std::sync::{Arc, LazyLock};

use rastrum_math::nalgebra::Rotation3;
use rastrum_math::{Axis, Matrix, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Staged, Vec3, dispatch};
use rastrum_texture::{CubeMap, EnvironmentMap, Lookups, TextureError};

use crate::{prefilter, studio};

/// An environment, blurred in advance for every roughness.
#[derive(Debug)]
pub struct EnvironmentLight {
    map: EnvironmentMap,
    /// The irradiance for each normal, divided by π.
    pub(crate) diffuse: CubeMap,
    /// The radiance around each mirror direction. Its levels run evenly from roughness 0 to 1.
    pub(crate) specular: CubeMap,
    mean: Rgb,
}

impl EnvironmentLight {
    /// Blurs a map. That takes some tens of milliseconds, so keep the result.
    pub fn new(map: EnvironmentMap) -> Result<Self, TextureError> {
        let sharp = map.to_cube(map.resolution().next_power_of_two().clamp(16, 256))?;
        Self::from_cube(map, &sharp, &prefilter::FINE)
    }

    fn from_cube(map: EnvironmentMap, sharp: &CubeMap, plan: &prefilter::Plan) -> Result<Self, TextureError> {
        let mean = sharp.texels(usize::MAX).fold(Rgb::BLACK, |sum, (_, _, color)| sum + color.rgb()) / 6.0;
        Ok(Self {
            map,
            diffuse: prefilter::diffuse(sharp, plan)?,
            specular: prefilter::specular(sharp, mean, plan)?,
            mean,
        })
    }

    /// The built-in studio: a grey room with soft boxes. It is made once, on first use.
    pub fn studio() -> Arc<Self> {
        static STUDIO: LazyLock<Arc<EnvironmentLight>> = LazyLock::new(|| {
            let light = studio::cube().and_then(|cube| {
                EnvironmentLight::from_cube(EnvironmentMap::Cube(cube.clone()), &cube, &prefilter::QUICK)
            });
            Arc::new(light.expect("the studio's sizes are valid"))
        });
        STUDIO.clone()
    }

    /// The map that it was made from.
    pub fn map(&self) -> &EnvironmentMap {
        &self.map
    }
}

/// An [`EnvironmentLight`] as it stands in a scene.
#[derive(Clone, Debug)]
pub struct Environment {
    /// The light.
    pub light: Arc<EnvironmentLight>,
    /// Multiplies it.
    pub intensity: f32,
    to_map: Matrix<3, 3>,
}

impl Environment {
    /// Stands the map's +Y along `up`, and turns it about that axis by `turn` radians.
    pub fn new(light: Arc<EnvironmentLight>, intensity: f32, up: Axis, turn: f64) -> Self {
        let to_world = Rotation3::from_axis_angle(&up.direction(), turn) * up.from_y_up();
        Self { light, intensity, to_map: to_world.transpose().into() }
    }

    /// A direction of the world in the map's own axes.
    #[inline(always)]
    pub fn to_map<R: Real>(&self, direction: Vec3<R>) -> Vec3<R> {
        self.to_map.times(direction.to_array()).into()
    }

    /// Writes the light around each direction of the world, blurred for a roughness; or, without one,
    /// the irradiance over π at each normal.
    pub(crate) fn look_up(
        &self,
        simd: SimdLevel,
        lookups: &mut Lookups,
        directions: &[Vec3<Packet>],
        roughness: Option<&[Packet]>,
        light: &mut [Rgba<Packet>],
    ) {
        dispatch!(simd, simd => self.look_up_with(simd, lookups, directions, roughness, light));
    }

    #[inline(always)]
    fn look_up_with<S: Simd>(
        &self,
        _: S,
        lookups: &mut Lookups,
        directions: &[Vec3<Packet>],
        roughness: Option<&[Packet]>,
        light: &mut [Rgba<Packet>],
    ) {
        let mut in_map = Staged::new();
        for direction in directions {
            in_map.push(self.to_map(direction.load::<S>()).store());
        }
        let mut levels = Staged::new();
        for roughness in roughness.unwrap_or_default() {
            levels.push(specular_level(roughness.load::<S>()).store());
        }
        let cube = if roughness.is_some() { &self.light.specular } else { &self.light.diffuse };
        lookups.sample_cube(cube, &in_map, &levels, light);
        for light in light {
            *light = (light.load::<S>() * self.intensity).store();
        }
    }

    /// The mean of its light from all round.
    pub fn mean(&self) -> Rgb {
        self.light.mean * self.intensity
    }
}

/// The level of the specular cube that is blurred for a roughness.
#[inline(always)]
pub(crate) fn specular_level<R: Real>(roughness: R) -> R {
    roughness * prefilter::ROUGHEST_LEVEL as f32
}
