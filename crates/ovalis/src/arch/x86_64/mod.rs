//! x86-64: assembly for processors with ADX, BMI2, AVX2 and PCLMULQDQ, detected at run time.

mod divstep;
pub mod ifma;
pub mod long;
mod lookup;
pub mod quadratic;

pub use core::arch::x86_64 as carryless;

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use divstep::divsteps;
pub use lookup::lookup;

use super::cpu::Capability::{Ifma, Integers, NarrowPacking, Polynomials, Vectors};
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
    const INTEL: &[Kernel] = &[
        ALL[0],
        ALL[1],
        Kernel::with("ifma", &[Integers, Polynomials, Vectors, Ifma, NarrowPacking]),
    ];
    cpufeatures::new!(base, "bmi2", "avx2", "pclmulqdq");
    cpufeatures::new!(adx, "adx");
    cpufeatures::new!(ifma, "avx512f", "avx512dq", "avx512vl", "avx512ifma");
    match (base::get(), adx::get(), ifma::get()) {
        // Valgrind executes ADX but leaves it out of CPUID. It cannot execute IFMA, so under
        // Valgrind that kernel runs a portable equivalent.
        (true, ..) if valgrind::is_running() => ALL,
        (true, true, true) if is_intel() => INTEL,
        (true, true, true) => ALL,
        (true, true, false) => &ALL[..2],
        _ => &ALL[..1],
    }
}

/// CPUID takes microseconds in a virtual machine, so it is asked only once.
fn is_intel() -> bool {
    static VENDOR: AtomicU32 = AtomicU32::new(0);
    if VENDOR.load(Relaxed) == 0 {
        VENDOR.store(core::arch::x86_64::__cpuid(0).ebx, Relaxed);
    }
    VENDOR.load(Relaxed).to_le_bytes() == *b"Genu"
}

#[inline(always)]
pub fn runs_binary_kernels() -> bool {
    Polynomials.is_in_use()
}
