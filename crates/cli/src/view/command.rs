//! The command that draws a saved picture again.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use rastrum::io::printable;
use rastrum::job::{Flags, Options};
use rastrum::viewer::Saved;

use super::DEMO;
use crate::flags::spelling;

/// One line for a POSIX shell. `typed` are the options that the viewer was started with.
pub fn render_command(saved: &Saved, typed: &[(&str, OsString)]) -> String {
    let mut words = vec!["rastrum".to_owned()];
    match saved.source.path() {
        Some(path) => words.extend(["render".into(), quoted(&unlike_a_flag(path))]),
        None if saved.source.name() == DEMO => words.push(DEMO.into()),
        None => words.extend(["render".into(), "-".into()]),
    }

    let kept = typed.iter().filter(|(field, _)| !saved.changes.touches(field));
    words.extend(kept.map(|(field, value)| flag(field, value)));
    words.extend(saved.changes.values().map(|(field, value)| flag(field, value.as_ref())));
    words.push(flag(saved.destination, saved.path.as_ref()));
    words.join(" ")
}

fn flag(field: &str, value: &OsStr) -> String {
    let is_switch = Options::FLAGS.iter().any(|flag| flag.field == field && flag.placeholder.is_empty());
    let joint = if is_switch || starts_with_hyphen(value) { '=' } else { ' ' };
    format!("{}{joint}{}", spelling(field), quoted(value))
}

fn starts_with_hyphen(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn unlike_a_flag(path: &Path) -> OsString {
    if starts_with_hyphen(path.as_ref()) { Path::new(".").join(path).into() } else { path.into() }
}

/// A word that a shell reads as these bytes, and that a terminal only shows.
fn quoted(word: &OsStr) -> String {
    let plain = word.to_str().filter(|&text| printable(text) == text);
    match plain.and_then(|text| shlex::try_quote(text).ok()) {
        Some(quoted) => quoted.into(),
        // Rust's escapes for bytes are among those of the shell's `$'…'`.
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
