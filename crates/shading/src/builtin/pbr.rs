//! Metallic-roughness materials, with their layers of sheen and clear coat.

use rastrum_math::{Floats, Real, Rgb, Rgba, Simd};

use super::facets::microfacets;
use super::inputs::Inputs;
use super::normals::locate;
use super::transmission::transmit;
use super::{MaterialFragments, MaterialShader, finish};
use crate::classic::ambient;
use crate::pbr::{Microfacets, schlick, sheen, sheen_normal};
use crate::reflection::{Incidence, Lobes, Points, Specular, Values, reflect_microfacets};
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

            if finish::is_needed(material) {
                S::apart(
                    #[inline(always)]
                    || finish::shade(shader, fragments, inputs, base, &points, &mut facets, &occlusion),
                );
            } else {
                if shader.transmits() {
                    transmit(shader, fragments, inputs, &points, &mut facets);
                }
                reflect_microfacets(&mut fragments.untyped(), &points, &facets, &occlusion);
                inputs.forget();
            }

            let mut layer = Layer { fragments, inputs, occlusion: &occlusion };
            if let Some(sheen) = &material.sheen {
                S::apart(
                    #[inline(always)]
                    || layer.add_sheen(sheen, base, &points),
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
    fn add_sheen(&mut self, fibers: &'m Sheen, base: &Values<Rgba<Floats<S>>>, points: &Points<S>) {
        let mut color = Values::new();
        let mut roughness = Values::new();
        self.inputs.color(self.fragments, &fibers.color, &mut color);
        self.inputs.scalar(self.fragments, &fibers.roughness, &mut roughness);

        let mut of_fibers = Values::new();
        let mut in_all = Values::new();
        for (packet, point) in points.points.iter().enumerate() {
            let albedo = color[packet] * Albedos::get().sheen(point.facing(), roughness[packet]);
            self.cover(packet, albedo.peak());
            of_fibers.push(albedo);
            in_all.push(albedo + base[packet].rgb() * albedo.peak().complement());
        }

        let lighting = self.fragments.lighting();
        if let Some(environment) = &lighting.environment {
            let fragments = &mut self.fragments.untyped();
            let lobes = Lobes { specular: Specular::None, albedo: &in_all, occlusion: self.occlusion };
            let mut irradiance = Values::new();
            let mut leaning = points.clone();
            for (packet, point) in leaning.points.iter_mut().enumerate() {
                point.normal = sheen_normal(point.normal, point.view(), roughness[packet]).normalize();
            }
            leaning.surroundings(fragments, environment, &lobes, &mut irradiance, &mut Values::new());
            for packet in fragments.packets() {
                fragments.add_light(packet, of_fibers[packet] * irradiance[packet]);
            }
        }
        self.inputs.forget();

        let mut incidence = Incidence::empty();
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
        reflect_microfacets(&mut self.fragments.untyped(), &points, &facets, self.occlusion);
        self.inputs.forget();
    }
}
