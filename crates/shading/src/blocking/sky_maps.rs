//! A small shadow map from each part of the sky, which also holds the colour of what it sees.

use std::f32::consts::{PI, TAU};

use rastrum_math::nalgebra::{Isometry3, Vector3};
use rastrum_math::{Floats, Real, Rgb, Rgba, Simd, Vec3, trace};

use super::relief::{Pictures, Relief};
use super::{Shade, Site, SkyView, in_hollow};
use crate::Cosines;
use crate::pbr::{ggx, smith_visibility};
use crate::prefilter::SkyLight;

/// How many texels a point is lifted off its surface. A lookup strays by at most √½ to the side.
const LIFT: f32 = 0.8;

/// The brightest light that a map keeps, as a multiple of the environment's mean.
const BRIGHTEST: f32 = 8.0;

/// The α of the narrowest lobe that the maps can sample, seen face on. At a slant a lobe covers fewer of them.
const NARROWEST_LOBE: f32 = 0.16;

/// A far narrower one takes the maps within about this many radians of its mirror direction, and so always has several.
const MIRROR_REACH: f32 = 0.65;

/// From this multiple of that α on, GGX takes over.
const TAILED_FROM: f32 = 0.25;

/// Between these multiples of that α, a sum over the maps becomes truer than a prefiltered lobe, which is round.
const SUMMED_FROM: [f32; 2] = [0.5, 1.2];

/// The texels of a map that makes up this share of a lobe would show, so it is filtered.
const FILTERED_FROM: f32 = 0.04;

/// The scene from one part of the sky.
#[derive(Debug)]
pub struct SkyMap {
    /// With its direction along the world's axes.
    light: SkyLight,
    /// What stops light, with the light that it sends back.
    solids: Relief,
    /// The glass, with the share of light that passes it all.
    glass: Option<Relief>,
}

impl SkyMap {
    /// From one of the view's [poses](SkyView::poses): the solids in its [lighting](SkyView::lighting), and
    /// any glass with no light on it, before white.
    ///
    /// # Panics
    /// If the pictures are not of the view's size.
    pub fn new(
        view: &SkyView,
        number: usize,
        pose: &Isometry3<f64>,
        solids: Pictures,
        glass: Option<Pictures>,
    ) -> Self {
        let direction = Vec3::from((pose.rotation * Vector3::z()).cast::<f32>());
        // Each map rounds its colours another way, so that the errors cancel.
        let dither = Real::fract(number as f32 * 0.618_034);
        Self {
            light: SkyLight { direction, ..view.lights()[number] },
            solids: Relief::new(view, pose, solids, brightest(view), dither),
            glass: glass.map(|glass| Relief::new(view, pose, glass, 1.0, dither)),
        }
    }
}

fn brightest(view: &SkyView) -> f32 {
    (view.environment.mean().peak() * BRIGHTEST).max(1e-20)
}

/// What stands in for a lobe that is too narrow, from the cosines to its mirror direction and to the normal. It sums
/// to about 1. A widened GGX would not do: its long tail shows the sky in the middle of a blocker's mirror image.
#[inline(always)]
fn mirror_lobe<R: Real>(to_mirrored: R, to_normal: R) -> R {
    let area = PI * MIRROR_REACH * MIRROR_REACH;
    // A cap of the unit sphere has the area 2π (1 − cos θ).
    let inside = (to_mirrored.complement() * (TAU / area)).complement().max(0.0);
    inside.squared() * (3.0 / area) * (to_normal * 5.0).min(1.0)
}

/// A map from each part of the sky.
#[derive(Debug)]
pub struct SkyMaps {
    view: SkyView,
    maps: Vec<SkyMap>,
}

/// A lobe's sums over the parts of the sky. Their ratios scale the environment's prefiltered light, so
/// the fewness of the parts shows only in shadows (Heitz, Hill and McGuire, 2018).
#[derive(Clone, Copy)]
struct Sums<R> {
    flux: Rgb<R>,
    blocked_flux: Rgb<R>,
    angle: R,
    blocked_angle: R,
    returned: Rgb<R>,
}

impl<R: Real> Sums<R> {
    #[inline(always)]
    fn zero() -> Self {
        let black = Rgb::BLACK.broadcast();
        let flux = Rgb::splat(1e-30).broadcast();
        Self { flux, blocked_flux: black, angle: 1e-30.into(), blocked_angle: 0.0.into(), returned: black }
    }

    #[inline(always)]
    fn add(&mut self, flux: Rgb<R>, angle: R) {
        self.flux += flux;
        self.angle += angle;
    }

    /// The `cover` has premultiplied alpha.
    #[inline(always)]
    fn block(&mut self, flux: Rgb<R>, angle: R, cover: Rgba<R>) {
        self.blocked_flux += flux * cover.a;
        self.blocked_angle += angle * cover.a;
        self.returned += cover.rgb() * angle;
    }
}

impl SkyMaps {
    /// From a map for each of the view's poses.
    pub fn new(view: SkyView, maps: Vec<SkyMap>) -> Self {
        Self { view, maps }
    }

    /// What they cover.
    pub fn view(&self) -> &SkyView {
        &self.view
    }

    pub(super) fn reliefs(&self) -> impl Iterator<Item = &Relief> {
        self.maps.iter().flat_map(|map| map.glass.iter().chain([&map.solids]))
    }

    /// `eye` is an offset from the scene's centre.
    #[inline(always)]
    pub(super) fn shades<S: Simd>(&self, site: &Site<Floats<S>>, eye: Vec3) -> [Shade<Floats<S>>; 2] {
        let point = (site.position + eye.broadcast()) / self.view.texel() as f32 + site.smooth_normal * LIFT;
        let to_height = (self.view.side() as f32).recip();
        // A filtered lookup strays twice as far.
        let higher = point + site.smooth_normal * LIFT;
        let narrowest = site.normal.dot(site.view).abs().max(0.1).sqrt().recip() * NARROWEST_LOBE;
        let alpha = site.roughness.squared().max(narrowest);
        let width = site.roughness.squared() / narrowest;
        let has_tail = width.smoothstep(TAILED_FROM, SUMMED_FROM[0]);
        let mirrored = site.view.reflect(site.normal);

        let mut diffuse = Sums::zero();
        let mut specular = Sums::zero();
        for map in &self.maps {
            trace::turn::<S>();
            let SkyLight { direction, solid_angle, flux } = map.light;
            let cosine = site.normal.dot(direction.broadcast()).max(0.0);
            if !cosine.greater(0.0).any() {
                continue;
            }
            let mut lobe = mirror_lobe(mirrored.dot(direction.broadcast()), cosine);
            if has_tail.greater(0.0).any() {
                let Cosines { nv, nh, .. } = Cosines::new(site.normal, direction.broadcast(), site.view);
                lobe =
                    lobe.lerp(ggx(nh, alpha) * smith_visibility(cosine, nv.abs(), alpha) * cosine, has_tail);
            }
            diffuse.add(flux.broadcast() * cosine, cosine * solid_angle);
            specular.add(flux.broadcast() * lobe, lobe * solid_angle);

            let height = point.dot(direction.broadcast()) * to_height + 0.5;
            let solid = map.solids.texel(map.solids.locate(point));
            let is_blocked = solid.is_above(height);
            let is_filtered = (lobe * solid_angle).greater(FILTERED_FROM);
            if (is_blocked | is_filtered).any() {
                let mut cover = solid.color().opaque() * Floats::from_mask(is_blocked);
                diffuse.block(flux.broadcast() * cosine, cosine * solid_angle, cover);
                if is_filtered.any() {
                    let height = higher.dot(direction.broadcast()) * to_height + 0.5;
                    cover =
                        Rgba::select(is_filtered, map.solids.cover(map.solids.locate(higher), height), cover);
                }
                specular.block(flux.broadcast() * lobe, lobe * solid_angle, cover);
            }
            if let Some(glass) = &map.glass {
                let glass = glass.texel(glass.locate(point));
                let taken = glass.color().complement()
                    * flux.broadcast()
                    * Floats::from_mask(glass.is_above(height) & !is_blocked);
                diffuse.blocked_flux += taken * cosine;
                specular.blocked_flux += taken * lobe;
            }
        }
        trace::turn::<S>();

        // The maps show the blockers in the open, but they stand in the site's own hollow.
        let scale = in_hollow(diffuse.blocked_angle / diffuse.angle, site.albedo) * brightest(&self.view);
        // A mirror shows one direction, however bright those beside it are.
        let by_angle = Rgb::splat(specular.blocked_angle / specular.angle);
        let blocked =
            by_angle.lerp(specular.blocked_flux / specular.flux, site.roughness.smoothstep(0.0, 0.4));
        let summed = specular.flux * (self.view.environment.intensity / specular.angle);
        let trust = width.smoothstep(SUMMED_FROM[0], SUMMED_FROM[1]);
        let open = if site.is_round { site.radiance.lerp(summed, trust) } else { site.radiance };
        [
            Shade {
                open: site.irradiance,
                blocked: diffuse.blocked_flux / diffuse.flux,
                returned: diffuse.returned * scale / diffuse.angle,
            },
            Shade { open, blocked, returned: specular.returned * scale / specular.angle },
        ]
    }
}
