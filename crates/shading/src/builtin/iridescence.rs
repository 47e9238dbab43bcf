//! A thin film over a batch.

use rastrum_math::{Floats, Real, Rgba, Simd};

use super::MaterialFragments;
use super::facets::{metallic, microfacets};
use super::inputs::Inputs;
use crate::Material;
use crate::iridescence::Film;
use crate::reflection::Values;

/// Finds each packet's film, if the material has iridescence.
pub fn films<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    base: &Values<Rgba<Floats<S>>>,
    films: &mut Values<Film<Floats<S>>>,
) {
    let Some(iridescence) = &material.iridescence else { return };
    S::apart(
        #[inline(always)]
        || {
            let mut bare = Values::new();
            let mut metal = Values::new();
            let mut weight = Values::new();
            microfacets(material, fragments, inputs, base, &mut bare);
            metallic(material, fragments, inputs, &mut metal);
            inputs.scalar(fragments, &iridescence.weight, &mut weight);

            if let Some(map) = &iridescence.thickness_map {
                inputs.sample(fragments, map);
            }
            for packet in fragments.packets() {
                let mut thickness = Floats::from(iridescence.thickness);
                if iridescence.thickness_map.is_some() {
                    let share = fragments.lookups().1[packet].g.load();
                    thickness = Floats::from(iridescence.thinnest).lerp(thickness, share);
                }
                films.push(Film {
                    bare: bare[packet],
                    base: base[packet].rgb(),
                    metallic: metal[packet],
                    weight: weight[packet],
                    thickness,
                    ior: iridescence.ior.max(1.0),
                });
            }
        },
    );
}
