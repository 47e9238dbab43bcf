//! Stretched reflections over a batch.

use rastrum_math::{Floats, Real, Rgb, Simd, Vec2, trace};

use super::MaterialFragments;
use super::inputs::Inputs;
use super::normals::tangent;
use crate::anisotropy::{SLICES, StretchedLobe};
use crate::pbr::Microfacets;
use crate::reflection::{Points, Values};
use crate::{Environment, Fragments, Material};

/// Finds each packet's lobe, if the material has anisotropy, and gives the facets its mean roughness.
#[inline(always)]
pub fn stretch<'m, S: Simd>(
    material: &'m Material,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    points: &Points<S>,
    facets: &mut Values<Microfacets<Floats<S>>>,
    lobes: &mut Values<StretchedLobe<Floats<S>>>,
) {
    let Some(anisotropy) = &material.anisotropy else { return };
    // The directions lie in the normal map's tangent space, if there is one.
    let placed_by = material.normal.as_ref().map(|normal| &normal.map).or(anisotropy.map.as_ref());
    let unmet = placed_by.and_then(|map| inputs.unmet_basis(map));
    let cos = Real::cos(anisotropy.rotation);
    let sin = Real::sin(anisotropy.rotation);

    if let Some(map) = &anisotropy.map {
        inputs.sample(fragments, map);
    }
    for (packet, (facets, point)) in facets.iter_mut().zip(&points.points).enumerate() {
        let texel: Rgb<Floats<S>> = match anisotropy.map {
            Some(_) => fragments.lookups().1[packet].load().rgb(),
            None => Rgb::new(1.0, 0.5, 1.0).broadcast(),
        };
        let unturned = Vec2::new(texel.r, texel.g) * 2.0 - 1.0;
        let direction = Vec2::new(unturned.x * cos - unturned.y * sin, unturned.x * sin + unturned.y * cos);

        let tangent = tangent(fragments, packet, unmet, point.normal);
        let strength = texel.b * anisotropy.strength;
        let lobe = StretchedLobe::new(point.normal, tangent, direction, facets.roughness, strength);
        facets.roughness = lobe.mean_roughness();
        lobes.push(lobe);
    }
}

/// The environment's light in each lobe: the weighted mean of that in its slices.
#[inline(always)]
pub fn radiance<S: Simd>(
    fragments: &mut Fragments<S>,
    environment: &Environment,
    points: &Points<S>,
    lobes: &Values<StretchedLobe<Floats<S>>>,
    mean: &mut Values<Rgb<Floats<S>>>,
) {
    let mut leaning = points.clone();
    let mut total_weights = Values::new();
    for _ in fragments.packets() {
        mean.push(Rgb::BLACK.broadcast());
        total_weights.push(Floats::from(0.0));
    }

    for index in 0..SLICES {
        trace::turn::<S>();
        let mut roughness = Values::new();
        let mut weights = Values::new();
        for (packet, point) in leaning.points.iter_mut().enumerate() {
            let slice = lobes[packet].slice(index, point.view());
            point.normal = slice.normal;
            roughness.push(slice.roughness);
            weights.push(slice.weight);
        }

        let mut light = Values::new();
        leaning.open_radiance(fragments, environment, &roughness, &mut light);
        for (packet, (mean, total)) in mean.iter_mut().zip(total_weights.iter_mut()).enumerate() {
            *total += weights[packet];
            *mean = mean.lerp(light[packet], weights[packet] / *total);
        }
    }
    trace::turn::<S>();
}
