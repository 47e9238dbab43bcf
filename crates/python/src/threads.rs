//! The threads that jobs run on.
//!
//! The library works on rayon's current pool, and the global one cannot be replaced after a fork. So
//! every call that may reach rayon starts here.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::locked;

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

/// Work that does not panic.
type Job = Box<dyn FnOnce() + Send>;

/// Starts a job on so many threads, where 0 stands for one on each core. Waking another thread and being
/// woken by it costs more than all else in a call, so the calling thread does the work where it can.
pub fn start(threads: usize, job: Job) -> Result<(), ThreadPoolBuildError> {
    let is_free = MEMBERSHIP.get() == Membership::Free;
    // Only one thread joins, or else a server with a thread for each request would start a pool for each.
    if is_free && threads != 1 && !HAS_MEMBER.swap(true, Ordering::Relaxed) {
        // Should the pool fail to start, this thread has joined it all the same.
        MEMBERSHIP.set(Membership::Orphan);
        std::mem::forget(builder(threads).use_current_thread().build()?);
        MEMBERSHIP.set(Membership::Member(threads));
    }
    if MEMBERSHIP.get() == Membership::Member(threads) {
        job();
        return Ok(());
    }
    if is_free && threads == 1 { run_here(job) } else { start_elsewhere(threads, job) }
}

/// Starts a job in which the calling thread takes no part.
pub fn start_elsewhere(threads: usize, job: Job) -> Result<(), ThreadPoolBuildError> {
    shared_pool(threads)?.spawn(job);
    Ok(())
}

/// Runs a job on other threads, and waits for it. A job on one thread waits for no other job.
pub fn install<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> Result<T, ThreadPoolBuildError> {
    let pool = if threads == 1 { builder(1).build()?.into() } else { shared_pool(threads)? };
    Ok(pool.install(job))
}

fn builder(threads: usize) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("rastrum-{index}"))
}

/// Makes this thread the one worker of a pool that ends with the job.
fn run_here(job: Job) -> Result<(), ThreadPoolBuildError> {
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
