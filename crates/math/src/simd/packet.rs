//! Lanes in memory, where they belong to no instruction set.

use std::ops::{Deref, DerefMut};

use super::LANES;

/// Sixteen values in one cache line. `load` brings them into registers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Packet<T = f32>(pub [T; LANES]);

impl<T: Copy> Packet<T> {
    /// The same value in every lane.
    #[inline(always)]
    pub const fn splat(value: T) -> Self {
        Self([value; LANES])
    }

    /// A value for each lane number.
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> T) -> Self {
        Self(std::array::from_fn(value))
    }
}

// SAFETY: sixteen `f32`s are 64 bytes, so the alignment adds no padding.
#[allow(unsafe_code)]
unsafe impl bytemuck::NoUninit for Packet {}

impl<T> Deref for Packet<T> {
    type Target = [T; LANES];
    #[inline(always)]
    fn deref(&self) -> &[T; LANES] {
        &self.0
    }
}

impl<T> DerefMut for Packet<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; LANES] {
        &mut self.0
    }
}

/// `N` values that start on a cache line, and are read and written 16 at a time from any offset.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Stream<T, const N: usize>(pub [T; N]);

impl<T: Copy + Default, const N: usize> Default for Stream<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<T, const N: usize> Stream<T, N> {
    /// The last place where 16 values can start.
    pub const LAST_START: usize = N - LANES;

    /// The 16 values from `start` on. The caller has checked it, so the `min` only spares inner loops
    /// a branch, and lets the compiler drop loads that nobody uses.
    #[inline(always)]
    pub(crate) fn window(&self, start: usize) -> &[T] {
        let start = start.min(Self::LAST_START);
        &self.0[start..start + LANES]
    }

    /// The 16 values from `start` on, for writing.
    ///
    /// # Panics
    /// If they reach past the end.
    #[inline(always)]
    pub fn window_mut(&mut self, start: usize) -> &mut [T] {
        &mut self.0[start..][..LANES]
    }
}
