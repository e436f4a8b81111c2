//! RSA (RFC 8017) with two primes, from 512 to 8192 bits.
//!
//! ```
//! use ovalis::rsa::{Oaep, Padding, PublicKey, SecretKey};
//! use ovalis::{Hash, OsRng, Policy};
//!
//! let key = SecretKey::generate(2048)?;
//! let public = PublicKey::new(&key.public_key().modulus(), &key.public_key().exponent())?;
//!
//! let padding = Padding::pss(Hash::SHA256);
//! let signature = key.sign(padding, b"message", &mut OsRng)?;
//! public.verify(padding, b"message", &signature)?;
//!
//! let oaep = Oaep::new(Hash::SHA256);
//! let ciphertext = public.encrypt(oaep, b"secret", &mut OsRng, Policy::Modern)?;
//! assert_eq!(*key.decrypt(oaep, &ciphertext, &mut OsRng)?, *b"secret");
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! Numbers go in and out as big-endian bytes. Every private operation takes a source of
//! randomness, for blinding. `docs/schemes.md` says what is constant time.

mod coprocessor;
mod generate;
mod oaep;
mod public_key;
mod secret_key;
mod signature;

pub use generate::Progress;
pub use oaep::Oaep;
pub use public_key::PublicKey;
pub use secret_key::{Components, SecretKey};
pub use signature::Padding;

use super::kdf::{Kdf, Material};
use super::random::{Random, Source};
use crate::arch::{frame, scrubbed_to};
use crate::int::long::{self, Natural};
use crate::{Bytes, Error, Hash, Result, SecretBytes};

/// The size of the smallest modulus.
pub const MIN_BITS: usize = 512;
/// The size of the smallest modulus that is not legacy.
pub const MODERN_BITS: usize = 2048;
/// The size of the largest modulus: 8192, unless `OVALIS_MAX_RSA_BITS` lowers it on bare metal.
pub const MAX_BITS: usize = long::MAX_BITS;
/// The length of the longest signature or ciphertext.
pub const MAX_BYTES: usize = MAX_BITS / 8;

/// A signature, a ciphertext or a public number.
pub type Block = Bytes<MAX_BYTES>;
/// A plaintext or a secret number.
pub type SecretBlock = SecretBytes<MAX_BYTES>;

/// SHA-256, or SHA-384 from 7680 bits on, which SP 800-57 rates at 192 bits of strength.
pub fn default_hash(bits: usize) -> Hash {
    if bits < 7680 { Hash::SHA256 } else { Hash::SHA384 }
}

/// The strength of a modulus in bits: the estimate of SP 800-56B, appendix D, after rounding the
/// size down to a usual one.
pub fn strength(bits: usize) -> u32 {
    match bits {
        ..1024 => 56,
        1024..1536 => 80,
        1536..2048 => 96,
        2048..3072 => 112,
        3072..4096 => 128,
        4096..6144 => 152,
        6144..7680 => 176,
        7680..8192 => 192,
        _ => 200,
    }
}

/// A random number below 2^bits, in `len` words.
fn random_number(bits: usize, len: usize, random: Random) -> Result<Natural> {
    let mut bytes = SecretBlock::zeroed(bits.div_ceil(8));
    random.try_fill_bytes(&mut bytes.0)?;
    bytes.0[0] &= top_byte_mask(bits);
    Natural::from_be_bytes(&bytes, len).ok_or(Error::Randomness)
}

/// The bits that a number of this size may have in its first byte.
fn top_byte_mask(bits: usize) -> u8 {
    u8::MAX >> (bits.wrapping_neg() % 8)
}

/// XORs MGF1 of the seed into `data`.
fn mask(hash: Hash, seed: &[u8], data: &mut [u8]) -> Result<()> {
    Material::new(Kdf::Kdf1, hash, &[], &|feed| feed(seed), &|_| ())?.xor(0, data)
}

/// [`crate::arch::scrubbed`], deep enough for RSA.
fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_to::<{ 96 * 1024 }, T>(|| wiped(operation))
}

/// [`frame::wiped`], for a step that keeps long numbers on the stack, as its callees do.
#[inline(always)]
fn wiped<T>(operation: impl FnOnce() -> T) -> T {
    frame::wiped(frame::helpers_and::<Natural>(16), operation)
}
