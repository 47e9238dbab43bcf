//! Noticing lane code that has been compiled apart from its instruction set.
//!
//! A function or a closure that is not inlined into the [`dispatch!`](crate::dispatch) may not use that
//! instruction set itself, and so makes a call for every operation.

use std::cell::Cell;

use super::Simd;

thread_local! {
    static HAS_RUN_APART: Cell<bool> = const { Cell::new(false) };
}

/// Runs some lane code, and returns whether any of it was not inlined, which made it several times slower.
pub fn runs_apart(body: impl FnOnce()) -> bool {
    HAS_RUN_APART.set(false);
    body();
    HAS_RUN_APART.get()
}

/// A function of the instruction set can be inlined only into another, and only then do both have one
/// stack pointer. The compiler sees that, so in code that is inlined this costs nothing.
#[inline(always)]
pub(crate) fn check_inlining<S: Simd>() {
    #[cold]
    fn note() {
        HAS_RUN_APART.set(true);
    }
    if !S::IS_TRACED && stack_pointer() != S::vectorize(stack_pointer) {
        note();
    }
}

/// Other architectures have one instruction set, which all code may use.
#[inline(always)]
#[allow(unsafe_code, unused_mut, unused_assignments)]
fn stack_pointer() -> usize {
    let mut pointer = 0;
    // SAFETY: it copies one register into another.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(pure, nomem, nostack, preserves_flags));
    }
    pointer
}
