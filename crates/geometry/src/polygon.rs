//! Cutting polygons into triangles.

use earcut::Earcut;
use rastrum_math::nalgebra::{Point3, Vector2, Vector3};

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
    outline: Vec<Vector2<f64>>,
    earcut: Earcut<f64>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// The n − 2 triangles of a polygon with n corners, as positions in its list of corners.
    ///
    /// They wind as the polygon does. It may be concave and need not be quite flat. Where corners are
    /// repeated or in line, some triangles have no area. A tangled outline takes quadratic time.
    pub fn triangulate(&mut self, corners: impl IntoIterator<Item = Point3<f64>>) -> &[[u32; 3]] {
        let mut first = None;
        self.offsets.clear();
        self.offsets.extend(corners.into_iter().map(|corner| corner - *first.get_or_insert(corner)));
        let count = self.offsets.len().saturating_sub(2);
        let normal: Vector3<f64> = self.offsets.windows(2).map(|pair| pair[0].cross(&pair[1])).sum();
        self.indices.clear();
        if count > 1 && normal.norm_squared().is_normal() && !self.is_fan(&normal) {
            self.clip_ears(&normal);
            self.indices.resize(3 * count, 0);
        } else {
            self.indices.extend((1..=count as u32).flat_map(|corner| [0, corner, corner + 1]));
        }
        self.indices.as_chunks().0
    }

    /// Whether a fan from the first corner covers the polygon, which holds if none of it faces backwards.
    fn is_fan(&self, normal: &Vector3<f64>) -> bool {
        self.offsets.windows(2).all(|pair| pair[0].cross(&pair[1]).dot(normal) >= 0.0)
    }

    fn clip_ears(&mut self, normal: &Vector3<f64>) {
        // Seen along the normal's longest axis, from the side where the polygon runs counter-clockwise.
        let axis = normal.iamax();
        let (right, up) = ((axis + 1) % 3, (axis + 2) % 3);
        self.outline.clear();
        self.outline
            .extend(self.offsets.iter().map(|at| Vector2::new(at[right] * normal[axis].signum(), at[up])));
        self.earcut.earcut(self.outline.iter().map(|at| [at.x, at.y]), &[], &mut self.indices);
        for triangle in self.indices.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|corner| self.outline[corner as usize]);
            if (b - a).perp(&(c - a)) < 0.0 {
                triangle.swap(1, 2);
            }
        }
    }
}
