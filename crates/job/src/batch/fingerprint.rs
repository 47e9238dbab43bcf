//! Short sums of what a picture was made from.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;

use rastrum_io::{Stamp, identity};

use super::inputs::Input;

pub fn fingerprint(facts: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(facts))
}

/// A path, and the state of its file now.
pub fn stamped(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = Stamp::of(&path);
    (path, stamp)
}

/// A model's name in the batch, and the file that its path leads to at one moment.
#[derive(Hash)]
pub struct Origin<'a> {
    name: &'a PathBuf,
    key: &'a PathBuf,
    file: (PathBuf, Option<Stamp>),
}

impl<'a> Origin<'a> {
    pub fn of(input: &'a Input) -> Self {
        Self { name: &input.name, key: &input.key, file: stamped(identity(&input.path)) }
    }
}
