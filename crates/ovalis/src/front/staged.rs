//! Signing and verifying in two stages, so that the arithmetic of many items can go into one of the
//! library's batch calls, such as [`PublicKey::verify_prehashed_batch`].
//!
//! A `stage_` method makes the front door's decisions, hashes the message, and stops short of the
//! curve. It gives `None` for an item that is refused, or that has no place in a batch, as a message
//! in [`Pieces`](Message::Pieces) has not. Give such an item to the single call, which has its
//! answer. Key agreement has one decision, which is [`KeyRef::allowed_to_derive`].

use core::cell::{Cell, OnceCell};

use rand_core::TryCryptoRng;

use super::ec::choose_to_sign;
use super::eddsa::{fitting, resolve};
use super::key::Prepared;
use super::{KeyRef, Message, Operation, Result, SignatureAlgorithm, Signing, Verified, Verifying};
use crate::ecdsa::{MAX_SIGNATURE_BYTES, Nonce, Signature};
use crate::eddsa::{self, DIGEST_BYTES, Variant};
use crate::{Bytes, CurveRef, Error, Hash, PublicKey, SecretKey};

/// A digest that a stage computed or copied.
pub type Digest = Bytes<{ Hash::MAX_LEN }>;

impl<'a, C: CurveRef> KeyRef<'a, SecretKey<C>> {
    /// The first stage of [`sign`](Self::sign): an item of [`SecretKey::sign_prehashed_batch`].
    pub fn stage_sign<R: TryCryptoRng + ?Sized>(
        &self,
        message: Message,
        options: &Signing,
        rng: &mut R,
    ) -> Option<(&'a SecretKey<C>, Hash, Digest, Nonce)> {
        let message = in_memory(message)?;
        if choose_to_sign(self, options) != Ok(SignatureAlgorithm::Ecdsa) {
            return None;
        }
        let (key, hash) = super::ecdsa::allowed_to_sign(self, message, options).ok()?;
        let storage = &mut [0; _];
        let digest = message.digest(hash, key.curve().domain().scalar_bytes(), storage).ok()?;
        Some((key, hash, Digest::starting(digest), super::ecdsa::nonce(options, rng).ok()?))
    }

    /// The second stage: the bytes of the batch's signature, under the same options.
    pub fn finish_sign(
        &self,
        mut signature: Signature,
        options: &Signing,
    ) -> Bytes<MAX_SIGNATURE_BYTES> {
        super::ecdsa::encode(self.material.curve(), &mut signature, options)
    }
}

/// The first equation of ECDSA that a verification comes to. Most come to no other.
#[non_exhaustive]
pub struct EcdsaCheck {
    /// The digest.
    pub digest: Digest,
    /// The signature, in the first of its readings and formats that fits.
    pub signature: Signature,
    /// What the verification gives if the equation holds.
    if_it_holds: Result<Verified>,
}

impl<C: CurveRef> KeyRef<'_, PublicKey<C>> {
    /// The first stage of [`verify_any`](Self::verify_any): what
    /// [`PublicKey::verify_prehashed_batch`] is to check, or the same call for prepared keys.
    ///
    /// It runs the single call with a stand-in for the equation, and so cannot decide otherwise.
    pub fn stage_verify<'s>(
        &self,
        message: Message,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Option<EcdsaCheck> {
        let noted = Noted(OnceCell::new());
        let key = KeyRef { prepared: Some(&noted), ..*self };
        let if_it_holds = key.verify_any(in_memory(message)?, readings, options);
        let (digest, signature) = noted.0.into_inner()?;
        Some(EcdsaCheck { digest: digest?, signature, if_it_holds })
    }

    /// The second stage, with the batch's `verdict` on the `check`, and the arguments of the first.
    /// After a failure the signature's other readings and formats are tried, one at a time.
    pub fn finish_verify<'s>(
        &self,
        (check, verdict): (&EcdsaCheck, crate::Result<()>),
        message: Message,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Result<Verified> {
        let Err(failure) = verdict else { return check.if_it_holds.clone() };
        let resumed = Resumed { first: Cell::new(Some(failure)), key: self };
        KeyRef { prepared: Some(&resumed), ..*self }.verify_any(message, readings, options)
    }
}

/// Notes an equation and says that it holds, which ends a verification. A digest that is too long
/// to note becomes `None`.
struct Noted(OnceCell<(Option<Digest>, Signature)>);

impl Prepared for Noted {
    fn verify(&self, digest: &[u8], signature: &Signature) -> crate::Result<()> {
        self.0.get_or_init(|| (Digest::exactly(digest.len(), digest), signature.clone()));
        Ok(())
    }
}

/// Knows why the first equation fails, and computes any others.
struct Resumed<'a, C> {
    first: Cell<Option<Error>>,
    key: &'a KeyRef<'a, PublicKey<C>>,
}

impl<C: CurveRef> Prepared for Resumed<'_, C> {
    fn verify(&self, digest: &[u8], signature: &Signature) -> crate::Result<()> {
        match (self.first.take(), self.key.prepared) {
            (Some(failure), _) => Err(failure),
            (None, Some(prepared)) => prepared.verify(digest, signature),
            (None, None) => self.key.material.verify_prehashed(digest, signature),
        }
    }
}

/// What EdDSA signs or verifies.
pub struct EdDsaInput<'a> {
    variant: Variant<'a>,
    content: Content<'a>,
}

enum Content<'a> {
    Message(&'a [u8]),
    Digest([u8; DIGEST_BYTES]),
}

impl<'a> EdDsaInput<'a> {
    #[inline]
    fn new<K>(
        key: (&KeyRef<K>, eddsa::Algorithm),
        operation: Operation,
        message: Message<'a>,
        options: &Verifying<'a>,
    ) -> Option<Self> {
        let storage = &mut [0; DIGEST_BYTES];
        let (variant, resolved) =
            resolve(key, operation, in_memory(message)?, options, storage).ok()?;
        let content = match (resolved, message) {
            (Message::Digest(digest), _) => Content::Digest(digest.try_into().ok()?),
            (_, Message::Bytes(bytes)) => Content::Message(bytes),
            _ => return None,
        };
        Some(Self { variant, content })
    }

    /// The variant.
    #[inline]
    pub fn variant(&self) -> Variant<'a> {
        self.variant
    }

    /// The message, or its digest for a prehashed variant.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Message(bytes) => bytes,
            Content::Digest(digest) => digest,
        }
    }
}

impl KeyRef<'_, eddsa::SecretKey> {
    /// The one stage of [`sign`](Self::sign) before [`eddsa::SecretKey::sign_with_batch`].
    #[inline]
    pub fn stage_sign<'m>(
        &self,
        message: Message<'m>,
        options: &Signing<'m>,
    ) -> Option<EdDsaInput<'m>> {
        let key = (self, self.material.algorithm());
        EdDsaInput::new(key, Operation::Sign, message, &options.shared())
    }
}

impl KeyRef<'_, eddsa::PublicKey> {
    /// The one stage of [`verify_any`](Self::verify_any) before
    /// [`eddsa::PublicKey::verify_with_batch`]. A valid signature is [`Verified::EDDSA`].
    pub fn stage_verify<'m, 's>(
        &self,
        message: Message<'m>,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying<'m>,
    ) -> Option<(EdDsaInput<'m>, eddsa::Signature)> {
        let algorithm = self.material.algorithm();
        let input = EdDsaInput::new((self, algorithm), Operation::Verify, message, options)?;
        Some((input, eddsa::Signature::from_bytes(fitting(algorithm, readings).ok()?).ok()?))
    }
}

/// A stage may read a message that the single call then reads again, which pieces do not allow.
#[inline]
fn in_memory(message: Message) -> Option<Message> {
    (!matches!(message, Message::Pieces(_))).then_some(message)
}
