//! Shadow maps: how far each ray of a light gets.

use std::f64::consts::{FRAC_PI_3, FRAC_PI_4};
use std::sync::Arc;

use rastrum_math::nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};
use rastrum_math::{Aabb, Axis, Floats, Matrix, Projection, Real, Simd, Vec2, Vec3, gather4, look_at};

use crate::{Light, LightKind};

/// Texels round the edge of a view that only the filter reads.
const MARGIN: f64 = 6.0;

/// How many texels a point is lifted off its surface. The filter reaches 2√2 to the side, so no
/// plane can shadow itself, whatever its slope and whatever the scale of the scene.
const LIFT: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Parallel,
    Cone,
    /// Six views: along +X, −X, +Y, −Y, +Z and −Z.
    Cube,
}

/// The distance to the first surface, along each ray of a light that can reach a scene.
#[derive(Debug)]
pub struct ShadowMap {
    shape: Shape,
    pose: Isometry3<f64>,
    side: u32,
    /// The width of a texel; one unit from the light, unless rays are parallel.
    texel: f64,
    distances: Vec<f32>,
}

impl ShadowMap {
    /// Fits one or six square views to a light and to the bounds of a scene, and has `draw` fill in
    /// each: for every pixel the distance along the view axis, or 0 where there is nothing.
    ///
    /// Views are at most `side` pixels wide. There is no map if the bounds hold no space.
    pub fn new<E>(
        light: &Light,
        bounds: &Aabb,
        side: u32,
        mut draw: impl FnMut(&Isometry3<f64>, &Projection, u32, &mut [f32]) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let Some((mut map, projection)) = Self::fit(light, bounds, side.max(64)) else { return Ok(None) };
        let (views, texels) = (if map.shape == Shape::Cube { 6 } else { 1 }, (map.side as usize).pow(2));
        map.distances = vec![0.0; views * texels];
        for (view, distances) in map.distances.chunks_mut(texels).enumerate() {
            let pose = if map.shape == Shape::Cube { map.pose * cube_face(view) } else { map.pose };
            draw(&pose, &projection, map.side, distances)?;
            distances
                .iter_mut()
                .for_each(|distance| *distance = if *distance > 0.0 { *distance } else { f32::INFINITY });
        }
        Ok(Some(map))
    }

    fn fit(light: &Light, bounds: &Aabb, side: u32) -> Option<(Self, Projection)> {
        let (center, radius) = (bounds.center(), bounds.size().norm() / 2.0);
        let map = |shape, pose, side: u32, half_width: f64| Self {
            shape,
            pose,
            side,
            texel: 2.0 * half_width / (f64::from(side) - 2.0 * MARGIN),
            distances: Vec::new(),
        };
        let (position, spot) = match *light.kind() {
            LightKind::Directional { toward } => {
                let pose = look_at(&(center + *toward * 2.0 * radius), &center, Axis::Y)?;
                let corners =
                    bounds.corners().map(|corner| pose.inverse_transform_point(&corner).coords.xy().amax());
                let map = map(Shape::Parallel, pose, side, corners.into_iter().fold(radius * 1e-3, f64::max));
                let projection =
                    Projection::orthographic(map.texel * f64::from(side), 1.0, 0.0, 4.0 * radius).ok()?;
                return Some((map, projection));
            }
            LightKind::Point { position } => (position, None),
            LightKind::Spot { position, axis, outer, .. } => {
                (position, Some((position + *axis, outer.max(1e-3))))
            }
        };
        let distance = (center - position).norm();
        let whole_scene = (distance > radius).then(|| (center, libm::asin(radius / distance)));
        let narrowest = spot.into_iter().chain(whole_scene).min_by(|a, b| a.1.total_cmp(&b.1));
        let map = match narrowest.filter(|(_, angle)| *angle <= FRAC_PI_3) {
            Some((target, angle)) => {
                map(Shape::Cone, look_at(&position, &target, Axis::Y)?, side, libm::tan(angle))
            }
            None => map(Shape::Cube, Translation3::from(position).into(), side / 2, libm::tan(FRAC_PI_4)),
        };
        let (fov, far) = (2.0 * libm::atan(map.texel * f64::from(map.side) / 2.0), 2.0 * (distance + radius));
        Some((map, Projection::perspective(fov, 1.0, far * 1e-6, far).ok()?))
    }
}

/// Looks along an axis, with the next axis to the right.
fn cube_face(view: usize) -> UnitQuaternion<f64> {
    let back = Vector3::ith(view / 2, if view.is_multiple_of(2) { -1.0 } else { 1.0 });
    let right = Vector3::ith((view / 2 + 1) % 3, 1.0);
    UnitQuaternion::from_basis_unchecked(&[right, back.cross(&right), back])
}

/// A shadow map for points that are given as offsets from the eye.
#[derive(Clone, Debug)]
pub(crate) struct PlacedShadow {
    map: Arc<ShadowMap>,
    to_light: Matrix<3, 4>,
}

impl PlacedShadow {
    pub fn new(map: Arc<ShadowMap>, eye: &Point3<f64>) -> Self {
        let to_light = (map.pose.inverse() * Translation3::from(*eye)).to_homogeneous();
        Self { map, to_light: to_light.fixed_rows::<3>(0).into_owned().into() }
    }

    /// The view that a point falls in, its place there (x right, y up), and its distance along the view axis.
    #[inline(always)]
    fn project<R: Real>(&self, position: Vec3<R>) -> (R, Vec2<R>, R) {
        let p = Vec3::from(self.to_light.times(position.to_array()));
        if self.map.shape != Shape::Cube {
            return (0.0.into(), Vec2::new(p.x, p.y), -p.z);
        }
        let (on_x, on_y) = (p.x.abs().at_least(p.y.abs().max(p.z.abs())), p.y.abs().at_least(p.z.abs()));
        let turned =
            Vec3::select(on_x, p, Vec3::select(on_y, Vec3::new(p.y, p.z, p.x), Vec3::new(p.z, p.x, p.y)));
        let (axis, negative) =
            (R::select(on_x, 0.0.into(), R::select(on_y, 2.0.into(), 4.0.into())), turned.x.less(0.0));
        (
            axis + R::from(1.0).masked(negative),
            Vec2::new(turned.y, R::select(negative, turned.z, -turned.z)),
            turned.x.abs(),
        )
    }

    /// The share of a box of 3×3 texels round the point that the light reaches.
    #[inline(always)]
    pub fn visibility<S: Simd>(&self, position: Vec3<Floats<S>>, normal: Vec3<Floats<S>>) -> Floats<S> {
        S::vectorize(
            #[inline(always)]
            || {
                let (map, side) = (&*self.map, self.map.side as i32);
                let spread =
                    if map.shape == Shape::Parallel { 1.0.into() } else { self.project(position).2.abs() };
                let (view, place, distance) =
                    self.project(position + normal * (spread * (LIFT * map.texel as f32)));
                let texel =
                    if map.shape == Shape::Parallel { 1.0.into() } else { distance } * map.texel as f32;
                let first = (Vec2::new(place.x, -place.y) / texel
                    + Vec2::splat(side as f32 / 2.0 - 1.5).broadcast())
                .clamp(0.0, (side - 4) as f32);
                let (column, row) = (first.x.to_int(), first.y.to_int());
                let (right, down) = (first.x - column.to_float(), first.y - row.to_float());
                let (start, reached) =
                    ((view.to_int() * side + row) * side + column, distance * (1.0 - 1e-6) - texel * 0.5);
                let mut sum = Floats::from(0.0);
                for (row, weight) in [down.complement(), 1.0.into(), 1.0.into(), down].into_iter().enumerate()
                {
                    let [a, b, c, d] = gather4(&map.distances, start + row as i32 * side);
                    let inner = Floats::from(1.0).masked(b.at_least(reached))
                        + Floats::from(1.0).masked(c.at_least(reached));
                    sum = sum
                        + (right.complement().masked(a.at_least(reached))
                            + inner
                            + right.masked(d.at_least(reached)))
                            * weight;
                }
                sum / 9.0
            },
        )
    }
}
