//! Sixteen floats, integers or truth values in registers.
//!
//! Single operations are `#[inline]`, never forced. Any optimiser inlines them, and where a user's crate
//! has none, each keeps its many temporaries out of the shader's stack frame.

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign, Mul,
    MulAssign, Neg, Not, Shl, Shr, Sub, SubAssign,
};

use arrayvec::ArrayVec;
use fearless_simd::{
    Bytes, Select, Simd as _, SimdBase, SimdFloat, SimdInt, SimdIntWiden, SimdMask, SimdSplit, f32x16,
    i16x32, i32x16, mask32x16, u32x16,
};

use super::inlining::check_inlining;
use super::traced::{Holder, across_lanes, if_traced};
use super::{Packet, Simd};
use crate::trace::{Op, recorder};
use crate::{Integer, Operand, Real};

/// Sixteen `f32`s. Its arithmetic is that of [`Real`].
#[derive(Clone, Copy, Debug)]
pub struct Floats<S: Simd>(pub(super) f32x16<S::Token>);

/// Sixteen `i32`s with wrapping arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Ints<S: Simd>(pub(super) i32x16<S::Token>);

/// Sixteen truth values.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub(super) mask32x16<S::Token>);

macro_rules! operators {
    ($lanes:ident, $scalar:ty: $($trait:ident $method:ident $assign_trait:ident $assign:ident),*) => {$(
        impl<S: Simd> $trait for $lanes<S> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                if_traced!(Op::$trait, self, other);
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $trait<$scalar> for $lanes<S> {
            type Output = Self;
            #[inline]
            fn $method(self, other: $scalar) -> Self {
                self.$method(Self::from(other))
            }
        }

        impl<S: Simd> $trait<$lanes<S>> for $scalar {
            type Output = $lanes<S>;
            #[inline]
            fn $method(self, other: $lanes<S>) -> $lanes<S> {
                $lanes::from(self).$method(other)
            }
        }

        impl<S: Simd, T: Into<Self>> $assign_trait<T> for $lanes<S> {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = self.$method(other.into());
            }
        }
    )*};
}

operators!(Floats, f32: Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
operators!(Floats, f32: Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
operators!(Ints, i32: Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign);
operators!(Ints, i32: BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign);
operators!(Ints, i32: BitXor bitxor BitXorAssign bitxor_assign);
operators!(Mask, bool: BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign);
operators!(Mask, bool: BitXor bitxor BitXorAssign bitxor_assign);

macro_rules! common {
    ($lanes:ident, $vector:ident, $scalar:ty, $node_of:path) => {
        impl<S: Simd> From<$scalar> for $lanes<S> {
            #[inline]
            fn from(value: $scalar) -> Self {
                if S::IS_TRACED {
                    return Self::holding($node_of(Self::TYPE, bytemuck::cast(value)));
                }
                Self($vector::splat(S::token(), value))
            }
        }

        impl<S: Simd> Neg for $lanes<S> {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                if_traced!(Op::Neg, self);
                Self(-self.0)
            }
        }

        impl Packet<$scalar> {
            /// Brings the values into registers.
            #[inline]
            pub fn load<S: Simd>(&self) -> $lanes<S> {
                $lanes::from_slice(&self.0)
            }
        }

        impl<S: Simd> $lanes<S> {
            /// The first 16 values of a slice.
            #[inline]
            pub fn from_slice(values: &[$scalar]) -> Self {
                if S::IS_TRACED {
                    return Self::holding(recorder::recall_all(
                        Self::TYPE,
                        bytemuck::cast_slice(&values[..16]),
                    ));
                }
                Self($vector::from_slice(S::token(), &values[..16]))
            }

            /// Overwrites the first 16 values of a slice.
            #[inline]
            pub fn write(self, values: &mut [$scalar]) {
                self.0.store_slice(&mut values[..16]);
            }

            /// The values, in memory.
            #[inline]
            pub fn store(self) -> Packet<$scalar> {
                Packet(self.0.to_array())
            }

            /// Moves the chosen lanes to the front, in order, and zeroes the rest.
            #[cfg_attr(optimized, inline(always))]
            pub fn compress(self, chosen: Mask<S>) -> Self {
                across_lanes::<S>("`compress`");
                Self(self.0.compress(chosen.0))
            }

            /// Undoes [`compress`](Self::compress): deals the front lanes out to the chosen ones.
            #[cfg_attr(optimized, inline(always))]
            pub fn expand(self, chosen: Mask<S>) -> Self {
                across_lanes::<S>("`expand`");
                Self(self.0.expand(chosen.0))
            }
        }
    };
}

common!(Floats, f32x16, f32, recorder::recall);
common!(Ints, i32x16, i32, recorder::uniform);

macro_rules! comparisons {
    ($visibility:vis, $mask:ty: $($name:ident $simd_name:ident $op:ident),*) => {$(
        /// Compares lane by lane.
        #[inline]
        $visibility fn $name(self, other: impl Into<Self>) -> $mask {
            if_traced!(Op::$op, self, Into::<Self>::into(other));
            Mask(self.0.$simd_name(other.into().0))
        }
    )*};
}

impl<S: Simd> Operand<Self> for Floats<S> {
    #[cfg_attr(optimized, inline(always))]
    fn widened(self) -> Self {
        self
    }
}

impl<S: Simd> Real for Floats<S> {
    type Mask = Mask<S>;
    type Int = Ints<S>;
    const IS_TRACED: bool = S::IS_TRACED;

    #[inline]
    fn literal(value: f32) -> Self {
        if_traced!(Op::Literal(value.to_bits()));
        Self::from(value)
    }

    comparisons!(, Mask<S>: less simd_lt Less, at_most simd_le AtMost, greater simd_gt Greater);
    comparisons!(, Mask<S>: at_least simd_ge AtLeast, equals simd_eq Equals);

    #[inline]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        if_traced!(Op::Select, mask, yes, no);
        Self(mask.0.select(yes.0, no.0))
    }

    #[inline]
    fn any(mask: Mask<S>) -> bool {
        mask.any()
    }

    // x86's instructions are the trait's definition; NEON's treat NaN and ±0 otherwise.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn min(self, other: impl Into<Self>) -> Self {
        if_traced!(Op::Min, self, Into::<Self>::into(other));
        Self(self.0.min(other.into().0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn max(self, other: impl Into<Self>) -> Self {
        if_traced!(Op::Max, self, Into::<Self>::into(other));
        Self(self.0.max(other.into().0))
    }

    #[inline]
    fn abs(self) -> Self {
        if_traced!(Op::Abs, self);
        Self(self.0.abs())
    }

    #[cfg_attr(optimized, inline(always))]
    fn sqrt(self) -> Self {
        if_traced!(Op::Sqrt, self);
        check_inlining::<S>();
        Self(self.0.sqrt())
    }

    #[cfg_attr(optimized, inline(always))]
    fn floor(self) -> Self {
        if_traced!(Op::Floor, self);
        check_inlining::<S>();
        Self(self.0.floor())
    }

    #[inline]
    fn to_int(self) -> Ints<S> {
        if_traced!(Op::Convert, self);
        Ints(self.0.to_int())
    }

    #[inline]
    fn from_int(value: Ints<S>) -> Self {
        if_traced!(Op::Convert, value);
        Self(value.0.to_float())
    }

    #[inline]
    fn to_bits(self) -> Ints<S> {
        if_traced!(Op::Bitcast, self);
        Ints(self.0.bitcast())
    }

    #[inline]
    fn from_bits(bits: Ints<S>) -> Self {
        if_traced!(Op::Bitcast, bits);
        Self(bits.0.bitcast())
    }

    #[inline]
    fn to_packet(self) -> Packet {
        self.store()
    }

    #[inline]
    fn from_packet(packet: &Packet) -> Self {
        packet.load()
    }
}

impl<S: Simd> Floats<S> {
    /// Each lane as an integer of the same value, rounded half to even. Keep it within ±2³¹.
    #[inline]
    pub fn round_to_int(self) -> Ints<S> {
        if_traced!(Op::Round, self);
        Ints(self.0.round_ties_even().to_int())
    }

    /// The sum of the lanes, added in the same order on every processor.
    #[cfg_attr(optimized, inline(always))]
    pub fn sum(self) -> f32 {
        across_lanes::<S>("`sum`");
        self.0.reduce_sum()
    }

    /// The largest lane. None may be NaN.
    #[cfg_attr(optimized, inline(always))]
    pub fn largest(self) -> f32 {
        across_lanes::<S>("`largest`");
        self.0.reduce_max()
    }

    /// The smallest lane. None may be NaN.
    #[cfg_attr(optimized, inline(always))]
    pub fn smallest(self) -> f32 {
        across_lanes::<S>("`smallest`");
        self.0.reduce_min()
    }
}

impl<S: Simd> Ints<S> {
    comparisons!(pub, Mask<S>: less simd_lt Less, at_most simd_le AtMost, greater simd_gt Greater);
    comparisons!(pub, Mask<S>: at_least simd_ge AtLeast, equals simd_eq Equals);

    /// 0, 1, … 15.
    #[inline]
    pub fn lane_numbers() -> Self {
        Packet::<i32>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]).load()
    }

    /// `yes` where the mask is set, else `no`.
    #[inline]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        if_traced!(Op::Select, mask, yes, no);
        Self(mask.0.select(yes.0, no.0))
    }

    /// The smaller of each pair.
    #[inline]
    pub fn min(self, other: impl Into<Self>) -> Self {
        if_traced!(Op::Min, self, Into::<Self>::into(other));
        Self(self.0.min(other.into().0))
    }

    /// The larger of each pair.
    #[inline]
    pub fn max(self, other: impl Into<Self>) -> Self {
        if_traced!(Op::Max, self, Into::<Self>::into(other));
        Self(self.0.max(other.into().0))
    }

    /// Each lane as a float of the same value.
    #[inline]
    pub fn to_float(self) -> Floats<S> {
        Floats::from_int(self)
    }

    /// The largest lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn largest(self) -> i32 {
        across_lanes::<S>("`largest`");
        self.0.reduce_max()
    }

    /// The smallest lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn smallest(self) -> i32 {
        across_lanes::<S>("`smallest`");
        self.0.reduce_min()
    }

    /// The bits that are set in any lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn union(self) -> i32 {
        across_lanes::<S>("`union`");
        let (low, high) = self.0.split();
        let (low, high) = (low | high).split();
        let [first, second]: [u64; 2] = bytemuck::cast((low | high).to_array());
        let pair = first | second;
        (pair | pair >> 32) as i32
    }

    /// The dot product of each lane's two halves, as signed 16-bit numbers, with those of `other`.
    #[inline]
    pub fn dot_halves(self, other: Self) -> Self {
        if S::IS_TRACED {
            return (self >> 16) * (other >> 16) + (self << 16 >> 16) * (other << 16 >> 16);
        }
        Self(self.0.bitcast::<i16x32<S::Token>>().pairwise_dot_product(other.0.bitcast::<i16x32<S::Token>>()))
    }

    /// Appends the chosen lanes to a list, in order and without a branch.
    ///
    /// # Panics
    /// If the list has no room for all 16.
    #[cfg_attr(optimized, inline(always))]
    pub fn append_to<const N: usize>(self, chosen: Mask<S>, list: &mut ArrayVec<i32, N>) {
        #[cfg_attr(optimized, inline(always))]
        fn append<const N: usize>(list: &mut ArrayVec<i32, N>, values: &[i32], chosen: u16) {
            let len = list.len() + chosen.count_ones() as usize;
            list.try_extend_from_slice(values).expect("the list has room for a whole packet");
            list.truncate(len);
        }

        let bits = chosen.bits();
        if S::IS_ONE_REGISTER {
            return append(list, &self.compress(chosen).store().0, bits);
        }
        // Joining two compressed halves in registers would cost more than a second store.
        let (low, high) = self.0.split();
        let (of_low, of_high) = S::token().split_mask32x16(chosen.0);
        append(list, &low.compress(of_low).to_array(), bits & 0xff);
        append(list, &high.compress(of_high).to_array(), bits >> 8);
    }

    /// Whether each lane, read as unsigned, is above a limit.
    #[inline]
    pub(super) fn exceeds_unsigned(self, limit: u32) -> Mask<S> {
        Mask(self.0.bitcast::<u32x16<S::Token>>().simd_gt(limit))
    }

    /// Limits each lane, read as unsigned, so that it is safe as an index.
    #[inline]
    pub(super) fn at_most_unsigned(self, limit: u32) -> Self {
        Self(self.0.bitcast::<u32x16<S::Token>>().min(limit).bitcast())
    }
}

impl<S: Simd> Shl<usize> for Ints<S> {
    type Output = Self;
    #[inline]
    fn shl(self, bits: usize) -> Self {
        if_traced!(Op::Shl(bits as u32), self);
        Self(self.0 << bits as u32)
    }
}

impl<S: Simd> Shr<usize> for Ints<S> {
    type Output = Self;
    #[inline]
    fn shr(self, bits: usize) -> Self {
        if_traced!(Op::Shr(bits as u32), self);
        Self(self.0 >> bits as u32)
    }
}

impl<S: Simd> Integer for Ints<S> {
    #[inline]
    fn splat(value: i32) -> Self {
        Self::from(value)
    }
}

impl<S: Simd> From<bool> for Mask<S> {
    #[inline]
    fn from(value: bool) -> Self {
        Self(mask32x16::splat(S::token(), value))
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        if_traced!(Op::Not, self);
        Self(!self.0)
    }
}

impl<S: Simd> Mask<S> {
    /// Lane `i` is bit `i`.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_bits(bits: u16) -> Self {
        if bits != 0 && bits != u16::MAX {
            across_lanes::<S>("`Mask::from_bits`");
        }
        Self::from_stored(bits)
    }

    /// Bit `i` is lane `i`.
    #[cfg_attr(optimized, inline(always))]
    pub fn bits(self) -> u16 {
        across_lanes::<S>("`bits`");
        self.stored()
    }

    /// [`bits`](Self::bits) that are only kept for [`from_stored`](Self::from_stored), and so can be traced.
    #[cfg_attr(optimized, inline(always))]
    pub fn stored(self) -> u16 {
        self.0.to_bitmask() as u16
    }

    /// Undoes [`stored`](Self::stored). 0 is the empty mask.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_stored(stored: u16) -> Self {
        Self(mask32x16::from_bitmask(S::token(), stored.into()))
    }

    /// Sets its lanes in a stored mask too.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_to(self, stored: &mut u16) {
        if S::IS_TRACED {
            *stored = (Self::from_stored(*stored) | self).stored();
        } else {
            *stored |= self.bits();
        }
    }

    /// Whether any lane is set.
    #[inline]
    pub fn any(self) -> bool {
        if S::IS_TRACED { !recorder::has_failed() } else { self.0.any_true() }
    }

    /// Whether every lane is set.
    #[inline]
    pub fn all(self) -> bool {
        if S::IS_TRACED { recorder::has_failed() } else { self.0.all_true() }
    }
}
