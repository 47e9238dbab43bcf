//! Refusing what is too large while that can still be an exception: a failed allocation ends the process.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rastrum::io::Limits;

/// Asking whether less than this fits would cost more than using it.
const NEGLIGIBLE: u64 = 16 << 20;

/// The bytes that a call may take unless `max_memory` says otherwise.
#[pyfunction]
pub fn memory_limit() -> u64 {
    Limits::default().memory
}

/// Raises `MemoryError` unless `what` may take so many bytes, and the system would grant them now.
#[pyfunction]
pub fn require_memory(what: &str, bytes: u128) -> PyResult<()> {
    if bytes < NEGLIGIBLE.into() || (bytes <= memory_limit().into() && is_granted(bytes)) {
        return Ok(());
    }
    let mebibytes = bytes >> 20;
    Err(PyMemoryError::new_err(format!("{what} would take {mebibytes} MiB, which this process cannot spare")))
}

/// The pages are never touched, so asking is quick.
fn is_granted(bytes: u128) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // The compiler would otherwise drop the allocation, and assume its success.
    std::hint::black_box(&probe);
    is_granted
}
