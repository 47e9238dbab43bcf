//! Fitting planes to points that have no normals.

use foldhash::HashMap;
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Matrix4, Point3, Vector3};
use rayon::prelude::*;

use super::{Cloud, around, grid_cell};

/// The most cells along a cloud's subject.
const CELLS: f64 = 256.0;

/// For each cell of a grid, the plane through its points and those of the cells around it.
#[derive(Clone, Debug)]
pub struct FittedPlanes {
    /// Each plane's unit normal. A fitted plane has no front, so the sign means nothing.
    pub normals: Vec<Vector3<f64>>,
    /// The number of each point's plane.
    pub of_points: Vec<usize>,
}

impl FittedPlanes {
    /// Fits them by least squares.
    pub fn new(positions: &[Point3<f32>]) -> Self {
        let bounds: Aabb = positions.iter().map(|position| position.cast()).collect();
        let cloud = Cloud::new(positions.len(), bounds, |index| positions[index].cast());
        let side = (1.5 * cloud.spacing()).max(cloud.bounds.size().max() / CELLS);

        let mut numbers = HashMap::default();
        let mut cells = Vec::<(Vector3<i16>, Matrix4<f64>)>::new();
        let add = |position: &Point3<f32>| {
            let place = (position.cast() - cloud.bounds.min) / side;
            let place = place.map(|along| if along.is_finite() { along } else { 0.0 });
            let cell = grid_cell(place);
            let number = *numbers.entry(cell).or_insert_with(|| {
                cells.push((cell, Matrix4::zeros()));
                cells.len() - 1
            });
            // The count, the sums and the sums of products, all in one.
            cells[number].1 += place.push(1.0) * place.push(1.0).transpose();
            number
        };
        let of_points = positions.iter().map(add).collect();

        let normal = |(cell, _): &(Vector3<i16>, _)| {
            let neighbors = around(*cell).filter_map(|cell| numbers.get(&cell));
            thinnest_direction(&neighbors.map(|&number| cells[number].1).sum())
        };
        Self { normals: cells.par_iter().map(normal).collect(), of_points }
    }
}

/// The eigenvector of the points' scatter matrix that has the least eigenvalue.
fn thinnest_direction(moments: &Matrix4<f64>) -> Vector3<f64> {
    let sums = moments.column(3).xyz();
    let scatter =
        (moments.fixed_view::<3, 3>(0, 0) - sums * sums.transpose() / moments.m44).symmetric_eigen();
    scatter.eigenvectors.column(scatter.eigenvalues.imin()).into()
}
