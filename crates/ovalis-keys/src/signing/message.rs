//! What is signed. It is never reinterpreted.

use std::io::{self, BufRead, BufReader, Read};

use ovalis::{Hash, Hasher};

use crate::{Error, Restrictions, Result};

/// A message, or the digest of one.
#[non_exhaustive]
pub enum Message<'a> {
    /// The whole message.
    Bytes(&'a [u8]),
    /// A message of any length, read once in constant memory.
    Stream(&'a mut dyn Read),
    /// A digest that the caller computed. It may have zeros in front, as cards want it.
    /// [`Digest::read`](super::Digest::read) takes one out of text.
    Digest(&'a [u8]),
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Message<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Bytes(bytes.as_ref())
    }
}

impl<'a> Message<'a> {
    /// A copy, unless it is a stream.
    #[doc(hidden)]
    pub fn try_clone(&self) -> Option<Self> {
        match *self {
            Self::Bytes(bytes) => Some(Self::Bytes(bytes)),
            Self::Digest(digest) => Some(Self::Digest(digest)),
            Self::Stream(_) => None,
        }
    }

    /// The hash function to use: the one named, or the key's own, or for a digest one of its length.
    pub(crate) fn hash(
        &self,
        named: Option<Hash>,
        bound: &Restrictions,
        default: Hash,
    ) -> Result<Hash> {
        if let Some(hash) = named {
            return Ok(hash);
        }
        self.check_is_no_text()?;
        let Self::Digest(digest) = self else { return Ok(bound.hash().unwrap_or(default)) };
        // Zeros in front do not make a SHA-1 digest a strong one.
        if Hash::is_padded_sha1(digest) {
            return Ok(Hash::SHA1);
        }
        let of_length = Hash::ALL.iter().copied().find(|hash| hash.output_len() == digest.len());
        Ok(bound.hash().or(of_length).unwrap_or(default))
    }

    /// Fails on a digest in text that has the length of a longer digest: SHA-256 in hex and SHA-384
    /// in base64 have 64 digits, and SHA-1 in base64 has 28. A real one looks so once in 2^55.
    pub(crate) fn check_is_no_text(&self) -> Result<()> {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte);
        match self {
            Self::Digest(text) if matches!(text.len(), 28 | 64) && text.iter().all(is_digit) => {
                Err(Error::Ambiguous(
                    "the digest looks like hex or base64; decode it, or name its hash function"
                        .into(),
                ))
            }
            _ => Ok(()),
        }
    }

    /// The digest. One that was given may be padded with zeros up to `padded_len`, which go.
    pub(crate) fn digest(self, hash: Hash, padded_len: usize) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(hash.digest(bytes).to_vec()),
            Self::Stream(source) => {
                let mut hasher = Hasher::new(hash);
                for_each_piece(source, |piece| hasher.update(piece))?;
                Ok(hasher.finish().to_vec())
            }
            Self::Digest(digest) => {
                let (len, wanted) = (digest.len(), hash.output_len());
                let is_padded = (wanted..=padded_len).contains(&len)
                    && digest[..len - wanted].iter().all(|&byte| byte == 0);
                if len != wanted && !is_padded {
                    let is_hex = digest.trim_ascii().iter().all(u8::is_ascii_hexdigit) && len > 0;
                    let advice = if is_hex { "; it looks like hex, and must be bytes" } else { "" };
                    return Err(Error::Unsuitable(format!(
                        "the digest has {len} bytes, and one from {hash} has {wanted}{advice}"
                    )));
                }
                Ok(digest[len - wanted..].to_vec())
            }
        }
    }
}

pub fn for_each_piece(source: &mut dyn Read, mut feed: impl FnMut(&[u8])) -> io::Result<()> {
    let mut source = BufReader::with_capacity(1 << 17, source);
    loop {
        let len = match source.fill_buf() {
            Ok([]) => return Ok(()),
            Ok(piece) => {
                feed(piece);
                piece.len()
            }
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => 0,
            Err(cause) => return Err(cause),
        };
        source.consume(len);
    }
}
