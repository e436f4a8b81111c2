//! Signing under the hardened setting. A program links it only if it asks for it.

use zeroize::Zeroizing;

use super::{SecretKey, Signature, Variant};
use crate::arch::{frame, valgrind};
use crate::curve::Domain;
use crate::curve::edwards::EdwardsBase;
use crate::int::Uint;
use crate::scheme::hash::Pieces;
use crate::{Error, Hardening, Result};

/// The steps of signing that the setting changes.
pub struct Steps {
    pub base: Base,
    pub respond: fn(Hardening, &SecretKey, &mut [u8], [&Uint; 2]) -> Result<()>,
    pub check: fn(&SecretKey, Variant, Pieces, &Uint, &Signature) -> Result<()>,
}

type Base = fn(Hardening, (&dyn EdwardsBase, &Domain), &mut [Uint; 2], &Uint) -> Result<()>;

pub const STEPS: &Steps = &Steps { base: Hardening::base, respond, check };

/// Writes S = r + ks. An attacker knows k, so it multiplies two random shares of s, and not s.
fn respond(
    hardening: Hardening,
    key: &SecretKey,
    out: &mut [u8],
    [r, k]: [&Uint; 2],
) -> Result<()> {
    frame::wiped(frame::SCHEME, || {
        let (order, mut sum) = (key.algorithm().domain().order(), Zeroizing::new(*r));
        for share in &hardening.shares(order, &key.scalar)? {
            *sum = order.add(&sum, &Zeroizing::new(order.mul_montgomery(share, k)));
        }
        // Public: this is the signature.
        valgrind::mark_public(&mut *sum);
        sum.write_le_bytes(out);
        Ok(())
    })
}

/// Verifies the signature, and computes its nonce r again. A fault in the nonce leaves a signature
/// valid, but beside the right one it gives the key away (Ambrose, Bos, Fay, Joye, Lochter and Murray,
/// "Differential attacks on deterministic signatures").
fn check(
    key: &SecretKey,
    variant: Variant,
    message: Pieces,
    r: &Uint,
    signature: &Signature,
) -> Result<()> {
    key.public.verify_pieces(variant, message, signature).map_err(Error::of_own_signature)?;
    frame::wiped(frame::SCHEME, || {
        // Public: only a fault, or a message that has changed, makes them differ.
        key.nonce(variant, message).equals(r).declassify().then_some(()).ok_or(Error::Fault)
    })
}
