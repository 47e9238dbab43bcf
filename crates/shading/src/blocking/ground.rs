//! The plane that a scene stands on. It shows nothing but how much of the environment's light is kept from it.

use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, Floats, Projection, RayField, Rays, Real, Rgb, Simd, Vec2, Vec3};

use super::{Blockers, Shade, Site};

/// The shadow fades out within this share of the scene's width round it, so that a picture can hold it whole.
const MARGIN: f64 = 0.2;

/// The ground under a scene, as one camera sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pose: Isometry3<f64>,
    projection: Projection,
    up: Vec3,
    /// From the eye to the middle of the scene's footprint.
    center: Vec3,
    /// Half of that footprint's sides.
    half_sides: Vec3,
    margin: f32,
}

/// The ground, with the rays of a picture's pixels as offsets from the eye.
#[derive(Clone, Copy, Debug)]
pub struct GroundRays {
    ground: Ground,
    rays: RayField,
}

impl Ground {
    /// There is none if the bounds have no footprint.
    pub fn under(bounds: &Aabb, up: Axis, pose: &Isometry3<f64>, projection: &Projection) -> Option<Self> {
        let (center, sides) = footprint(bounds, up);
        let narrowed = |vector: Vector3<f64>| Vec3::from(vector.cast::<f32>());
        (!bounds.is_empty() && sides.max() > 0.0).then(|| Self {
            pose: *pose,
            projection: *projection,
            up: narrowed(*up.direction()),
            center: narrowed(center - Point3::from(pose.translation.vector)),
            half_sides: narrowed(sides / 2.0),
            margin: (sides.max() * MARGIN) as f32,
        })
    }

    /// Points round the part of it that can show a shadow.
    pub fn outline(bounds: &Aabb, up: Axis) -> Vec<Point3<f64>> {
        let (center, sides) = footprint(bounds, up);
        let point = |step: u32| {
            let angle = (f64::from(step) + 0.5) * std::f64::consts::TAU / 16.0;
            let outward = up.from_y_up() * Vector3::new(libm::cos(angle), 0.0, libm::sin(angle));
            center + sides.component_mul(&outward.map(f64::signum)) / 2.0 + outward * sides.max() * MARGIN
        };
        (0..16).map(point).collect()
    }

    /// For a picture of `size` pixels.
    pub(crate) fn rays(&self, size: [u32; 2]) -> GroundRays {
        let rays = Rays::new(&self.projection, size, |point| self.pose.rotation * point);
        GroundRays { ground: *self, rays: rays.from_corner([0; 2]) }
    }
}

impl GroundRays {
    /// Where a pixel's ray meets it, at what distance, and how much of a shadow shows there. None does from below.
    #[inline(always)]
    pub fn meet<R: Real>(&self, pixel: Vec2<R>) -> (Vec3<R>, R, R) {
        let Ground { up, center, half_sides, margin, .. } = self.ground;
        let origin = self.rays.origin(pixel) - center.broadcast();
        let direction = self.rays.direction(pixel);
        let descent = -direction.dot(up.broadcast());
        let distance = origin.dot(up.broadcast()) / descent;
        let hit = origin + direction * distance;

        let outside = (hit.abs() - half_sides.broadcast()).clamp(0.0, f32::MAX).length();
        let strength = outside.smoothstep(margin, 0.0).masked(descent.greater(0.0) & distance.greater(0.0));
        (hit + center.broadcast(), distance, strength)
    }

    /// The share of the light that it lacks at some pixels.
    #[inline(always)]
    pub fn darkness<S: Simd>(&self, pixel: Vec2<Floats<S>>, blockers: &Blockers) -> Floats<S> {
        let (position, _, strength) = self.meet(pixel);
        let shows = strength.greater(0.0);
        if !shows.any() {
            return 0.0.into();
        }

        let up = self.ground.up.broadcast();
        let black = Rgb::BLACK.broadcast();
        let site = Site {
            position,
            smooth_normal: up,
            normal: up,
            view: up,
            roughness: 1.0.into(),
            is_round: true,
            findings: blockers.findings_at(position),
            albedo: black,
            irradiance: black,
            radiance: black,
        };
        let [Shade { blocked, .. }, _] = blockers.shades(&site);
        // The scene gives about a fifth of what it blocks back to the ground.
        (blocked.luminance() * strength * 0.8).masked(shows)
    }
}

/// The middle of a box's bottom, and that face's sides.
fn footprint(bounds: &Aabb, up: Axis) -> (Point3<f64>, Vector3<f64>) {
    let upward = *up.direction();
    let height = bounds.size().dot(&upward.abs());
    (bounds.center() - upward * (height / 2.0), bounds.size() - upward.abs() * height)
}
