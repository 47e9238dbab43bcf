//! XML, as a stream of tags or as a tree. Both borrow from the text, and neither expands entities.

mod stream;
mod tree;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;

pub(crate) use self::stream::{Step, Stream, Tag};
pub(crate) use self::tree::{Element, Tree};
use crate::context::Context;
use crate::{Cause, text};

/// A document as UTF-8, from the encoding that it declares.
pub(crate) fn decode<'a>(bytes: &'a [u8], context: &Context) -> Result<Cow<'a, str>, Cause> {
    match declared_encoding(bytes).filter(|&encoding| encoding != UTF_8) {
        Some(encoding) => {
            context.charge::<[u8; 3]>(bytes.len())?;
            Ok(encoding.decode(bytes).0)
        }
        None => text::decode(bytes, context),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = text::to_utf8(&bytes[..bytes.len().min(256)]);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&head).read_event() else { return None };
    // Only a byte-order mark makes a text UTF-16. One that merely says so has been saved anew.
    Some(Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding())
}
