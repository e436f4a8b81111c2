//! Why the front door gave no result.

use core::fmt;

use super::{Method, Operation, Restrictions};
use crate::Hash;

/// A result with the front door's error.
pub type Result<T> = core::result::Result<T, Error>;

/// Why the front door gave no result. It holds no secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The scheme itself, or the policy, refused.
    Library(crate::Error),
    /// The operation or an option does not fit this kind of key.
    Unsuitable(Misfit),
    /// The key has these restrictions, which do not allow this operation.
    RestrictedOperation(Restrictions, Operation),
    /// The key has these restrictions, which do not allow this method.
    RestrictedMethod(Restrictions, Method),
    /// The signature matches, but its key or hash function is too weak for the policy.
    LegacySignature(crate::Error),
    /// A digest has this length, which does not fit this hash function. `None` is EdDSA's own.
    DigestLength(usize, Option<Hash>),
    /// A digest has the length of one function, but looks like another's in hex or base64.
    DigestIsText,
}

macro_rules! misfits {
    ($($variant:ident $text:literal,)*) => {
        /// What a kind of key cannot do, or an option that it would have to ignore.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Misfit {
            $(#[doc = concat!("\"", $text, "\".")] $variant,)*
        }

        impl fmt::Display for Misfit {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

misfits! {
    Signature "an X25519 or X448 key only agrees on secrets, and has no signatures",
    Agreement "an EdDSA or RSA key cannot agree on a secret",
    Encryption "ECIES and HPKE need a key that agrees on secrets, such as one on X25519 or P-256",
    Mqv "MQV needs keys on a Weierstrass or binary curve",
    Algorithm "that signature algorithm needs a key on a Weierstrass or binary curve",
    Hash "EdDSA has its own hash function, and cannot use another",
    Context "only EdDSA has contexts and a ph variant",
    Padding "only an RSA signature has a padding or a salt",
    LowS "only an ECDSA signature has a low s",
}

impl Misfit {
    /// Fails with this misfit if `is_asked` holds.
    #[inline(always)]
    pub(super) fn refuse_if(self, is_asked: bool) -> Result<()> {
        if is_asked { Err(self.into()) } else { Ok(()) }
    }
}

impl From<Misfit> for Error {
    #[inline(always)]
    fn from(misfit: Misfit) -> Self {
        Self::Unsuitable(misfit)
    }
}

impl From<crate::Error> for Error {
    #[inline(always)]
    fn from(error: crate::Error) -> Self {
        Self::Library(error)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library(error) => error.fmt(f),
            Self::Unsuitable(misfit) => misfit.fmt(f),
            Self::RestrictedOperation(bound, operation) => {
                write!(f, "the key is restricted to {bound}, and not for {}", operation.words())
            }
            Self::RestrictedMethod(bound, method) => {
                write!(f, "the key is restricted to {bound}, and not for {method}")
            }
            Self::LegacySignature(cause) => {
                write!(f, "the signature matches, but is legacy: {cause}")
            }
            Self::DigestLength(len, Some(hash)) => {
                write!(
                    f,
                    "the digest has {len} bytes, and one from {hash} has {}",
                    hash.output_len()
                )
            }
            Self::DigestLength(len, None) => {
                write!(f, "the digest has {len} bytes, and one for Ed25519ph or Ed448ph has 64")
            }
            Self::DigestIsText => f.write_str(
                "the digest looks like hex or base64; decode it, or name its hash function",
            ),
        }
    }
}
