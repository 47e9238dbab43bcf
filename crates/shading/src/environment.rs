//! Image-based light.

use std::sync::{Arc, LazyLock};

use rastrum_math::nalgebra::{Matrix3, Rotation3};
use rastrum_math::{Axis, Floats, Matrix, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Staged, Vec3, dispatch};
use rastrum_texture::{CubeMap, EnvironmentMap, Lookups, TextureError};

use crate::{prefilter, studio};

/// An environment, blurred in advance for every roughness.
#[derive(Debug)]
pub struct EnvironmentLight {
    map: EnvironmentMap,
    /// The irradiance for each normal, divided by π.
    diffuse: CubeMap,
    /// The radiance around each mirror direction. Its levels run evenly from roughness 0 to 1.
    specular: CubeMap,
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
    /// None, if the map stands as it is.
    to_map: Option<Matrix<3, 3>>,
}

impl Environment {
    /// Stands the map's +Y along `up`, and turns it about that axis by `turn` radians.
    pub fn new(light: Arc<EnvironmentLight>, intensity: f32, up: Axis, turn: f64) -> Self {
        let to_world = Rotation3::from_axis_angle(&up.direction(), turn) * up.from_y_up();
        Self {
            light,
            intensity,
            to_map: (to_world != Matrix3::identity()).then(|| to_world.transpose().into()),
        }
    }

    /// A direction of the world in the map's own axes.
    #[inline(always)]
    pub fn to_map<R: Real>(&self, direction: Vec3<R>) -> Vec3<R> {
        match &self.to_map {
            Some(matrix) => matrix.times(direction.to_array()).into(),
            None => direction,
        }
    }

    /// Writes the light around each of some directions, blurred for a roughness; or, without one, the
    /// irradiance over π at each normal.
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
        let mut rays = Rays::new(self);
        for (packet, direction) in directions.iter().enumerate() {
            match roughness {
                Some(roughness) => rays.push_mirrored::<S>(direction.load(), roughness[packet].load()),
                None => rays.push_normal::<S>(direction.load()),
            }
        }
        rays.look_up(lookups, light);
        for light in light {
            *light = (light.load::<S>() * self.intensity).store();
        }
    }

    /// The mean of its light from all round.
    pub fn mean(&self) -> Rgb {
        self.light.mean * self.intensity
    }
}

/// A batch of lookups in an environment: normals for its irradiance, or else mirror directions.
pub(crate) struct Rays<'a> {
    environment: &'a Environment,
    directions: Staged<Vec3<Packet>>,
    levels: Staged<Packet>,
}

impl<'a> Rays<'a> {
    #[inline(always)]
    pub fn new(environment: &'a Environment) -> Self {
        Self { environment, directions: Staged::new(), levels: Staged::new() }
    }

    #[inline(always)]
    pub fn push_normal<S: Simd>(&mut self, normal: Vec3<Floats<S>>) {
        self.directions.push(self.environment.to_map(normal).store());
    }

    #[inline(always)]
    pub fn push_mirrored<S: Simd>(&mut self, direction: Vec3<Floats<S>>, roughness: Floats<S>) {
        self.directions.push(self.environment.to_map(direction).store());
        self.levels.push((roughness * prefilter::ROUGHEST_LEVEL as f32).store());
    }

    /// Writes the light, which is yet to be multiplied by the environment's intensity.
    #[inline(always)]
    pub fn look_up(&self, lookups: &mut Lookups, light: &mut [Rgba<Packet>]) {
        let EnvironmentLight { diffuse, specular, .. } = &*self.environment.light;
        let cube = if self.levels.is_empty() { diffuse } else { specular };
        lookups.sample_cube(cube, &self.directions, &self.levels, light);
    }
}
