//! Picking one of several named things.

use std::convert::Infallible;
use std::str::FromStr;

use crate::ModelError;

/// One of a model's scenes, animations or variants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// By its place in the file, from 0.
    Index(usize),
    /// By its name. If nothing has this name and it is a number, it counts as an index.
    Name(String),
}

impl From<usize> for Choice {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Choice {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl FromStr for Choice {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        Ok(name.into())
    }
}

/// A name in quotes, cut short enough that a list of them stays one message.
fn quoted(name: &str) -> String {
    const LONGEST: usize = 40;
    match name.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    }
}

impl Choice {
    /// Finds the choice among things of one `kind`. The error lists what there is.
    pub fn among<'a>(
        &self,
        kind: &'static str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<usize, ModelError> {
        const LISTED: usize = 20;
        let names: Vec<_> = names.into_iter().collect();
        let (index, wanted) = match self {
            Self::Index(index) => (Some(*index), index.to_string()),
            Self::Name(name) => (names.iter().position(|x| x == name).or(name.parse().ok()), quoted(name)),
        };
        index.filter(|&index| index < names.len()).ok_or_else(|| {
            let mut listed: Vec<_> =
                (0..LISTED).zip(&names).map(|(index, name)| format!("{index} {}", quoted(name))).collect();
            match names.len() {
                0 => listed.push("none".into()),
                1..=LISTED => {}
                count => listed.push(format!("and {} more", count - LISTED)),
            }
            ModelError::Choice { kind, wanted, available: listed.join(", ") }
        })
    }
}
