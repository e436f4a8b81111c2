//! What surrounds a secret operation: fixed timing during it, and a wiped stack after it.

use super::{FixedTiming, frame};
use crate::tuning::SMALL_STACK;

/// The bytes of stack to wipe: more than the deepest curve operation takes in an optimised build.
// `examples/wiping.rs` checks that on every curve.
const DEPTH: usize = 32 * 1024;

/// Runs `operation`, then overwrites the stack that it used.
///
/// Every secret operation of the library does this for its own frames. But moving a key or a shared
/// secret may leave a copy in the frame of the function that moves it. To wipe those copies too,
/// put that code in the closure. On bare metal this wipes the closure's frame and about a kilobyte
/// below, and on a host 32 KiB.
#[inline(always)]
pub fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_to::<DEPTH, T>(operation)
}

/// [`scrubbed`] for an operation that takes up to `BYTES` of a host's stack. A bare-metal stack may
/// be smaller than any fixed depth, so there `BYTES` is ignored.
// Within the library, look up a curve's constants inside the closure: `frame::wiped_on` says why.
#[inline(always)]
pub fn scrubbed_to<const BYTES: usize, T>(operation: impl FnOnce() -> T) -> T {
    let _timing = FixedTiming::begin();
    if SMALL_STACK {
        return frame::wiped(frame::SCHEME, operation);
    }
    let _wipe = Wipe::<BYTES>;
    in_own_frame(operation)
}

#[inline(never)]
fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

/// A guard that wipes the stack when dropped. That lets the result go straight to the caller, with
/// no copy left on the way.
struct Wipe<const BYTES: usize>;

impl<const BYTES: usize> Drop for Wipe<BYTES> {
    #[inline(always)]
    fn drop(&mut self) {
        wipe::<BYTES>();
    }
}

#[inline(never)]
fn wipe<const BYTES: usize>() {
    let zeros = [0u8; BYTES];
    zeroize::optimization_barrier(&zeros);
}
