//! How a real lens moves the points of an ideal picture, and the way back.

use crate::elementary::polynomial;
use crate::{Real, Vec2};

/// Where a lens has stretched a step outwards to less than this, it is about to fold the picture over.
const LEAST_SLOPE: f32 = 0.02;

/// Newton's method takes about four. Strong tangential terms take more.
const MOST_STEPS: usize = 48;

/// OpenCV's distortion. A point at the radius `r` is scaled by a ratio of two polynomials in `r²`, and
/// then shifted by the tangential terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    numerator: [f32; 5],
    denominator: [f32; 4],
    /// p₁ and p₂.
    tangential: [f32; 2],
    /// The largest radius that the lens shows, before it is warped and after.
    widest: f32,
    rim: f32,
}

impl Warp {
    /// The polynomials start with 1, and these are their other coefficients. The lens shows radii up to
    /// `limit`, or up to where it would fold.
    pub fn new(above: [f64; 4], below: [f64; 3], tangential: [f64; 2], limit: f32) -> Self {
        let [a, b, c, d] = above.map(|value| value as f32);
        let [e, f, g] = below.map(|value| value as f32);
        let mut warp = Self {
            numerator: [1.0, a, b, c, d],
            denominator: [1.0, e, f, g],
            tangential: tangential.map(|value| value as f32),
            widest: 0.0,
            rim: 0.0,
        };

        while warp.widest < limit {
            let radius = (warp.widest * 1.01 + 1e-3).min(limit);
            let (scale, slope) = warp.radial(radius);
            let still_grows = slope > LEAST_SLOPE && scale * radius > warp.rim;
            if !still_grows {
                break;
            }
            warp.widest = radius;
            warp.rim = scale * radius;
        }
        warp
    }

    /// What a radius is multiplied by, and the derivative of that product.
    #[inline(always)]
    fn radial<R: Real>(&self, radius: R) -> (R, R) {
        let square = radius.squared();
        let [_, a, b, c, d] = self.numerator;
        let [_, e, f, g] = self.denominator;
        let divisor = polynomial(square, self.denominator).recip();
        let scale = polynomial(square, self.numerator) * divisor;

        // The quotient rule, in r², which itself grows by 2r.
        let above = polynomial(square, [a, 2.0 * b, 3.0 * c, 4.0 * d]);
        let below = polynomial(square, [e, 2.0 * f, 3.0 * g]);
        let growth = (above - scale * below) * divisor;
        (scale, scale + square * growth * 2.0)
    }

    #[inline(always)]
    fn shift<R: Real>(&self, point: Vec2<R>) -> Vec2<R> {
        let [p1, p2] = self.tangential;
        let square = point.dot(point);
        let mixed = point.x * point.y * 2.0;
        Vec2::new(
            mixed * p1 + (square + point.x.squared() * 2.0) * p2,
            mixed * p2 + (square + point.y.squared() * 2.0) * p1,
        )
    }

    /// Where an ideal point goes, and whether the lens shows it.
    #[inline(always)]
    pub fn apply<R: Real>(&self, ideal: Vec2<R>) -> (Vec2<R>, R::Mask) {
        let radius = ideal.length();
        let (scale, _) = self.radial(radius);
        (ideal * scale + self.shift(ideal), radius.at_most(self.widest))
    }

    /// The ideal point that goes to `warped`, and whether there is one. If not, it is one at the rim.
    ///
    /// There is no formula for this. Each step takes away the shift of the best guess so far, which
    /// leaves an equation in the radius alone, and makes one step of Newton's method on that.
    #[inline(always)]
    pub fn undo<R: Real>(&self, warped: Vec2<R>) -> (Vec2<R>, R::Mask) {
        let size = warped.length();
        let mut radius = size.min(self.widest / 2.0);
        let mut ideal = warped.normalize() * radius;
        let mut miss = size;
        let mut is_open = size.at_least(0.0);

        for _ in 0..MOST_STEPS {
            let (scale, slope) = self.radial(radius);
            let unshifted = warped - self.shift(ideal);
            miss = (ideal * scale).distance(unshifted);
            is_open &= miss.greater(size * 5e-7);
            if !R::any(is_open) {
                break;
            }

            // A step goes at most halfway to either end, so it never leaves the radii that are shown.
            let wanted = unshifted.length();
            let next = radius - (radius * scale - wanted) / slope;
            let next = next.clamp(radius * 0.5, (radius + self.widest) * 0.5);
            let is_beyond = wanted.greater(self.rim);
            let next = R::select(is_beyond, self.widest.into(), next);

            // A lane that is done stays as it is, so its result does not depend on the others.
            let was_at_rim = radius.equals(self.widest);
            ideal = Vec2::select(is_open, unshifted * (next / wanted.max(1e-30)), ideal);
            radius = R::select(is_open, next, radius);
            is_open &= !(is_beyond & was_at_rim);
        }
        (ideal, miss.at_most(size * 4e-6))
    }
}
