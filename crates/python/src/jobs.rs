//! Running a job without the GIL, so that Ctrl-C stops it and a panic is an ordinary exception.
//!
//! Python handles signals only on its main thread, and only while that holds the GIL. So the main thread
//! hands a long job to other threads, and looks for signals while it waits. Handing over costs more than
//! all else in a call, so it does a short job itself.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rastrum::Interrupt;
use rastrum::job::Error;

use crate::fork::NoFork;
use crate::{error, threads, watchdog};

/// How long a signal waits at most for a thread that has handed its job over.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// A job that goes through this many bytes of arrays ends well within a second.
const SHORT_BYTES: usize = 1 << 20;

thread_local! {
    static IS_MAIN: Cell<Option<bool>> = const { Cell::new(None) };
}

/// How long a job may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    /// So little that a signal can wait for its end.
    Short,
    /// Any time.
    Long,
}

impl Length {
    /// That of a job whose time is in proportion to the size of its arrays.
    pub fn of_bytes(bytes: usize) -> Self {
        if bytes <= SHORT_BYTES { Self::Short } else { Self::Long }
    }
}

/// Runs a job on so many threads. 0 stands for one on each core.
///
/// If a signal's handler raises an exception, that is the result at once. The job is left to end by
/// itself, which its flag asks it to.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    length: Length,
    job: impl FnOnce(&Interrupt) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let must_stay_free = length == Length::Long && is_main_thread(py)?;
    let start = if must_stay_free { threads::start_elsewhere } else { threads::start };
    let interrupt = Interrupt::default();
    let watched = interrupt.clone();
    let (sender, mut receiver) = mpsc::sync_channel(1);

    py.detach(|| {
        let while_starting = NoFork::begin();
        let no_fork = while_starting.clone();
        let answer = move || {
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| job(&watched))));
            drop(no_fork);
        };
        start(threads, Box::new(answer))
    })
    .map_err(cannot_start)?;

    let outcome = wait(py, &mut receiver).inspect_err(|_| interrupt.raise())?;
    result_of(py, outcome)
}

/// Runs a long job that uses the caller's memory. After a signal it waits until the job has stopped, so
/// the job must heed its flag promptly.
pub fn run_borrowing<T: Send>(
    py: Python,
    threads: usize,
    job: impl FnOnce(&Interrupt) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let interrupt = Interrupt::default();
    let (sender, mut receiver) = mpsc::sync_channel(1);
    let answer = || {
        let _no_fork = NoFork::begin();
        let outcome = threads::install(threads, || catch_unwind(AssertUnwindSafe(|| job(&interrupt))));
        _ = sender.send(outcome);
    };

    let outcome = py.detach(|| {
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, answer).map_err(cannot_start)?;
            let receiver = &mut receiver;
            Python::attach(|py| wait(py, receiver)).inspect_err(|_| interrupt.raise())
        })
    })?;
    result_of(py, outcome.map_err(cannot_start)?)
}

fn cannot_start(cause: impl Display) -> PyErr {
    PyOSError::new_err(format!("cannot start threads: {cause}"))
}

fn result_of<T>(py: Python, outcome: thread::Result<Result<T, Error>>) -> PyResult<T> {
    outcome.map_err(error::of_panic)?.map_err(|cause| error::exception(py, cause))
}

/// Runs a job that looks short, although nothing bounds its time. If the main thread turns out to be busy
/// with it for long, the job is interrupted, and starts again as a long one.
pub fn run_likely_short<T: Send + 'static>(
    py: Python,
    threads: usize,
    job: impl Fn(&Interrupt) -> Result<T, Error> + Clone + Send + 'static,
) -> PyResult<T> {
    if !is_main_thread(py)? {
        return run(py, threads, Length::Short, job);
    }
    let attempt = job.clone();
    if let Some(value) = run(py, threads, Length::Short, move |flag| watchdog::attempt(flag, attempt))? {
        return Ok(value);
    }
    py.check_signals()?;
    run(py, threads, Length::Long, move |flag| watchdog::timed(|| job(flag)))
}

/// The job's answer, or else what a signal's handler raises meanwhile.
fn wait<T: Send>(py: Python, receiver: &mut Receiver<T>) -> PyResult<T> {
    if let Ok(answer) = receiver.try_recv() {
        return Ok(answer);
    }
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => unreachable!("every job answers"),
        }
    }
}

fn is_main_thread(py: Python) -> PyResult<bool> {
    if let Some(known) = IS_MAIN.get() {
        return Ok(known);
    }
    let threading = py.import("threading")?;
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    let is_main = main.eq(threading.call_method0("get_ident")?)?;
    IS_MAIN.set(Some(is_main));
    Ok(is_main)
}

/// In a new child, the thread that forked is the main one.
pub fn become_main_thread() {
    IS_MAIN.set(Some(true));
}
