//! Words and numbers in the line-based formats.

use std::borrow::Cow;
use std::fmt::Display;

use memchr::memchr2;

use crate::Cause;
use crate::context::Context;
use crate::parallel::in_parallel;

/// About how many bytes one thread parses at a time.
const CHUNK: usize = 1 << 17;

/// A file as UTF-8. A byte-order mark may say that it is UTF-16.
pub(crate) fn decode<'a>(bytes: &'a [u8], context: &Context) -> Result<Cow<'a, str>, Cause> {
    // All but UTF-8 is copied, and may treble. Only a file that could pass the limit so is checked first.
    let longest_copy = 3 * bytes.len();
    if (bytes.len() + longest_copy) as u64 > context.options.limits.memory && str::from_utf8(bytes).is_err() {
        context.charge::<u8>(longest_copy)?;
    }
    let text = to_utf8(bytes);
    if let Cow::Owned(copy) = &text {
        context.charge::<u8>(copy.len())?;
    }
    Ok(text)
}

/// As [`decode`], for a few bytes.
pub(crate) fn to_utf8(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether a name had bytes that are not UTF-8, which decoding has replaced.
pub(crate) fn is_garbled(name: &str) -> bool {
    name.contains(char::REPLACEMENT_CHARACTER)
}

/// Warns if the name of `what` is garbled, since different names then look alike.
pub(crate) fn check_name(what: &str, name: &str, context: &Context) {
    if is_garbled(name) {
        context.warn(format_args!(
            "the name of {what} is not UTF-8, and may be taken for another; save the file as UTF-8"
        ));
    }
}

/// The start of a word from a file, in quotes.
pub(crate) fn quoted(word: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if word.len() > SHOWN { "…" } else { "" };
    format!("\"{}{more}\"", String::from_utf8_lossy(&word[..word.len().min(SHOWN)]))
}

/// What is wrong, and at which byte. Only the fault that is reported has its line counted.
pub(crate) struct Fault(Box<(usize, Cause)>);

impl Fault {
    pub fn new(offset: usize, cause: Cause) -> Self {
        Self(Box::new((offset, cause)))
    }

    /// One that belongs to no line.
    pub fn of_file(cause: Cause) -> Self {
        Self::new(0, cause)
    }

    /// The cause, with its line in `text`, unless the fault is at byte 0: that stands for the whole file.
    pub fn located(self, text: &[u8]) -> Cause {
        let (offset, cause) = *self.0;
        if offset == 0 {
            return cause;
        }
        let ends_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
        let line = memchr::memchr2_iter(b'\n', b'\r', &text[..offset]).filter(ends_line).count() + 1;
        cause.within(format_args!("line {line}"))
    }

    pub fn into_cause(self) -> Cause {
        self.0.1
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::of_file(cause)
    }
}

/// A position in a text whose lines end in LF, CR or both. `#` starts a comment.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    /// From the start of the file to the end of what may be read.
    text: &'a [u8],
    at: usize,
}

#[inline]
fn is_blank(byte: u8) -> bool {
    // Besides spaces and tabs, this takes in the NULs and Ctrl-Zs that some files are padded with.
    byte <= b' ' && !is_line_end(byte)
}

#[inline]
fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Everything that is left.
    #[inline]
    pub fn remaining(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    #[cold]
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault::new(self.at, Cause::invalid(message))
    }

    /// Moves to the next word, past empty lines and comments. False at the end of the text.
    #[inline]
    pub fn start_line(&mut self) -> bool {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'#' => self.end_line(),
                ..=b' ' => self.at += 1,
                _ => return true,
            }
        }
        false
    }

    /// Moves to the end of the line.
    #[inline]
    pub fn end_line(&mut self) {
        let rest = self.remaining();
        if !rest.first().is_some_and(|&byte| is_line_end(byte)) {
            self.at += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        }
    }

    /// Moves to the next word, if the line has one. A backslash at its end continues the line.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        loop {
            match self.text.get(self.at) {
                Some(&byte) if is_blank(byte) => self.at += 1,
                Some(b'\\') if self.continue_line() => {}
                Some(&byte) => return byte > b' ' && byte != b'#',
                None => return false,
            }
        }
    }

    #[cold]
    fn continue_line(&mut self) -> bool {
        let blanks = self.remaining()[1..].iter().take_while(|&&byte| is_blank(byte)).count();
        let line_end = match self.remaining()[1 + blanks..] {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        self.at += 1 + blanks + line_end;
        true
    }

    /// Whether the next `length` bytes are all that is left of a word.
    #[inline]
    pub fn ends_after(&self, length: usize) -> bool {
        match self.text[self.at + length..] {
            // As in Microsoft's "1.#QNAN".
            [b'#', b'I' | b'Q', ..] => false,
            [byte, ..] => byte <= b' ' || byte == b'\\' || byte == b'#',
            [] => true,
        }
    }

    /// The next word of the line; empty if there is none.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        if !self.has_word() {
            return &[];
        }
        let rest = self.remaining();
        let length = rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The rest of the line, without the blanks around it. Names may hold spaces and `#`.
    pub fn rest_of_line(&mut self) -> Cow<'a, str> {
        let start = self.at;
        self.end_line();
        let line = &self.text[start..self.at];
        let first = line.iter().position(|&byte| byte > b' ').unwrap_or(0);
        let end = line.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        String::from_utf8_lossy(&line[first..end])
    }

    /// The whole number that the text goes on with, if it has at most 18 digits, and its length.
    #[inline]
    pub fn leading_integer(&self) -> Option<(i64, usize)> {
        let rest = self.remaining();
        let sign = usize::from(matches!(rest.first(), Some(b'-' | b'+')));
        let mut value = 0_i64;
        let mut length = sign;
        while let Some(digit @ 0..=9) = rest.get(length).map(|byte| byte.wrapping_sub(b'0')) {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            length += 1;
        }
        (1..=18).contains(&(length - sign)).then(|| (if rest[0] == b'-' { -value } else { value }, length))
    }

    /// The next word as a number.
    #[inline]
    pub fn number(&mut self) -> Result<f64, Fault> {
        if !self.has_word() {
            return Err(self.fault("a number is missing"));
        }
        match fast_float2::parse_partial(self.remaining()) {
            Ok((number, length)) if self.ends_after(length) => {
                self.at += length;
                Ok(number)
            }
            _ => self.unusual_number(),
        }
    }

    /// Exporters print with the C library, which may use a decimal comma or its own words for NaN.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64, Fault> {
        let word = self.word();
        let spelled = String::from_utf8_lossy(word).replacen(',', ".", 1);
        let is_nan =
            ["1.#I", "1.#Q", "nan("].iter().any(|nan| spelled.trim_start_matches('-').starts_with(nan));
        let number = spelled.parse().ok().or(is_nan.then_some(f64::NAN));
        number.ok_or_else(|| self.fault(format_args!("{} is not a number", quoted(word))))
    }

    /// The next `N` words as numbers.
    #[inline]
    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Fault> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }
}

/// Cuts a text into pieces for threads, each of which starts with a line that `may_start` accepts.
pub(crate) fn chunks(text: &[u8], may_start: impl Fn(Words) -> bool) -> Vec<Words<'_>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let mut next = Words::new(text, text.len().min(start + CHUNK));
        loop {
            next.end_line();
            let is_continued = text[..next.at].trim_ascii_end().ends_with(b"\\");
            if !next.start_line() || (!is_continued && may_start(next)) {
                break;
            }
        }
        chunks.push(Words::new(&text[..next.at], start));
        start = next.at;
    }
    chunks
}

/// Runs `parse` on all threads. The results are in order, and the fault is the first in the file.
pub(crate) fn parse_all<I: Sync, T: Send>(
    pieces: &[I],
    context: &Context,
    parse: impl Fn(&I) -> Result<T, Fault> + Sync + Send,
) -> Result<Vec<T>, Fault> {
    in_parallel(pieces, |_, piece| {
        context.check_interrupt()?;
        parse(piece)
    })
}
