//! Which kernels this process runs. The choice is made on first use, and needs no build flags.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::processor;
use crate::Result;

/// A set of arithmetic routines. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Plain Rust, except on 32-bit Arm, whose assembly is chosen when the library is built.
    Portable,
    /// Generated assembly that this processor has been found to run.
    Generated(Capabilities),
}

/// What a processor was found to have. Only [`Kernel::available`] gives one out, so no program can
/// select instructions that its processor lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    name: &'static str,
    bits: u8,
}

/// A family of routines, as one bit. Each processor's `detect` says which instructions it takes.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "no processor has them all")]
pub(super) enum Capability {
    /// Multiplication modulo an odd number, and the formulas that are built on it.
    Integers = 2,
    /// Multiplication of polynomials over GF(2).
    Polynomials = 4,
    /// Table look-ups in vector registers, and prime fields in their lanes.
    Vectors = 8,
    /// RSA and prime fields in limbs of 52 bits.
    Ifma = 16,
    /// One point formula across IFMA's lanes, even in fields of up to 320 bits. That is quicker on
    /// Intel's processors. AMD's have a faster scalar multiplier and slower vector additions.
    NarrowPacking = 32,
}

/// The capabilities in use, with [`IS_CHOSEN`]. It is zero before the first use.
static IN_USE: AtomicU8 = AtomicU8::new(0);
const IS_CHOSEN: u8 = 1;

#[allow(dead_code, reason = "some targets detect nothing")]
impl Capability {
    /// Whether the processor has it, and the kernel in use includes it.
    #[inline(always)]
    pub fn is_in_use(self) -> bool {
        let bits = IN_USE.load(Relaxed);
        bits & self as u8 != 0 || (bits == 0 && Kernel::choose() & self as u8 != 0)
    }
}

impl Kernel {
    /// A kernel with these capabilities. A processor's `detect` may return it only after finding
    /// each of them.
    #[allow(dead_code, reason = "some targets detect nothing")]
    pub(super) const fn with(name: &'static str, mut capabilities: &[Capability]) -> Self {
        let mut bits = IS_CHOSEN;
        while let [first, rest @ ..] = capabilities {
            (bits, capabilities) = (bits | *first as u8, rest);
        }
        Self::Generated(Capabilities { name, bits })
    }

    /// Those that this processor can run, from the slowest to the fastest.
    pub fn available() -> &'static [Self] {
        processor::detect()
    }

    /// The one in use: the fastest, unless [`select`](Self::select) or, with the `std` feature,
    /// the variable `OVALIS_KERNEL` names another available one.
    pub fn current() -> Self {
        let bits = match IN_USE.load(Relaxed) {
            0 => Self::choose(),
            bits => bits,
        };
        *Self::available().iter().find(|kernel| kernel.bits() == bits).unwrap_or(&Self::Portable)
    }

    /// Switches the whole process to this kernel, for tests and comparisons. Keys and tables stay
    /// valid, so it may be called at any time. Every available kernel succeeds.
    pub fn select(self) -> Result<()> {
        IN_USE.store(self.bits(), Relaxed);
        Ok(())
    }

    /// One of these:
    ///
    /// | Name | Runs |
    /// |---|---|
    /// | `portable` | Plain Rust |
    /// | `adx` | x86-64 assembly, with ADX, BMI2, AVX2 and PCLMULQDQ |
    /// | `ifma` | The same, and AVX-512 IFMA for RSA and the prime curves |
    /// | `aarch64` | Assembly for prime fields, on any 64-bit Arm processor |
    /// | `pmull` | The same, and PMULL for binary fields |
    /// | `neon` | `aarch64`, and batches in Neon's lanes. It is never the default |
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Generated(capabilities) => capabilities.name,
        }
    }

    fn bits(self) -> u8 {
        match self {
            Self::Portable => IS_CHOSEN,
            Self::Generated(capabilities) => capabilities.bits,
        }
    }

    /// Makes the first choice, and returns its bits.
    #[cold]
    fn choose() -> u8 {
        let available = Self::available();
        #[cfg(feature = "std")]
        let requested = std::env::var_os("OVALIS_KERNEL")
            .and_then(|name| available.iter().find(|kernel| name == kernel.name()));
        #[cfg(not(feature = "std"))]
        let requested = None;

        let bits = requested.or(available.last()).unwrap_or(&Self::Portable).bits();
        IN_USE.store(bits, Relaxed);
        bits
    }
}
