//! Axis-aligned bounding boxes.

use nalgebra::{Affine3, Point3, Vector3};

/// An axis-aligned box. It is empty if `min` exceeds `max` on any axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the lowest coordinates.
    pub min: Point3<f64>,
    /// The corner with the highest coordinates.
    pub max: Point3<f64>,
}

impl Aabb {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self {
        min: Point3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Point3::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// Whether the box holds nothing.
    pub fn is_empty(&self) -> bool {
        !(0..3).all(|axis| self.min[axis] <= self.max[axis])
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The middle of the box.
    pub fn center(&self) -> Point3<f64> {
        nalgebra::center(&self.min, &self.max)
    }

    /// The lengths of the sides.
    pub fn size(&self) -> Vector3<f64> {
        self.max - self.min
    }

    /// The eight corners.
    pub fn corners(&self) -> [Point3<f64>; 8] {
        let pick =
            |corner: usize, axis: usize| if corner >> axis & 1 == 0 { self.min } else { self.max }[axis];
        std::array::from_fn(|corner| Point3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2)))
    }

    /// The smallest box that holds this one after a transform.
    pub fn transformed(&self, transform: &Affine3<f64>) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = transform * self.center();
        let reach = transform.matrix().fixed_view::<3, 3>(0, 0).abs() * self.size() / 2.0;
        Self { min: center - reach, max: center + reach }
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The box of those points that are finite.
impl FromIterator<Point3<f64>> for Aabb {
    fn from_iter<I: IntoIterator<Item = Point3<f64>>>(points: I) -> Self {
        let finite = points.into_iter().filter(|point| point.iter().all(|value| value.is_finite()));
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}
