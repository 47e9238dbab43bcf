//! The one loop that reads texels and mixes them.

use rastrum_math::{Packet, Rgba, Simd, SimdLevel, dispatch, prefetch, set_bits};

use crate::level::Level;
use crate::limits::MAX_LEVELS;
use crate::patch::Patch;
use crate::plan::{Plan, Tap};
use crate::strips::STRIDE;
use crate::texel::Texel;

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
pub fn sum_taps<T: Texel>(
    simd: SimdLevel,
    plan: &Plan,
    levels: &impl Levels<T>,
    visit: u64,
    colors: &mut [Rgba<Packet>],
) {
    let mut texels: Texels<T> = Default::default();
    for level in set_bits(plan.levels) {
        texels[level] = levels.laid_out(level, visit).map(Level::texels).unwrap_or_default();
    }

    if set_bits(plan.levels).all(|level| !texels[level].is_empty()) {
        dispatch!(simd, simd => sum::<_, T, false>(simd, &plan.taps, &texels, levels, colors));
    } else {
        dispatch!(simd, simd => sum::<_, T, true>(simd, &plan.taps, &texels, levels, colors));
    }
}

/// Those of each level; none, if it is not laid out.
type Texels<'a, T> = [&'a [T]; MAX_LEVELS];

/// Without `PATCHES` the loop calls nothing, and so keeps its sums in registers.
#[inline(always)]
fn sum<S: Simd, T: Texel, const PATCHES: bool>(
    _: S,
    taps: &[Tap],
    texels: &Texels<T>,
    levels: &impl Levels<T>,
    colors: &mut [Rgba<Packet>],
) {
    // Texels mostly come from far memory. Asked for all at once, they arrive side by side.
    for tap in taps {
        request(texels[tap.level % MAX_LEVELS], tap);
    }

    let mut patch = None;
    let mut colors = colors.iter_mut();
    let mut sum = T::zero::<S>();
    for tap in taps {
        let mut texels = texels[tap.level % MAX_LEVELS];
        let mut index = &tap.index;
        if PATCHES && texels.is_empty() {
            let patch = patch.get_or_insert_with(|| Patch([T::zeroed(); _]));
            levels.copy(tap, patch);
            texels = &patch.0;
            index = &Patch::<T>::INDEX;
        }
        T::add(&mut sum, texels, tap, index);

        if tap.is_last {
            let Some(color) = colors.next() else { return };
            *color = T::finish(std::mem::replace(&mut sum, T::zero())).store();
        }
    }
}

/// Prefetches a tap's texels, if their level is too large to stay in the second-level cache.
#[inline(always)]
fn request<T>(texels: &[T], tap: &Tap) {
    if size_of_val(texels) <= 256 << 10 {
        return;
    }
    // The first and last texels of the pixels on a block's diagonals reach most cache lines of the others.
    for lane in [0, 3, 5, 6, 9, 10, 12, 15] {
        let first = tap.index[lane] as usize;
        prefetch(texels, first);
        // Loads are 16 bytes wide.
        prefetch(texels, first + STRIDE + (16 / size_of::<T>() - 1).max(1));
    }
}
