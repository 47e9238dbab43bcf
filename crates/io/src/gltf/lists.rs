//! Going through a document's lists, with errors that say which item is wrong.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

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

/// Converts items in parallel. It gives the first one's error, and starts on none past a failure.
pub fn in_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    convert: impl Fn(usize, &'a T) -> Result<U, Cause> + Sync,
) -> Result<Vec<U>, Cause> {
    let failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let note = |_: &Cause| _ = failed.fetch_min(index, Ordering::Relaxed);
        (index < failed.load(Ordering::Relaxed)).then(|| convert(index, item).inspect_err(note))
    };
    let results: Vec<_> = items.par_iter().enumerate().map(attempt).collect();
    results.into_iter().flatten().collect()
}
