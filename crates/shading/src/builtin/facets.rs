//! A material's microfacets over a batch, in either workflow.

use rastrum_math::{Floats, Real, Rgba, Simd};

use super::MaterialFragments;
use super::inputs::Inputs;
use crate::Material;
use crate::pbr::{Microfacets, f0_of_ior};
use crate::reflection::Values;

/// Finds each packet's facets.
#[inline(always)]
pub fn microfacets<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    base: &Values<Rgba<Floats<S>>>,
    facets: &mut Values<Microfacets<Floats<S>>>,
) {
    let mut roughness = Values::new();
    let mut tint = Values::new();
    if let Some(glossiness) = &material.glossiness {
        inputs.scalar(fragments, glossiness, &mut roughness);
        inputs.color(fragments, &material.specular, &mut tint);
        for packet in fragments.packets() {
            facets.push(Microfacets::specular_glossiness(
                base[packet].rgb(),
                tint[packet],
                roughness[packet].min(1.0),
            ));
        }
        return;
    }
    let mut metallic = Values::new();
    let mut weight = Values::new();
    inputs.scalar(fragments, &material.roughness, &mut roughness);
    inputs.scalar(fragments, &material.metallic, &mut metallic);
    inputs.scalar(fragments, &material.specular_weight, &mut weight);
    inputs.color(fragments, &material.specular_tint, &mut tint);
    for tint in tint.iter_mut() {
        *tint = tint.scaled(f0_of_ior(material.ior)).clamp(0.0, 1.0);
    }
    for packet in fragments.packets() {
        let metallic = metallic[packet].min(1.0);
        let roughness = roughness[packet].min(1.0);
        facets.push(Microfacets::with_dielectric(
            base[packet].rgb(),
            metallic,
            roughness,
            tint[packet],
            weight[packet],
        ));
    }
}

/// The share of the facets that is metal. The specular-glossiness workflow knows of none.
#[inline(always)]
pub fn metallic<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    shares: &mut Values<Floats<S>>,
) {
    if material.glossiness.is_some() {
        return shares.push(0.0.into());
    }
    inputs.scalar(fragments, &material.metallic, shares);
    for share in shares.iter_mut() {
        *share = share.min(1.0);
    }
}
