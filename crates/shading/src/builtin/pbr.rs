//! Metallic-roughness materials, with their layers of sheen and clear coat.

use rastrum_math::{Floats, Real, Rgb, Rgba, Simd};

use super::facets::microfacets;
use super::inputs::Inputs;
use super::normals::locate;
use super::transmission::transmit;
use super::{MaterialFragments, MaterialShader, finish};
use crate::classic::ambient;
use crate::pbr::{Microfacets, schlick, sheen};
use crate::reflection::{Incidence, Lobes, Points, Values, reflect_microfacets};
use crate::{Albedos, Clearcoat, Sheen};

pub fn shade<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    base: &Values<Rgba<Floats<S>>>,
) {
    S::apart(
        #[inline(always)]
        || {
            let material = shader.material;
            let mut emissive = Values::new();
            let mut occlusion = Values::new();
            let mut facets = Values::new();
            let mut points = Points::empty();
            inputs.color(fragments, &material.emissive, &mut emissive);
            // Occlusion comes just before roughness, since they often share an image.
            inputs.occlusion(fragments, material, &mut occlusion);
            microfacets(material, fragments, inputs, base, &mut facets);
            locate(fragments, inputs, material.normal.as_ref(), material.bump.as_ref(), &mut points);

            let intensity = fragments.lighting().ambient.broadcast();
            for packet in fragments.packets() {
                let light = emissive[packet] + ambient(base[packet].rgb(), intensity, occlusion[packet]);
                fragments.set_color(packet, light.with_alpha(base[packet].a));
            }
            if material.iridescence.is_some() {
                S::apart(
                    #[inline(always)]
                    || finish::lay_film(material, fragments, inputs, base, &points, &mut facets),
                );
            }
            if shader.transmits() {
                transmit(shader, fragments, inputs, &points, &mut facets);
            }
            let mut layer = Layer { fragments, inputs, occlusion: &occlusion };
            if finish::is_needed(material) {
                let Layer { fragments, inputs, occlusion } = &mut layer;
                S::apart(
                    #[inline(always)]
                    || finish::reflect(material, fragments, inputs, base, &points, &mut facets, occlusion),
                );
            } else {
                layer.reflect(&points, &facets);
            }
            if let Some(sheen) = &material.sheen {
                S::apart(
                    #[inline(always)]
                    || layer.add_sheen(sheen, &points),
                );
            }
            if let Some(coat) = &material.clearcoat {
                S::apart(
                    #[inline(always)]
                    || layer.add_clearcoat(coat),
                );
            }
        },
    );
}

/// What every layer of the material works with. Each changes the batch's colours.
struct Layer<'a, 'b, 'f, 'm, S: Simd> {
    fragments: &'a mut MaterialFragments<'b, 'f, S>,
    inputs: &'a mut Inputs<'m>,
    occlusion: &'a Values<Floats<S>>,
}

impl<'m, S: Simd> Layer<'_, '_, '_, 'm, S> {
    /// A layer on top keeps a share of the light from the layers below, and of that from behind.
    #[inline(always)]
    fn cover(&mut self, packet: usize, share: Floats<S>) {
        let below = self.fragments.color(packet);
        self.fragments.set_color(packet, (below.rgb() * share.complement()).with_alpha(below.a));
        let passing = self.fragments.filter(packet);
        self.fragments.set_filter(packet, passing * share.complement());
    }

    #[inline(always)]
    fn reflect(&mut self, points: &Points<S>, facets: &Values<Microfacets<Floats<S>>>) {
        reflect_microfacets(&mut self.fragments.untyped(), points, facets, self.occlusion);
        self.inputs.forget();
    }

    #[inline(always)]
    fn add_sheen(&mut self, fibers: &'m Sheen, points: &Points<S>) {
        let mut color = Values::new();
        let mut roughness = Values::new();
        let mut irradiance = Values::new();
        self.inputs.color(self.fragments, &fibers.color, &mut color);
        self.inputs.scalar(self.fragments, &fibers.roughness, &mut roughness);
        let lighting = self.fragments.lighting();
        let mut incidence = Incidence::empty();
        match &lighting.environment {
            Some(environment) => {
                let lobes = Lobes { roughness: None, albedo: &color, occlusion: self.occlusion };
                points.surroundings(
                    &mut self.fragments.untyped(),
                    environment,
                    &lobes,
                    &mut irradiance,
                    &mut Values::new(),
                )
            }
            None => irradiance.push(Rgb::BLACK.broadcast()),
        }
        self.inputs.forget();
        for (packet, point) in points.points.iter().enumerate() {
            let albedo = color[packet] * Albedos::get().sheen(point.facing(), roughness[packet]);
            self.cover(packet, albedo.peak());
            self.fragments.add_light(packet, albedo * irradiance[packet] * self.occlusion[packet]);
        }
        for light in &lighting.lights {
            points.meet(light, &mut incidence);
            for (packet, cosines) in incidence.cosines.iter().enumerate() {
                let Some(cosines) = cosines else { continue };
                self.fragments.add_light(
                    packet,
                    color[packet] * incidence.intensities[packet] * sheen(cosines, roughness[packet]),
                );
            }
        }
    }

    /// The coat is a white metal that covers the share `weight · F(n·v)`.
    #[inline(always)]
    fn add_clearcoat(&mut self, coat: &'m Clearcoat) {
        let mut weight = Values::new();
        let mut roughness = Values::new();
        let mut facets = Values::new();
        let mut points = Points::empty();
        self.inputs.scalar(self.fragments, &coat.weight, &mut weight);
        self.inputs.scalar(self.fragments, &coat.roughness, &mut roughness);
        locate(self.fragments, self.inputs, coat.normal.as_ref(), None, &mut points);
        for (packet, point) in points.points.iter().enumerate() {
            let fresnel = Floats::from(0.04).lerp(1.0, schlick(point.facing()));
            let share = fresnel * weight[packet].min(1.0);
            self.cover(packet, share);
            let diffuse = Rgb::BLACK.broadcast();
            let roughness = roughness[packet].min(1.0);
            facets.push(Microfacets {
                diffuse,
                f0: Rgb::splat(share),
                f90: share,
                dielectric_f0: share,
                roughness,
            });
        }
        self.reflect(&points, &facets);
    }
}
