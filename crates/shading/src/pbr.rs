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

    /// About the share of light that it reflects in all.
    #[inline(always)]
    pub fn albedo(&self) -> Rgb<R> {
        self.diffuse + self.f0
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

    /// The reflection of an environment by the split-sum approximation. Light that bounces more than once
    /// has Fdez-Agüera's (2019) strength, and leaves in the lobe of the first bounce (Turquin, 2019).
    /// `scale` and `bias` are the lobe's albedo split by [`schlick`]; `irradiance` is divided by π.
    #[inline(always)]
    pub fn reflect_environment(&self, [scale, bias]: [R; 2], radiance: Rgb<R>, irradiance: Rgb<R>) -> Rgb<R> {
        let single = self.f0 * scale + Rgb::splat(self.f90 * bias);
        let lost = self.f0.lerp(Rgb::splat(self.f90), MEAN_SCHLICK.into()) * (scale + bias).complement();
        let entering = self.entering_from_environment([scale, bias]);
        single / lost.complement() * radiance + self.diffuse * entering * irradiance
    }
}

/// The lobe seen face on that is most like the one seen from `view`: its direction, at some length, and
/// its roughness. A rough lobe leans from the mirror direction towards the normal, and a slanting one
/// is narrower from side to side. The factors are fitted to integrals over photographed environments.
#[inline(always)]
pub fn equivalent_lobe<R: Real>(normal: Vec3<R>, view: Vec3<R>, roughness: R) -> (Vec3<R>, R) {
    let alpha = roughness.squared();
    let slant = normal.dot(view).abs().complement();
    let mirroring = alpha.squared().complement().squared() * (slant * alpha * 0.53).complement();
    let narrowing = (slant * alpha.complement() * 0.57).complement();
    (normal.lerp(view.reflect(normal), mirroring), roughness * narrowing)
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
    let rough = alpha.squared();
    let smooth = rough.complement();
    let sum = nl * (nv.squared() * smooth + rough).sqrt() + nv * (nl.squared() * smooth + rough).sqrt();
    R::from(0.5) / sum.max(1e-6)
}

/// Sheen times `n·l`, by Estevez and Kulla (2017): `D · n·l / (4 (n·l)(n·v) (1 + Λ(n·v) + Λ(n·l)))`.
#[inline(always)]
pub fn sheen<R: Real>(cosines: &Cosines<R>, roughness: R) -> R {
    let nv = cosines.nv.abs().max(0.01);
    let alpha = roughness.squared().clamp(0.005, 1.0);
    let sharpness = alpha.recip();
    let distribution =
        (sharpness + 2.0) * cosines.nh.squared().complement().pow(sharpness * 0.5).max(1e-12) / TAU;
    let masking = sheen_lambda(nv, alpha) + sheen_lambda(cosines.nl, alpha) + 1.0;
    (distribution / (nv * masking * 4.0)).masked(cosines.nl.greater(0.0))
}

/// The normal, at some length, of the matt surface that gathers light most like sheen does. Fibres throw
/// light back, so it leans towards the eye. The factors are fitted to the lobe's mean direction.
#[inline(always)]
pub fn sheen_normal<R: Real>(normal: Vec3<R>, view: Vec3<R>, roughness: R) -> Vec3<R> {
    let sideways = view - normal * normal.dot(view);
    let slope = R::from(0.2) / roughness.squared().max(0.1);
    normal + sideways * (slope / sideways.length().max(0.4))
}

/// Λ, how many fibres are hidden from a direction for each one that shows. Their fit is `exp(L(cos θ))`
/// up to a cosine of ½, and `exp(2 L(½) − L(1 − cos θ))` from there.
#[inline(always)]
fn sheen_lambda<R: Real>(cosine: R, alpha: R) -> R {
    let curve = sheen_curve(cosine.min(cosine.complement()).max(1e-9), alpha);
    R::select(cosine.less(0.5), curve, sheen_curve(0.5.into(), alpha) * 2.0 - curve).exp()
}

/// `L(x) = a / (1 + b xᶜ) + d x + e`
#[inline(always)]
fn sheen_curve<R: Real>(x: R, alpha: R) -> R {
    let smoothness = alpha.complement().squared();
    let a = R::from(21.5473).lerp(25.3245, smoothness);
    let b = R::from(3.82987).lerp(3.32435, smoothness);
    let c = R::from(0.19823).lerp(0.16801, smoothness);
    let d = R::from(-1.9776).lerp(-1.27393, smoothness);
    let e = R::from(-4.32054).lerp(-4.85967, smoothness);
    a / (b * x.pow(c) + 1.0) + d * x + e
}
