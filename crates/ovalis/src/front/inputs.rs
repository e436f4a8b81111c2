//! What both sides of an encryption must agree on, and which scheme takes which of it.

use crate::ecies::{Dialect, Ecies};
use crate::hpke::Hpke;
use crate::rsa::Oaep;
use crate::{Cipher, Error, Hash, Result};

/// What both sides must agree on beside the scheme. One that the scheme has no use for is an error.
#[non_exhaustive]
pub struct Inputs<'a, Sender = ()> {
    /// Extra input to the KDF of ECIES or HPKE.
    pub info: &'a [u8],
    /// Extra input to the tag: ECIES's or OAEP's label, or HPKE's associated data.
    pub label: &'a [u8],
    /// For an ECIES dialect whose KDF takes one.
    pub salt: &'a [u8],
    /// For an ECIES dialect whose IV is agreed beforehand, which cannot do without it.
    pub iv: &'a [u8],
    /// Tink's key id.
    pub key_id: Option<u32>,
    /// HPKE's pre-shared key, and its id.
    pub psk: Option<(&'a [u8], &'a [u8])>,
    /// The sender's key in HPKE's Auth modes. To encrypt, it must be private.
    pub sender: Option<&'a Sender>,
}

impl<S> Copy for Inputs<'_, S> {}

impl<S> Clone for Inputs<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Default for Inputs<'_, S> {
    fn default() -> Self {
        Self { info: &[], label: &[], salt: &[], iv: &[], key_id: None, psk: None, sender: None }
    }
}

macro_rules! refuse {
    ($($is_given:expr => $name:literal),*) => {$(
        if $is_given {
            return Err(Error::InvalidParameter(concat!("this scheme takes no ", $name)));
        }
    )*};
}

impl<'a, S> Inputs<'a, S> {
    /// ECIES in this dialect, with these inputs.
    pub fn ecies(&self, dialect: &'a Dialect) -> Result<Ecies<'a>> {
        self.refuse_those_of_hpke()?;
        let ecies = Ecies::new(dialect).with_info(self.info).with_label(self.label);
        let ecies = ecies.with_salt(self.salt).with_iv(self.iv);
        Ok(self.key_id.map_or(ecies, |id| ecies.with_key_id(id)))
    }

    /// HPKE with this KDF and AEAD. The label and the sender go to its `encrypt` or `decrypt`.
    pub fn hpke(&self, (hash, cipher): (Hash, Cipher)) -> Result<Hpke<'a>> {
        self.refuse_those_of_ecies()?;
        let hpke = Hpke::new(hash, cipher).with_info(self.info);
        Ok(self.psk.map_or(hpke, |(psk, id)| hpke.with_psk(psk, id)))
    }

    /// OAEP with these hash functions, for the label and for MGF1.
    pub fn oaep(&self, hash: Hash, mask_hash: Hash) -> Result<Oaep<'a>> {
        Self { label: &[], ..*self }.check_is_empty()?;
        Ok(Oaep::new(hash).with_mask_hash(mask_hash).with_label(self.label))
    }

    /// Fails if there is any input, for a scheme that takes none.
    pub fn check_is_empty(&self) -> Result<()> {
        refuse!(!self.info.is_empty() => "info", !self.label.is_empty() => "label");
        self.refuse_those_of_ecies().and(self.refuse_those_of_hpke())
    }

    fn refuse_those_of_ecies(&self) -> Result<()> {
        refuse!(!self.salt.is_empty() => "salt", !self.iv.is_empty() => "IV");
        refuse!(self.key_id.is_some() => "key id");
        Ok(())
    }

    fn refuse_those_of_hpke(&self) -> Result<()> {
        refuse!(self.psk.is_some() => "pre-shared key", self.sender.is_some() => "sender's key");
        Ok(())
    }
}

/// The KDF and the AEAD that HPKE uses, unless they are named, with a key of this many bits of
/// strength.
pub fn hpke_suite(strength: u32) -> (Hash, Cipher) {
    match strength {
        ..=128 => (Hash::SHA256, Cipher::AES_128_GCM),
        129..=192 => (Hash::SHA384, Cipher::AES_256_GCM),
        _ => (Hash::SHA512, Cipher::AES_256_GCM),
    }
}
