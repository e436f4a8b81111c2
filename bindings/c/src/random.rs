//! The caller's source of randomness.

use core::ffi::{c_int, c_void};

use ovalis::Error;
use ovalis::curve::RandomSource;
use ovalis::rand_core::{TryCryptoRng, TryRng, utils};

use crate::arguments::required;
use crate::status::Result;

/// A source of secret random bytes. Mbed TLS's `f_rng` and `p_rng` fit it as they are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Random {
    /// Fills all of `out` and returns 0, or fails with any other value.
    pub fill: Option<unsafe extern "C" fn(context: *mut c_void, out: *mut u8, len: usize) -> c_int>,
    pub context: *mut c_void,
}

pub fn source(random: Option<&Random>) -> Result<Random> {
    required(random.copied().filter(|random| random.fill.is_some()))
}

impl TryRng for Random {
    type Error = Error;

    fn try_next_u32(&mut self) -> ovalis::Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> ovalis::Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> ovalis::Result<()> {
        // SAFETY: the contract.
        let fill = |fill: unsafe extern "C" fn(_, _, _) -> _| unsafe {
            out.is_empty() || fill(self.context, out.as_mut_ptr(), out.len()) == 0
        };
        self.fill.is_some_and(fill).then_some(()).ok_or(Error::Randomness)
    }
}

impl TryCryptoRng for Random {}

// SAFETY: the header has the caller share a hardened curve only if its source can be shared.
unsafe impl Sync for Random {}

impl RandomSource for Random {
    fn fill(&self, out: &mut [u8]) -> ovalis::Result<()> {
        { *self }.try_fill_bytes(out)
    }
}

/// The operating system's randomness, asked afresh each time. Hosts only.
#[cfg(not(target_os = "none"))]
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_random_os() -> &'static Random {
    unsafe extern "C" fn fill(_: *mut c_void, out: *mut u8, len: usize) -> c_int {
        // SAFETY: the contract.
        let out = unsafe { crate::arguments::zeroed(out, len, &[]) };
        c_int::from(!out.is_ok_and(|out| ovalis::OsRng.try_fill_bytes(out).is_ok()))
    }

    &Random { fill: Some(fill), context: core::ptr::null_mut() }
}
