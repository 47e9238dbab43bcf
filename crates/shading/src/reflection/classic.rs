//! Lambert, Phong and Blinn-Phong over a batch.

use rastrum_math::{Floats, Rgb, Rgba, Simd, trace};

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
                        fragments.set_color(packet, self.unlit(packet, packet));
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

    /// The colour before any light but the ambient is reflected. Parameters but kd are those of `parameter_packet`.
    #[inline(always)]
    fn unlit(&self, packet: usize, parameter_packet: usize) -> Rgba<Floats<S>> {
        let kd = self.kd[packet];
        (self.glow[parameter_packet]
            + ambient(kd.rgb(), self.ambient.broadcast(), self.occlusion[parameter_packet]))
        .with_alpha(kd.a)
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
            // The loop then holds few lookups.
            Some(Arrival { direction, intensity }) if is_constant => {
                for (packet, point) in points.points.iter().enumerate() {
                    let cosines = point.cosines(direction.broadcast());
                    self.add_light(fragments, packet, 0, cosines, intensity.broadcast(), is_first);
                }
            }
            _ => S::apart(
                #[inline(always)]
                || {
                    let mut incidence = Incidence::empty();
                    points.meet(light, &mut incidence);
                    for (packet, cosines) in incidence.cosines.iter().enumerate() {
                        self.add_light(
                            fragments,
                            packet,
                            packet,
                            *cosines,
                            incidence.intensities[packet],
                            is_first,
                        );
                    }
                },
            ),
        }
    }

    #[inline(always)]
    fn add_light(
        &self,
        fragments: &mut Fragments<S>,
        packet: usize,
        parameter_packet: usize,
        cosines: Option<Cosines<Floats<S>>>,
        intensity: Rgb<Floats<S>>,
        is_first: bool,
    ) {
        let before = if is_first { self.unlit(packet, parameter_packet) } else { fragments.color(packet) };
        let Some(cosines) = &cosines else { return fragments.set_color(packet, before) };
        let highlight = match self.model {
            Reflectance::BlinnPhong => blinn_phong(cosines, self.exponent[parameter_packet]),
            Reflectance::Phong => phong(cosines, self.exponent[parameter_packet]),
            _ => 0.0.into(),
        };
        let reflected = self.kd[packet].rgb() * lambert(cosines) + self.ks[parameter_packet] * highlight;
        fragments.set_color(packet, (before.rgb() + reflected * intensity).with_alpha(before.a));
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
