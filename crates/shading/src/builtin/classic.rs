//! Ambient, Lambert, Phong and Blinn-Phong materials.

use rastrum_math::{Floats, Rgb, Rgba, Simd};

use super::inputs::Inputs;
use super::normals::locate;
use super::{MaterialFragments, MaterialShader};
use crate::Reflectance;
use crate::classic::ambient;
use crate::reflection::{ClassicTerms, Points, Values};

pub fn shade<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
) {
    S::vectorize(
        #[inline(always)]
        || {
            let material = shader.material;
            let model = shader.reflectance();
            let mut occlusion = Values::new();
            inputs.occlusion(fragments, material, &mut occlusion);
            let mut unlit = Values::new();
            emitted_and_ambient(shader, fragments, inputs, kd, &occlusion, &mut unlit);
            if model == Reflectance::Ambient {
                for packet in fragments.packets() {
                    fragments.set_color(packet, unlit[packet]);
                }
                return;
            }

            let mut ks = Values::new();
            match shader.overrides.specular {
                Some(specular) => ks.push(specular.broadcast()),
                None => inputs.color(fragments, &material.specular, &mut ks),
            }
            let mut exponent = Values::new();
            match shader.overrides.shininess {
                Some(shininess) => exponent.push(shininess.into()),
                None => inputs.scalar(fragments, &material.shininess, &mut exponent),
            }
            let terms = ClassicTerms {
                model,
                kd,
                ks: &ks,
                exponent: &exponent,
                occlusion: &occlusion,
                unlit: &unlit,
            };

            let mut points = Points::empty();
            locate(fragments, inputs, material.normal.as_ref(), material.bump.as_ref(), &mut points);
            terms.reflect(&mut fragments.untyped(), &points);
        },
    );
}

#[inline(always)]
fn emitted_and_ambient<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
    occlusion: &Values<Floats<S>>,
    unlit: &mut Values<Rgba<Floats<S>>>,
) {
    let mut emissive = Values::new();
    inputs.color(fragments, &shader.material.emissive, &mut emissive);

    let intensity = fragments.lighting().ambient_for(shader.reflectance());
    let own_ka = shader.material.ambient.as_ref().filter(|_| intensity != Rgb::BLACK);
    let mut ka = Values::new();
    if let Some(input) = own_ka {
        inputs.color(fragments, input, &mut ka);
    }

    for packet in 0..kd.len().max(ka.len()).max(emissive.len()).max(occlusion.len()) {
        let ka = if own_ka.is_some() { ka[packet] } else { kd[packet].rgb() };
        let light = emissive[packet] + ambient(ka, intensity.broadcast(), occlusion[packet]);
        unlit.push(light.with_alpha(kd[packet].a));
    }
}
