//! The terms of glTF's metallic-roughness model, as in Appendix B of its specification.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use rastrum_math::{Real, Rgb, Vec3};

use crate::Cosines;

/// The cosine-weighted mean of [`schlick`] over a hemisphere.
const MEAN_SCHLICK: f32 = 1.0 / 21.0;

/// A surface as the model sees it, whichever workflow described it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Microfacets<R = f32> {
    /// The albedo under the reflecting layer.
    pub diffuse: Rgb<R>,
    /// The reflectance at normal incidence.
    pub f0: Rgb<R>,
    /// The reflectance at grazing incidence.
    pub f90: R,
    /// The share of light that the layer keeps from `diffuse`, at normal incidence.
    pub dielectric_f0: R,
    /// Perceptual roughness.
    pub roughness: R,
}

impl<R: Real> Microfacets<R> {
    /// A dielectric with an index of refraction of 1.5, a metal, or a mix.
    #[inline(always)]
    pub fn metallic_roughness(base: Rgb<R>, metallic: R, roughness: R) -> Self {
        Self::with_dielectric(base, metallic, roughness, Rgb::splat(0.04).broadcast(), 1.0.into())
    }

    /// The same, where the dielectric reflects `weight · f0` face on and `weight` at grazing angles.
    #[inline(always)]
    pub fn with_dielectric(base: Rgb<R>, metallic: R, roughness: R, f0: Rgb<R>, weight: R) -> Self {
        Self {
            diffuse: base * metallic.complement(),
            f0: (f0 * weight).lerp(base, metallic),
            f90: weight.lerp(1.0, metallic),
            dielectric_f0: f0.peak() * weight,
            roughness,
        }
    }

    /// The older workflow of `KHR_materials_pbrSpecularGlossiness`.
    #[inline(always)]
    pub fn specular_glossiness(diffuse: Rgb<R>, specular: Rgb<R>, glossiness: R) -> Self {
        Self {
            diffuse: diffuse * specular.peak().complement().max(0.0),
            f0: specular,
            f90: 1.0.into(),
            dielectric_f0: 0.0.into(),
            roughness: glossiness.complement(),
        }
    }

    /// The reflectance times `n·l`: `((1 − F) · diffuse / π + F · D · V) · n·l`.
    #[inline(always)]
    pub fn reflect(&self, cosines: &Cosines<R>) -> Rgb<R> {
        let alpha = alpha_of(self.roughness);
        let visibility = smith_visibility(cosines.nl.max(0.0), cosines.nv.abs(), alpha);
        self.reflect_lobe(cosines, ggx(cosines.nh, alpha) * visibility)
    }

    /// The same for any `lobe` in place of `D · V`.
    #[inline(always)]
    pub fn reflect_lobe(&self, cosines: &Cosines<R>, lobe: R) -> Rgb<R> {
        let nl = cosines.nl.max(0.0);
        let fresnel = self.f0.lerp(Rgb::splat(self.f90), schlick(cosines.vh));
        self.diffuse * (self.entering(cosines.vh) * nl * FRAC_1_PI) + fresnel * (lobe * nl)
    }

    /// What a thin wall scatters through of a light behind it, times `|n·l|`: `(1 − F) · albedo / π · |n·l|`.
    /// The cosines are those of the far side, and `F` is that of the light's mirror image in the wall.
    #[inline(always)]
    pub fn transmit_diffusely(&self, albedo: Rgb<R>, cosines: &Cosines<R>) -> Rgb<R> {
        // (v·h)² is (1 + l·v) / 2, and mirroring l takes 2 (n·l)(n·v) from l·v.
        let vh = (cosines.vh.squared() - cosines.nl * cosines.nv).saturate().sqrt();
        albedo * (self.entering(vh) * cosines.nl.max(0.0) * FRAC_1_PI)
    }

    /// `1 − F`: the share of a light that passes the reflecting layer.
    #[inline(always)]
    pub fn entering(&self, vh: R) -> R {
        self.dielectric_f0.lerp(self.f90, schlick(vh)).complement()
    }

    /// The same for an environment: what the layer does not return, after one bounce or more. See
    /// [`reflect_environment`](Self::reflect_environment).
    #[inline(always)]
    pub fn entering_from_environment(&self, [scale, bias]: [R; 2]) -> R {
        let single = self.dielectric_f0 * scale + self.f90 * bias;
        let lost = self.dielectric_f0.lerp(self.f90, MEAN_SCHLICK.into()) * (scale + bias).complement();
        (single / lost.complement()).complement()
    }

    /// The reflection of an environment by the split-sum approximation, with Fdez-Agüera's (2019)
    /// term for light that bounces more than once. `scale` and `bias` are the lobe's albedo split
    /// by [`schlick`]; `irradiance` is divided by π.
    #[inline(always)]
    pub fn reflect_environment(&self, [scale, bias]: [R; 2], radiance: Rgb<R>, irradiance: Rgb<R>) -> Rgb<R> {
        let single = self.f0 * scale + Rgb::splat(self.f90 * bias);
        let lost = self.f0.lerp(Rgb::splat(self.f90), MEAN_SCHLICK.into()) * (scale + bias).complement();
        let multiple = single * lost / lost.complement();
        let entering = self.entering_from_environment([scale, bias]);
        single * radiance + (multiple + self.diffuse * entering) * irradiance
    }
}

/// The lobe seen face on that is most like the one seen from `view`: its direction, at some length, and
/// its roughness. A rough lobe leans from the mirror direction towards the normal, and a slanting one
/// is narrower from side to side. The factors are fitted to integrals over photographed environments.
#[inline(always)]
pub fn equivalent_lobe<R: Real>(normal: Vec3<R>, view: Vec3<R>, roughness: R) -> (Vec3<R>, R) {
    let smoothness = roughness.squared().complement();
    let slant = normal.dot(view).abs().complement();
    (normal.lerp(view.reflect(normal), smoothness), roughness * (slant * smoothness * 0.42).complement())
}

/// The reflectance at normal incidence of a dielectric in air: `((ior − 1) / (ior + 1))²`.
pub fn f0_of_ior(ior: f32) -> f32 {
    ((ior - 1.0) / (ior + 1.0)).squared()
}

/// α, the width of the lobe: the square of the roughness. Its floor gives a mirror a highlight.
#[inline(always)]
pub fn alpha_of<R: Real>(roughness: R) -> R {
    roughness.squared().max(2e-3)
}

/// Schlick's weight of the grazing reflectance: `(1 − cos θ)⁵`.
#[inline(always)]
pub fn schlick<R: Real>(cosine: R) -> R {
    // The floor keeps the fifth power from being subnormal, which is slow.
    let rest = cosine.complement().max(1e-4);
    rest.squared().squared() * rest
}

/// D, the Trowbridge-Reitz distribution of normals: `α² / (π · ((n·h)² (α² − 1) + 1)²)`.
#[inline(always)]
pub fn ggx<R: Real>(nh: R, alpha: R) -> R {
    alpha.squared() / ((nh.squared() * (alpha.squared() - 1.0) + 1.0).squared() * PI)
}

/// V, the height-correlated Smith shadowing term divided by `4 (n·l)(n·v)`.
#[inline(always)]
pub fn smith_visibility<R: Real>(nl: R, nv: R, alpha: R) -> R {
    let (rough, smooth) = (alpha.squared(), alpha.squared().complement());
    let sum = nl * (nv.squared() * smooth + rough).sqrt() + nv * (nl.squared() * smooth + rough).sqrt();
    R::from(0.5) / sum.max(1e-6)
}

/// Sheen times `n·l`: Estevez and Kulla's distribution with Neubelt and Pettineo's visibility.
#[inline(always)]
pub fn sheen<R: Real>(cosines: &Cosines<R>, roughness: R) -> R {
    let nl = cosines.nl.max(0.0);
    let nv = cosines.nv.abs();
    let sharpness = roughness.squared().max(0.005).recip();
    let distribution =
        (sharpness + 2.0) * cosines.nh.squared().complement().pow(sharpness * 0.5).max(1e-12) / TAU;
    distribution * nl / ((nl + nv - nl * nv) * 4.0).max(1e-6)
}
