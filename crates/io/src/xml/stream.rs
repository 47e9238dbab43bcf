//! The tags and text of a document, one after the other.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use crate::Cause;
use crate::text::{Fault, Words, quoted};

/// No real document nests its elements nearly so deep.
const MAX_DEPTH: usize = 10_000;

/// A name without the prefix of its namespace. Files bind the prefixes as they like, or not at all.
#[inline]
fn local(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// Text with its escapes worked out. Exporters do not always escape an ampersand, so one that starts
/// none stays.
fn unescaped(text: &str) -> Cow<'_, str> {
    unescape(text).unwrap_or(text.into())
}

/// The start of an element.
#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// Without its prefix.
    pub name: &'a str,
    /// All between the angle brackets.
    pub content: &'a str,
    /// Where the content starts in the document.
    pub offset: usize,
    name_end: usize,
}

impl<'a> Tag<'a> {
    #[cold]
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault::new(self.offset, Cause::invalid(message))
    }

    /// Each attribute's name without its prefix, and its value as it is written.
    #[inline]
    pub fn attributes(self) -> impl Iterator<Item = Result<(&'a str, &'a str), Fault>> {
        let mut all = Attributes::new(self.content, self.name_end);
        all.with_checks(false);
        all.map(move |attribute| match attribute {
            Ok(attribute) => Ok((local(attribute.key.0), within(self.content, &attribute.value))),
            Err(error) => {
                Err(self.fault(format_args!("an attribute of <{}> is malformed: {error}", self.name)))
            }
        })
    }

    /// Refuses malformed attributes, which would hide those after them.
    pub fn checked(self) -> Result<Self, Fault> {
        self.attributes().try_for_each(|attribute| attribute.map(drop)).map(|()| self)
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.attributes().map_while(Result::ok).find(|attribute| attribute.0 == name);
        found.map(|attribute| unescaped(attribute.1))
    }

    #[cold]
    pub fn lacks(&self, attribute: &str) -> Fault {
        self.fault(format_args!("<{}> lacks the attribute \"{attribute}\"", self.name))
    }

    pub fn required(&self, name: &str) -> Result<Cow<'a, str>, Fault> {
        self.attribute(name).ok_or_else(|| self.lacks(name))
    }

    /// A count or an index, from a value of this element.
    #[inline]
    pub fn whole_number(&self, value: &str) -> Result<u32, Fault> {
        let wrong = |_| self.fault(format_args!("{} is not a count or an index", quoted(value.as_bytes())));
        value.trim_ascii().parse().map_err(wrong)
    }

    /// The count or index in an attribute, if the element has it.
    pub fn index(&self, name: &str) -> Result<Option<u32>, Fault> {
        self.attribute(name).map(|value| self.whole_number(&value)).transpose()
    }

    pub fn required_index(&self, name: &str) -> Result<u32, Fault> {
        self.whole_number(&self.required(name)?)
    }

    /// A number, from a value of this element.
    #[inline]
    pub fn number(&self, value: &str) -> Result<f64, Fault> {
        fast_float2::parse(value).or_else(|_| self.array(value).map(|[number]| number))
    }

    /// The numbers in a value of this element.
    #[inline]
    pub fn numbers<'v>(&self, value: &'v str) -> impl Iterator<Item = Result<f64, Fault>> + use<'v> {
        let offset = self.offset;
        let mut words = Words::new(value.as_bytes(), 0);
        let located = move |fault: Fault| Fault::new(offset, fault.into_cause());
        std::iter::from_fn(move || words.start_line().then(|| words.number().map_err(located)))
    }

    /// A value of this element that has just `N` numbers.
    pub fn array<const N: usize>(&self, value: &str) -> Result<[f64; N], Fault> {
        let numbers: Vec<_> = self.numbers(value).take(N + 1).collect::<Result<_, _>>()?;
        let wanted = if N == 1 { "one number".into() } else { format!("{N} numbers") };
        let wrong =
            |_| self.fault(format_args!("<{}> needs {wanted}, not {}", self.name, quoted(value.as_bytes())));
        numbers.try_into().map_err(wrong)
    }

    /// The `N` numbers of an attribute, if the element has it.
    pub fn vector<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>, Fault> {
        self.attribute(name).map(|value| self.array(&value)).transpose()
    }
}

/// A piece that the parser has lent from a text, for as long as the text lives.
#[inline]
fn within<'a>(text: &'a str, piece: &str) -> &'a str {
    let start = piece.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    text.get(start..).and_then(|rest| rest.get(..piece.len())).unwrap_or_default()
}

pub(crate) enum Step<'a> {
    Open(Tag<'a>),
    /// The end of the innermost open element, even of one that is written as a single tag.
    Close,
    Text(Cow<'a, str>),
}

pub(crate) struct Stream<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// How many elements are open.
    depth: usize,
    /// Whether the innermost has no end tag.
    is_empty: bool,
}

impl<'a> Stream<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().allow_dangling_amp = true;
        Self { text, reader, depth: 0, is_empty: false }
    }

    /// The bytes that have been read.
    pub fn offset(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// The element that holds all others, which must have this name.
    pub fn root(&mut self, name: &str) -> Result<Tag<'a>, Fault> {
        loop {
            match self.step()? {
                Step::Open(tag) if tag.name == name => return tag.checked(),
                Step::Open(tag) => {
                    return Err(tag.fault(format_args!("expected <{name}>, not <{}>", tag.name)));
                }
                _ => {}
            }
        }
    }

    /// The end of the text is an error, since no step is taken once the root has closed.
    #[inline]
    pub fn step(&mut self) -> Result<Step<'a>, Fault> {
        if std::mem::take(&mut self.is_empty) {
            self.depth -= 1;
            return Ok(Step::Close);
        }
        loop {
            return Ok(match self.reader.read_event().map_err(|error| self.malformed(error))? {
                Event::Start(start) => self.open(&start)?,
                Event::Empty(start) => {
                    self.is_empty = true;
                    self.open(&start)?
                }
                Event::End(_) => {
                    self.depth -= 1;
                    Step::Close
                }
                Event::Text(text) => Step::Text(text.into_inner()),
                Event::CData(text) => Step::Text(text.into_inner()),
                Event::GeneralRef(name) => {
                    Step::Text(unescaped(&format!("&{};", &*name)).into_owned().into())
                }
                Event::DocType(definition) if definition.contains("<!ENTITY") => {
                    return Err(Cause::Unsupported(
                        "it declares XML entities, which are not expanded".into(),
                    )
                    .into());
                }
                Event::Eof if self.depth == 0 => {
                    return Err(Cause::invalid("it is not XML: it has no element").into());
                }
                Event::Eof => {
                    return Err(Cause::invalid("the XML is cut short: an element is still open").into());
                }
                _ => continue,
            });
        }
    }

    #[cold]
    fn malformed(&self, error: quick_xml::Error) -> Fault {
        Fault::new((self.reader.error_position() as usize).min(self.text.len()), Cause::invalid(error))
    }

    #[inline]
    fn open(&mut self, start: &BytesStart) -> Result<Step<'a>, Fault> {
        let content = within(self.text, start);
        let name_end = start.name().0.len();
        let offset = content.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len());
        let tag = Tag { name: local(&content[..name_end]), content, offset, name_end };

        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(tag.fault(format_args!("elements are nested more than {MAX_DEPTH} deep")));
        }
        Ok(Step::Open(tag))
    }

    /// Visits each child of the element that was just opened. What a visit does not read of it is skipped.
    pub fn children(
        &mut self,
        mut visit: impl FnMut(&mut Self, Tag<'a>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.unchecked_children(|stream, tag| visit(stream, tag.checked()?))
    }

    /// The same for a long list of one name, whose visits go through [all attributes](Tag::attributes) themselves.
    #[inline]
    pub fn rows(
        &mut self,
        name: &str,
        mut visit: impl FnMut(Tag<'a>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.unchecked_children(|_, tag| if tag.name == name { visit(tag) } else { Ok(()) })
    }

    #[inline]
    fn unchecked_children(
        &mut self,
        mut visit: impl FnMut(&mut Self, Tag<'a>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let depth = self.depth;
        while self.depth >= depth {
            if let Step::Open(tag) = self.step()?
                && self.depth == depth + 1
            {
                visit(self, tag)?;
            }
        }
        Ok(())
    }

    /// The text that the element which was just opened starts with.
    pub fn first_text(&mut self) -> Result<Cow<'a, str>, Fault> {
        Ok(if let Step::Text(text) = self.step()? { text } else { "".into() })
    }
}
