//! Elliptic-curve cryptography on every curve, in constant time, with no heap needed.
//!
//! ```
//! use ovalis::{Curve, PublicKey, SecretKey, ecdsa::Signature};
//!
//! let curve = Curve::named("brainpoolP256r1")?;
//! let key = SecretKey::generate(curve.clone())?;
//! let public = key.public_key()?.to_sec1_compressed()?;
//! let signature = key.sign(b"message")?.to_der();
//!
//! let public = PublicKey::from_sec1(curve.clone(), &public)?;
//! public.verify(b"message", &Signature::from_der(&curve, &signature)?)?;
//!
//! let other = SecretKey::generate(curve)?;
//! assert_eq!(*other.derive(&public)?, *key.derive(&other.public_key()?)?);
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! Firmware passes a static such as [`&catalog::P256`](catalog::P256) in place of the [`Curve`],
//! and links no other. A protocol of one's own is written on [`Scalar`] and [`Point`].
//!
//! # Batches
//!
//! A call whose name ends in `_batch` takes any number of independent items, and gives an iterator
//! over their results, in order. Each item gets exactly the result or error that it would get alone.
//! On a prime curve the items run side by side in vector lanes, several times as fast.
//!
//! ```
//! use ovalis::{Curve, PublicKey, SecretKey};
//!
//! let pairs = SecretKey::generate_batch(Curve::named("P-256")?, 100);
//! let pairs: Vec<_> = pairs.collect::<Result<_, _>>()?;
//! let signatures = SecretKey::sign_batch(pairs.iter().map(|(key, _)| (key, b"message")));
//! let signatures: Vec<_> = signatures.collect::<Result<_, _>>()?;
//!
//! let checks = pairs.iter().zip(&signatures).map(|((_, key), signature)| (key, b"message", signature));
//! for verdict in PublicKey::verify_batch(checks) {
//!     verdict?;
//! }
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! Nothing is computed or checked until the iterator is read. It takes 32 items at a time, needs no
//! heap, and uses up to 256 KiB of a host's stack. `docs/batches.md` says more.
//!
//! # Conventions
//!
//! - No branch, address or division depends on a secret. Functions that end in `_vartime` take
//!   public data only, and so do signature verification, point decoding and curve validation.
//! - A secret truth value is a [`Choice`](int::Choice). It becomes a `bool` only through
//!   `declassify`, with the reason beside the call.
//! - Secrets are wiped on drop, and appear in no `Debug` output or error.
//! - No input causes a panic.
//! - Making anything new that is weaker than 112 bits needs [`Policy::Legacy`].
//!
//! The code has not been audited. `docs/security.md` says what has been checked.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each module depends only on those above it.
#[macro_use]
mod tuning;

mod bytes;

mod error;

#[macro_use]
#[allow(unsafe_code)]
mod arch;

pub mod int;

pub mod field;

pub mod curve;

pub mod catalog;

pub mod forms;

#[macro_use]
mod scheme;

pub mod front;

pub use arch::cpu::{Capabilities, Kernel};
pub use arch::{scrubbed, scrubbed_to, valgrind};
pub use bytes::{Bytes, SecretBytes};
pub use curve::{Curve, CurveRef, Hardening, Point, Scalar};
pub use error::{CurveFault, DecryptionFault, Error, PointFault, Result, SignatureFault};
/// The operating system's randomness, asked afresh each time.
#[cfg(feature = "std")]
pub use getrandom::SysRng as OsRng;
pub use scheme::des;
#[doc(hidden)]
pub use scheme::hash_states;
pub use scheme::{Cipher, DecryptionKey, EncryptionKey, drbg, ecies, hpke, kdf, pairing, rsa};
pub use scheme::{
    Hash, Hasher, Pieces, Policy, PreparedKey, PublicKey, SecretKey, SharedSecret, ecdsa,
};
pub use scheme::{eddsa, one_shot, xdh};
pub use {rand_core, signature};
