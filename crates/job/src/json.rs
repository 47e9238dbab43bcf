//! JSON that is safe to show.

use rastrum_io::printable;

/// The same JSON, with `\uXXXX` for what JSON allows in a string but a terminal may obey: C1 controls,
/// and those that reorder text.
///
/// ```
/// assert_eq!(rastrum_job::printable_json("[\"é\u{9b}\u{202e}\"]"), r#"["é\u009b\u202e"]"#);
/// ```
pub fn printable_json(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    for character in json.chars() {
        // JSON escapes the controls below the space itself, and between values they are white space.
        if character <= '~' || printable(character).chars().eq([character]) {
            plain.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                plain += &format!("\\u{unit:04x}");
            }
        }
    }
    plain
}
