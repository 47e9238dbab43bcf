//! What the terminal on standard output can show.

use std::env;
use std::io::{self, IsTerminal};

use console::Term;

use super::graphics::Graphics;

/// Whether a picture of one pixel would be taken. A terminal without kitty's graphics says nothing.
const KITTY_QUESTION: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
const KITTY_YES: &str = "\x1b_Gi=31;OK";
/// Every terminal answers this with a list of its attributes, such as `ESC [ ? 62 ; 4 c`.
const ATTRIBUTES_QUESTION: &str = "\x1b[c";
const SIXEL_ATTRIBUTE: &str = "4";
/// The pixels of a cell, where the terminal does not tell.
const USUAL_CELL: [u32; 2] = [8, 16];

fn variable_is(name: &str, values: &[&str]) -> bool {
    env::var(name).is_ok_and(|value| values.contains(&value.as_str()))
}

pub fn graphics() -> Graphics {
    let half_blocks =
        Graphics::HalfBlocks { has_true_color: variable_is("COLORTERM", &["truecolor", "24bit"]) };
    // On Windows, asking about colours also makes the console obey escape sequences.
    Term::stdout().features().colors_supported();
    if !io::stdout().is_terminal() {
        return half_blocks;
    }

    // tmux and screen pass on neither kitty's pictures nor iTerm2's, and would take the question for a title.
    let is_direct = env::var_os("TMUX").is_none() && env::var_os("STY").is_none();
    let first_question = if is_direct { KITTY_QUESTION } else { "" };
    let answer = ask(&[first_question, ATTRIBUTES_QUESTION].concat()).unwrap_or_default();
    // ssh passes on the variables that begin with `LC_`.
    let is_iterm2 = variable_is("LC_TERMINAL", &["iTerm2"])
        || variable_is("TERM_PROGRAM", &["iTerm.app", "WezTerm", "mintty"]);

    if answer.contains(KITTY_YES) {
        Graphics::Kitty
    } else if is_iterm2 && is_direct {
        Graphics::Iterm2
    } else if attributes(&answer).is_some_and(|list| list.split(';').skip(1).any(|a| a == SIXEL_ATTRIBUTE)) {
        Graphics::Sixel
    } else {
        half_blocks
    }
}

/// The list in an answer, once all of it has come. Its first number is the terminal's class.
fn attributes(answer: &str) -> Option<&str> {
    Some(answer.split_once("\x1b[?")?.1.split_once('c')?.0)
}

/// The columns and rows.
pub fn cells() -> [u32; 2] {
    let (rows, columns) = Term::stdout().size();
    [columns.into(), rows.into()]
}

/// The width and height of a cell in pixels.
pub fn cell_size() -> [u32; 2] {
    #[cfg(unix)]
    if let Ok(window) = rustix::termios::tcgetwinsize(io::stdout())
        && let Some(width @ 1..) = window.ws_xpixel.checked_div(window.ws_col)
        && let Some(height @ 1..) = window.ws_ypixel.checked_div(window.ws_row)
    {
        return [width.into(), height.into()];
    }
    USUAL_CELL
}

/// Whether the terminal's answers would reach this process.
#[cfg(unix)]
fn can_listen(terminal: &io::Stdout) -> bool {
    use rustix::fs::{OFlags, fcntl_getfl};
    use rustix::process::getpgrp;
    use rustix::termios::tcgetpgrp;

    // After `> /dev/tty` the answers would be left for the shell.
    let is_readable = fcntl_getfl(terminal).is_ok_and(|flags| flags.contains(OFlags::RDWR));
    // The system stops a job in the background as soon as it sets the terminal's mode.
    let is_in_background = tcgetpgrp(terminal).is_ok_and(|foreground| foreground != getpgrp());
    is_readable && !is_in_background
}

/// Reads up to the attributes, which are asked for last, so that no other answer is still to come.
#[cfg(unix)]
fn ask(questions: &str) -> io::Result<String> {
    use rustix::termios::{OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

    use crate::messages::print;

    // Standard input may be the model, and a terminal is read through its output just as well.
    let terminal = io::stdout();
    if !can_listen(&terminal) {
        return Err(io::ErrorKind::Unsupported.into());
    }

    let usual = tcgetattr(&terminal)?;
    let mut raw = usual.clone();
    raw.make_raw();
    // A read gives up after two seconds of silence.
    raw.special_codes[SpecialCodeIndex::VMIN] = 0;
    raw.special_codes[SpecialCodeIndex::VTIME] = 20;
    tcsetattr(&terminal, OptionalActions::Now, &raw)?;

    // A terminal that does not know a question may print it, so the line is wiped.
    let asked = print(format_args!("{questions}\r\x1b[K"));
    let mut answer = String::new();
    let mut byte = [0];
    while attributes(&answer).is_none() && rustix::io::read(&terminal, &mut byte) == Ok(1) {
        answer.push(byte[0].into());
    }

    tcsetattr(&terminal, OptionalActions::Now, &usual)?;
    asked.map(|()| answer)
}

#[cfg(not(unix))]
fn ask(_questions: &str) -> io::Result<String> {
    Err(io::ErrorKind::Unsupported.into())
}
