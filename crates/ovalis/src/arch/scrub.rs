//! Wipes the stack that a secret operation used: its temporaries and spilled registers.

/// More than the deepest curve operation takes in an optimised build.
const DEPTH: usize = 16 * 1024;

/// Runs `operation`, then overwrites the stack below the caller's frame.
///
/// A bare-metal stack may be smaller than any fixed depth, so there it only runs `operation`.
#[inline(always)]
pub fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_to::<DEPTH, T>(operation)
}

/// The same for an operation that takes up to `BYTES` of stack.
#[inline(always)]
pub fn scrubbed_to<const BYTES: usize, T>(operation: impl FnOnce() -> T) -> T {
    core::cfg_select! {
        target_os = "none" => { operation() }
        _ => {
            let result = in_own_frame(operation);
            wipe::<BYTES>();
            result
        }
    }
}

#[cfg(not(target_os = "none"))]
#[inline(never)]
fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

#[cfg(not(target_os = "none"))]
#[inline(never)]
fn wipe<const BYTES: usize>() {
    let zeros = [0u8; BYTES];
    zeroize::optimization_barrier(&zeros);
}
