//! Buffers and the views into them.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

use super::document::{Document, MESHOPT, Span};
use super::lists::{each, item};
use super::values::{extension, size};
use crate::Cause;
use crate::context::Context;
use crate::uri::Resource;

/// The bytes of the buffers that views refer to.
pub struct Buffers<'a> {
    /// A file that several buffers name is here once.
    contents: Vec<Cow<'a, [u8]>>,
    /// For each view, an index into `contents` and the place within that.
    pub spans: Vec<(usize, Span)>,
}

impl<'a> Buffers<'a> {
    pub fn read(
        document: &'a Document,
        mut blob: Option<&'a [u8]>,
        context: &Context,
    ) -> Result<Self, Cause> {
        let mut contents = Vec::new();
        let mut by_path = BTreeMap::new();
        let mut load = |index: usize| {
            let bytes = match item("buffer", &document.buffers, index)?.uri.as_deref() {
                None => blob.take().ok_or(Cause::invalid(format_args!("buffer {index} has no data")))?.into(),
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

        let mut by_buffer = BTreeMap::new();
        let spans = each("buffer view", &document.buffer_views, |_, view| {
            let extensions = view.extensions.as_ref().filter(|_| cfg!(feature = "meshopt"));
            let compressed = |name| extension(extensions.map(|all| &all.others), name).transpose();
            let span = MESHOPT.into_iter().find_map(compressed).transpose()?.unwrap_or(Span {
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

    /// The bytes that lie outside the model's own file, or were encoded in it.
    pub fn size_apart(&self) -> usize {
        self.contents.iter().filter(|bytes| matches!(bytes, Cow::Owned(_))).map(|bytes| bytes.len()).sum()
    }

    /// The bytes of a view, which may be compressed.
    pub fn stored(&self, (content, span): &(usize, Span)) -> Result<&[u8], Cause> {
        let bytes = &self.contents[*content];
        let end = span.byte_offset.saturating_add(span.byte_length);
        bytes.get(span.byte_offset..end).ok_or_else(|| {
            let buffer = span.buffer;
            let length = bytes.len();
            Cause::invalid(format_args!("it ends at byte {end}, but buffer {buffer} is cut off at {length}"))
        })
    }
}
