//! The shapes of the still life.

use std::f64::consts::{FRAC_PI_2, TAU};

use rastrum_geometry::{Mesh, shapes};
use rastrum_math::nalgebra::{Point2, Point3, Vector3};
use rastrum_math::{Real, Rgb, Vec3};
use rastrum_pipeline::Error;
use rastrum_texture::{Noise, Texture};

/// Turns a profile about the y axis. It gives the radius and the height for 0 to `rows`, from the top.
fn lathe(rows: u32, profile: impl Fn(f64) -> [f64; 2] + Sync) -> Result<Mesh, Error> {
    Ok(shapes::surface(128, rows, |u, v| {
        let [radius, height] = profile(v * f64::from(rows));
        let (sin, cos) = libm::sincos(u * TAU);
        Point3::new(-radius * sin, height, -radius * cos)
    })?)
}

/// A disc with rounded edges, whose top is at y = 0. A texture lies flat on it.
pub fn disc(radius: f64, thickness: f64, bevel: f64) -> Result<Mesh, Error> {
    // One row each for the top, the side and the bottom, and eight for each bevel between them.
    let mesh = lathe(19, |row| {
        let turn = ((row - 1.0).clamp(0.0, 8.0) + (row - 10.0).clamp(0.0, 8.0)) / 8.0 * FRAC_PI_2;
        let out = row.min(19.0 - row).min(1.0) * (radius - bevel) + bevel * libm::sin(turn);
        let down = (row - 9.0).clamp(0.0, 1.0) * (thickness - 2.0 * bevel) + bevel * (1.0 - libm::cos(turn));
        [out, -down]
    })?;
    let uv = |at: &Point3<f32>| Point2::from((at.xz() / radius as f32).coords.add_scalar(1.0) / 2.0);
    let uvs = mesh.positions().iter().map(uv).collect();
    Ok(mesh.with_uvs(0, uvs)?)
}

/// A dome of radius 1 on a tube, which stands open on y = 0.
pub fn bell_jar() -> Result<Mesh, Error> {
    lathe(33, |row| {
        let (sin, cos) = libm::sincos(row.min(32.0) / 32.0 * FRAC_PI_2);
        [sin, cos + (33.0 - row).min(1.0) * 1.25]
    })
}

/// A knot that faces +z, and runs from y = −1 to 1.
pub fn trefoil() -> Result<Mesh, Error> {
    const TUBE: f64 = 0.52;
    Ok(shapes::surface(320, 40, |u, v| {
        let [(sin, cos), (sin2, cos2), (sin3, cos3)] = [1.0, 2.0, 3.0].map(|k| libm::sincos(k * u * TAU));
        let middle = Vector3::new(sin + 2.0 * sin2, cos - 2.0 * cos2 + 0.47, -sin3);
        let along = Vector3::new(cos + 4.0 * cos2, 4.0 * sin2 - sin, -3.0 * cos3).normalize();
        let side = along.cross(&Vector3::z()).normalize();
        let (sin, cos) = libm::sincos(v * TAU);
        ((middle + (side * cos + along.cross(&side) * sin) * TUBE) / (2.53 + TUBE)).into()
    })?)
}

/// A unit ball whose vertices are moved by noise.
pub fn coral() -> Result<Mesh, Error> {
    Ok(shapes::icosphere(1.0, 5)?.displaced(0, |positions, _, heights| {
        for (height, &position) in heights.iter_mut().zip(positions) {
            let noise = Noise { seed: 2 }.perlin(Vec3::from(position).scaled(2.8));
            *height = -0.2 * noise.abs().smoothstep(0.0, 0.5);
        }
    })?)
}

/// The occlusion map of a square floor at y = 0, under balls with these centres and radii.
pub fn shade_under(balls: &[([f64; 3], f64)], width: f64) -> Result<Texture, Error> {
    const SIDE: u32 = 192;
    Ok(Texture::from_fn(SIDE, SIDE, |x, y| {
        let [x, z] = [x, y].map(|texel| ((f64::from(texel) + 0.5) / f64::from(SIDE) - 0.5) * width);
        let open_sky = |&(center, radius): &([f64; 3], f64)| {
            let offset = Point3::from(center) - Point3::new(x, 0.0, z);
            (1.0 - radius * radius / offset.norm_squared() * offset.normalize().y).max(0.0)
        };
        Rgb::splat(balls.iter().map(open_sky).product::<f64>() as f32).with_alpha(1.0)
    })?)
}
