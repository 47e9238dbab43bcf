//! The integrals of image-based lighting that can be taken in advance.

use std::f32::consts::{PI, TAU};

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Vec3, dispatch};
use rastrum_texture::{CubeMap, Lookups, TextureError};
use rayon::prelude::*;

use crate::glare::Glare;
use crate::pbr;

/// The last level of a specular cube, which has roughness 1.
pub const ROUGHEST_LEVEL: usize = 6;

/// How much work goes into an environment.
pub struct Plan {
    /// The side, and the samples per texel, of each specular level after the first.
    specular: [(u32, usize); ROUGHEST_LEVEL],
    /// The side of the diffuse cube, and of the cube that is summed for it.
    diffuse: (u32, u32),
    /// Whether the brightest texels are summed apart from the rest.
    glares: bool,
    /// Whether threads share the work.
    is_parallel: bool,
}

/// For photographs, which may have a sun in them.
pub const FINE: Plan = Plan {
    specular: [(128, 24), (64, 64), (32, 192), (16, 512), (16, 512), (16, 512)],
    diffuse: (16, 32),
    glares: true,
    is_parallel: true,
};

/// For the studio, which is smooth.
pub const QUICK: Plan = Plan {
    specular: [(32, 6), (16, 20), (8, 48), (8, 48), (4, 64), (4, 64)],
    diffuse: (8, 8),
    glares: false,
    // It is made under a lock. A thread that waited for help might take up a job that wants the same lock.
    is_parallel: false,
};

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
pub fn diffuse(sharp: &CubeMap, plan: &Plan) -> Result<CubeMap, TextureError> {
    #[inline(always)]
    fn convolve<S: Simd>(
        _: S,
        source: &[(Vec3, f32, Rgba)],
        normals: &[Vec3<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        for (normal, color) in normals.iter().zip(colors) {
            let mut sum = Rgba::splat(Floats::<S>::from(0.0));
            for (direction, solid_angle, radiance) in source {
                let weight = normal.load::<S>().dot(direction.scaled(*solid_angle).broadcast()).max(0.0);
                sum += radiance.rgb().with_alpha(1.0).broadcast() * weight;
            }
            *color = (sum / sum.a).store();
        }
    }
    let source: Vec<_> = sharp.texels((sharp.side() / plan.diffuse.1).max(1).ilog2() as usize).collect();
    CubeMap::from_directions(plan.diffuse.0, |normals, colors| {
        dispatch!(SimdLevel::best(), simd => convolve(simd, &source, normals, colors));
    })
}

/// The GGX-weighted mean radiance around each direction, seen face on, for each roughness.
pub fn specular(sharp: &CubeMap, mean: Rgb, plan: &Plan) -> Result<CubeMap, TextureError> {
    let glare = if plan.glares { Glare::split_off(sharp, mean) } else { None };
    let blur = |(index, &(side, count)): (usize, &(u32, usize))| {
        let roughness = (index + 1) as f32 / ROUGHEST_LEVEL as f32;
        blurred(sharp, glare.as_ref(), roughness.squared(), side, count)
    };

    let levels: Result<Vec<_>, _> = match plan.is_parallel {
        true => plan.specular.par_iter().with_max_len(1).enumerate().map(blur).collect(),
        false => plan.specular.iter().enumerate().map(blur).collect(),
    };
    Ok(levels?.into_iter().fold(sharp.first_level(), CubeMap::followed_by))
}

/// One level of a specular cube, with `count` samples for each texel.
fn blurred(
    sharp: &CubeMap,
    glare: Option<&Glare>,
    alpha: f32,
    side: u32,
    count: usize,
) -> Result<CubeMap, TextureError> {
    let sharp = glare.map_or(sharp, |glare| &glare.rest);
    let texel_angle = 4.0 * PI / (6 * sharp.side() * sharp.side()) as f32;
    let sample = |index| {
        let half = half_vector(index, count, alpha);
        // Each sample reads a mip level as wide as its share of the lobe (Křivánek and Colbert, 2008).
        let solid_angle = 4.0 / (count as f32 * pbr::ggx(half.z, alpha));
        (Vec3::new(0.0, 0.0, 1.0).reflect(half), 0.5 * Real::log2(solid_angle / texel_angle))
    };
    let samples: Vec<(Vec3, f32)> = (0..count).map(sample).filter(|(light, _)| light.z > 0.0).collect();
    // The samples have the density D / 4.
    let lobe_integral = samples.iter().map(|(light, _)| light.z).sum::<f32>() * 4.0 / count as f32;

    let mut lookups = Lookups::new(SimdLevel::best());
    CubeMap::from_directions(side.min(sharp.side()), |normals, colors| {
        dispatch!(SimdLevel::best(), simd => sum_lobe(simd, sharp, &samples, &mut lookups, normals, colors));
        if let Some(glare) = glare {
            dispatch!(SimdLevel::best(), simd => glare.add(simd, alpha, lobe_integral, normals, colors));
        }
    })
}

#[inline(always)]
fn sum_lobe<S: Simd>(
    _: S,
    sharp: &CubeMap,
    samples: &[(Vec3, f32)],
    lookups: &mut Lookups,
    normals: &[Vec3<Packet>],
    colors: &mut [Rgba<Packet>],
) {
    let levels: Vec<Packet> = samples.iter().map(|(_, level)| Packet::splat(level.round())).collect();
    let mut directions = Vec::with_capacity(samples.len());
    let mut texels = vec![Rgba::default(); samples.len()];
    let total: f32 = samples.iter().map(|(light, _)| light.z).sum();
    for (normal, color) in normals.iter().zip(colors) {
        let normal = normal.load::<S>();
        let tangent = Vec3::new(-normal.z, 0.0.into(), normal.x + 1e-12).normalize();
        let bitangent = normal.cross(tangent);
        directions.clear();
        for (light, _) in samples {
            directions
                .push((tangent.scaled(light.x) + bitangent.scaled(light.y) + normal.scaled(light.z)).store());
        }
        lookups.sample_cube(sharp, &directions, &levels, &mut texels);
        let mut sum = Rgba::splat(Floats::<S>::from(0.0));
        for (texel, (light, _)) in texels.iter().zip(samples) {
            sum += texel.load().scaled(light.z / total);
        }
        *color = sum.store();
    }
}
