//! Sampling for one pixel.

use rastrum_math::{Packet, Rgba, SimdLevel};

use crate::{Footprint, Lookups, Sampler, Texture};

impl Texture {
    /// The filtered colour for one pixel. For many pixels, [`Lookups`] is far faster.
    pub fn sample(&self, sampler: &Sampler, footprint: Footprint) -> Rgba {
        let mut color = [Rgba::<Packet>::default()];
        let mut lookups = Lookups::new(SimdLevel::best());
        lookups.sample(self, sampler, &[Footprint::from_fn(|_| footprint)], &mut color);
        color[0].lane(0)
    }
}
