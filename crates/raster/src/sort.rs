//! Ordering a deep stack of layers from near to far, in every lane.
//!
//! Whole layers are ordered first, by one depth each. That leaves an insertion sort of the lanes
//! only the places where surfaces cross. Should those be many, a sorting network takes over.

use rastrum_math::{Floats, Packet, Real, Simd};

use crate::{NOTHING, Plane};

const MIDDLE_LANE: usize = 5;

/// The insertion sort gives up after this many swaps for each layer.
const SWAPS_PER_LAYER: usize = 8;

/// Room for sorting.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    /// The numbers of the layers, nearest first, each in the low half of its entry.
    order: Vec<i64>,
    sorted: Vec<Plane>,
}

impl Sorter {
    /// Sorts layers of `N` planes each.
    #[inline(always)]
    pub fn sort<S: Simd, const N: usize>(&mut self, planes: &mut Vec<Plane>) {
        let layers = planes.as_chunks::<N>().0;
        let keys = layers.iter().map(|layer| ordered_bits(layer[0].depth[MIDDLE_LANE]));
        self.order.clear();
        self.order.extend(keys.zip(0..).map(|(key, layer)| i64::from(!key) << 32 | layer));
        self.order.sort_unstable();

        self.sorted.resize(planes.len(), Plane::EMPTY);
        let sorted = self.sorted.as_chunks_mut::<N>().0;
        for sample in 0..N {
            if !insertion_sort::<S, N>(layers, &self.order, sample, sorted) {
                network_sort::<S, N>(layers, sample, sorted);
            }
        }
        std::mem::swap(planes, &mut self.sorted);
    }
}

/// An integer that compares as the float does.
#[inline(always)]
pub fn ordered_bits(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

/// Returns whether it finished.
#[inline(always)]
fn insertion_sort<S: Simd, const N: usize>(
    layers: &[[Plane; N]],
    order: &[i64],
    sample: usize,
    sorted: &mut [[Plane; N]],
) -> bool {
    let mut swaps = 0;
    let mut last = Plane { depth: Packet::splat(f32::INFINITY), ids: Packet::splat(NOTHING) };
    for (place, &layer) in order.iter().enumerate() {
        let plane = &layers[layer as u32 as usize][sample];
        let ids = plane.ids.load::<S>();
        // An empty lane takes the depth before it, and so never has to move.
        let depth = Floats::select(ids.less(NOTHING), plane.depth.load(), last.depth.load());
        let is_in_order = !last.is_hidden_by(depth, ids).any();
        last = Plane { depth: depth.store(), ids: ids.store() };
        sorted[place][sample] = last;
        if is_in_order {
            continue;
        }

        let mut back = place;
        while back > 0 && swap_if_nearer::<S, N>(sorted, sample, back - 1, back) {
            back -= 1;
        }
        last = sorted[place][sample];
        swaps += place - back;
        if swaps > SWAPS_PER_LAYER * layers.len() {
            return false;
        }
    }
    true
}

/// Batcher's odd-even merge sort. It makes the same n · log²n / 4 comparisons in every lane.
#[inline(always)]
fn network_sort<S: Simd, const N: usize>(layers: &[[Plane; N]], sample: usize, sorted: &mut [[Plane; N]]) {
    for (layer, sorted) in layers.iter().zip(&mut *sorted) {
        sorted[sample] = Plane::EMPTY;
        sorted[sample].merge::<S>(&layer[sample]);
    }

    let count = layers.len();
    for run in (0..count.next_power_of_two().ilog2()).map(|power| 1_usize << power) {
        // Merges each two sorted runs, by comparing at ever smaller distances.
        for gap in (0..=run.ilog2()).rev().map(|power| 1 << power) {
            for start in (gap % run..count - gap).step_by(2 * gap) {
                for first in start..(start + gap).min(count - gap) {
                    let is_in_one_merge = first ^ (first + gap) < 2 * run;
                    if is_in_one_merge {
                        swap_if_nearer::<S, N>(sorted, sample, first, first + gap);
                    }
                }
            }
        }
    }
}

/// Swaps the lanes in which the `back` layer is the nearer. Returns whether there were any.
#[inline(always)]
fn swap_if_nearer<S: Simd, const N: usize>(
    layers: &mut [[Plane; N]],
    sample: usize,
    front: usize,
    back: usize,
) -> bool {
    let first = layers[front][sample];
    let second = layers[back][sample];
    let swap = first.is_hidden_by::<S>(second.depth.load(), second.ids.load());
    layers[front][sample].overwrite(swap, second.depth.load(), second.ids.load());
    layers[back][sample].overwrite(swap, first.depth.load(), first.ids.load());
    swap.any()
}
