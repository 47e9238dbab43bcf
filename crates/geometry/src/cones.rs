//! The cones that hold the normals of clusters.

use rastrum_math::nalgebra::Point3;
use rastrum_math::{Floats, Packet, Real, Simd, SimdLevel, Vec3, dispatch};

use crate::Primitives;
use crate::clusters::PACKETS;
use crate::fetch::Assembled;
use crate::mesh::Attribute;

/// Those of 16 clusters.
#[derive(Debug, Default)]
pub(crate) struct Cones {
    /// The mean normal.
    pub axis: Vec3<Packet>,
    /// The sine of the largest angle between the axis and a normal; above 1 past a right angle.
    pub spread: Packet,
}

impl Cones {
    pub fn new(positions: &Attribute<Point3<f32>>, triangles: &[Primitives]) -> Self {
        let mut cones = Self::default();
        dispatch!(SimdLevel::best(), simd => for (lane, cluster) in triangles.chunks(PACKETS).enumerate() {
            cones.fit(simd, lane, positions, cluster);
        });
        cones
    }

    #[inline(always)]
    fn fit<S: Simd>(
        &mut self,
        _: S,
        lane: usize,
        positions: &Attribute<Point3<f32>>,
        cluster: &[Primitives],
    ) {
        let mut normals = [Vec3::splat(Floats::<S>::from(0.0)); PACKETS];
        let mut sum = normals[0];
        for (triangles, normal) in cluster.iter().zip(&mut normals) {
            *normal = Assembled::<S>::at(positions, triangles).face_normal().clamp(-1.0, 1.0);
            sum += *normal;
        }
        let axis = Vec3::new(sum.x.sum(), sum.y.sum(), sum.z.sum()).normalize();

        let mut cosine = Floats::<S>::from(1.0);
        for normal in normals {
            // A triangle with no area has no normal, and is never drawn.
            let has_area = normal.dot(normal).greater(0.0);
            cosine = Floats::select(has_area, normal.dot(axis.broadcast()).min(cosine), cosine);
        }
        let cosine = cosine.smallest() - 1e-3;

        self.axis.set_lane(lane, axis);
        self.spread[lane] = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() } else { 2.0 };
    }
}
