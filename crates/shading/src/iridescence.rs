//! The thin film of `KHR_materials_iridescence`: Belcour and Barla's (2017) model, as glTF simplifies it.

use std::f32::consts::TAU;

use rastrum_math::{Real, Rgb, Vec3};

use crate::pbr::{Microfacets, f0_of_ior, schlick};

/// A surface under a film.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film<R = f32> {
    /// The surface without it.
    pub bare: Microfacets<R>,
    /// The base colour, which is the metal's reflectance.
    pub base: Rgb<R>,
    /// The share of the surface that is metal.
    pub metallic: R,
    /// The share of the surface that the film covers.
    pub weight: R,
    /// In nanometres.
    pub thickness: R,
    /// The film's index of refraction, which is at least 1.
    pub ior: f32,
}

impl<R: Real> Film<R> {
    /// Microfacets that reflect as the surface does with its film, where `v·h` has this value.
    #[inline(always)]
    pub fn facets(&self, vh: R) -> Microfacets<R> {
        let Self { bare, base, metallic, .. } = *self;
        let interference = Interference::new(self.ior, self.thickness, vh);

        // The film lies on the dielectric and on the metal apart, and `bare` holds their mix.
        let mut on_dielectric = Rgb::BLACK.broadcast();
        if R::any(metallic.less(1.0)) {
            let f0 = (bare.f0 - base * metallic) / metallic.complement().max(1e-4);
            on_dielectric = interference.reflectance(f0) * R::from_mask(metallic.less(1.0));
        }
        let mut on_metal = Rgb::BLACK.broadcast();
        if R::any(metallic.greater(0.0)) {
            on_metal = interference.reflectance(base);
        }
        let reflected = on_dielectric * metallic.complement() + on_metal * metallic;

        // Solve F = f0 · (1 − w) + f90 · w for f0, with the largest f90 that leaves no channel negative.
        let grazing = schlick(vh).min(0.9999);
        let f90 = (reflected.r.min(reflected.g).min(reflected.b) / grazing).min(1.0);
        let f0 = (reflected - f90 * grazing) / grazing.complement();
        // What enters is dimmed by the strongest channel, or it would take on the opposite colour.
        let dielectric_f0 = (on_dielectric.peak() - f90 * grazing) / grazing.complement();

        // A film of no thickness is no film.
        let weight = self.weight.saturate() * self.thickness.saturate();
        Microfacets {
            f0: bare.f0.lerp(f0.saturate(), weight),
            f90: bare.f90.lerp(f90, weight),
            dielectric_f0: bare.dielectric_f0.lerp(dielectric_f0.saturate(), weight),
            ..bare
        }
    }

    /// [`facets`](Self::facets) for light from all round. A mirror has `v·h = n·v`, and the light of the
    /// roughest lobe comes from around the normal, which halves the angle.
    #[inline(always)]
    pub fn facets_facing(&self, nv: R) -> Microfacets<R> {
        let halfway = ((nv + 1.0) * 0.5).sqrt();
        self.facets(nv.lerp(halfway, self.bare.roughness.squared()))
    }
}

/// What a film in air does to light from one angle, whatever lies under it.
#[derive(Clone, Copy, Debug)]
pub struct Interference<R = f32> {
    ior: f32,
    /// R₁₂, the reflectance of the film's top.
    top: R,
    /// Schlick's weight for the angle within the film.
    grazing_within: R,
    /// The [`sensitivity`] for waves that are one round trip apart, and two.
    fringes: [Vec3<R>; 2],
}

impl<R: Real> Interference<R> {
    /// For a film of a thickness in nanometres, and the cosine of the angle of incidence.
    #[inline(always)]
    pub fn new(ior: f32, thickness: R, cosine: R) -> Self {
        // Snell's law.
        let within = (cosine.squared().complement() / (ior * ior)).complement().max(0.0).sqrt();
        // No fringe is left long before the limit, which keeps the phases finite.
        let round_trip = (thickness * within * (2.0 * ior)).min(1e5);
        Self {
            ior,
            top: R::from(f0_of_ior(ior)).lerp(1.0, schlick(cosine)),
            grazing_within: schlick(within),
            fringes: [sensitivity(round_trip), sensitivity(round_trip * 2.0)],
        }
    }

    /// F, over a base that would reflect `f0` in air. With R₂₃ for the film's underside, `T = 1 − R₁₂`
    /// and `r = ±√(R₁₂ R₂₃)`, it is Airy's sum up to the second fringe S:
    ///
    /// ```text
    /// F = R₁₂ + Rs + 2 (Rs − T) (r S₁ + r² S₂)        Rs = T² R₂₃ / (1 − r²)
    /// ```
    #[inline(always)]
    pub fn reflectance(&self, f0: Rgb<R>) -> Rgb<R> {
        let root = f0.clamp(0.0, 0.9999).sqrt();
        let base_ior = (root + 1.0) / root.complement();
        let amplitude = (base_ior - self.ior) / (base_ior + self.ior);
        let underside = (amplitude * amplitude).lerp(Rgb::WHITE.broadcast(), self.grazing_within);

        let passing = self.top.complement();
        let round_trip = (underside * self.top).clamp(1e-5, 0.9999);
        let returning = underside * passing.squared() / round_trip.complement();

        // The fringes are turned over where the base is denser than the film.
        let [r, g, b] = amplitude.to_array();
        let turned = Vec3::new(turn(r), turn(g), turn(b));
        let first = rgb_of_xyz(self.fringes[0] * turned) * round_trip.sqrt();
        let second = rgb_of_xyz(self.fringes[1]) * round_trip;
        (returning + self.top + (returning - passing) * (first + second) * 2.0).saturate()
    }
}

#[inline(always)]
fn turn<R: Real>(amplitude: R) -> R {
    R::select(amplitude.less(0.0), 1.0.into(), (-1.0).into())
}

/// S: how the eye's X, Y and Z respond to `cos(2π · path / λ)` over all wavelengths λ, for a path
/// in nanometres. Each of their curves is a Gaussian in 1/λ, or two, whose transform is known.
#[inline(always)]
fn sensitivity<R: Real>(path: R) -> Vec3<R> {
    let phase = path * (TAU * 1e-9);
    let red = transform(phase, 5.4856e-13, 1.6810e6, 4.3278e9);
    let violet = transform(phase, 9.7470e-14, 2.2399e6, 4.5282e9);
    let green = transform(phase, 4.4201e-13, 1.7953e6, 9.3046e9);
    let blue = transform(phase, 5.2481e-13, 2.2084e6, 6.6121e9);
    Vec3::new(red + violet, green, blue)
}

/// The Fourier transform of a Gaussian, over the area of Y's.
#[inline(always)]
fn transform<R: Real>(phase: R, height: f32, mean: f32, variance: f32) -> R {
    let area = height * (TAU * variance).sqrt() / 1.0685e-7;
    // The floor keeps the product from being subnormal, which is slow.
    let fading = (phase.squared() * -variance).max(-30.0).exp();
    (phase * mean).cos() * fading * area
}

/// To the primaries of sRGB.
#[inline(always)]
fn rgb_of_xyz<R: Real>(xyz: Vec3<R>) -> Rgb<R> {
    Rgb::new(
        xyz.dot(Vec3::new(3.2404542, -1.5371385, -0.4985314).broadcast()),
        xyz.dot(Vec3::new(-0.969266, 1.8760108, 0.041556).broadcast()),
        xyz.dot(Vec3::new(0.0556434, -0.2040259, 1.0572252).broadcast()),
    )
}
