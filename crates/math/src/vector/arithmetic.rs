//! Operators and functions that work component by component.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::{Floats, Operand, Real, Rgb, Rgba, Simd, Vec2, Vec3, Vec4};

macro_rules! operator {
    ($name:ident { $($field:ident),+ }, $trait:ident $method:ident, $assign_trait:ident $assign:ident) => {
        impl<R: Real> $trait for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self { $($field: self.$field.$method(other.$field)),+ }
            }
        }

        /// With lanes, or with one `f32` for them all.
        impl<R: Real, T: Real + Operand<R>> $trait<T> for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: T) -> Self {
                $trait::<Self>::$method(self, Self::splat(other.widened()))
            }
        }

        impl<R: Real> $trait<$name<R>> for f32 {
            type Output = $name<R>;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: $name<R>) -> $name<R> {
                $name::splat(R::from(self)).$method(other)
            }
        }

        impl<S: Simd> $trait<$name<Self>> for Floats<S> {
            type Output = $name<Self>;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: $name<Self>) -> $name<Self> {
                $name::splat(self).$method(other)
            }
        }

        impl<R: Real, T> $assign_trait<T> for $name<R>
        where
            Self: $trait<T, Output = Self>,
        {
            #[cfg_attr(optimized, inline(always))]
            fn $assign(&mut self, other: T) {
                *self = $trait::<T>::$method(*self, other);
            }
        }
    };
}

macro_rules! arithmetic {
    ($name:ident { $($field:ident),+ }) => {
        operator!($name { $($field),+ }, Add add, AddAssign add_assign);
        operator!($name { $($field),+ }, Sub sub, SubAssign sub_assign);
        operator!($name { $($field),+ }, Mul mul, MulAssign mul_assign);
        operator!($name { $($field),+ }, Div div, DivAssign div_assign);

        impl<R: Real> Neg for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),+ }
            }
        }

        impl<R: Real> Sum for $name<R> {
            #[cfg_attr(optimized, inline(always))]
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                let mut sum = Self::splat(0.0.into());
                for term in terms {
                    sum += term;
                }
                sum
            }
        }

        impl<R: Real> $name<R> {
            /// Multiplies by a constant.
            #[cfg_attr(optimized, inline(always))]
            pub fn scaled(self, factor: f32) -> Self {
                self * factor
            }

            /// `self` at `t = 0`, `other` at `t = 1`.
            #[cfg_attr(optimized, inline(always))]
            pub fn lerp(self, other: Self, t: R) -> Self {
                self + (other - self) * t
            }

            /// `yes` where the mask is set, else `no`.
            #[cfg_attr(optimized, inline(always))]
            pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
                Self { $($field: R::select(mask, yes.$field, no.$field)),+ }
            }

            /// Limits every component to a range; NaN becomes `low`.
            #[cfg_attr(optimized, inline(always))]
            pub fn clamp(self, low: f32, high: f32) -> Self {
                Self { $($field: self.$field.clamp(low, high)),+ }
            }

            /// Limits every component to 0..=1; NaN becomes 0.
            #[cfg_attr(optimized, inline(always))]
            pub fn saturate(self) -> Self {
                Self { $($field: Real::saturate(self.$field)),+ }
            }

            /// The smaller of each pair.
            #[cfg_attr(optimized, inline(always))]
            pub fn min(self, other: Self) -> Self {
                Self { $($field: self.$field.min(other.$field)),+ }
            }

            /// The larger of each pair.
            #[cfg_attr(optimized, inline(always))]
            pub fn max(self, other: Self) -> Self {
                Self { $($field: self.$field.max(other.$field)),+ }
            }

            /// The absolute values.
            #[cfg_attr(optimized, inline(always))]
            pub fn abs(self) -> Self {
                Self { $($field: Real::abs(self.$field)),+ }
            }

            /// Each rounded down.
            #[cfg_attr(optimized, inline(always))]
            pub fn floor(self) -> Self {
                Self { $($field: Real::floor(self.$field)),+ }
            }

            /// What is left of each above its floor.
            #[cfg_attr(optimized, inline(always))]
            pub fn fract(self) -> Self {
                Self { $($field: Real::fract(self.$field)),+ }
            }

            /// The square roots.
            #[cfg_attr(optimized, inline(always))]
            pub fn sqrt(self) -> Self {
                Self { $($field: Real::sqrt(self.$field)),+ }
            }

            /// `e` to the power of each.
            #[cfg_attr(optimized, inline(always))]
            pub fn exp(self) -> Self {
                Self { $($field: Real::exp(self.$field)),+ }
            }

            /// The sines.
            #[cfg_attr(optimized, inline(always))]
            pub fn sin(self) -> Self {
                Self { $($field: Real::sin(self.$field)),+ }
            }

            /// The cosines.
            #[cfg_attr(optimized, inline(always))]
            pub fn cos(self) -> Self {
                Self { $($field: Real::cos(self.$field)),+ }
            }

            /// Each to a power. None may be negative.
            #[cfg_attr(optimized, inline(always))]
            pub fn pow(self, exponent: impl Into<R> + Copy) -> Self {
                Self { $($field: self.$field.pow(exponent)),+ }
            }
        }
    };
}

arithmetic!(Vec2 { x, y });
arithmetic!(Vec3 { x, y, z });
arithmetic!(Vec4 { x, y, z, w });
arithmetic!(Rgb { r, g, b });
arithmetic!(Rgba { r, g, b, a });
