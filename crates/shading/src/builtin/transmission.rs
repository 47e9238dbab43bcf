//! Light that passes through a metallic-roughness material.

use rastrum_math::{Floats, Real, Rgb, Simd, Staged, Vec2, Vec3};
use rastrum_texture::{Filter, Sampler, Wrap};

use super::inputs::Inputs;
use super::{MaterialFragments, MaterialShader};
use crate::BehindGlass;
use crate::glass::{Scenery, dispersed, refract, scattering, transmittance};
use crate::pbr::Microfacets;
use crate::reflection::{Points, Values};

/// Four taps on a turned square, in units of a blur's radius. They round off the squares of a mip level.
const BLUR: [[f32; 2]; 4] = [[0.7, 0.3], [-0.3, 0.7], [-0.7, -0.3], [0.3, -0.7]];

type Colors<S> = Values<Rgb<Floats<S>>>;

/// The glass at each packet.
struct Glass<'a, S: Simd> {
    points: &'a Points<S>,
    facets: &'a Values<Microfacets<Floats<S>>>,
    /// In the world's units.
    thickness: &'a Values<Floats<S>>,
    /// The share of the light that gets through.
    passing: &'a Colors<S>,
}

/// Lets a share of the diffuse light through instead.
pub fn transmit<'m, S: Simd>(
    shader: &MaterialShader<'m>,
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    points: &Points<S>,
    facets: &mut Values<Microfacets<Floats<S>>>,
) {
    S::apart(
        #[inline(always)]
        || {
            let material = shader.material;
            let mut transmission = Values::new();
            inputs.scalar(fragments, &material.transmission, &mut transmission);
            let mut thickness = Values::new();
            match &material.volume {
                Some(volume) => inputs.scalar(fragments, &volume.thickness, &mut thickness),
                None => thickness.push(0.0.into()),
            }
            for thickness in thickness.iter_mut() {
                *thickness *= shader.scale;
            }

            let mut passing = Values::new();
            for (packet, (facets, point)) in facets.iter_mut().zip(&points.points).enumerate() {
                let tint = facets.diffuse;
                let mut share = tint * transmission[packet].min(1.0);
                facets.diffuse -= share;
                share *= facets.entering(point.facing());
                if let Some(volume) = &material.volume {
                    share *= transmittance(
                        thickness[packet],
                        volume.attenuation_color,
                        volume.attenuation_distance,
                    );
                    // Light also passes a solid's far wall, which is not drawn unless both sides are.
                    if !material.double_sided {
                        share = Rgb::select(thickness[packet].greater(0.0), share * tint, share);
                    }
                }
                passing.push(share.clamp(0.0, 1.0));
                fragments.set_filter(packet, passing[packet]);
            }

            match &fragments.lighting().behind_glass {
                BehindGlass::Wanted(fronts) if shader.refracts() => {
                    for (packet, &[position, _]) in points.places.iter().enumerate() {
                        let color = fragments.color(packet);
                        fragments.set_color(
                            packet,
                            color.rgb().with_alpha(color.a.masked(!fronts.holds(position))),
                        );
                    }
                }
                BehindGlass::Known(scenery) if shader.refracts() => {
                    Glass { points, facets, thickness: &thickness, passing: &passing }
                        .show(shader, fragments, scenery);
                    inputs.forget();
                }
                _ => {}
            }
        },
    );
}

impl<S: Simd> Glass<'_, S> {
    /// Adds the objects that show through, and leaves a filter for the backdrop alone.
    #[inline(always)]
    fn show(&self, shader: &MaterialShader, fragments: &mut MaterialFragments<S>, scenery: &Scenery) {
        let material = shader.material;
        // In glTF, an index of 0 stands for an infinite one.
        let ior = if material.ior > 0.0 { material.ior } else { 1e6 };
        let dispersion = material.volume.as_ref().map_or(0.0, |volume| volume.dispersion);
        let channels = [Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 1.0, 0.0), Rgb::new(0.0, 0.0, 1.0)];
        let rays = if dispersion > 0.0 { &channels[..] } else { &[Rgb::WHITE] };

        for packet in fragments.packets() {
            fragments.set_filter(packet, Rgb::BLACK.broadcast());
        }
        for (&channels, ior) in rays.iter().zip(dispersed(ior, dispersion)) {
            let mut directions = Staged::new();
            for (packet, point) in self.points.points.iter().enumerate() {
                // A thin wall bends light back as it leaves.
                let is_solid = self.thickness[packet].greater(0.0);
                directions.push(Vec3::select(
                    is_solid,
                    refract(point.normal, point.view(), ior.max(1e-3)),
                    -point.view(),
                ));
            }

            let mut open = Values::new();
            self.add_objects(fragments, scenery, &directions, ior, channels, &mut open);
            self.add_background(fragments, scenery, &directions, ior, &open);
        }
    }

    /// `open` gets the share of the light that passes and has met no object.
    #[inline(always)]
    fn add_objects(
        &self,
        fragments: &mut MaterialFragments<S>,
        scenery: &Scenery,
        directions: &[Vec3<Floats<S>>],
        ior: f32,
        channels: Rgb,
        open: &mut Colors<S>,
    ) {
        let mut centers = Staged::new();
        for (packet, &[position, _]) in self.points.places.iter().enumerate() {
            let exit = position + directions[packet] * self.thickness[packet];
            centers.push(scenery.footprint(exit, scattering(self.facets[packet].roughness, ior)));
            open.push(self.passing[packet] * channels.broadcast());
        }

        for [right, down] in BLUR {
            let mut footprints = Staged::new();
            for center in &centers {
                let uv: Vec2<_> = center.uv + center.per_x * right + center.per_y * down;
                footprints.push(center.moved_to(uv));
            }
            let seen = fragments.sample_at(
                &scenery.picture,
                &Sampler::new(Filter::Trilinear, Wrap::Clamp),
                &footprints,
            );
            for (packet, (seen, open)) in seen.iter().zip(open.iter_mut()).enumerate() {
                let share = self.passing[packet] * (channels / BLUR.len() as f32).broadcast();
                fragments.add_light(packet, share * seen.rgb());
                *open = (*open - share * seen.a).clamp(0.0, 1.0);
            }
        }
    }

    /// A plain background is only behind the picture. Light that glass has turned far aside comes from
    /// the environment, which gives it its rims on any background.
    #[inline(always)]
    fn add_background(
        &self,
        fragments: &mut MaterialFragments<S>,
        scenery: &Scenery,
        directions: &[Vec3<Floats<S>>],
        ior: f32,
        open: &Colors<S>,
    ) {
        let mut rays = Staged::new();
        for (packet, &direction) in directions.iter().enumerate() {
            // A reflection of this roughness scatters as far.
            rays.push((direction, (scattering(self.facets[packet].roughness, ior) * 0.5).sqrt()));
        }
        let radiance = fragments.open_radiance(&rays);

        for (packet, (point, &direction)) in self.points.points.iter().zip(directions).enumerate() {
            let turn = (direction + point.view()).length() + scattering(self.facets[packet].roughness, ior);
            let aside = match fragments.lighting().environment {
                None => 0.0.into(),
                Some(_) if scenery.shows_sky => 1.0.into(),
                Some(_) => turn.smoothstep(0.05, 0.6),
            };
            fragments.add_light(packet, open[packet] * radiance[packet] * aside);
            fragments.set_filter(packet, fragments.filter(packet) + open[packet] * aside.complement());
        }
    }
}
