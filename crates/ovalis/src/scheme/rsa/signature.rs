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
        self.policy().check_rsa(self.public_key().bits())?;
        self.policy().check_hash(padding.hash())?;
        if let Padding::Pss { mask_hash, .. } = padding {
            self.policy().check_hash(mask_hash)?;
        }
        self.sign_digest(padding, digest, &mut Source(rng))
    }

    /// Signs under no policy.
    pub(crate) fn sign_digest(
        &self,
        padding: Padding,
        digest: &[u8],
        random: Random,
    ) -> Result<Block> {
        let public = self.public_key();
        padding.check_digest(digest)?;
        let block = match padding {
            Padding::Pkcs1 { hash } => encode_pkcs1(public, hash, digest)?,
            Padding::Pss { hash, mask_hash, salt_length } => {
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
        let mut block = self.signed_block(signature)?;
        let is_valid = match padding {
            Padding::Pkcs1 { hash } => is_pkcs1(self, hash, digest, &block),
            Padding::Pss { hash, mask_hash, salt_length } => {
                pss_salt_length_vartime(self, [hash, mask_hash], digest, &mut block)
                    == Some(salt_length)
            }
        };
        is_valid.then_some(()).ok_or(SignatureFault::Mismatch.into())
    }

    /// Checks a signature in either padding and with any salt, for tools whose user does not know
    /// them, and gives the padding that it has. `mask_hash` is the hash function in PSS's MGF1.
    pub fn verify_prehashed_in_any_padding(
        &self,
        hash: Hash,
        mask_hash: Hash,
        digest: &[u8],
        signature: &[u8],
    ) -> Result<Padding> {
        Padding::pkcs1(hash).check_digest(digest)?;
        let mut block = self.signed_block(signature)?;
        if is_pkcs1(self, hash, digest, &block) {
            return Ok(Padding::pkcs1(hash));
        }
        let salt_length = pss_salt_length_vartime(self, [hash, mask_hash], digest, &mut block);
        Ok(Padding::Pss {
            hash,
            mask_hash,
            salt_length: salt_length.ok_or(SignatureFault::Mismatch)?,
        })
    }

    #[inline(always)]
    fn signed_block(&self, signature: &[u8]) -> Result<Block> {
        if signature.len() != self.block_len() {
            return Err(SignatureFault::Encoding.into());
        }
        self.raise_vartime(signature).map_err(|error| match error {
            Error::InvalidParameter(_) => SignatureFault::Mismatch.into(),
            failure => failure,
        })
    }
}

fn is_pkcs1(key: &PublicKey, hash: Hash, digest: &[u8], block: &Block) -> bool {
    encode_pkcs1(key, hash, digest).is_ok_and(|expected| expected == *block)
}

/// The length of the salt, if the block is PSS's encoding of this digest.
fn pss_salt_length_vartime(
    key: &PublicKey,
    hashes: [Hash; 2],
    digest: &[u8],
    block: &mut [u8],
) -> Option<usize> {
    let (salt, seed) = open_pss_vartime(key, hashes, block)?;
    (*salted(hashes[0], digest, salt) == *seed).then_some(salt.len())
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

/// The data and the seed of a PSS block, if there is room for a byte of data. A block is data ||
/// seed || trailer, and is one bit shorter than the modulus, which can leave its first byte unused.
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
