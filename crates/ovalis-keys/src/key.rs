//! Keys of every algorithm, as one type.

use ovalis::{OsRng, Policy, eddsa, rsa, xdh};

use crate::{Algorithm, Buffer, Error, Result};

pub(crate) const MISMATCH: &str = "the public key stored with it does not match it";

/// A private key.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds a few keys")]
pub enum PrivateKey {
    /// A scalar on a curve.
    Ec(ovalis::SecretKey),
    /// An Ed25519 or Ed448 key.
    EdDsa(eddsa::SecretKey),
    /// An X25519 or X448 key.
    Xdh(xdh::SecretKey),
    /// An RSA key.
    Rsa(Box<rsa::SecretKey>),
}

/// A validated public key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds a few keys")]
pub enum PublicKey {
    /// A point of a curve.
    Ec(ovalis::PublicKey),
    /// An Ed25519 or Ed448 key.
    EdDsa(eddsa::PublicKey),
    /// An X25519 or X448 key.
    Xdh(xdh::PublicKey),
    /// An RSA key.
    Rsa(Box<rsa::PublicKey>),
}

/// A key of either kind.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program holds a few keys")]
pub enum Key {
    /// A private key, which also gives its public key.
    Private(PrivateKey),
    /// A public key alone.
    Public(PublicKey),
}

impl PrivateKey {
    /// A new key from the operating system's randomness.
    pub fn generate(algorithm: &Algorithm, policy: Policy) -> Result<Self> {
        Ok(match algorithm {
            Algorithm::Ec(curve) => {
                Self::Ec(ovalis::SecretKey::generate_with(curve.clone(), &mut OsRng, policy)?)
            }
            Algorithm::EdDsa(algorithm) => Self::EdDsa(eddsa::SecretKey::generate(*algorithm)?),
            Algorithm::Xdh(algorithm) => Self::Xdh(xdh::SecretKey::generate(*algorithm)?),
            &Algorithm::Rsa(bits) => {
                rsa::SecretKey::generate_with(bits, &mut OsRng, policy, &mut |_| ())?.into()
            }
        })
    }

    /// The same key under another policy for signing and deriving.
    pub fn with_policy(self, policy: Policy) -> Self {
        match self {
            Self::Ec(key) => Self::Ec(key.with_policy(policy)),
            Self::EdDsa(_) | Self::Xdh(_) => self,
            Self::Rsa(key) => key.with_policy(policy).into(),
        }
    }

    /// What the key is for.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ec(key) => Algorithm::Ec(key.curve().clone()),
            Self::EdDsa(key) => Algorithm::EdDsa(key.algorithm()),
            Self::Xdh(key) => Algorithm::Xdh(key.algorithm()),
            Self::Rsa(key) => Algorithm::Rsa(key.public_key().bits()),
        }
    }

    /// Computes the public key.
    pub fn public_key(&self) -> Result<PublicKey> {
        Ok(match self {
            Self::Ec(key) => PublicKey::Ec(key.public_key()?),
            Self::EdDsa(key) => PublicKey::EdDsa(key.public_key().clone()),
            Self::Xdh(key) => PublicKey::Xdh(key.public_key()?),
            Self::Rsa(key) => key.public_key().clone().into(),
        })
    }

    /// The bare key: the scalar, as long as the order, or the bytes of a 25519 or 448 key.
    pub fn to_bytes(&self) -> Result<Buffer> {
        Ok(Buffer::new(match self {
            Self::Ec(key) => key.to_bytes().to_vec(),
            Self::EdDsa(key) => key.to_bytes().to_vec(),
            Self::Xdh(key) => key.to_bytes().to_vec(),
            Self::Rsa(_) => {
                return Err(Error::Unsuitable(
                    "an RSA private key has no bare form; write it as PEM or DER".into(),
                ));
            }
        }))
    }

    /// The key, if it is the private half of `stored`.
    pub(crate) fn matching(self, stored: &PublicKey) -> Result<Self> {
        if self.public_key()? != *stored {
            return Err(crate::error::invalid("private key", MISMATCH));
        }
        Ok(self)
    }
}

impl PublicKey {
    /// What the key is for.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ec(key) => Algorithm::Ec(key.curve().clone()),
            Self::EdDsa(key) => Algorithm::EdDsa(key.algorithm()),
            Self::Xdh(key) => Algorithm::Xdh(key.algorithm()),
            Self::Rsa(key) => Algorithm::Rsa(key.bits()),
        }
    }

    /// The bare key: the SEC 1 point, or RSA's n.
    pub fn to_bytes(&self, compressed: bool) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Ec(key) if compressed => key.to_sec1_compressed()?.to_vec(),
            Self::Ec(key) => key.to_sec1().to_vec(),
            Self::EdDsa(key) => key.to_bytes().to_vec(),
            Self::Xdh(key) => key.to_bytes().to_vec(),
            Self::Rsa(key) => key.modulus().to_vec(),
        })
    }
}

impl From<rsa::SecretKey> for PrivateKey {
    fn from(key: rsa::SecretKey) -> Self {
        Self::Rsa(Box::new(key))
    }
}

impl From<rsa::PublicKey> for PublicKey {
    fn from(key: rsa::PublicKey) -> Self {
        Self::Rsa(Box::new(key))
    }
}

impl Key {
    /// What the key is for.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Private(key) => key.algorithm(),
            Self::Public(key) => key.algorithm(),
        }
    }

    /// The key, or the public half of a private one.
    pub fn public_key(&self) -> Result<PublicKey> {
        match self {
            Self::Private(key) => key.public_key(),
            Self::Public(key) => Ok(key.clone()),
        }
    }

    /// The key, if it is private.
    pub fn into_private(self) -> Result<PrivateKey> {
        match self {
            Self::Private(key) => Ok(key),
            Self::Public(_) => {
                Err(Error::Unsuitable("it is a public key, and a private key is needed".into()))
            }
        }
    }
}
