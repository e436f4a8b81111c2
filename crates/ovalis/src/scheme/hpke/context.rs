//! The two ends of a sequence of messages (RFC 9180, sections 5.2 and 5.3).

use super::labeled::Labeled;
use crate::arch::{scrubbed, valgrind};
use crate::scheme::cipher::{AEAD_TAG_LEN, Aead, MAX_KEY_LEN, Mode};
use crate::scheme::hash::SecretDigest;
use crate::scheme::kdf::xor_front;
use crate::{Cipher, DecryptionFault, Error, Result, SecretBytes};

const NONCE_LEN: usize = 12;

pub(super) struct Context {
    kdf: Labeled,
    cipher: Option<Cipher>,
    key: SecretBytes<MAX_KEY_LEN>,
    base_nonce: SecretBytes<NONCE_LEN>,
    exporter_secret: SecretDigest,
    sequence: u64,
}

impl Context {
    /// The end of KeySchedule.
    pub fn new(
        kdf: Labeled,
        cipher: Option<Cipher>,
        secret: &[u8],
        info: &[&[u8]],
    ) -> Result<Self> {
        let mut key = SecretBytes::zeroed(cipher.map_or(0, Cipher::key_len));
        let mut base_nonce = SecretBytes::zeroed(NONCE_LEN);
        let mut exporter_secret = SecretDigest::zeroed(kdf.hash.output_len());
        kdf.expand(secret, "key", info, &mut key.0)?;
        kdf.expand(secret, "base_nonce", info, &mut base_nonce.0)?;
        kdf.expand(secret, "exp", info, &mut exporter_secret.0)?;
        Ok(Self { kdf, cipher, key, base_nonce, exporter_secret, sequence: 0 })
    }

    /// Runs `work` with the cipher, the key and the next nonce. The nonce is used up only on
    /// success.
    fn step<T>(&mut self, work: impl FnOnce(Aead, &[u8], &[u8]) -> Result<T>) -> Result<T> {
        let Some(Mode::Aead(aead)) = self.cipher.map(Cipher::mode) else {
            return Err(Error::InvalidParameter("this HPKE context only exports"));
        };
        let next = self.sequence.checked_add(1);
        let next = next.ok_or(Error::InvalidParameter("this HPKE context is used up"))?;
        let mut nonce = self.base_nonce.clone();
        xor_front(&mut nonce.0[NONCE_LEN - size_of::<u64>()..], &self.sequence.to_be_bytes());
        scrubbed(|| work(aead, &self.key, &nonce)).inspect(|_| self.sequence = next)
    }

    fn export(&self, context: &[u8], out: &mut [u8]) -> Result<()> {
        scrubbed(|| self.kdf.expand(&self.exporter_secret, "sec", &[context], out))
    }
}

/// The sending end. It cannot be cloned, so no nonce is used twice.
pub struct Sender(pub(super) Context);

impl Sender {
    /// Encrypts the next message in place, and gives the tag that must follow it.
    pub fn seal_in_place(&mut self, aad: &[u8], data: &mut [u8]) -> Result<[u8; AEAD_TAG_LEN]> {
        let mut tag = self.0.step(|aead, key, nonce| (aead.seal)(key, nonce, aad, data))?;
        // Public: they are the ciphertext.
        valgrind::mark_public(data);
        valgrind::mark_public(&mut tag);
        Ok(tag)
    }

    /// Fills `out` with a secret that the other end can compute too.
    pub fn export(&self, context: &[u8], out: &mut [u8]) -> Result<()> {
        self.0.export(context, out)
    }
}

/// The receiving end.
pub struct Receiver(pub(super) Context);

impl Receiver {
    /// Decrypts the next message, which ends in its tag. A refused message is left as it was, and
    /// does not count.
    pub fn open_in_place<'m>(&mut self, aad: &[u8], message: &'m mut [u8]) -> Result<&'m mut [u8]> {
        let (data, tag) =
            message.split_last_chunk_mut::<AEAD_TAG_LEN>().ok_or(DecryptionFault::Length)?;
        self.0.step(|aead, key, nonce| (aead.open)(key, nonce, aad, data, tag))?;
        Ok(data)
    }

    /// Fills `out` with a secret that the other end can compute too.
    pub fn export(&self, context: &[u8], out: &mut [u8]) -> Result<()> {
        self.0.export(context, out)
    }
}
