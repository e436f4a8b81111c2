//! Signing and verifying with a key of any algorithm. The front door makes every choice. This adds
//! what a host has: streams, the system's randomness, and signatures that come as text.

mod digest;
mod message;
mod sign_batch;
mod verify_batch;

use std::cell::LazyCell;
use std::iter;

use ovalis::front::{KeyRef, PublicKind, SecretKind};
use ovalis::int::Word;
use ovalis::{Curve, OsRng};

pub use self::digest::Digest;
pub use self::message::Message;
use crate::{
    Buffer, PrivateKey, PublicKey, PublicMaterial, Result, Signing, Verified, Verifying, armor,
};

impl PrivateKey {
    /// Signs under the key's policy and restrictions.
    pub fn sign(&self, message: Message, options: &Signing) -> Result<Vec<u8>> {
        with_key!(self: PrivateMaterial, |key| self.sign_as(&key, message, options))
    }

    fn sign_as<K: SecretKind>(
        &self,
        key: &KeyRef<K>,
        message: Message,
        options: &Signing,
    ) -> Result<Vec<u8>> {
        // EdDSA reads a message twice, which a stream does not allow.
        let message = match message {
            Message::Stream(source) if K::HAS_OWN_HASH && !options.ph => {
                let held = message::hold(source, &self.algorithm())?;
                return self.sign_as(key, Message::Bytes(&held), options);
            }
            other => other,
        };
        let signature =
            message.pass(|| self.algorithm(), |message| key.sign(message, options, &mut OsRng))?;
        Ok(signature.as_ref().to_vec())
    }
}

impl PublicKey {
    /// Checks a signature in DER or raw form, as bytes or as text, under the key's restrictions. One
    /// that matches but is too weak for the policy gives [`Error::LegacySignature`].
    ///
    /// [`Error::LegacySignature`]: crate::Error::LegacySignature
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        with_key!(self: PublicMaterial, |key| self.verify_as(&key, message, signature, options))
    }

    fn verify_as(
        &self,
        key: &KeyRef<impl PublicKind>,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        let unarmored = LazyCell::new(|| armor::remove(signature));
        let readings = readings(signature, &unarmored);
        message.pass(|| self.algorithm(), |message| key.verify_any(message, readings, options))
    }

    /// Makes a table of the key's multiples, to check many signatures faster.
    pub fn prepare(&self) -> Result<PreparedKey> {
        self.prepare_with(|curve| Ok(curve.clone().with_table()?))
    }

    /// `with_table` gives the curve a table of its generator. Without that, the key's table would
    /// save no doublings.
    pub(crate) fn prepare_with(
        &self,
        with_table: impl FnOnce(&Curve) -> Result<Curve>,
    ) -> Result<PreparedKey> {
        let table = match &self.material {
            PublicMaterial::Ec(key) => Some(
                ovalis::PublicKey::from_sec1(with_table(key.curve())?, &key.to_sec1())?
                    .with_table()?,
            ),
            _ => None,
        };
        Ok(PreparedKey { key: self.clone(), table })
    }
}

/// The untouched signature, and then the bytes that it holds if it is text.
fn readings<'a>(
    signature: &'a [u8],
    unarmored: &'a LazyCell<Option<Buffer>, impl FnOnce() -> Option<Buffer>>,
) -> impl Iterator<Item = &'a [u8]> {
    let later = iter::once(unarmored).filter_map(|bytes| Some(&bytes.as_ref()?[..]));
    iter::once(signature).chain(later)
}

type Table = ovalis::PreparedKey<Curve, Vec<Word>>;

/// An ECDSA key with a table of its multiples, or any other key as it is.
#[derive(Clone)]
pub struct PreparedKey {
    key: PublicKey,
    table: Option<Table>,
}

impl PreparedKey {
    /// The key.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// As [`PublicKey::verify`].
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        Verifier::from(self).verify(message, signature, options)
    }
}

/// A [`PublicKey`] or a [`PreparedKey`], borrowed, so that one batch can have both.
#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    key: &'a PublicKey,
    table: Option<&'a Table>,
}

impl<'a> From<&'a PublicKey> for Verifier<'a> {
    fn from(key: &'a PublicKey) -> Self {
        Self { key, table: None }
    }
}

impl<'a> From<&'a PreparedKey> for Verifier<'a> {
    fn from(prepared: &'a PreparedKey) -> Self {
        Self { key: &prepared.key, table: prepared.table.as_ref() }
    }
}

impl<'a> Verifier<'a> {
    /// As [`PublicKey::verify`].
    pub fn verify(
        self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        match self.on_curve() {
            Some(key) => self.key.verify_as(&key, message, signature, options),
            None => self.key.verify(message, signature, options),
        }
    }

    /// A key on a Weierstrass or binary curve as the front door takes it, with its table.
    fn on_curve(self) -> Option<KeyRef<'a, ovalis::PublicKey>> {
        let PublicMaterial::Ec(bare) = &self.key.material else { return None };
        let key = self.table.map_or(KeyRef::new(bare), KeyRef::prepared);
        Some(key.restricted(&self.key.restrictions))
    }
}
