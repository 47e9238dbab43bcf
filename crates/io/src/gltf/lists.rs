//! Going through a document's lists, with errors that say which item is wrong.

use crate::Cause;

/// The item at an index that the file gives.
pub fn item<'a, T>(kind: &'static str, items: &'a [T], index: usize) -> Result<&'a T, Cause> {
    let missing = || rastrum_scene::ModelError::Missing { kind, index, count: items.len() }.into();
    items.get(index).ok_or_else(missing)
}

/// Converts each item. An error says which one it is about.
pub fn each<'a, T, U>(
    kind: &str,
    items: &'a [T],
    mut convert: impl FnMut(usize, &'a T) -> Result<U, Cause>,
) -> Result<Vec<U>, Cause> {
    let mut converted = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        converted.push(convert(index, item).map_err(|cause| cause.within(format_args!("{kind} {index}")))?);
    }
    Ok(converted)
}
