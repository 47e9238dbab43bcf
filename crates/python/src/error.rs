//! From the library's errors to Python's exceptions.

use std::any::Any;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rastrum::io::{Cause, printable};
use rastrum::job::Error;

/// A longer name of a file is cut short in a message, in bytes.
const LONGEST_NAME: usize = 1000;

pyo3::create_exception!(rastrum, LoadError, PyValueError, "A file's content cannot be used.");

/// The exception that Python's own functions would raise for the same fault.
///
/// A message names an option by its field, which is also its keyword.
pub fn exception(py: Python, error: Error) -> PyErr {
    let message = printable(&error);
    let system = |cause: &io::Error, path: &Path| match cause.raw_os_error() {
        // Given the number, `OSError` picks its subclass.
        Some(number) => match py.import("os").and_then(|os| os.call_method1("strerror", (number,))) {
            Ok(reason) => PyOSError::new_err((number, reason.unbind(), file_name(path))),
            Err(failure) => failure,
        },
        None => io::Error::new(cause.kind(), message.clone()).into(),
    };
    match &error {
        Error::Load(rastrum::io::LoadError { cause: Cause::Io(cause), path }) => system(cause, path),
        Error::Write(write) if write.cause.raw_os_error().is_some() => system(&write.cause, &write.path),
        Error::Memory(_) => PyMemoryError::new_err(message),
        Error::Load(_) | Error::File(_) => LoadError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The error that becomes a `MemoryError`, for memory that is within the limit but that the system refuses.
pub fn not_granted(what: &str) -> Error {
    rastrum::io::LoadError { path: what.into(), cause: Cause::Io(io::ErrorKind::OutOfMemory.into()) }.into()
}

/// pyo3's own exception for a panic would pass through `except Exception`.
pub fn of_panic(panic: Box<dyn Any + Send>) -> PyErr {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    PyRuntimeError::new_err(printable(format_args!("a bug in Rastrum stopped the call: {cause}")))
}

/// The name as it was given, unless it is too long to be one, as a file's content is.
fn file_name(path: &Path) -> OsString {
    let name = path.as_os_str();
    if name.len() > LONGEST_NAME { printable(name.display()).into() } else { name.into() }
}
