//! Sampling in two steps: a filter plans which texels to mix, and a fetch mixes them.
//!
//! Every filter comes down to bilinear taps with whole-number weights, so there is one fetch loop,
//! and textures of one size can share a plan.

use std::sync::atomic::{AtomicU64, Ordering};

use rastrum_math::trace::{self, Traced};
use rastrum_math::{BATCH, Packet, Rgba, Simd, SimdLevel, dispatch};

use crate::fetch::{Levels, sum_taps};
use crate::plan::Plan;
use crate::scales::Scales;
use crate::texel::Texel;
use crate::texture::Texels;
use crate::{Footprint, Sampler, Texture, filter, traced};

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
    pub(crate) plan: Plan,
    scales: Scales,
    planned_size: Option<[u32; 2]>,
    visit: u64,
    /// The plan, while a shader is traced.
    traced: (Sampler, Vec<Footprint<Packet>>),
}

impl Lookups {
    /// Scratch memory for lookups on an instruction set.
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            plan: Plan::default(),
            scales: Scales::default(),
            planned_size: None,
            visit: 0,
            traced: Default::default(),
        }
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
        for (footprints, colors) in footprints.chunks(BATCH).zip(colors.chunks_mut(BATCH)) {
            self.plan(texture.size(), sampler, footprints);
            self.fetch(texture, colors);
        }
    }

    /// Works out which texels of a texture of this size each footprint mixes.
    pub fn plan(&mut self, size: [u32; 2], sampler: &Sampler, footprints: &[Footprint<Packet>]) {
        self.clear();
        self.planned_size = Some(size);
        if self.is_traced() {
            self.traced = (*sampler, footprints.into());
            return;
        }
        self.scales.set(size, sampler.wrap);
        dispatch!(self.simd, simd => filter::plan(simd, &self.scales, sampler.filter, footprints, &mut self.plan));
    }

    /// Writes the colours of the last [`plan`](Self::plan), one per packet of footprints.
    ///
    /// # Panics
    /// If the plan was for another size.
    pub fn fetch(&self, texture: &Texture, colors: &mut [Rgba<Packet>]) {
        assert_eq!(self.planned_size, Some(texture.size()), "the plan is for another size of texture");
        if self.is_traced() {
            return self.trace_fetch(texture, colors);
        }
        match &*texture.texels {
            Texels::Narrow(chain) => self.fetch_from(chain, colors),
            Texels::Wide(chain) => self.fetch_from(chain, colors),
            Texels::Float(chain) => self.fetch_from(chain, colors),
        }
    }

    #[inline(always)]
    pub(crate) fn is_traced(&self) -> bool {
        trace::ENABLED && self.simd == Traced::LEVEL
    }

    #[cold]
    fn trace_fetch(&self, texture: &Texture, colors: &mut [Rgba<Packet>]) {
        let (sampler, footprints) = &self.traced;
        for (footprint, color) in footprints.iter().zip(colors) {
            *color = traced::filter(texture, sampler, footprint.load()).store();
        }
    }

    pub(crate) fn fetch_from<T: Texel>(&self, levels: &impl Levels<T>, colors: &mut [Rgba<Packet>]) {
        sum_taps(self.simd, &self.plan, levels, self.visit, colors);
    }

    pub(crate) fn clear(&mut self) {
        self.plan.clear();
        self.planned_size = None;
    }
}
