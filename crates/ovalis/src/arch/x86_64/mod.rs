//! x86-64: assembly for processors with ADX, BMI2, AVX2 and PCLMULQDQ, detected at run time.

mod divstep;
pub mod ifma;
pub mod long;
mod lookup;
pub mod quadratic;

pub use core::arch::x86_64 as carryless;

pub use divstep::divsteps;
pub use lookup::lookup;

use super::cpu::Capability::{Ifma, Integers, Polynomials, Vectors};
use super::cpu::Kernel;
pub use super::generic::*;
pub use super::kernels::{Kernels, Ready};
use super::{Word, valgrind};

super::kernels::signatures!("sysv64");

pub mod generated {
    use super::Kernels;
    use crate::arch::{Routine, Word};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// A table that starts a cache line, so that no vector load of a look-up spans two.
#[repr(align(64))]
pub struct Aligned<const N: usize>(pub [Word; N]);

pub fn detect() -> &'static [Kernel] {
    const ALL: &[Kernel] = &[
        Kernel::Portable,
        Kernel::with("adx", &[Integers, Polynomials, Vectors]),
        Kernel::with("ifma", &[Integers, Polynomials, Vectors, Ifma]),
    ];
    cpufeatures::new!(base, "bmi2", "avx2", "pclmulqdq");
    cpufeatures::new!(adx, "adx");
    cpufeatures::new!(ifma, "avx512f", "avx512dq", "avx512vl", "avx512ifma");
    match (base::get(), adx::get(), ifma::get()) {
        // Valgrind executes ADX but leaves it out of CPUID. It cannot execute IFMA, so under
        // Valgrind that kernel runs a portable equivalent.
        (true, ..) if valgrind::is_running() => ALL,
        (true, true, true) => ALL,
        (true, true, false) => &ALL[..2],
        _ => &ALL[..1],
    }
}

#[inline(always)]
pub fn runs_binary_kernels() -> bool {
    Polynomials.is_in_use()
}
