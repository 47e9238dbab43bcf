//! The sphere whose triangles are all about the same size.

use std::f64::consts::TAU;

use rastrum_math::nalgebra::{Point2, Point3};

use super::{around_y, length};
use crate::normals::unit_or_zero;
use crate::{Mesh, MeshError};

/// A sphere of 20 × 4^`levels` triangles, made by subdividing an icosahedron.
///
/// Textures lie on it as on the [`uv_sphere`](super::uv_sphere). In triangles that cross the seam, u
/// goes on past 1, so textures should repeat.
pub fn icosphere(radius: f32, levels: u32) -> Result<Mesh, MeshError> {
    length("the radius", radius)?;
    Mesh::check_generated(20.0 * libm::pow(4.0, levels.into()))?;
    let mut mesh = icosahedron()?;
    for _ in 0..levels {
        mesh = mesh.subdivided(1)?;
        let on_sphere =
            mesh.positions().iter().map(|point| unit_or_zero(point.coords.cast()).into()).collect();
        mesh = mesh.with_positions(on_sphere)?;
    }
    let corner_uvs = mesh.triangles().iter().flat_map(|triangle| uvs(mesh.corner_positions(triangle)));
    let (mesh, uvs) = mesh.split_vertices(corner_uvs)?;
    let normals: Vec<_> = mesh.positions().iter().map(|point| point.coords).collect();
    let eastwards = |uv: &Point2<f32>| around_y(f64::from(uv.x) + 0.25, 1.0, 0.0).coords.cast().push(1.0);
    mesh.with_positions(normals.iter().map(|normal| (normal * radius).into()).collect())?
        .with_normals(normals)?
        .with_tangents(uvs.iter().map(eastwards).collect())?
        .with_uvs(0, uvs)
}

/// Two poles, and between them a belt of ten vertices that zigzags about the equator.
fn icosahedron() -> Result<Mesh, MeshError> {
    let height = 0.2_f64.sqrt();
    let belt = (0..10)
        .map(|step| around_y(f64::from(step) / 10.0, 2.0 * height, [height, -height][step as usize % 2]));
    let positions = belt.map(|point| point.cast()).chain([[0.0, 1.0, 0.0].into(), [0.0, -1.0, 0.0].into()]);
    let triangles = (0..5).flat_map(|fifth| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| (2 * fifth + step) % 10);
        [[10, a, c], [a, b, c], [b, d, c], [b, 11, d]]
    });
    Mesh::from_triangles(positions.collect(), triangles.collect())
}

/// Longitude and latitude at the corners of a triangle on the unit sphere, with no jump between them.
fn uvs(corners: [Point3<f64>; 3]) -> [Point2<f32>; 3] {
    let longitudes =
        corners.map(|at| (at.x != 0.0 || at.z != 0.0).then(|| 0.5 + libm::atan2(at.x, at.z) / TAU));
    let largest = longitudes.iter().flatten().fold(0.0, |largest, &u| f64::max(largest, u));
    let longitudes = longitudes.map(|u| u.map(|u| if largest - u > 0.5 { u + 1.0 } else { u }));
    // A pole has every longitude, and takes the one between the other two corners.
    let between = longitudes.iter().flatten().sum::<f64>() / 2.0;
    [0, 1, 2].map(|corner| {
        let v = 2.0 * libm::acos(corners[corner].y.clamp(-1.0, 1.0)) / TAU;
        Point2::new(longitudes[corner].unwrap_or(between), v).cast()
    })
}
