//! Buffers and the views into them.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::atomic::{AtomicU64, Ordering};

use gltf::json::validation::USize64;
use serde::Deserialize;

use super::document::{Blob, Document, MESHOPT, extension};
use super::uri::Resource;
use super::{each, in_parallel, item};
use crate::Cause;
use crate::context::Context;

/// Geometry and animation may decode to this many times the size of the files…
const EXPANSION: u64 = 256;
/// …plus the memory limit divided by this.
const FREE_SHARE: u64 = 64;

/// Charged for each step of work that allocates nothing, so that shared data cannot cost endless time.
pub type Step = u8;

/// A size from the file. One that does not fit becomes one that every check refuses.
pub fn size(value: USize64) -> usize {
    usize::try_from(value.0).unwrap_or(usize::MAX)
}

/// Where the bytes of a view are stored, and how they are compressed.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
pub struct Span {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: Option<String>,
    pub filter: Option<String>,
}

/// The bytes of the buffers that views refer to.
pub struct Buffers<'a> {
    /// A file that several buffers name is here once.
    contents: Vec<Cow<'a, [u8]>>,
    /// For each view, an index into `contents` and the place within that.
    spans: Vec<(usize, Span)>,
}

impl<'a> Buffers<'a> {
    pub fn read(
        document: &'a Document,
        mut blob: Option<Blob<'a>>,
        context: &Context,
    ) -> Result<Self, Cause> {
        let (mut contents, mut by_buffer, mut by_path) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let mut load = |index: usize| {
            let bytes = match item("buffer", &document.buffers, index)?.uri.as_deref() {
                None => blob.take().ok_or(Cause::invalid(format_args!("buffer {index} has no data")))?,
                Some(uri) => match Resource::of(uri, context)? {
                    Resource::Bytes(bytes) => bytes,
                    Resource::File(name) => match by_path.entry(context.assets.find(&name, None)?) {
                        Entry::Occupied(known) => return Ok(*known.get()),
                        Entry::Vacant(new) => {
                            let bytes = context.read_asset(&name, new.key())?;
                            new.insert(contents.len());
                            bytes.into()
                        }
                    },
                },
            };
            contents.push(bytes);
            Ok::<_, Cause>(contents.len() - 1)
        };
        let spans = each("buffer view", &document.buffer_views, |_, view| {
            let extensions = view.extensions.as_ref().filter(|_| cfg!(feature = "meshopt"));
            let span = extension(extensions.map(|all| &all.others), MESHOPT)?.unwrap_or(Span {
                buffer: view.buffer.value(),
                byte_offset: view.byte_offset.map_or(0, size),
                byte_length: size(view.byte_length),
                ..Span::default()
            });
            let content = match by_buffer.entry(span.buffer) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(load(span.buffer)?),
            };
            Ok((content, span))
        })?;
        Ok(Self { contents, spans })
    }

    fn stored(&self, (content, span): &(usize, Span)) -> Result<&[u8], Cause> {
        let (bytes, end) = (&self.contents[*content], span.byte_offset.saturating_add(span.byte_length));
        bytes.get(span.byte_offset..end).ok_or_else(|| {
            let (buffer, length) = (span.buffer, bytes.len());
            Cause::invalid(format_args!("it ends at byte {end}, but buffer {buffer} is cut off at {length}"))
        })
    }
}

/// A document with its binary data.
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
        let owned = buffers.contents.iter().filter(|bytes| matches!(bytes, Cow::Owned(_)));
        let stored = file_size + owned.map(|bytes| bytes.len()).sum::<usize>();
        let allowance = EXPANSION * stored as u64 + context.options.limits.memory / FREE_SHARE;
        let data = Self { document, context, views: Vec::new(), allowance, spent: 0.into() };
        let view = |place: &'a (usize, Span)| match (buffers.stored(place)?, &place.1.mode) {
            #[cfg(feature = "meshopt")]
            (bytes, Some(_)) => super::meshopt::decompress(bytes, &place.1, &data).map(Cow::from),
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

    /// The error for passing the allowance.
    pub fn overdrawn(&self) -> Cause {
        Cause::Expansion(self.allowance)
    }

    /// Counts `count` values against the allowance and the memory limit.
    pub fn charge<T>(&self, count: usize) -> Result<(), Cause> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        if bytes > self.allowance || self.spent.fetch_add(bytes, Ordering::Relaxed) > self.allowance - bytes {
            return Err(self.overdrawn());
        }
        self.context.charge::<T>(count)
    }

    /// The `count` values, charged beforehand, with room for a mesh's padding.
    pub fn collect<T>(&self, count: usize, values: impl IntoIterator<Item = T>) -> Result<Vec<T>, Cause> {
        self.charge::<T>(count)?;
        let mut all = Vec::with_capacity(count + 1);
        all.extend(values);
        Ok(all)
    }
}
