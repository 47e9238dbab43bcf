//! Objects block the environment's light, and give some of it back.
//!
//! [`Horizons`] find what the camera sees rise round each surface, which is quick. [`SkyMaps`] see
//! the scene from all round, which no view changes.

mod directions;
mod finder;
mod findings;
mod ground;
mod heights;
mod horizons;
mod mirror_lobe;
mod relief;
mod sectors;
mod sky_maps;
mod sky_view;
mod sweep;
mod taps;

use std::sync::Arc;

use rastrum_math::nalgebra::Point3;
use rastrum_math::trace::Shared;
use rastrum_math::{Floats, Real, Rgb, Simd, Staged, Vec3};

pub(crate) use self::directions::divide_sky;
pub use self::finder::{HorizonFinder, HorizonView};
use self::findings::Findings;
pub use self::ground::Ground;
pub(crate) use self::ground::GroundRays;
pub use self::horizons::Horizons;
pub use self::relief::Pictures;
pub use self::sky_maps::{SkyMap, SkyMaps};
pub use self::sky_view::SkyView;
use crate::Viewpoint;

/// A point of a surface, as far as blocking depends on it. Directions are unit vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<R> {
    /// The offset from the eye.
    pub position: Vec3<R>,
    /// The normal before any map bent it.
    pub smooth_normal: Vec3<R>,
    /// The normal that is lit.
    pub normal: Vec3<R>,
    /// Towards the eye.
    pub view: Vec3<R>,
    /// Perceptual roughness.
    pub roughness: R,
    /// Whether the specular lobe is plain GGX of that roughness, and not brushed.
    pub is_round: bool,
    /// From [`Blockers::findings_at`].
    pub findings: Findings<R>,
    /// The share of light that the surface reflects, which stands in for that of its neighbours.
    pub albedo: Rgb<R>,
    /// Its irradiance over π, if nothing were in the way.
    pub irradiance: Rgb<R>,
    /// The light round its mirror direction, likewise.
    pub radiance: Rgb<R>,
}

/// The environment's light on one lobe.
#[derive(Clone, Copy, Debug)]
struct Shade<R> {
    /// As it would be in the open.
    open: Rgb<R>,
    /// The share of that which blockers keep away.
    blocked: Rgb<R>,
    /// The light that they send in its place.
    returned: Rgb<R>,
}

impl<R: Real> Shade<R> {
    #[inline(always)]
    fn none(open: Rgb<R>) -> Self {
        Self { open, blocked: Rgb::BLACK.broadcast(), returned: Rgb::BLACK.broadcast() }
    }

    #[inline(always)]
    fn light(&self) -> Rgb<R> {
        self.open * self.blocked.complement() + self.returned
    }

    /// With an occlusion map, which knows of the same blockers and of smaller ones. The darker of the two counts.
    #[inline(always)]
    fn mapped(self, occlusion: R) -> Self {
        self.deepened(Self { blocked: Rgb::splat(occlusion.complement()), ..Self::none(self.open) })
    }

    /// This shade, and whatever another blocks beyond it.
    #[inline(always)]
    fn deepened(self, other: Self) -> Self {
        let blocked = self.blocked.mean();
        let excess = (other.blocked.mean() - blocked).max(0.0);
        Self {
            blocked: self.blocked + self.blocked.complement() * (excess / blocked.complement().max(1e-6)),
            returned: self.returned + other.returned * (excess / other.blocked.mean().max(1e-6)),
            ..self
        }
    }
}

/// The light in a hollow, as a share of that outside, if the share `blocked` of its sky is itself.
///
/// What comes in, `1 − blocked`, is passed on with the factor `albedo · blocked` at each bounce, and that
/// series has this sum. It is 1 for a white hollow, so no light is lost or made.
#[inline(always)]
fn in_hollow<R: Real>(blocked: R, albedo: Rgb<R>) -> Rgb<R> {
    Rgb::splat(blocked.complement()) / (albedo * blocked).complement().clamp(1e-4, 1.0)
}

/// All that blocks the environment's light in a frame.
#[derive(Clone, Debug, Default)]
pub struct Blockers {
    /// With sky maps, they add only what is too small for those.
    horizons: Option<Arc<Horizons>>,
    /// With the eye's place in them.
    sky: Option<(Arc<SkyMaps>, Vec3)>,
}

impl Blockers {
    /// For points that are given as offsets from `eye`.
    pub fn new(horizons: Option<Arc<Horizons>>, sky: Option<Arc<SkyMaps>>, eye: &Point3<f64>) -> Self {
        let placed = |maps: Arc<SkyMaps>| {
            let eye = maps.view().offset_of(eye);
            (maps, eye)
        };
        Self { horizons, sky: sky.map(placed) }
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.horizons.is_none() && self.sky.is_none()
    }

    pub(crate) fn tables(&self) -> Vec<Shared<'_>> {
        let horizons = self.horizons.iter().map(|horizons| Shared::new(horizons, &horizons.texels));
        let sky = self
            .sky
            .iter()
            .flat_map(|(maps, _)| maps.reliefs().map(move |relief| Shared::new(maps, &relief.texels)));
        horizons.chain(sky).collect()
    }

    /// The camera that the horizons were found for.
    #[inline(always)]
    pub(crate) fn viewpoint(&self) -> Option<&Viewpoint> {
        Some(&self.horizons.as_ref()?.viewpoint)
    }

    /// What the horizons know of a point.
    #[inline(always)]
    pub(crate) fn findings_at<S: Simd>(&self, position: Vec3<Floats<S>>) -> Findings<Floats<S>> {
        match &self.horizons {
            Some(horizons) => horizons.look_up(&horizons.locate(position)).findings(),
            None => Findings::none(),
        }
    }

    /// The same for each packet's place. With a loop for each step, no load waits for a division.
    #[inline(always)]
    pub(crate) fn findings_at_all<S: Simd>(
        &self,
        places: &[[Vec3<Floats<S>>; 2]],
        findings: &mut Staged<Findings<Floats<S>>>,
    ) {
        let Some(horizons) = &self.horizons else {
            for _ in places {
                findings.push(Findings::none());
            }
            return;
        };
        let mut spots = Staged::new();
        for &[position, _] in places {
            spots.push(horizons.locate(position));
        }
        let mut means = Staged::new();
        for spots in &spots {
            means.push(horizons.look_up(spots));
        }
        for mean in &means {
            findings.push(mean.findings());
        }
    }

    /// The irradiance and the radiance that a site gets. `occlusion` is the value of an occlusion map.
    #[inline(always)]
    pub(crate) fn light<S: Simd>(&self, site: &Site<Floats<S>>, occlusion: Floats<S>) -> [Rgb<Floats<S>>; 2] {
        let [diffuse, specular] = self.shades(site);
        if occlusion.less(1.0).any() {
            return [diffuse.mapped(occlusion).light(), specular.mapped(occlusion).light()];
        }
        [diffuse.light(), specular.light()]
    }

    /// Those of the diffuse and the specular lobe.
    #[inline(always)]
    fn shades<S: Simd>(&self, site: &Site<Floats<S>>) -> [Shade<Floats<S>>; 2] {
        let near = match &self.horizons {
            Some(horizons) => horizons.shades(site),
            None => [Shade::none(site.irradiance), Shade::none(site.radiance)],
        };
        let Some((maps, eye)) = &self.sky else { return near };
        let [diffuse, specular] = S::apart(
            #[inline(always)]
            || maps.shades(site, *eye),
        );
        [diffuse.deepened(near[0]), specular.deepened(near[1])]
    }
}
