//! The nearness of triangles at a tile's samples.

use rastrum_math::{Floats, Packet, Simd, Vec2};

use crate::{Samples, ScreenTriangles};

/// What 16 triangles' planes need to be evaluated in a tile.
pub struct Depths<const N: usize> {
    /// Their anchors, from the centre of the tile's first pixel.
    anchors: Vec2<Packet>,
    anchor_depths: Packet,
    slopes: Vec2<Packet>,
    /// From a pixel's centre to each of its samples.
    steps: [Packet; N],
}

impl<const N: usize> Depths<N> {
    #[inline(always)]
    pub fn new<S: Simd>(triangles: &ScreenTriangles, origin: [i32; 2]) -> Self {
        let first_center = Vec2::new(origin[0] as f32 + 0.5, origin[1] as f32 + 0.5);
        let mut steps = [Packet::splat(0.0); N];
        for (step, &[right, down]) in steps.iter_mut().zip(Samples::of_count(N).positions()) {
            let offset = Vec2::new((right - 128) as f32, (down - 128) as f32).scaled(1.0 / 256.0);
            *step = triangles.depth_slope.load::<S>().dot(offset.broadcast()).store();
        }
        Self {
            anchors: (triangles.anchor.load::<S>() - first_center.broadcast()).store(),
            anchor_depths: triangles.anchor_depth.load::<S>().store(),
            slopes: triangles.depth_slope.load::<S>().store(),
            steps,
        }
    }

    /// The nearness of one triangle at each sample of some pixels.
    #[inline(always)]
    pub fn at<S: Simd>(&self, lane: usize, pixels: Vec2<Floats<S>>) -> [Floats<S>; N] {
        let from_anchor = pixels - self.anchors.lane(lane).broadcast();
        let center = from_anchor.dot(self.slopes.lane(lane).broadcast()) + self.anchor_depths[lane];

        let mut depths = [center; N];
        for (sample, position) in Samples::of_count(N).positions().iter().enumerate() {
            if *position != [128, 128] {
                depths[sample] += self.steps[sample][lane];
            }
        }
        depths
    }
}
