//! ECIES, in any [`Dialect`]. `docs/ecies.md` gives the bytes of each preset.
//!
//! ```
//! use ovalis::ecies::{Dialect, Ecies};
//! use ovalis::{Curve, SecretKey};
//!
//! let key = SecretKey::generate(Curve::named("P-256")?)?;
//! let ecies = Ecies::new(&Dialect::MODERN).with_label(b"invoice 7");
//! let message = ecies.encrypt(&key.public_key()?, b"pay 100")?;
//! assert_eq!(*ecies.decrypt(&key, &message)?, b"pay 100");
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! [`Ecies::encrypt_into`] and [`Ecies::decrypt_in_place`] need no heap. A program links only the
//! ciphers and hash functions of the dialects that it names.

mod dialect;
mod presets;
mod symmetric;

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use rand_core::{TryCryptoRng, TryRng};
use zeroize::Zeroize;
#[cfg(feature = "alloc")]
use zeroize::Zeroizing;

pub use super::agreement::PointForm;
use super::agreement::Shape;
use super::random::Source;
use crate::arch::valgrind;
use crate::scheme::cipher::scrubbed;
use crate::{Cipher, DecryptionFault, DecryptionKey, EncryptionKey, Error, Policy, Result};
use dialect::require;
pub use dialect::{Binding, Dialect, Iv, LabelLength, Mac, Shared};
pub use presets::{PRESETS, Preset};
use symmetric::{Fields, with_keys};

/// Tink's prefix: a version byte and a key id.
const PREFIX_LEN: usize = 5;

/// A dialect, with the inputs that both sides must agree on. All start empty.
#[derive(Clone, Copy)]
pub struct Ecies<'a> {
    dialect: &'a Dialect,
    info: &'a [u8],
    label: &'a [u8],
    salt: &'a [u8],
    iv: &'a [u8],
    key_id: Option<u32>,
    policy: Policy,
}

impl<'a> Ecies<'a> {
    /// Under [`Policy::Modern`].
    pub const fn new(dialect: &'a Dialect) -> Self {
        let policy = Policy::Modern;
        Self { dialect, info: &[], label: &[], salt: &[], iv: &[], key_id: None, policy }
    }

    /// Extra input to the KDF: SharedInfo1, P1, Bouncy Castle's derivation or Tink's context.
    pub const fn with_info(self, info: &'a [u8]) -> Self {
        Self { info, ..self }
    }

    /// Extra input to the tag: SharedInfo2, Bouncy Castle's encoding or an AEAD's associated data.
    pub const fn with_label(self, label: &'a [u8]) -> Self {
        Self { label, ..self }
    }

    /// The salt, for a KDF that [takes one](crate::kdf::Kdf::takes_salt).
    pub const fn with_salt(self, salt: &'a [u8]) -> Self {
        Self { salt, ..self }
    }

    /// The IV, for a dialect in which it is [given](Iv::Given).
    pub const fn with_iv(self, iv: &'a [u8]) -> Self {
        Self { iv, ..self }
    }

    /// The key id, for a dialect that [has one](Dialect::key_id). Encryption writes it, and
    /// decryption requires it. If none is set, encryption writes none and decryption skips any,
    /// except with an X25519 key, where a prefix cannot be told from the ephemeral key.
    pub const fn with_key_id(self, key_id: u32) -> Self {
        Self { key_id: Some(key_id), ..self }
    }

    /// The policy. A weak curve or a [weak dialect](Dialect::check_policy) can encrypt only under
    /// the legacy one.
    pub const fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// The length of the message for a plaintext of this length.
    pub fn encrypted_len(&self, key: &(impl EncryptionKey + ?Sized), len: usize) -> Result<usize> {
        let (shape, dialect) = (key.shape(), self.dialect);
        let cipher = self.cipher(shape)?;
        let overhead = self.key_id.map_or(0, |_| PREFIX_LEN)
            + shape.point_len(dialect.point)
            + self.sent_iv_len(cipher)
            + usize::from(self.padding(cipher, len)?)
            + dialect.tag_len();
        len.checked_add(overhead).ok_or(Error::BufferTooSmall)
    }

    /// Encrypts, with the operating system's randomness.
    #[cfg(feature = "std")]
    pub fn encrypt(
        &self,
        key: &(impl EncryptionKey + ?Sized),
        plaintext: &[u8],
    ) -> Result<Vec<u8>> {
        let mut message = alloc::vec![0; self.encrypted_len(key, plaintext.len())?];
        self.encrypt_into(key, plaintext, &mut message, &mut crate::OsRng)?;
        Ok(message)
    }

    /// Writes the message at the start of `out`, and gives it. A failure leaves no plaintext there.
    pub fn encrypt_into<'m, R: TryCryptoRng + ?Sized>(
        &self,
        key: &(impl EncryptionKey + ?Sized),
        plaintext: &[u8],
        out: &'m mut [u8],
        rng: &mut R,
    ) -> Result<&'m mut [u8]> {
        let (dialect, cipher, mut rng) = (self.dialect, self.cipher(key.shape())?, Source(rng));
        dialect.check_policy(self.policy)?;
        let len = self.encrypted_len(key, plaintext.len())?;
        let message = out.get_mut(..len).ok_or(Error::BufferTooSmall)?;
        let result = scrubbed(|| {
            let agreed = key.encapsulate(dialect.exchange(dialect.point), &mut rng, self.policy)?;
            let mut rest = &mut *message;
            if let Some(id) = self.key_id {
                rest = put(put(rest, &[1]), &id.to_be_bytes());
            }
            let fields = self.fields(cipher, put(rest, &agreed.sent))?;
            rng.try_fill_bytes(fields.iv)?;
            put(fields.data, plaintext).fill(self.padding(cipher, plaintext.len())?);
            with_keys(self, cipher, &agreed, fields, |keys, fields| keys.seal(fields))
        });
        result.inspect_err(|_| message.zeroize())?;
        // Public: it is the ciphertext.
        valgrind::mark_public(message);
        Ok(message)
    }

    /// Decrypts.
    #[cfg(feature = "alloc")]
    pub fn decrypt(
        &self,
        key: &(impl DecryptionKey + ?Sized),
        message: &[u8],
    ) -> Result<Zeroizing<Vec<u8>>> {
        super::cipher::opened(message, |message| self.decrypt_in_place(key, message))
    }

    /// Gives the plaintext, which lies within `message`. A refused message is left as it was.
    pub fn decrypt_in_place<'m>(
        &self,
        key: &(impl DecryptionKey + ?Sized),
        message: &'m mut [u8],
    ) -> Result<&'m mut [u8]> {
        let (dialect, shape) = (self.dialect, key.shape());
        let cipher = self.cipher(shape)?;
        let message = self.skip_prefix(shape, message)?;
        let first = *message.first().ok_or(DecryptionFault::Length)?;
        let form = dialect.form_of(shape, first).ok_or(DecryptionFault::EphemeralKey)?;
        let (point, rest) = split(message, shape.point_len(form))?;
        let fields = self.fields(cipher, rest)?;
        scrubbed(|| {
            let agreed = key.decapsulate(dialect.exchange(form), point)?;
            with_keys(self, cipher, &agreed, fields, |keys, fields| keys.open(fields))
        })
    }

    /// The cipher, if the inputs fit the dialect.
    fn cipher(&self, shape: Shape) -> Result<Cipher> {
        let (dialect, cipher) = (self.dialect, self.dialect.cipher_for(shape.field_bits));
        dialect.check()?;
        match dialect.iv {
            Iv::Given if self.iv.is_empty() => require(false, "this dialect needs its IV")?,
            Iv::Given => require(self.iv.len() == cipher.iv_len(), "the IV's length is wrong")?,
            _ => require(self.iv.is_empty(), "this dialect takes no IV")?,
        }
        require(self.salt.is_empty() || dialect.kdf.takes_salt(), "this dialect takes no salt")?;
        require(self.key_id.is_none() || dialect.key_id, "this dialect has no key id")?;
        Ok(cipher)
    }

    /// The number of bytes of padding, if a plaintext may have this length.
    fn padding(&self, cipher: Cipher, len: usize) -> Result<u8> {
        let is_fixed_len = self.dialect.fixed_len.is_none_or(|fixed| fixed == len);
        require(is_fixed_len, "the plaintext does not have the dialect's fixed length")?;
        let block = cipher.block_len();
        if self.dialect.padding && block > 1 {
            return Ok((block - len % block) as u8);
        }
        require(len.is_multiple_of(block), "with no padding, the plaintext must be whole blocks")?;
        Ok(0)
    }

    fn sent_iv_len(&self, cipher: Cipher) -> usize {
        if self.dialect.iv == Iv::Random { cipher.iv_len() } else { 0 }
    }

    fn skip_prefix<'m>(&self, shape: Shape, message: &'m mut [u8]) -> Result<&'m mut [u8]> {
        let found = match *message {
            [0 | 1, a, b, c, d, ..] => Some(u32::from_be_bytes([a, b, c, d])),
            _ => None,
        };
        let has_prefix = match self.key_id {
            Some(_) if found != self.key_id => return Err(DecryptionFault::KeyId.into()),
            Some(_) => true,
            None => self.dialect.key_id && !shape.is_bare && found.is_some(),
        };
        Ok(split(message, if has_prefix { PREFIX_LEN } else { 0 })?.1)
    }

    /// Splits the bytes that follow V into the IV, the data and the tag.
    fn fields<'m>(&self, cipher: Cipher, bytes: &'m mut [u8]) -> Result<Fields<'m>> {
        let (iv, rest) = split(bytes, self.sent_iv_len(cipher))?;
        let len = rest.len().checked_sub(self.dialect.tag_len()).ok_or(DecryptionFault::Length)?;
        let is_fixed_len = match self.dialect.fixed_len {
            Some(fixed) => len.checked_sub(self.padding(cipher, fixed)?.into()) == Some(fixed),
            None => true,
        };
        if !is_fixed_len || !len.is_multiple_of(cipher.block_len()) {
            return Err(DecryptionFault::Length.into());
        }
        let (first, second) =
            split(rest, if self.dialect.tag_first { self.dialect.tag_len() } else { len })?;
        let (data, tag) = if self.dialect.tag_first { (second, first) } else { (first, second) };
        Ok(Fields { iv, data, tag })
    }
}

fn split(bytes: &mut [u8], len: usize) -> Result<(&mut [u8], &mut [u8])> {
    bytes.split_at_mut_checked(len).ok_or(DecryptionFault::Length.into())
}

/// Copies as much of `bytes` as fits to the front of `out`, and gives the rest.
fn put<'m>(out: &'m mut [u8], bytes: &[u8]) -> &'m mut [u8] {
    let (front, rest) = out.split_at_mut(bytes.len().min(out.len()));
    front.iter_mut().zip(bytes).for_each(|(out, byte)| *out = *byte);
    rest
}
