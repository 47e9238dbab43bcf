//! Points that have a radius. Each is a disc that faces the camera, at the point's own depth.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use rastrum_math::nalgebra::{Matrix4x3, Vector3, Vector4};
use rastrum_math::{Floats, Packet, Real, Simd, Triangles, Vec2, Vec4};

use crate::{Mesh, MeshError, Topology, VertexInput};

/// The most sides along the rim of half a disc.
const MOST_SIDES: usize = 128;
/// The fewest.
const FEWEST_SIDES: usize = 4;
/// How many pixels a side may lie inside the true circle.
const TOLERANCE: f32 = 0.125;

/// Half of the unit circle, anticlockwise from its lower left to its upper right.
static RIM: LazyLock<[Vec2; MOST_SIDES + 1]> = LazyLock::new(|| {
    let mut rim = std::array::from_fn(|step| {
        let (sin, cos) = libm::sincos(PI * (step as f64 / MOST_SIDES as f64 - 0.75));
        Vec2::new(cos as f32, sin as f32)
    });
    // The other half is this one negated, and the two must meet exactly.
    rim[MOST_SIDES] = -rim[0];
    rim
});

impl Mesh {
    /// With each point drawn as a disc of this radius, in the mesh's own units, and not as a square of
    /// so many pixels. The mesh's bounds take the discs in.
    ///
    /// ```
    /// use rastrum_geometry::math::nalgebra::Point3;
    /// use rastrum_geometry::{Mesh, Topology};
    ///
    /// let dot = Mesh::new(Topology::Points, vec![Point3::origin()], vec![0])?.with_point_radius(0.5)?;
    /// assert_eq!(dot.clusters().bounds().max, Point3::new(0.5, 0.5, 0.5));
    /// # Ok::<(), rastrum_geometry::MeshError>(())
    /// ```
    pub fn with_point_radius(mut self, radius: f32) -> Result<Self, MeshError> {
        MeshError::require(self.topology() == Topology::Points, "a mesh with a radius", "made of points")?;
        MeshError::require(radius > 0.0 && radius.is_finite(), "the radius", "finite and above 0")?;

        // Clusters that are ready need only other bounds.
        if self.rest.is_none() && self.has_clusters() {
            self.rest = Some(Arc::new(self.clone()));
        }
        self.clusters = Arc::default();
        self.point_radius = Some(radius);
        Ok(self)
    }

    /// The radius from [`with_point_radius`](Self::with_point_radius).
    pub fn point_radius(&self) -> Option<f32> {
        self.point_radius
    }
}

impl VertexInput<'_> {
    /// If the points are discs, whether the one at this `w` leaves out a place in one of its half squares.
    /// `weights` are those of that triangle's second and third corner. A GPU cuts its discs out so.
    pub fn misses_disc<R: Real>(&self, w: R, weights: Vec2<R>) -> Option<R::Mask> {
        let disc = Disc::of(self)?;
        let mut side_angle = R::from(PI as f32 / FEWEST_SIDES as f32);
        for sides in (FEWEST_SIDES.ilog2()..MOST_SIDES.ilog2()).map(|power| 1 << power) {
            side_angle =
                R::select(disc.is_too_coarse(w, MOST_SIDES / sides / 2), side_angle * 0.5, side_angle);
        }

        let radii = Vec2::new(weights.x + weights.y, weights.y) * 2.0 - 1.0;
        let from_middle = radii.y.atan2(radii.x).modulo(side_angle) - side_angle * 0.5;
        Some((radii.length() * from_middle.cos()).greater((side_angle * 0.5).cos()))
    }
}

/// The shape that all discs of one mesh have in clip space.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    /// Two radii at right angles, the second anticlockwise from the first. They change neither `z` nor `w`.
    axes: [Vec2; 2],
    /// The radius in pixels, where `w` is 1.
    pixels: f32,
}

impl Disc {
    /// A disc is the slice through a point's ball that has one depth, so it stays within the mesh's bounds.
    #[inline]
    pub fn of(input: &VertexInput) -> Option<Self> {
        let radius = f64::from(input.mesh.point_radius?);
        let column = |axis| {
            let direction: [f32; 4] = Vector4::ith(axis, 1.0).into();
            Vector4::from(input.transforms.to_clip.times(direction)).cast::<f64>()
        };
        let to_clip = Matrix4x3::from_columns(&[0, 1, 2].map(column));
        let [x, y, z, w]: [Vector3<f64>; 4] = [0, 1, 2, 3].map(|row| to_clip.row(row).transpose());

        // In perspective only `w` changes with depth, and otherwise only `z`.
        let deeper = (z + w).normalize();
        let right = (x - deeper * deeper.dot(&x)).normalize();
        let up = deeper.cross(&right);
        let axes = [[x.dot(&right), y.dot(&right)], [0.0, y.dot(&up).abs()]]
            .map(|axis| Vec2::from(axis.map(|length| (length * radius) as f32)));

        let [width, height] = input.size.map(|side| side as f32);
        Some(Self { axes, pixels: (axes[0].x * width).max(axes[1].y * height) / 2.0 })
    }

    /// The point that lies so many radii along each axis from a centre.
    #[inline(always)]
    fn at<S: Simd>(&self, center: Vec4<Floats<S>>, radii: Vec2, side: Floats<S>) -> Vec4<Floats<S>> {
        let offset = self.axes[0] * radii.x + self.axes[1] * radii.y;
        Vec4 { x: center.x + side * offset.x, y: center.y + side * offset.y, ..center }
    }

    /// Half of the square round each disc: the lower right half where `side` is 1, and the other where it is −1.
    /// Fragments are located in these.
    #[inline(always)]
    pub fn half_square<S: Simd>(&self, center: Vec4<Floats<S>>, side: Floats<S>) -> [Vec4<Floats<S>>; 3] {
        [
            self.at(center, Vec2::new(-1.0, -1.0), side),
            self.at(center, Vec2::new(1.0, -1.0), side),
            self.at(center, Vec2::new(1.0, 1.0), side),
        ]
    }

    /// Whether sides that span twice so many steps of the rim would show, on a disc at this `w`.
    #[inline(always)]
    fn is_too_coarse<R: Real>(&self, w: R, half_side: usize) -> R::Mask {
        // A side that spans the angle 2θ lies 1 − cos θ radii inside the circle.
        let gap = self.pixels * (1.0 - RIM[0].dot(RIM[half_side]));
        w.greater(0.0) & w.less(gap / TOLERANCE)
    }

    /// Fills the half of each disc that lies in its half square, as Archimedes did: a triangle stands on
    /// the diameter, then one on each of its free sides, and so on. They all have the ID of that half.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        center: Vec4<Floats<S>>,
        side: Floats<S>,
        ids: Packet<i32>,
        mut live: u16,
        output: &mut Vec<Triangles>,
    ) {
        let rim = &*RIM;
        let mut sides = 1;
        while live != 0 && sides < MOST_SIDES {
            let step = MOST_SIDES / sides;
            for start in (0..MOST_SIDES).step_by(step) {
                let corners = [
                    self.at(center, rim[start], side),
                    self.at(center, rim[start + step / 2], side),
                    self.at(center, rim[start + step], side),
                ];
                output.push(Triangles::new(&corners, ids, live));
            }

            sides *= 2;
            if sides >= FEWEST_SIDES {
                live &= self.is_too_coarse(center.w, step / 4).bits();
            }
        }
    }
}
