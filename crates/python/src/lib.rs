//! The native half of the Python package. It hands the command line's words to [`rastrum::job`], and
//! hands back buffers; the package in `python/rastrum` gives that the manners of Python.

mod buffer;
mod environments;
mod error;
mod fork;
mod frame;
mod material;
mod options;
mod scene;
mod series;
mod threads;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The lists that this crate locks are whole at every moment, so a panic cannot spoil them.
///
/// Lock only with the GIL or within [`threads::run`]: then no fork finds a lock held.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyo3::pymodule(gil_used = true)]
mod _rastrum {
    #[pymodule_export]
    use crate::{
        buffer::Buffer,
        error::LoadError,
        fork::{after_fork_in_child, after_fork_in_parent, before_fork},
        frame::{png, save, view},
        material::Texture,
        options::flags,
        scene::{Scene, compose, load, mesh},
        series::{Series, blank, render},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
