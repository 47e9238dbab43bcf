//! How high the surfaces that the camera sees rise round each other.

use rastrum_math::{Floats, Real, Rgb, Simd, Vec3, gather4};

use super::findings::{Findings, Mean};
use super::{Shade, Site, in_hollow};
use crate::Viewpoint;

/// Nothing is known of a blocker's colour. It is taken to be the site's own, this share of the way to the scene's mean.
const FOREIGNNESS: f32 = 0.5;

/// Blockers often lie in the same shadows as the site. This share of their light is taken to be the site's own.
const SHARED_LIGHT: f32 = 0.25;

/// At most this share of a blocker's sky is blocked.
const DEEPEST: f32 = 0.95;

/// A fragment takes its shade from the pixels whose depths are within about this many widths of its own.
const DEPTH_TOLERANCE: f32 = 3.0;

/// The weight of having no shade, which counts where none of them is near.
const UNSHADED_WEIGHT: f32 = 1e-3;

/// What is blocked at each pixel of a [`HorizonView`](super::HorizonView).
#[derive(Debug)]
pub struct Horizons {
    pub(super) viewpoint: Viewpoint,
    /// For each pixel its distance, and the bits of its packed findings.
    pub(super) texels: Vec<[f32; 2]>,
    /// From row to row. It leaves room for whole packets, and for a neighbour of the last pixel.
    pub(super) stride: usize,
    /// Of the environment.
    pub(super) mean: Rgb,
    /// The scene's mean.
    pub(super) albedo: Option<Rgb>,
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
        let Findings { blocked, returned } = site.findings;

        // Blockers lie deeper in the hollow than the site, so as much again of their sky is blocked.
        let sheltered = blocked.lerp(1.0, blocked).min(DEEPEST);
        let albedo = match self.albedo {
            Some(of_scene) => site.albedo.lerp(of_scene.broadcast(), FOREIGNNESS.into()),
            None => site.albedo,
        };
        let lit = (self.mean.broadcast() * returned).lerp(site.irradiance * blocked, SHARED_LIGHT.into());
        let bounce = lit * albedo * in_hollow(sheltered, albedo);

        // Blockers rise from the horizon, so a mirror direction is the likelier to meet one the lower it lies.
        // In a deep hollow, or for a rough lobe, the direction matters no more.
        let lowness = site.normal.dot(site.view).abs().complement();
        let specular = (lowness * 2.0).lerp(1.0, blocked).lerp(1.0, site.roughness);
        [
            Shade { open: site.irradiance, blocked: Rgb::splat(blocked), returned: bounce },
            Shade {
                open: site.radiance,
                blocked: Rgb::splat(blocked * specular),
                returned: bounce * specular,
            },
        ]
    }
}
