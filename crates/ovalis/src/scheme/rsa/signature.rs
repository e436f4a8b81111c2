//! RSASSA-PKCS1-v1_5 and RSASSA-PSS (RFC 8017, sections 8 and 9).

use rand_core::TryCryptoRng;

use super::{Block, PublicKey, Random, SecretKey, Source, mask, scrubbed, top_byte_mask};
use crate::arch::valgrind;
use crate::{Error, Hash, Result, SignatureFault};

const TOO_SHORT: Error = Error::InvalidParameter("the modulus is too short for this hash and salt");
const PSS_TRAILER: u8 = 0xbc;

/// How a digest becomes a block. The verifier states all of it: nothing is taken from a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Padding {
    /// PKCS #1 v1.5.
    Pkcs1 {
        /// Hashes the message.
        hash: Hash,
    },
    /// PSS.
    Pss {
        /// Hashes the message and the salt.
        hash: Hash,
        /// The hash function in MGF1.
        mask_hash: Hash,
        /// In bytes.
        salt_length: usize,
    },
}

impl Padding {
    /// PKCS #1 v1.5.
    pub fn pkcs1(hash: Hash) -> Self {
        Self::Pkcs1 { hash }
    }

    /// PSS with one hash function throughout, and a salt as long as its digest.
    pub fn pss(hash: Hash) -> Self {
        Self::pss_with_salt_length(hash, hash.output_len())
    }

    /// PSS with one hash function throughout.
    pub fn pss_with_salt_length(hash: Hash, salt_length: usize) -> Self {
        Self::Pss { hash, mask_hash: hash, salt_length }
    }

    /// The function that hashes the message.
    pub fn hash(self) -> Hash {
        let (Self::Pkcs1 { hash } | Self::Pss { hash, .. }) = self;
        hash
    }

    fn check_digest(self, digest: &[u8]) -> Result<()> {
        (digest.len() == self.hash().output_len()).then_some(()).ok_or(Error::DigestLength)
    }
}

impl SecretKey {
    /// Signs a message. The randomness is for blinding and the salt.
    pub fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        padding: Padding,
        message: &[u8],
        rng: &mut R,
    ) -> Result<Block> {
        self.sign_prehashed(padding, &padding.hash().digest(message), rng)
    }

    /// Signs a digest that the padding's hash function made.
    pub fn sign_prehashed<R: TryCryptoRng + ?Sized>(
        &self,
        padding: Padding,
        digest: &[u8],
        rng: &mut R,
    ) -> Result<Block> {
        self.sign_digest(padding, digest, &mut Source(rng))
    }

    fn sign_digest(&self, padding: Padding, digest: &[u8], random: Random) -> Result<Block> {
        let public = self.public_key();
        self.policy().check_rsa(public.bits())?;
        self.policy().check_hash(padding.hash())?;
        padding.check_digest(digest)?;
        let block = match padding {
            Padding::Pkcs1 { hash } => encode_pkcs1(public, hash, digest)?,
            Padding::Pss { hash, mask_hash, salt_length } => {
                self.policy().check_hash(mask_hash)?;
                encode_pss(public, [hash, mask_hash], digest, salt_length, random)?
            }
        };
        let x = public.residue(&block)?;
        let mut signature = scrubbed(|| self.root(&x, random))?.0.clone();
        // Public: this is the signature.
        valgrind::mark_public(&mut *signature);
        Ok(signature)
    }
}

impl PublicKey {
    /// Checks a signature, which is exactly as long as the modulus.
    pub fn verify(&self, padding: Padding, message: &[u8], signature: &[u8]) -> Result<()> {
        self.verify_prehashed(padding, &padding.hash().digest(message), signature)
    }

    /// Checks a signature on a digest, which the caller must have computed.
    pub fn verify_prehashed(
        &self,
        padding: Padding,
        digest: &[u8],
        signature: &[u8],
    ) -> Result<()> {
        padding.check_digest(digest)?;
        if signature.len() != self.block_len() {
            return Err(SignatureFault::Encoding.into());
        }
        let mut block = self.raise(signature).map_err(|_| SignatureFault::Mismatch)?;
        let is_valid = match padding {
            Padding::Pkcs1 { hash } => encode_pkcs1(self, hash, digest).is_ok_and(|b| b == block),
            Padding::Pss { hash, mask_hash, salt_length } => {
                open_pss_vartime(self, [hash, mask_hash], &mut block).is_some_and(|(salt, seed)| {
                    salt.len() == salt_length && *salted(hash, digest, salt) == *seed
                })
            }
        };
        is_valid.then_some(()).ok_or(SignatureFault::Mismatch.into())
    }

    /// The padding that a signature with this hash function appears to have, for tools whose user
    /// does not know: PSS with the salt length found, or else PKCS #1 v1.5. It verifies nothing.
    pub fn guess_padding(&self, hash: Hash, signature: &[u8]) -> Padding {
        let salt_length = self.raise(signature).ok().and_then(|mut block| {
            // One block in 256 ends as PSS does, and one of those in 256 also unmasks.
            let is_pkcs1 = block.starts_with(&[0, 1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]);
            let (salt, _) = open_pss_vartime(self, [hash; 2], &mut block)?;
            (!is_pkcs1).then_some(salt.len())
        });
        salt_length.map_or(Padding::pkcs1(hash), |len| Padding::pss_with_salt_length(hash, len))
    }
}

/// 00 01 ff...ff 00 DigestInfo, with at least eight ff.
fn encode_pkcs1(key: &PublicKey, hash: Hash, digest: &[u8]) -> Result<Block> {
    let oid: &[u8] = &hash.oid();
    // SEQUENCE { SEQUENCE { OID, NULL }, OCTET STRING }
    let [oid_len, digest_len] = [oid.len() as u8, digest.len() as u8];
    let head = [0, 0x30, oid_len + digest_len + 8, 0x30, oid_len + 4, 0x06, oid_len];
    let parts = [&head, oid, &[0x05, 0, 0x04, digest_len], digest];

    let mut block = Block::zeroed(key.block_len());
    let start = block.len().checked_sub(parts.iter().map(|part| part.len()).sum());
    let (filler, tail) = block.split_at_mut(start.filter(|&start| start >= 10).ok_or(TOO_SHORT)?);
    filler[1] = 1;
    filler[2..].fill(0xff);
    tail.iter_mut().zip(parts.into_iter().flatten()).for_each(|(out, byte)| *out = *byte);
    Ok(block)
}

fn salted(hash: Hash, digest: &[u8], salt: &[u8]) -> crate::scheme::hash::SecretDigest {
    hash.digest_secret(&|feed| [&[0; 8], digest, salt].into_iter().for_each(feed))
}

/// A PSS block is data || seed || trailer in one bit less than the modulus, which can leave its
/// first byte unused. Gives the first two, if there is at least a byte of data.
fn split_pss<'a>(
    key: &PublicKey,
    hash: Hash,
    block: &'a mut [u8],
) -> Option<(&'a mut [u8], &'a mut [u8])> {
    let (start, end) = (usize::from(key.bits() % 8 == 1), block.len() - 1);
    let data_len = (end - start).checked_sub(hash.output_len()).filter(|&len| len > 0)?;
    Some(block[start..end].split_at_mut(data_len))
}

/// The data is 00...00 01 salt, masked by the seed.
fn encode_pss(
    key: &PublicKey,
    [hash, mask_hash]: [Hash; 2],
    digest: &[u8],
    salt_length: usize,
    random: Random,
) -> Result<Block> {
    let mut block = Block::zeroed(key.block_len());
    block[key.block_len() - 1] = PSS_TRAILER;
    let (data, seed) = split_pss(key, hash, &mut block).ok_or(TOO_SHORT)?;
    let marker = (data.len() - 1).checked_sub(salt_length).ok_or(TOO_SHORT)?;
    data[marker] = 1;
    let salt = &mut data[marker + 1..];
    random.try_fill_bytes(salt)?;
    seed.copy_from_slice(&salted(hash, digest, salt));
    mask(mask_hash, seed, data)?;
    data[0] &= top_byte_mask(key.bits() - 1);
    Ok(block)
}

/// The salt and the seed, if the block is well formed.
fn open_pss_vartime<'a>(
    key: &PublicKey,
    [hash, mask_hash]: [Hash; 2],
    block: &'a mut [u8],
) -> Option<(&'a [u8], &'a [u8])> {
    if block[0] >> ((key.bits() - 1) % 8) != 0 || block.last() != Some(&PSS_TRAILER) {
        return None;
    }
    let (data, seed) = split_pss(key, hash, block)?;
    mask(mask_hash, seed, data).ok()?;
    data[0] &= top_byte_mask(key.bits() - 1);
    let marker = data.iter().position(|&byte| byte != 0)?;
    Some((data[marker..].strip_prefix(&[1])?, seed))
}
