//! Sampling in two steps: a filter plans which texels to mix, and a fetch mixes them.
//!
//! Every filter comes down to bilinear taps with whole-number weights, so there is one fetch loop,
//! and textures of one size can share a plan.

use rastrum_math::{Floats, Ints, Packet, Real, Rgba, Simd, SimdLevel, dispatch, prefetch};

use crate::level::{Level, STRIDE, texel_index};
use crate::texel::Texel;
use crate::texture::Texels;
use crate::{Footprint, Sampler, Texture, filter};

/// What the weights of one lookup add up to, exactly.
pub(crate) const FULL_WEIGHT: i32 = 1 << 14;

/// A 2×2 square of texels in each lane, all in one mip level.
#[derive(Clone, Copy)]
pub(crate) struct Tap {
    /// The top left texel.
    pub index: Packet<i32>,
    /// For the upper and the lower row: the left weight in the low half, the right one in the high.
    pub weights: [Packet<i32>; 2],
    pub level: usize,
}

/// Samples textures for many pixels at once. Keep one and reuse it: it holds only scratch memory.
pub struct Lookups {
    pub(crate) simd: SimdLevel,
    taps: Vec<Tap>,
    /// Where each packet's taps end.
    ends: Vec<usize>,
    planned_size: Option<[u32; 2]>,
}

impl Lookups {
    /// Scratch memory for lookups on an instruction set.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, taps: Vec::new(), ends: Vec::new(), planned_size: None }
    }

    /// Writes the filtered colour of each footprint.
    pub fn sample(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        footprints: &[Footprint<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        // A few packets at a time, so that the plan stays in the cache.
        for (footprints, colors) in
            footprints.chunks(rastrum_math::BATCH).zip(colors.chunks_mut(rastrum_math::BATCH))
        {
            self.plan(texture.size(), sampler, footprints);
            self.fetch(texture, colors);
        }
    }

    /// Works out which texels of a texture of this size each footprint mixes.
    pub fn plan(&mut self, size: [u32; 2], sampler: &Sampler, footprints: &[Footprint<Packet>]) {
        self.clear();
        self.planned_size = Some(size);
        dispatch!(self.simd, simd => filter::plan(simd, size, sampler, footprints, self));
    }

    /// Writes the colours of the last [`plan`](Self::plan), one per packet of footprints.
    ///
    /// # Panics
    /// If the plan was for another size.
    pub fn fetch(&self, texture: &Texture, colors: &mut [Rgba<Packet>]) {
        assert_eq!(self.planned_size, Some(texture.size()), "the plan is for another size of texture");
        match &*texture.texels {
            Texels::Narrow(chain) => self.fetch_from(|level| chain.level(level), colors),
            Texels::Wide(chain) => self.fetch_from(|level| chain.level(level), colors),
            Texels::Float(chain) => self.fetch_from(|level| chain.level(level), colors),
        }
    }

    pub(crate) fn fetch_from<'a, T: Texel>(
        &self,
        level: impl Fn(usize) -> &'a Level<T>,
        colors: &mut [Rgba<Packet>],
    ) {
        dispatch!(self.simd, simd => self.sum_taps(simd, &level, colors));
    }

    #[inline(always)]
    fn sum_taps<'a, S: Simd, T: Texel>(
        &self,
        _: S,
        level: &impl Fn(usize) -> &'a Level<T>,
        colors: &mut [Rgba<Packet>],
    ) {
        // Texels mostly come from far memory, so they are asked for some taps before they are due.
        const AHEAD: usize = 8;
        let (mut start, mut requested) = (0, 0);
        for (color, &end) in colors.iter_mut().zip(&self.ends) {
            while let Some(tap) = self.taps.get(requested).filter(|_| requested < end + AHEAD) {
                let texels = level(tap.level).texels();
                for (lane, below) in
                    [(0, 0), (3, 0), (5, STRIDE), (10, 0), (12, STRIDE), (15, STRIDE), (4, 0), (11, STRIDE)]
                {
                    prefetch(texels, tap.index[lane] as usize + below);
                }
                requested += 1;
            }
            *color = T::sum::<S>(&self.taps[start..end], |tap| level(tap.level)).store();
            start = end;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.taps.clear();
        self.ends.clear();
        self.planned_size = None;
    }

    /// Adds a bilinear tap of some weight. Positions are in 1/256 texel, from the centre of the
    /// border's top left texel.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(&mut self, level: usize, height: u32, [x, y]: [Ints<S>; 2], weight: Ints<S>) {
        let lower = (weight * (y & 255)) >> 8;
        let index = texel_index(x >> 8, y >> 8, height);
        let weights = [split(weight - lower, x & 255).store(), split(lower, x & 255).store()];
        self.taps.push(Tap { index: index.store(), weights, level });
    }

    #[inline(always)]
    pub(crate) fn end_packet(&mut self) {
        self.ends.push(self.taps.len());
    }
}

/// Shares a row's weight between its two texels, losing nothing.
#[inline(always)]
fn split<S: Simd>(weight: Ints<S>, fraction: Ints<S>) -> Ints<S> {
    let right = (weight * fraction) >> 8;
    (right << 16) | ((weight - right) & 0xffff)
}

/// A mip level in units of 1/[`FULL_WEIGHT`], which makes it a weight as well.
#[derive(Clone, Copy)]
pub(crate) struct LevelOfDetail<S: Simd>(pub Ints<S>);

impl<S: Simd> LevelOfDetail<S> {
    #[inline(always)]
    pub fn new(level: Floats<S>, count: usize) -> Self {
        Self((level.clamp(0.0, (count - 1) as f32) * FULL_WEIGHT as f32).to_int())
    }

    /// The levels that any lane may need.
    #[inline(always)]
    pub fn levels(self) -> std::ops::Range<usize> {
        let (lowest, highest) = (self.0.smallest() as u32 as usize, self.0.largest() as u32 as usize);
        lowest / FULL_WEIGHT as usize..highest.div_ceil(FULL_WEIGHT as usize) + 1
    }

    /// Each lane's weight for a level, unless all are zero.
    #[inline(always)]
    pub fn weight(self, level: usize) -> Option<Ints<S>> {
        let offset = self.0 - level as i32 * FULL_WEIGHT;
        let weight = (FULL_WEIGHT - offset.max(-offset)).max(0);
        weight.greater(0).any().then_some(weight)
    }
}
