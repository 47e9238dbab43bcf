//! Ambient, Lambert, Phong and Blinn-Phong materials.

use rastrum_math::{Floats, Rgb, Rgba, Simd};

use super::inputs::{Inputs, Values, pick};
use super::surface::{Incidence, Surface};
use super::{Batch, MaterialShader};
use crate::Reflectance;
use crate::classic::{ambient, blinn_phong, highlight_albedo, lambert, phong, roughness_of_exponent};

pub fn shade<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut Batch<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
) {
    S::vectorize(
        #[inline(always)]
        || {
            let mut occlusion = Values::new();
            inputs.occlusion(fragments, shader.material, &mut occlusion);
            let mut unlit = Values::new();
            emitted_and_ambient(shader, fragments, inputs, kd, &occlusion, &mut unlit);
            // Otherwise the first light sets the colours, which saves a pass over them.
            if shader.reflectance() == Reflectance::Ambient || fragments.lighting().lights.is_empty() {
                for packet in fragments.packets() {
                    fragments.set_color(packet, unlit[packet]);
                }
            }
            if shader.reflectance() != Reflectance::Ambient {
                add_reflections(shader, fragments, inputs, kd, &occlusion, &unlit);
            }
        },
    );
}

#[inline(always)]
fn emitted_and_ambient<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut Batch<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
    unlit: &mut Values<Rgba<Floats<S>>>,
) {
    let (material, lighting) = (shader.material, fragments.lighting());
    let mut intensity = lighting.ambient;
    if let (Reflectance::Ambient, Some(environment)) = (shader.reflectance(), &lighting.environment) {
        intensity = intensity + environment.light.mean * environment.intensity;
    }
    let own_ka = material.ambient.as_ref().filter(|_| intensity != Rgb::BLACK);
    let (mut emissive, mut ka) = (Values::new(), Values::new());
    inputs.color(fragments, &material.emissive, &mut emissive);
    if let Some(input) = own_ka {
        inputs.color(fragments, input, &mut ka);
    }
    for packet in 0..kd.len().max(ka.len()).max(emissive.len()).max(occlusion.len()) {
        let ka = if own_ka.is_some() { ka[packet] } else { kd[packet].rgb() };
        let light = emissive[packet] + ambient(ka, intensity.broadcast(), occlusion[packet]);
        unlit.push(light.with_alpha(kd[packet].a));
    }
}

#[inline(always)]
fn add_reflections<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut Batch<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
    unlit: &Values<Rgba<Floats<S>>>,
) {
    let (material, model, lighting) = (shader.material, shader.reflectance(), fragments.lighting());
    let (mut ks, mut exponent, mut surface) = (Values::new(), Values::new(), Surface::empty());
    match shader.overrides.specular {
        Some(specular) => ks.push(specular.broadcast()),
        None => inputs.color(fragments, &material.specular, &mut ks),
    }
    match shader.overrides.shininess {
        Some(shininess) => exponent.push(shininess.into()),
        None => inputs.scalar(fragments, &material.shininess, &mut exponent),
    }
    let sole_light = match (&lighting.lights[..], &lighting.environment, &material.normal, &material.bump) {
        ([light], None, None, None) => light.uniform_arrival(),
        _ => None,
    };
    if sole_light.is_none() {
        surface.locate(fragments, inputs, material.normal.as_ref(), material.bump.as_ref());
    }

    let mut incidence = Incidence::empty();
    for (index, light) in lighting.lights.iter().enumerate() {
        match &sole_light {
            Some(arrival) => incidence.meet_once(fragments, arrival),
            None => surface.meet(light, &mut incidence),
        }
        let terms = Terms { model, kd, ks: &ks, exponent: &exponent, unlit: (index == 0).then_some(unlit) };
        // With every parameter constant, the loop holds no lookups.
        if [kd.len(), ks.len(), exponent.len(), unlit.len(), incidence.intensities.len()] == [1; 5] {
            terms.add_light::<true>(fragments, &incidence);
        } else {
            terms.add_light::<false>(fragments, &incidence);
        }
    }

    let Some(environment) = &lighting.environment else { return };
    let (mut irradiance, mut radiance, mut roughness) = (Values::new(), Values::new(), Values::new());
    surface.environment(fragments, environment, None, &mut irradiance);
    for packet in fragments.packets() {
        fragments.add_light(packet, kd[packet].rgb() * irradiance[packet] * occlusion[packet]);
    }
    if model != Reflectance::Lambert {
        for exponent in exponent.iter_mut() {
            *exponent = *exponent * if model == Reflectance::Phong { 4.0 } else { 1.0 };
            roughness.push(roughness_of_exponent(*exponent));
        }
        surface.environment(fragments, environment, Some(&roughness), &mut radiance);
        for packet in fragments.packets() {
            fragments.add_light(
                packet,
                ks[packet] * radiance[packet] * (highlight_albedo(exponent[packet]) * occlusion[packet]),
            );
        }
    }
}

struct Terms<'a, S: Simd> {
    model: Reflectance,
    kd: &'a Values<Rgba<Floats<S>>>,
    ks: &'a Values<Rgb<Floats<S>>>,
    exponent: &'a Values<Floats<S>>,
    /// What to start from, if no colour is set yet.
    unlit: Option<&'a Values<Rgba<Floats<S>>>>,
}

impl<S: Simd> Terms<'_, S> {
    #[inline(always)]
    fn add_light<const CONSTANT: bool>(&self, fragments: &mut Batch<S>, incidence: &Incidence<S>) {
        let (kd, ks, exponent) = (self.kd.as_slice(), self.ks.as_slice(), self.exponent.as_slice());
        let (unlit, intensities) = (self.unlit.map(Values::as_slice), incidence.intensities.as_slice());
        for (packet, cosines) in incidence.cosines.iter().enumerate() {
            let at = if CONSTANT { 0 } else { packet };
            let before = match unlit {
                Some(unlit) => *pick(unlit, at),
                None => fragments.color(packet),
            };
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
}
