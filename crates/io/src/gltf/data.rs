//! A document with its binary data, and the limit on what may be made of them.

use std::borrow::Cow;

use super::buffers::Buffers;
use super::document::{Document, Span};
use super::lists::item;
use crate::Cause;
use crate::allowance::Allowance;
use crate::context::Context;
use crate::parallel::in_parallel;

/// Spent on each step of work that allocates nothing, so that shared data cannot cost endless time.
pub type Step = u8;

pub struct Data<'a> {
    pub document: &'a Document,
    pub context: &'a Context<'a>,
    views: Vec<Cow<'a, [u8]>>,
    pub allowance: Allowance<'a>,
}

impl<'a> Data<'a> {
    pub fn new(
        document: &'a Document,
        buffers: &'a Buffers,
        file_size: usize,
        context: &'a Context,
    ) -> Result<Self, Cause> {
        let allowance = Allowance::new(file_size + buffers.size_apart(), context);
        let data = Self { document, context, views: Vec::new(), allowance };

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
        self.allowance.spend::<T>(count)
    }

    /// Counts `count` values against the allowance and the memory limit.
    pub fn charge<T>(&self, count: usize) -> Result<(), Cause> {
        self.allowance.charge::<T>(count)
    }

    /// The `count` values, charged beforehand, with room for a mesh's padding.
    pub fn collect<T>(&self, count: usize, values: impl IntoIterator<Item = T>) -> Result<Vec<T>, Cause> {
        self.spend::<T>(count)?;
        let mut all = self.context.reserve(count)?;
        all.extend(values);
        Ok(all)
    }
}
