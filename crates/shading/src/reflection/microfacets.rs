//! The metallic-roughness model over a batch.

use rastrum_math::{Floats, Rgb, Simd, trace};

use super::{Incidence, Lobes, Points, Specular, Values};
use crate::pbr::Microfacets;
use crate::{Albedos, Environment, Fragments};

/// Adds what microfacets reflect of every light, and of the share `occlusion` of the environment.
pub fn reflect_microfacets<S: Simd>(
    fragments: &mut Fragments<S>,
    points: &Points<S>,
    facets: &Values<Microfacets<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
) {
    S::vectorize(
        #[inline(always)]
        || {
            let lighting = fragments.lighting();
            let mut incidence = Incidence::empty();
            for light in &lighting.lights {
                trace::turn::<S>();
                points.meet(light, &mut incidence);
                for (packet, cosines) in incidence.cosines.iter().enumerate() {
                    let Some(cosines) = cosines else { continue };
                    fragments
                        .add_light(packet, facets[packet].reflect(cosines) * incidence.intensities[packet]);
                }
            }
            trace::turn::<S>();

            let Some(environment) = &lighting.environment else { return };
            reflect_environment(fragments, environment, points, facets, None, occlusion);
        },
    );
}

/// The environment's part of [`reflect_microfacets`]. For a lobe that is not round, `gathered` has its
/// light in the open.
#[inline(always)]
pub fn reflect_environment<S: Simd>(
    fragments: &mut Fragments<S>,
    environment: &Environment,
    points: &Points<S>,
    facets: &Values<Microfacets<Floats<S>>>,
    gathered: Option<&Values<Rgb<Floats<S>>>>,
    occlusion: &Values<Floats<S>>,
) {
    let mut roughness = Values::new();
    let mut albedo = Values::new();
    for packet in fragments.packets() {
        roughness.push(facets[packet].roughness);
        if !fragments.lighting().blockers.is_empty() {
            albedo.push(facets[packet].albedo());
        }
    }
    let specular = match gathered {
        Some(radiance) => Specular::Gathered { roughness: &roughness, radiance },
        None => Specular::Round(&roughness),
    };
    let lobes = Lobes { specular, albedo: &albedo, occlusion };
    let mut irradiance = Values::new();
    let mut radiance = Values::new();
    points.surroundings(fragments, environment, &lobes, &mut irradiance, &mut radiance);

    let albedos = Albedos::get();
    for (packet, point) in points.points.iter().enumerate() {
        let albedo = albedos.scale_and_bias(point.facing(), facets[packet].roughness);
        let light = facets[packet].reflect_environment(albedo, radiance[packet], irradiance[packet]);
        fragments.add_light(packet, light);
    }
}
