//! What is signed, and which hash function goes with it.

use super::{Error, Restrictions, Result};
use crate::{Hash, Pieces};

/// A message, or the digest of one. It is never reinterpreted.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Message<'a> {
    /// The whole message.
    Bytes(&'a [u8]),
    /// A message that is not in memory, or that may change while it is read. It is read once,
    /// except by plain EdDSA, which reads it twice to sign.
    Pieces(Pieces<'a>),
    /// A digest that the caller computed. It may have zeros in front, as cards want it.
    Digest(&'a [u8]),
    /// A digest of any length to verify with ECDSA, from a function that the caller vouches for.
    /// The library cannot tell its strength, so it needs [`Policy::Legacy`](crate::Policy::Legacy),
    /// and a key that is not restricted to a method. It links no hash function.
    UnknownDigest(&'a [u8]),
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Message<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Bytes(bytes.as_ref())
    }
}

impl<'a> Message<'a> {
    /// The hash function of a signature on it. The first of these that exists is taken: the one
    /// that the caller `named`, the one that the key is restricted to, for a digest the first of its
    /// length in [`Hash::ALL`], and the key's `default`.
    #[inline(always)]
    pub fn hash(
        self,
        named: Option<Hash>,
        restrictions: &Restrictions,
        default: impl FnOnce() -> Hash,
    ) -> Result<Hash> {
        if let Some(hash) = named {
            return Ok(hash);
        }
        let Self::Digest(digest) = self else {
            return Ok(restrictions.hash().unwrap_or_else(default));
        };
        self.check_is_no_text()?;
        if is_padded_sha1(digest) {
            return Ok(Hash::SHA1);
        }
        let of_length = Hash::ALL.iter().copied().find(|hash| hash.output_len() == digest.len());
        Ok(restrictions.hash().or(of_length).unwrap_or_else(default))
    }

    /// For firmware that links only a default hash function, and so cannot call [`hash`](Self::hash).
    /// Fails on bytes that may have that function's length but cannot be its digest: a shorter digest
    /// in text, or SHA-1 after zeros.
    #[inline(always)]
    pub fn check_fits_default(self) -> Result<()> {
        match self {
            Self::Digest(digest) if is_padded_sha1(digest) => Err(crate::Error::LegacyHash.into()),
            _ => self.check_is_no_text(),
        }
    }

    /// Fails on a digest in text that has the length of a longer digest: SHA-256 in hex and SHA-384
    /// in base64 have 64 digits, and SHA-1 in base64 has 28. The chance that a real digest consists
    /// only of such characters is at most 2^-55.
    #[inline(always)]
    pub(super) fn check_is_no_text(self) -> Result<()> {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte);
        match self {
            Self::Digest(text) if matches!(text.len(), 28 | 64) && text.iter().all(is_digit) => {
                Err(Error::DigestIsText)
            }
            _ => Ok(()),
        }
    }

    /// The digest. One that is computed here is put in `storage`. One that was given may have zeros
    /// in front, up to `padded_len` bytes in all, and is returned without them.
    #[inline(always)]
    pub(super) fn digest(
        self,
        hash: Hash,
        padded_len: usize,
        storage: &'a mut [u8; Hash::MAX_LEN],
    ) -> Result<&'a [u8]> {
        let given = match self {
            Self::Bytes(bytes) => return Ok(hash.digest_pieces(&|feed| feed(bytes), storage)),
            Self::Pieces(pieces) => return Ok(hash.digest_pieces(pieces, storage)),
            Self::Digest(given) | Self::UnknownDigest(given) => given,
        };
        let extra = given.len().checked_sub(hash.output_len());
        match extra.and_then(|extra| given.split_at_checked(extra)) {
            Some(([], digest)) => Ok(digest),
            Some((zeros, digest)) if given.len() <= padded_len && zeros.iter().all(|&b| b == 0) => {
                Ok(digest)
            }
            _ => Err(Error::DigestLength(given.len(), Some(hash))),
        }
    }
}

/// Whether a long digest has at most 20 bytes after its leading zeros. It is then no stronger than
/// SHA-1, and is treated as SHA-1. A real digest starts with eight zero bytes only once in 2^64.
#[inline]
fn is_padded_sha1(digest: &[u8]) -> bool {
    let front = digest.get(..digest.len().saturating_sub(20)).unwrap_or_default();
    !front.is_empty() && front.iter().all(|&byte| byte == 0)
}
