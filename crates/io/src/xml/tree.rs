//! A whole document, for formats whose parts refer to each other.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::{Step, Stream, Tag};
use crate::context::Context;
use crate::text::Fault;

struct Entry<'a> {
    tag: Tag<'a>,
    text: Cow<'a, str>,
    /// The entries from this one to its last descendant.
    count: usize,
    /// The bytes from its start to its end.
    size: usize,
}

/// The elements in the order of the text. A flat list needs no recursion, however deep they nest.
pub(crate) struct Tree<'a>(Vec<Entry<'a>>);

impl<'a> Tree<'a> {
    /// Reads a document whose outermost element is named `root`.
    pub fn parse(text: &'a str, root: &str, context: &Context) -> Result<Self, Fault> {
        let entry = |tag| Entry { tag, text: "".into(), count: 0, size: 0 };
        let mut stream = Stream::new(text);
        let mut entries = vec![entry(stream.root(root)?)];
        let mut open = vec![0];
        while let Some(&innermost) = open.last() {
            match stream.step()? {
                Step::Open(tag) => {
                    open.push(entries.len());
                    context.push(&mut entries, entry(tag.checked()?))?;
                }
                Step::Close => {
                    open.pop();
                    entries[innermost].count = entries.len() - innermost;
                    entries[innermost].size = stream.offset() - entries[innermost].tag.offset;
                }
                Step::Text(more) if entries[innermost].text.is_empty() => {
                    if !more.trim_ascii_start().is_empty() {
                        entries[innermost].text = more;
                    }
                }
                Step::Text(more) => {
                    let text = &mut entries[innermost].text;
                    let copied = if let Cow::Borrowed(first) = text { first.len() } else { 0 };
                    context.charge::<[u8; 2]>(copied + more.len())?;
                    text.to_mut().push_str(&more);
                }
            }
        }
        Ok(Self(entries))
    }

    pub fn root(&self) -> Element<'_> {
        Element(&self.0)
    }
}

/// An element with all that is inside it.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a>(&'a [Entry<'a>]);

impl<'a> Deref for Element<'a> {
    type Target = Tag<'a>;

    fn deref(&self) -> &Tag<'a> {
        &self.0[0].tag
    }
}

/// Elements of one document are the same if they start at the same place.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.offset == other.offset
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.offset.hash(state);
    }
}

impl<'a> Element<'a> {
    /// Without the blanks around it.
    pub fn text(self) -> &'a str {
        self.0[0].text.trim_ascii()
    }

    /// The bytes that it takes in the document.
    pub fn size(self) -> usize {
        self.0[0].size
    }

    fn inner(self, index: usize) -> Option<Self> {
        self.0.get(index).map(|entry| Self(&self.0[index..index + entry.count]))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut next = 1;
        std::iter::from_fn(move || self.inner(next).inspect(|child| next += child.0.len()))
    }

    /// Its children of one name.
    pub fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name == name)
    }

    /// Its first child of a name.
    pub fn child(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn required_child(self, name: &'static str) -> Result<Self, Fault> {
        self.child(name).ok_or_else(|| self.fault(format_args!("<{}> lacks a <{name}>", self.name)))
    }

    /// The elements at any depth inside it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (1..).map_while(move |index| self.inner(index))
    }

    /// The first element of a name, at any depth inside it.
    pub fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|element| element.name == name)
    }
}
