//! The native half of the Python package. It hands typed options to [`rastrum::job`], and
//! hands back buffers; the package in `python/rastrum` gives that the manners of Python.

mod batch;
mod buffer;
mod environments;
mod error;
mod extensions;
mod fork;
mod frame;
mod jobs;
mod material;
mod memory;
mod moment;
mod notes;
mod options;
mod pickling;
mod pictures;
mod scene;
mod series;
mod shape;
mod texture;
mod threads;
mod viewer;
mod watchdog;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The lists that this crate locks are whole at every moment, so a panic cannot spoil them.
///
/// Lock only with the GIL or under a [`fork::NoFork`], as every job is: then no fork finds a lock held.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyo3::pymodule(gil_used = true)]
mod _rastrum {
    #[pymodule_export]
    use crate::{
        batch::render_batch,
        buffer::Buffer,
        environments::environments_prepared,
        error::LoadError,
        fork::{after_fork_in_child, after_fork_in_parent, before_fork},
        memory::{memory_limit, require_memory},
        moment::Moment,
        options::flags,
        pickling::{Shared, restore},
        pictures::{png, save, save_depth_png, view, write},
        scene::{Scene, compose, load},
        series::{Series, blank, gpu_warning, render},
        shape::{Shape, mesh},
        texture::Texture,
        viewer::{Session, show},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_TEXTURE_SIDE: u32 = rastrum::texture::MAX_TEXTURE_SIDE;
}
