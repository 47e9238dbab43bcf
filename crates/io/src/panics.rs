//! Keeps a decoder's panic from becoming the program's.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Cause;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Runs another crate's decoder of a `format`, which must stay on this thread. A panic in it becomes
/// an error, and prints nothing. Every other panic still reaches the hook that the program had.
pub(crate) fn contained<T>(format: &str, decode: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    static QUIET_HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if !std::thread::panicking() {
        QUIET_HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_DECODING.get() {
                    report(panic);
                }
            }));
        });
    }

    let was_decoding = IS_DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    result
        .unwrap_or_else(|_| Err(Cause::invalid(format_args!("the {format} decoder failed on damaged data"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = contained::<()>("WebP", || panic!("out of range")).unwrap_err();
        assert_eq!(error.to_string(), "the WebP decoder failed on damaged data");
        assert!(!IS_DECODING.get());
    }
}
