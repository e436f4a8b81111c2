//! Symmetric ciphers as values. A program links only those that it names.

use core::fmt;

use aes::cipher::consts::{U12, U16};
use aes::cipher::{
    Array, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipherCore,
};
use aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
use aes_gcm::{AeadInOut, AesGcm};
use ctr::CtrCore;
use ctr::flavors::{Ctr32BE, Ctr128BE};

use super::des::{TdesEde2, TdesEde3};
use crate::arch::{frame, valgrind};
use crate::int::Uint;
use crate::{Bytes, DecryptionFault, Error, Result, SecretBytes};

/// A cipher, with its key size and mode.
#[derive(Clone, Copy)]
pub struct Cipher(&'static Descriptor);

struct Descriptor {
    name: &'static str,
    key_len: usize,
    iv_len: usize,
    mode: Mode,
}

/// Takes a key and an IV, and works in place.
pub(super) type Transform = fn(&[u8], &[u8], &mut [u8]) -> Result<()>;
/// Takes a key, an IV and associated data, works in place, and gives the tag.
pub(super) type Seal = fn(&[u8], &[u8], &[u8], &mut [u8]) -> Result<[u8; AEAD_TAG_LEN]>;
/// Takes a key, an IV, associated data, the data and a tag. It decrypts in place, but only if the
/// tag is right.
pub(super) type Open = fn(&[u8], &[u8], &[u8], &mut [u8], &[u8]) -> Result<()>;

#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// The KDF's output is the pad.
    Xor,
    Counter(Transform),
    /// A block is as long as the IV.
    Cbc {
        encrypt: Transform,
        decrypt: Transform,
    },
    Aead(Aead),
}

#[derive(Clone, Copy)]
pub(super) struct Aead {
    pub seal: Seal,
    pub open: Open,
}

pub(super) const AEAD_TAG_LEN: usize = 16;
pub(super) const MAX_KEY_LEN: usize = 32;
pub(super) const MAX_IV_LEN: usize = 24;

/// What a cipher's key schedule and rounds take of the stack.
pub(super) const STACK_BYTES: usize = 1792;

pub(super) fn misfit<E>(_: E) -> Error {
    Error::InvalidParameter("a length does not fit the cipher")
}

const fn counter<M: KeyIvInit + StreamCipherCore>() -> Mode {
    Mode::Counter(|key, iv, data| {
        frame::wiped(STACK_BYTES, || {
            let mode = M::new_from_slices(key, iv).map_err(misfit)?;
            mode.try_apply_keystream_partial(data.into()).map_err(misfit)
        })
    })
}

const fn cbc<C>() -> Mode
where
    C: aes::cipher::BlockCipherEncrypt + aes::cipher::BlockCipherDecrypt + KeyInit,
{
    Mode::Cbc {
        encrypt: |key, iv, data| {
            frame::wiped(STACK_BYTES, || {
                let mut mode = cbc::Encryptor::<C>::new_from_slices(key, iv).map_err(misfit)?;
                mode.encrypt_blocks(Array::slice_as_chunks_mut(data).0);
                Ok(())
            })
        },
        decrypt: |key, iv, data| {
            frame::wiped(STACK_BYTES, || {
                let mut mode = cbc::Decryptor::<C>::new_from_slices(key, iv).map_err(misfit)?;
                mode.decrypt_blocks(Array::slice_as_chunks_mut(data).0);
                Ok(())
            })
        },
    }
}

const fn aead<A: AeadInOut<TagSize = U16> + KeyInit>() -> Mode {
    Mode::Aead(Aead {
        seal: |key, iv, associated, data| {
            frame::wiped(STACK_BYTES, || {
                let (cipher, iv) = (A::new_from_slice(key).map_err(misfit)?, iv.try_into());
                let tag =
                    cipher.encrypt_inout_detached(iv.map_err(misfit)?, associated, data.into());
                tag.map(Into::into).map_err(misfit)
            })
        },
        open: |key, iv, associated, data, tag| {
            frame::wiped(STACK_BYTES, || {
                let [key, iv] = [key, iv].map(unwatched);
                let cipher = A::new_from_slice(&key).map_err(misfit)?;
                let (iv, tag) =
                    ((*iv).try_into().map_err(misfit)?, tag.try_into().map_err(misfit)?);
                let verdict = cipher.decrypt_inout_detached(iv, associated, data.into(), tag);
                verdict.map_err(|_| DecryptionFault::Mismatch.into())
            })
        },
    })
}

/// Poly1305 with ChaCha20 and with XChaCha20: the crate's where multiplication takes constant time,
/// and otherwise our own.
const CHACHA_POLY: [Mode; 2] = if crate::tuning::CONSTANT_TIME_MULTIPLIER {
    [aead::<chacha20poly1305::ChaCha20Poly1305>(), aead::<chacha20poly1305::XChaCha20Poly1305>()]
} else {
    [
        Mode::Aead(super::chacha_poly::over::<chacha20::ChaCha20>()),
        Mode::Aead(super::chacha_poly::over::<chacha20::XChaCha20>()),
    ]
};

/// [`crate::arch::scrubbed`], deep enough for the steps from ECIES or HPKE down to the curve, the
/// hash function and the cipher.
#[inline(always)]
pub(super) fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    crate::arch::scrubbed(|| frame::wiped(frame::helpers_and::<Uint>(36) + 1536, operation))
}

/// A copy of a secret that the constant-time check treats as public. When decrypting, an AEAD crate
/// branches on whether the tag is right. That is public, but we cannot mark it so inside the crate.
/// The check still covers the same cipher and MAC when they encrypt.
fn unwatched(secret: &[u8]) -> SecretBytes<MAX_KEY_LEN> {
    let mut copy = SecretBytes(Bytes::joined(&[secret]));
    valgrind::mark_public(&mut *copy.0);
    copy
}

/// Decrypts a copy of the message in place, and keeps only the plaintext.
#[cfg(feature = "alloc")]
pub(super) fn opened(
    message: &[u8],
    decrypt: impl FnOnce(&mut [u8]) -> Result<&mut [u8]>,
) -> Result<zeroize::Zeroizing<alloc::vec::Vec<u8>>> {
    let mut buffer = zeroize::Zeroizing::new(message.to_vec());
    let base = buffer.as_ptr().addr();
    let plaintext = decrypt(&mut buffer)?;
    let (start, len) = (plaintext.as_ptr().addr() - base, plaintext.len());
    buffer.copy_within(start..start + len, 0);
    buffer.truncate(len);
    Ok(buffer)
}

macro_rules! ciphers {
    ($($(#[$doc:meta])* $constant:ident, $name:literal, $key:literal, $iv:literal, $mode:expr;)*) => {
        impl Cipher {
            $(
                #[doc = concat!("`", $name, "`.")]
                $(#[$doc])*
                pub const $constant: Self =
                    Self(&Descriptor { name: $name, key_len: $key, iv_len: $iv, mode: $mode });
            )*

            /// Every cipher.
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

ciphers! {
    /// The KDF gives a pad as long as the message.
    XOR, "xor", 0, 0, Mode::Xor;
    AES_128_CBC, "aes-128-cbc", 16, 16, cbc::<Aes128>();
    AES_192_CBC, "aes-192-cbc", 24, 16, cbc::<Aes192>();
    AES_256_CBC, "aes-256-cbc", 32, 16, cbc::<Aes256>();
    AES_128_CTR, "aes-128-ctr", 16, 16, counter::<CtrCore<Aes128Enc, Ctr128BE>>();
    AES_192_CTR, "aes-192-ctr", 24, 16, counter::<CtrCore<Aes192Enc, Ctr128BE>>();
    AES_256_CTR, "aes-256-ctr", 32, 16, counter::<CtrCore<Aes256Enc, Ctr128BE>>();
    /// Only the last 32 bits of the block count, as in 3GPP TS 33.501.
    AES_128_CTR32, "aes-128-ctr32", 16, 16, counter::<CtrCore<Aes128Enc, Ctr32BE>>();
    AES_128_GCM, "aes-128-gcm", 16, 12, aead::<AesGcm<Aes128Enc, U12>>();
    AES_256_GCM, "aes-256-gcm", 32, 12, aead::<AesGcm<Aes256Enc, U12>>();
    /// The IV has 16 bytes, not 12.
    AES_128_GCM_IV16, "aes-128-gcm-iv16", 16, 16, aead::<AesGcm<Aes128Enc, U16>>();
    /// The IV has 16 bytes, not 12.
    AES_256_GCM_IV16, "aes-256-gcm-iv16", 32, 16, aead::<AesGcm<Aes256Enc, U16>>();
    CHACHA20_POLY1305, "chacha20-poly1305", 32, 12, CHACHA_POLY[0];
    XCHACHA20_POLY1305, "xchacha20-poly1305", 32, 24, CHACHA_POLY[1];
    /// Triple DES with two keys.
    DES_EDE_CBC, "des-ede-cbc", 16, 8, cbc::<TdesEde2>();
    /// Triple DES with three keys.
    DES_EDE3_CBC, "des-ede3-cbc", 24, 8, cbc::<TdesEde3>();
}

impl Cipher {
    /// The name, such as `aes-128-cbc`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The length of a key, in bytes.
    pub fn key_len(self) -> usize {
        self.0.key_len
    }

    /// The length of an IV, in bytes.
    pub fn iv_len(self) -> usize {
        self.0.iv_len
    }

    /// Whether it makes its own tag, and so takes no MAC.
    pub fn is_aead(self) -> bool {
        matches!(self.0.mode, Mode::Aead(_))
    }

    /// Whether its block has only 64 bits, as triple DES's has.
    pub fn is_legacy(self) -> bool {
        self.block_len() == 8
    }

    /// What the length of a ciphertext is a multiple of.
    pub(super) fn block_len(self) -> usize {
        if let Mode::Cbc { .. } = self.0.mode { self.iv_len() } else { 1 }
    }

    pub(super) fn mode(self) -> Mode {
        self.0.mode
    }
}

impl PartialEq for Cipher {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Cipher {}

impl fmt::Display for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
