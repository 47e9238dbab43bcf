//! Vectors and colours whose components may be lanes.
//!
//! nalgebra's types carry Rastrum's scalar interfaces. These are for inside formulas and shaders,
//! where every operation has to be inlined into the SIMD dispatch.

use std::ops::{Add, Div, Mul, Neg, Sub};

use nalgebra::{Point3, SMatrix, Vector2, Vector3, Vector4};

use crate::{Components, Floats, Packet, Real, Simd};

macro_rules! operator {
    ($name:ident { $($field:ident),+ }, $trait:ident, $method:ident) => {
        impl<R: Real> $trait for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self { $($field: self.$field.$method(other.$field)),+ }
            }
        }

        impl<R: Real> $trait<R> for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: R) -> Self {
                Self { $($field: self.$field.$method(other)),+ }
            }
        }
    };
}

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident { $($field:ident),+ } $len:literal) => {
        $(#[$doc])*
        ///
        /// Operators work component by component.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[allow(missing_docs)]
        pub struct $name<R = f32> {
            $(pub $field: R),+
        }

        impl<R: Copy> $name<R> {
            /// From its components.
            #[cfg_attr(optimized, inline(always))]
            pub const fn new($($field: R),+) -> Self {
                Self { $($field),+ }
            }

            /// The same value in every component.
            #[cfg_attr(optimized, inline(always))]
            pub const fn splat(value: R) -> Self {
                Self { $($field: value),+ }
            }

            /// The components, in order.
            #[cfg_attr(optimized, inline(always))]
            pub const fn to_array(self) -> [R; $len] {
                [$(self.$field),+]
            }
        }

        impl<R: Real> $name<R> {
            /// Multiplies by a constant.
            #[cfg_attr(optimized, inline(always))]
            pub fn scaled(self, factor: f32) -> Self {
                self * R::from(factor)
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
        }

        impl $name {
            /// The same value in every lane.
            #[cfg_attr(optimized, inline(always))]
            pub fn broadcast<R: Real>(self) -> $name<R> {
                $name { $($field: R::from(self.$field)),+ }
            }

            /// Whether no component is infinite or NaN.
            pub fn is_finite(self) -> bool {
                $(self.$field.is_finite())&&+
            }
        }

        impl $name<Packet> {
            /// A value for each lane number.
            pub fn from_fn(value: impl FnMut(usize) -> $name) -> Self {
                let values = Packet::from_fn(value);
                Self { $($field: Packet::from_fn(|lane| values[lane].$field)),+ }
            }

            /// Brings the values into registers.
            #[cfg_attr(optimized, inline(always))]
            pub fn load<S: Simd>(&self) -> $name<Floats<S>> {
                $name { $($field: self.$field.load()),+ }
            }

            /// Changes the value in one lane.
            #[cfg_attr(optimized, inline(always))]
            pub fn set_lane(&mut self, lane: usize, value: $name) {
                $(self.$field[lane] = value.$field;)+
            }

            /// The value in one lane.
            #[cfg_attr(optimized, inline(always))]
            pub fn lane(&self, lane: usize) -> $name {
                $name { $($field: self.$field[lane]),+ }
            }
        }

        impl<S: Simd> $name<Floats<S>> {
            /// The values, in memory.
            #[cfg_attr(optimized, inline(always))]
            pub fn store(self) -> $name<Packet> {
                $name { $($field: self.$field.store()),+ }
            }
        }

        impl<R> From<[R; $len]> for $name<R> {
            #[cfg_attr(optimized, inline(always))]
            fn from([$($field),+]: [R; $len]) -> Self {
                Self { $($field),+ }
            }
        }

        impl<R: Real> Neg for $name<R> {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),+ }
            }
        }

        impl<R: Real> Components<R> for $name<R> {
            const LEN: usize = $len;

            #[cfg_attr(optimized, inline(always))]
            fn produce(next: &mut impl FnMut() -> R) -> Self {
                Self { $($field: next()),+ }
            }

            #[cfg_attr(optimized, inline(always))]
            fn consume(self, next: &mut impl FnMut(R)) {
                $(next(self.$field);)+
            }
        }

        operator!($name { $($field),+ }, Add, add);
        operator!($name { $($field),+ }, Sub, sub);
        operator!($name { $($field),+ }, Mul, mul);
        operator!($name { $($field),+ }, Div, div);
    };
}

vector!(
    /// A point or direction in the plane.
    Vec2 { x, y } 2
);
vector!(
    /// A point or direction in space.
    Vec3 { x, y, z } 3
);
vector!(
    /// A homogeneous point, or a tangent with its handedness.
    Vec4 { x, y, z, w } 4
);
vector!(
    /// A colour in linear light.
    Rgb { r, g, b } 3
);
vector!(
    /// A colour in linear light, with alpha.
    Rgba { r, g, b, a } 4
);

impl<R: Real> Vec2<R> {
    /// The dot product.
    #[cfg_attr(optimized, inline(always))]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y
    }
}

impl<R: Real> Vec3<R> {
    /// The dot product.
    #[cfg_attr(optimized, inline(always))]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[cfg_attr(optimized, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length.
    #[cfg_attr(optimized, inline(always))]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1. Zero stays zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn normalize(self) -> Self {
        self * self.inverse_length()
    }

    /// The factor that [`normalize`](Self::normalize) multiplies by.
    #[cfg_attr(optimized, inline(always))]
    pub fn inverse_length(self) -> R {
        self.dot(self).max(f32::MIN_POSITIVE).sqrt().recip()
    }

    /// The mirror image about a unit normal. Both directions point away from the surface.
    #[cfg_attr(optimized, inline(always))]
    pub fn reflect(self, normal: Self) -> Self {
        normal * (normal.dot(self) * 2.0) - self
    }

    /// With a fourth component.
    #[cfg_attr(optimized, inline(always))]
    pub fn extend(self, w: R) -> Vec4<R> {
        Vec4::new(self.x, self.y, self.z, w)
    }
}

impl<R: Copy> Vec4<R> {
    /// The first three components.
    #[cfg_attr(optimized, inline(always))]
    pub fn xyz(self) -> Vec3<R> {
        Vec3::new(self.x, self.y, self.z)
    }
}

macro_rules! from_nalgebra {
    ($($theirs:ident => $ours:ident),*) => {$(
        impl From<$theirs<f32>> for $ours {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $theirs<f32>) -> Self {
                Self::from(bytemuck::cast::<_, [f32; size_of::<$ours>() / 4]>(value))
            }
        }

        impl From<$ours> for $theirs<f32> {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $ours) -> Self {
                Self::from(value.to_array())
            }
        }
    )*};
}

from_nalgebra!(Vector2 => Vec2, Vector3 => Vec3, Point3 => Vec3, Vector4 => Vec4);

/// A matrix of constants, narrowed from nalgebra's, that multiplies vectors of lanes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<const ROWS: usize, const COLUMNS: usize>([[f32; ROWS]; COLUMNS]);

impl<const ROWS: usize, const COLUMNS: usize> From<SMatrix<f64, ROWS, COLUMNS>> for Matrix<ROWS, COLUMNS> {
    #[inline]
    fn from(matrix: SMatrix<f64, ROWS, COLUMNS>) -> Self {
        Self(matrix.data.0.map(|column| column.map(|value| value as f32)))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Matrix<ROWS, COLUMNS> {
    /// Multiplies a vector. One that is a component short is a point: its last component is 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn times<R: Real, const N: usize>(&self, vector: [R; N]) -> [R; ROWS] {
        const { assert!(N == COLUMNS || N + 1 == COLUMNS) };
        let mut product = [vector[0]; ROWS];
        for (row, sum) in product.iter_mut().enumerate() {
            *sum = *sum * self.0[0][row];
            for (value, column) in vector[1..].iter().zip(&self.0[1..]) {
                *sum = *sum + *value * column[row];
            }
            if N < COLUMNS {
                *sum = *sum + self.0[COLUMNS - 1][row];
            }
        }
        product
    }
}
