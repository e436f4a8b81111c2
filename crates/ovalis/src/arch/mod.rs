//! Arithmetic on words and arrays of words, with one interface on every processor. All of the
//! crate's `unsafe` is here.
//!
//! `generic` does everything in plain Rust. A processor's module takes all of that, and replaces
//! the items for which it has assembly. The rest of `arch` sees the chosen module as `processor`.
//!
//! A *kernel* is an arithmetic routine tuned to a processor, usually generated assembly. A *fused*
//! routine is a kernel for a whole point formula.

#[cfg(aarch64_kernels)]
mod aarch64;
#[cfg(firmware_kernels)]
mod firmware;
#[allow(unused, reason = "a processor's module may replace any of it")]
mod generic;
#[cfg(any(x86_64_kernels, aarch64_kernels))]
mod kernels;
#[cfg(x86_64_kernels)]
mod x86_64;

core::cfg_select! {
    x86_64_kernels => { use x86_64 as processor; }
    aarch64_kernels => { use aarch64 as processor; }
    firmware_kernels => { use firmware as processor; }
    _ => { use generic as processor; }
}

// The functions of `long`, for public data only.
core::cfg_select! {
    vartime_kernels => { pub use processor::long::vartime as long_vartime; }
    _ => { pub use processor::long as long_vartime; }
}

pub mod binary;
mod carry;
pub mod cpu;
mod direct;
mod fixed_timing;
pub mod frame;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
pub mod lanes;
mod local;
pub mod portable;
mod prime;
mod product;
mod scrub;
mod solinas;
pub mod valgrind;
mod word;

pub use carry::{Carry, add_with_carry, sub_with_borrow};
pub use fixed_timing::FixedTiming;
pub use generic::long::product as uneven_product;
pub use local::Local;
pub use prime::{Prime, Routine, Tuned};
#[allow(
    unused_imports,
    reason = "the catalogue names only the kernels and tables that there are"
)]
pub use processor::{Aligned, generated};
pub use processor::{add_row, divsteps, ifma, long, lookup, modular, quadratic, transform};
pub use product::{mul_add, signed_product, wide_product};
pub use scrub::{scrubbed, scrubbed_to};
pub use solinas::SolinasPrime;
pub use word::*;

/// A generated file of `$words` words, as a static slice.
#[allow(unused_macros, reason = "the small profile has no tables")]
macro_rules! include_words {
    ($file:literal, $words:literal) => {{
        static WORDS: $crate::arch::Aligned<$words> = $crate::arch::Aligned(
            $crate::arch::words_from_image(include_bytes!(concat!(env!("OUT_DIR"), "/", $file))),
        );
        &WORDS.0
    }};
}

/// Reads the memory image of a word array. A loop would take the compiler minutes on a table.
#[allow(dead_code, reason = "the small profile has no tables")]
pub const fn words_from_image<const N: usize>(image: &[u8]) -> [Word; N] {
    assert!(image.len() == size_of::<[Word; N]>());
    // SAFETY: the length was just checked, and any bytes are valid words.
    unsafe { image.as_ptr().cast::<[Word; N]>().read_unaligned() }
}
