//! The `rastrum` command. The work is the library's: here are the arguments, progress and messages.

mod arguments;
mod batch;
mod compare;
mod flags;
mod messages;
mod render;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use rastrum::io::OptionName;
use rastrum::job::Error;
use rayon::ThreadPoolBuilder;

use crate::arguments::{Arguments, Command};
use crate::messages::{Failure, print, warnings};

const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    keep_freed_memory();
    OptionName::spell_with(flags::spelling);
    let Arguments { command, threads } =
        Arguments::try_parse().unwrap_or_else(|complaint| messages::tidied(complaint).exit());
    let is_comparison = matches!(command, Command::Compare(_));
    match run(command, threads) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => FAILED.into(),
        Err(failure) => {
            messages::error(&failure);
            let is_usage = matches!(failure.downcast_ref(), Some(Error::Usage(_)));
            // For `compare`, 1 would say that the pictures differ.
            if is_usage || is_comparison { WRONG_USAGE } else { FAILED }.into()
        }
    }
}

/// A fresh page costs more than most of what is written into it. glibc hands large blocks back to the
/// system at once, but after freeing one it keeps all up to that size for reuse (see `mallopt(3)`).
fn keep_freed_memory() {
    // Just under 32 MiB, the most that glibc raises its threshold to.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

/// Returns whether all went well, unless there is a failure still to be told.
fn run(command: Command, threads: Option<u16>) -> Result<bool, Failure> {
    // This thread is one of the pool's, so no work is handed over and waited for.
    ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;
    // A failure to open it is left to the plan, which checks the usage first.
    if let Some(Ok(device)) = command.device().map(|kind| kind.open()) {
        warnings("--device", device.warning().as_slice());
    }
    match command {
        Command::Demo(job) => render::demo(&job)?,
        Command::Gallery { dir } => render::gallery(&dir)?,
        Command::Render { model, job } => render::model(&model, &job)?,
        Command::View(request) => return view::run(&request, threads.map_or(0, usize::from)),
        Command::Info { model, json, options } => render::info(&model, &options.0, json)?,
        Command::Bench { model, json, job } => render::bench(&model, &job, json)?,
        Command::Batch { inputs, out_dir, job } => return batch::run(&inputs, &out_dir, &job),
        Command::Compare(request) => return compare::run(&request),
        Command::Environment { inputs, output, conversion } => conversion.0.run(&inputs, &output)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "rastrum", &mut script);
            print(String::from_utf8_lossy(&script))?;
        }
    }
    Ok(true)
}
