//! How the process meets the system's limits: with a message, and with no core file.

use std::alloc::{GlobalAlloc, Layout, System};

use crate::report;

/// Call it first, since threads inherit what it sets.
pub fn prepare() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource, setrlimit};
        use nix::sys::signal::{SigSet, Signal};

        // Lowering a limit and blocking a signal cannot fail.
        // A core file would hold keys and plaintext.
        let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
        // Past the limit on a file's size, a write then gives an error.
        let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}

/// The system's allocator. Stable Rust has no other hook for a failed allocation, and aborts.
struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { report::out_of_memory() } else { block }
}

#[allow(unsafe_code, reason = "an allocator's interface is unsafe")]
// SAFETY: each call goes to `System` unchanged, and `granted` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps this same contract.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps this same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the block came from `System`, and the caller keeps the rest of the contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}
