//! The integrals of image-based lighting that can be taken in advance.

use std::f32::consts::{PI, TAU};

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Vec3, dispatch};
use rastrum_texture::{CubeMap, Lookups, TextureError};

use crate::glare::Glare;
use crate::pbr;

/// The last level of a specular cube, which has roughness 1.
pub const ROUGHEST_LEVEL: usize = 6;

/// The share of the second level's lobe that is taken from the third level.
const TAIL: f32 = 0.13;

/// How much work goes into an environment.
pub struct Plan {
    /// The side of each specular level after the first.
    sides: [u32; ROUGHEST_LEVEL],
    /// The samples for each texel of the first of those. The others are sums over the whole sky.
    samples: usize,
    /// The side of the diffuse cube. A lamp's terminator is a sharp bend in it. If the side is odd, floors and
    /// walls along the axes have a texel of their own.
    diffuse_side: u32,
    /// The side of the cube whose texels are summed where nothing is bright.
    coarse_side: u32,
    /// A texel with more than this share of all light is cut into four.
    largest_share: f32,
    /// Whether the brightest texels are summed apart from the rest.
    glares: bool,
    /// Whether threads share the work.
    is_parallel: bool,
}

impl Plan {
    /// A cube whose texels are coloured from their directions, by functions that `new_radiance` makes.
    fn cube<R: FnMut(&[Vec3<Packet>], &mut [Rgba<Packet>])>(
        &self,
        side: u32,
        new_radiance: impl Fn() -> R + Sync,
    ) -> Result<CubeMap, TextureError> {
        match self.is_parallel {
            true => CubeMap::from_directions_in_parallel(side, new_radiance),
            false => CubeMap::from_directions(side, new_radiance()),
        }
    }
}

/// For photographs, which may have a sun in them.
pub const FINE: Plan = Plan {
    sides: [128, 48, 32, 16, 16, 16],
    samples: 24,
    diffuse_side: 31,
    coarse_side: 16,
    largest_share: 1.0 / 256.0,
    glares: true,
    is_parallel: true,
};

/// For the studio, which is smooth.
pub const QUICK: Plan = Plan {
    sides: [32, 16, 8, 8, 4, 4],
    samples: 6,
    diffuse_side: 8,
    coarse_side: 8,
    largest_share: 1.0 / 128.0,
    glares: false,
    // It is made under a lock. A thread that waited for help might take up a job that wants the same lock.
    is_parallel: false,
};

/// A part of the sky.
#[derive(Clone, Copy, Debug)]
pub struct SkyLight {
    /// The unit vector towards it.
    pub direction: Vec3,
    pub solid_angle: f32,
    /// Its radiance times that.
    pub flux: Rgb,
}

/// The sky in parts that are small where it is bright, so that a lamp keeps its shape and its place.
pub fn patches(sharp: &CubeMap, mean: Rgb, plan: &Plan) -> Vec<SkyLight> {
    let most = 4.0 * PI * mean.luminance() * plan.largest_share;
    let texels = sharp
        .cut(plan.coarse_side, |solid_angle, color| color.rgb().luminance() * solid_angle > most.max(0.0));
    let light = |(direction, solid_angle, color): (Vec3, f32, Rgba)| SkyLight {
        direction,
        solid_angle,
        flux: color.rgb() * solid_angle,
    };
    texels.into_iter().map(light).collect()
}

/// How much light from an angle off the normal counts in GGX's lobe, seen face on: `D · V · n·l`.
#[inline(always)]
pub fn lobe<R: Real>(nl: R, alpha: f32) -> R {
    pbr::ggx((nl * 0.5 + 0.5).sqrt(), alpha.into()) * pbr::smith_visibility(nl, 1.0.into(), alpha.into()) * nl
}

fn alpha_of(level: usize) -> f32 {
    (level as f32 / ROUGHEST_LEVEL as f32).squared()
}

/// The level of a specular cube that suits a roughness. Below the second, that one counts as α does, or
/// a lamp in a near mirror would have its halo.
#[inline(always)]
pub fn level_of<R: Real>(roughness: R) -> R {
    let level = roughness * ROUGHEST_LEVEL as f32;
    level.min(level.squared())
}

/// One of `count` half vectors around +Z, evenly spread over the GGX distribution.
#[inline(always)]
pub fn half_vector<R: Real>(index: usize, count: usize, alpha: R) -> Vec3<R> {
    let share = (index as f32 + 0.5) / count as f32;
    let angle = (index as f32 * 0.618_034).fract() * TAU;
    let cosine_squared = R::from(1.0 - share) / ((alpha.squared() - 1.0) * share + 1.0);
    let sine = cosine_squared.complement().max(0.0).sqrt();
    Vec3::new(sine * Real::cos(angle), sine * Real::sin(angle), cosine_squared.sqrt())
}

/// The cosine-weighted mean radiance around each normal.
pub fn diffuse(patches: &[SkyLight], plan: &Plan) -> Result<CubeMap, TextureError> {
    summed(patches, None, plan.diffuse_side, plan)
}

/// The GGX-weighted mean radiance around each direction, seen face on, for each roughness.
pub fn specular(
    sharp: CubeMap,
    patches: &[SkyLight],
    mean: Rgb,
    plan: &Plan,
) -> Result<CubeMap, TextureError> {
    let sum = |level: usize| summed(patches, Some(alpha_of(level)), plan.sides[level - 1], plan);
    let split = || if plan.glares { Glare::split_off(&sharp, mean, plan.sides[0]) } else { None };
    let sum_all = || (2..=ROUGHEST_LEVEL).map(sum).collect::<Result<Vec<_>, _>>();
    let (glare, rough) = if plan.is_parallel { rayon::join(split, sum_all) } else { (split(), sum_all()) };
    let rough = rough?;
    let glossy = sampled(&sharp, glare.as_ref(), &rough[0], plan)?;
    Ok(rough.into_iter().fold(sharp.into_first_level().followed_by(glossy), CubeMap::followed_by))
}

/// The mean of all patches, weighted by GGX's [`lobe`] if there is an α, or else by the cosine.
fn summed(patches: &[SkyLight], alpha: Option<f32>, side: u32, plan: &Plan) -> Result<CubeMap, TextureError> {
    #[inline(always)]
    fn sum<S: Simd>(
        _: S,
        patches: &[SkyLight],
        alpha: Option<f32>,
        normals: &[Vec3<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        // Seen at a slant, a lobe reaches more than a right angle from its middle. The roughest stays on the normal.
        let overhang = alpha.map_or(0.0, |alpha| alpha.complement() * 0.4);
        for (normal, color) in normals.iter().zip(colors) {
            let mut sum = Rgba::splat(Floats::<S>::from(0.0));
            for SkyLight { direction, solid_angle, flux } in patches {
                let nl = rounded_off(normal.load::<S>().dot(direction.broadcast()), overhang);
                if nl.greater(0.0).any() {
                    let weight = if let Some(alpha) = alpha { lobe(nl, alpha) } else { nl };
                    sum += flux.with_alpha(*solid_angle).broadcast() * weight;
                }
            }
            *color = (sum / sum.a).store();
        }
    }
    let radiance = |normals: &[_], colors: &mut [_]| {
        dispatch!(SimdLevel::best(), simd => sum(simd, patches, alpha, normals, colors));
    };
    plan.cube(side, || radiance)
}

/// `max(x, 0)`, with its corner rounded from `−width` to `width`.
#[inline(always)]
fn rounded_off<R: Real>(x: R, width: f32) -> R {
    let within = (-x.abs() + width).max(0.0);
    x.max(0.0) + within.squared() * (0.25 / width.max(1e-6))
}

/// The second level of a specular cube, whose lobe is too narrow for patches.
///
/// Samples far out in a lobe are sparse, and would show a lamp as boxes. But there all lobes fall off
/// alike. So the `next` level gives the tail, and the samples only the core.
fn sampled(
    sharp: &CubeMap,
    glare: Option<&Glare>,
    next: &CubeMap,
    plan: &Plan,
) -> Result<CubeMap, TextureError> {
    let alpha = alpha_of(1);
    let spread_over = (plan.samples as f32 / TAIL.complement()) as usize;
    let sharp = glare.map_or(sharp, |glare| &glare.rest);
    let texel_angle = 4.0 * PI / (6 * sharp.side() * sharp.side()) as f32;
    let sample = |index| {
        let half = half_vector(index, spread_over, alpha);
        let direction = Vec3::new(0.0, 0.0, 1.0).reflect(half);
        // Each sample reads a mip level a little wider than its share of the lobe, so that they overlap (Křivánek and Colbert, 2008).
        let solid_angle = 4.0 / (spread_over as f32 * pbr::ggx(half.z, alpha));
        let level = 0.5 * Real::log2(solid_angle / texel_angle) + 0.75;
        Sample { direction, level, weight: core(direction.z) / lobe(direction.z, alpha) }
    };
    let mut samples: Vec<_> = (0..plan.samples).map(sample).filter(|sample| sample.weight > 0.0).collect();
    let total: f32 = samples.iter().map(|sample| sample.weight).sum();
    samples.iter_mut().for_each(|sample| sample.weight *= TAIL.complement() / total);

    let samples = &samples[..];
    plan.cube(plan.sides[0].min(sharp.side()), || {
        let mut lookups = Lookups::new(SimdLevel::best());
        move |normals: &[_], colors: &mut [_]| {
            lookups.sample_cube(next, normals, &[], colors);
            dispatch!(SimdLevel::best(), simd => add_samples(simd, sharp, samples, &mut lookups, normals, colors));
            if let Some(glare) = glare {
                dispatch!(SimdLevel::best(), simd => glare.add(simd, normals, colors));
            }
        }
    })
}

/// Further than this from a normal, the [`core`] is 0.
pub const CORE_REACH: f32 = 0.34;

/// The second level's lobe without its tail. Whole, it sums to 1.
#[inline(always)]
pub fn core<R: Real>(nl: R) -> R {
    (lobe(nl, alpha_of(1)) - lobe(nl, alpha_of(2)) * TAIL).max(0.0)
}

/// Round +Z.
struct Sample {
    direction: Vec3,
    level: f32,
    weight: f32,
}

/// Keeps the share [`TAIL`] of the colours, and adds the samples.
#[inline(always)]
fn add_samples<S: Simd>(
    _: S,
    sharp: &CubeMap,
    samples: &[Sample],
    lookups: &mut Lookups,
    normals: &[Vec3<Packet>],
    colors: &mut [Rgba<Packet>],
) {
    let levels: Vec<Packet> = samples.iter().map(|sample| Packet::splat(sample.level.round())).collect();
    let mut directions = Vec::with_capacity(samples.len());
    let mut texels = vec![Rgba::default(); samples.len()];
    for (normal, color) in normals.iter().zip(colors) {
        let normal = normal.load::<S>();
        let tangent = Vec3::new(-normal.z, 0.0.into(), normal.x + 1e-12).normalize();
        let bitangent = normal.cross(tangent);
        directions.clear();
        for &Sample { direction: Vec3 { x, y, z }, .. } in samples {
            directions.push((tangent * x + bitangent * y + normal * z).store());
        }

        lookups.sample_cube(sharp, &directions, &levels, &mut texels);
        let mut sum = color.load::<S>() * TAIL;
        for (texel, sample) in texels.iter().zip(samples) {
            sum += texel.load() * sample.weight;
        }
        *color = sum.store();
    }
}
