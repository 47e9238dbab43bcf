//! The number trait that formulas are written against.

use std::num::Wrapping;
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Div, DivAssign, Mul, MulAssign, Neg,
    Not, Shl, Shr, Sub, SubAssign,
};

use crate::{Packet, elementary};

/// One `f32`, or [sixteen](crate::Floats). Both give the same bits for the same formula.
///
/// Nothing here is fused or left to the platform's maths library.
pub trait Real:
    Copy
    + From<f32>
    + Operand<Self>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + AddAssign<f32>
    + SubAssign<f32>
    + MulAssign<f32>
    + DivAssign<f32>
{
    /// The result of a comparison.
    type Mask: Copy
        + Not<Output = Self::Mask>
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + BitXor<Output = Self::Mask>
        + BitAndAssign
        + BitOrAssign;
    /// As many `i32`s.
    type Int: Integer;

    /// Whether operations are [recorded](crate::trace) and not done.
    const IS_TRACED: bool = false;

    /// A number that is written in the source and never changes, so that a GPU need not load it.
    #[cfg_attr(optimized, inline(always))]
    fn literal(value: f32) -> Self {
        Self::from(value)
    }

    /// `self < other`
    fn less(self, other: impl Into<Self>) -> Self::Mask;
    /// `self <= other`
    fn at_most(self, other: impl Into<Self>) -> Self::Mask;
    /// `self > other`
    fn greater(self, other: impl Into<Self>) -> Self::Mask;
    /// `self >= other`
    fn at_least(self, other: impl Into<Self>) -> Self::Mask;
    /// `self == other`
    fn equals(self, other: impl Into<Self>) -> Self::Mask;
    /// `yes` where the mask is set, else `no`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Whether the mask is set anywhere. Use it only to skip work that would change no lane.
    fn any(mask: Self::Mask) -> bool;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The largest whole number that is not greater.
    fn floor(self) -> Self;
    /// Rounds towards zero. Keep the value within ±2³¹: processors disagree beyond, and on NaN.
    fn to_int(self) -> Self::Int;
    /// The float nearest to an integer.
    fn from_int(value: Self::Int) -> Self;
    /// The IEEE 754 bit pattern.
    fn to_bits(self) -> Self::Int;
    /// The float with an IEEE 754 bit pattern.
    fn from_bits(bits: Self::Int) -> Self;
    /// The lanes in memory. One number fills them all.
    fn to_packet(self) -> Packet;
    /// Undoes [`to_packet`](Self::to_packet).
    fn from_packet(packet: &Packet) -> Self;

    /// The smaller of the two; `other` if either is NaN.
    #[cfg_attr(optimized, inline(always))]
    fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::select(self.less(other), self, other)
    }

    /// The larger of the two; `other` if either is NaN.
    #[cfg_attr(optimized, inline(always))]
    fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::select(self.greater(other), self, other)
    }

    /// Limits the value to a range; NaN becomes `low`.
    #[cfg_attr(optimized, inline(always))]
    fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// Limits the value to 0..=1; NaN becomes 0.
    #[cfg_attr(optimized, inline(always))]
    fn saturate(self) -> Self {
        self.clamp(Self::literal(0.0), Self::literal(1.0))
    }

    /// The value where the mask is set, else 0.
    #[cfg_attr(optimized, inline(always))]
    fn masked(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::literal(0.0))
    }

    /// 1 where the mask is set, else 0.
    #[cfg_attr(optimized, inline(always))]
    fn from_mask(mask: Self::Mask) -> Self {
        Self::literal(1.0).masked(mask)
    }

    /// The smallest whole number that is not less.
    #[cfg_attr(optimized, inline(always))]
    fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// What is left above the floor, as in GLSL. On an `f32`, write `Real::fract(x)`: its own keeps the sign.
    #[cfg_attr(optimized, inline(always))]
    fn fract(self) -> Self {
        self - self.floor()
    }

    /// What is left above a multiple of the period.
    #[cfg_attr(optimized, inline(always))]
    fn modulo(self, period: impl Into<Self>) -> Self {
        let period = period.into();
        self - (self / period).floor() * period
    }

    /// −1, 0 or 1.
    #[cfg_attr(optimized, inline(always))]
    fn sign(self) -> Self {
        Self::from_mask(self.greater(0.0)) - Self::from_mask(self.less(0.0))
    }

    /// 0 below the edge, and 1 from there on.
    #[cfg_attr(optimized, inline(always))]
    fn step(self, edge: impl Into<Self>) -> Self {
        Self::from_mask(self.at_least(edge))
    }

    /// `1 − self`
    #[cfg_attr(optimized, inline(always))]
    fn complement(self) -> Self {
        Self::literal(1.0) - self
    }

    /// `1 / self`
    #[cfg_attr(optimized, inline(always))]
    fn recip(self) -> Self {
        Self::literal(1.0) / self
    }

    /// `self²`
    #[cfg_attr(optimized, inline(always))]
    fn squared(self) -> Self {
        self * self
    }

    /// `self` at `t = 0`, `other` at `t = 1`.
    #[cfg_attr(optimized, inline(always))]
    fn lerp(self, other: impl Into<Self>, t: Self) -> Self {
        self + (other.into() - self) * t
    }

    /// Rises smoothly from 0 at `low` to 1 at `high`.
    #[cfg_attr(optimized, inline(always))]
    fn smoothstep(self, low: f32, high: f32) -> Self {
        let t = ((self - low) * (1.0 / (high - low))).saturate();
        t * t * (t * -2.0 + 3.0)
    }

    /// `2^self`, within 4 parts in a million. It is 0 below −126.
    #[cfg_attr(optimized, inline(always))]
    fn exp2(self) -> Self {
        elementary::exp2(self)
    }

    /// The base-2 logarithm, within 10⁻⁵. It is −127 at 0.
    #[cfg_attr(optimized, inline(always))]
    fn log2(self) -> Self {
        elementary::log2(self)
    }

    /// `e^self`
    #[cfg_attr(optimized, inline(always))]
    fn exp(self) -> Self {
        elementary::exp2(self * std::f32::consts::LOG2_E)
    }

    /// The natural logarithm.
    #[cfg_attr(optimized, inline(always))]
    fn ln(self) -> Self {
        elementary::log2(self) * std::f32::consts::LN_2
    }

    /// `self^exponent`, for a base that is not negative.
    #[cfg_attr(optimized, inline(always))]
    fn pow(self, exponent: impl Into<Self>) -> Self {
        elementary::exp2(elementary::log2(self) * exponent.into())
    }

    /// The sine of an angle in radians, within 10⁻⁶ for small angles.
    #[cfg_attr(optimized, inline(always))]
    fn sin(self) -> Self {
        elementary::sin_turns(self * (1.0 / std::f32::consts::TAU))
    }

    /// The cosine of an angle in radians, within 10⁻⁶ for small angles.
    #[cfg_attr(optimized, inline(always))]
    fn cos(self) -> Self {
        elementary::sin_turns(self * (1.0 / std::f32::consts::TAU) + 0.25)
    }

    /// The tangent of an angle in radians.
    #[cfg_attr(optimized, inline(always))]
    fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    /// The angle that has this sine, in −π/2..=π/2.
    #[cfg_attr(optimized, inline(always))]
    fn asin(self) -> Self {
        self.atan2(self.squared().complement().max(0.0).sqrt())
    }

    /// The angle that has this cosine, in 0..=π.
    #[cfg_attr(optimized, inline(always))]
    fn acos(self) -> Self {
        self.squared().complement().max(0.0).sqrt().atan2(self)
    }

    /// The angle of the point `(x, self)`, in −π..=π, within 3·10⁻⁶.
    #[cfg_attr(optimized, inline(always))]
    fn atan2(self, x: Self) -> Self {
        elementary::atan2(self, x)
    }
}

/// What a vector of `R`s can be multiplied by, and so on: an `R`, or one `f32` for all lanes.
pub trait Operand<R> {
    /// The value in every lane.
    fn widened(self) -> R;
}

impl<R: From<f32>> Operand<R> for f32 {
    #[cfg_attr(optimized, inline(always))]
    fn widened(self) -> R {
        R::from(self)
    }
}

/// One `i32`, or [sixteen](crate::Ints), with wrapping arithmetic. Right shifts keep the sign.
pub trait Integer:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// A constant.
    fn splat(value: i32) -> Self;
}

impl Integer for Wrapping<i32> {
    #[cfg_attr(optimized, inline(always))]
    fn splat(value: i32) -> Self {
        Self(value)
    }
}

macro_rules! comparisons {
    ($($name:ident $operator:tt),*) => {$(
        #[cfg_attr(optimized, inline(always))]
        fn $name(self, other: impl Into<Self>) -> bool {
            self $operator other.into()
        }
    )*};
}

impl Real for f32 {
    type Mask = bool;
    type Int = Wrapping<i32>;

    comparisons!(less <, at_most <=, greater >, at_least >=, equals ==);

    #[cfg_attr(optimized, inline(always))]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[cfg_attr(optimized, inline(always))]
    fn any(mask: bool) -> bool {
        mask
    }

    #[cfg_attr(optimized, inline(always))]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[cfg_attr(optimized, inline(always))]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[cfg_attr(optimized, inline(always))]
    fn floor(self) -> Self {
        f32::floor(self)
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_int(self) -> Self::Int {
        Wrapping(self as i32)
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_int(value: Self::Int) -> Self {
        value.0 as f32
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_bits(self) -> Self::Int {
        Wrapping(f32::to_bits(self).cast_signed())
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_bits(bits: Self::Int) -> Self {
        f32::from_bits(bits.0.cast_unsigned())
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_packet(self) -> Packet {
        Packet::splat(self)
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_packet(packet: &Packet) -> Self {
        packet[0]
    }
}
