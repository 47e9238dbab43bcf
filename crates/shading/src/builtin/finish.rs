//! The reflection of microfacets that are brushed, under a thin film, or on a translucent wall.

use rastrum_math::{Floats, Rgba, Simd};

use super::inputs::Inputs;
use super::transmission::transmit;
use super::{MaterialFragments, MaterialShader, anisotropy, diffuse_transmission, iridescence};
use crate::Material;
use crate::anisotropy::StretchedLobe;
use crate::iridescence::Film;
use crate::pbr::Microfacets;
use crate::reflection::{Incidence, Points, Values, reflect_environment};

/// Whether a material needs [`shade`], and not only the plain microfacets.
#[inline(always)]
pub fn is_needed(material: &Material) -> bool {
    material.anisotropy.is_some() || material.iridescence.is_some() || material.diffuse_transmission.is_some()
}

/// Adds what the facets reflect and let through, of every light and of the environment.
#[inline(always)]
pub fn shade<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    base: &Values<Rgba<Floats<S>>>,
    points: &Points<S>,
    facets: &mut Values<Microfacets<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
) {
    let material = shader.material;
    let mut films = Values::new();
    iridescence::lay_films(material, fragments, inputs, base, points, facets, &mut films);
    if shader.transmits() {
        transmit(shader, fragments, inputs, points, facets);
    }
    let mut lobes = Values::new();
    anisotropy::stretch(material, fragments, inputs, points, facets, &mut lobes);
    diffuse_transmission::transmit(material, fragments, inputs, points, facets, occlusion);

    reflect_lights(fragments, points, facets, &films, &lobes);

    let Some(environment) = &fragments.lighting().environment else { return };
    let fragments = &mut fragments.untyped();
    let mut radiance = Values::new();
    let mut gathered = None;
    if material.anisotropy.is_some() {
        anisotropy::radiance(fragments, environment, points, &lobes, &mut radiance);
        gathered = Some(&radiance);
    }
    reflect_environment(fragments, environment, points, facets, gathered, occlusion);
    inputs.forget();
}

/// `films` and `lobes` may each be empty.
#[inline(always)]
fn reflect_lights<S: Simd>(
    fragments: &mut MaterialFragments<S>,
    points: &Points<S>,
    facets: &Values<Microfacets<Floats<S>>>,
    films: &[Film<Floats<S>>],
    lobes: &[StretchedLobe<Floats<S>>],
) {
    let mut incidence = Incidence::empty();
    for light in &fragments.lighting().lights {
        points.meet(light, &mut incidence);
        for (packet, cosines) in incidence.cosines.iter().enumerate() {
            let Some(cosines) = cosines else { continue };
            // Each light meets the film at an angle of its own.
            let facets = match films.get(packet) {
                Some(film) => Microfacets { diffuse: facets[packet].diffuse, ..film.facets(cosines.vh) },
                None => facets[packet],
            };
            let reflected = match lobes.get(packet) {
                Some(lobe) => {
                    let toward = light.arrival(fragments.varyings(packet).position).direction;
                    facets.reflect_lobe(cosines, lobe.value(toward, points.points[packet].view()))
                }
                None => facets.reflect(cosines),
            };
            fragments.add_light(packet, reflected * incidence.intensities[packet]);
        }
    }
}
