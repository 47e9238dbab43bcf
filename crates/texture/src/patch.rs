//! Reading a few texels of a mip level that is not laid out.

use rastrum_math::{Ints, LANES, Packet, Simd, SimdLevel, dispatch};

use crate::plan::Tap;
use crate::strips::{SPARE, STRIDE, STRIP};
use crate::texel::{Squares, Texel};

/// A level's texels in reading order, if it holds them so.
#[derive(Clone, Copy)]
pub struct Rows<'a, T> {
    pub size: [usize; 2],
    pub texels: &'a [T],
}

impl<T> Rows<'_, T> {
    pub const NONE: Self = Self { size: [0; 2], texels: &[] };

    /// Where a tap's squares start among them, unless one wraps round an edge and so needs a [`Patch`].
    #[inline(always)]
    pub fn find<S: Simd>(&self, tap: &Tap) -> Option<Packet<i32>> {
        if self.texels.is_empty() {
            return None;
        }
        let [width, height] = self.size.map(|side| side as i32);
        let [x, y] = place(tap.index.load::<S>(), height);
        let has_weight = !(tap.weights[0].load::<S>() | tap.weights[1].load::<S>()).equals(0);
        // A square without weight may be read anywhere, so it must not spoil the tap.
        let left = Ints::select(has_weight, x - 1, 0.into());
        let top = Ints::select(has_weight, y - 1, 0.into());

        let fits_across = left.at_least(0) & left.less(width - 1 - SPARE as i32);
        let fits_down = top.at_least(0) & top.less(height - 1);
        (fits_across & fits_down).all().then_some((top * width + left).store())
    }

    #[inline(always)]
    pub fn squares<'a>(&'a self, index: &'a Packet<i32>) -> Squares<'a, T> {
        Squares { texels: self.texels, stride: self.size[0], index }
    }
}

/// The squares of one tap, copied from an image in reading order and laid out like a [`Level`](crate::level::Level).
pub struct Patch<T>(pub [T; 8 * STRIDE + SPARE]);

impl<T: Texel> Patch<T> {
    /// Where each lane's square starts: four squares to a pair of rows.
    const INDEX: Packet<i32> = {
        let mut index = Packet::splat(0);
        let mut lane = 0;
        while lane < LANES {
            index.0[lane] = (lane / 4 * 2 * STRIDE + lane % 4 * 2) as i32;
            lane += 1;
        }
        index
    };

    #[inline(always)]
    pub fn squares(&self) -> Squares<'_, T> {
        Squares { texels: &self.0, stride: STRIDE, index: &Self::INDEX }
    }

    /// Copies the squares that `indices` would find in a level of this size. `texel` counts in reading order.
    #[inline(always)]
    pub fn fill(&mut self, size: [usize; 2], indices: &Packet<i32>, texel: impl Fn(usize) -> T) {
        // With the places known beforehand, the reads wait for memory together.
        let [upper_left, upper_right, lower_left, lower_right] =
            dispatch!(SimdLevel::best(), simd => corners(simd, size, indices));
        for (lane, start) in Self::INDEX.0.into_iter().enumerate() {
            let start = start as usize;
            self.0[start] = texel(upper_left[lane] as usize);
            self.0[start + 1] = texel(upper_right[lane] as usize);
            self.0[start + STRIDE] = texel(lower_left[lane] as usize);
            self.0[start + STRIDE + 1] = texel(lower_right[lane] as usize);
        }
    }
}

/// The column and the row of a texel in a level of some height, counting the border. It inverts `texel_index`.
#[inline(always)]
fn place<S: Simd>(index: Ints<S>, height: i32) -> [Ints<S>; 2] {
    let (strip, in_strip) = divide(index, (height + 2) * STRIDE as i32);
    let (y, in_row) = divide(in_strip, STRIDE as i32);
    [strip * STRIP as i32 + in_row, y]
}

/// The places, in reading order, of the four texels of each square.
#[inline(always)]
fn corners<S: Simd>(_: S, size: [usize; 2], indices: &Packet<i32>) -> [Packet<i32>; 4] {
    let [width, height] = size.map(|side| side as i32);
    let [x, y] = place(indices.load::<S>(), height);

    let left = inside(x, width);
    let right = inside(x + 1, width);
    let upper = inside(y, height) * width;
    let lower = inside(y + 1, height) * width;
    [(upper + left).store(), (upper + right).store(), (lower + left).store(), (lower + right).store()]
}

/// From a place that counts the border, which stands for the opposite edge, to one that does not.
#[inline(always)]
fn inside<S: Simd>(at: Ints<S>, side: i32) -> Ints<S> {
    Ints::select(at.equals(0), (side - 1).into(), Ints::select(at.less(side + 1), at - 1, 0.into()))
}

/// The quotient, which must be under 2²⁰, and the remainder.
///
/// Lanes cannot divide whole numbers. The nearest one to the quotient of floats is right or one too large.
#[inline(always)]
fn divide<S: Simd>(number: Ints<S>, divisor: i32) -> (Ints<S>, Ints<S>) {
    let nearest = (number.to_float() * (divisor as f32).recip()).round_to_int();
    let quotient = Ints::select(number.less(nearest * divisor), nearest - 1, nearest);
    (quotient, number - quotient * divisor)
}
