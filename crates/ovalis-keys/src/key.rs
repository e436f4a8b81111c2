//! Keys of every algorithm, as one type.

use ovalis::curve::Domain;
use ovalis::front::KeyRef;
use ovalis::{Policy, eddsa, rsa, xdh};

use crate::{Algorithm, Buffer, Error, Restrictions, Result};

pub(crate) const MISMATCH: &str = "the public key stored with it does not match it";

/// A private key, with what its file said of it. Make one from a key of the `ovalis` crate with
/// `into`.
#[derive(Clone, Debug)]
pub struct PrivateKey {
    pub(crate) material: PrivateMaterial,
    pub(crate) restrictions: Restrictions,
    /// Whether it was read from under a password.
    pub(crate) was_locked: bool,
}

/// A validated public key, with what its file said of it. Keys are equal if their numbers are.
#[derive(Clone, Debug)]
pub struct PublicKey {
    pub(crate) material: PublicMaterial,
    pub(crate) restrictions: Restrictions,
}

/// The numbers of a private key.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds a few keys")]
pub enum PrivateMaterial {
    /// A scalar on a curve.
    Ec(ovalis::SecretKey),
    /// An Ed25519 or Ed448 key.
    EdDsa(eddsa::SecretKey),
    /// An X25519 or X448 key.
    Xdh(xdh::SecretKey),
    /// An RSA key.
    Rsa(Box<rsa::SecretKey>),
}

/// The numbers of a public key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds a few keys")]
pub enum PublicMaterial {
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

/// Runs `$body` with `$key` as the front door takes it, whatever its kind.
macro_rules! with_key {
    ($this:ident: $material:ident, |$key:ident| $body:expr) => {
        with_key!($this: $material, |$key| $body, Ec EdDsa Xdh)
    };
    ($this:ident: $material:ident, |$key:ident| $body:expr, $($unboxed:ident)*) => {
        match &$this.material {
            $($crate::$material::$unboxed(material) => {
                let $key = $this.front(material);
                $body
            })*
            $crate::$material::Rsa(material) => {
                let $key = $this.front(&**material);
                $body
            }
        }
    };
}

macro_rules! shared_methods {
    ($($key:ident $material:ident,)*) => {$(
        impl $key {
            /// The key of the `ovalis` crate, which knows nothing of restrictions.
            pub fn material(&self) -> &$material {
                &self.material
            }

            /// What its file said that it is for.
            pub fn restrictions(&self) -> Restrictions {
                self.restrictions
            }

            /// The same key under other restrictions. [`Restrictions::NONE`] lifts them all.
            pub fn with_restrictions(self, restrictions: Restrictions) -> Self {
                Self { restrictions, ..self }
            }

            /// Its curve, borrowed, which [`algorithm`](Self::algorithm) would copy.
            pub(crate) fn domain(&self) -> Option<&Domain> {
                match &self.material {
                    $material::Ec(key) => Some(key.curve()),
                    $material::EdDsa(key) => Some(key.algorithm().domain()),
                    $material::Xdh(key) => Some(key.algorithm().domain()),
                    $material::Rsa(_) => None,
                }
            }

            /// This key's `material`, under its restrictions.
            pub(crate) fn front<'a, K>(&'a self, material: &'a K) -> KeyRef<'a, K> {
                KeyRef::new(material).restricted(&self.restrictions)
            }
        }
    )*};
}

shared_methods! {
    PrivateKey PrivateMaterial,
    PublicKey PublicMaterial,
}

macro_rules! conversions {
    ($($variant:ident: $private:ty, $public:ty;)*) => {$(
        impl From<$private> for PrivateKey {
            fn from(key: $private) -> Self {
                let material = PrivateMaterial::$variant(key.into());
                Self { material, restrictions: Restrictions::default(), was_locked: false }
            }
        }

        impl From<$public> for PublicKey {
            fn from(key: $public) -> Self {
                let material = PublicMaterial::$variant(key.into());
                Self { material, restrictions: Restrictions::default() }
            }
        }
    )*};
}

conversions! {
    Ec: ovalis::SecretKey, ovalis::PublicKey;
    EdDsa: eddsa::SecretKey, eddsa::PublicKey;
    Xdh: xdh::SecretKey, xdh::PublicKey;
    Rsa: rsa::SecretKey, rsa::PublicKey;
}

/// Runs a step that moves an RSA private key by value, and wipes the copies that this leaves on the
/// stack. Each has 11 KB, and a build without optimisation makes many more of them.
pub fn moving_rsa_key<T>(step: impl FnOnce() -> T) -> T {
    const DEPTH: usize = if cfg!(debug_assertions) { 256 } else { 96 } * 1024;
    ovalis::scrubbed_to::<DEPTH, T>(step)
}

fn no_bare_form() -> Error {
    Error::Unsuitable("an RSA key has no bare form; write it as PEM or DER".into())
}

impl PrivateKey {
    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(algorithm: &Algorithm, bytes: &[u8]) -> Result<Self> {
        Ok(match algorithm {
            Algorithm::Ec(curve) => ovalis::SecretKey::from_bytes(curve.clone(), bytes)?.into(),
            Algorithm::EdDsa(algorithm) => eddsa::SecretKey::from_bytes(*algorithm, bytes)?.into(),
            Algorithm::Xdh(algorithm) => xdh::SecretKey::from_bytes(*algorithm, bytes)?.into(),
            Algorithm::Rsa(_) => return Err(no_bare_form()),
        })
    }

    /// The same key under another policy for signing and deriving.
    pub fn with_policy(self, policy: Policy) -> Self {
        let material = match self.material {
            PrivateMaterial::Ec(key) => PrivateMaterial::Ec(key.with_policy(policy)),
            PrivateMaterial::Rsa(key) => {
                PrivateMaterial::Rsa(moving_rsa_key(|| key.with_policy(policy).into()))
            }
            other => other,
        };
        Self { material, ..self }
    }

    /// Its kind and size.
    pub fn algorithm(&self) -> Algorithm {
        match &self.material {
            PrivateMaterial::Ec(key) => Algorithm::Ec(key.curve().clone()),
            PrivateMaterial::EdDsa(key) => Algorithm::EdDsa(key.algorithm()),
            PrivateMaterial::Xdh(key) => Algorithm::Xdh(key.algorithm()),
            PrivateMaterial::Rsa(key) => Algorithm::Rsa(key.public_key().bits()),
        }
    }

    /// Computes the public key.
    pub fn public_key(&self) -> Result<PublicKey> {
        let key: PublicKey = match &self.material {
            PrivateMaterial::Ec(key) => key.public_key()?.into(),
            PrivateMaterial::EdDsa(key) => key.public_key().clone().into(),
            PrivateMaterial::Xdh(key) => key.public_key()?.into(),
            PrivateMaterial::Rsa(key) => key.public_key().clone().into(),
        };
        Ok(key.with_restrictions(self.restrictions.of_public_half()))
    }

    /// The bare key: the scalar, as long as the order, or the bytes of a 25519 or 448 key.
    pub fn to_bytes(&self) -> Result<Buffer> {
        Ok(Buffer::new(match &self.material {
            PrivateMaterial::Ec(key) => key.to_bytes().to_vec(),
            PrivateMaterial::EdDsa(key) => key.to_bytes().to_vec(),
            PrivateMaterial::Xdh(key) => key.to_bytes().to_vec(),
            PrivateMaterial::Rsa(_) => return Err(no_bare_form()),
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
    /// From a SEC 1 point, or the bytes of a 25519 or 448 key.
    pub fn from_bytes(algorithm: &Algorithm, bytes: &[u8]) -> Result<Self> {
        Ok(match algorithm {
            Algorithm::Ec(curve) => ovalis::PublicKey::from_bytes(curve.clone(), bytes)?.into(),
            Algorithm::EdDsa(algorithm) => eddsa::PublicKey::from_bytes(*algorithm, bytes)?.into(),
            Algorithm::Xdh(algorithm) => xdh::PublicKey::from_bytes(*algorithm, bytes)?.into(),
            Algorithm::Rsa(_) => return Err(no_bare_form()),
        })
    }

    /// Its kind and size.
    pub fn algorithm(&self) -> Algorithm {
        match &self.material {
            PublicMaterial::Ec(key) => Algorithm::Ec(key.curve().clone()),
            PublicMaterial::EdDsa(key) => Algorithm::EdDsa(key.algorithm()),
            PublicMaterial::Xdh(key) => Algorithm::Xdh(key.algorithm()),
            PublicMaterial::Rsa(key) => Algorithm::Rsa(key.bits()),
        }
    }

    /// The bare key: the SEC 1 point, or RSA's n.
    pub fn to_bytes(&self, compressed: bool) -> Result<Vec<u8>> {
        Ok(match &self.material {
            PublicMaterial::Ec(key) if compressed => key.to_sec1_compressed()?.to_vec(),
            PublicMaterial::Ec(key) => key.to_sec1().to_vec(),
            PublicMaterial::EdDsa(key) => key.to_bytes().to_vec(),
            PublicMaterial::Xdh(key) => key.to_bytes().to_vec(),
            PublicMaterial::Rsa(key) => key.modulus().to_vec(),
        })
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.material == other.material
    }
}

impl Eq for PublicKey {}

/// The restrictions of two copies of one key, which must not contradict each other.
pub(crate) fn merged(ours: Restrictions, theirs: Restrictions) -> Result<Restrictions> {
    ours.merged(theirs).ok_or_else(|| {
        Error::Ambiguous(format!("one copy of the key is for {ours}, and another for {theirs}"))
    })
}

impl Key {
    /// Its kind and size.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Private(key) => key.algorithm(),
            Self::Public(key) => key.algorithm(),
        }
    }

    /// What its file said that it is for.
    pub fn restrictions(&self) -> Restrictions {
        match self {
            Self::Private(key) => key.restrictions,
            Self::Public(key) => key.restrictions,
        }
    }

    /// The same key under other restrictions. [`Restrictions::NONE`] lifts them all.
    pub fn with_restrictions(self, restrictions: Restrictions) -> Self {
        match self {
            Self::Private(key) => Self::Private(key.with_restrictions(restrictions)),
            Self::Public(key) => Self::Public(key.with_restrictions(restrictions)),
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
