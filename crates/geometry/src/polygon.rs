//! Cutting polygons into triangles.

use std::convert::Infallible;

use rastrum_math::nalgebra::{Point3, Vector2, Vector3};

use crate::ears::Ears;

/// Corners are snapped to whole numbers of this many bits. Products of their differences then fit a
/// double, so no rounding can put a corner on both sides of a line.
const GRID_BITS: i32 = 25;

/// Cuts polygons into triangles, and keeps its working memory from one to the next.
///
/// ```
/// use rastrum_geometry::Triangulator;
/// use rastrum_math::nalgebra::Point3;
///
/// let arrowhead = [(0.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 1.0)].map(|(x, y)| Point3::new(x, y, 0.0));
/// let mut triangulator = Triangulator::default();
/// let triangles = triangulator.triangulate(arrowhead);
/// assert!(triangles.len() == 2 && triangles.iter().all(|triangle| triangle.contains(&3)));
/// ```
#[derive(Default)]
pub struct Triangulator {
    offsets: Vec<Vector3<f64>>,
    ears: Ears,
    triangles: Vec<[u32; 3]>,
}

impl Triangulator {
    /// The n − 2 triangles of a polygon with n corners, as positions in its list of corners.
    ///
    /// They wind as the polygon does. It may be concave and need not be quite flat. Where corners are
    /// repeated or in line, some triangles have no area. The time is quadratic at worst.
    pub fn triangulate(&mut self, corners: impl IntoIterator<Item = Point3<f64>>) -> &[[u32; 3]] {
        let Ok(triangles) = self.try_triangulate(corners, |_| Ok::<(), Infallible>(()));
        triangles
    }

    /// As [`triangulate`](Self::triangulate), but `spend` hears of the work as it is done, and can stop it.
    ///
    /// Its argument is a number of steps, each of which tests one corner against one triangle.
    pub fn try_triangulate<E>(
        &mut self,
        corners: impl IntoIterator<Item = Point3<f64>>,
        spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<&[[u32; 3]], E> {
        let mut first = None;
        self.offsets.clear();
        self.offsets.extend(corners.into_iter().map(|corner| corner - *first.get_or_insert(corner)));
        let count = self.offsets.len().saturating_sub(2);
        let normal: Vector3<f64> = self.offsets.windows(2).map(|pair| pair[0].cross(&pair[1])).sum();

        self.triangles.clear();
        if count > 1 && normal.norm_squared().is_normal() && !self.is_fan(&normal) {
            let extent = self.offsets.iter().map(Vector3::amax).fold(0.0, f64::max);
            let cell = libm::scalbn(1.0, libm::ilogb(extent) + 1 - GRID_BITS);
            let outline =
                self.offsets.iter().map(|offset| (flattened(offset, &normal) / cell).map(f64::round));
            self.ears.clip(outline, &mut self.triangles, spend)?;
        } else {
            self.triangles.extend((1..=count as u32).map(|corner| [0, corner, corner + 1]));
        }
        Ok(&self.triangles)
    }

    /// Whether a fan from the first corner covers the polygon, which holds if none of it faces backwards.
    fn is_fan(&self, normal: &Vector3<f64>) -> bool {
        self.offsets.windows(2).all(|pair| pair[0].cross(&pair[1]).dot(normal) >= 0.0)
    }
}

/// A corner seen along the normal's longest axis, from the side where the polygon runs counter-clockwise.
fn flattened(offset: &Vector3<f64>, normal: &Vector3<f64>) -> Vector2<f64> {
    let axis = normal.iamax();
    Vector2::new(offset[(axis + 1) % 3] * normal[axis].signum(), offset[(axis + 2) % 3])
}
