//! From the library's errors to Python's exceptions.

use std::io;
use std::path::Path;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use rastrum::Error;
use rastrum::io::Cause;
use rastrum::job::{Flags, Options};

pyo3::create_exception!(rastrum, LoadError, PyValueError, "A file's content cannot be used.");

/// The exception that Python's own functions would raise for the same fault.
pub fn exception(py: Python, error: Error) -> PyErr {
    let message = with_keywords(&error.to_string());
    let system = |cause: &io::Error, path: &Path| match cause.raw_os_error() {
        // Given the number, `OSError` picks its subclass.
        Some(number) => match py.import("os").and_then(|os| os.call_method1("strerror", (number,))) {
            Ok(reason) => PyOSError::new_err((number, reason.unbind(), path.as_os_str().to_owned())),
            Err(failure) => failure,
        },
        None => io::Error::new(cause.kind(), message.clone()).into(),
    };
    match &error {
        Error::Load(rastrum::io::LoadError { cause: Cause::Io(cause), path }) => system(cause, path),
        Error::Write(write) if write.cause.raw_os_error().is_some() => system(&write.cause, &write.path),
        Error::Load(_) | Error::File(_) => LoadError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// A message with `max_memory` where it had `--max-memory`.
pub fn with_keywords(message: &str) -> String {
    let keyword = |word: &str| {
        let name = word.strip_prefix("--")?.replace('-', "_");
        let bare = name.trim_end_matches(|character: char| !character.is_alphabetic());
        Options::FLAGS.iter().any(|flag| flag.field == bare).then_some(name)
    };
    message.split(' ').map(|word| keyword(word).unwrap_or_else(|| word.into())).collect::<Vec<_>>().join(" ")
}
