//! Ed25519 and Ed448, with their context and prehashed variants (RFC 8032).
//!
//! ```
//! use ovalis::eddsa::{Algorithm, Signature, SecretKey, PublicKey};
//!
//! let key = SecretKey::generate(Algorithm::ED25519)?;
//! let signature = key.sign(b"message")?;
//!
//! let public = PublicKey::from_bytes(Algorithm::ED25519, &key.public_key().to_bytes())?;
//! public.verify(b"message", &Signature::from_bytes(&signature.to_bytes())?)?;
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! Verification uses the cofactored equation of the RFC, hSB = hR + hkA with h = 8 or 4. A and R
//! must be encoded canonically, S must be below the order, and a key of small order is refused.

mod batch;
mod hardened;
mod sign;
mod verify;

use shake::{ExtendableOutput, Shake256, Update};
pub use sign::SecretKey;
pub use verify::PublicKey;
use zeroize::Zeroizing;

use super::hash::{Pieces, Sha512, digest, stack_bytes};
use crate::arch::frame;
use crate::curve::edwards::{EdwardsBase, NoGenerator, Rfc8032};
use crate::curve::{Domain, EdwardsCurve};
use crate::field::PrimeField;
use crate::int::{MAX_FIELD_BITS, Uint, read_le_bytes, words_for};
use crate::{Bytes, Error, Hardening, Result, SecretBytes, SignatureFault, catalog};

/// The length of the longest key.
pub const MAX_KEY_BYTES: usize = 57;
/// The length of the longest signature.
pub const MAX_SIGNATURE_BYTES: usize = 2 * MAX_KEY_BYTES;
/// The length of the digest that the prehashed variants sign.
pub const DIGEST_BYTES: usize = 64;

/// The length of the longest signature, and so of its hashes, on the curves that this build allows.
const LONGEST: usize = if MAX_FIELD_BITS < 448 { 64 } else { MAX_SIGNATURE_BYTES };

/// Ed25519 or Ed448. A program links only those that it names.
#[derive(Clone, Copy)]
pub struct Algorithm {
    descriptor: &'static Descriptor,
    curve: &'static dyn Rfc8032,
    generator: &'static dyn EdwardsBase,
    /// The setting comes with its code, so that only a program that asks for it links that.
    hardened: Option<(Hardening, &'static hardened::Steps)>,
}

struct Descriptor {
    name: &'static str,
    /// Fills the output, which for SHA-512 is 64 bytes.
    hash: fn(Pieces, &mut [u8]),
    /// The prefix of the RFC's dom2 or dom4, and whether the plain variant omits it.
    separator: (&'static [u8], bool),
}

const ED25519: Descriptor = Descriptor {
    name: "Ed25519",
    hash: digest::<Sha512>,
    separator: (b"SigEd25519 no Ed25519 collisions", true),
};

const ED448: Descriptor = Descriptor {
    name: "Ed448",
    hash: |message, out| {
        frame::wiped(stack_bytes::<Shake256>(), || {
            let mut state = Shake256::default();
            message(&mut |piece| state.update(piece));
            state.finalize_xof_into(out);
        })
    },
    separator: (b"SigEd448", false),
};

impl Algorithm {
    /// With SHA-512.
    pub const ED25519: Self = Self {
        descriptor: &ED25519,
        curve: &catalog::ED25519,
        generator: catalog::ED25519_BASE,
        hardened: None,
    };
    /// With SHAKE256.
    pub const ED448: Self = Self {
        descriptor: &ED448,
        curve: &catalog::ED448,
        generator: catalog::ED448_BASE,
        hardened: None,
    };
    /// Both.
    pub const ALL: &[Self] = &[Self::ED25519, Self::ED448];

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
            .then_some(Self { curve, generator: curve, ..self })
            .ok_or(Error::CurveMismatch)
    }

    /// The same algorithm under the hardened setting. Keys made with it keep the setting.
    pub const fn with_hardening(self, hardening: Hardening) -> Self {
        Self { hardened: Some((hardening, hardened::STEPS)), ..self }
    }

    /// The same algorithm without the code for private keys, which then fail. A public key holds its
    /// algorithm, and so links that code wherever the compiler loses sight of the key, as across C.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn for_verifying(self) -> Self {
        Self { generator: &NoGenerator, hardened: None, ..self }
    }

    /// `Ed25519` or `Ed448`.
    #[inline(always)]
    pub fn name(self) -> &'static str {
        self.descriptor.name
    }

    /// The curve's parameters and names. Its OID is the algorithm's in RFC 8410.
    #[inline(always)]
    pub fn domain(self) -> &'static Domain {
        self.curve.domain()
    }

    /// The length of a private or public key, and of half a signature: 32 or 57 bytes.
    #[inline(always)]
    pub fn key_len(self) -> usize {
        key_len(self.domain())
    }

    /// The digest that the prehashed variant signs, which is also written into `out`.
    #[inline(always)]
    pub fn prehash<'a>(self, message: Pieces, out: &'a mut [u8; DIGEST_BYTES]) -> &'a [u8] {
        (self.descriptor.hash)(message, out);
        out
    }

    fn scalar(self, variant: Variant, parts: [&[u8]; 2], message: Pieces) -> Zeroizing<Uint> {
        self.descriptor.scalar(self.domain(), variant, parts, message)
    }
}

#[inline(always)]
fn key_len(domain: &Domain) -> usize {
    domain.field_bits() / 8 + 1
}

impl Descriptor {
    /// H(dom || parts || message) modulo the order.
    #[inline(never)]
    fn scalar(
        &self,
        domain: &Domain,
        variant: Variant,
        parts: [&[u8]; 2],
        message: Pieces,
    ) -> Zeroizing<Uint> {
        let whole: Pieces = &|feed| {
            let (separator, is_optional) = self.separator;
            if !is_optional || variant.is_prehashed || !variant.context.is_empty() {
                feed(separator);
                feed(&[variant.is_prehashed.into(), variant.context.len() as u8]);
                feed(variant.context);
            }
            parts.into_iter().for_each(&mut *feed);
            message(feed);
        };
        let mut digest = SecretBytes::<LONGEST>::zeroed(2 * key_len(domain));
        (self.hash)(whole, &mut digest.0);
        let mut words = Zeroizing::new([0; words_for(8 * LONGEST)]);
        read_le_bytes(&mut *words, &digest);
        let len = words_for(8 * digest.len()).min(words.len());
        Zeroizing::new(domain.order().reduce(&words[..len]))
    }
}

named_algorithm!(Algorithm);

/// How a message is signed. The default is plain Ed25519 or Ed448.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant<'a> {
    context: &'a [u8],
    is_prehashed: bool,
}

impl<'a> Variant<'a> {
    /// Ed25519ctx, or Ed448 with a context, of up to 255 bytes. An empty one is the default.
    pub fn with_context(context: &'a [u8]) -> Result<Self> {
        if context.len() > 255 {
            return Err(Error::InvalidParameter("an EdDSA context has at most 255 bytes"));
        }
        Ok(Self { context, is_prehashed: false })
    }

    /// Ed25519ph or Ed448ph, with the same context. The message is then a digest from
    /// [`Algorithm::prehash`].
    pub fn prehashed(self) -> Self {
        Self { is_prehashed: true, ..self }
    }

    fn check(self, message: &[u8]) -> Result<()> {
        let fits = !self.is_prehashed || message.len() == DIGEST_BYTES;
        fits.then_some(()).ok_or(Error::DigestLength)
    }
}

/// R || S: 64 bytes for Ed25519, and 114 for Ed448.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(Bytes<LONGEST>);

impl Signature {
    /// Checks only the length. The rest is checked by verification.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let len = if bytes.len() == 64 { 64 } else { MAX_SIGNATURE_BYTES };
        Bytes::exactly(len, bytes).map(Self).ok_or(SignatureFault::Encoding.into())
    }

    /// The bytes.
    pub fn to_bytes(&self) -> Bytes<MAX_SIGNATURE_BYTES> {
        Bytes::starting(&self.0)
    }
}
