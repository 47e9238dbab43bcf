//! Forking only between jobs.
//!
//! A child has none of its parent's threads. If one of them were filling a table or a texture's level,
//! the child would wait for it for ever. So a fork waits for the jobs that run, and new jobs wait for
//! the fork. Counters do this where a lock would itself be caught.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use pyo3::prelude::*;

static JOBS: AtomicUsize = AtomicUsize::new(0);
static FORKS: AtomicUsize = AtomicUsize::new(0);

fn wait_for_none(counter: &AtomicUsize) {
    while counter.load(SeqCst) > 0 {
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Holds forks back while it lives. Its owner must not wait for the GIL, which a forking thread holds.
pub struct NoFork(());

impl NoFork {
    pub fn begin() -> Self {
        loop {
            JOBS.fetch_add(1, SeqCst);
            let attempt = Self(());
            if FORKS.load(SeqCst) == 0 {
                return attempt;
            }
            drop(attempt);
            wait_for_none(&FORKS);
        }
    }
}

/// A fork is held back already, so this does not wait.
impl Clone for NoFork {
    fn clone(&self) -> Self {
        JOBS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for NoFork {
    fn drop(&mut self) {
        JOBS.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
pub fn before_fork() {
    FORKS.fetch_add(1, SeqCst);
    wait_for_none(&JOBS);
}

#[pyfunction]
pub fn after_fork_in_parent() {
    FORKS.fetch_sub(1, SeqCst);
}

#[pyfunction]
pub fn after_fork_in_child() {
    JOBS.store(0, SeqCst);
    FORKS.store(0, SeqCst);
    crate::threads::abandon_pools();
    crate::watchdog::forget_thread();
    crate::jobs::become_main_thread();
}
