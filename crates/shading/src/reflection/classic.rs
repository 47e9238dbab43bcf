//! Lambert, Phong and Blinn-Phong over a batch.

use rastrum_math::{Floats, Packet, Rgb, Rgba, Simd, trace};

use super::{Incidence, Lobes, Points, Specular, Values};
use crate::classic::{ambient, blinn_phong, highlight_albedo, lambert, phong, roughness_of_exponent};
use crate::{Arrival, Cosines, Environment, Fragments, PlacedLight, Reflectance};

/// The parameters of a classic model at every packet.
#[allow(missing_docs)]
pub struct ClassicTerms<'a, S: Simd> {
    /// Any but Phong and Blinn-Phong has no highlight.
    pub model: Reflectance,
    pub kd: &'a Values<Rgba<Floats<S>>>,
    pub ks: &'a Values<Rgb<Floats<S>>>,
    pub exponent: &'a Values<Floats<S>>,
    /// The share of ambient and environment light that arrives.
    pub occlusion: &'a Values<Floats<S>>,
    /// The light that is given off, with any that ka reflects if it differs from kd.
    pub glow: &'a Values<Rgb<Floats<S>>>,
    /// The ambient light that kd reflects: black if the material has a ka of its own.
    pub ambient: Rgb,
}

/// The same at one packet.
#[derive(Clone, Copy)]
struct Terms<R> {
    model: Reflectance,
    kd: Rgba<R>,
    ks: Rgb<R>,
    exponent: R,
    occlusion: R,
    glow: Rgb<R>,
    ambient: Rgb<R>,
}

impl<S: Simd> Terms<Floats<S>> {
    /// The colour before any light but the ambient is reflected.
    #[inline(always)]
    fn unlit(&self) -> Rgba<Floats<S>> {
        (self.glow + ambient(self.kd.rgb(), self.ambient, self.occlusion)).with_alpha(self.kd.a)
    }

    #[inline(always)]
    fn add_light(
        &self,
        color: &mut Rgba<Packet>,
        cosines: Option<Cosines<Floats<S>>>,
        intensity: Rgb<Floats<S>>,
        is_first: bool,
    ) {
        let before = if is_first { self.unlit() } else { color.load() };
        let Some(cosines) = &cosines else {
            *color = before.store();
            return;
        };
        let highlight = match self.model {
            Reflectance::BlinnPhong => blinn_phong(cosines, self.exponent),
            Reflectance::Phong => phong(cosines, self.exponent),
            _ => 0.0.into(),
        };
        let reflected = self.kd.rgb() * lambert(cosines) + self.ks * highlight;
        *color = (before.rgb() + reflected * intensity).with_alpha(before.a).store();
    }
}

impl<S: Simd> ClassicTerms<'_, S> {
    /// Sets the colours: the glow, plus what is reflected of ambient light, every light and the environment.
    pub fn reflect(&self, fragments: &mut Fragments<S>, points: &Points<S>) {
        S::vectorize(
            #[inline(always)]
            || {
                let lighting = fragments.lighting();
                // Otherwise the first light sets the colours, which saves a pass over them.
                if lighting.lights.is_empty() || self.model == Reflectance::Ambient {
                    for packet in fragments.packets() {
                        fragments.set_color(packet, self.at(packet).unlit());
                    }
                }
                if self.model == Reflectance::Ambient {
                    return;
                }

                for (index, light) in lighting.lights.iter().enumerate() {
                    trace::turn::<S>();
                    self.reflect_light(fragments, points, light, index == 0);
                }
                trace::turn::<S>();
                if let Some(environment) = &lighting.environment {
                    S::apart(
                        #[inline(always)]
                        || self.reflect_environment(fragments, points, environment),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn at(&self, packet: usize) -> Terms<Floats<S>> {
        Terms {
            model: self.model,
            kd: self.kd[packet],
            ks: self.ks[packet],
            exponent: self.exponent[packet],
            occlusion: self.occlusion[packet],
            glow: self.glow[packet],
            ambient: self.ambient.broadcast(),
        }
    }

    /// Adds what is reflected of one light: to the unlit colour if it `is_first`, or else to the colours so far.
    #[inline(always)]
    fn reflect_light(
        &self,
        fragments: &mut Fragments<S>,
        points: &Points<S>,
        light: &PlacedLight,
        is_first: bool,
    ) {
        let is_constant =
            [self.ks.len(), self.exponent.len(), self.glow.len(), self.occlusion.len()] == [1; 4];
        match light.uniform_arrival() {
            // All but kd then stays in registers.
            Some(Arrival { direction, intensity }) if is_constant => {
                let constants = self.at(0);
                let colors = fragments.batch.colors.iter_mut();
                for ((point, color), &kd) in points.points.iter().zip(colors).zip(self.kd.iter().cycle()) {
                    let cosines = point.cosines(direction.broadcast());
                    Terms { kd, ..constants }.add_light(color, cosines, intensity.broadcast(), is_first);
                }
            }
            _ => S::apart(
                #[inline(always)]
                || {
                    let mut incidence = Incidence::empty();
                    points.meet(light, &mut incidence);
                    let colors = fragments.batch.colors.iter_mut();
                    for (packet, (&cosines, color)) in incidence.cosines.iter().zip(colors).enumerate() {
                        self.at(packet).add_light(color, cosines, incidence.intensities[packet], is_first);
                    }
                },
            ),
        }
    }

    #[inline(always)]
    fn reflect_environment(
        &self,
        fragments: &mut Fragments<S>,
        points: &Points<S>,
        environment: &Environment,
    ) {
        // Phong's highlight is as narrow as Blinn's with four times the exponent.
        let to_blinn = if self.model == Reflectance::Phong { 4.0 } else { 1.0 };
        let mut roughness = Values::new();
        for &exponent in self.exponent.iter() {
            roughness.push(roughness_of_exponent(exponent * to_blinn));
        }
        let mut albedo = Values::new();
        for kd in self.kd.iter() {
            albedo.push(kd.rgb());
        }

        let has_highlight = matches!(self.model, Reflectance::Phong | Reflectance::BlinnPhong);
        let lobes = Lobes {
            specular: if has_highlight { Specular::Round(&roughness) } else { Specular::None },
            albedo: &albedo,
            occlusion: self.occlusion,
        };
        let mut irradiance = Values::new();
        let mut radiance = Values::new();
        points.surroundings(fragments, environment, &lobes, &mut irradiance, &mut radiance);

        for packet in fragments.packets() {
            let mut light = albedo[packet] * irradiance[packet];
            if has_highlight {
                light +=
                    self.ks[packet] * radiance[packet] * highlight_albedo(self.exponent[packet] * to_blinn);
            }
            fragments.add_light(packet, light);
        }
    }
}
