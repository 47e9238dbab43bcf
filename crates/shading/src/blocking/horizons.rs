//! How high the surfaces that the camera sees rise round each other.

use rastrum_math::{Floats, Real, Rgb, Simd, Vec3, gather4};

use super::findings::{Findings, Mean};
use super::{Shade, Site, in_hollow};
use crate::Viewpoint;

/// Nothing is known of a blocker's colour. It is taken to be the site's own, this share of the way to white:
/// a dark site's neighbours are seldom as dark.
const PALENESS: f32 = 0.15;

/// Blockers lie deeper in the hollow than the site, by up to this many times its own depth.
const DEPTH: f32 = 1.3;

/// At most this share of their sky is blocked.
const DEEPEST: f32 = 0.95;

/// A fragment takes its shade from the pixels whose depths are within about this many widths of its own.
const DEPTH_TOLERANCE: f32 = 3.0;

/// The weight of having no shade, which counts where none of them is near.
const UNSHADED_WEIGHT: f32 = 1e-3;

/// What is blocked at each pixel of a [`HorizonView`](super::HorizonView).
#[derive(Debug)]
pub struct Horizons {
    pub(super) viewpoint: Viewpoint,
    /// For each pixel its distance, and the bits of its packed findings, with sines in place of angles.
    pub(super) texels: Vec<[f32; 2]>,
    /// From row to row. It leaves room for whole packets, and for a neighbour of the last pixel.
    pub(super) stride: usize,
    /// Of the environment.
    pub(super) mean: Rgb,
}

impl Horizons {
    /// The findings at a point: bilinear among the pixels that show its own surface.
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(&self, position: Vec3<Floats<S>>) -> Findings<Floats<S>> {
        let (pixel, distance) = self.viewpoint.locate(position);
        let last = self.viewpoint.size() - 1.0;
        let x = (pixel.x - 0.5).clamp(0.0, last.x);
        let y = (pixel.y - 0.5).clamp(0.0, last.y);
        // Each texel is two floats.
        let first = (y.to_int() * self.stride as i32 + x.to_int()) * 2;
        let strictness = (self.viewpoint.pixel_width(distance) * DEPTH_TOLERANCE).recip();

        let mut mean = Mean::new(UNSHADED_WEIGHT);
        for (row, down) in [(0, y.fract().complement()), (self.stride, y.fract())] {
            let [left_distance, left, right_distance, right] =
                gather4(self.texels[row..].as_flattened(), first);
            for (theirs, results, across) in
                [(left_distance, left, x.fract().complement()), (right_distance, right, x.fract())]
            {
                let gap = (theirs - distance) * strictness;
                let weight =
                    ((across * down + 0.01) / (gap.squared() + 1.0)).masked(theirs.abs().greater(0.0));
                mean.add(results.to_bits(), weight);
            }
        }
        mean.findings()
    }

    #[inline(always)]
    pub(super) fn shades<S: Simd>(&self, site: &Site<Floats<S>>) -> [Shade<Floats<S>>; 2] {
        let Findings { blocked: diffuse, returned, start, end } = site.findings;

        // The mirror direction rises as steeply as the view does. A rough lobe is cut off gradually.
        let rise = site.normal.dot(site.view).abs();
        let spread = site.roughness * 0.25 + 0.075;
        let low = (rise - spread).max(0.0);
        let high = rise + spread;
        let mirrored = ((end.min(high) - start.max(low)) / (high.min(1.0) - low)).saturate();
        let specular = mirrored.lerp(diffuse, site.roughness);

        let albedo = site.albedo.lerp(Rgb::WHITE.broadcast(), PALENESS.into());
        let sheltered = (diffuse + diffuse * diffuse.complement() * DEPTH).min(DEEPEST);
        let reflected = albedo * in_hollow(sheltered, albedo);
        let mean = self.mean.broadcast();
        // The blockers in the mirror direction get light between the site's own and the environment's mean.
        let mirror_image = reflected * (site.irradiance + mean) * (specular * 0.5);
        [
            Shade {
                open: site.irradiance,
                blocked: Rgb::splat(diffuse),
                returned: reflected * mean * returned,
            },
            Shade { open: site.radiance, blocked: Rgb::splat(specular), returned: mirror_image },
        ]
    }
}
