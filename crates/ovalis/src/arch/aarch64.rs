//! 64-bit Arm: assembly for prime fields on every processor, and for binary fields with PMULL.

mod divstep;
pub mod long;
mod lookup;

pub use core::arch::aarch64 as carryless;

pub use divstep::divstep;
pub use lookup::lookup;

use super::Word;
use super::cpu::Capability::{Integers, Polynomials, Vectors};
use super::cpu::Kernel;
pub use super::generic::*;
pub use super::kernels::{Kernels, Ready};

super::kernels::signatures!("C");

pub mod generated {
    use super::Kernels;
    use crate::arch::{Routine, Word};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

pub fn detect() -> &'static [Kernel] {
    const ALL: &[Kernel] = &[
        Kernel::Portable,
        // Two lanes of 32-bit products take more instructions than the scalar kernels, and have not
        // been timed. So they run only when they are asked for.
        Kernel::with("neon", &[Integers, Vectors]),
        Kernel::with("aarch64", &[Integers]),
        Kernel::with("pmull", &[Integers, Polynomials]),
    ];
    // Rust's name for the AES and PMULL instructions together.
    cpufeatures::new!(pmull, "aes");
    if pmull::get() { ALL } else { &ALL[..3] }
}

#[inline(always)]
pub fn runs_binary_kernels() -> bool {
    Polynomials.is_in_use()
}
