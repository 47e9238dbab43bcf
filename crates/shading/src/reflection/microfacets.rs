//! The metallic-roughness model over a batch.

use rastrum_math::{Floats, Simd, Staged, Vec2};
use rastrum_texture::{Filter, Footprint, Sampler, Wrap};

use super::{Incidence, Points, Values};
use crate::Fragments;
use crate::pbr::Microfacets;
use crate::prefilter::albedo_table;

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
                points.meet(light, &mut incidence);
                for (packet, cosines) in incidence.cosines.iter().enumerate() {
                    let Some(cosines) = cosines else { continue };
                    fragments
                        .add_light(packet, facets[packet].reflect(cosines) * incidence.intensities[packet]);
                }
            }

            let Some(environment) = &lighting.environment else { return };
            let mut roughness = Values::new();
            for packet in fragments.packets() {
                roughness.push(facets[packet].roughness);
            }
            let mut radiance = Values::new();
            let mut irradiance = Values::new();
            points.radiance(fragments, environment, &roughness, &mut radiance);
            points.irradiance(fragments, environment, &mut irradiance);
            look_up_albedos(fragments, points, &roughness);
            for packet in fragments.packets() {
                let albedo = fragments.lookups().1[packet].load::<S>();
                let light = facets[packet].reflect_environment(
                    [albedo.r, albedo.g],
                    radiance[packet],
                    irradiance[packet],
                );
                fragments.add_light(packet, light * occlusion[packet]);
            }
        },
    );
}

/// Leaves the albedos of the lobes in the colours of [`Fragments::lookups`]: the scale and the bias
/// of [`Microfacets::reflect_environment`] in red and green, and that of sheen in blue.
#[inline(always)]
pub fn look_up_albedos<S: Simd>(
    fragments: &mut Fragments<S>,
    points: &Points<S>,
    roughness: &Values<Floats<S>>,
) {
    let mut places = Staged::new();
    for (packet, point) in points.points.iter().enumerate() {
        places.push(Footprint::at(Vec2::new(point.facing(), roughness[packet])).store());
    }
    let (lookups, texels) = fragments.lookups();
    lookups.sample(albedo_table(), &Sampler::new(Filter::Bilinear, Wrap::Clamp), &places, texels);
}
