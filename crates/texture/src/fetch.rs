//! The one loop that reads texels and mixes them.

use rastrum_math::{LANES, Packet, Rgba, Simd, prefetch};

use crate::level::Level;
use crate::patch::Patch;
use crate::plan::{Plan, Tap};
use crate::strips::STRIDE;
use crate::texel::Texel;

/// Texels mostly come from far memory, so they are asked for this many taps before they are due.
const AHEAD: usize = 12;

/// Where a fetch finds its texels.
pub trait Levels<T> {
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

/// Writes the weighted sum of each packet's taps.
#[inline(always)]
pub fn sum_taps<S: Simd, T: Texel>(
    _: S,
    plan: &Plan,
    levels: &impl Levels<T>,
    visit: u64,
    colors: &mut [Rgba<Packet>],
) {
    let mut start = 0;
    let mut requested = 0;
    let mut patch = None;
    for (color, &end) in colors.iter_mut().zip(&plan.ends) {
        while let Some(tap) = plan.taps.get(requested).filter(|_| requested < end + AHEAD) {
            request(levels, visit, tap);
            requested += 1;
        }

        let mut sum = T::zero::<S>();
        for tap in &plan.taps[start..end] {
            let (texels, index) = match levels.laid_out(tap.level, visit) {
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

/// Prefetches a tap's texels. Each lane's first and last stand for all four.
#[inline(always)]
fn request<T: Texel>(levels: &impl Levels<T>, visit: u64, tap: &Tap) {
    if let Some(level) = levels.laid_out(tap.level, visit).filter(|level| level.outgrows_cache()) {
        for lane in 0..LANES {
            let first = tap.index[lane] as usize;
            prefetch(level.texels(), first);
            prefetch(level.texels(), first + STRIDE + 1);
        }
    }
}
