//! Which way the tangents of a normal map point.

use nalgebra::{Matrix2x3, Vector2};

use crate::{Real, Vec2};

/// A direction is held in steps of one over this, so that bases that differ by rounding are equal.
const STEPS: f32 = (1 << 20) as f32;

/// All about the placing of a map that its tangents depend on. Shifts and stretches are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TangentBasis {
    /// The set of texture coordinates.
    pub uv_set: usize,
    /// The direction, in those coordinates, that leads to the right in the image, times 2²⁰.
    pub right: [i32; 2],
    /// Whether the map is mirrored.
    pub is_mirrored: bool,
}

impl TangentBasis {
    /// For a map that is placed by a set of coordinates as they are.
    pub fn of_set(uv_set: usize) -> Self {
        Self { uv_set, right: [STEPS as i32, 0], is_mirrored: false }
    }

    /// For a map that is placed by a set of coordinates, after an affine transform if there is one.
    pub fn new(uv_set: usize, transform: Option<&Matrix2x3<f64>>) -> Self {
        let inverse = transform.and_then(|matrix| matrix.fixed_columns::<2>(0).into_owned().try_inverse());
        let Some(inverse) = inverse else { return Self::of_set(uv_set) };

        let right = (inverse * Vector2::x()).normalize();
        Self {
            uv_set,
            right: [right.x, right.y].map(|part| (part * f64::from(STEPS)).round() as i32),
            is_mirrored: inverse.determinant() < 0.0,
        }
    }

    /// A step in the mesh's coordinates, turned and mirrored as the map is.
    #[inline(always)]
    pub fn turned<R: Real>(&self, step: Vec2<R>) -> Vec2<R> {
        let cos = self.right[0] as f32 / STEPS;
        let sin = self.right[1] as f32 / STEPS;
        let down = if self.is_mirrored { -1.0 } else { 1.0 };
        Vec2::new(step.x * cos + step.y * sin, (step.y * cos - step.x * sin) * down)
    }
}
