//! The limit on how much more a file may describe than it stores.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Cause;
use crate::context::Context;

/// Geometry and animation may decode to this many times the size of the files…
const EXPANSION: u64 = 256;
/// …plus the memory limit divided by this.
const FREE_SHARE: u64 = 64;

/// The bytes that may be decoded, and the steps of work that may be repeated. Data can be compressed,
/// shared and instanced, so without this a tiny file could claim all that the memory limit allows.
pub(crate) struct Allowance<'a> {
    pub context: &'a Context<'a>,
    pub total: u64,
    spent: AtomicU64,
}

impl<'a> Allowance<'a> {
    /// For files of `stored` bytes.
    pub fn new(stored: usize, context: &'a Context) -> Self {
        let total = EXPANSION * stored as u64 + context.options.limits.memory / FREE_SHARE;
        Self { context, total, spent: 0.into() }
    }

    /// Counts `count` values against the allowance alone.
    pub fn spend<T>(&self, count: usize) -> Result<(), Cause> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        if bytes > self.total || self.spent.fetch_add(bytes, Ordering::Relaxed) > self.total - bytes {
            return Err(Cause::Expansion(self.total));
        }
        self.context.check_interrupt()
    }

    /// Counts `count` values against the allowance and the memory limit.
    pub fn charge<T>(&self, count: usize) -> Result<(), Cause> {
        self.spend::<T>(count)?;
        self.context.charge::<T>(count)
    }
}
