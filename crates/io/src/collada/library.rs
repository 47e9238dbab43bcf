//! Finds the elements that others refer to.

use std::borrow::Cow;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use crate::Cause;
use crate::allowance::Allowance;
use crate::context::Context;
use crate::xml::Element;

/// The elements that have an ID.
pub(super) struct Library<'a> {
    /// Exporters give one ID to things of different kinds, so the element's name is part of the key.
    elements: HashMap<(&'a str, Cow<'a, str>), Element<'a>>,
    pub allowance: &'a Allowance<'a>,
    pub context: &'a Context<'a>,
}

/// The ID that a URL within the document names.
pub(super) fn id_in(url: &str) -> &str {
    url.strip_prefix('#').unwrap_or(url)
}

impl<'a> Library<'a> {
    pub fn new(root: Element<'a>, allowance: &'a Allowance) -> Result<Self, Cause> {
        let context = allowance.context;
        let mut elements = HashMap::default();
        for element in root.descendants() {
            if let Some(id) = element.attribute("id") {
                context.charge::<[((&str, Cow<str>), Element); 4]>(1)?;
                elements.entry((element.name, id)).or_insert(element);
            }
        }
        Ok(Self { elements, allowance, context })
    }

    /// The element of a kind that a URL names. Reading it is for the caller to count.
    pub fn peek(&self, kind: &'a str, url: &str) -> Option<Element<'a>> {
        let with_id = |id: Cow<str>| self.elements.get(&(kind, Cow::Owned(id.into_owned()))).copied();
        with_id(id_in(url).into()).or_else(|| with_id(percent_decode_str(id_in(url)).decode_utf8_lossy()))
    }

    /// The same, with the work of reading it counted, since any number of others may refer to it.
    pub fn follow(&self, kind: &'a str, url: &str) -> Result<Option<Element<'a>>, Cause> {
        let element = self.peek(kind, url);
        self.allowance.spend::<u8>(element.map_or(0, Element::size))?;
        Ok(element)
    }

    /// Follows the URL in an attribute, if there is one.
    pub fn follow_attribute(
        &self,
        kind: &'a str,
        from: Element,
        attribute: &str,
    ) -> Result<Option<Element<'a>>, Cause> {
        from.attribute(attribute).map_or(Ok(None), |url| self.follow(kind, &url))
    }

    /// Warns of a reference that leads nowhere.
    pub fn miss(&self, kind: &str, url: &str) {
        let reason = if id_in(url).contains('#') {
            "other documents are not read"
        } else {
            "the file does not define it"
        };
        self.context.warn(format_args!("{kind} \"{url}\" is left out: {reason}"));
    }
}
