//! The hardened setting.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use ovalis::Hardening;
use ovalis::front::Algorithm;

use super::Curve;
use crate::arguments::{self, give, required};
use crate::flags::{Flags, OVALIS_BLINDING_ONLY};
use crate::guard::guard;
use crate::random::{self, Random};
use crate::status::Status;

/// Enough storage for `ovalis_curve_harden`.
pub const OVALIS_HARDENED_STORAGE_BYTES: usize = 640;

/// cbindgen:ignore
struct Room {
    random: MaybeUninit<Random>,
    algorithm: MaybeUninit<Algorithm<()>>,
    curve: MaybeUninit<Curve>,
    for_keys: MaybeUninit<Curve>,
}

const _: () = assert!(size_of::<Room>() + align_of::<Room>() <= OVALIS_HARDENED_STORAGE_BYTES);

/// Makes in `storage` the same curve as `base`, under the hardened setting. Private keys and points
/// that are made on it, and encryption to public keys that are, blind their secrets against power
/// analysis and check their results against faults. Results do not change, and a failed check gives
/// `OVALIS_FAULT`. `random` is copied, and is called by each such operation: its context must last, and
/// be safe in any thread that uses the curve. Flags: `OVALIS_BLINDING_ONLY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_harden(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    base: Option<&'static Curve>,
    flags: u32,
    random: Option<&Random>,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(curve, || {
            let (base, random) = (required(base)?, random::source(random)?);
            let flags = Flags::new(flags, OVALIS_BLINDING_ONLY)?;
            let storage = (storage, storage_size, storage_len);
            base.check_apart(storage)?;
            // SAFETY: the contract. Every field may hold anything.
            let room = unsafe { arguments::storage::<Room>(storage, 0)?.0.assume_init_mut() };

            let mut hardening = Hardening::with_source(room.random.write(random));
            if flags.has(OVALIS_BLINDING_ONLY) {
                hardening = hardening.blinding_only();
            }
            let algorithm = &*room.algorithm.write(match base.algorithm() {
                Algorithm::EdDsa(kind) => Algorithm::EdDsa(kind.with_hardening(hardening)),
                Algorithm::Xdh(kind) => Algorithm::Xdh(kind.with_hardening(hardening)),
                other => other,
            });
            let mut hardened = base.hardened(hardening, algorithm);
            if let Some(form) = base.keys {
                hardened.keys = Some(room.for_keys.write(form.hardened(hardening, algorithm)));
            }
            Ok(room.curve.write(hardened))
        })
    })
}
