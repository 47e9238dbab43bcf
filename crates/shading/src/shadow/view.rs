//! What a light sees of a scene.

use std::f64::consts::{FRAC_PI_3, FRAC_PI_4};

use rastrum_math::nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector2, Vector3};
use rastrum_math::{Aabb, Axis, Projection, Real, Vec2, Vec3, look_at};

use crate::{Light, LightKind};

/// Texels round the edge of a view that only the filter reads.
const MARGIN: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Parallel,
    Cone,
    /// Six faces: along +X, −X, +Y, −Y, +Z and −Z.
    Cube,
}

/// The camera of a [`ShadowMap`](crate::ShadowMap), or its six cameras.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowView {
    pub(super) shape: Shape,
    pub(super) pose: Isometry3<f64>,
    pub(super) projection: Projection,
    pub(super) side: u32,
    /// The width of a texel; one unit from the light, unless rays are parallel.
    pub(super) texel: f64,
    /// How far the middle of a cone's map lies off its axis, one unit from the light.
    pub(super) offset: Vector2<f64>,
}

/// The texels of the whole-scene maps of a frame together: as many as eight of full size.
const TEXELS: usize = 8 * 2048 * 2048;
const LEAST_SIDE: u32 = 512;

impl ShadowView {
    /// The side of each map of some `lights`. Where the scene fills a picture of this size, a texel
    /// is then about a quarter of a pixel wide, so that the offset against
    /// acne stays under a pixel.
    pub fn side_for([width, height]: [u32; 2], lights: usize) -> u32 {
        let wanted = width.saturating_mul(height).isqrt() * 4;
        let affordable = (TEXELS / lights.max(8)).isqrt() as u32;
        wanted.next_multiple_of(256).max(LEAST_SIDE).min(affordable)
    }

    /// All that a light can reach within some bounds, at most `side` texels wide. There is no view
    /// if the bounds hold no space.
    pub fn fit(light: &Light, bounds: &Aabb, side: u32) -> Option<Self> {
        let side = side.max(64);
        let center = bounds.center();
        let radius = bounds.size().norm() / 2.0;
        let texel = |half_width: f64, side: u32| 2.0 * half_width / (f64::from(side) - 2.0 * MARGIN);

        let (position, spot) = match *light.kind() {
            LightKind::Directional { toward } => {
                let pose = look_at(&(center + *toward * 2.0 * radius), &center, Axis::Y)?;
                let reach = |corner: Point3<f64>| pose.inverse_transform_point(&corner).coords.xy().amax();
                let half_width = bounds.corners().map(reach).into_iter().fold(radius * 1e-3, f64::max);
                return Self::parallel(pose, side, texel(half_width, side), 4.0 * radius);
            }
            LightKind::Point { position } => (position, None),
            LightKind::Spot { position, axis, outer, .. } => {
                (position, Some((position + *axis, outer.max(1e-3))))
            }
        };

        let distance = (center - position).norm();
        let far = 2.0 * (distance + radius);
        let whole_scene = (distance > radius).then(|| (center, libm::asin(radius / distance)));
        let narrowest = spot.into_iter().chain(whole_scene).min_by(|a, b| a.1.total_cmp(&b.1));
        match narrowest.filter(|(_, angle)| *angle <= FRAC_PI_3) {
            Some((target, angle)) => {
                let pose = look_at(&position, &target, Axis::Y)?;
                Self::cone(pose, side, texel(libm::tan(angle), side), Vector2::zeros(), far)
            }
            None => {
                let texel = texel(libm::tan(FRAC_PI_4), side / 2);
                let face =
                    Self::cone(Translation3::from(position).into(), side / 2, texel, Vector2::zeros(), far);
                Some(Self { shape: Shape::Cube, ..face? })
            }
        }
    }

    pub(super) fn parallel(pose: Isometry3<f64>, side: u32, texel: f64, far: f64) -> Option<Self> {
        let projection = Projection::orthographic(texel * f64::from(side), 1.0, 0.0, far).ok()?;
        Some(Self { shape: Shape::Parallel, pose, projection, side, texel, offset: Vector2::zeros() })
    }

    pub(super) fn cone(
        pose: Isometry3<f64>,
        side: u32,
        texel: f64,
        offset: Vector2<f64>,
        far: f64,
    ) -> Option<Self> {
        let middle = (f64::from(side) - 1.0) / 2.0;
        let axis = [middle - offset.x / texel, middle + offset.y / texel];
        let projection = Projection::pinhole([1.0 / texel; 2], axis, [side; 2], far * 1e-6, far).ok()?;
        Some(Self { shape: Shape::Cone, pose, projection, side, texel, offset })
    }

    /// The projection of its cameras.
    pub fn projection(&self) -> &Projection {
        &self.projection
    }

    /// The side of their pictures.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// The pose of each camera.
    pub fn poses(&self) -> impl Iterator<Item = Isometry3<f64>> {
        let count = if self.shape == Shape::Cube { 6 } else { 1 };
        (0..count).map(|face| self.pose_of(face))
    }

    /// A cube's face looks along an axis, with the next axis to the right.
    pub(super) fn pose_of(&self, face: usize) -> Isometry3<f64> {
        if self.shape != Shape::Cube {
            return self.pose;
        }
        let back = Vector3::ith(face / 2, if face.is_multiple_of(2) { -1.0 } else { 1.0 });
        let right = Vector3::ith((face / 2 + 1) % 3, 1.0);
        self.pose * UnitQuaternion::from_basis_unchecked(&[right, back.cross(&right), back])
    }

    /// Where a point lies, given in the space of `pose`.
    #[inline(always)]
    pub(super) fn locate<R: Real>(&self, p: Vec3<R>) -> Place<R> {
        if self.shape != Shape::Cube {
            return Place { face: 0.0.into(), across: Vec2::new(p.x, p.y), distance: -p.z };
        }
        let on_x = p.x.abs().at_least(p.y.abs().max(p.z.abs()));
        let on_y = p.y.abs().at_least(p.z.abs());
        let axis_first =
            Vec3::select(on_x, p, Vec3::select(on_y, Vec3::new(p.y, p.z, p.x), Vec3::new(p.z, p.x, p.y)));
        let positive_face = R::select(on_x, 0.0.into(), R::select(on_y, 2.0.into(), 4.0.into()));
        let is_negative = axis_first.x.less(0.0);
        Place {
            face: positive_face + R::from(1.0).masked(is_negative),
            across: Vec2::new(axis_first.y, R::select(is_negative, axis_first.z, -axis_first.z)),
            distance: axis_first.x.abs(),
        }
    }

    /// How many times wider than `texel` the texels are at a distance.
    #[inline(always)]
    pub(super) fn spread<R: Real>(&self, distance: R) -> R {
        if self.shape == Shape::Parallel { 1.0.into() } else { distance }
    }
}

/// A point as one of a view's cameras sees it.
pub(super) struct Place<R> {
    pub face: R,
    /// Right and up from the camera's axis.
    pub across: Vec2<R>,
    /// Along that axis.
    pub distance: R,
}
