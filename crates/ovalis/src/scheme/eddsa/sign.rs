//! Private keys, and signing (RFC 8032, sections 5.1.5, 5.1.6, 5.2.5 and 5.2.6).

use core::cell::{Cell, RefCell};
use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::verify::encode;
use super::{Algorithm, LONGEST, MAX_KEY_BYTES, PublicKey, Shake256, Signature, Variant};
use crate::arch::{frame, scrubbed, scrubbed_to, valgrind};
use crate::curve::mul::Multiplier;
use crate::int::{Choice, Uint};
use crate::scheme::hash::{Pieces, stack_bytes};
use crate::scheme::random::fill_key;
use crate::scheme::xdh::clamp;
use crate::{Bytes, Error, Result, SecretBytes};

/// A private key: any 32 or 57 bytes. It computes its own public key, since two signatures of one
/// message under different public keys would give the private key away.
#[derive(Clone)]
pub struct SecretKey {
    seed: SecretBytes<MAX_KEY_BYTES>,
    /// The clamped scalar s modulo the order, in Montgomery's form.
    pub(super) scalar: Zeroizing<Uint>,
    pub(super) prefix: SecretBytes<MAX_KEY_BYTES>,
    pub(super) public: PublicKey,
}

/// point = kB, which the caller publishes.
fn public_multiple(algorithm: &Algorithm, point: &mut [Uint; 2], k: &Uint) -> Result<()> {
    let (generator, domain) = (algorithm.generator, algorithm.domain());
    match algorithm.hardened {
        None => generator.base(point, domain.order(), &[Multiplier::residue(k, domain.order())])?,
        Some((hardening, steps)) => (steps.base)(hardening, (generator, domain), point, k)?,
    }
    // Public: it is a public key, or half of a signature.
    valgrind::mark_public(point);
    Ok(())
}

#[inline(always)]
pub(super) fn random_seed<R: TryCryptoRng + ?Sized>(
    algorithm: Algorithm,
    rng: &mut R,
) -> Result<SecretBytes<MAX_KEY_BYTES>> {
    let mut seed = SecretBytes::zeroed(algorithm.key_len());
    fill_key(&mut seed.0, rng)?;
    Ok(seed)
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
        scrubbed(|| Self::from_bytes(algorithm, &random_seed(algorithm, rng)?))
    }

    /// From the [`key_len`](Algorithm::key_len) bytes that the RFC calls the private key.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        scrubbed(|| {
            Self::expand(
                algorithm,
                bytes,
                #[inline(always)]
                |point, scalar| public_multiple(&algorithm, point, scalar),
            )
        })
    }

    /// Hashes a seed into a key. `publish` writes the public point for the scalar. The caller wipes
    /// the stack.
    #[inline(always)]
    pub(super) fn expand(
        algorithm: Algorithm,
        bytes: &[u8],
        publish: impl FnOnce(&mut [Uint; 2], &Uint) -> Result<()>,
    ) -> Result<Self> {
        let (len, order) = (algorithm.key_len(), algorithm.domain().order());
        let copy = |bytes: &[u8]| {
            Bytes::exactly(len, bytes).map(SecretBytes).ok_or(Error::InvalidParameter(
                "an Ed25519 private key has 32 bytes, and an Ed448 one 57",
            ))
        };
        let seed = copy(bytes)?;
        let mut digest = SecretBytes::<LONGEST>::zeroed(2 * len);
        (algorithm.descriptor.hash)(&|feed| feed(&seed), &mut digest.0);
        let (low, high) = digest.split_at_checked(len).ok_or(Error::BufferTooSmall)?;
        let mut scalar = Zeroizing::new(Uint::ZERO);
        clamp(&mut scalar, algorithm.domain(), low);
        let scalar = Zeroizing::new(order.reduce(scalar.low_words(order.len())));
        let mut point = [Uint::ZERO; 2];
        publish(&mut point, &scalar)?;
        let public = PublicKey::trusted(algorithm, point);
        let scalar = Zeroizing::new(order.to_montgomery(&scalar));
        Ok(Self { seed, scalar, prefix: copy(high)?, public })
    }

    /// The bytes that [`from_bytes`](Self::from_bytes) takes.
    pub fn to_bytes(&self) -> SecretBytes<MAX_KEY_BYTES> {
        frame::wiped(frame::COPYING, || self.seed.clone())
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Signs with plain Ed25519 or Ed448. The signature depends only on the key and the message.
    pub fn sign(&self, message: &[u8]) -> Result<Signature> {
        self.sign_with(Variant::default(), message)
    }

    /// Signs with a context, or signs a digest.
    pub fn sign_with(&self, variant: Variant, message: &[u8]) -> Result<Signature> {
        variant.check(message)?;
        let message: Pieces = &|feed| feed(message);
        self.sign_twice_read(variant, message, |_, parts| {
            Ok(self.algorithm().scalar(variant, parts, message))
        })
    }

    /// Signs a digest from [`Algorithm::prehash`] with Ed25519ph or Ed448ph.
    pub fn sign_prehashed(&self, digest: &[u8]) -> Result<Signature> {
        self.sign_with(Variant::default().prehashed(), digest)
    }

    /// Signs a message that may change while it is read, such as a file or shared memory.
    ///
    /// EdDSA reads a message once for the nonce and once for the challenge. Two challenges for one
    /// nonce give the key away, so the second reading also computes the nonce again, and a
    /// difference is [`Error::Fault`].
    pub fn sign_pieces(&self, variant: Variant, message: Pieces) -> Result<Signature> {
        // This refuses the prehashed variants, whose message is a digest and never comes in pieces.
        variant.check(&[])?;
        let algorithm = self.algorithm();
        // The reader's frames, of unknown size, lie between the hash function's mark and its work
        // on the nonce. So a further wipe reaches below them.
        let message: Pieces = &|feed| {
            let mut frame = frame::Frame::new(stack_bytes::<Shake256>());
            message(&mut |piece| {
                frame.mark_if_deeper();
                feed(piece);
            });
        };
        self.sign_twice_read(variant, message, |r, parts| {
            let is_same = Cell::new(Choice::NO);
            let k = algorithm.scalar(variant, parts, &|for_challenge| {
                let for_challenge = RefCell::new(for_challenge);
                let both: Pieces = &|for_nonce| {
                    if let Ok(mut for_challenge) = for_challenge.try_borrow_mut() {
                        message(&mut |piece| {
                            for_nonce(piece);
                            for_challenge(piece);
                        });
                    }
                };
                frame::wiped(frame::HELPERS, || {
                    is_same.set(self.nonce(variant, both).equals(r));
                });
            });
            // Public: it shows only whether the message changed.
            is_same.get().declassify().then_some(k).ok_or(Error::Fault)
        })
    }

    /// r = H(prefix, message).
    #[inline(always)]
    pub(super) fn nonce(&self, variant: Variant, message: Pieces) -> Zeroizing<Uint> {
        self.algorithm().scalar(variant, [&self.prefix, &[]], message)
    }

    /// Writes S = r + ks.
    #[inline(always)]
    pub(super) fn respond(&self, out: &mut [u8], r: &Uint, k: &Uint) {
        let order = self.algorithm().domain().order();
        let mut s = order.add(r, &order.mul_montgomery(&self.scalar, k));
        // Public: this is the signature.
        valgrind::mark_public(&mut s);
        s.write_le_bytes(out);
    }

    /// `challenge` takes the nonce r and the bytes of R and A, and gives k = H(R, A, message).
    fn sign_twice_read(
        &self,
        variant: Variant,
        message: Pieces,
        challenge: impl FnOnce(&Uint, [&[u8]; 2]) -> Result<Zeroizing<Uint>>,
    ) -> Result<Signature> {
        let algorithm = self.algorithm();
        let len = algorithm.key_len();
        // It keeps no multiples of a point, and is quick enough for a deeper wipe to show.
        scrubbed_to::<{ 16 * 1024 }, _>(|| {
            let r = self.nonce(variant, message);
            let mut point = [Uint::ZERO; 2];
            public_multiple(&algorithm, &mut point, &r)?;
            let mut bytes = Bytes::zeroed(2 * len);
            let (commitment, rest) =
                bytes.split_at_mut_checked(len).ok_or(Error::BufferTooSmall)?;
            encode(commitment, &point);
            let k = challenge(&r, [commitment, &self.public.to_bytes()])?;
            match algorithm.hardened {
                None => self.respond(rest, &r, &k),
                Some((hardening, steps)) => (steps.respond)(hardening, self, rest, [&r, &k])?,
            }

            let signature = Signature(bytes);
            if let Some((hardening, steps)) = algorithm.hardened
                && hardening.repeats()
            {
                (steps.check)(self, variant, message, &r, &signature)?;
            }
            Ok(signature)
        })
    }
}

impl signature::Signer<Signature> for SecretKey {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        Ok(SecretKey::sign(self, message)?)
    }
}

impl ZeroizeOnDrop for SecretKey {}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public", &self.public).finish_non_exhaustive()
    }
}
