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

mod nonce;
mod sign;
mod signature;
mod traits;
mod verify;

pub use self::nonce::Nonce;
pub use self::signature::{MAX_SIGNATURE_BYTES, Signature};

/// For test vectors and cycle counts. A misuse gives the private key away.
pub mod hazmat {
    pub use super::sign::sign_with_k;
}

use super::secret_key::read_leftmost_bits;
use crate::curve::Domain;
use crate::int::Uint;

/// Reads a digest into a zeroed scalar: cut to the order's length, so below 2n, and then reduced.
fn read_digest(domain: &Domain, z: &mut Uint, digest: &[u8]) {
    read_leftmost_bits(domain, z, digest);
    domain.order().reduce_once(z);
}
