//! The environment's light at each point, past whatever blocks it.

use rastrum_math::{Floats, Rgb, Simd};

use super::{Points, Values};
use crate::environment::EnvironmentLookups;
use crate::pbr::equivalent_lobe;
use crate::{Environment, Fragments, Site};

/// How the points reflect.
pub struct Lobes<'a, S: Simd> {
    /// That of the specular lobe, if there is one.
    pub roughness: Option<&'a Values<Floats<S>>>,
    /// The share of light that they reflect in all.
    pub albedo: &'a Values<Rgb<Floats<S>>>,
    /// The share of the light that an occlusion map lets arrive. It is yet to be multiplied by that.
    pub occlusion: &'a Values<Floats<S>>,
}

type Light<S> = Values<Rgb<Floats<S>>>;

impl<S: Simd> Points<S> {
    /// The environment's irradiance over π at each normal, and, for a specular lobe, its light around each
    /// mirror direction. If `radiance` is not empty, it has the latter already, as it would be in the open.
    pub fn surroundings(
        &self,
        fragments: &mut Fragments<S>,
        environment: &Environment,
        lobes: &Lobes<S>,
        irradiance: &mut Light<S>,
        radiance: &mut Light<S>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let mut rays = EnvironmentLookups::new(environment);
                for point in &self.points {
                    rays.push_normal(point.normal);
                }
                look_up(fragments, environment, &rays, irradiance);

                let is_round = radiance.is_empty();
                if let Some(roughness) = lobes.roughness.filter(|_| is_round) {
                    self.open_radiance(fragments, environment, roughness, radiance);
                }

                if !fragments.lighting().blockers.is_empty() {
                    self.block(fragments, lobes, is_round, irradiance, radiance);
                }
            },
        );
    }

    /// The environment's light around each mirror direction, as if nothing blocked it.
    pub fn open_radiance(
        &self,
        fragments: &mut Fragments<S>,
        environment: &Environment,
        roughness: &Values<Floats<S>>,
        radiance: &mut Light<S>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let mut rays = EnvironmentLookups::new(environment);
                for (packet, point) in self.points.iter().enumerate() {
                    let (direction, roughness) =
                        equivalent_lobe(point.normal, point.view(), roughness[packet]);
                    rays.push_mirrored(direction, roughness);
                }
                look_up(fragments, environment, &rays, radiance);
            },
        );
    }

    #[inline(always)]
    fn block(
        &self,
        fragments: &Fragments<S>,
        lobes: &Lobes<S>,
        is_round: bool,
        irradiance: &mut Light<S>,
        radiance: &mut Light<S>,
    ) {
        for (packet, (point, &[position, smooth_normal])) in self.points.iter().zip(&self.places).enumerate()
        {
            let site = Site {
                position,
                smooth_normal,
                normal: point.normal,
                view: point.view(),
                roughness: if let Some(roughness) = lobes.roughness { roughness[packet] } else { 1.0.into() },
                is_round,
                albedo: lobes.albedo[packet].clamp(0.0, 1.0),
                irradiance: irradiance[packet],
                radiance: *radiance.get(packet).unwrap_or(&irradiance[packet]),
            };
            let [diffuse, specular] = fragments.lighting().blockers.light(&site, lobes.occlusion[packet]);
            irradiance.as_mut_slice()[packet] = diffuse;
            if let Some(radiance) = radiance.get_mut(packet) {
                *radiance = specular;
            }
        }
    }
}

#[inline(always)]
fn look_up<S: Simd>(
    fragments: &mut Fragments<S>,
    environment: &Environment,
    rays: &EnvironmentLookups,
    light: &mut Light<S>,
) {
    let (lookups, texels) = fragments.lookups();
    rays.look_up(lookups, texels);
    for texel in texels {
        light.push(texel.load().rgb() * environment.intensity);
    }
}
