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

mod batch;

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::SharedSecret;
use super::random::fill_key;
use crate::arch::{WORD_BITS, frame, scrubbed, valgrind};
use crate::curve::edwards::{MontgomeryBase, Rfc7748};
use crate::curve::mul::Multiplier;
use crate::curve::{Domain, EdwardsCurve};
use crate::field::PrimeField;
use crate::int::{Uint, read_le_bytes};
use crate::{Bytes, Error, Hardening, PointFault, Result, SecretBytes, catalog};

/// The length of the longest key.
pub const MAX_KEY_BYTES: usize = 56;

/// X25519 or X448. A program links only those that it names.
#[derive(Clone, Copy)]
pub struct Algorithm {
    montgomery: &'static dyn Rfc7748,
    /// By default it works on the Edwards curve, which has a table.
    base: &'static dyn MontgomeryBase,
    /// The setting comes with its code, so that only a program that asks for it links that.
    hardened: Option<(Hardening, HardenedLadder)>,
}

type HardenedLadder = fn(Hardening, &dyn Rfc7748, &mut Uint, &Uint) -> Result<()>;

impl Algorithm {
    /// On Curve25519.
    pub const X25519: Self = Self {
        montgomery: &catalog::CURVE25519,
        base: catalog::ED25519_MONTGOMERY_BASE,
        hardened: None,
    };
    /// On Curve448.
    pub const X448: Self = Self {
        montgomery: &catalog::CURVE448,
        base: catalog::ED448_MONTGOMERY_BASE,
        hardened: None,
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
        Self { hardened: Some((hardening, Hardening::ladder)), ..self }
    }

    /// `X25519` or `X448`.
    pub fn name(self) -> &'static str {
        if self.key_len() == 32 { "X25519" } else { "X448" }
    }

    /// The curve's parameters and names. Its OID is the algorithm's in RFC 8410.
    #[inline(always)]
    pub fn domain(self) -> &'static Domain {
        self.montgomery.domain()
    }

    /// The length of a private key, of a public key and of a shared secret: 32 or 56 bytes.
    #[inline(always)]
    pub fn key_len(self) -> usize {
        self.domain().field_bytes()
    }

    /// Replaces the u of a point by that of the clamped scalar times the point.
    fn ladder(&self, u: &mut Uint, scalar: &Uint, bits: usize) -> Result<()> {
        let k = &Multiplier { words: scalar.words(), bits, randomizer: None };
        match self.hardened {
            None => self.montgomery.ladder(u, k),
            Some((hardening, ladder)) => ladder(hardening, self.montgomery, u, scalar),
        }
    }
}

named_algorithm!(Algorithm);

called_in_firmware!(
    /// Reads little-endian bytes into a zero, without any from bit `bits` up. Only the top word
    /// that they reach may have such bits.
    pub(super) fn read_low_bits(out: &mut Uint, bytes: &[u8], bits: usize) {
        read_le_bytes(&mut out.0, bytes);
        if let Some(word) = out.0.get_mut(bits / WORD_BITS) {
            *word &= (1 << (bits % WORD_BITS)) - 1;
        }
    }
);

/// Sets a zero to the scalar for a key's bytes: a multiple of the cofactor with as many bits as the
/// field.
pub(super) fn clamp(scalar: &mut Uint, domain: &Domain, bytes: &[u8]) {
    let top = domain.field_bits() - 1;
    read_low_bits(scalar, bytes, domain.field_bits());
    if let Some(word) = scalar.0.get_mut(top / WORD_BITS) {
        *word |= 1 << (top % WORD_BITS);
    }
    scalar.0[0] &= domain.parameters().cofactor.0[0].wrapping_neg();
}

fn copy_of(key: &[u8]) -> SecretBytes<MAX_KEY_BYTES> {
    frame::wiped(frame::COPYING, || SecretBytes(Bytes::starting(key)))
}

/// A private key: any 32 or 56 bytes.
#[derive(Clone)]
// In the other order a move calls `memcpy`, which costs firmware 900 bytes.
#[repr(C)]
pub struct SecretKey {
    bytes: SecretBytes<MAX_KEY_BYTES>,
    algorithm: Algorithm,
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
            fill_key(&mut bytes.0, rng)?;
            Ok(Self { algorithm, bytes })
        })
    }

    /// From [`key_len`](Algorithm::key_len) bytes, clamped or not.
    #[inline(always)]
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        if bytes.len() != algorithm.key_len() {
            let fault = "an X25519 private key has 32 bytes, and an X448 one 56";
            return Err(Error::InvalidParameter(fault));
        }
        Ok(Self { algorithm, bytes: copy_of(bytes) })
    }

    /// The bytes, as they were given.
    pub fn to_bytes(&self) -> SecretBytes<MAX_KEY_BYTES> {
        copy_of(&self.bytes)
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The clamped scalar modulo the order, big-endian. With a peer in the subgroup it gives the
    /// same secret, on this form of the curve or another.
    pub fn to_scalar(&self) -> SecretBytes<MAX_KEY_BYTES> {
        let mut bytes = SecretBytes::zeroed(self.algorithm.key_len());
        scrubbed(|| {
            let (domain, mut scalar) = (self.algorithm.domain(), Zeroizing::new(Uint::ZERO));
            clamp(&mut scalar, domain, &self.bytes);
            Zeroizing::new(domain.order().reduce(scalar.words())).write_be_bytes(&mut bytes.0);
        });
        bytes
    }

    /// The u of the key's multiple of the peer's point, or else of the generator.
    fn multiply(&self, peer: Option<&PublicKey>) -> Result<SharedSecret> {
        scrubbed(|| {
            let (algorithm, domain) = (&self.algorithm, self.algorithm.domain());
            let (mut scalar, mut u) = (Zeroizing::new(Uint::ZERO), Zeroizing::new(Uint::ZERO));
            let (scalar, u) = (&mut *scalar, &mut *u);
            clamp(scalar, domain, &self.bytes);
            if peer.is_none() && algorithm.hardened.is_none() {
                algorithm.base.montgomery_base(u, domain.order(), scalar)?;
            } else {
                match peer {
                    Some(peer) => read_low_bits(u, &peer.bytes, domain.field_bits()),
                    None => *u = domain.parameters().gx,
                }
                algorithm.ladder(u, scalar, domain.field_bits())?;
            }
            // Public: the result is zero for every key if the peer has small order, and otherwise
            // for almost no key.
            if peer.is_some() && u.is_zero().declassify() {
                return Err(PointFault::SmallOrder.into());
            }
            let mut bytes = SecretBytes::zeroed(domain.field_bytes());
            u.write_le_bytes(&mut bytes.0);
            Ok(bytes)
        })
    }

    /// Computes the public key.
    pub fn public_key(&self) -> Result<PublicKey> {
        let mut bytes = Bytes::starting(&self.multiply(None)?);
        // Public: it is the public key.
        valgrind::mark_public(&mut bytes);
        Ok(PublicKey { algorithm: self.algorithm, bytes })
    }

    /// The shared secret. A peer of small order, which would make it zero, is refused.
    pub fn derive(&self, peer: &PublicKey) -> Result<SharedSecret> {
        // The two algorithms' keys differ in length.
        if self.bytes.len() != peer.bytes.len() {
            return Err(Error::CurveMismatch);
        }
        self.multiply(Some(peer))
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
