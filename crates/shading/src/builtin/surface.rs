//! Where each fragment is, which way it faces, and what light reaches it.

use rastrum_math::{Floats, Packet, Real, Rgb, Simd, Staged, TangentBasis, Vec2, Vec3, Vec4};
use rastrum_texture::{Footprint, Solid};

use super::Batch;
use super::inputs::{Inputs, Values, footprint};
use crate::normal::tangent_from_steps;
use crate::prefilter::ROUGHEST_LEVEL;
use crate::{
    Arrival, Cosines, Environment, ImageMap, Map, PlacedLight, ScaledMap, bump_normal, mapped_normal,
};

/// The normal, on the side that faces the eye, and the direction to the eye.
///
/// The normal is kept with the factor that makes it a unit vector. Multiplying in a later loop leaves
/// few operations waiting for the square root and the division.
#[derive(Clone, Copy)]
pub struct Point<R> {
    normal: (Vec3<R>, R),
    /// Of any length, since it goes unused where no light arrives.
    view: Vec3<R>,
}

impl<R: Real> Point<R> {
    #[inline(always)]
    pub fn normal(&self) -> Vec3<R> {
        self.normal.0 * self.normal.1
    }

    #[inline(always)]
    pub fn view(&self) -> Vec3<R> {
        self.view.normalize()
    }

    #[inline(always)]
    fn set_normal(&mut self, unit: Vec3<R>) {
        self.normal = (unit, 1.0.into());
    }
}

impl<S: Simd> Point<Floats<S>> {
    #[inline(always)]
    fn at(fragments: &Batch<S>, packet: usize) -> Self {
        let view = match fragments.toward_eye(packet) {
            Some(view) => view,
            None => fragments.lighting().toward_eye(fragments.varyings(packet).position),
        };
        let normal = fragments.varyings(packet).normal;
        Self {
            normal: (normal, side(fragments, packet) / normal.dot(normal).max(f32::MIN_POSITIVE).sqrt()),
            view,
        }
    }
}

/// The fragments of a batch as points of a surface.
pub struct Surface<S: Simd> {
    pub points: Staged<Point<Floats<S>>>,
    /// The position, and the normal before any map bent it; only if a light depends on them.
    places: Staged<[Vec3<Floats<S>>; 2]>,
}

/// One light at every packet.
pub struct Incidence<S: Simd> {
    /// None for a packet that faces away from the light.
    pub cosines: Staged<Option<Cosines<Floats<S>>>>,
    pub intensities: Values<Rgb<Floats<S>>>,
}

impl<S: Simd> Incidence<S> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self { cosines: Staged::new(), intensities: Values::new() }
    }

    /// [`Surface::meet`] for one light on a surface that no map bends, without storing its points.
    pub fn meet_once(&mut self, fragments: &Batch<S>, light: &Arrival) {
        S::vectorize(
            #[inline(always)]
            || {
                self.intensities.push(light.intensity.broadcast());
                for packet in fragments.packets() {
                    self.meet(&Point::at(fragments, packet), light.direction.broadcast());
                }
            },
        );
    }

    /// Adds a packet's cosines, and returns whether it faces the light.
    #[inline(always)]
    fn meet(&mut self, point: &Point<Floats<S>>, light: Vec3<Floats<S>>) -> bool {
        let is_lit = point.normal().dot(light).greater(0.0).any();
        if is_lit {
            self.cosines.push(Some(Cosines::new(point.normal(), light, point.view())));
        } else {
            self.cosines.push(None);
        }
        is_lit
    }
}

/// 1 on a front face, −1 on a back face.
#[inline(always)]
fn side<S: Simd>(fragments: &Batch<S>, packet: usize) -> Floats<S> {
    Floats::select(fragments.front_facing(packet), 1.0.into(), (-1.0).into())
}

/// A tangent for a basis that the mesh has none for. `normal` is that of the front.
#[inline(always)]
fn own_tangent<S: Simd>(
    fragments: &Batch<S>,
    packet: usize,
    basis: TangentBasis,
    normal: Vec3<Floats<S>>,
) -> Vec4<Floats<S>> {
    let [here, right, below] = fragments.varyings_with_neighbors(packet);
    let [to_right, to_below] = match basis.uv_set {
        0 => [right.uv - here.uv, below.uv - here.uv],
        _ => [right.second_uv - here.second_uv, below.second_uv - here.second_uv],
    };
    let steps = [right.position - here.position, below.position - here.position];
    tangent_from_steps(normal, steps, [basis.turned(to_right), basis.turned(to_below)])
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self { points: Staged::new(), places: Staged::new() }
    }

    pub fn locate<'m>(
        &mut self,
        fragments: &mut Batch<S>,
        inputs: &mut Inputs<'m>,
        normal_map: Option<&'m ScaledMap>,
        bump: Option<&'m ScaledMap>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let lighting = fragments.lighting();
                let needs_places = lighting.lights.iter().any(|light| light.uniform_arrival().is_none());
                for packet in fragments.packets() {
                    let point = Point::at(fragments, packet);
                    self.points.push(point);
                    if needs_places {
                        self.places.push([fragments.varyings(packet).position, point.normal()]);
                    }
                }
                if let Some(ScaledMap { map, scale }) = normal_map {
                    inputs.sample(fragments, map);
                    let unmet = inputs.unmet_basis(map);
                    for (packet, point) in self.points.iter_mut().enumerate() {
                        let texel = fragments.lookups().1[packet].load().rgb();
                        let side = side(fragments, packet);
                        let tangent = match unmet {
                            None => fragments.varyings(packet).tangent,
                            Some(basis) => own_tangent(fragments, packet, basis, point.normal() * side),
                        };
                        point.set_normal(mapped_normal(point.normal(), tangent * side, texel, *scale));
                    }
                }
                if let Some(bump) = bump {
                    self.bump(fragments, inputs, bump);
                }
            },
        );
    }

    #[inline(always)]
    fn bump(&mut self, fragments: &mut Batch<S>, inputs: &mut Inputs, bump: &ScaledMap) {
        let mut rises = Staged::new();
        rises.extend(fragments.packets().map(|_| [Packet::splat(0.0); 2]));
        match &bump.map {
            Map::Image(image) => image_rises(fragments, inputs, image, &mut rises),
            Map::Solid(solid) => solid_rises(fragments, solid, &mut rises),
        }
        inputs.forget();
        for (packet, (point, [right_rise, lower_rise])) in self.points.iter_mut().zip(rises).enumerate() {
            let [here, right, below] = fragments.varyings_with_neighbors(packet);
            let steps = [right.position - here.position, below.position - here.position];
            // Heights are in the mesh's units, and grow with the object.
            let in_mesh = (right.local - here.local).length() + (below.local - here.local).length();
            let scale = (steps[0].length() + steps[1].length()) / in_mesh.max(1e-30)
                * side(fragments, packet)
                * bump.scale;
            point.set_normal(bump_normal(
                point.normal(),
                steps,
                [right_rise.load() * scale, lower_rise.load() * scale],
            ));
        }
    }

    /// The angles and the intensity of one light at every packet.
    pub fn meet(&self, light: &PlacedLight, incidence: &mut Incidence<S>) {
        S::vectorize(
            #[inline(always)]
            || {
                incidence.cosines.clear();
                incidence.intensities.clear();
                if let Some(arrival) = light.uniform_arrival() {
                    incidence.intensities.push(arrival.intensity.broadcast());
                    for point in &self.points {
                        incidence.meet(point, arrival.direction.broadcast());
                    }
                    return;
                }
                for (point, &[position, smooth_normal]) in self.points.iter().zip(&self.places) {
                    let mut arrival = light.arrival(position);
                    if incidence.meet(point, arrival.direction) {
                        arrival.intensity = arrival.intensity * light.visibility(position, smooth_normal);
                    }
                    incidence.intensities.push(arrival.intensity);
                }
            },
        );
    }

    /// The environment's light: around the mirror direction for a roughness, or else the
    /// irradiance over π.
    pub fn environment(
        &self,
        fragments: &mut Batch<S>,
        environment: &Environment,
        roughness: Option<&Values<Floats<S>>>,
        light: &mut Values<Rgb<Floats<S>>>,
    ) {
        S::vectorize(
            #[inline(always)]
            || {
                let (mut directions, mut levels) = (Staged::new(), Staged::new());
                for (packet, point) in self.points.iter().enumerate() {
                    let mut direction = point.normal();
                    if let Some(roughness) = roughness {
                        // A rough lobe leans from the mirror direction towards the normal.
                        direction = point
                            .view()
                            .reflect(point.normal())
                            .lerp(point.normal(), roughness[packet].squared().squared());
                        levels.push((roughness[packet] * ROUGHEST_LEVEL as f32).store());
                    }
                    directions.push(environment.to_map(direction).store());
                }
                let cube = if roughness.is_some() {
                    &environment.light.specular
                } else {
                    &environment.light.diffuse
                };
                let (lookups, texels) = fragments.lookups();
                lookups.sample_cube(cube, &directions, &levels, texels);
                for texel in texels {
                    light.push(texel.load().rgb().scaled(environment.intensity));
                }
            },
        );
    }
}

/// The change in height towards the next pixel on the right and below. Slopes are taken over at
/// least two texels, so that magnified texels do not show as facets.
#[inline(always)]
fn image_rises<S: Simd>(
    fragments: &mut Batch<S>,
    inputs: &Inputs,
    image: &ImageMap,
    rises: &mut [[Packet; 2]],
) {
    let mut centers = Staged::new();
    for packet in fragments.packets() {
        centers.push(footprint(fragments, packet, image));
    }
    for (axis, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
        let (mut shifted, mut weights) = (Staged::new(), Staged::new());
        for center in &centers {
            let (per_x, per_y) = (center.per_x.to_array()[axis], center.per_y.to_array()[axis]);
            let step =
                (per_x.abs().max(per_y.abs()) * 0.5).max(1.0 / image.texture.size()[axis] as f32) * side;
            let offset = if axis == 0 { Vec2::new(step, 0.0.into()) } else { Vec2::new(0.0.into(), step) };
            shifted.push(Footprint { uv: center.uv + offset, ..*center }.store());
            weights.push(Vec2::new(per_x, per_y) / (step * 2.0));
        }
        let (lookups, texels) = fragments.lookups();
        lookups.sample(&image.texture, &inputs.sampler(image), &shifted, texels);
        for ((rise, texel), weight) in rises.iter_mut().zip(texels).zip(weights) {
            let height = texel.r.load::<S>();
            *rise =
                [(rise[0].load() + height * weight.x).store(), (rise[1].load() + height * weight.y).store()];
        }
    }
}

#[inline(always)]
fn solid_rises<S: Simd>(fragments: &mut Batch<S>, solid: &Solid, rises: &mut [[Packet; 2]]) {
    let mut places: [Staged<Vec3<Packet>>; 3] = Default::default();
    for packet in fragments.packets() {
        for (places, at) in places.iter_mut().zip(fragments.varyings_with_neighbors(packet)) {
            places.push(at.local.store());
        }
    }
    for (places, weights) in places.iter().zip([[-1.0, -1.0], [1.0, 0.0], [0.0, 1.0]]) {
        let (lookups, texels) = fragments.lookups();
        lookups.sample_solid(solid, places, texels);
        for (rise, texel) in rises.iter_mut().zip(texels) {
            let height = texel.r.load::<S>();
            *rise = [
                (rise[0].load() + height * weights[0]).store(),
                (rise[1].load() + height * weights[1]).store(),
            ];
        }
    }
}
