//! Keys, curves and signatures, to and from the bytes that tools, cards and people produce.
//!
//! ```
//! use ovalis_keys::{Encoding, Format, Reader, Signing, Verifying};
//!
//! let curve = ovalis_keys::curves::named("P-256")?;
//! let private = Reader::new().with_curve(curve).private_key(b"0x01:7b")?;
//! let signature = private.sign(b"message".into(), &Signing::default())?;
//!
//! let pem = private.public_key()?.encode(&Encoding::new(Format::Pem))?;
//! let public = Reader::new().public_key(&pem)?;
//! public.verify(b"message".into(), &signature, &Verifying::default())?;
//! # Ok::<(), ovalis_keys::Error>(())
//! ```
//!
//! The calls whose names end in `_batch` take many independent operations, with keys of any
//! algorithms. They run those on one prime curve side by side in the processor's vector lanes. Each
//! item gets the result or the error that it would get alone.
//!
//! ```
//! use ovalis::Policy;
//! use ovalis_keys::{Algorithm, PrivateKey, PublicKey, Signing, Verifying};
//!
//! let algorithm = Algorithm::on(ovalis_keys::curves::named("P-256")?);
//! let pairs = PrivateKey::generate_batch(&algorithm, Policy::Modern, 100)?;
//! let (signing, verifying) = (Signing::default(), Verifying::default());
//!
//! let items = pairs.iter().map(|(key, _)| (key, b"message".into(), &signing));
//! let signatures = PrivateKey::sign_batch(items).into_iter().collect::<Result<Vec<_>, _>>()?;
//!
//! let items = (pairs.iter().zip(&signatures))
//!     .map(|((_, key), signature)| (key, b"message".into(), &signature[..], &verifying));
//! for verdict in PublicKey::verify_batch(items) {
//!     verdict?;
//! }
//! # Ok::<(), ovalis_keys::Error>(())
//! ```
//!
//! Tolerant in, strict out: a reader detects the format and names the cause when it cannot, and
//! tolerance never makes a bad signature or point pass. `docs/formats.md` has the rules.

mod error;
pub mod limits;
pub mod text;

// Bytes and their structure.
pub mod armor;
mod asn1;

// Curves and keys.
mod curve_form;
mod curve_name;
#[macro_use]
mod key;

// The formats of their files.
mod format;

// Reading and writing a file of any format.
pub mod curves;
mod read;
mod write;

// What keys do.
mod lanes;

mod agreement;
mod encryption;
mod generation;
mod signing;

// What is built on that.
pub mod batch;
mod certificate;
mod diagnosis;
mod inspect;

pub use certificate::{Certificate, Checked, Checks};
pub use diagnosis::Diagnosis;
pub use encryption::{Detected, Inputs, Scheme};
pub use error::{Error, Result};
pub use format::Container;
pub use format::encoding::{Encoding, Format};
pub use inspect::Item;
pub use key::{Key, PrivateKey, PrivateMaterial, PublicKey, PublicMaterial, moving_rsa_key};
pub use ovalis::front::{
    Algorithm, Method, Operation, Pss, Restrictions, RsaPadding, SignatureAlgorithm,
    SignatureFormat, Signing, Verified, Verifying,
};
pub use read::{Bare, Found, Reader};
pub use signing::{Digest, Message, PreparedKey, Verifier};

/// Bytes that may be secret, wiped on drop.
pub type Buffer = zeroize::Zeroizing<Vec<u8>>;

/// Wipes the stack afterwards: the crates for encrypted keys leave their cipher's key there.
fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    ovalis::scrubbed_to::<{ 32 * 1024 }, T>(operation)
}
