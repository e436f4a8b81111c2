//! What surrounds every call: no panic crosses into C, and no secret stays on the stack.

use crate::status::{Result, Status};

/// Runs the call, turns a panic into a status, and wipes the stack that the call used.
#[cfg(not(target_os = "none"))]
pub fn guard(call: impl FnOnce() -> Result) -> Status {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[inline(never)]
    fn in_own_frame(call: impl FnOnce() -> Result) -> Result {
        catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Status::Internal))
    }

    #[inline(never)]
    fn wipe_stack() {
        let zeros = [0u8; 16 * 1024];
        zeroize::optimization_barrier(&zeros);
    }

    let status = in_own_frame(call).err().unwrap_or(Status::Ok);
    crate::last_error::settle(status);
    wipe_stack();
    status
}

/// Runs a call that moves no secret itself. The library wipes its own frames.
#[cfg(target_os = "none")]
#[inline(always)]
pub fn guard(call: impl FnOnce() -> Result) -> Status {
    call().err().unwrap_or(Status::Ok)
}

/// Runs a call that moves a key, a point or a shared secret. On a host every call is wiped.
#[inline(always)]
pub fn guard_secrets(call: impl FnOnce() -> Result) -> Status {
    if cfg!(target_os = "none") { guard(|| ovalis::scrubbed(call)) } else { guard(call) }
}

/// The panic handler. No input should cause a panic; if a bug does, this traps to the firmware's
/// fault handler.
#[cfg(target_os = "none")]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    loop {
        // SAFETY: an undefined instruction only raises an exception.
        #[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
        unsafe {
            core::arch::asm!(core::cfg_select! { target_arch = "arm" => "udf #0", _ => "unimp" });
        }
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guard(|| panic!("planted")), Status::Internal);
}
