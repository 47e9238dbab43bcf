//! The environment's light at each point, past whatever blocks it.

use rastrum_math::{Floats, Real, Rgb, Simd, Staged};

use super::{Points, Values};
use crate::blocking::Site;
use crate::environment::EnvironmentLookups;
use crate::pbr::equivalent_lobe;
use crate::{Environment, Fragments};

type Light<S> = Values<Rgb<Floats<S>>>;

/// The specular lobe of some points.
#[derive(Clone, Copy)]
pub enum Specular<'a, S: Simd> {
    /// They have none.
    None,
    /// GGX of this roughness.
    Round(&'a Values<Floats<S>>),
    /// One of any other shape.
    Gathered {
        /// That of the round lobe that is most like it.
        roughness: &'a Values<Floats<S>>,
        /// The light that it gathers in the open.
        radiance: &'a Light<S>,
    },
}

/// How the points reflect.
pub struct Lobes<'a, S: Simd> {
    /// Beside the diffuse lobe.
    pub specular: Specular<'a, S>,
    /// The share of light that they reflect in all.
    pub albedo: &'a Light<S>,
    /// The share of the light that an occlusion map lets arrive.
    pub occlusion: &'a Values<Floats<S>>,
}

impl<S: Simd> Points<S> {
    /// Fills in the environment's irradiance over π at each normal, and its light in each specular lobe.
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

                match lobes.specular {
                    Specular::None => {}
                    Specular::Round(roughness) => {
                        self.open_radiance(fragments, environment, roughness, radiance)
                    }
                    Specular::Gathered { radiance: gathered, .. } => {
                        for packet in fragments.packets() {
                            radiance.push(gathered[packet]);
                        }
                    }
                }

                if !fragments.lighting().blockers.is_empty() {
                    self.block(fragments, lobes, irradiance, radiance);
                } else if lobes.occlusion.len() > 1 || !lobes.occlusion[0].equals(1.0).all() {
                    for lights in [irradiance, radiance] {
                        for (packet, light) in lights.iter_mut().enumerate() {
                            *light *= lobes.occlusion[packet];
                        }
                    }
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
        irradiance: &mut Light<S>,
        radiance: &mut Light<S>,
    ) {
        let blockers = &fragments.lighting().blockers;
        let mut findings = Staged::new();
        blockers.findings_at_all(&self.places, &mut findings);

        for (packet, (point, &[position, smooth_normal])) in self.points.iter().zip(&self.places).enumerate()
        {
            let site = Site {
                position,
                smooth_normal,
                normal: point.normal,
                view: point.view(),
                roughness: match lobes.specular {
                    Specular::None => 1.0.into(),
                    Specular::Round(roughness) | Specular::Gathered { roughness, .. } => roughness[packet],
                },
                is_round: matches!(lobes.specular, Specular::Round(_)),
                findings: findings[packet],
                albedo: lobes.albedo[packet].clamp(0.0, 1.0),
                irradiance: irradiance[packet],
                radiance: *radiance.get(packet).unwrap_or(&irradiance[packet]),
            };
            let [diffuse, specular] = blockers.light(&site, lobes.occlusion[packet]);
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
