//! What a pixel covers of a solid texture.

use rastrum_math::{Floats, Packet, Real, Simd, Vec3};

/// The patch of a solid texture that a pixel sees: a parallelogram in space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SolidFootprint<R = f32> {
    /// Its centre.
    pub point: Vec3<R>,
    /// The step to the centre of the next pixel on the right.
    pub per_x: Vec3<R>,
    /// The step to the centre of the next pixel below.
    pub per_y: Vec3<R>,
}

impl<R: Real> SolidFootprint<R> {
    /// One of no size, in which nothing fades.
    #[inline(always)]
    pub fn at(point: Vec3<R>) -> Self {
        Self { point, per_x: Vec3::splat(0.0.into()), per_y: Vec3::splat(0.0.into()) }
    }

    #[inline(always)]
    pub(crate) fn stretched(self, factors: Vec3) -> Self {
        let factors = factors.broadcast::<R>();
        Self { point: self.point * factors, per_x: self.per_x * factors, per_y: self.per_y * factors }
    }

    /// Its longer side, which trilinear filtering goes by too.
    #[inline(always)]
    pub(crate) fn width(&self) -> R {
        self.per_x.dot(self.per_x).max(self.per_y.dot(self.per_y)).sqrt()
    }
}

impl<S: Simd> SolidFootprint<Floats<S>> {
    /// The values, in memory.
    #[inline(always)]
    pub fn store(self) -> SolidFootprint<Packet> {
        SolidFootprint { point: self.point.store(), per_x: self.per_x.store(), per_y: self.per_y.store() }
    }
}

impl SolidFootprint<Packet> {
    /// Brings the values into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> SolidFootprint<Floats<S>> {
        SolidFootprint { point: self.point.load(), per_x: self.per_x.load(), per_y: self.per_y.load() }
    }
}
