//! Sampling in two steps: a filter plans which texels to mix, and a fetch mixes them.
//!
//! Every filter comes down to bilinear taps with whole-number weights, so there is one fetch loop,
//! and textures of one size can share a plan.

use std::sync::atomic::{AtomicU64, Ordering};

use rastrum_math::{Floats, Ints, LANES, Packet, Real, Rgba, Simd, SimdLevel, dispatch, prefetch};

use crate::level::{Level, Patch, STRIDE, texel_index};
use crate::texel::Texel;
use crate::texture::Texels;
use crate::{Footprint, Sampler, Texture, filter};

/// What the weights of one lookup add up to, exactly.
pub(crate) const FULL_WEIGHT: i32 = 1 << 14;

/// Texels mostly come from far memory, so they are asked for this many taps before they are due.
const AHEAD: usize = 8;

/// A 2×2 square of texels in each lane, all in one mip level.
#[derive(Clone, Copy)]
pub(crate) struct Tap {
    /// The top left texel.
    pub index: Packet<i32>,
    /// For the upper and the lower row: the left weight in the low half, the right one in the high.
    pub weights: [Packet<i32>; 2],
    pub level: usize,
}

/// Where a fetch finds its texels.
pub(crate) trait Levels<T> {
    /// The level, unless it is not worth laying out for this visit.
    fn laid_out(&self, level: usize, visit: u64) -> Option<&Level<T>>;

    /// Copies a tap's texels out of a level that is not laid out.
    fn copy(&self, _tap: &Tap, _patch: &mut Patch<T>) {}
}

impl<T> Levels<T> for Vec<Level<T>> {
    #[inline(always)]
    fn laid_out(&self, level: usize, _: u64) -> Option<&Level<T>> {
        Some(&self[level])
    }
}

/// One small picture's use of textures.
///
/// Laying a large mip level out for fast sampling costs more than one such picture gains, so that
/// waits until a second visit reads the level. The colours are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit(u64);

impl Visit {
    /// A visit that differs from all before.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Samples textures for many pixels at once. Keep one and reuse it: it holds only scratch memory.
pub struct Lookups {
    pub(crate) simd: SimdLevel,
    taps: Vec<Tap>,
    /// Where each packet's taps end.
    ends: Vec<usize>,
    planned_size: Option<[u32; 2]>,
    visit: u64,
}

impl Lookups {
    /// Scratch memory for lookups on an instruction set.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, taps: Vec::new(), ends: Vec::new(), planned_size: None, visit: 0 }
    }

    /// Says which visit the next lookups belong to. Without one, levels are laid out on first use.
    pub fn set_visit(&mut self, visit: Option<Visit>) {
        self.visit = visit.map_or(0, |visit| visit.0);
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
            Texels::Narrow(chain) => self.fetch_from(chain, colors),
            Texels::Wide(chain) => self.fetch_from(chain, colors),
            Texels::Float(chain) => self.fetch_from(chain, colors),
        }
    }

    #[inline(always)]
    fn request<T: Texel>(&self, levels: &impl Levels<T>, tap: &Tap) {
        if let Some(level) = levels.laid_out(tap.level, self.visit).filter(|level| level.outgrows_cache()) {
            for lane in 0..LANES {
                prefetch(level.texels(), tap.index[lane] as usize + lane / 8 * STRIDE);
            }
        }
    }

    pub(crate) fn fetch_from<T: Texel>(&self, levels: &impl Levels<T>, colors: &mut [Rgba<Packet>]) {
        dispatch!(self.simd, simd => self.sum_taps(simd, levels, colors));
    }

    #[inline(always)]
    fn sum_taps<S: Simd, T: Texel>(&self, _: S, levels: &impl Levels<T>, colors: &mut [Rgba<Packet>]) {
        let (mut start, mut requested, mut patch) = (0, 0, None);
        for (color, &end) in colors.iter_mut().zip(&self.ends) {
            while let Some(tap) = self.taps.get(requested).filter(|_| requested < end + AHEAD) {
                self.request(levels, tap);
                requested += 1;
            }
            let mut sum = T::zero::<S>();
            for tap in &self.taps[start..end] {
                let (texels, index) = match levels.laid_out(tap.level, self.visit) {
                    Some(level) => (level.texels(), &tap.index),
                    None => {
                        let patch = patch.get_or_insert_with(|| Patch([T::zeroed(); _]));
                        levels.copy(tap, patch);
                        (&patch.0[..], &Patch::<T>::INDEX)
                    }
                };
                T::add(&mut sum, texels, index.load(), [tap.weights[0].load(), tap.weights[1].load()]);
            }
            *color = T::finish(sum).store();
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
