//! The light that a thin wall scatters through from its far side, over a batch.

use rastrum_math::{Floats, Real, Rgb, Simd};

use super::MaterialFragments;
use super::facets::metallic;
use super::inputs::Inputs;
use crate::pbr::Microfacets;
use crate::reflection::{Incidence, Lobes, Points, Specular, Values};
use crate::{Albedos, Fragments, Material};

/// Takes the material's share of the diffuse term from the facets, and adds the light from behind in
/// its place.
pub fn transmit<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    points: &Points<S>,
    facets: &mut Values<Microfacets<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
) {
    let Some(scattering) = &material.diffuse_transmission else { return };
    S::apart(
        #[inline(always)]
        || {
            let mut metal = Values::new();
            let mut clear = Values::new();
            let mut weight = Values::new();
            let mut color = Values::new();
            metallic(material, fragments, inputs, &mut metal);
            inputs.scalar(fragments, &material.transmission, &mut clear);
            inputs.scalar(fragments, &scattering.weight, &mut weight);
            inputs.color(fragments, &scattering.color, &mut color);

            let mut albedo = Values::new();
            for (packet, facets) in facets.iter_mut().enumerate() {
                let weight = weight[packet].min(1.0);
                facets.diffuse *= weight.complement();

                // What is metal or clear glass scatters nothing.
                let scatters = metal[packet].complement() * clear[packet].min(1.0).complement();
                albedo.push(color[packet] * (weight * scatters));
            }

            add_light_from_behind(&mut fragments.untyped(), points, facets, &albedo, occlusion);
            inputs.forget();
        },
    );
}

#[inline(always)]
fn add_light_from_behind<S: Simd>(
    fragments: &mut Fragments<S>,
    points: &Points<S>,
    facets: &Values<Microfacets<Floats<S>>>,
    albedo: &Values<Rgb<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
) {
    let mut far_side = points.clone();
    for point in &mut far_side.points {
        point.normal = -point.normal;
    }
    for [_, smooth_normal] in &mut far_side.places {
        *smooth_normal = -*smooth_normal;
    }

    let lighting = fragments.lighting();
    let mut incidence = Incidence::empty();
    for light in &lighting.lights {
        far_side.meet(light, &mut incidence);
        for (packet, cosines) in incidence.cosines.iter().enumerate() {
            let Some(cosines) = cosines else { continue };
            let passing = facets[packet].transmit_diffusely(albedo[packet], cosines);
            fragments.add_light(packet, passing * incidence.intensities[packet]);
        }
    }

    let Some(environment) = &lighting.environment else { return };
    let mut irradiance = Values::new();
    let lobes = Lobes { specular: Specular::None, albedo, occlusion };
    far_side.surroundings(fragments, environment, &lobes, &mut irradiance, &mut Values::new());
    for (packet, point) in points.points.iter().enumerate() {
        let reflected = Albedos::get().scale_and_bias(point.facing(), facets[packet].roughness);
        let share = facets[packet].entering_from_environment(reflected);
        fragments.add_light(packet, albedo[packet] * irradiance[packet] * share);
    }
}
