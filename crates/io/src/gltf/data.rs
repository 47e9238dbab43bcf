//! A document with its binary data, and the limit on what may be made of them.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};

use super::buffers::Buffers;
use super::document::{Document, Span};
use super::lists::{in_parallel, item};
use crate::Cause;
use crate::context::Context;

/// Geometry and animation may decode to this many times the size of the files…
const EXPANSION: u64 = 256;
/// …plus the memory limit divided by this.
const FREE_SHARE: u64 = 64;

/// Spent on each step of work that allocates nothing, so that shared data cannot cost endless time.
pub type Step = u8;

pub struct Data<'a> {
    pub document: &'a Document,
    pub context: &'a Context<'a>,
    views: Vec<Cow<'a, [u8]>>,
    /// The most bytes that may be decoded. Any number of accessors can share their data or have none,
    /// so without this a tiny file could claim all that the memory limit allows.
    pub allowance: u64,
    spent: AtomicU64,
}

impl<'a> Data<'a> {
    pub fn new(
        document: &'a Document,
        buffers: &'a Buffers,
        file_size: usize,
        context: &'a Context,
    ) -> Result<Self, Cause> {
        let stored = file_size + buffers.size_apart();
        let allowance = EXPANSION * stored as u64 + context.options.limits.memory / FREE_SHARE;
        let data = Self { document, context, views: Vec::new(), allowance, spent: 0.into() };

        let view = |place: &'a (usize, Span)| match (buffers.stored(place)?, &place.1.mode) {
            #[cfg(feature = "meshopt")]
            (bytes, Some(_)) => {
                super::meshopt::decompress(bytes, &place.1, |length| data.charge::<u8>(length)).map(Cow::from)
            }
            (bytes, _) => Ok::<_, Cause>(bytes.into()),
        };
        let views = in_parallel(&buffers.spans, |index, place| {
            view(place).map_err(|cause| cause.within(format_args!("buffer view {index}")))
        })?;
        Ok(Self { views, ..data })
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: usize) -> Result<&[u8], Cause> {
        Ok(item("buffer view", &self.views, index)?)
    }

    /// Counts `count` values against the allowance alone.
    pub fn spend<T>(&self, count: usize) -> Result<(), Cause> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        if bytes > self.allowance || self.spent.fetch_add(bytes, Ordering::Relaxed) > self.allowance - bytes {
            return Err(Cause::Expansion(self.allowance));
        }
        self.context.check_interrupt()
    }

    /// Counts `count` values against the allowance and the memory limit.
    pub fn charge<T>(&self, count: usize) -> Result<(), Cause> {
        self.spend::<T>(count)?;
        self.context.charge::<T>(count)
    }

    /// The `count` values, charged beforehand, with room for a mesh's padding.
    pub fn collect<T>(&self, count: usize, values: impl IntoIterator<Item = T>) -> Result<Vec<T>, Cause> {
        self.spend::<T>(count)?;
        let mut all = self.context.reserve(count)?;
        all.extend(values);
        Ok(all)
    }
}
