//! Many independent operations in one call. Each item gets what it would get alone.

use super::ecdsa::{self, Nonce};
use super::{Hash, Policy, PreparedKey, PublicKey, SecretKey, SharedSecret, eddsa, xdh};
use crate::int::Word;
use crate::{CurveRef, Result};

impl<C: CurveRef> SecretKey<C> {
    /// New keys, each with its public key.
    #[cfg(feature = "std")]
    pub fn generate_batch(
        curve: C,
        count: usize,
    ) -> impl Iterator<Item = Result<(Self, PublicKey<C>)>> {
        (0..count).map(move |_| {
            let key = Self::generate_with(curve.clone(), &mut crate::OsRng, Policy::Modern)?;
            key.public_key().map(|public| (key, public))
        })
    }

    /// [`public_key`](Self::public_key) for each key.
    pub fn public_key_batch<'a>(
        keys: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = Result<PublicKey<C>>>
    where
        C: 'a,
    {
        keys.into_iter().map(Self::public_key)
    }

    /// [`sign`](Self::sign) for each key and message.
    #[cfg(feature = "std")]
    pub fn sign_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>)>,
    ) -> impl Iterator<Item = Result<ecdsa::Signature>>
    where
        C: 'a,
    {
        items.into_iter().map(|(key, message)| key.sign(message.as_ref()))
    }

    /// [`sign_prehashed`](Self::sign_prehashed) for each item.
    pub fn sign_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, Hash, impl AsRef<[u8]>, Nonce)>,
    ) -> impl Iterator<Item = Result<ecdsa::Signature>>
    where
        C: 'a,
    {
        items
            .into_iter()
            .map(|(key, hash, digest, nonce)| key.sign_prehashed(hash, digest.as_ref(), nonce))
    }

    /// [`derive`](Self::derive) for each key and peer.
    pub fn derive_batch<'a, D: CurveRef + 'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey<D>)>,
    ) -> impl Iterator<Item = Result<SharedSecret>>
    where
        C: 'a,
    {
        items.into_iter().map(|(key, peer)| key.derive(peer))
    }

    /// [`derive_cofactor`](Self::derive_cofactor) for each key and peer.
    pub fn derive_cofactor_batch<'a, D: CurveRef + 'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey<D>)>,
    ) -> impl Iterator<Item = Result<SharedSecret>>
    where
        C: 'a,
    {
        items.into_iter().map(|(key, peer)| key.derive_cofactor(peer))
    }
}

impl<C: CurveRef> PublicKey<C> {
    /// [`verify`](Self::verify) for each key, message and signature.
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a ecdsa::Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        C: 'a,
    {
        items.into_iter().map(|(key, message, signature)| key.verify(message.as_ref(), signature))
    }

    /// [`verify_prehashed`](Self::verify_prehashed) for each key, digest and signature.
    pub fn verify_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a ecdsa::Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        C: 'a,
    {
        items
            .into_iter()
            .map(|(key, digest, signature)| key.verify_prehashed(digest.as_ref(), signature))
    }
}

impl<C: CurveRef, S: AsRef<[Word]>> PreparedKey<C, S> {
    /// As [`PublicKey::verify_batch`].
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a ecdsa::Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        Self: 'a,
    {
        items.into_iter().map(|(key, message, signature)| key.verify(message.as_ref(), signature))
    }

    /// As [`PublicKey::verify_prehashed_batch`].
    pub fn verify_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a ecdsa::Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        Self: 'a,
    {
        items
            .into_iter()
            .map(|(key, digest, signature)| key.verify_prehashed(digest.as_ref(), signature))
    }
}

impl eddsa::SecretKey {
    /// New keys.
    #[cfg(feature = "std")]
    pub fn generate_batch(
        algorithm: eddsa::Algorithm,
        count: usize,
    ) -> impl Iterator<Item = Result<Self>> {
        (0..count).map(move |_| Self::generate(algorithm))
    }

    /// [`from_bytes`](Self::from_bytes) for each string.
    pub fn from_bytes_batch(
        algorithm: eddsa::Algorithm,
        items: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> impl Iterator<Item = Result<Self>> {
        items.into_iter().map(move |bytes| Self::from_bytes(algorithm, bytes.as_ref()))
    }

    /// [`sign`](Self::sign) for each key and message.
    pub fn sign_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a [u8])>,
    ) -> impl Iterator<Item = Result<eddsa::Signature>> {
        items.into_iter().map(|(key, message)| key.sign(message))
    }

    /// [`sign_with`](Self::sign_with) for each item.
    pub fn sign_with_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, eddsa::Variant<'a>, &'a [u8])>,
    ) -> impl Iterator<Item = Result<eddsa::Signature>> {
        items.into_iter().map(|(key, variant, message)| key.sign_with(variant, message))
    }
}

impl eddsa::PublicKey {
    /// [`from_bytes`](Self::from_bytes) for each string.
    pub fn from_bytes_batch(
        algorithm: eddsa::Algorithm,
        items: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> impl Iterator<Item = Result<Self>> {
        items.into_iter().map(move |bytes| Self::from_bytes(algorithm, bytes.as_ref()))
    }

    /// [`verify`](Self::verify) for each key, message and signature.
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a eddsa::Signature)>,
    ) -> impl Iterator<Item = Result<()>> {
        items.into_iter().map(|(key, message, signature)| key.verify(message.as_ref(), signature))
    }

    /// [`verify_with`](Self::verify_with) for each item.
    pub fn verify_with_batch<'a>(
        items: impl IntoIterator<
            Item = (&'a Self, eddsa::Variant<'a>, impl AsRef<[u8]>, &'a eddsa::Signature),
        >,
    ) -> impl Iterator<Item = Result<()>> {
        items.into_iter().map(|(key, variant, message, signature)| {
            key.verify_with(variant, message.as_ref(), signature)
        })
    }
}

impl xdh::SecretKey {
    /// New keys, each with its public key.
    #[cfg(feature = "std")]
    pub fn generate_batch(
        algorithm: xdh::Algorithm,
        count: usize,
    ) -> impl Iterator<Item = Result<(Self, xdh::PublicKey)>> {
        (0..count).map(move |_| {
            let key = Self::generate(algorithm)?;
            key.public_key().map(|public| (key, public))
        })
    }

    /// [`public_key`](Self::public_key) for each key.
    pub fn public_key_batch<'a>(
        keys: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = Result<xdh::PublicKey>> {
        keys.into_iter().map(Self::public_key)
    }

    /// [`derive`](Self::derive) for each key and peer.
    pub fn derive_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a xdh::PublicKey)>,
    ) -> impl Iterator<Item = Result<SharedSecret>> {
        items.into_iter().map(|(key, peer)| key.derive(peer))
    }
}
