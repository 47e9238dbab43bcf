//! Work on all threads whose outcome does not depend on their order.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// Converts items, each with its index. It gives the first one's error, and starts on none past a failure.
pub(crate) fn in_parallel<'a, T: Sync, U: Send, E: Send>(
    items: &'a [T],
    convert: impl Fn(usize, &'a T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let note = |_: &E| _ = failed.fetch_min(index, Ordering::Relaxed);
        (index < failed.load(Ordering::Relaxed)).then(|| convert(index, item).inspect_err(note))
    };
    let results: Vec<_> = items.par_iter().enumerate().map(attempt).collect();
    results.into_iter().flatten().collect()
}
