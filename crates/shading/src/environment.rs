//! Image-based light.

use std::sync::{Arc, LazyLock, OnceLock};

use rastrum_math::nalgebra::{Matrix3, Rotation3, Vector3};
use rastrum_math::{
    Axis, Floats, Matrix, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Staged, Vec3, dispatch_or_trace,
};
use rastrum_texture::{CubeMap, EnvironmentMap, Lookups, TextureError};

use crate::blocking::divide_sky;
use crate::prefilter::SkyLight;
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
    patches: Vec<SkyLight>,
    sky_lights: OnceLock<Vec<SkyLight>>,
}

impl EnvironmentLight {
    /// Blurs a map. That takes some tens of milliseconds, so keep the result.
    pub fn new(map: EnvironmentMap) -> Result<Self, TextureError> {
        let sharp = map.to_cube(map.resolution().next_power_of_two().clamp(16, 256))?;
        Self::from_cube(map, sharp, &prefilter::FINE)
    }

    fn from_cube(map: EnvironmentMap, sharp: CubeMap, plan: &prefilter::Plan) -> Result<Self, TextureError> {
        let mean = sharp.texels(usize::MAX).fold(Rgb::BLACK, |sum, (_, _, color)| sum + color.rgb()) / 6.0;
        let patches = prefilter::patches(&sharp, mean, plan);
        Ok(Self {
            map,
            diffuse: prefilter::diffuse(&patches, plan)?,
            specular: prefilter::specular(sharp, &patches, mean, plan)?,
            mean,
            patches,
            sky_lights: OnceLock::new(),
        })
    }

    /// The built-in studio: a grey room with soft boxes. It is made once, on first use.
    pub fn studio() -> Arc<Self> {
        static STUDIO: LazyLock<Arc<EnvironmentLight>> = LazyLock::new(|| {
            let light = studio::cube().and_then(|cube| {
                EnvironmentLight::from_cube(EnvironmentMap::Cube(cube.clone()), cube, &prefilter::QUICK)
            });
            Arc::new(light.expect("the studio's sizes are valid"))
        });
        STUDIO.clone()
    }

    /// The map that it was made from.
    pub fn map(&self) -> &EnvironmentMap {
        &self.map
    }

    /// The map as directional lights, along its own axes.
    pub(crate) fn sky_lights(&self) -> &[SkyLight] {
        self.sky_lights.get_or_init(|| divide_sky(&self.patches))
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
    /// No surface reflects it more sharply than one of this roughness.
    least_roughness: f32,
}

impl Environment {
    /// Stands the map's +Y along `up`, and turns it about that axis by `turn` radians.
    pub fn new(light: Arc<EnvironmentLight>, intensity: f32, up: Axis, turn: f64) -> Self {
        let to_world = Rotation3::from_axis_angle(&up.direction(), turn) * up.from_y_up();
        Self {
            light,
            intensity,
            to_map: (to_world != Matrix3::identity()).then(|| to_world.transpose().into()),
            least_roughness: 0.0,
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

    /// The opposite of [`to_map`](Self::to_map).
    pub(crate) fn to_world(&self, direction: Vec3) -> Vec3 {
        let [x, y, z] = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];
        Vec3::from([x, y, z].map(|axis| self.to_map(axis).dot(direction)))
    }

    /// With the light of each direction coming from the opposite one, and with no highlights.
    pub(crate) fn inverted(&self) -> Self {
        let column =
            |axis| Vector3::from(self.to_map(Vec3::from(-Vector3::<f32>::ith(axis, 1.0))).to_array()).cast();
        Self {
            to_map: Some(Matrix3::from_columns(&[0, 1, 2].map(column)).into()),
            least_roughness: 1.0,
            ..self.clone()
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
        dispatch_or_trace!(simd, simd => self.look_up_with(simd, lookups, directions, roughness, light));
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
        let mut rays = EnvironmentLookups::new(self);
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

/// Environments are equal if they share their light, and stand alike.
impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.light, &other.light)
            && self.intensity == other.intensity
            && self.to_map == other.to_map
            && self.least_roughness == other.least_roughness
    }
}

/// A batch of lookups in an environment: normals for its irradiance, or else mirror directions.
pub(crate) struct EnvironmentLookups<'a> {
    environment: &'a Environment,
    directions: Staged<Vec3<Packet>>,
    levels: Staged<Packet>,
}

impl<'a> EnvironmentLookups<'a> {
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
        self.levels.push(prefilter::level_of(roughness.max(self.environment.least_roughness)).store());
    }

    /// Writes the light, which is yet to be multiplied by the environment's intensity.
    #[inline(always)]
    pub fn look_up(&self, lookups: &mut Lookups, light: &mut [Rgba<Packet>]) {
        let EnvironmentLight { diffuse, specular, .. } = &*self.environment.light;
        let cube = if self.levels.is_empty() { diffuse } else { specular };
        lookups.sample_cube(cube, &self.directions, &self.levels, light);
    }
}
