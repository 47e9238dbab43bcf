//! Vectors and colours whose components may be lanes.
//!
//! nalgebra's types carry Rastrum's scalar interfaces. These are for inside formulas and shaders,
//! where every operation has to be inlined into the SIMD dispatch.

mod arithmetic;
mod convert;
mod geometry;

use crate::{Components, Floats, Packet, Real, Simd};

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
            /// The lanes in memory. Single numbers fill them all.
            #[cfg_attr(optimized, inline(always))]
            pub fn to_packet(self) -> $name<Packet> {
                $name { $($field: self.$field.to_packet()),+ }
            }

            /// Undoes [`to_packet`](Self::to_packet).
            #[cfg_attr(optimized, inline(always))]
            pub fn from_packet(packet: &$name<Packet>) -> Self {
                Self { $($field: R::from_packet(&packet.$field)),+ }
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
