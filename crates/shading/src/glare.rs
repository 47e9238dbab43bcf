//! The brightest texels of an environment.
//!
//! A sun is so small and so bright that the samples of a blur hit or miss it, which leaves blotches.
//! Such texels are taken out of the map, and summed exactly as directional lights.

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, Vec3};
use rastrum_texture::CubeMap;

const MOST_TEXELS: usize = 64;

/// How many times brighter than the mean a texel may be and still stay in the map.
const HEADROOM: f32 = 64.0;

pub struct Glare {
    /// The direction and the flux of what was taken from each texel.
    lights: Vec<(Vec3, Rgb)>,
    /// The map without it.
    pub rest: CubeMap,
}

fn dimmed(color: Rgb, ceiling: f32) -> Rgb {
    color * (ceiling / color.peak().max(ceiling))
}

impl Glare {
    /// There is none if no texel stands out.
    pub fn split_off(cube: &CubeMap, mean: Rgb) -> Option<Self> {
        let least = (mean.peak() * HEADROOM).max(f32::MIN_POSITIVE);
        let mut bright: Vec<_> = cube.texels_where(0, |color| color.rgb().peak() > least).collect();
        if bright.is_empty() {
            return None;
        }

        bright.sort_by(|(.., a), (.., b)| b.rgb().peak().total_cmp(&a.rgb().peak()));
        let ceiling = bright.get(MOST_TEXELS).map_or(least, |(.., color)| color.rgb().peak());
        let excess = |&(direction, solid_angle, color): &(Vec3, f32, Rgba)| {
            (direction, (color.rgb() - dimmed(color.rgb(), ceiling)) * solid_angle)
        };
        Some(Self {
            lights: bright.iter().take(MOST_TEXELS).map(excess).collect(),
            rest: cube.recolored(|color| dimmed(color.rgb(), ceiling).with_alpha(1.0)).with_mipmaps(),
        })
    }

    /// Adds the lights, each weighted by a `lobe` of its cosine to the normal.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        _: S,
        lobe: impl Fn(Floats<S>) -> Floats<S>,
        normals: &[Vec3<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        for (normal, color) in normals.iter().zip(colors) {
            let mut sum = color.load::<S>();
            for (direction, flux) in &self.lights {
                let nl = normal.load::<S>().dot(direction.broadcast()).saturate();
                // Further out, too little is left of the lobe for even a sun to show.
                if nl.greater(0.5).any() {
                    sum += flux.with_alpha(0.0).broadcast() * lobe(nl).masked(nl.greater(0.5));
                }
            }
            *color = sum.store();
        }
    }
}
