//! Which kernels this process runs. The choice is made on first use, and needs no build flags.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::{Error, Result};

/// A set of arithmetic routines. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kernel {
    /// Plain Rust, but on 32-bit Arm, whose assembly is chosen by the target.
    Portable = 1,
    /// Generated x86-64 assembly, for processors with ADX, BMI2, AVX2 and PCLMULQDQ.
    Adx,
    /// The same, and AVX-512 IFMA for RSA.
    Ifma,
    /// Generated assembly for prime fields, for any 64-bit Arm processor.
    Aarch64,
    /// The same, and PMULL for binary fields.
    Pmull,
}

/// The chosen kernel's number, or 0 before the first use.
static CHOSEN: AtomicU8 = AtomicU8::new(0);

impl Kernel {
    /// Those that this processor can run, from the slowest to the fastest.
    pub fn available() -> &'static [Self] {
        #[cfg(x86_64_kernels)]
        {
            cpufeatures::new!(with_adx, "bmi2", "avx2", "pclmulqdq", "adx");
            cpufeatures::new!(without_adx, "bmi2", "avx2", "pclmulqdq");
            cpufeatures::new!(ifma, "avx512f", "avx512dq", "avx512ifma");
            // Valgrind executes ADX, but leaves it out of CPUID. IFMA has a twin that it can run.
            if (with_adx::get() && ifma::get())
                || (without_adx::get() && super::valgrind::is_running())
            {
                return &[Self::Portable, Self::Adx, Self::Ifma];
            }
            if with_adx::get() {
                return &[Self::Portable, Self::Adx];
            }
        }
        #[cfg(aarch64_kernels)]
        {
            // Rust's name for the AES and PMULL instructions together.
            cpufeatures::new!(pmull, "aes");
            if pmull::get() {
                return &[Self::Portable, Self::Aarch64, Self::Pmull];
            }
        }
        if cfg!(aarch64_kernels) { &[Self::Portable, Self::Aarch64] } else { &[Self::Portable] }
    }

    /// The one in use: the fastest, unless [`select`](Self::select) or, with the `std` feature,
    /// the variable `OVALIS_KERNEL` names another available one.
    #[inline]
    pub fn current() -> Self {
        match CHOSEN.load(Relaxed) {
            0 => Self::choose(),
            1 => Self::Portable,
            4 if cfg!(aarch64_kernels) => Self::Aarch64,
            _ if cfg!(aarch64_kernels) => Self::Pmull,
            2 => Self::Adx,
            _ => Self::Ifma,
        }
    }

    /// Switches the whole process to this kernel, for tests and comparisons. Keys and tables stay
    /// valid, so it may be called at any time.
    pub fn select(self) -> Result<()> {
        if !Self::available().contains(&self) {
            return Err(Error::Unsupported("this processor lacks the kernel's instructions"));
        }
        CHOSEN.store(self as u8, Relaxed);
        Ok(())
    }

    /// `portable`, `adx`, `ifma`, `aarch64` or `pmull`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Adx => "adx",
            Self::Ifma => "ifma",
            Self::Aarch64 => "aarch64",
            Self::Pmull => "pmull",
        }
    }

    #[cold]
    fn choose() -> Self {
        let available = Self::available().iter().copied();
        #[cfg(feature = "std")]
        let requested = std::env::var_os("OVALIS_KERNEL")
            .and_then(|name| available.clone().find(|kernel| name == kernel.name()));
        #[cfg(not(feature = "std"))]
        let requested = None;

        let kernel = requested.or(available.max()).unwrap_or(Self::Portable);
        CHOSEN.store(kernel as u8, Relaxed);
        kernel
    }
}
