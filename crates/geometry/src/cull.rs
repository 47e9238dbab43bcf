//! Culling whole clusters that lie outside the frustum or face away.

use rastrum_math::{Floats, LANES, Packet, Real, Simd, SimdLevel, Vec2, Vec3, Vec4, dispatch};

use crate::clusters::Group;
use crate::cones::Cones;
use crate::{ClipVolume, Clusters, Transforms};

/// Where 16 clusters may show in the picture.
#[derive(Clone, Copy, Debug)]
pub struct ClusterExtents {
    /// The lowest `x/w` and `y/w`. It is −1 for a cluster that reaches past the near plane.
    pub min: Vec2<Packet>,
    /// The highest `x/w` and `y/w`. It is 1 for a cluster that reaches past the near plane.
    pub max: Vec2<Packet>,
    /// No point of the cluster has a greater nearness.
    pub nearest: Packet,
    /// The clusters that may be seen.
    pub visible: u16,
    /// The clusters whose corners are all finite and inside the clip volume.
    pub inside: u16,
}

/// Balls round 16 clusters, for a curved lens.
#[derive(Clone, Copy, Debug)]
pub struct ClusterBalls {
    /// How far right of, above and ahead of the eye they lie.
    pub center: Vec3<Packet>,
    /// In the world's units.
    pub radius: Packet,
    /// The clusters that may be seen.
    pub visible: u16,
}

/// What clusters are culled against.
#[derive(Clone, Copy, Debug)]
pub struct Culling {
    /// The near and far planes. The sides are those of the picture.
    pub volume: ClipVolume,
    /// How far outside its corners a primitive may show, as a share of half the picture.
    pub margin: [f32; 2],
    /// Whether clusters of back faces are culled.
    pub back_faces: bool,
}

impl Clusters {
    /// The number of groups of 16 clusters.
    pub fn group_count(&self) -> usize {
        self.len().div_ceil(LANES)
    }

    /// Culls clusters `16 · group` to `16 · group + 15`.
    pub fn cull(
        &self,
        simd: SimdLevel,
        group: usize,
        transforms: &Transforms,
        culling: &Culling,
    ) -> ClusterExtents {
        // Cones lie in the group that a sole cluster does without.
        let cones = if culling.back_faces && self.len() > 1 { self.cones(group) } else { None };
        dispatch!(simd, simd => {
            let sole = self.sole_group();
            sole.as_ref().unwrap_or(&self.groups[group]).cull(simd, cones, transforms, culling)
        })
    }

    /// The same clusters under a curved lens, which has no frustum. Only `back_faces` are culled.
    pub fn balls(
        &self,
        simd: SimdLevel,
        group: usize,
        transforms: &Transforms,
        back_faces: bool,
    ) -> ClusterBalls {
        let cones = if back_faces { self.cones(group) } else { None };
        dispatch!(simd, simd => self.groups[group].balls(simd, cones, transforms))
    }
}

impl Group {
    /// One of the eight corners of the boxes.
    #[inline(always)]
    fn corner<S: Simd>(&self, corner: usize) -> Vec3<Floats<S>> {
        let x = if corner & 1 == 0 { &self.min.x } else { &self.max.x };
        let y = if corner & 2 == 0 { &self.min.y } else { &self.max.y };
        let z = if corner & 4 == 0 { &self.min.z } else { &self.max.z };
        Vec3::new(x.load(), y.load(), z.load())
    }

    #[inline(always)]
    fn balls<S: Simd>(&self, _: S, cones: Option<&Cones>, transforms: &Transforms) -> ClusterBalls {
        let middle = transforms.clip((self.min.load::<S>() + self.max.load()) * 0.5);
        let center = Vec3::new(middle.x, middle.y, middle.w);
        let mut radius = Floats::<S>::from(0.0);
        for corner in 0..8 {
            let point = transforms.clip(self.corner::<S>(corner));
            radius = radius.max(center.distance(Vec3::new(point.x, point.y, point.w)));
        }

        let mut visible = self.live;
        if let Some(cones) = cones {
            visible &= !self.faces_away::<S>(cones, transforms.eye.broadcast());
        }
        ClusterBalls { center: center.store(), radius: radius.store(), visible }
    }

    #[inline(always)]
    fn cull<S: Simd>(
        &self,
        _: S,
        cones: Option<&Cones>,
        transforms: &Transforms,
        culling: &Culling,
    ) -> ClusterExtents {
        let mut min = Vec2::splat(Floats::<S>::from(1.0));
        let mut max = Vec2::splat(Floats::<S>::from(-1.0));
        let mut nearest = Floats::<S>::from(f32::NEG_INFINITY);
        let mut all_beyond = [u16::MAX; 6];
        let mut inside = self.finite;
        let mut unbounded = rastrum_math::Mask::<S>::from(false);
        for corner in 0..8 {
            let point = transforms.clip(self.corner::<S>(corner));
            for (all, beyond) in all_beyond.iter_mut().zip(culling.volume.beyond(point, culling.margin)) {
                *all &= beyond;
            }
            // Rounding keeps the order of depths, so no vertex gets past a plane that the corners do not.
            inside &= (point.z.at_least(point.w * culling.volume.depth.far) & point.w.greater(0.0)).bits();
            unbounded |= !point.z.at_most(point.w * culling.volume.depth.near);
            let Vec3 { x, y, z } = point.xyz() * point.w.recip();
            min = Vec2::new(x.min(min.x), y.min(min.y));
            max = Vec2::new(x.max(max.x), y.max(max.y));
            nearest = z.max(nearest);
        }
        let mut culled = all_beyond.into_iter().fold(0, |culled, beyond| culled | beyond);
        // Half of the guard band is left to spare for rounding.
        let [across, up] = culling.volume.guard_band;
        let is_central = max.x.max(-min.x).less(across * 0.5) & max.y.max(-min.y).less(up * 0.5);
        if let Some(cones) = cones {
            culled |= self.faces_away::<S>(cones, transforms.eye.broadcast());
        }
        let margin = Vec2::from(culling.margin).broadcast();
        let one = Vec2::splat(1.0).broadcast();
        ClusterExtents {
            min: Vec2::select(unbounded, -one, min - margin).clamp(-1.0, 1.0).store(),
            max: Vec2::select(unbounded, one, max + margin).clamp(-1.0, 1.0).store(),
            nearest: Floats::select(unbounded, f32::INFINITY.into(), nearest).store(),
            visible: self.live & !culled,
            inside: inside & (is_central & !unbounded).bits(),
        }
    }

    /// Whether every normal in the cone points away from the eye, from every point of the bounding sphere.
    #[inline(always)]
    fn faces_away<S: Simd>(&self, cones: &Cones, eye: Vec4<Floats<S>>) -> u16 {
        let low = self.min.load::<S>();
        let high = self.max.load::<S>();
        let from_eye = (low + high) * (eye.w * 0.5) - eye.xyz();
        let spread = cones.spread.load::<S>();
        let radius = ((high - low) * eye.w).length() * 0.5;
        let needed = (from_eye.length() * spread + radius).max(1e-15);
        from_eye.dot(cones.axis.load()).greater(needed).bits()
    }
}
