//! Parameters that may or may not vary.

use std::ops::{Deref, DerefMut, Index};

use rastrum_math::Staged;

/// One value for each packet, or one for all of them, which costs less. Any packet may index it.
pub struct Values<T>(Staged<T>);

impl<T> Default for Values<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Values<T> {
    /// None yet. It is large, so fill it in place.
    #[inline(always)]
    pub fn new() -> Self {
        Self(Staged::new())
    }
}

impl<T> Deref for Values<T> {
    type Target = Staged<T>;

    #[inline(always)]
    fn deref(&self) -> &Staged<T> {
        &self.0
    }
}

impl<T> DerefMut for Values<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Staged<T> {
        &mut self.0
    }
}

impl<T> Index<usize> for Values<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, packet: usize) -> &T {
        &self.0[if packet < self.0.len() { packet } else { 0 }]
    }
}
