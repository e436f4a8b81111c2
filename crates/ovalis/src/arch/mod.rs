//! Word kernels: portable ones, and generated ones per CPU. All of the crate's `unsafe` is here.

#[cfg(arm_kernels)]
pub mod arm;
pub mod binary;
mod carry;
pub mod cpu;
mod divstep;
mod fixed_timing;
pub mod frame;
#[cfg(x86_64_kernels)]
pub mod ifma;
#[cfg(any(x86_64_kernels, aarch64_kernels))]
mod kernels;
pub mod long;
mod lookup;
pub mod modular;
pub mod portable;
mod prime;
mod product;
#[cfg(x86_64_kernels)]
pub mod quadratic;
mod scrub;
mod solinas;
pub mod valgrind;
mod word;

#[cfg(arm_kernels)]
use arm as kernels;
#[cfg(arm_kernels)]
pub use arm::generated;
pub use carry::{Carry, add_with_carry, sub_with_borrow};
pub use divstep::divstep;
pub use fixed_timing::FixedTiming;
pub use lookup::lookup;
pub use prime::{Prime, Routine, Tuned};
pub use product::{mul_add, signed_product, wide_product};
pub use scrub::{scrubbed, scrubbed_to};
pub use solinas::SolinasPrime;
pub use word::*;

#[cfg(any(x86_64_kernels, aarch64_kernels))]
pub mod generated {
    #[cfg(x86_64_kernels)]
    use super::Routine;
    use super::Word;
    use super::kernels::Kernels;

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// Words that start a cache line, so that no vector load of a look-up spans two.
#[cfg(not(small))]
#[cfg_attr(x86_64_kernels, repr(align(64)))]
pub struct Aligned<const N: usize>(pub [Word; N]);

/// A generated file of `$words` words, as a static slice.
#[cfg(not(small))]
macro_rules! include_words {
    ($file:literal, $words:literal) => {{
        static WORDS: $crate::arch::Aligned<$words> = $crate::arch::Aligned(
            $crate::arch::words_from_image(include_bytes!(concat!(env!("OUT_DIR"), "/", $file))),
        );
        &WORDS.0
    }};
}

/// Reads the memory image of a word array. A loop would take the compiler minutes on a table.
#[cfg(not(small))]
pub const fn words_from_image<const N: usize>(image: &[u8]) -> [Word; N] {
    assert!(image.len() == size_of::<[Word; N]>());
    // SAFETY: the length was just checked, and any bytes are valid words.
    unsafe { image.as_ptr().cast::<[Word; N]>().read_unaligned() }
}
