//! A value as a front end has it, before an option makes sense of it.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::PathBuf;

use rastrum_texture::Texture;

/// How much of a value a message quotes, in characters.
const QUOTED: usize = 200;

/// What a user gave for an option. Some front ends have only text, and others have types too.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    /// On or off.
    Bool(bool),
    /// A number, whole or not.
    Number(f64),
    /// Any value, written as text. As the name of a file, it need not be Unicode.
    Text(OsString),
    /// The name of a file, even if it reads like a word.
    Path(PathBuf),
    /// The numbers of a vector, the rows of a matrix, or the parts of a light.
    List(Vec<Given>),
    /// An image in memory.
    Image(Texture),
}

impl Given {
    /// The text, if it is text in Unicode.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { text.to_str() } else { None }
    }

    /// The items of a list, or the pieces of text between separators. Anything else is its own one part.
    pub(super) fn parts(&self, separators: &[char]) -> Vec<Self> {
        match (self, self.text()) {
            (Self::List(items), _) => items.clone(),
            (_, Some(text)) => text.split(separators).map(Self::from).collect(),
            _ => vec![self.clone()],
        }
    }

    /// The same, with lists within lists taken apart too.
    pub(super) fn flat_parts(&self, separators: &[char]) -> Vec<Self> {
        match self {
            Self::List(items) => items.iter().flat_map(|item| item.flat_parts(separators)).collect(),
            single => single.parts(separators),
        }
    }

    fn in_full(&self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            // Only `Debug` gives a huge number an exponent.
            Self::Number(number) => format!("{number:?}").trim_end_matches(".0").into(),
            Self::Text(text) => format!("\"{}\"", text.display()),
            Self::Path(path) => format!("\"{}\"", path.display()),
            Self::Image(_) => "an image".into(),
            Self::List(items) => {
                format!("({})", items.iter().map(Self::in_full).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl From<&str> for Given {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// For messages, so a long value is cut short.
impl Display for Given {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let full = self.in_full();
        let ellipsis = if full.chars().count() > QUOTED { "…" } else { "" };
        write!(formatter, "{full:.QUOTED$}{ellipsis}")
    }
}
