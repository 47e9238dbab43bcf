//! Ready-made meshes, centred on the origin with y up.
//!
//! Each has normals, tangents and texture coordinates, and winds counter-clockwise seen from outside.
//! Where vertices are doubled for a seam or an edge, their positions are equal bit for bit.
//!
//! ```
//! let ball = rastrum_geometry::shapes::uv_sphere(1.0, 16, 32)?;
//! assert_eq!(ball.triangles().len(), 2 * 15 * 32);
//! # Ok::<(), rastrum_geometry::MeshError>(())
//! ```

mod icosphere;
mod surface;

use std::f64::consts::TAU;

use rastrum_math::nalgebra::{Point2, Point3, Vector3};

pub use self::icosphere::icosphere;
use self::surface::Patches;
pub use self::surface::surface;
use crate::{Mesh, MeshError};

fn length(name: &'static str, value: f32) -> Result<f64, MeshError> {
    MeshError::require(value > 0.0 && value.is_finite(), name, "positive and finite")?;
    Ok(value.into())
}

fn check_segments(segments: u32) -> Result<(), MeshError> {
    MeshError::require(segments >= 3, "the number of segments", "at least 3")
}

/// The sine and cosine of a number of turns, exact at every quarter turn.
fn sin_cos_turns(turns: f64) -> (f64, f64) {
    let quarters = (4.0 * turns).round();
    let (sin, cos) = libm::sincos(TAU * (turns - quarters / 4.0));
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quarters.rem_euclid(4.0) as usize]
}

/// A point on a circle about the y axis. The seam, u = 0, is at the back, and u = ½ faces +z.
fn around_y(u: f64, radius: f64, y: f64) -> Point3<f64> {
    let (sin, cos) = sin_cos_turns(u);
    Point3::new(-radius * sin, y, -radius * cos)
}

/// An upright rectangle that faces +z.
pub fn quad(width: f32, height: f32) -> Result<Mesh, MeshError> {
    let (width, height) = (length("the width", width)?, length("the height", height)?);
    surface(1, 1, |u, v| Point3::new((u - 0.5) * width, (0.5 - v) * height, 0.0))
}

/// A floor that faces +y, with `columns` cells along x and `rows` along z.
pub fn plane(width: f32, depth: f32, columns: u32, rows: u32) -> Result<Mesh, MeshError> {
    let width = length("the width", width)?;
    let depth = length("the depth", depth)?;
    surface(columns, rows, |u, v| Point3::new((u - 0.5) * width, 0.0, (v - 0.5) * depth))
}

/// A cube with edges of length `size`. Each face shows the whole texture.
pub fn cube(size: f32) -> Result<Mesh, MeshError> {
    cuboid(Vector3::repeat(size))
}

/// A box with the given extent along each axis. Each face shows the whole texture.
pub fn cuboid(size: Vector3<f32>) -> Result<Mesh, MeshError> {
    let size =
        Vector3::new(length("the size", size.x)?, length("the size", size.y)?, length("the size", size.z)?);
    let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
    let mut patches = Patches::default();
    for (right, down) in [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)] {
        patches.add(1, 1, &|u, v| {
            (down.cross(&right) * 0.5 + right * (u - 0.5) + down * (v - 0.5)).component_mul(&size).into()
        })?;
    }
    patches.into_mesh()
}

/// A sphere of `rings` from pole to pole and `segments` around, for latitude-longitude textures.
pub fn uv_sphere(radius: f32, rings: u32, segments: u32) -> Result<Mesh, MeshError> {
    let radius = length("the radius", radius)?;
    MeshError::require(rings >= 2, "the number of rings", "at least 2")?;
    check_segments(segments)?;
    surface(segments, rings, |u, v| {
        let (sin, cos) = sin_cos_turns(v / 2.0);
        around_y(u, radius * sin, radius * cos)
    })
}

/// A cylinder along y, closed at both ends.
pub fn cylinder(radius: f32, height: f32, segments: u32) -> Result<Mesh, MeshError> {
    tapered(radius, 1.0, height, segments)
}

/// A cone that points along +y, closed at its base.
pub fn cone(radius: f32, height: f32, segments: u32) -> Result<Mesh, MeshError> {
    tapered(radius, 0.0, height, segments)
}

/// A closed cylinder whose top is `taper` times as wide as its base.
fn tapered(radius: f32, taper: f64, height: f32, segments: u32) -> Result<Mesh, MeshError> {
    let radius = length("the radius", radius)?;
    let top = length("the height", height)? / 2.0;
    check_segments(segments)?;
    let mut patches = Patches::default();
    patches
        .add(segments, 1, &|u, v| around_y(u, radius * (taper + (1.0 - taper) * v), top * (1.0 - 2.0 * v)))?;
    for (radius, side) in [(radius * taper, 1.0), (radius, -1.0)].into_iter().filter(|cap| cap.0 > 0.0) {
        let disc = |u, v| around_y(u, radius * (0.5 + side * (v - 0.5)), side * top);
        // The texture lies flat on a cap, not wound around its centre.
        for vertex in patches.add(segments, 1, &disc)? {
            let across = vertex.position.cast::<f64>() / (2.0 * radius);
            vertex.uv = Point2::new(0.5 + across.x, 0.5 + side * across.z).cast();
            vertex.tangent = Vector3::x();
        }
    }
    patches.into_mesh()
}

/// A ring about the y axis, with `segments` along its tube and `sides` around it.
///
/// `radius` reaches to the middle of the tube.
pub fn torus(radius: f32, tube_radius: f32, segments: u32, sides: u32) -> Result<Mesh, MeshError> {
    let (radius, tube_radius) = (length("the radius", radius)?, length("the tube's radius", tube_radius)?);
    MeshError::require(tube_radius < radius, "the tube's radius", "less than the ring's")?;
    check_segments(segments.min(sides))?;
    surface(segments, sides, |u, v| {
        let (sin, cos) = sin_cos_turns(v);
        around_y(u, radius - tube_radius * cos, tube_radius * sin)
    })
}

/// A tube along the (p, q) torus knot, with `segments` along it and `sides` around it.
///
/// The knot winds p times about the z axis and q times through the hole of a torus whose radii are
/// `radius` and half of that. (2, 3) is the trefoil.
pub fn torus_knot(
    radius: f32,
    tube_radius: f32,
    (p, q): (u32, u32),
    segments: u32,
    sides: u32,
) -> Result<Mesh, MeshError> {
    let (radius, tube_radius) = (length("the radius", radius)?, length("the tube's radius", tube_radius)?);
    MeshError::require(p > 0 && q > 0 && gcd(p, q) == 1, "p and q", "positive, with no common factor")?;
    check_segments(segments.min(sides))?;
    let (p, q) = (f64::from(p), f64::from(q));
    surface(segments, sides, |u, v| {
        let (sin_p, cos_p) = sin_cos_turns(p * u);
        let (sin_q, cos_q) = sin_cos_turns(q * u);
        let radial = Vector3::new(cos_p, sin_p, 0.0);
        let around = Vector3::new(-sin_p, cos_p, 0.0);
        // The torus's own normal is perpendicular to the knot, which gives a frame that closes.
        let outwards = radial * cos_q + Vector3::z() * sin_q;
        let forwards = around * p * (2.0 + cos_q) + (Vector3::z() * cos_q - radial * sin_q) * q;
        let (sin, cos) = sin_cos_turns(v);
        let across = outwards * cos + forwards.normalize().cross(&outwards) * sin;
        ((radial + outwards * 0.5) * radius + across * tube_radius).into()
    })
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
