//! An environment as a few directional lights: many where it is bright, and some everywhere.

use std::f32::consts::{PI, TAU};

use rastrum_math::{Real, Rgb, Vec3};

use crate::prefilter::SkyLight;

/// The sky is halved this many times.
pub const HALVINGS: u32 = 7;

/// How far, in radians, lights that have the same patch are spread. It softens a sun's shadow enough to hide the maps' texels.
const SPREAD: f32 = 0.02;

impl SkyLight {
    /// Its solid angle and its flux count alike, if the sky's `mean` is its luminance.
    fn weight(&self, mean: f32) -> f32 {
        self.solid_angle + self.flux.luminance().max(0.0) / mean
    }

    fn part(self, share: f32) -> Self {
        Self { solid_angle: self.solid_angle * share, flux: self.flux * share, ..self }
    }
}

/// Cuts the sky into parts of equal weight, by Debevec's (2005) median cut.
pub fn divide_sky(patches: &[SkyLight]) -> Vec<SkyLight> {
    let mean = (patches.iter().map(|patch| patch.flux.luminance()).sum::<f32>() / (4.0 * PI)).max(1e-20);

    let halved =
        |parts: Vec<Vec<SkyLight>>, _| parts.into_iter().flat_map(|part| halve(part, mean)).collect();
    let parts = (0..HALVINGS).fold(vec![patches.to_vec()], halved);
    parts.iter().enumerate().map(|(number, part)| merge(part, number, mean)).collect()
}

/// Cuts across the axis along which the weight is spread most. The patch on the cut is shared.
fn halve(mut patches: Vec<SkyLight>, mean: f32) -> [Vec<SkyLight>; 2] {
    let total: f32 = patches.iter().map(|patch| patch.weight(mean)).sum();
    let center = weighted_sum(&patches, mean, |direction| direction) / total;
    let spread =
        weighted_sum(&patches, mean, |direction| (direction - center) * (direction - center)).to_array();
    let axis = (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or_default();
    patches.sort_by(|a, b| a.direction.to_array()[axis].total_cmp(&b.direction.to_array()[axis]));

    let mut missing = total / 2.0;
    let mut cut = 0;
    while cut + 1 < patches.len() && patches[cut].weight(mean) < missing {
        missing -= patches[cut].weight(mean);
        cut += 1;
    }
    let shared = patches[cut];
    let share = (missing / shared.weight(mean)).saturate();

    let mut upper = patches.split_off(cut);
    upper[0] = shared.part(share.complement());
    patches.push(shared.part(share));
    [patches, upper]
}

fn weighted_sum(patches: &[SkyLight], mean: f32, value: impl Fn(Vec3) -> Vec3) -> Vec3 {
    patches.iter().fold(Vec3::splat(0.0), |sum, patch| sum + value(patch.direction) * patch.weight(mean))
}

fn merge(patches: &[SkyLight], number: usize, mean: f32) -> SkyLight {
    let turns = |step: f32| Real::sin(Real::fract(number as f32 * step) * TAU);
    let scatter = Vec3::new(turns(0.819_173), turns(0.671_044), turns(0.549_7)) * SPREAD;
    SkyLight {
        direction: (weighted_sum(patches, mean, |direction| direction).normalize() + scatter).normalize(),
        solid_angle: patches.iter().map(|patch| patch.solid_angle).sum(),
        flux: patches.iter().fold(Rgb::BLACK, |sum, patch| sum + patch.flux),
    }
}
