//! The threads that jobs run on.
//!
//! The library works on rayon's current pool, and the global one cannot be replaced after a fork. So
//! every call that may reach rayon goes through [`run`].

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rastrum::Error;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::fork::NoFork;
use crate::{error, locked};

/// A program that tries many thread counts keeps the pools of this many.
const KEPT_POOLS: usize = 4;

/// Pools that any thread may hand a job to, by the count that was asked for, oldest first.
static POOLS: Mutex<Vec<(usize, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
/// Whether a thread of this process has become a member of a pool.
static HAS_MEMBER: AtomicBool = AtomicBool::new(false);

/// Rayon lets a thread join one pool, and never leave it.
#[derive(Clone, Copy, PartialEq)]
enum Membership {
    Free,
    /// Of a pool for this count.
    Member(usize),
    /// Of a pool whose threads stayed in the parent process.
    Orphan,
}

thread_local! {
    static MEMBERSHIP: Cell<Membership> = const { Cell::new(Membership::Free) };
}

/// Runs a job without the GIL, on so many threads. 0 stands for one on each core.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    job: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        let _no_fork = NoFork::begin();
        dispatch(threads, job)
    });
    let result = outcome.map_err(|cause| PyOSError::new_err(format!("cannot start threads: {cause}")))?;
    result.map_err(|cause| error::exception(py, cause))
}

/// Waking another thread and being woken by it costs more than all else in a call, so the calling
/// thread does the work where it can.
fn dispatch<T: Send + 'static>(
    threads: usize,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ThreadPoolBuildError> {
    let is_free = MEMBERSHIP.get() == Membership::Free;
    // Only one thread joins, or else a server with a thread for each request would start a pool for each.
    if is_free && threads != 1 && !HAS_MEMBER.swap(true, Ordering::Relaxed) {
        // Should the pool fail to start, this thread has joined it all the same.
        MEMBERSHIP.set(Membership::Orphan);
        std::mem::forget(builder(threads).use_current_thread().build()?);
        MEMBERSHIP.set(Membership::Member(threads));
    }
    if MEMBERSHIP.get() == Membership::Member(threads) {
        return Ok(job());
    }
    let (sender, receiver) = mpsc::sync_channel(1);
    let job = move || _ = sender.send(catch_unwind(AssertUnwindSafe(job)));
    if is_free && threads == 1 {
        run_here(job)?;
    } else {
        // `install` would have an orphan wait within its dead pool.
        shared_pool(threads)?.spawn(job);
    }
    Ok(receiver.recv().expect("every job answers").unwrap_or_else(|panic| resume_unwind(panic)))
}

fn builder(threads: usize) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("rastrum-{index}"))
}

/// Makes this thread the one worker of a pool that ends with the job.
fn run_here(job: impl FnOnce() + Send + 'static) -> Result<(), ThreadPoolBuildError> {
    let mut worker = None;
    let keep = |thread| {
        worker = Some(thread);
        Ok(())
    };
    ThreadPoolBuilder::new().num_threads(1).spawn_handler(keep).build()?.spawn(job);
    worker.expect("the pool has one worker").run();
    Ok(())
}

fn shared_pool(threads: usize) -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
    let mut pools = locked(&POOLS);
    if let Some((_, pool)) = pools.iter().find(|entry| entry.0 == threads) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(builder(threads).build()?);
    if pools.len() == KEPT_POOLS {
        pools.remove(0);
    }
    pools.push((threads, pool.clone()));
    Ok(pool)
}

/// In a new child, lets go of the parent's pools. Dropping them would take locks that their threads held.
pub fn abandon_pools() {
    std::mem::forget(std::mem::take(&mut *locked(&POOLS)));
    HAS_MEMBER.store(false, Ordering::Relaxed);
    if MEMBERSHIP.get() != Membership::Free {
        MEMBERSHIP.set(Membership::Orphan);
    }
}
