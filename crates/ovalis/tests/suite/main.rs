//! Tests that need no outside data. `OVALIS_KERNEL` chooses the kernel that they run on.

mod allocation;
mod binary;
mod coprocessor;
mod drbg;
mod ecies;
mod eddsa;
mod forms;
mod front;
mod hpke;
mod pairing;
mod rsa;
mod scalar;
mod weierstrass;

/// The hardened setting, with bytes that differ from one call to the next.
const HARDENING: ovalis::Hardening = ovalis::Hardening::new(|out| {
    static CALLS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    let seed = CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    out.copy_from_slice(&ovalis_testkit::SeededRng(seed).bytes(out.len()));
    Ok(())
});
