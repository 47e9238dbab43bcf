//! Smooth functions of two variables, small enough to be looked up in registers.

use rastrum_math::trace::{Traced, Words};
use rastrum_math::{Floats, LANES, Packet, Real, Simd, Vec2, set_bits};

use crate::detail::LevelOfDetail;
use crate::plan::FULL_WEIGHT;

/// A function on the unit square with `N` results, kept at 16×16 points, of which the outer ones lie
/// on the square's edges. Lookups are bilinear, and quickest where `y` varies little.
#[derive(Clone, Debug)]
pub struct Table<const N: usize>([[Packet; N]; LANES]);

impl<const N: usize> Table<N> {
    /// From a function of 16 values of `x`, and of `y`.
    pub fn from_fn(mut row: impl FnMut(&Packet, f32) -> [Packet; N]) -> Self {
        let place = |index: usize| index as f32 / (LANES - 1) as f32;
        Self(std::array::from_fn(|index| row(&Packet::from_fn(place), place(index))))
    }

    /// The first `M` results at a point. One outside the square moves onto its edge.
    #[inline(always)]
    pub fn sample<S: Simd, const M: usize>(&self, at: Vec2<Floats<S>>) -> [Floats<S>; M] {
        let Vec2 { x, y } = at.clamp(0.0, 1.0) * (LANES - 1) as f32;
        let column = x.min((LANES - 2) as f32).to_int();

        // Rows are mixed as mip levels are.
        let rows = LevelOfDetail::new(y, LANES);
        if S::IS_TRACED {
            let y = rows.0.to_float() * (1.0 / FULL_WEIGHT as f32);
            return self.trace(x.traced(), y.traced()).map(Floats::generic);
        }

        let mut pairs = [[Floats::from(0.0); 2]; M];
        for row in set_bits(rows.levels()) {
            let weight = rows.weight(row).to_float() * (1.0 / FULL_WEIGHT as f32);
            for ([left, right], values) in pairs.iter_mut().zip(&self.0[row]) {
                *left += Floats::lookup(&values.0, column) * weight;
                *right += Floats::lookup(&values.0, column + 1) * weight;
            }
        }

        let mut results = [x; M];
        for (result, [left, right]) in results.iter_mut().zip(pairs) {
            *result = left.lerp(right, x - column.to_float());
        }
        results
    }

    /// A GPU loads the four points round each place, where lanes would look at every row.
    fn trace<const M: usize>(&self, x: Floats<Traced>, y: Floats<Traced>) -> [Floats<Traced>; M] {
        let words = Words::of(bytemuck::cast_slice(self.0.as_flattened()));
        let [column, row] = [x, y].map(|place| place.min((LANES - 2) as f32).to_int());
        std::array::from_fn(|result| {
            let [upper, lower] = [row, row + 1].map(|row| {
                let [left, right] = words.at((row * N as i32 + result as i32) * LANES as i32 + column);
                left.lerp(right, x - column.to_float())
            });
            upper.lerp(lower, y - row.to_float())
        })
    }
}
