//! The caller's engine for arithmetic modulo any odd number.

use core::ffi::{c_int, c_void};

use ovalis::Error;
use ovalis::int::Exponent;

use crate::arguments::{required, versioned};
use crate::status::Result;

/// The driver of a device that computes modulo a number that comes with each call, for RSA and for a
/// curve's order. Each function returns 0, or fails with any other value, which gives
/// `OVALIS_BACKEND`.
///
/// The modulus is odd, and has `len` bytes, the first not zero. `out`, `a`, `b` and `base` are as
/// long, and below it. Any number may be secret, the modulus too, except an exponent that is called
/// public. So nothing may depend in time or address on their values, and the driver wipes its copies.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ModularCoprocessor {
    /// `sizeof(ovalis_modular_coprocessor)`.
    pub size: usize,
    /// Passed to each function.
    pub context: *mut c_void,
    /// out = a * b.
    pub mul: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            out: *mut u8,
            a: *const u8,
            b: *const u8,
            modulus: *const u8,
            len: usize,
        ) -> c_int,
    >,
    /// out = base^exponent.
    pub power: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            out: *mut u8,
            base: *const u8,
            exponent: *const u8,
            exponent_len: usize,
            is_public: bool,
            modulus: *const u8,
            len: usize,
        ) -> c_int,
    >,
}

// SAFETY: the header has the caller share a key or a curve only if its driver can be shared.
unsafe impl Sync for ModularCoprocessor {}

impl ModularCoprocessor {
    /// # Safety
    /// As for [`versioned`], and the driver outlives what is made on it.
    pub unsafe fn complete(driver: *const Self) -> Result<&'static Self> {
        // SAFETY: the caller's promise.
        unsafe {
            let Self { mul, power, .. } = versioned(driver)?;
            required((mul.is_some() && power.is_some()).then(|| &*driver))
        }
    }
}

fn verdict(code: Option<c_int>) -> ovalis::Result<()> {
    (code == Some(0)).then_some(()).ok_or(Error::Backend)
}

impl ovalis::int::ModularCoprocessor for ModularCoprocessor {
    fn mul(&self, out: &mut [u8], a: &[u8], b: &[u8], modulus: &[u8]) -> ovalis::Result<()> {
        let (out, [a, b, m]) = (out.as_mut_ptr(), [a, b, modulus].map(<[u8]>::as_ptr));
        // SAFETY: the library passes buffers that are as long as the modulus.
        verdict(self.mul.map(|mul| unsafe { mul(self.context, out, a, b, m, modulus.len()) }))
    }

    fn power(
        &self,
        out: &mut [u8],
        base: &[u8],
        Exponent { bytes, is_public }: Exponent,
        modulus: &[u8],
    ) -> ovalis::Result<()> {
        let (out, [base, e, m]) = (out.as_mut_ptr(), [base, bytes, modulus].map(<[u8]>::as_ptr));
        // SAFETY: as above.
        verdict(self.power.map(|power| unsafe {
            power(self.context, out, base, e, bytes.len(), is_public, m, modulus.len())
        }))
    }
}
