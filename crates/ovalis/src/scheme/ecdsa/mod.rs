//! ECDSA (FIPS 186-5, section 6; SEC 1, section 4.1).
//!
//! [`SecretKey::sign`](crate::SecretKey::sign) and [`PublicKey::verify`](crate::PublicKey::verify)
//! use the curve's default hash function. The `_prehashed` methods take a digest of any other.
//!
//! ```
//! use ovalis::{Hash, SecretKey, catalog, ecdsa::Nonce};
//!
//! let key = SecretKey::generate(&catalog::SECP256K1)?;
//! let digest = Hash::SHA3_256.digest(b"message");
//! let signature = key.sign_prehashed(Hash::SHA3_256, &digest, Nonce::hedged()?)?;
//! let signature = signature.with_low_s(&catalog::SECP256K1);
//! key.public_key()?.verify_prehashed(&digest, &signature)?;
//! # Ok::<(), ovalis::Error>(())
//! ```

mod batch;
mod der;
mod nonce;
mod sign;
mod signature;
mod verify;

pub use self::nonce::Nonce;
pub(super) use self::sign::{checked_digest, sign_into, sign_with_k_into};
pub use self::signature::{MAX_SIGNATURE_BYTES, Signature};
pub(super) use self::verify::verify_point_vartime;

/// For test vectors and cycle counts. A misuse gives the private key away.
pub mod hazmat {
    pub use super::sign::sign_with_k;
}

use crate::curve::Domain;

/// The lengths of the digests of [`Hash::ALL`](crate::Hash::ALL). They are written out because
/// naming that list would link every hash function.
const DIGEST_LENGTHS: [u8; 5] = [64, 48, 32, 28, 20];

/// Whether cutting a string of this length to the order's length in bits drops any of its bits.
fn is_cut(domain: &Domain, len: usize) -> bool {
    !domain.order_bits().is_multiple_of(8) && len == domain.scalar_bytes()
}

/// Removes the zeros with which cards want a digest padded on the left to the order's length.
/// Cutting the padded string to the order's length in bits would lose the digest's last bits. A
/// string that has the length of some digest is never taken to be padded.
#[inline(always)]
fn without_padding<'a>(domain: &Domain, digest: &'a [u8]) -> &'a [u8] {
    if !is_cut(domain, digest.len()) {
        return digest;
    }
    let padding = DIGEST_LENGTHS.iter().find_map(|&len| digest.len().checked_sub(len.into()));
    match digest.split_at_checked(padding.unwrap_or(0)) {
        Some((padding, rest)) if padding.iter().all(|&byte| byte == 0) => rest,
        _ => digest,
    }
}

#[test]
fn the_lengths_are_those_of_the_hash_functions() {
    let mut lengths: std::vec::Vec<_> =
        crate::Hash::ALL.iter().map(|hash| hash.output_len() as u8).collect();
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    lengths.dedup();
    assert_eq!(lengths, DIGEST_LENGTHS);
}
