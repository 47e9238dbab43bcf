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
    fn holding(node: NodeId) -> Self;
    fn held(self) -> NodeId;

    /// The result of an operation.
    #[inline(always)]
    fn recorded(op: Op, operands: &[NodeId]) -> Self {
        Self::holding(recorder::push(op, Self::TYPE, operands))
    }
}

impl<S: Simd> Holder for Floats<S> {
    const TYPE: Kind = Kind::Float;

    #[inline]
    fn holding(node: NodeId) -> Self {
        Self(f32x16::splat(S::token(), f32::from_bits(node.marker())))
    }

    #[inline]
    fn held(self) -> NodeId {
        NodeId::of_marker(self.0.to_array()[0].to_bits()).unwrap_or_default()
    }
}

impl<S: Simd> Holder for Ints<S> {
    const TYPE: Kind = Kind::Int;

    #[inline]
    fn holding(node: NodeId) -> Self {
        Self(i32x16::splat(S::token(), node.marker().cast_signed()))
    }

    #[inline]
    fn held(self) -> NodeId {
        NodeId::of_marker(self.0.to_array()[0].cast_unsigned()).unwrap_or_default()
    }
}

impl<S: Simd> Holder for Mask<S> {
    const TYPE: Kind = Kind::Truth;

    #[inline(never)]
    fn holding(node: NodeId) -> Self {
        Self(mask32x16::from_bitmask(S::token(), recorder::handle_of_mask(node).into()))
    }

    #[inline(never)]
    fn held(self) -> NodeId {
        recorder::mask_of_handle(self.0.to_bitmask() as u16)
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
                self.held()
            }
        }

        impl<S: Simd> $lanes<S> {
            /// The same lanes, once `S` is known to be [`Traced`].
            #[doc(hidden)]
            #[inline]
            pub fn traced(self) -> $lanes<Traced> {
                $lanes::holding(self.held())
            }
        }

        impl $lanes<Traced> {
            /// The other way.
            #[doc(hidden)]
            #[inline]
            pub fn generic<S: Simd>(self) -> $lanes<S> {
                $lanes::holding(self.held())
            }
        }
    )*};
}

traced_values!(Floats, Ints, Mask);

/// Returns the recorded operation from the function around it, if `S` is [`Traced`].
macro_rules! if_traced {
    ($op:expr $(, $operand:expr)*) => {
        if S::IS_TRACED {
            return $crate::simd::traced::Holder::recorded($op, &[$($crate::simd::traced::Holder::held($operand)),*]);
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
