//! Text from a file, made fit for a terminal or a log.

use std::fmt::Display;

/// The most characters in a message.
const LONGEST: usize = 1000;
/// How many characters of a longer one are kept from its start, which names the file…
const HEAD: usize = 600;
/// …and from its end, which gives the cause.
const TAIL: usize = 350;

/// Whether a character steers the terminal, breaks the line or reorders text.
fn is_control(character: char) -> bool {
    let bidirectional = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    character.is_control() || bidirectional || matches!(character, '\u{2028}' | '\u{2029}')
}

fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        if is_control(character) {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

/// The bytes of as many of the characters as fill `room` once they are escaped.
fn fitting(characters: impl Iterator<Item = char>, room: usize) -> usize {
    let mut used = 0;
    let fits = |&character: &char| {
        used += if is_control(character) { character.escape_default().len() } else { 1 };
        used <= room
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

/// Text from a file as one plain line of at most 1000 characters. Control characters, and those that
/// reorder text, are escaped. Longer text loses its middle.
pub fn printable(text: impl Display) -> String {
    let text = text.to_string();
    if fitting(text.chars(), LONGEST) == text.len() {
        return escaped(&text);
    }

    let head = &text[..fitting(text.chars(), HEAD)];
    let tail = &text[text.len() - fitting(text.chars().rev(), TAIL)..];
    format!("{} [...] {}", escaped(head), escaped(tail))
}
