//! RSAES-OAEP (RFC 8017, section 7.1).
//!
//! A block is 00 || seed || data, where the data is H(label) || 00...00 01 || message. The seed
//! masks the data, and the result masks the seed.

use rand_core::TryCryptoRng;

use super::{Block, PublicKey, Random, SecretBlock, SecretKey, Source, mask, scrubbed};
use crate::arch::valgrind;
use crate::int::{Choice, Word};
use crate::{DecryptionFault, Error, Hash, Policy, Result};

const MISMATCH: Error = Error::Decryption(DecryptionFault::Mismatch);

/// The parameters of OAEP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Oaep<'a> {
    hash: Hash,
    mask_hash: Hash,
    label: &'a [u8],
}

impl<'a> Oaep<'a> {
    /// With one hash function throughout, and an empty label.
    pub fn new(hash: Hash) -> Self {
        Self { hash, mask_hash: hash, label: &[] }
    }

    /// With another hash function in MGF1.
    pub fn with_mask_hash(self, mask_hash: Hash) -> Self {
        Self { mask_hash, ..self }
    }

    /// With public bytes that decryption must be given too.
    pub fn with_label(self, label: &'a [u8]) -> Self {
        Self { label, ..self }
    }

    /// The length of the longest message for this key, unless its modulus is too short for any.
    pub fn capacity(self, key: &PublicKey) -> Option<usize> {
        key.block_len().checked_sub(2 * self.hash.output_len() + 2)
    }

    fn encrypt(self, key: &PublicKey, message: &[u8], random: Random) -> Result<Block> {
        if self.capacity(key).is_none_or(|capacity| message.len() > capacity) {
            return Err(Error::InvalidParameter("the message is too long for the key and hash"));
        }
        let mut block = SecretBlock::zeroed(key.block_len());
        let (seed, data) = block.0[1..].split_at_mut(self.hash.output_len());
        random.try_fill_bytes(seed)?;
        data[..seed.len()].copy_from_slice(&self.hash.digest(self.label));
        let start = data.len() - message.len();
        data[start - 1] = 1;
        data[start..].copy_from_slice(message);
        mask(self.mask_hash, seed, data)?;
        mask(self.mask_hash, data, seed)?;

        let mut ciphertext = key.raise(&block)?;
        // Public: this is the ciphertext.
        valgrind::mark_public(&mut *ciphertext);
        Ok(ciphertext)
    }

    /// Decrypts and removes the padding. Every check runs to the end, since an attacker who can
    /// tell one failure from another can decrypt (Manger, "A chosen ciphertext attack on RSA
    /// optimal asymmetric encryption padding").
    fn decrypt(self, key: &SecretKey, ciphertext: &[u8], random: Random) -> Result<SecretBlock> {
        self.capacity(key.public_key()).ok_or(MISMATCH)?;
        let x = key.public_key().residue(ciphertext).map_err(|_| MISMATCH)?;
        let mut block = key.root(&x, random)?;
        let first = block[0];
        let (seed, data) = block.0[1..].split_at_mut(self.hash.output_len());
        mask(self.mask_hash, data, seed)?;
        mask(self.mask_hash, seed, data)?;

        let is_zero = |byte: u8| Choice::all_zero(&[byte.into()]);
        let (label_hash, padded) = data.split_at(seed.len());
        let expected = self.hash.digest(self.label);
        let mut is_valid =
            is_zero(label_hash.iter().zip(&*expected).fold(first, |any, (a, b)| any | (a ^ b)));
        let (mut in_message, mut len): (_, Word) = (Choice::NO, 0);
        for &byte in padded {
            len = len.wrapping_sub(in_message.mask());
            in_message = in_message | is_zero(byte ^ 1);
            is_valid = is_valid & (in_message | is_zero(byte));
        }
        // Public: the one verdict, and then the length of a valid message.
        if !(is_valid & in_message).declassify() {
            return Err(MISMATCH);
        }
        valgrind::mark_public(&mut len);
        let mut message = SecretBlock::zeroed(len as usize);
        message.0.copy_from_slice(&padded[padded.len() - len as usize..]);
        Ok(message)
    }
}

impl PublicKey {
    /// Encrypts a message of up to [`Oaep::capacity`] bytes.
    pub fn encrypt<R: TryCryptoRng + ?Sized>(
        &self,
        oaep: Oaep,
        message: &[u8],
        rng: &mut R,
        policy: Policy,
    ) -> Result<Block> {
        policy.check_rsa(self.bits())?;
        policy.check_hash(oaep.hash)?;
        policy.check_hash(oaep.mask_hash)?;
        scrubbed(|| oaep.encrypt(self, message, &mut Source(rng)))
    }
}

impl SecretKey {
    /// Decrypts, under any policy. Whatever is wrong with the ciphertext, the error is
    /// [`DecryptionFault::Mismatch`]. The randomness is for blinding.
    pub fn decrypt<R: TryCryptoRng + ?Sized>(
        &self,
        oaep: Oaep,
        ciphertext: &[u8],
        rng: &mut R,
    ) -> Result<SecretBlock> {
        scrubbed(|| oaep.decrypt(self, ciphertext, &mut Source(rng)))
    }
}
