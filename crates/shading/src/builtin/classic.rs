//! Ambient, Lambert, Phong and Blinn-Phong materials.

use rastrum_math::{Floats, Rgb, Rgba, Simd};

use super::inputs::Inputs;
use super::normals::locate;
use super::{MaterialFragments, MaterialShader};
use crate::ColorInput;
use crate::classic::ambient;
use crate::reflection::{ClassicTerms, Points, Values};

pub fn shade<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    kd: &Values<Rgba<Floats<S>>>,
) {
    S::apart(
        #[inline(always)]
        || {
            let material = shader.material;
            let model = shader.reflectance();
            let mut occlusion = Values::new();
            inputs.occlusion(fragments, material, &mut occlusion);
            let mut glow = Values::new();
            inputs.color(fragments, &material.emissive, &mut glow);

            let mut ambient = fragments.lighting().ambient_for(model);
            if let Some(ka) = material.ambient.as_ref().filter(|_| ambient != Rgb::BLACK) {
                S::apart(
                    #[inline(always)]
                    || add_ambient(fragments, inputs, ka, ambient, &occlusion, &mut glow),
                );
                ambient = Rgb::BLACK;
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

            let mut points = Points::empty();
            locate(fragments, inputs, material.normal.as_ref(), material.bump.as_ref(), &mut points);
            let terms = ClassicTerms {
                model,
                kd,
                ks: &ks,
                exponent: &exponent,
                occlusion: &occlusion,
                glow: &glow,
                ambient,
            };
            terms.reflect(&mut fragments.untyped(), &points);
        },
    );
}

/// Adds what a ka of the material's own reflects to the glow.
#[inline(always)]
fn add_ambient<'m, S: Simd>(
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    input: &'m ColorInput,
    intensity: Rgb,
    occlusion: &Values<Floats<S>>,
    glow: &mut Values<Rgb<Floats<S>>>,
) {
    let mut ka = Values::new();
    inputs.color(fragments, input, &mut ka);

    // A constant glow becomes one for each packet, if what is added varies.
    let first = glow[0];
    while glow.len() < ka.len().max(occlusion.len()) {
        glow.push(first);
    }
    for (packet, glow) in glow.iter_mut().enumerate() {
        *glow += ambient(ka[packet], intensity.broadcast(), occlusion[packet]);
    }
}
