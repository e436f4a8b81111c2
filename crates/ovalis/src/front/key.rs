//! A key of any kind with its restrictions, and what each kind of key must provide.

use rand_core::TryCryptoRng;

use super::{Message, Method, Misfit, Operation, Restrictions, Result};
use super::{SignatureFormat, Signing, Verified, Verifying};
use crate::ecdsa::Signature;
use crate::{DecryptionKey, EncryptionKey, SharedSecret};

/// A private or public key of any kind, borrowed together with its restrictions.
pub struct KeyRef<'a, K> {
    pub(super) material: &'a K,
    pub(super) restrictions: &'a Restrictions,
    pub(super) prepared: Option<&'a dyn Prepared>,
}

/// A public key with a table of its multiples. It is a trait object, so that a program without
/// such a key links nothing for tables.
pub(super) trait Prepared {
    fn verify(&self, digest: &[u8], signature: &Signature) -> crate::Result<()>;
}

/// A kind of private key. Call it through [`KeyRef`]. A method that is not overridden refuses.
pub trait SecretKind: Sized {
    /// The bytes of its signature.
    type Signature: AsRef<[u8]>;

    /// Whether it hashes a message in its own way, as EdDSA does. It then takes no hash function,
    /// and reads a message twice unless [`Signing::ph`] is set.
    const HAS_OWN_HASH: bool = false;

    /// See [`KeyRef::signature_len`].
    fn signature_len(_: &Self, _: SignatureFormat) -> Result<usize> {
        Err(Misfit::Signature.into())
    }

    /// See [`KeyRef::sign`]. It checks the options, the restrictions and the policy, and only then
    /// reads the message, which may be long.
    fn sign<R: TryCryptoRng + ?Sized>(
        _: &KeyRef<Self>,
        _: Message,
        _: &Signing,
        _: &mut R,
    ) -> Result<Self::Signature> {
        Err(Misfit::Signature.into())
    }

    /// The key as ECIES and HPKE take it.
    fn for_decryption(_: &Self) -> Result<&dyn DecryptionKey> {
        Err(Misfit::Encryption.into())
    }
}

/// A kind of private key that agrees on secrets. Call it through [`KeyRef`].
pub trait AgreementKind {
    /// The peer's kind of key.
    type Peer;

    /// The Diffie-Hellman primitive, with or without the cofactor.
    fn agree(key: &Self, peer: &Self::Peer, cofactor: bool) -> crate::Result<SharedSecret>;
}

/// A kind of public key. Call it through [`KeyRef`]. A method that is not overridden refuses.
pub trait PublicKind: Sized {
    /// As [`SecretKind::HAS_OWN_HASH`].
    const HAS_OWN_HASH: bool = false;

    /// See [`KeyRef::verify_any`].
    fn verify<'s>(
        _: &KeyRef<Self>,
        _: Message,
        _: impl Iterator<Item = &'s [u8]>,
        _: &Verifying,
    ) -> Result<Verified> {
        Err(Misfit::Signature.into())
    }

    /// The key as ECIES and HPKE take it.
    fn for_encryption(_: &Self) -> Result<&dyn EncryptionKey> {
        Err(Misfit::Encryption.into())
    }
}

impl<'a, K> KeyRef<'a, K> {
    /// A key with no restrictions.
    #[inline(always)]
    pub fn new(material: &'a K) -> Self {
        Self { material, restrictions: &Restrictions::NONE, prepared: None }
    }

    /// The same key under these restrictions.
    #[inline(always)]
    pub fn restricted(self, restrictions: &'a Restrictions) -> Self {
        Self { restrictions, ..self }
    }

    /// The bare key.
    #[inline(always)]
    pub fn material(&self) -> &'a K {
        self.material
    }

    /// The bare key, if its restrictions allow this use.
    #[inline(always)]
    pub fn allowed(&self, operation: Operation, method: Method) -> Result<&'a K> {
        self.restrictions.check(operation, method).map(|()| self.material)
    }
}

impl<'a, K: SecretKind> KeyRef<'a, K> {
    /// The length of the longest signature that this key makes in this format.
    #[inline(always)]
    pub fn signature_len(&self, format: SignatureFormat) -> Result<usize> {
        K::signature_len(self.material, format)
    }

    /// Signs under the key's policy and restrictions. A deterministic ECDSA signature and an EdDSA
    /// one take nothing from `rng`.
    #[inline(always)]
    pub fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        message: Message,
        options: &Signing,
        rng: &mut R,
    ) -> Result<K::Signature> {
        K::sign(self, message, options, rng)
    }

    /// The key as ECIES and HPKE take it: to [`Decrypt`](Operation::Decrypt), or to
    /// [`Derive`](Operation::Derive) as the sender in HPKE's Auth modes.
    #[inline(always)]
    pub fn for_decryption(&self, operation: Operation) -> Result<&'a dyn DecryptionKey> {
        K::for_decryption(self.allowed(operation, Method::Ecdh)?)
    }
}

impl<'a, K: AgreementKind> KeyRef<'a, K> {
    /// Diffie-Hellman, with the secret multiplied by the `cofactor` as in SP 800-56A, or not.
    ///
    /// The secret is lent to `receive` and then wiped, so that no copy of it stays on the stack. It is
    /// as long as a field element. Pass it through a KDF before use.
    #[inline(always)]
    pub fn derive<T>(
        &self,
        peer: &KeyRef<K::Peer>,
        cofactor: bool,
        receive: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (ours, theirs) = self.allowed_to_derive(peer)?;
        lend(&K::agree(ours, theirs, cofactor), receive)
    }

    /// The two bare keys, if the restrictions of both allow Diffie-Hellman.
    #[inline(always)]
    pub fn allowed_to_derive<'p>(
        &self,
        peer: &KeyRef<'p, K::Peer>,
    ) -> Result<(&'a K, &'p K::Peer)> {
        let ours = self.allowed(Operation::Derive, Method::Ecdh)?;
        Ok((ours, peer.allowed(Operation::DeriveAsPeer, Method::Ecdh)?))
    }
}

impl<'a, K: PublicKind> KeyRef<'a, K> {
    /// Checks a signature under the key's restrictions. One that matches but is too weak for the
    /// policy gives [`Error::LegacySignature`](super::Error::LegacySignature).
    #[inline(always)]
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        self.verify_any(message, core::iter::once(signature), options)
    }

    /// The same for a signature that can be read in several ways, such as bytes that may be hex.
    /// The readings are taken only as they are needed, and the message is read once.
    #[inline(always)]
    pub fn verify_any<'s>(
        &self,
        message: Message,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Result<Verified> {
        K::verify(self, message, readings, options)
    }

    /// The key as ECIES and HPKE take it: to [`Encrypt`](Operation::Encrypt) to, or to
    /// [`DeriveAsPeer`](Operation::DeriveAsPeer) as the sender's in HPKE's Auth modes.
    #[inline(always)]
    pub fn for_encryption(&self, operation: Operation) -> Result<&'a dyn EncryptionKey> {
        K::for_encryption(self.allowed(operation, Method::Ecdh)?)
    }
}

#[inline(always)]
pub(super) fn lend<T>(
    secret: &crate::Result<SharedSecret>,
    receive: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    match secret {
        Ok(secret) => Ok(receive(secret)),
        Err(error) => Err((*error).into()),
    }
}
