//! How much of the sky round a mirror direction lies behind the horizons.

use rastrum_math::{Real, Vec2, Vec3};

use super::sectors::tilt;

/// The lobe reaches this far in tilt to either side, which is about 18°. Horizons are too coarse for a narrower one.
const SPREAD: f32 = 0.2;

/// Sums over sectors, each weighted by how near it lies to the mirror direction.
pub struct MirrorLobe<R> {
    /// That direction's part along the picture.
    across: Vec2<R>,
    /// The sector that it lies in has the weight 1 by this factor.
    scale: R,
    tilts: [R; 2],
    all: R,
    blocked: R,
}

/// The lobe in one sector.
pub struct Part<R> {
    tilts: [R; 2],
    weight: R,
}

impl<R: Real> MirrorLobe<R> {
    /// The direction is right, down and towards the eye, and about a unit long.
    #[inline(always)]
    pub fn new(direction: Vec3<R>) -> Self {
        let across = Vec2::new(direction.x, direction.y);
        let middle = tilt(across.length(), direction.z);
        Self {
            across,
            scale: (across.length() + SPREAD).recip(),
            tilts: [middle - SPREAD, (middle + SPREAD).min(1.0)],
            all: 1e-20.into(),
            blocked: 0.0.into(),
        }
    }

    /// Counts what lies in a sector, above the slope of the surface itself.
    #[inline(always)]
    pub fn enter(&mut self, sector: Vec2, own: R) -> Part<R> {
        // A lobe round the ray to the eye lies in all sectors alike.
        let nearness = (self.across.dot(sector.broadcast()) + SPREAD) * self.scale;
        // The floor keeps the eighth power from being subnormal, which is slow.
        let weight = nearness.max(1e-3).squared().squared().squared();

        let tilts = [self.tilts[0].max(tilt(1.0.into(), own)), self.tilts[1]];
        self.all += (tilts[1] - tilts[0]).max(0.0) * weight;
        Part { tilts, weight }
    }

    /// Counts what of that lies between two slopes.
    #[inline(always)]
    pub fn block(&mut self, Part { tilts, weight }: Part<R>, [foot, horizon]: [R; 2]) {
        let low = tilts[0].max(tilt(1.0.into(), foot));
        let high = tilts[1].min(tilt(1.0.into(), horizon));
        self.blocked += (high - low).max(0.0) * weight;
    }

    #[inline(always)]
    pub fn blocked_share(&self) -> R {
        self.blocked / self.all
    }
}
