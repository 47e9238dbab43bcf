//! Ordering a block's layers from near to far, in every lane.
//!
//! Whole layers are ordered first, by one depth each. That leaves an insertion sort of the lanes
//! only the places where surfaces cross. Should those be many, a sorting network takes over.

use rastrum_math::{Floats, Ints, LANES, Packet, Real, Simd};

use crate::{NOTHING, Plane};

const MIDDLE_LANE: usize = 5;

/// Up to this many layers are ordered by counting, and their lanes always by insertion.
const FEW: usize = 2 * LANES;

/// The insertion sort of a deep stack gives up after this many swaps for each layer.
const SWAPS_PER_LAYER: usize = 8;

/// Room for sorting.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    keys: Vec<i32>,
    /// The numbers of the layers, nearest first, each in the low half of its entry.
    order: Vec<i64>,
    sorted: Vec<Plane>,
}

impl Sorter {
    /// Drops the last block's order, so that a tile's result does not depend on the tile before.
    pub fn forget(&mut self) {
        self.order.clear();
    }

    /// Sorts layers of `N` planes each.
    #[inline(always)]
    pub fn sort<S: Simd, const N: usize>(&mut self, planes: &mut Vec<Plane>) {
        let layers = planes.as_chunks::<N>().0;
        self.order_layers::<S, N>(layers);

        self.sorted.resize(planes.len(), Plane::EMPTY);
        let sorted = self.sorted.as_chunks_mut::<N>().0;
        for sample in 0..N {
            if !insertion_sort::<S, N>(layers, &self.order, sample, sorted) {
                network_sort::<S, N>(layers, sample, sorted);
            }
        }
        std::mem::swap(planes, &mut self.sorted);
    }

    #[inline(always)]
    fn order_layers<S: Simd, const N: usize>(&mut self, layers: &[[Plane; N]]) {
        // The block before mostly has the same surfaces in the same order.
        let depth = |layer: &i64| layers[*layer as u32 as usize][0].depth[MIDDLE_LANE];
        if self.order.len() == layers.len() && self.order.iter().map(depth).is_sorted_by(|a, b| a >= b) {
            return;
        }

        self.order.clear();
        let keys = layers.iter().map(|layer| ordered_bits(layer[0].depth[MIDDLE_LANE]));
        if layers.len() > FEW {
            self.order.extend(keys.zip(0..).map(|(key, layer)| i64::from(!key) << 32 | layer));
            return self.order.sort_unstable();
        }
        // Each key is halved so that differences fit, and its low bits make it unique.
        self.keys.clear();
        self.keys.extend(keys.zip(0..).map(|(key, layer)| (key >> 1) & !31 | !layer & 31));
        order_by_counting::<S>(&self.keys, &mut self.order);
    }
}

/// An integer that compares as the float does.
#[inline(always)]
pub fn ordered_bits(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

/// A key's place is the number of greater keys. Counting those takes no branches.
#[inline(always)]
fn order_by_counting<S: Simd>(keys: &[i32], order: &mut Vec<i64>) {
    order.resize(keys.len(), 0);
    for (chunk, first) in keys.chunks(LANES).zip([0, LANES]) {
        let mut own = Ints::<S>::from(0);
        for (&key, lane) in chunk.iter().zip(0..) {
            own = Ints::select(Ints::lane_numbers().equals(lane), key.into(), own);
        }
        let mut places = Ints::<S>::from(0);
        for &key in keys {
            places -= (own - key) >> 31;
        }
        for (&place, layer) in places.store()[..chunk.len()].iter().zip(first as i64..) {
            order[place as usize] = layer;
        }
    }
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
        if swaps > FEW * FEW + SWAPS_PER_LAYER * layers.len() {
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
