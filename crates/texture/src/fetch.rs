//! The one loop that reads texels and mixes them.

use rastrum_math::{Packet, Rgba, Simd, SimdLevel, dispatch, prefetch, set_bits};

use crate::level::Level;
use crate::limits::MAX_LEVELS;
use crate::patch::{Patch, Rows};
use crate::plan::{Plan, Tap};
use crate::strips::STRIDE;
use crate::texel::{Squares, Texel};

/// Where a fetch finds its texels.
pub trait Levels<T> {
    /// The level, unless it is not worth laying out for this visit.
    fn laid_out(&self, level: usize, visit: u64) -> Option<&Level<T>>;

    /// A level that is not laid out.
    fn rows(&self, _level: usize) -> Rows<'_, T> {
        Rows::NONE
    }

    /// Copies a tap's texels out of such a level.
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
        dispatch!(simd, simd => sum::<_, T, false>(simd, plan, &texels, levels, colors));
    } else {
        dispatch!(simd, simd => sum::<_, T, true>(simd, plan, &texels, levels, colors));
    }
}

/// Those of each level; none, if it is not laid out.
type Texels<'a, T> = [&'a [T]; MAX_LEVELS];

/// Without `PATCHES` the loop calls nothing, and so keeps its sums in registers.
#[inline(always)]
fn sum<S: Simd, T: Texel, const PATCHES: bool>(
    _: S,
    plan: &Plan,
    texels: &Texels<T>,
    levels: &impl Levels<T>,
    colors: &mut [Rgba<Packet>],
) {
    let mut rows = [Rows::NONE; MAX_LEVELS];
    if PATCHES {
        for level in set_bits(plan.levels).filter(|&level| texels[level].is_empty()) {
            rows[level] = levels.rows(level);
        }
    }

    // Texels mostly come from far memory. Asked for all at once, they arrive side by side.
    for tap in &plan.taps {
        let level = tap.level % MAX_LEVELS;
        request(Squares { texels: texels[level], stride: STRIDE, index: &tap.index });
        if PATCHES && let Some(index) = &rows[level].find::<S>(tap) {
            request(rows[level].squares(index));
        }
    }

    let mut patch = None;
    let mut colors = colors.iter_mut();
    let mut sum = T::zero::<S>();
    for tap in &plan.taps {
        let level = tap.level % MAX_LEVELS;
        let mut squares = Squares { texels: texels[level], stride: STRIDE, index: &tap.index };
        let found;
        if PATCHES && squares.texels.is_empty() {
            found = rows[level].find::<S>(tap);
            squares = match &found {
                Some(index) => rows[level].squares(index),
                None => {
                    let patch = patch.get_or_insert_with(|| Patch([T::zeroed(); _]));
                    levels.copy(tap, patch);
                    patch.squares()
                }
            };
        }
        T::add(&mut sum, squares, tap);

        if tap.is_last {
            let Some(color) = colors.next() else { return };
            *color = T::finish(std::mem::replace(&mut sum, T::zero())).store();
        }
    }
}

/// Prefetches squares, if their level is too large to stay in the second-level cache.
#[inline(always)]
fn request<T>(Squares { texels, stride, index }: Squares<T>) {
    if size_of_val(texels) <= 256 << 10 {
        return;
    }
    // The first and last texels of the pixels on a block's diagonals reach most cache lines of the others.
    for lane in [0, 3, 5, 6, 9, 10, 12, 15] {
        let first = index[lane] as usize;
        prefetch(texels, first);
        // Loads are 16 bytes wide.
        prefetch(texels, first + stride + (16 / size_of::<T>() - 1).max(1));
    }
}
