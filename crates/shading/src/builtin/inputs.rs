//! A material's parameters at each fragment of a batch.

use rastrum_math::{Floats, Matrix, Packet, Real, Rgb, Simd, Staged, SurfaceVaryings, TangentBasis, Vec2};
use rastrum_texture::{Filter, Footprint, Sampler, SolidFootprint};

use super::MaterialFragments;
use crate::reflection::Values;
use crate::{ColorInput, FragmentShader, Fragments, ImageMap, Map, ScalarInput};

/// Samples maps into the batch's texel buffer, without repeating what the last map already did.
pub struct Inputs<'m> {
    filter: Option<Filter>,
    tangent_basis: Option<TangentBasis>,
    last: Option<&'m ImageMap>,
}

/// The patch of an image that each fragment of a packet covers.
#[inline(always)]
pub fn footprint<S: Simd, F: FragmentShader<Varyings = SurfaceVaryings>>(
    fragments: &Fragments<S, F>,
    packet: usize,
    image: &ImageMap,
) -> Footprint<Floats<S>> {
    let footprint = match image.uv_set {
        0 => fragments.footprint(packet, &|at| at.uv),
        _ => fragments.footprint(packet, &|at| at.second_uv),
    };
    let Some(transform) = image.transform else { return footprint };
    let affine = Matrix::from(transform);
    let linear = Matrix::from(transform.fixed_columns::<2>(0).into_owned());
    Footprint {
        uv: Vec2::from(affine.times(footprint.uv.to_array())),
        per_x: Vec2::from(linear.times(footprint.per_x.to_array())),
        per_y: Vec2::from(linear.times(footprint.per_y.to_array())),
    }
}

/// The same of a solid texture.
#[inline(always)]
pub fn solid_footprint<S: Simd>(
    fragments: &MaterialFragments<S>,
    packet: usize,
) -> SolidFootprint<Floats<S>> {
    let [here, right, below] = fragments.varyings_with_neighbors(packet);
    SolidFootprint { point: here.local, per_x: right.local - here.local, per_y: below.local - here.local }
}

impl<'m> Inputs<'m> {
    pub fn new(filter: Option<Filter>, tangent_basis: Option<TangentBasis>) -> Self {
        Self { filter, tangent_basis, last: None }
    }

    /// The basis of a normal map, if the mesh's tangents were generated for another.
    pub fn unmet_basis(&self, map: &Map) -> Option<TangentBasis> {
        let Map::Image(image) = map else { return None };
        let held = self.tangent_basis?;
        Some(TangentBasis::new(image.uv_set.min(1), image.transform.as_ref())).filter(|&basis| basis != held)
    }

    pub fn sampler(&self, image: &ImageMap) -> Sampler {
        Sampler { filter: self.filter.unwrap_or(image.sampler.filter), ..image.sampler }
    }

    /// Call this after using the batch's lookups for anything else.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Leaves the map's colours in the batch's texel buffer.
    pub fn sample<S: Simd>(&mut self, fragments: &mut MaterialFragments<S>, map: &'m Map) {
        S::vectorize(
            #[inline(always)]
            || match map {
                Map::Image(image) => self.sample_image(fragments, image),
                Map::Solid(solid) => {
                    let mut footprints = Staged::new();
                    for packet in fragments.packets() {
                        footprints.push(solid_footprint(fragments, packet).store());
                    }
                    let (lookups, texels) = fragments.lookups();
                    lookups.filter_solid(solid, &footprints, texels);
                    self.forget();
                }
            },
        );
    }

    #[inline(always)]
    fn sample_image<S: Simd>(&mut self, fragments: &mut MaterialFragments<S>, image: &'m ImageMap) {
        let placing = |map: &ImageMap| (map.texture.size(), map.sampler, map.uv_set, map.transform);
        let same_plan = self.last.replace(image).filter(|last| placing(last) == placing(image));
        if same_plan.is_none() {
            let mut footprints = Staged::<Footprint<Packet>>::new();
            for packet in fragments.packets() {
                footprints.push(footprint(fragments, packet, image).store());
            }
            fragments.lookups().0.plan(image.texture.size(), &self.sampler(image), &footprints);
        }
        if same_plan.is_none_or(|last| last.texture != image.texture) {
            let (lookups, texels) = fragments.lookups();
            lookups.fetch(&image.texture, texels);
        }
    }

    #[inline(always)]
    pub fn color<S: Simd>(
        &mut self,
        fragments: &mut MaterialFragments<S>,
        input: &'m ColorInput,
        values: &mut Values<Rgb<Floats<S>>>,
    ) {
        let Some(map) = &input.map else { return values.push(input.factor.broadcast()) };
        self.sample(fragments, map);
        for texel in fragments.lookups().1 {
            values.push(texel.load().rgb() * input.factor.broadcast());
        }
    }

    #[inline(always)]
    pub fn scalar<S: Simd>(
        &mut self,
        fragments: &mut MaterialFragments<S>,
        input: &'m ScalarInput,
        values: &mut Values<Floats<S>>,
    ) {
        let Some(map) = &input.map else { return values.push(input.factor.into()) };
        self.sample(fragments, map);
        for texel in fragments.lookups().1 {
            values.push(
                [&texel.r, &texel.g, &texel.b, &texel.a][input.channel as usize].load().max(0.0)
                    * input.factor,
            );
        }
    }

    /// The share of ambient light that arrives.
    #[inline(always)]
    pub fn occlusion<S: Simd>(
        &mut self,
        fragments: &mut MaterialFragments<S>,
        material: &'m crate::Material,
        values: &mut Values<Floats<S>>,
    ) {
        let lighting = fragments.lighting();
        let matters = lighting.environment.is_some() || lighting.ambient != Rgb::BLACK;
        let Some(occlusion) = material.occlusion.as_ref().filter(|_| matters) else {
            return values.push(1.0.into());
        };
        self.sample(fragments, &occlusion.map);
        for texel in fragments.lookups().1 {
            values.push((texel.r.load() - 1.0) * occlusion.scale + 1.0);
        }
    }
}
