//! What the user is told. Nothing here panics when a pipe is closed.

use std::fmt::Display;
use std::io::{self, Write};

use clap::error::ContextValue;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rastrum::io::printable;
use rastrum::job::printable_json;

/// Why a command stops.
pub type Failure = Box<dyn std::error::Error>;

/// Writes a result to standard output. A reader that has seen enough is no failure.
pub fn print(text: impl Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes one line of JSON. What JSON allows in a string but a terminal may obey is escaped too.
pub fn print_json(value: &serde_json::Value) -> io::Result<()> {
    print(printable_json(&value.to_string()) + "\n")
}

/// Writes one line to standard error, with any control characters escaped.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all((printable(text) + "\n").as_bytes());
}

pub fn error(text: impl Display) {
    note(format_args!("error: {text}"));
}

pub fn warnings(subject: impl Display, warnings: &[String]) {
    for warning in warnings {
        note(format_args!("warning: {subject}: {warning}"));
    }
}

/// Clap's complaint, with the arguments that it quotes as short and plain text.
pub fn tidied(mut complaint: clap::Error) -> clap::Error {
    let tidy = |value: &ContextValue| match value {
        ContextValue::String(text) => ContextValue::String(printable(text)),
        ContextValue::StyledStrs(tips) => {
            ContextValue::StyledStrs(tips.iter().map(|tip| printable(tip).into()).collect())
        }
        other => other.clone(),
    };
    let context: Vec<_> = complaint.context().map(|(kind, value)| (kind, tidy(value))).collect();
    for (kind, value) in context {
        complaint.insert(kind, value);
    }
    complaint
}

/// A bar that shows only on a terminal, and only if there is more than one step.
pub fn progress(steps: usize, unit: &'static str) -> ProgressBar {
    if steps < 2 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    let bar = ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"));
    bar.with_message(unit).with_finish(ProgressFinish::AndClear)
}
