//! Another Rust library for a program that links Ovalis. It brings its own run time.

#![cfg_attr(target_os = "none", no_std)]

#[unsafe(no_mangle)]
unsafe extern "C" fn neighbour_sum(bytes: *const u8, len: usize) -> u32 {
    // SAFETY: the caller gives `len` bytes.
    let bytes = unsafe { core::slice::from_raw_parts(bytes, len) };
    let sum = || {
        assert!(!bytes.is_empty());
        bytes.iter().map(|&byte| u32::from(byte)).sum()
    };
    core::cfg_select! {
        target_os = "none" => sum(),
        _ => {
            std::panic::set_hook(Box::new(|_| {}));
            std::panic::catch_unwind(sum).unwrap_or(u32::MAX)
        }
    }
}

#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
