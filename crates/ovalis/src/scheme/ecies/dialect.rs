//! The choices on which implementations of ECIES differ.

use super::PointForm;
use crate::kdf::Kdf;
use crate::scheme::agreement::{Exchange, Shape};
use crate::scheme::cipher::{AEAD_TAG_LEN, Mode};
use crate::{Cipher, Error, Hash, Policy, Result};

pub(super) const MAX_MAC_KEY_LEN: usize = 128;

/// One member of the ECIES family. To make another, copy a preset and change its fields.
///
/// A message is `V || IV || C || T`: the ephemeral public key, the IV if it is random, the
/// ciphertext and the tag. The KDF gives the cipher's key, the IV if it is derived, and the MAC's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The form in which V is sent. Unless `hashed_point` is set, compressed and uncompressed
    /// points are both read.
    pub point: PointForm,
    /// The form in which V enters the KDF, if that is not the form in which it was sent.
    pub hashed_point: Option<PointForm>,
    /// Whether the shared point is multiplied by the cofactor. X25519 and X448 ignore it.
    pub cofactor: bool,
    /// What the KDF gets of the shared point.
    pub shared: Shared,
    /// Where V enters the KDF.
    pub binding: Binding,
    /// The key derivation function.
    pub kdf: Kdf,
    /// The KDF's hash function.
    pub hash: Hash,
    /// The cipher.
    pub cipher: Cipher,
    /// The cipher on curves of more than 256 bits, if it is another.
    pub large_curve_cipher: Option<Cipher>,
    /// Whether CBC pads as PKCS #7 does. If not, a plaintext must be whole blocks.
    pub padding: bool,
    /// Where the IV comes from.
    pub iv: Iv,
    /// The MAC, for a cipher that makes no tag of its own.
    pub mac: Option<Mac>,
    /// Whether T is sent before C.
    pub tag_first: bool,
    /// Whether a message may start with Tink's five bytes: `01` or `00`, and a key id.
    pub key_id: bool,
    /// The one length that a plaintext may have.
    pub fixed_len: Option<usize>,
}

/// What the KDF gets of the shared point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shared {
    /// Z, its x coordinate.
    X,
    /// The digest of Z. Cards before Java Card 3.0.1 give only SHA-1 of it.
    HashedX(Hash),
    /// The whole point. For X25519 and X448 that is Z.
    Point(PointForm),
}

/// Where the ephemeral public key V enters the KDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// Nowhere. V and -V then give the same keys, so a message has more than one valid form.
    None,
    /// Before the shared value.
    Secret,
    /// Before the caller's info.
    Info,
}

/// Where the IV, nonce or first counter block comes from. Each key serves one message, so every
/// choice is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Iv {
    /// It is all zeros.
    Zero,
    /// The caller gives it. It is not sent, and the MAC does not cover it.
    Given,
    /// The KDF gives it, after the cipher's key.
    Derived,
    /// It is random, is sent before C, and is covered by the MAC.
    Random,
}

/// HMAC of the IV if that is sent, C, the caller's label, and the label's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mac {
    /// The hash function.
    pub hash: Hash,
    /// The length of the MAC's key, which the KDF gives: 16 to 128 bytes.
    pub key_len: usize,
    /// Whether the KDF gives the MAC's key before the cipher's.
    pub key_first: bool,
    /// Whether its key is hashed before use.
    pub key_hashed: bool,
    /// How the label's length is counted.
    pub label_length: LabelLength,
    /// The length of the tag that is sent: at least 8 bytes.
    pub tag_len: usize,
}

/// How the MAC's input ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabelLength {
    /// With the label. Bytes can then be moved between a ciphertext and its label.
    None,
    /// With the label's length in bits, as eight big-endian bytes.
    Bits,
    /// The same, in bytes.
    Bytes,
}

impl Mac {
    /// A MAC whose key and tag are as long as a digest, whose key follows the cipher's, and whose
    /// input omits the label's length.
    pub const fn new(hash: Hash) -> Self {
        let (key_len, tag_len, label_length) =
            (hash.output_len(), hash.output_len(), LabelLength::None);
        Self { hash, key_len, key_first: false, key_hashed: false, label_length, tag_len }
    }
}

pub(super) fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::InvalidParameter(otherwise)) }
}

impl Dialect {
    /// Fails if the fields contradict each other, or leave the message unauthenticated.
    pub fn check(&self) -> Result<()> {
        for cipher in self.ciphers() {
            require(cipher.is_aead() || self.mac.is_some(), "this cipher needs a MAC")?;
            require(!cipher.is_aead() || self.mac.is_none(), "an AEAD cipher takes no MAC")?;
            require(cipher.iv_len() > 0 || self.iv == Iv::Zero, "XOR takes no IV")?;
        }
        self.mac.map_or(Ok(()), |mac| {
            let (keys, tags) = (16..=MAX_MAC_KEY_LEN, 8..=mac.hash.output_len());
            require(keys.contains(&mac.key_len), "the MAC's key must have 16 to 128 bytes")?;
            require(tags.contains(&mac.tag_len), "a tag must have from 8 bytes to a whole digest")
        })
    }

    /// Fails if the dialect is too weak for new messages: it uses SHA-1 or triple DES, or the KDF
    /// gives the MAC's key after an XOR pad of variable length. In the last case a known plaintext
    /// gives away the MAC's key for a shorter message (Shoup, "A proposal for an ISO standard for
    /// public key encryption").
    pub fn check_policy(&self, policy: Policy) -> Result<()> {
        let shared = if let Shared::HashedX(hash) = self.shared { Some(hash) } else { None };
        let hashes = [Some(self.hash), self.mac.map(|mac| mac.hash), shared];
        hashes.into_iter().flatten().try_for_each(|hash| policy.check_hash(hash))?;
        let key_moves = self.fixed_len.is_none() && self.mac.is_some_and(|mac| !mac.key_first);
        self.ciphers().try_for_each(|cipher| match cipher.mode() {
            _ if policy == Policy::Legacy => Ok(()),
            _ if cipher.is_legacy() => Err(Error::LegacyCipher),
            Mode::Xor if key_moves => Err(Error::LegacyDialect),
            _ => Ok(()),
        })
    }

    /// The cipher on a curve whose field has this many bits.
    pub fn cipher_for(&self, field_bits: usize) -> Cipher {
        self.large_curve_cipher.filter(|_| field_bits > 256).unwrap_or(self.cipher)
    }

    fn ciphers(&self) -> impl Iterator<Item = Cipher> {
        [self.cipher].into_iter().chain(self.large_curve_cipher)
    }

    pub(super) fn tag_len(&self) -> usize {
        self.mac.map_or(AEAD_TAG_LEN, |mac| mac.tag_len)
    }

    /// The form of the point that a message starts with, if the dialect reads it.
    pub(super) fn form_of(&self, shape: Shape, first_byte: u8) -> Option<PointForm> {
        if shape.is_bare {
            return Some(self.point);
        }
        // Anyone can make a point hybrid by changing one byte, and only a KDF that hashes the point
        // as sent would notice. So that form is read only if the dialect sends it.
        let is_lenient = |form| self.hashed_point.is_none() && form != PointForm::Hybrid;
        PointForm::of_first_byte(first_byte).filter(|&form| form == self.point || is_lenient(form))
    }

    pub(super) fn exchange(&self, sent: PointForm) -> Exchange {
        let shared = if let Shared::Point(form) = self.shared { Some(form) } else { None };
        let hashed = self.hashed_point.unwrap_or(sent);
        Exchange { cofactor: self.cofactor, sent, hashed, shared }
    }
}
