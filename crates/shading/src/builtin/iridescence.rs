//! A thin film over a batch.

use rastrum_math::{Floats, Real, Rgba, Simd};

use super::MaterialFragments;
use super::facets::metallic;
use super::inputs::Inputs;
use crate::Material;
use crate::iridescence::Film;
use crate::pbr::Microfacets;
use crate::reflection::{Points, Values};

/// Finds each packet's film, if the material has iridescence, and replaces the facets with those that
/// light from all round meets under it.
pub fn lay_films<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    base: &Values<Rgba<Floats<S>>>,
    points: &Points<S>,
    facets: &mut Values<Microfacets<Floats<S>>>,
    films: &mut Values<Film<Floats<S>>>,
) {
    let Some(iridescence) = &material.iridescence else { return };
    S::apart(
        #[inline(always)]
        || {
            let mut metal = Values::new();
            let mut weight = Values::new();
            metallic(material, fragments, inputs, &mut metal);
            inputs.scalar(fragments, &iridescence.weight, &mut weight);

            if let Some(map) = &iridescence.thickness_map {
                inputs.sample(fragments, map);
            }
            for (packet, (facets, point)) in facets.iter_mut().zip(&points.points).enumerate() {
                let mut thickness = Floats::from(iridescence.thickness);
                if iridescence.thickness_map.is_some() {
                    let share = fragments.lookups().1[packet].g.load();
                    thickness = Floats::from(iridescence.thinnest).lerp(thickness, share);
                }
                films.push(Film {
                    bare: *facets,
                    base: base[packet].rgb(),
                    metallic: metal[packet],
                    weight: weight[packet],
                    thickness,
                    ior: iridescence.ior.max(1.0),
                });
                *facets = films[packet].facets_facing(point.facing());
            }
        },
    );
}
