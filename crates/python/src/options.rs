//! Keywords, which arrive as the command line's words.

use std::ffi::OsString;

use pyo3::prelude::*;
use rastrum::job::{Flags, Options};
use rastrum::{Error, Outputs};

/// The names of options, each with a value as it is written on the command line.
pub type Words = Vec<(String, OsString)>;

/// The name, heading, placeholder and help of each option, and whether it repeats.
#[pyfunction]
pub fn flags() -> Vec<(&'static str, &'static str, &'static str, &'static str, bool)> {
    Options::FLAGS
        .iter()
        .map(|flag| (flag.field, flag.heading, flag.placeholder, flag.help, flag.repeats))
        .collect()
}

pub fn parse(words: &Words) -> Result<Options, Error> {
    let mut options = Options::default();
    words.iter().try_for_each(|(name, value)| options.set(name, value))?;
    Ok(options)
}

/// Outputs go by the names of a frame's buffers.
pub fn outputs(names: &[String]) -> Result<Outputs, Error> {
    let mut outputs = Outputs::NONE;
    let Outputs { color, linear, depth, normals, ids, triangles, barycentrics } = &mut outputs;
    let mut known = [
        ("color", color),
        ("linear", linear),
        ("depth", depth),
        ("normals", normals),
        ("ids", ids),
        ("triangles", triangles),
        ("barycentrics", barycentrics),
    ];
    known.iter_mut().for_each(|(name, wanted)| **wanted = names.iter().any(|given| given == name));
    let known = known.map(|entry| entry.0);
    if names.is_empty() || !names.iter().all(|name| known.contains(&name.as_str())) {
        let expected = known.join(", ");
        return Err(Error::Usage(format!("outputs cannot be {names:?}: expected one or more of {expected}")));
    }
    Ok(outputs)
}
