//! The default lighting for a surface that a shader describes.

use rastrum_math::{BATCH, Floats, Packet, Real, Rgb, Rgba, Simd, Staged, Vec3, dispatch_or_trace};

use super::{ClassicTerms, Point, Points, Values, reflect_microfacets};
use crate::classic::ambient;
use crate::pbr::Microfacets;
use crate::{Facet, FragmentBatch, Fragments, Material, Reflectance, ShaderScratch};

/// A point of a surface, as the built-in models see it. Each reads the parameters that it knows.
#[derive(Clone, Copy, Debug)]
pub struct Surface<R = f32> {
    /// The offset from the eye, along the world's axes.
    pub position: Vec3<R>,
    /// The normal that is lit, of any length. On a back face, turn it round yourself.
    pub normal: Vec3<R>,
    /// The normal before anything bent it, of any length. Shadows are looked up along it.
    pub smooth_normal: Vec3<R>,
    /// Its triangle, from [`Fragments::facet`]. Without that, shadows show the facets of a coarse mesh.
    pub facet: Option<Facet<R>>,
    /// The base colour, or kd and ka.
    pub color: Rgb<R>,
    /// The share of ambient and environment light that arrives.
    pub occlusion: R,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: R,
    /// Perceptual roughness.
    pub roughness: R,
    /// ks, for Phong and Blinn-Phong.
    pub specular: Rgb<R>,
    /// Their exponent.
    pub exponent: R,
}

impl<R: Real> Surface<R> {
    /// With the other parameters of the default [`Material`].
    #[inline(always)]
    pub fn new(position: Vec3<R>, normal: Vec3<R>, color: Rgb<R>) -> Self {
        Self {
            position,
            normal,
            smooth_normal: normal,
            facet: None,
            color,
            occlusion: 1.0.into(),
            metallic: 0.0.into(),
            roughness: Material::ROUGHNESS.into(),
            specular: Material::SPECULAR.broadcast(),
            exponent: Material::SHININESS.into(),
        }
    }
}

impl<S: Simd> Surface<Floats<S>> {
    #[inline(always)]
    pub(crate) fn store(&self) -> Surface<Packet> {
        Surface {
            position: self.position.store(),
            normal: self.normal.store(),
            smooth_normal: self.smooth_normal.store(),
            facet: self.facet.map(
                #[inline(always)]
                |Facet { normal, bulge, lean }| Facet {
                    normal: normal.store(),
                    bulge: bulge.store(),
                    lean: lean.store(),
                },
            ),
            color: self.color.store(),
            occlusion: self.occlusion.store(),
            metallic: self.metallic.store(),
            roughness: self.roughness.store(),
            specular: self.specular.store(),
            exponent: self.exponent.store(),
        }
    }
}

impl<S: Simd, F> Fragments<'_, S, F> {
    /// What one surface for each packet reflects of all the frame's light: lamps with their shadows,
    /// ambient light and the environment. A [`Material`] with the same parameters gives the same.
    #[inline(always)]
    pub fn light(&mut self, model: Reflectance, surfaces: &[Surface<Floats<S>>]) -> Staged<Rgb<Floats<S>>> {
        let mut stored = Staged::new();
        let mut colors = Staged::new();
        for surface in surfaces {
            stored.push(surface.store());
            colors.push(Rgba::default());
        }
        self.light_stored(model, &stored, &mut colors);
        loaded(&colors)
    }

    #[inline(always)]
    pub(crate) fn light_stored(
        &mut self,
        model: Reflectance,
        surfaces: &[Surface<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        light(model, surfaces, &self.batch, colors, self.scratch);
    }
}

#[inline(always)]
pub(super) fn loaded<S: Simd>(colors: &[Rgba<Packet>]) -> Staged<Rgb<Floats<S>>> {
    let mut loaded = Staged::new();
    for color in colors {
        loaded.push(color.load().rgb());
    }
    loaded
}

/// It is not generic, and so is compiled once, here, and not with each user's shader.
#[inline(never)]
fn light(
    model: Reflectance,
    surfaces: &[Surface<Packet>],
    whole: &FragmentBatch,
    colors: &mut [Rgba<Packet>],
    scratch: &mut ShaderScratch,
) {
    dispatch_or_trace!(scratch.simd, simd => {
        // Made here, not passed in: copying a struct that was just written stalls the processor.
        let packets = &whole.packets[..surfaces.len()];
        let batch = FragmentBatch { packets, colors, filters: &mut [], ..*whole };
        light_with(simd, model, surfaces, &mut Fragments::new(batch, scratch, &mut [0; BATCH]))
    });
}

#[inline(always)]
fn light_with<S: Simd>(_: S, model: Reflectance, surfaces: &[Surface<Packet>], fragments: &mut Fragments<S>) {
    let lighting = fragments.lighting();
    let ambient_light = lighting.ambient_for(model).broadcast();
    let mut points = Points::empty();
    let mut occlusion = Values::new();
    for (packet, surface) in surfaces.iter().enumerate() {
        let position = surface.position.load();
        points.points.push(Point::new(surface.normal.load(), 1.0.into(), lighting.toward_eye(position)));
        points.places.push([position, surface.smooth_normal.load().normalize()]);
        if let Some(Facet { normal, bulge, lean }) = &surface.facet {
            points.facets.push(Facet { normal: normal.load(), bulge: bulge.load(), lean: lean.load() });
        }
        occlusion.push(surface.occlusion.load());

        let color = surface.color.load();
        match model {
            Reflectance::Unlit => fragments.set_color(packet, color.opaque()),
            Reflectance::Ambient | Reflectance::Pbr => {
                fragments.set_color(packet, ambient(color, ambient_light, occlusion[packet]).opaque())
            }
            // `ClassicTerms` has the ambient term.
            Reflectance::Lambert | Reflectance::Phong | Reflectance::BlinnPhong => {}
        }
    }

    // Facets go by the packet's number, so all need one or none.
    if points.facets.len() < surfaces.len() {
        points.facets.clear();
    }

    match model {
        Reflectance::Unlit | Reflectance::Ambient => {}
        Reflectance::Pbr => {
            let mut facets = Values::new();
            for Surface { color, metallic, roughness, .. } in surfaces {
                facets.push(Microfacets::metallic_roughness(
                    color.load(),
                    metallic.load().saturate(),
                    roughness.load().saturate(),
                ));
            }
            reflect_microfacets(fragments, &points, &facets, &occlusion);
        }
        Reflectance::Lambert | Reflectance::Phong | Reflectance::BlinnPhong => {
            let mut kd = Values::new();
            let mut ks = Values::new();
            let mut exponent = Values::new();
            let mut glow = Values::new();
            glow.push(Rgb::BLACK.broadcast());
            for surface in surfaces {
                kd.push(surface.color.load().opaque());
                ks.push(surface.specular.load());
                exponent.push(surface.exponent.load());
            }
            let terms = ClassicTerms {
                model,
                kd: &kd,
                ks: &ks,
                exponent: &exponent,
                occlusion: &occlusion,
                glow: &glow,
                ambient: lighting.ambient,
            };
            terms.reflect(fragments, &points);
        }
    }
}
