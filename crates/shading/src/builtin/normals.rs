//! Which way each fragment faces, once its maps have bent it.

use rastrum_math::{Floats, Packet, Real, Simd, Staged, TangentBasis, Vec2, Vec3, Vec4};
use rastrum_texture::{Footprint, Solid, SolidFootprint};

use super::MaterialFragments;
use super::inputs::{Inputs, footprint, solid_footprint};
use crate::reflection::{Point, Points};
use crate::{Facet, ImageMap, Map, ScaledMap, bump_normal, mapped_normal, tangent_from_steps};

#[inline(always)]
fn view<S: Simd>(fragments: &MaterialFragments<S>, packet: usize) -> Vec3<Floats<S>> {
    match fragments.toward_eye(packet) {
        Some(view) => view,
        None if fragments.lighting().is_seen_head_on => fragments.varyings(packet).normal,
        None => fragments.lighting().toward_eye(fragments.varyings(packet).position),
    }
}

/// Whether the corners of a packet's triangles have one normal, as on a wall or a machined part.
#[inline(always)]
fn is_flat<S: Simd>(fragments: &MaterialFragments<S>, packet: usize) -> bool {
    let [to_second, to_third] = fragments.steps(packet);
    let Vec3 { x, y, z } = to_second.normal.abs() + to_third.normal.abs();
    (x + y + z).equals(0.0).all()
}

/// Finds the unit normals of fronts, packet after packet. Those of a flat triangle share one.
struct SmoothNormals<S: Simd> {
    /// Of the last packet.
    normal: Vec3<Floats<S>>,
    triangle: Option<usize>,
    is_flat: bool,
}

impl<S: Simd> SmoothNormals<S> {
    #[inline(always)]
    fn at(&mut self, fragments: &MaterialFragments<S>, packet: usize) -> Vec3<Floats<S>> {
        let triangle = fragments.sole_triangle(packet);
        if triangle != self.triangle {
            self.triangle = triangle;
            self.is_flat = triangle.is_some() && is_flat(fragments, packet);
        } else if self.is_flat {
            return self.normal;
        }
        self.normal = fragments.varyings(packet).normal.renormalize();
        self.normal
    }
}

/// Fills in the points of a batch.
pub fn locate<'m, S: Simd>(
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    normal_map: Option<&'m ScaledMap>,
    bump_map: Option<&'m ScaledMap>,
    points: &mut Points<S>,
) {
    S::vectorize(
        #[inline(always)]
        || {
            let needs_places = Points::<S>::needs_places(fragments.lighting());
            let mut normals =
                SmoothNormals { normal: Vec3::splat(0.0.into()), triangle: None, is_flat: false };
            for packet in fragments.packets() {
                let normal = normals.at(fragments, packet) * side(fragments, packet);
                let point = Point::with_unit_normal(normal, view(fragments, packet));
                points.points.push(point);
                if needs_places {
                    points.places.push([fragments.varyings(packet).position, point.normal]);
                }
            }
            if fragments.lighting().has_shadows() {
                S::apart(
                    #[inline(always)]
                    || find_facets(fragments, &mut points.facets),
                );
            }
            if let Some(map) = normal_map {
                apply_normal_map(fragments, inputs, map, &mut points.points);
            }
            if let Some(map) = bump_map {
                S::apart(
                    #[inline(always)]
                    || apply_bump_map(fragments, inputs, map, &mut points.points),
                );
            }
        },
    );
}

#[inline(always)]
fn find_facets<S: Simd>(fragments: &MaterialFragments<S>, facets: &mut Staged<Facet<Floats<S>>>) {
    for packet in fragments.packets() {
        let side = side(fragments, packet);
        facets.push(fragments.facet(
            packet,
            #[inline(always)]
            |at| [at.position, at.normal * side],
        ));
    }
}

#[inline(always)]
fn apply_normal_map<'m, S: Simd>(
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs<'m>,
    ScaledMap { map, scale }: &'m ScaledMap,
    points: &mut [Point<Floats<S>>],
) {
    inputs.sample(fragments, map);
    let unmet = inputs.unmet_basis(map);
    for (packet, point) in points.iter_mut().enumerate() {
        let texel = fragments.lookups().1[packet].load().rgb();
        let tangent = tangent(fragments, packet, unmet, point.normal);
        point.normal = mapped_normal(point.normal, tangent, texel, *scale);
    }
}

/// The tangent on the side that faces the eye: the mesh's, or one for a basis that it leaves `unmet`.
#[inline(always)]
pub fn tangent<S: Simd>(
    fragments: &MaterialFragments<S>,
    packet: usize,
    unmet: Option<TangentBasis>,
    normal: Vec3<Floats<S>>,
) -> Vec4<Floats<S>> {
    let side = side(fragments, packet);
    let of_front = match unmet {
        None => fragments.varyings(packet).tangent,
        Some(basis) => own_tangent(fragments, packet, basis, normal * side),
    };
    of_front * side
}

#[inline(always)]
fn apply_bump_map<S: Simd>(
    fragments: &mut MaterialFragments<S>,
    inputs: &mut Inputs,
    bump: &ScaledMap,
    points: &mut [Point<Floats<S>>],
) {
    let mut rises = Staged::new();
    rises.extend(fragments.packets().map(|_| [Packet::splat(0.0); 2]));
    match &bump.map {
        Map::Image(image) => image_rises(fragments, inputs, image, &mut rises),
        Map::Solid(solid) => solid_rises(fragments, solid, &mut rises),
    }
    inputs.forget();

    for (packet, (point, [right_rise, lower_rise])) in points.iter_mut().zip(rises).enumerate() {
        let [here, right, below] = fragments.varyings_with_neighbors(packet);
        let steps = [right.position - here.position, below.position - here.position];
        // Heights are in the mesh's units, and grow with the object.
        let in_mesh = right.local.distance(here.local) + below.local.distance(here.local);
        let growth = (steps[0].length() + steps[1].length()) / in_mesh.max(1e-30);
        let scale = growth * side(fragments, packet) * bump.scale;
        point.normal =
            bump_normal(point.normal, steps, [right_rise.load() * scale, lower_rise.load() * scale]);
    }
}

/// 1 on a front face, −1 on a back face.
#[inline(always)]
fn side<S: Simd>(fragments: &MaterialFragments<S>, packet: usize) -> Floats<S> {
    Floats::select(fragments.front_facing(packet), 1.0.into(), (-1.0).into())
}

/// A tangent for a basis that the mesh has none for. `normal` is that of the front.
#[inline(always)]
fn own_tangent<S: Simd>(
    fragments: &MaterialFragments<S>,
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

/// The change in height towards the next pixel on the right and below. Slopes are taken over at
/// least two texels, so that magnified texels do not show as facets.
#[inline(always)]
fn image_rises<S: Simd>(
    fragments: &mut MaterialFragments<S>,
    inputs: &Inputs,
    image: &ImageMap,
    rises: &mut [[Packet; 2]],
) {
    let mut centers = Staged::new();
    for packet in fragments.packets() {
        centers.push(footprint(fragments, packet, image));
    }
    for (axis, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
        let mut shifted = Staged::new();
        let mut weights = Staged::new();
        for center in &centers {
            let per_x = center.per_x.to_array()[axis];
            let per_y = center.per_y.to_array()[axis];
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
fn solid_rises<S: Simd>(fragments: &mut MaterialFragments<S>, solid: &Solid, rises: &mut [[Packet; 2]]) {
    // The heights here, on the right and below are filtered alike, so that what has faded leaves no slope.
    let mut places: [Staged<SolidFootprint<Packet>>; 3] = Default::default();
    for packet in fragments.packets() {
        let here = solid_footprint(fragments, packet);
        for (places, point) in
            places.iter_mut().zip([here.point, here.point + here.per_x, here.point + here.per_y])
        {
            places.push(SolidFootprint { point, ..here }.store());
        }
    }

    for (places, weights) in places.iter().zip([[-1.0, -1.0], [1.0, 0.0], [0.0, 1.0]]) {
        let (lookups, texels) = fragments.lookups();
        lookups.filter_solid(solid, places, texels);
        for (rise, texel) in rises.iter_mut().zip(texels) {
            let height = texel.r.load::<S>();
            *rise = [
                (rise[0].load() + height * weights[0]).store(),
                (rise[1].load() + height * weights[1]).store(),
            ];
        }
    }
}
