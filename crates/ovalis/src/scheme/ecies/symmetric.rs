//! The symmetric half of ECIES: the keys from the shared value, the cipher and the tag.

use super::dialect::MAX_MAC_KEY_LEN;
use super::{Binding, Ecies, Iv, LabelLength, Mac, Shared, put};
use crate::arch::valgrind;
use crate::int::{Choice, Word};
use crate::scheme::agreement::Agreed;
use crate::scheme::cipher::{MAX_IV_LEN, MAX_KEY_LEN, Mode, Transform};
use crate::scheme::hash::{Pieces, SecretDigest};
use crate::scheme::kdf::Material;
use crate::{Bytes, Cipher, DecryptionFault, Result, SecretBytes};

/// The fields of a message that follow V.
pub(super) struct Fields<'m> {
    /// Empty unless it is sent.
    pub iv: &'m mut [u8],
    pub data: &'m mut [u8],
    pub tag: &'m mut [u8],
}

/// The keys of one message.
pub(super) struct Keys<'a> {
    ecies: &'a Ecies<'a>,
    cipher: Cipher,
    material: Material<'a>,
    /// Where the cipher's key, or the pad, starts in the material.
    start: usize,
    key: SecretBytes<MAX_KEY_LEN>,
    iv: SecretBytes<MAX_IV_LEN>,
    mac_key: SecretBytes<MAX_MAC_KEY_LEN>,
}

/// Derives the keys for these fields, and lends them to `work`.
pub(super) fn with_keys<'m, T>(
    ecies: &Ecies,
    cipher: Cipher,
    agreed: &Agreed,
    fields: Fields<'m>,
    work: impl FnOnce(&Keys, Fields<'m>) -> Result<T>,
) -> Result<T> {
    let dialect = ecies.dialect;
    let digest = match dialect.shared {
        Shared::HashedX(hash) => Some(hash.digest_secret(&|feed| feed(&agreed.secret))),
        _ => None,
    };
    let point_if = |place| if dialect.binding == place { &agreed.hashed[..] } else { &[] };
    let secret = [point_if(Binding::Secret), digest.as_deref().unwrap_or(&agreed.secret)];
    let info = [point_if(Binding::Info), ecies.info];
    let secret: Pieces = &|feed| secret.into_iter().for_each(feed);
    let info: Pieces = &|feed| info.into_iter().for_each(feed);
    let material = Material::new(dialect.kdf, dialect.hash, ecies.salt, secret, info)?;
    work(&Keys::new(ecies, cipher, material, &fields)?, fields)
}

impl<'a> Keys<'a> {
    fn new(
        ecies: &'a Ecies,
        cipher: Cipher,
        material: Material<'a>,
        fields: &Fields,
    ) -> Result<Self> {
        let mac = ecies.dialect.mac;
        let mut mac_key = SecretBytes::zeroed(mac.map_or(0, |mac| mac.key_len));
        let is_mac_first = mac.is_some_and(|mac| mac.key_first);
        let start = if is_mac_first { mac_key.len() } else { 0 };

        let mut key = SecretBytes::zeroed(cipher.key_len());
        material.read(start, &mut key.0)?;
        let is_pad = matches!(cipher.mode(), Mode::Xor);
        let mut end = start + if is_pad { fields.data.len() } else { key.len() };

        let mut iv = SecretBytes::zeroed(cipher.iv_len());
        match ecies.dialect.iv {
            Iv::Zero => {}
            Iv::Given => iv.0 = Bytes::joined(&[ecies.iv]),
            Iv::Random => iv.0 = Bytes::joined(&[fields.iv]),
            Iv::Derived => {
                material.read(end, &mut iv.0)?;
                end += iv.len();
            }
        }

        material.read(if is_mac_first { 0 } else { end }, &mut mac_key.0)?;
        if let Some(Mac { hash, key_hashed: true, .. }) = mac {
            mac_key = SecretBytes(Bytes::joined(&[&hash.digest_secret(&|feed| feed(&mac_key))]));
        }
        Ok(Self { ecies, cipher, material, start, key, iv, mac_key })
    }

    /// Encrypts the data, which is already padded, and writes the tag.
    pub fn seal(&self, Fields { iv, data, tag }: Fields) -> Result<()> {
        match self.cipher.mode() {
            Mode::Xor => self.material.xor(self.start, data)?,
            Mode::Counter(encrypt) | Mode::Cbc { encrypt, .. } => {
                encrypt(&self.key, &self.iv, data)?;
            }
            Mode::Aead(aead) => {
                put(tag, &(aead.seal)(&self.key, &self.iv, self.ecies.label, data)?);
            }
        }
        if let Some(mac) = self.ecies.dialect.mac {
            put(tag, &self.mac(mac, iv, data));
        }
        Ok(())
    }

    /// Gives the plaintext. It changes nothing unless the tag and the padding are both right.
    pub fn open<'m>(&self, Fields { iv, data, tag }: Fields<'m>) -> Result<&'m mut [u8]> {
        let (dialect, mode) = (self.ecies.dialect, self.cipher.mode());
        let (is_padded_well, mut padding) = match mode {
            Mode::Cbc { decrypt, .. } if dialect.padding => self.padding(decrypt, data)?,
            _ => (Choice::YES, 0),
        };
        if let Some(mac) = dialect.mac {
            let expected = self.mac(mac, iv, data);
            // Public: the message is refused, with no sign of which check failed.
            if !(Choice::start_alike(tag, &expected) & is_padded_well).declassify() {
                return Err(DecryptionFault::Mismatch.into());
            }
        }
        match mode {
            Mode::Xor => self.material.xor(self.start, data)?,
            Mode::Counter(decrypt) | Mode::Cbc { decrypt, .. } => {
                decrypt(&self.key, &self.iv, data)?;
            }
            Mode::Aead(aead) => (aead.open)(&self.key, &self.iv, self.ecies.label, data, tag)?,
        }
        // Public: the length of the plaintext shows it.
        valgrind::mark_public(&mut padding);
        let len = data.len().saturating_sub(padding.into());
        Ok(&mut data[..len])
    }

    fn mac(&self, mac: Mac, iv: &[u8], data: &[u8]) -> SecretDigest {
        let label = self.ecies.label;
        mac.hash.hmac(&self.mac_key, &|feed| {
            [iv, data, label].into_iter().for_each(&mut *feed);
            match mac.label_length {
                LabelLength::None => {}
                LabelLength::Bits => feed(&(8 * label.len() as u64).to_be_bytes()),
                LabelLength::Bytes => feed(&(label.len() as u64).to_be_bytes()),
            }
        })
    }

    /// Decrypts a copy of the last block. Returns whether it ends in n bytes of value n, and n.
    fn padding(&self, decrypt: Transform, data: &[u8]) -> Result<(Choice, u8)> {
        let mut blocks = data.rchunks(self.cipher.block_len().max(1));
        let last = blocks.next().ok_or(DecryptionFault::Length)?;
        let mut last = SecretBytes::<MAX_IV_LEN>(Bytes::joined(&[last]));
        decrypt(&self.key, blocks.next().unwrap_or(&self.iv), &mut last.0)?;

        let count = last.last().copied().unwrap_or(0);
        let is_count = |value: u8| Choice::all_zero(&[Word::from(value ^ count)]);
        let (mut is_run, mut is_valid) = (Choice::YES, Choice::NO);
        for (&byte, place) in last.iter().rev().zip(1..) {
            is_run = is_run & is_count(byte);
            is_valid = is_valid | (is_run & is_count(place));
        }
        Ok((is_valid, count))
    }
}
