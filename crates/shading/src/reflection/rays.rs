//! The environment's light in directions of a shader's own choosing.

use rastrum_math::{BATCH, Floats, Packet, Real, Rgb, Rgba, Simd, Staged, Vec2, Vec3, dispatch_or_trace};

use super::surface::loaded;
use super::{Lobes, Point, Points, Specular, Values};
use crate::{Environment, FragmentBatch, Fragments, ShaderScratch};

/// A shader does not say what colour its surface is, so that and its neighbours are taken to be this grey.
const ALBEDO: f32 = 0.5;

impl<S: Simd, F> Fragments<'_, S, F> {
    /// The environment's irradiance over π at one normal for each packet, past whatever blocks it: what
    /// a matt surface shows of it, over its colour. Normals may have any length.
    #[inline(always)]
    pub fn irradiance(&mut self, normals: &[Vec3<Floats<S>>]) -> Staged<Rgb<Floats<S>>> {
        let mut stored = Staged::new();
        for normal in normals {
            stored.push(normal.store());
        }
        loaded(self.shadowed_light(0, &stored, None))
    }

    /// The environment's light from one direction for each packet, past whatever blocks it, and blurred
    /// as a surface of some roughness blurs it. Directions may have any length. One that points into
    /// the surface, as for a sky or a refraction, is never blocked.
    #[inline(always)]
    pub fn radiance(&mut self, rays: &[(Vec3<Floats<S>>, Floats<S>)]) -> Staged<Rgb<Floats<S>>> {
        let (directions, roughness) = stored(rays);
        loaded(self.shadowed_light(0, &directions, Some(&roughness)))
    }

    /// [`radiance`](Self::radiance), as if nothing blocked it.
    #[inline(always)]
    pub fn open_radiance(&mut self, rays: &[(Vec3<Floats<S>>, Floats<S>)]) -> Staged<Rgb<Floats<S>>> {
        let (directions, roughness) = stored(rays);
        loaded(self.open_light(&directions, Some(&roughness)))
    }

    /// Without an environment, it is black.
    #[inline(always)]
    fn open_light(&mut self, directions: &[Vec3<Packet>], roughness: Option<&[Packet]>) -> &[Rgba<Packet>] {
        let (lookups, texels) = self.scratch.lookups();
        let light = &mut texels[..directions.len()];
        match &self.batch.lighting.environment {
            Some(environment) => environment.look_up(S::LEVEL, lookups, directions, roughness, light),
            None => light.fill(Rgba::default()),
        }
        light
    }

    /// For the packets from `first` on.
    #[inline(always)]
    pub(crate) fn shadowed_light(
        &mut self,
        first: usize,
        directions: &[Vec3<Packet>],
        roughness: Option<&[Packet]>,
    ) -> &[Rgba<Packet>] {
        self.open_light(directions, roughness);
        let lighting = self.batch.lighting;
        if let Some(environment) = lighting.environment.as_ref().filter(|_| !lighting.blockers.is_empty()) {
            Rays { environment, first, directions, roughness }.shadow(&self.batch, self.scratch);
        }
        &self.scratch.lookups().1[..directions.len()]
    }
}

#[inline(always)]
fn stored<S: Simd>(rays: &[(Vec3<Floats<S>>, Floats<S>)]) -> (Staged<Vec3<Packet>>, Staged<Packet>) {
    let mut directions = Staged::new();
    let mut roughnesses = Staged::new();
    for (direction, roughness) in rays {
        directions.push(direction.store());
        roughnesses.push(roughness.store());
    }
    (directions, roughnesses)
}

/// Mirror directions if they have a roughness, and else normals.
struct Rays<'a> {
    environment: &'a Environment,
    first: usize,
    directions: &'a [Vec3<Packet>],
    roughness: Option<&'a [Packet]>,
}

impl Rays<'_> {
    /// Shadows the open light in the scratch. It is not generic, and so is not compiled with each user's shader.
    #[inline(never)]
    fn shadow(&self, whole: &FragmentBatch, scratch: &mut ShaderScratch) {
        dispatch_or_trace!(scratch.simd, simd => {
            let packets = &whole.packets[self.first..][..self.directions.len()];
            let batch = FragmentBatch { packets, colors: &mut [], filters: &mut [], ..*whole };
            self.shadow_with(simd, &mut Fragments::new(batch, scratch, &mut [0; BATCH]))
        });
    }

    #[inline(always)]
    fn shadow_with<S: Simd>(&self, _: S, fragments: &mut Fragments<S>) {
        let lighting = fragments.lighting();
        let Some(viewpoint) = lighting.blockers.viewpoint() else { return };

        let mut points = Points::empty();
        let mut is_blockable = Staged::new();
        let mut roughness = Values::new();
        let mut open = Values::new();
        for packet in fragments.packets() {
            // The shader's varyings are its own affair, but its place in clip space is known.
            let at = &fragments.batch.packets[packet];
            let clip = fragments.batch.screen.corners;
            let (position, is_in_scene) = viewpoint.unproject(clip.interpolate::<S, _>(at));
            let mut corners = [position; 3];
            for (corner, weights) in corners.iter_mut().zip([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]) {
                *corner =
                    viewpoint.unproject(clip.interpolate_with::<S, _>(at, Vec2::from(weights).broadcast())).0;
            }

            let view = lighting.view(position);
            let [a, b, c] = corners;
            let across = (b - a).normalize().cross((c - a).normalize());
            let face = across.normalize() * across.dot(view).sign();
            let direction = self.directions[packet].load::<S>().normalize();
            is_blockable.push(is_in_scene & direction.dot(face).greater(0.0));

            let normal = if self.roughness.is_some() { (direction + view).normalize() } else { direction };
            points.points.push(Point::new(normal, 1.0.into(), view));
            points.places.push([position, face]);
            roughness.push(if let Some(given) = self.roughness {
                given[packet].load().saturate()
            } else {
                1.0.into()
            });
            open.push(fragments.lookups().1[packet].load().rgb());
        }

        let mut albedo = Values::new();
        albedo.push(Rgb::splat(ALBEDO).broadcast());
        let mut occlusion = Values::new();
        occlusion.push(1.0.into());
        let specular = match self.roughness {
            Some(_) => Specular::Gathered { roughness: &roughness, radiance: &open },
            None => Specular::None,
        };
        let mut irradiance = Values::new();
        let mut radiance = Values::new();
        let lobes = Lobes { specular, albedo: &albedo, occlusion: &occlusion };
        points.surroundings(fragments, self.environment, &lobes, &mut irradiance, &mut radiance);

        let shadowed = if self.roughness.is_some() { &radiance } else { &irradiance };
        for (packet, light) in fragments.lookups().1.iter_mut().enumerate() {
            *light = Rgb::select(is_blockable[packet], shadowed[packet], open[packet]).opaque().store();
        }
    }
}
