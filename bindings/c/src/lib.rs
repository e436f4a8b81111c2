//! The C interface. Comments on public items go into `include/ovalis.h`, and use its names.
//!
//! Every exported function trusts its caller for *the contract* at the top of that header: a
//! pointer is null or valid for its length, and curves and tables outlive what is made on them.

#![cfg_attr(target_os = "none", no_std)]
// With some choices of curves a whole family of schemes is unreachable.
#![cfg_attr(chosen_curves, allow(unused))]

// A key is larger on a host, and the header knows a host only by the macros of these systems.
#[cfg(not(any(
    target_os = "none",
    target_os = "linux",
    target_os = "android",
    target_os = "freebsd",
    target_vendor = "apple",
    windows
)))]
compile_error!("ovalis.h would give keys the wrong size on this system; use a bare-metal target");

// Each module depends only on those above it.
#[cfg(all(target_os = "none", target_arch = "arm"))]
mod memory;
mod status;

#[cfg(not(target_os = "none"))]
mod last_error;

mod arguments;
mod flags;
mod guard;
mod modular;
mod random;

#[macro_use]
mod curve;

mod terms;

mod hash;
#[macro_use]
mod object;
mod signature;

mod point;
mod private_key;
mod public_key;
mod scalar;

mod drbg;
mod hasher;
mod kdf;

mod agreement;
mod encryption;
#[cfg(not(without_pairing))]
mod pairing;
mod rsa;
mod scheme;
mod signing;

mod batch;

#[cfg(not(target_os = "none"))]
mod files;

#[cfg(test)]
mod header;

/// The version of the library that is linked, as `OVALIS_VERSION` is of this header.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_version() -> *const core::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
