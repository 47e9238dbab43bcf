//! Options in messages, spelled as the program's users write them.

use std::fmt;
use std::sync::OnceLock;

static SPELLING: OnceLock<fn(&str) -> String> = OnceLock::new();

/// An option that a message names, given as the name of its field.
///
/// It shows as that name, unless the program has [a spelling of its own](Self::spell_with). Only the name
/// is spelled, so the text around it stays as it is.
///
/// ```
/// use rastrum_io::OptionName;
///
/// let message = || format!("max_memory.glb needs more {}", OptionName("max_memory"));
/// assert_eq!(message(), "max_memory.glb needs more max_memory");
/// OptionName::spell_with(str::to_uppercase);
/// assert_eq!(message(), "max_memory.glb needs more MAX_MEMORY");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OptionName<'a>(pub &'a str);

impl OptionName<'_> {
    /// Chooses the spelling for the whole process, which has one front end. Only the first call counts.
    pub fn spell_with(spelling: fn(&str) -> String) {
        SPELLING.get_or_init(|| spelling);
    }
}

impl fmt::Display for OptionName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match SPELLING.get() {
            Some(spelling) => out.write_str(&spelling(self.0)),
            None => out.write_str(self.0),
        }
    }
}
