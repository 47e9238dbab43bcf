//! Ways to lay all directions out flat. +Y is up in all of them.

use std::f32::consts::{PI, TAU};

use rastrum_math::{Real, Vec2, Vec3};

/// A way to lay all directions out flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A mirror ball, photographed from far along +Z.
    Sphere,
    /// Longitude across and latitude down, with +X in the middle and +Z to its right.
    LatLong,
    /// The six faces of a [`CubeMap`](crate::CubeMap), in a row or a column.
    Cube,
}

impl Layout {
    /// The layout that a picture of this shape has: 1:1 is a sphere, 6:1 or 1:6 a cube, and
    /// anything else latitude and longitude.
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        match () {
            () if width == height => Self::Sphere,
            () if width == 6 * height || height == 6 * width => Self::Cube,
            () => Self::LatLong,
        }
    }
}

/// The ball's normal is halfway between the direction and +Z. `rim` keeps taps inside the ball.
///
/// The textbook's `n = normalize(d + (0, 0, 1))` is 0/0 straight behind the ball. But `(n.x, n.y)`
/// points the way of `(d.x, d.y)`, and its length is the sine of half of d's angle to +Z, which is
/// `√((1 − d.z)/2)`.
///
/// ```
/// use rastrum_texture::math::{Rgba, nalgebra::Vector3};
/// use rastrum_texture::{EnvironmentMap, Texture};
///
/// // Each texel holds its own coordinates.
/// let center = |texel: u32| (texel as f32 + 0.5) / 256.0;
/// let ball = EnvironmentMap::Sphere(Texture::from_fn(256, 256, |x, y| Rgba::new(center(x), center(y), 0.0, 1.0))?);
///
/// let d = Vector3::new(0.5, -0.7, -0.3).normalize();
/// let n = (d + Vector3::z()).normalize();
/// let ours = ball.sample(&d);
/// assert!((ours.r - (1.0 + n.x) / 2.0).abs() < 1e-3 && (ours.g - (1.0 - n.y) / 2.0).abs() < 1e-3);
/// # Ok::<(), rastrum_texture::TextureError>(())
/// ```
#[inline(always)]
pub fn sphere_uv<R: Real>(direction: Vec3<R>, rim: f32) -> Vec2<R> {
    let unit = direction.normalize();
    let across = (unit.x.squared() + unit.y.squared()).sqrt();
    let radius = (unit.z.complement() * 0.5).max(0.0).sqrt().min(rim) * 0.5;
    let outward = Vec2::select(
        across.greater(0.0),
        Vec2::new(unit.x, -unit.y) / across,
        Vec2::new(1.0, 0.0).broadcast(),
    );
    outward * radius + Vec2::splat(0.5).broadcast()
}

pub fn sphere_direction(uv: Vec2) -> Vec3 {
    let x = 2.0 * uv.x - 1.0;
    let y = 1.0 - 2.0 * uv.y;
    let normal = Vec3::new(x, y, (1.0 - x * x - y * y).max(0.0).sqrt()).normalize();
    Vec3::new(0.0, 0.0, 1.0).reflect(normal)
}

/// The angle from +Y is the textbook's `acos(d.y)`, in a form that needs no unit vector.
#[inline(always)]
pub fn lat_long_uv<R: Real>(d: Vec3<R>) -> Vec2<R> {
    Vec2::new(d.z.atan2(d.x) / TAU + 0.5, (d.x.squared() + d.z.squared()).sqrt().atan2(d.y) / PI)
}

pub fn lat_long_direction(uv: Vec2) -> Vec3 {
    let longitude = (uv.x - 0.5) * TAU;
    let polar = uv.y * PI;
    Vec3::new(
        Real::sin(polar) * Real::cos(longitude),
        Real::cos(polar),
        Real::sin(polar) * Real::sin(longitude),
    )
}
