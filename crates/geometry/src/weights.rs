//! What faces add to the normals of their vertices, 16 faces at a time.
//!
//! The products of tiny or huge edges need `f64`, which the lane types lack. So these are plain loops
//! over arrays, with no branch inside, and the compiler turns them into vector instructions.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{LANES, SimdLevel, dispatch};

use crate::NormalWeighting;

/// x, y and z of one vector for each face.
type Vectors<T> = [[T; LANES]; 3];

/// The normals of up to 16 faces, and the weights of their corners. One without area has a zero normal.
#[derive(Default)]
pub(crate) struct WeightedFaces {
    corners: [Vectors<f32>; 3],
    normals: Vectors<f32>,
    weights: [[f64; LANES]; 3],
}

impl WeightedFaces {
    pub fn measure(&mut self, positions: &[Point3<f32>], triangles: &[[u32; 3]], weighting: NormalWeighting) {
        for (lane, triangle) in (0..LANES).zip(triangles) {
            for (corner, &vertex) in self.corners.iter_mut().zip(triangle) {
                [corner[0][lane], corner[1][lane], corner[2][lane]] = positions[vertex as usize].into();
            }
        }
        dispatch!(SimdLevel::best(), _simd => self.weigh(weighting));
    }

    #[inline]
    pub fn normal(&self, lane: usize) -> Vector3<f32> {
        Vector3::new(self.normals[0][lane], self.normals[1][lane], self.normals[2][lane])
    }

    #[inline]
    pub fn weights(&self, lane: usize) -> [f64; 3] {
        [self.weights[0][lane], self.weights[1][lane], self.weights[2][lane]]
    }

    /// The edge of one face from a corner to another.
    #[inline(always)]
    fn edge(&self, lane: usize, from: usize, to: usize) -> [f64; 3] {
        let along = |axis: usize| {
            f64::from(self.corners[to % 3][axis][lane]) - f64::from(self.corners[from][axis][lane])
        };
        [along(0), along(1), along(2)]
    }

    #[inline(always)]
    fn weigh(&mut self, weighting: NormalWeighting) {
        let mut double_areas = [0.0; LANES];
        for (lane, double_area) in double_areas.iter_mut().enumerate() {
            let [a, b] = [self.edge(lane, 0, 1), self.edge(lane, 0, 2)];
            let cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
            let length = dot(cross, cross).sqrt();

            let has_area = (length > 0.0) & (length < f64::INFINITY);
            *double_area = if has_area { length } else { 0.0 };
            for (normals, component) in self.normals.iter_mut().zip(cross) {
                normals[lane] = if has_area { (component / length) as f32 } else { 0.0 };
            }
        }

        match weighting {
            NormalWeighting::Average => self.weights = [[1.0; LANES]; 3],
            NormalWeighting::Area => self.weights = [double_areas; 3],
            NormalWeighting::Angle => {
                for corner in 0..3 {
                    self.weights[corner] = self.angles(corner, &double_areas);
                }
            }
        }
    }

    /// The cross product of a corner's edges is as long as twice the area, whichever the corner.
    #[inline(always)]
    fn angles(&self, corner: usize, double_areas: &[f64; LANES]) -> [f64; LANES] {
        let mut angles = [0.0; LANES];
        for lane in 0..LANES {
            let along = dot(self.edge(lane, corner, corner + 1), self.edge(lane, corner, corner + 2));
            let angle = atan2(double_areas[lane], along);
            angles[lane] = if double_areas[lane] > 0.0 { angle } else { 0.0 };
        }
        angles
    }
}

#[inline(always)]
fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `libm::atan2` for a `y` above 0, to 10⁻¹⁴.
///
/// Mirroring brings the angle below 45°, and turning it back by 45° to within 22.5° of 0. There the series
/// `atan t = t − t³/3 + t⁵/5 − …` converges quickly.
#[inline(always)]
fn atan2(y: f64, x: f64) -> f64 {
    const TERMS: usize = 16;
    let is_steep = y > x.abs();
    let short = if is_steep { x.abs() } else { y };
    let long = if is_steep { y } else { x.abs() };

    let is_turned = short > (SQRT_2 - 1.0) * long;
    let rise = if is_turned { short - long } else { short };
    let run = if is_turned { short + long } else { long };
    let t = rise / run;

    let mut series = 0.0;
    for term in (0..TERMS).rev() {
        series = 1.0 / (2 * term + 1) as f64 - t * t * series;
    }

    let octant = t * series + if is_turned { FRAC_PI_4 } else { 0.0 };
    let quadrant = if is_steep { FRAC_PI_2 - octant } else { octant };
    if x < 0.0 { PI - quadrant } else { quadrant }
}
