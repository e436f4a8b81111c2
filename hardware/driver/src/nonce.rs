//! Hedged ECDSA nonces: RFC 6979 with HMAC-SHA-256, and the additional input of its section 3.6.

use rfc6979::KGenerator;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::Curve;

/// More stack than [`derive`] takes in an optimised build.
const SCRUBBED_BYTES: usize = 4096;

/// Fills `nonce`, which is as long as `key`.
pub fn hedged(curve: Curve, key: &[u8], digest: &[u8], random: &[u8; 32], nonce: &mut [u8]) {
    derive(curve, key, digest, random, nonce);
    // The `rfc6979` crate wipes neither its state nor its copies of the nonce, so overwrite the
    // stack that it used.
    zeroize::zeroize_stack::<SCRUBBED_BYTES>();
}

#[inline(never)]
fn derive(curve: Curve, key: &[u8], digest: &[u8], random: &[u8; 32], nonce: &mut [u8]) {
    let (order, mut extra) = (curve.order(), Zeroizing::new([0; 64]));
    extra[..32].copy_from_slice(random);
    // Bind the nonce to the curve. The order is enough for that, since no two of the processors'
    // curves share one.
    extra[32..].copy_from_slice(&order.to_be_bytes());
    KGenerator::<Sha256, _>::new(key, digest, &extra[..], &order).fill_next_k(nonce);
}
