//! The front door: the one place that decides what a key does.
//!
//! The modules below it each implement one scheme, and do what they are told. This one takes a key
//! of any of them, with its [`Restrictions`], the caller's options and the [`Policy`](crate::Policy).
//! It chooses the signature algorithm, the hash function and the padding, and refuses what is weak
//! or not allowed. The command, Python and C all call it, so they give the same answers.
//!
//! ```
//! use ovalis::front::{KeyRef, Signing, Verifying};
//! use ovalis::{OsRng, SecretKey, catalog, eddsa};
//!
//! let (signing, verifying) = (Signing::default(), Verifying::default());
//!
//! let key = SecretKey::generate(&catalog::P384)?;
//! let signature = KeyRef::new(&key).sign(b"message".into(), &signing, &mut OsRng)?;
//! KeyRef::new(&key.public_key()?).verify(b"message".into(), &signature, &verifying)?;
//!
//! let key = eddsa::SecretKey::generate(eddsa::Algorithm::ED448)?;
//! let signature = KeyRef::new(&key).sign(b"message".into(), &signing, &mut OsRng)?;
//! KeyRef::new(key.public_key()).verify(b"message".into(), &signature, &verifying)?;
//! # Ok::<(), ovalis::front::Error>(())
//! ```
//!
//! It needs no heap. A [`KeyRef`] is generic over the kind of key, and its methods are inlined, so
//! firmware links only the schemes, hash functions and encodings that its own options name.

// What is asked for, and what comes back.
mod error;
mod format;
mod inputs;
mod message;
mod options;
mod restrictions;

// A key of any kind.
mod key;

// The signature algorithms for keys on a Weierstrass or binary curve, and their table.
mod ecdsa;
mod signature_algorithm;

// One file for each kind of key.
mod ec;
mod eddsa;
mod rsa;
mod xdh;

mod defaults;
pub mod staged;

pub use crate::scheme::algorithm::Algorithm;
pub use error::{Error, Misfit, Result};
pub use format::SignatureFormat;
pub use inputs::{Inputs, hpke_suite};
pub use key::{AgreementKind, KeyRef, PublicKind, SecretKind};
pub use message::Message;
pub use options::{RsaPadding, Signing, Verified, Verifying};
pub use restrictions::{Alg, Method, Operation, Operations, Pss, Restrictions};
pub use signature_algorithm::SignatureAlgorithm;
