//! Lanes that hold a node of a [recording](crate::trace) in place of numbers.

use fearless_simd::{SimdBase, SimdMask, f32x16, i32x16, mask32x16};

use super::{Floats, Ints, Mask, Simd, Traced};
use crate::trace::{Kind, NodeId, Op, TraceError, recorder};

/// Floats, integers or truth values that can pass into and out of a recording.
pub trait TracedValue: Copy {
    #[doc(hidden)]
    const KIND: Kind;
    #[doc(hidden)]
    fn of_node(node: NodeId) -> Self;
    #[doc(hidden)]
    fn node(self) -> NodeId;
}

/// The same for code that is generic over the instruction set, and has found it to be [`Traced`].
pub(super) trait Holder: Copy {
    const TYPE: Kind;

    /// From a node's [marker](NodeId::marker).
    fn marked(marker: u32) -> Self;
    fn marker(self) -> u32;

    #[inline]
    fn holding(node: NodeId) -> Self {
        Self::marked(node.marker())
    }
}

/// Bits that are no marker give the first node.
fn node_of(marker: u32) -> NodeId {
    NodeId::of_marker(marker).unwrap_or_default()
}

/// Records an operation, from markers to a marker. A shader has thousands, so this stays out of line.
#[inline(never)]
fn push_marked<const N: usize>(op: Op, kind: Kind, operands: [u32; N]) -> u32 {
    recorder::push(op, kind, &operands.map(node_of)).marker()
}

/// The result of an operation on the nodes with these markers.
#[inline(always)]
pub(super) fn recorded<T: Holder, const N: usize>(op: Op, operands: [u32; N]) -> T {
    T::marked(push_marked(op, T::TYPE, operands))
}

impl<S: Simd> Holder for Floats<S> {
    const TYPE: Kind = Kind::Float;

    #[inline]
    fn marked(marker: u32) -> Self {
        Self(f32x16::splat(S::token(), f32::from_bits(marker)))
    }

    #[inline]
    fn marker(self) -> u32 {
        self.0.to_array()[0].to_bits()
    }
}

impl<S: Simd> Holder for Ints<S> {
    const TYPE: Kind = Kind::Int;

    #[inline]
    fn marked(marker: u32) -> Self {
        Self(i32x16::splat(S::token(), marker.cast_signed()))
    }

    #[inline]
    fn marker(self) -> u32 {
        self.0.to_array()[0].cast_unsigned()
    }
}

impl<S: Simd> Holder for Mask<S> {
    const TYPE: Kind = Kind::Truth;

    #[inline(never)]
    fn marked(marker: u32) -> Self {
        Self(mask32x16::from_bitmask(S::token(), recorder::handle_of_mask(node_of(marker)).into()))
    }

    #[inline(never)]
    fn marker(self) -> u32 {
        recorder::mask_of_handle(self.0.to_bitmask() as u16).marker()
    }
}

macro_rules! traced_values {
    ($($lanes:ident),*) => {$(
        impl TracedValue for $lanes<Traced> {
            const KIND: Kind = Self::TYPE;

            fn of_node(node: NodeId) -> Self {
                Self::holding(node)
            }

            fn node(self) -> NodeId {
                node_of(self.marker())
            }
        }

        impl<S: Simd> $lanes<S> {
            /// The same lanes, once `S` is known to be [`Traced`].
            #[doc(hidden)]
            #[inline]
            pub fn traced(self) -> $lanes<Traced> {
                $lanes::marked(self.marker())
            }
        }

        impl $lanes<Traced> {
            /// The other way.
            #[doc(hidden)]
            #[inline]
            pub fn generic<S: Simd>(self) -> $lanes<S> {
                $lanes::marked(self.marker())
            }
        }
    )*};
}

traced_values!(Floats, Ints, Mask);

/// Returns the recorded operation from the function around it, if `S` is [`Traced`].
macro_rules! if_traced {
    ($op:expr $(, $operand:expr)*) => {
        if S::IS_TRACED {
            return $crate::simd::traced::recorded($op, [$($crate::simd::traced::Holder::marker($operand)),*]);
        }
    };
}
pub(super) use if_traced;

/// Fails a recording that has come to an operation across lanes.
#[inline(always)]
pub(super) fn across_lanes<S: Simd>(name: &'static str) {
    if S::IS_TRACED {
        recorder::fail(TraceError::AcrossLanes(name));
    }
}
