//! Sampling one pixel, or one packet of them.

use std::cell::RefCell;

use rastrum_math::{Packet, Real, Rgba, SimdLevel, Vec2};

use crate::{Footprint, Lookups, Sampler, Texture};

impl<R: Real> Footprint<R> {
    /// A footprint of no size, which reads the full-size image.
    #[inline(always)]
    pub fn at(uv: Vec2<R>) -> Self {
        let still = Vec2::splat(0.0.into());
        Self { uv, per_x: still, per_y: still }
    }

    /// A footprint of the same shape somewhere else.
    #[inline(always)]
    pub fn moved_to(self, uv: Vec2<R>) -> Self {
        Self { uv, ..self }
    }
}

impl Texture {
    /// The filtered colour for one pixel, or for 16 lanes, as in a vertex shader. For many pixels,
    /// [`Lookups`] is faster.
    #[inline(always)]
    pub fn sample<R: Real>(&self, sampler: &Sampler, footprint: Footprint<R>) -> Rgba<R> {
        let Footprint { uv, per_x, per_y } = footprint;
        let stored = Footprint { uv: uv.to_packet(), per_x: per_x.to_packet(), per_y: per_y.to_packet() };
        if R::IS_TRACED {
            return Rgba::from_packet(&crate::traced::filter(self, sampler, stored.load()).store());
        }
        Rgba::from_packet(&self.sample_packet(sampler, &stored))
    }

    fn sample_packet(&self, sampler: &Sampler, footprint: &Footprint<Packet>) -> Rgba<Packet> {
        thread_local! {
            static LOOKUPS: RefCell<Lookups> = RefCell::new(Lookups::new(SimdLevel::best()));
        }
        let mut color = [Rgba::default()];
        LOOKUPS.with_borrow_mut(|lookups| {
            lookups.sample(self, sampler, std::slice::from_ref(footprint), &mut color)
        });
        color[0]
    }
}
