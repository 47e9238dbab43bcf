//! Edge functions, in 32 bits.

use rastrum_math::{Ints, Mask, Packet, Real, Simd, Vec2};

use crate::Samples;
use crate::grid::SUBPIXEL_BITS;
use crate::snapped::halves;

/// One edge of each of 16 triangles. A pixel (x, y) of the tile has its sample `s` inside the
/// edge if `a·x + b·y ≥ thresholds[s]`.
pub struct Edges<const N: usize> {
    pub a: Packet<i32>,
    pub b: Packet<i32>,
    /// `a` in the low half and `b` in the high one, for the edges that are [short](Self::is_short).
    pub halves: Packet<i32>,
    pub thresholds: [Packet<i32>; N],
    /// The same for any sample, and for all samples, of the block whose first pixel is (x, y).
    pub block_thresholds: [Packet<i32>; 2],
}

impl<const N: usize> Edges<N> {
    /// The textbook's edge function is `E = a·x + b·y`, with x and y in 1/256 pixel from the edge's
    /// start, and a sample is inside if `E ≥ 0`. It needs 48 bits, but `⌊E/256⌋ ≥ 0` says the same,
    /// and a whole pixel steps that by just `a` or `b`. With `a = 256·high + low`, and x likewise,
    ///
    /// ```
    /// let a: i64 = -7_654_321;
    /// let x: i64 = 1_234_567;
    ///
    /// let whole = a * (x >> 8) + (a >> 8) * (x & 255);
    /// let fraction = (a & 255) * (x & 255);
    /// assert_eq!(whole + (fraction >> 8), (a * x).div_euclid(256));
    /// ```
    ///
    /// An edge `WITHIN_TILE` spans less than a tile each way, and its triangle touches this one. Then 32 bits
    /// hold `E` itself.
    #[inline(always)]
    pub fn new<S: Simd, const WITHIN_TILE: bool>(
        from: &Vec2<Packet<i32>>,
        to: &Vec2<Packet<i32>>,
        origin: [i32; 2],
    ) -> Self {
        let a = from.y.load::<S>() - to.y.load();
        let b = to.x.load::<S>() - from.x.load();
        let x = (origin[0] << SUBPIXEL_BITS) - from.x.load::<S>();
        let y = (origin[1] << SUBPIXEL_BITS) - from.y.load::<S>();

        // A sample exactly on the edge is inside only if that is a left edge (a > 0) or a top one.
        let owns_its_samples = Ints::select(a.equals(0), b, a).greater(0);
        let bias = Ints::select(owns_its_samples, 0.into(), (-1).into());

        let high = [a >> SUBPIXEL_BITS, b >> SUBPIXEL_BITS];
        let low = [a & 255, b & 255];
        let whole =
            a * (x >> SUBPIXEL_BITS) + b * (y >> SUBPIXEL_BITS) + high[0] * (x & 255) + high[1] * (y & 255);
        let fraction = low[0] * (x & 255) + low[1] * (y & 255) + bias;

        // That wraps only for an edge so far away that the whole tile is on one side of it.
        const FAR: f32 = 1.5 * (1 << 30) as f32;
        let estimate = (a.to_float() * x.to_float() + b.to_float() * y.to_float()) * (1.0 / 256.0);
        let whole = Ints::select(estimate.abs().less(FAR), whole, estimate.clamp(-FAR, FAR).to_int());

        let mut thresholds = [Packet::splat(0); N];
        let mut lowest = Ints::from(i32::MAX);
        let mut highest = Ints::from(i32::MIN);
        for (stored, &[right, down]) in thresholds.iter_mut().zip(Samples::of_count(N).positions()) {
            let value = if WITHIN_TILE {
                (a * x + b * y + bias + a * right + b * down) >> SUBPIXEL_BITS
            } else {
                let fraction = fraction + low[0] * right + low[1] * down;
                whole + high[0] * right + high[1] * down + (fraction >> SUBPIXEL_BITS)
            };
            let threshold = -value;
            *stored = threshold.store();
            lowest = lowest.min(threshold);
            highest = highest.max(threshold);
        }

        // A block's other pixels are up to three steps each way from its first.
        Self {
            a: a.store(),
            b: b.store(),
            halves: halves(a, b).store(),
            thresholds,
            block_thresholds: [
                (lowest - (a.max(0) + b.max(0)) * 3).store(),
                (highest - (a.min(0) + b.min(0)) * 3).store(),
            ],
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, lane: usize, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        x * self.a[lane] + y * self.b[lane]
    }

    /// Whether it spans less than 128 pixels each way, so that `a` and `b` fit into 16 bits.
    #[inline(always)]
    pub fn is_short<S: Simd>(&self) -> Mask<S> {
        (((self.a.load::<S>() + 0x8000) | (self.b.load::<S>() + 0x8000)) >> 16).equals(0)
    }

    /// [`at`](Self::at) in one step, for a short edge, and pixels with `x` in the low half and `y` in the high one.
    #[inline(always)]
    pub fn short_at<S: Simd>(&self, lane: usize, pixels: Ints<S>) -> Ints<S> {
        pixels.dot_halves(self.halves[lane].into())
    }
}
