//! What a pixel covers of a texture.

use rastrum_math::nalgebra::{Point2, Vector2};
use rastrum_math::{Floats, Packet, Real, Simd, Vec2};

/// The patch of a texture that a pixel sees: a parallelogram in texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint<R = f32> {
    /// Its centre.
    pub uv: Vec2<R>,
    /// The step to the centre of the next pixel on the right.
    pub per_x: Vec2<R>,
    /// The step to the centre of the next pixel below.
    pub per_y: Vec2<R>,
}

impl Footprint {
    /// From its centre and its two sides.
    pub fn new(uv: Point2<f32>, per_x: Vector2<f32>, per_y: Vector2<f32>) -> Self {
        Self { uv: uv.coords.into(), per_x: per_x.into(), per_y: per_y.into() }
    }

    /// [`at`](Self::at), for one of nalgebra's points.
    pub fn point(uv: Point2<f32>) -> Self {
        Self::at(Vec2::new(uv.x, uv.y))
    }
}

impl Footprint<Packet> {
    /// A footprint for each lane number.
    pub fn from_fn(footprint: impl FnMut(usize) -> Footprint) -> Self {
        let all = Packet::from_fn(footprint);
        Self {
            uv: Vec2::from_fn(|lane| all[lane].uv),
            per_x: Vec2::from_fn(|lane| all[lane].per_x),
            per_y: Vec2::from_fn(|lane| all[lane].per_y),
        }
    }

    /// Brings the values into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> Footprint<Floats<S>> {
        Footprint { uv: self.uv.load(), per_x: self.per_x.load(), per_y: self.per_y.load() }
    }
}

impl<S: Simd> Footprint<Floats<S>> {
    /// The values, in memory.
    #[inline(always)]
    pub fn store(self) -> Footprint<Packet> {
        Footprint { uv: self.uv.store(), per_x: self.per_x.store(), per_y: self.per_y.store() }
    }
}

impl<R: Real> Footprint<R> {
    #[inline(always)]
    pub(crate) fn sides_in_texels(&self, [width, height]: [u32; 2]) -> [Vec2<R>; 2] {
        let size = Vec2::new(width as f32, height as f32).broadcast();
        [self.per_x * size, self.per_y * size]
    }
}
