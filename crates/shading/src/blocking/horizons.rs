//! How high the surfaces that the camera sees rise round each other.

use rastrum_math::{Floats, Packet, Real, Rgb, Simd, Vec2, Vec3, gather_records};

use super::findings::{Findings, Mean};
use super::{Shade, Site, in_hollow};
use crate::Viewpoint;

/// Nothing is known of a blocker's colour. It is taken to be the site's own, this share of the way to the scene's mean.
/// Shares from a half to three quarters come about equally near to the sky maps, which do know it.
const FOREIGNNESS: f32 = 0.75;

/// A blocker is taken to stand on the site's surface like a wall, so that surface fills this share of its sky.
const SURFACE_SHARE: f32 = 0.5;

/// At most this share of a hollow's sky is blocked.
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

/// Where 16 points lie among those pixels.
#[derive(Clone, Copy)]
pub struct Spots<S: Simd> {
    /// The top left one of the four texels round each.
    first: Packet<i32>,
    /// How far it is on the way to the others.
    within: Vec2<Floats<S>>,
    distance: Floats<S>,
}

impl Horizons {
    #[inline(always)]
    pub(super) fn locate<S: Simd>(&self, position: Vec3<Floats<S>>) -> Spots<S> {
        let (pixel, distance) = self.viewpoint.locate(position);
        let last = self.viewpoint.size() - 1.0;
        let x = (pixel.x - 0.5).clamp(0.0, last.x);
        let y = (pixel.y - 0.5).clamp(0.0, last.y);
        let first = y.to_int() * self.stride as i32 + x.to_int();
        Spots { first: first.store(), within: Vec2::new(x.fract(), y.fract()), distance }
    }

    /// The findings at some points: bilinear among the pixels that show their own surfaces.
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(&self, spots: &Spots<S>) -> Mean<S> {
        let Spots { within: Vec2 { x, y }, distance, .. } = *spots;
        let strictness = (self.viewpoint.pixel_width(distance) * DEPTH_TOLERANCE).recip();

        let mut mean = Mean::new(UNSHADED_WEIGHT);
        for (row, down) in [(0, y.complement()), (self.stride, y)] {
            let [left_distance, left, right_distance, right] =
                gather_records::<S, 2>(self.texels[row..].as_flattened(), &spots.first);
            for (theirs, results, across) in
                [(left_distance, left, x.complement()), (right_distance, right, x)]
            {
                let gap = (theirs - distance) * strictness;
                let weight =
                    ((across * down + 0.01) / (gap.squared() + 1.0)).masked(theirs.abs().greater(0.0));
                mean.add(results.to_bits(), weight);
            }
        }
        mean
    }

    #[inline(always)]
    pub(super) fn shades<S: Simd>(&self, site: &Site<Floats<S>>) -> [Shade<Floats<S>>; 2] {
        let Findings { blocked, returned, mirrored } = site.findings;
        let albedo = match self.albedo {
            Some(of_scene) => site.albedo.lerp(of_scene.broadcast(), FOREIGNNESS.into()),
            None => site.albedo,
        };

        // Blockers are lit by the sky and by the site's surface, and lie in the same hollow.
        let from_sky = (self.mean * SURFACE_SHARE.complement()).broadcast();
        let from_surface = site.irradiance * albedo.scaled(SURFACE_SHARE);
        let reflected = albedo * in_hollow(blocked.min(DEEPEST), albedo);

        // The wider a specular lobe is, the more it is blocked as the diffuse one is.
        let alpha = site.roughness.squared();
        let lobe_blocked = mirrored.lerp(blocked, alpha);
        let lobe_returned = mirrored.lerp(returned, alpha);
        [
            Shade {
                open: site.irradiance,
                blocked: Rgb::splat(blocked),
                returned: (from_sky * returned + from_surface * covered_share(blocked, returned)) * reflected,
            },
            Shade {
                open: site.radiance,
                blocked: Rgb::splat(lobe_blocked),
                returned: (from_sky * lobe_returned
                    + from_surface * covered_share(lobe_blocked, lobe_returned))
                    * reflected,
            },
        ]
    }
}

/// A guess at the share of a lobe that blockers cover. Light from behind them raises `blocked` and lowers `returned`,
/// and light from in front does the opposite, so their mean errs less than either.
#[inline(always)]
fn covered_share<R: Real>(blocked: R, returned: R) -> R {
    ((blocked + returned) * 0.5).min(1.0)
}
