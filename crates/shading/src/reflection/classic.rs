//! Lambert, Phong and Blinn-Phong over a batch.

use rastrum_math::{Floats, Rgb, Rgba, Simd};

use super::values::pick;
use super::{Incidence, Points, Values};
use crate::classic::{blinn_phong, highlight_albedo, lambert, phong, roughness_of_exponent};
use crate::{Environment, Fragments, Reflectance};

/// The parameters of a classic model at every packet.
#[allow(missing_docs)]
pub struct ClassicTerms<'a, S: Simd> {
    /// Any but Phong and Blinn-Phong has no highlight.
    pub model: Reflectance,
    pub kd: &'a Values<Rgba<Floats<S>>>,
    pub ks: &'a Values<Rgb<Floats<S>>>,
    pub exponent: &'a Values<Floats<S>>,
    /// The share of the environment's light that arrives.
    pub occlusion: &'a Values<Floats<S>>,
    /// The colour before any light is reflected.
    pub unlit: &'a Values<Rgba<Floats<S>>>,
}

impl<S: Simd> ClassicTerms<'_, S> {
    /// Sets the colours: `unlit`, plus what is reflected of every light and of the environment.
    pub fn reflect(&self, fragments: &mut Fragments<S>, points: &Points<S>) {
        S::vectorize(
            #[inline(always)]
            || {
                let lighting = fragments.lighting();
                // Otherwise the first light sets the colours, which saves a pass over them.
                if lighting.lights.is_empty() {
                    for packet in fragments.packets() {
                        fragments.set_color(packet, self.unlit[packet]);
                    }
                }
                let mut incidence = Incidence::empty();
                for (index, light) in lighting.lights.iter().enumerate() {
                    points.meet(light, &mut incidence);
                    self.reflect_light(fragments, &incidence, index == 0);
                }
                if let Some(environment) = &lighting.environment {
                    self.reflect_environment(fragments, points, environment);
                }
            },
        );
    }

    /// Adds what is reflected of one light: to `unlit` if it `is_first`, or else to the colours so far.
    fn reflect_light(&self, fragments: &mut Fragments<S>, incidence: &Incidence<S>, is_first: bool) {
        S::vectorize(
            #[inline(always)]
            || {
                let lengths = [
                    self.kd.len(),
                    self.ks.len(),
                    self.exponent.len(),
                    self.unlit.len(),
                    incidence.intensities.len(),
                ];
                // With every parameter constant, the loop holds no lookups.
                if lengths == [1; 5] {
                    self.add_light::<true>(fragments, incidence, is_first);
                } else {
                    self.add_light::<false>(fragments, incidence, is_first);
                }
            },
        );
    }

    #[inline(always)]
    fn add_light<const CONSTANT: bool>(
        &self,
        fragments: &mut Fragments<S>,
        incidence: &Incidence<S>,
        is_first: bool,
    ) {
        let kd = self.kd.as_slice();
        let ks = self.ks.as_slice();
        let exponent = self.exponent.as_slice();
        let unlit = self.unlit.as_slice();
        let intensities = incidence.intensities.as_slice();
        for (packet, cosines) in incidence.cosines.iter().enumerate() {
            let at = if CONSTANT { 0 } else { packet };
            let before = if is_first { *pick(unlit, at) } else { fragments.color(packet) };
            let Some(cosines) = cosines else {
                fragments.set_color(packet, before);
                continue;
            };
            let highlight = match self.model {
                Reflectance::BlinnPhong => blinn_phong(cosines, *pick(exponent, at)),
                Reflectance::Phong => phong(cosines, *pick(exponent, at)),
                _ => 0.0.into(),
            };
            let reflected = pick(kd, at).rgb() * lambert(cosines) + *pick(ks, at) * highlight;
            fragments
                .set_color(packet, (before.rgb() + reflected * *pick(intensities, at)).with_alpha(before.a));
        }
    }

    #[inline(always)]
    fn reflect_environment(
        &self,
        fragments: &mut Fragments<S>,
        points: &Points<S>,
        environment: &Environment,
    ) {
        let mut irradiance = Values::new();
        points.irradiance(fragments, environment, &mut irradiance);
        for packet in fragments.packets() {
            fragments.add_light(packet, self.kd[packet].rgb() * irradiance[packet] * self.occlusion[packet]);
        }

        // Phong's highlight is as narrow as Blinn's with four times the exponent.
        let to_blinn = match self.model {
            Reflectance::BlinnPhong => 1.0,
            Reflectance::Phong => 4.0,
            _ => return,
        };
        let mut roughness = Values::new();
        for &exponent in self.exponent.iter() {
            roughness.push(roughness_of_exponent(exponent * to_blinn));
        }
        let mut radiance = Values::new();
        points.radiance(fragments, environment, &roughness, &mut radiance);
        for packet in fragments.packets() {
            let albedo = highlight_albedo(self.exponent[packet] * to_blinn) * self.occlusion[packet];
            fragments.add_light(packet, self.ks[packet] * radiance[packet] * albedo);
        }
    }
}
