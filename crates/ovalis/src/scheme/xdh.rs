//! X25519 and X448 (RFC 7748).
//!
//! ```
//! use ovalis::xdh::{Algorithm, PublicKey, SecretKey};
//!
//! let ours = SecretKey::generate(Algorithm::X25519)?;
//! let theirs = SecretKey::generate(Algorithm::X25519)?;
//! let received = PublicKey::from_bytes(Algorithm::X25519, &theirs.public_key()?.to_bytes())?;
//! assert_eq!(*ours.derive(&received)?, *theirs.derive(&ours.public_key()?)?);
//! # Ok::<(), ovalis::Error>(())
//! ```

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::SharedSecret;
use crate::arch::{WORD_BITS, frame, scrubbed, valgrind};
use crate::curve::edwards::Rfc7748;
use crate::curve::mul::Multiplier;
use crate::curve::{Domain, EdwardsCurve};
use crate::field::PrimeField;
use crate::int::{Uint, words_for};
use crate::{Bytes, Error, Hardening, PointFault, Result, SecretBytes, catalog};

/// The length of the longest key.
pub const MAX_KEY_BYTES: usize = 56;

/// X25519 or X448. A program links only those that it names.
#[derive(Clone, Copy)]
pub struct Algorithm {
    name: &'static str,
    montgomery: &'static dyn Rfc7748,
    /// The curve that computes public keys. By default it is the Edwards one, which has a table.
    base: &'static dyn Rfc7748,
    hardening: Option<Hardening>,
}

impl Algorithm {
    /// On Curve25519.
    pub const X25519: Self = Self {
        name: "X25519",
        montgomery: &catalog::CURVE25519,
        base: &catalog::ED25519,
        hardening: None,
    };
    /// On Curve448.
    pub const X448: Self = Self {
        name: "X448",
        montgomery: &catalog::CURVE448,
        base: &catalog::ED448,
        hardening: None,
    };
    /// Both.
    pub const ALL: &[Self] = &[Self::X25519, Self::X448];

    /// The one that works on this curve.
    pub fn for_curve(domain: &Domain) -> Option<Self> {
        Self::ALL.iter().copied().find(|algorithm| algorithm.domain() == domain)
    }

    /// The same algorithm on another back end, which must have its curve.
    pub fn over<F: PrimeField>(self, curve: &'static EdwardsCurve<F>) -> Result<Self>
    where
        EdwardsCurve<F>: Sync,
    {
        (curve.domain == *self.domain())
            .then_some(Self { montgomery: curve, base: curve, ..self })
            .ok_or(Error::CurveMismatch)
    }

    /// The same algorithm under the hardened setting. Keys made with it keep the setting.
    pub const fn with_hardening(self, hardening: Hardening) -> Self {
        Self { hardening: Some(hardening), ..self }
    }

    /// `X25519` or `X448`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The curve's parameters and names. Its OID is the algorithm's in RFC 8410.
    pub fn domain(self) -> &'static Domain {
        self.montgomery.domain()
    }

    /// The length of a private key, of a public key and of a shared secret: 32 or 56 bytes.
    pub fn key_len(self) -> usize {
        self.domain().field_bytes()
    }

    /// The u of the clamped scalar times the point.
    ///
    /// The point may be on the twist, so the scalar cannot be blinded, nor the result checked to be
    /// on the curve. Under the hardened setting two ladders from random coordinates must agree.
    fn ladder(self, scalar: &Uint, u: &Uint) -> Result<Zeroizing<Uint>> {
        let bits = self.domain().field_bits();
        let run = |randomizer: Option<&Uint>| {
            let k = Multiplier { words: scalar.low_words(words_for(bits)), bits, randomizer };
            self.montgomery.ladder(&k, u).map(Zeroizing::new)
        };
        let Some(hardening) = self.hardening else { return run(None) };
        frame::wiped(frame::SCHEME, || {
            let randomized = || run(Some(&*hardening.scale(self.domain())?));
            let (first, second) = (randomized()?, randomized()?);
            // Public: only a fault makes them differ.
            first.equals(&second).declassify().then_some(first).ok_or(Error::Fault)
        })
    }
}

named_algorithm!(Algorithm);

/// The scalar for little-endian bytes: a multiple of the cofactor with as many bits as the field.
pub(super) fn clamped(domain: &Domain, bytes: &[u8]) -> Zeroizing<Uint> {
    let top = domain.field_bits() - 1;
    let mut scalar = Zeroizing::new(Uint::from_le_bytes(bytes).low_bits(top));
    if let Some(word) = scalar.0.get_mut(top / WORD_BITS) {
        *word |= 1 << (top % WORD_BITS);
    }
    scalar.0[0] &= domain.parameters().cofactor.0[0].wrapping_neg();
    scalar
}

/// A private key: any 32 or 56 bytes.
#[derive(Clone)]
pub struct SecretKey {
    algorithm: Algorithm,
    bytes: SecretBytes<MAX_KEY_BYTES>,
}

impl SecretKey {
    /// A new key from the operating system's randomness.
    #[cfg(feature = "std")]
    pub fn generate(algorithm: Algorithm) -> Result<Self> {
        Self::generate_with(algorithm, &mut crate::OsRng)
    }

    /// A new key.
    pub fn generate_with<R: TryCryptoRng + ?Sized>(
        algorithm: Algorithm,
        rng: &mut R,
    ) -> Result<Self> {
        scrubbed(|| {
            let mut bytes = SecretBytes::zeroed(algorithm.key_len());
            rng.try_fill_bytes(&mut bytes.0).map_err(|_| Error::Randomness)?;
            Ok(Self { algorithm, bytes })
        })
    }

    /// From [`key_len`](Algorithm::key_len) bytes, clamped or not.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        frame::wiped(frame::HELPERS, || {
            let bytes = Bytes::exactly(algorithm.key_len(), bytes).ok_or(
                Error::InvalidParameter("an X25519 private key has 32 bytes, and an X448 one 56"),
            )?;
            Ok(Self { algorithm, bytes: SecretBytes(bytes) })
        })
    }

    /// The bytes, as they were given.
    pub fn to_bytes(&self) -> SecretBytes<MAX_KEY_BYTES> {
        frame::wiped(frame::HELPERS, || self.bytes.clone())
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The clamped scalar modulo the order, big-endian. With a peer in the subgroup it gives the
    /// same secret, on this form of the curve or another.
    pub fn to_scalar(&self) -> SecretBytes<MAX_KEY_BYTES> {
        let mut bytes = SecretBytes::zeroed(self.algorithm.key_len());
        scrubbed(|| self.residue().write_be_bytes(&mut bytes.0));
        bytes
    }

    fn residue(&self) -> Zeroizing<Uint> {
        let domain = self.algorithm.domain();
        let (order, scalar) = (domain.order(), clamped(domain, &self.bytes));
        Zeroizing::new(order.reduce(scalar.low_words(order.len())))
    }

    /// Computes the public key.
    pub fn public_key(&self) -> Result<PublicKey> {
        let (algorithm, domain) = (self.algorithm, self.algorithm.domain());
        let mut u = scrubbed(|| {
            if algorithm.hardening.is_some() {
                return algorithm
                    .ladder(&clamped(domain, &self.bytes), &domain.parameters().gx)
                    .map(|u| *u);
            }
            algorithm.base.montgomery_base(&Multiplier::residue(&self.residue(), domain.order()))
        })?;
        // Public: it is the public key.
        valgrind::mark_public(&mut u);
        let mut bytes = Bytes::zeroed(algorithm.key_len());
        u.write_le_bytes(&mut bytes);
        Ok(PublicKey { algorithm, bytes })
    }

    /// The shared secret. A peer of small order, which would make it zero, is refused.
    pub fn derive(&self, peer: &PublicKey) -> Result<SharedSecret> {
        if self.algorithm != peer.algorithm {
            return Err(Error::CurveMismatch);
        }
        let domain = self.algorithm.domain();
        let bits = domain.field_bits();
        scrubbed(|| {
            let u = Uint::from_le_bytes(&peer.bytes).low_bits(bits);
            let shared = self.algorithm.ladder(&clamped(domain, &self.bytes), &u)?;
            // Public: the secret is zero for every key if the peer has small order, and otherwise
            // for almost no key.
            if shared.is_zero().declassify() {
                return Err(PointFault::SmallOrder.into());
            }
            let mut secret = SecretBytes::zeroed(domain.field_bytes());
            shared.write_le_bytes(&mut secret.0);
            Ok(secret)
        })
    }
}

impl ZeroizeOnDrop for SecretKey {}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

/// A public key: a little-endian u. As the RFC demands, it may be unreduced or on the twist, and
/// X25519 ignores its top bit. Two keys are equal if their bytes are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey {
    algorithm: Algorithm,
    bytes: Bytes<MAX_KEY_BYTES>,
}

impl PublicKey {
    /// From any [`key_len`](Algorithm::key_len) bytes.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let bytes = Bytes::exactly(algorithm.key_len(), bytes).ok_or(PointFault::Encoding)?;
        Ok(Self { algorithm, bytes })
    }

    /// The bytes, as they were given.
    pub fn to_bytes(&self) -> Bytes<MAX_KEY_BYTES> {
        self.bytes.clone()
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}
