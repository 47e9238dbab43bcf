//! The brightest texels of an environment.
//!
//! A sun or a lamp is so bright that the samples of a blur, which hit or miss it, leave blotches and boxes.
//! Such texels are taken out of the map, and summed exactly as directional lights.

use rastrum_math::{LANES, Packet, Real, Rgb, Rgba, Simd, Vec3};
use rastrum_texture::CubeMap;

use crate::prefilter::{CORE_REACH, core};

const MOST_TEXELS: usize = 4096;

/// How many times brighter than the mean a texel may be and still stay in the map.
const HEADROOM: f32 = 64.0;

pub struct Glare {
    /// The direction and the flux of what was taken from each texel.
    lights: Vec<(Vec3, Rgb)>,
    /// Their directions again, 16 at a time.
    directions: Vec<Vec3<Packet>>,
    /// The map without it, with mip levels.
    pub rest: CubeMap,
}

fn dimmed(color: Rgb, ceiling: f32) -> Rgb {
    color * (ceiling / color.peak().max(ceiling))
}

/// Lanes without a light get 0, which is near no unit vector.
fn directions_of(lights: &[(Vec3, Rgb)]) -> Vec3<Packet> {
    let along =
        |axis: usize| Packet::from_fn(|lane| lights.get(lane).map_or(0.0, |light| light.0.to_array()[axis]));
    Vec3::new(along(0), along(1), along(2))
}

impl Glare {
    /// There is none if no texel stands out. The rest is halved if that leaves it at least `side` texels across.
    pub fn split_off(cube: &CubeMap, mean: Rgb, side: u32) -> Option<Self> {
        let least = (mean.peak() * HEADROOM).max(f32::MIN_POSITIVE);
        let mut bright: Vec<_> = cube.texels_where(0, |color| color.rgb().peak() > least).collect();
        if bright.is_empty() {
            return None;
        }

        let mut peaks: Vec<_> = bright.iter().map(|(.., color)| color.rgb().peak()).collect();
        peaks.sort_by(|a, b| b.total_cmp(a));
        let ceiling = peaks.get(MOST_TEXELS).copied().unwrap_or(least);
        // They stay in the order of the map's rows, so that neighbours are skipped together.
        bright.retain(|(.., color)| color.rgb().peak() > ceiling);
        let excess = |&(direction, solid_angle, color): &(Vec3, f32, Rgba)| {
            (direction, (color.rgb() - dimmed(color.rgb(), ceiling)) * solid_angle)
        };
        let lights: Vec<_> = bright.iter().map(excess).collect();
        let dim = |color: Rgba| dimmed(color.rgb(), ceiling).with_alpha(1.0);
        let rest = if cube.side() >= 2 * side { cube.recolored_and_halved(dim) } else { cube.recolored(dim) };
        Some(Self {
            directions: lights.chunks(LANES).map(directions_of).collect(),
            lights,
            rest: rest.with_mipmaps(),
        })
    }

    /// Adds the lights, each weighted by the [`core`] round the normal.
    #[inline(always)]
    pub fn add<S: Simd>(&self, _: S, normals: &[Vec3<Packet>], colors: &mut [Rgba<Packet>]) {
        for (normals, color) in normals.iter().zip(colors) {
            // Most lights are too far from the packet's middle to reach any of its normals.
            let middle = normals.lane(LANES / 2);
            let spread = (0..LANES).map(|lane| normals.lane(lane).distance(middle)).fold(0.0, f32::max);
            let least_cosine = 1.0 - (spread + CORE_REACH).squared() / 2.0;

            let mut sum = color.load::<S>();
            for (directions, lights) in self.directions.iter().zip(self.lights.chunks(LANES)) {
                if !directions.load::<S>().dot(middle.broadcast()).greater(least_cosine).any() {
                    continue;
                }
                for (direction, flux) in lights {
                    let nl = normals.load::<S>().dot(direction.broadcast()).saturate();
                    sum += flux.with_alpha(0.0).broadcast() * core(nl);
                }
            }
            *color = sum.store();
        }
    }
}
