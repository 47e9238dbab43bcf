//! Triangles halfway through set-up: on the sub-pixel grid, while it is decided which are worth the rest.

use rastrum_math::{Floats, Ints, Mask, Real, Simd, Vec2};

use crate::Samples;

/// A pixel's side on the grid.
const PIXEL: i32 = 256;

/// Sixteen triangles.
pub struct Snapped<S: Simd> {
    /// In 1/256 pixel from the picture's top left.
    pub corners: [Vec2<Ints<S>>; 3],
    /// The nearness of each corner.
    pub depths: [Floats<S>; 3],
    pub ids: Ints<S>,
    /// The lanes that hold a triangle.
    pub live: u16,
}

impl<S: Simd> Snapped<S> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self { corners: [Vec2::splat(0.into()); 3], depths: [0.0.into(); 3], ids: 0.into(), live: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.live.count_ones() as usize
    }

    #[inline(always)]
    pub fn sides(&self) -> [Vec2<Ints<S>>; 2] {
        sides(self.corners)
    }

    /// The top left of each box, and its width and height joined by `|`, for comparing both with a power of two.
    #[inline(always)]
    pub fn extents(&self) -> (Vec2<Ints<S>>, Ints<S>) {
        let [a, b, c] = self.corners;
        let left = a.x.min(b.x).min(c.x);
        let top = a.y.min(b.y).min(c.y);
        let width = a.x.max(b.x).max(c.x) - left;
        let height = a.y.max(b.y).max(c.y) - top;
        (Vec2::new(left, top), width | height)
    }

    /// Positive where the corners run clockwise.
    #[inline(always)]
    pub fn doubled_area(&self) -> Floats<S> {
        let [ab, ac] = self.sides();
        doubled_area(ab, ac)
    }

    /// Drops the triangles that are under two pixels across and lie between the samples, as many such do.
    ///
    /// Each sample recurs once a pixel, so at most 2×2 of its copies are in the box of such a triangle.
    /// Their barycentric weights are tested, for 16 triangles at once. A sample on an edge counts as inside.
    #[inline(always)]
    pub fn drop_those_between(&mut self, samples: Samples) {
        let a = self.corners[0];
        let (Vec2 { x: left, y: top }, sides) = self.extents();
        let tiny = sides.less(2 * PIXEL).bits() & self.live;
        if tiny == 0 {
            return;
        }

        // Measured from a, the point p is β·ab + γ·ac, where area·β = p × ac and area·γ = ab × p.
        // Swapping the sides makes the area positive.
        let [ab, ac] = self.sides();
        let is_clockwise = halves(ab.x, ab.y).dot_halves(halves(ac.y, -ac.x)).greater(0);
        let [ab, ac] = [choose(is_clockwise, ab, ac), choose(is_clockwise, ac, ab)];
        let for_beta = halves(ac.y, -ac.x);
        let for_gamma = halves(-ab.y, ab.x);
        let area = for_beta.dot_halves(halves(ab.x, ab.y));
        let first = halves(a.x - left, a.y - top);
        let beta_at_first = for_beta.dot_halves(first);
        let gamma_at_first = for_gamma.dot_halves(first);

        // The first copy lies (sample − corner) mod 256 into the box. Adding 256 keeps the halves from borrowing.
        let within_pixel = (PIXEL - 1) << 16 | (PIXEL - 1);
        let corner = halves(left, top) & within_pixel;
        // Its sign is set while each sample so far has had a negative weight.
        let mut misses = Ints::<S>::from(-1);
        for &[right, down] in samples.positions() {
            let point = (Ints::from((down + PIXEL) << 16 | (right + PIXEL)) - corner) & within_pixel;
            for step in [0, PIXEL, PIXEL << 16, PIXEL << 16 | PIXEL] {
                let beta = for_beta.dot_halves(point + step) - beta_at_first;
                let gamma = for_gamma.dot_halves(point + step) - gamma_at_first;
                misses &= beta | gamma | (area - beta - gamma);
            }
        }
        self.live &= !(tiny & misses.less(0).bits());
    }

    /// Puts another packet's triangles after its own, which fill its first lanes. They must fit.
    #[inline(always)]
    pub fn append(&mut self, other: &Self) {
        let taken = ((1_u32 << (self.len() + other.len())) - 1) as u16;
        let places = Mask::from_bits(taken & !self.live);
        // For each of those lanes, the other's lane that goes there.
        let sources = Ints::<S>::lane_numbers().compress(Mask::from_bits(other.live)).expand(places);

        for corner in 0..3 {
            let Vec2 { x, y } = other.corners[corner];
            let theirs = Vec2::new(permuted(x, sources), permuted(y, sources));
            self.corners[corner] = choose(places, theirs, self.corners[corner]);

            let depth = Floats::lookup(&other.depths[corner].store().0, sources);
            self.depths[corner] = Floats::select(places, depth, self.depths[corner]);
        }
        self.ids = Ints::select(places, permuted(other.ids, sources), self.ids);
        self.live = taken;
    }
}

/// Two 16-bit numbers in each lane, for [`Ints::dot_halves`].
#[inline(always)]
pub fn halves<S: Simd>(low: Ints<S>, high: Ints<S>) -> Ints<S> {
    low & 0xffff | high << 16
}

/// In each lane, the value of the lane that `sources` names.
#[inline(always)]
pub fn permuted<S: Simd>(values: Ints<S>, sources: Ints<S>) -> Ints<S> {
    Floats::lookup(&Floats::from_bits(values).store().0, sources).to_bits()
}

/// From the first corner to each of the others.
#[inline(always)]
pub fn sides<S: Simd>([a, b, c]: [Vec2<Ints<S>>; 3]) -> [Vec2<Ints<S>>; 2] {
    [Vec2::new(b.x - a.x, b.y - a.y), Vec2::new(c.x - a.x, c.y - a.y)]
}

/// The cross product needs 48 bits. Floats have its sign right when it is large, and integers
/// have it exactly, wrapping or not, when it is small.
#[inline(always)]
pub fn doubled_area<S: Simd>(a: Vec2<Ints<S>>, b: Vec2<Ints<S>>) -> Floats<S> {
    let estimate = a.x.to_float() * b.y.to_float() - a.y.to_float() * b.x.to_float();
    Floats::select(estimate.abs().less((1 << 30) as f32), (a.x * b.y - a.y * b.x).to_float(), estimate)
}

#[inline(always)]
pub fn choose<S: Simd>(mask: Mask<S>, yes: Vec2<Ints<S>>, no: Vec2<Ints<S>>) -> Vec2<Ints<S>> {
    Vec2::new(Ints::select(mask, yes.x, no.x), Ints::select(mask, yes.y, no.y))
}
