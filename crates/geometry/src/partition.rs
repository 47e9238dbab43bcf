//! Ordering primitives so that every run of them is compact.
//!
//! The textbook halves them at the median of their centres with `select_nth_unstable`, which moves each about three
//! times in search of the pivot. Here the pivot is found by counting, and then they move once, 16 at a time.

use std::hint::select_unpredictable;

use rastrum_math::{Aabb, Ints, LANES, Mask, Real, Simd, SimdLevel, Vec3, dispatch};
use rayon::prelude::*;

use crate::fetch::Assembled;
use crate::{Mesh, Primitives};

/// Centres lie on a grid of so many cells each way. Lanes past the last primitive lie just beyond it.
const CELLS: i32 = 0xffff;

/// The search for a pivot ends once no more than one primitive in this many might fall on the wrong side.
const PRIMITIVES_PER_STRAY: usize = 64;

/// The primitives that are worth another thread's while.
const PER_TASK: usize = 4096;

/// Some primitives, in whole packets.
struct Items<'a> {
    /// Their cells' x in the low half, and y in the high one.
    xy: &'a mut [i32],
    z: &'a mut [i32],
    numbers: &'a mut [i32],
    /// Room for one number for each.
    spare: &'a mut [i32],
    /// Room for one bit for each.
    sides: &'a mut [u16],
}

/// The primitives' numbers, after halving them along their longest side down to runs of `run`. That is a multiple of 16.
pub fn partition(mesh: &Mesh, bounds: &Aabb, run: usize) -> Vec<i32> {
    let packets = mesh.primitive_count().div_ceil(LANES);
    let [mut xy, mut z, mut numbers, mut spare] = [(); 4].map(|()| vec![0; packets * LANES]);
    let tasks =
        xy.par_chunks_mut(PER_TASK).zip(z.par_chunks_mut(PER_TASK)).zip(numbers.par_chunks_mut(PER_TASK));
    tasks.enumerate().for_each(|(task, ((xy, z), numbers))| {
        dispatch!(SimdLevel::best(), simd => find_cells(simd, mesh, bounds, task * PER_TASK, [xy, z, numbers]));
    });

    let sides = &mut vec![0; packets];
    Items { xy: &mut xy, z: &mut z, numbers: &mut numbers, spare: &mut spare, sides }.halve(run);
    numbers.truncate(mesh.primitive_count());
    numbers
}

/// Fills in the primitives from `first` on.
#[inline(always)]
fn find_cells<S: Simd>(_: S, mesh: &Mesh, bounds: &Aabb, first: usize, [xy, z, numbers]: [&mut [i32]; 3]) {
    let count = mesh.primitive_count() as i32;
    let triangles_each = mesh.drawn_triangle_count() as i32 / count;
    let origin = Vec3::from(bounds.min.coords.cast::<f32>()).broadcast();
    let scale = (f64::from(CELLS) / bounds.size().max() / 3.0) as f32;

    for start in (0..numbers.len()).step_by(LANES) {
        let own = Ints::<S>::lane_numbers() + (first + start) as i32;
        let primitives = Primitives::new::<S>(mesh, &(own.min(count - 1) * triangles_each).store());
        let [a, b, c] = Assembled::<S>::new(mesh, &primitives).positions;
        let center =
            ((a - origin) + (b - origin) + (c - origin)).scaled(scale).clamp(0.0, (CELLS - 1) as f32);

        let mut cell = [own; 3];
        for (cell, along) in cell.iter_mut().zip(center.to_array()) {
            *cell = Ints::select(own.less(count), along.to_int(), CELLS.into());
        }
        (cell[0] | cell[1] << 16).write(&mut xy[start..]);
        cell[2].write(&mut z[start..]);
        own.write(&mut numbers[start..]);
    }
}

impl Items<'_> {
    fn halve(mut self, run: usize) {
        if self.numbers.len() <= run {
            return;
        }
        let middle = self.numbers.len().div_ceil(2 * run) * run;
        dispatch!(SimdLevel::best(), simd => self.move_least_to_front(simd, middle));

        let (lower, upper) = self.split_at(middle);
        if middle < PER_TASK {
            lower.halve(run);
            upper.halve(run);
        } else {
            rayon::join(|| lower.halve(run), || upper.halve(run));
        }
    }

    fn split_at(mut self, middle: usize) -> (Self, Self) {
        let within = "the middle is among the items";
        let lower = Self {
            xy: self.xy.split_off_mut(..middle).expect(within),
            z: self.z.split_off_mut(..middle).expect(within),
            numbers: self.numbers.split_off_mut(..middle).expect(within),
            spare: self.spare.split_off_mut(..middle).expect(within),
            sides: self.sides.split_off_mut(..middle / LANES).expect(within),
        };
        (lower, self)
    }

    #[inline(always)]
    fn move_least_to_front<S: Simd>(&mut self, _: S, count: usize) {
        let axes = [
            Axis { words: self.xy, shift: 0 },
            Axis { words: self.xy, shift: 16 },
            Axis { words: self.z, shift: 0 },
        ];
        let mut spans = [[0; 2]; 3];
        for (span, axis) in spans.iter_mut().zip(axes) {
            *span = axis.span::<S>();
        }
        let length = |&axis: &usize| spans[axis][1] - spans[axis][0];
        // Of equal spans, the first wins.
        let longest = (0..3).rev().max_by_key(length).unwrap_or_default();
        axes[longest].choose_least::<S>(spans[longest], count, self.sides);

        for values in [&mut *self.xy, &mut *self.z, &mut *self.numbers] {
            move_chosen_to_front::<S>(values, self.sides, self.spare);
        }
    }
}

/// The cells of some primitives along one axis: 16 bits of a word for each.
#[derive(Clone, Copy)]
struct Axis<'a> {
    words: &'a [i32],
    shift: usize,
}

impl Axis<'_> {
    #[inline(always)]
    fn cells<S: Simd>(self, words: &[i32; LANES]) -> Ints<S> {
        (Ints::from_slice(words) >> self.shift) & 0xffff
    }

    /// The first cell that is in use, and the one after the last.
    #[inline(always)]
    fn span<S: Simd>(self) -> [i32; 2] {
        let mut low = Ints::<S>::from(CELLS);
        let mut high = Ints::<S>::from(0);
        for words in self.words.as_chunks().0 {
            let cells = self.cells::<S>(words);
            low = low.min(cells);
            // The cell beyond the grid wraps round to 0.
            high = high.max((cells + 1) & 0xffff);
        }
        [low.smallest(), high.largest()]
    }

    #[inline(always)]
    fn count_below<S: Simd>(self, limit: i32) -> usize {
        let mut count = 0;
        for words in self.words.as_chunks().0 {
            count += self.cells::<S>(words).less(limit).bits().count_ones() as usize;
        }
        count
    }

    /// Sets the bits of `count` primitives that lie about the lowest.
    #[inline(always)]
    fn choose_least<S: Simd>(self, [mut low, mut high]: [i32; 2], count: usize, sides: &mut [u16]) {
        // Bisection narrows down the band of cells that holds the pivot.
        let [mut below_low, mut below_high] = [0, self.words.len()];
        while high - low > 1 && (below_high - below_low) * PRIMITIVES_PER_STRAY > self.words.len() {
            let guess = low.midpoint(high);
            let below = self.count_below::<S>(guess);
            let is_low = below <= count;
            [low, high] = select_unpredictable(is_low, [guess, high], [low, guess]);
            [below_low, below_high] = select_unpredictable(is_low, [below, below_high], [below_low, below]);
        }

        // Any within the band will do to make up the number.
        let mut lacking = (count - below_low) as u32;
        for (words, side) in self.words.as_chunks().0.iter().zip(sides) {
            let cells = self.cells::<S>(words);
            let mut taken = (cells.at_least(low) & cells.less(high)).bits();
            while taken.count_ones() > lacking {
                taken &= taken - 1;
            }
            lacking -= taken.count_ones();
            *side = cells.less(low).bits() | taken;
        }
    }
}

/// Both parts keep their order.
#[inline(always)]
fn move_chosen_to_front<S: Simd>(values: &mut [i32], chosen: &[u16], spare: &mut [i32]) {
    let mut front = 0;
    for (packet, &bits) in chosen.iter().enumerate() {
        let start = packet * LANES;
        let own = Ints::<S>::from_slice(&values[start..]);
        // Whole packets are written, but reach no value that is still to be read.
        own.compress(Mask::from_bits(bits)).write(&mut values[front..]);
        own.compress(Mask::from_bits(!bits)).write(&mut spare[start - front..]);
        front += bits.count_ones() as usize;
    }
    let others = values.len() - front;
    values[front..].copy_from_slice(&spare[..others]);
}
