//! Getting the main thread out of a job that looked short and is not.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use rastrum::Interrupt;
use rastrum::job::Error;

use crate::fork::NoFork;
use crate::locked;

/// A job that takes longer is not short.
const PATIENCE: Duration = Duration::from_millis(300);
/// How often the watchdog looks. It wakes by itself, so that a job need not pay for waking it.
const TICK: Duration = Duration::from_millis(100);
/// After so long without a job, its thread ends.
const IDLE: Duration = Duration::from_secs(2);
/// For so long after a slow job none is attempted, since the next is likely to be slow too.
const CAUTION: Duration = Duration::from_secs(10);

struct Watch {
    /// The flag of the job that is being attempted.
    job: Option<Interrupt>,
    /// When the latest attempt began, while the watchdog's thread lives.
    began: Option<Instant>,
    /// When the latest slow job ended.
    slow: Option<Instant>,
}

static WATCH: Mutex<Watch> = Mutex::new(Watch { job: None, began: None, slow: None });

/// Runs a job if it ends soon. `None` means that it did not, or that it was not worth trying.
pub fn attempt<T>(
    flag: &Interrupt,
    job: impl FnOnce(&Interrupt) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    if !begin(flag) {
        return Ok(None);
    }
    let result = timed(|| job(flag));
    locked(&WATCH).job = None;
    match result {
        Err(Error::Render(rastrum::Error::Interrupted)) => Ok(None),
        other => other.map(Some),
    }
}

/// Runs a job, and notes if it was slow.
pub fn timed<T>(job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    if start.elapsed() > PATIENCE {
        locked(&WATCH).slow = Some(Instant::now());
    }
    result
}

/// Whether the flag is now being watched.
fn begin(flag: &Interrupt) -> bool {
    let mut watch = locked(&WATCH);
    if watch.slow.is_some_and(|ended| ended.elapsed() < CAUTION) {
        return false;
    }
    if watch.began.is_none() && thread::Builder::new().name("rastrum-watch".into()).spawn(patrol).is_err() {
        return false;
    }
    watch.began = Some(Instant::now());
    watch.job = Some(flag.clone());
    true
}

fn patrol() {
    loop {
        thread::sleep(TICK);
        let _no_fork = NoFork::begin();
        let mut watch = locked(&WATCH);
        let age = watch.began.map_or(Duration::ZERO, |began| began.elapsed());
        if age > PATIENCE {
            watch.job.take().inspect(|flag| flag.raise());
        }
        if age > IDLE {
            watch.began = None;
            return;
        }
    }
}

/// A new child has no watchdog yet.
pub fn forget_thread() {
    locked(&WATCH).began = None;
}
