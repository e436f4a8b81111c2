//! What the stand-in for Cargo builds. It needs nothing of the system, and so links without an SDK.

#![no_std]

#[unsafe(no_mangle)]
extern "C" fn ovalis_answer() -> i32 {
    0
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
