//! Curves. There are two builds, and each defines `Curve` and two macros that run a body on its
//! `CurveRef`: `with_curve!` for every curve, and `with_ec!` for those that have keys for ECDSA and
//! ECDH.
//!
//! In `any`, a curve is a trait object. In `chosen` it is one of the few types that `OVALIS_CURVES`
//! names, so the optimiser drops unused code as it does for a Rust program on `catalog::fixed`.

#[cfg(not(chosen_curves))]
#[macro_use]
mod any;
#[cfg(chosen_curves)]
#[macro_use]
mod chosen;
#[cfg(not(chosen_curves))]
mod coprocessor;
#[cfg(not(without_hardening))]
mod hardened;
#[cfg(not(chosen_curves))]
pub mod run_time;

use core::ffi::{CStr, c_char, c_void};

#[cfg(not(target_os = "none"))]
pub use any::Handle;
#[cfg(not(chosen_curves))]
pub use any::{Curve, HAS_EDDSA};
#[cfg(chosen_curves)]
pub use chosen::{Curve, HAS_EDDSA, Id};

use crate::arguments::{self, Output, required};
use crate::guard::guard;
use crate::status::{Result, Status};

impl Curve {
    /// Fails if the storage overlaps this curve, since making something there would destroy both.
    pub fn check_apart(&self, storage: (*mut c_void, usize, *mut usize)) -> Result {
        arguments::check_apart(self, 1, storage)?;
        arguments::check_apart(self.domain(), 1, storage)
    }
}

/// The name, or NULL for a curve that is not in the catalogue.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_curve_name(curve: Option<&Curve>) -> *const c_char {
    curve.and_then(|curve| curve.name).map_or(core::ptr::null(), CStr::as_ptr)
}

/// The size of a field element, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_curve_field_bits(curve: Option<&Curve>) -> usize {
    curve.map_or(0, |curve| curve.domain().field_bits())
}

/// The logarithm to base 2 of the cost of the best known attack, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_curve_strength(curve: Option<&Curve>) -> u32 {
    curve.map_or(0, |curve| curve.domain().strength())
}

/// The generator's order.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_order(
    curve: Option<&Curve>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let out = unsafe { Output::new(out, out_size, out_len)? };
        let domain = required(curve)?.domain();
        out.put(&domain.parameters().order.to_be_bytes(domain.scalar_bytes()))
    })
}
