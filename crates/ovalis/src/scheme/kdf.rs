//! Key derivation functions.
//!
//! ```
//! use ovalis::kdf::{Derivation, Kdf};
//! use ovalis::{Curve, Hash, SecretKey};
//!
//! let curve = Curve::named("P-256")?;
//! let peer = SecretKey::generate(curve.clone())?.public_key()?;
//! let secret = SecretKey::generate(curve)?.derive(&peer)?;
//!
//! let mut key = [0; 16];
//! Derivation::new(Kdf::X963, Hash::SHA256).with_info(b"session").derive(&secret, &mut key)?;
//! # Ok::<(), ovalis::Error>(())
//! ```

use super::hash::{Pieces, SecretDigest};
use crate::arch::{frame, scrubbed};
use crate::{Error, Hash, Policy, Result, SecretBytes};

/// How key material is made from a secret Z, block by block. The counter i has four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kdf {
    /// H(Z || i || info), from i = 1: ANSI X9.63, SEC 1, and KDF2 of ISO 18033-2.
    X963,
    /// H(Z || i || info), from i = 0. With no info it is KDF1 of ISO 18033-2.
    Kdf1,
    /// H(i || Z || info), from i = 1: the one-step, or concatenation, KDF of SP 800-56C.
    OneStep,
    /// HMAC(salt, i || Z || info), from i = 1: the same with HMAC.
    OneStepHmac,
    /// RFC 5869, which is also a two-step KDF of SP 800-56C. It gives at most 255 blocks.
    Hkdf,
}

impl Kdf {
    /// Every one.
    pub const ALL: &[Self] =
        &[Self::X963, Self::Kdf1, Self::OneStep, Self::OneStepHmac, Self::Hkdf];

    /// `x963`, `kdf1`, `sp800-56c`, `sp800-56c-hmac` or `hkdf`.
    pub fn name(self) -> &'static str {
        match self {
            Self::X963 => "x963",
            Self::Kdf1 => "kdf1",
            Self::OneStep => "sp800-56c",
            Self::OneStepHmac => "sp800-56c-hmac",
            Self::Hkdf => "hkdf",
        }
    }

    /// Whether it has a use for a salt.
    pub fn takes_salt(self) -> bool {
        matches!(self, Self::OneStepHmac | Self::Hkdf)
    }
}

/// A KDF with everything but the secret.
#[derive(Clone, Copy)]
pub struct Derivation<'a> {
    kdf: Kdf,
    hash: Hash,
    salt: &'a [u8],
    info: &'a [u8],
    policy: Policy,
}

impl<'a> Derivation<'a> {
    /// With no salt and no info, under [`Policy::Modern`].
    pub fn new(kdf: Kdf, hash: Hash) -> Self {
        Self { kdf, hash, salt: &[], info: &[], policy: Policy::Modern }
    }

    /// What the standards call SharedInfo, FixedInfo or info.
    pub fn with_info(self, info: &'a [u8]) -> Self {
        Self { info, ..self }
    }

    /// For a KDF that [takes one](Kdf::takes_salt). An empty salt is the standards' default.
    pub fn with_salt(self, salt: &'a [u8]) -> Self {
        Self { salt, ..self }
    }

    /// SHA-1 needs [`Policy::Legacy`].
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Fills `out` with key material.
    pub fn derive(&self, secret: &[u8], out: &mut [u8]) -> Result<()> {
        self.policy.check_hash(self.hash)?;
        scrubbed(|| {
            let secret: Pieces = &|feed| feed(secret);
            let info: Pieces = &|feed| feed(self.info);
            Material::new(self.kdf, self.hash, self.salt, secret, info)?.read(0, out)
        })
    }
}

/// Fills `out` by HKDF-Expand alone, from a `key` that is uniform already. HKDF-Extract is HMAC with
/// the salt as its key.
pub fn hkdf_expand(
    hash: Hash,
    key: &[u8],
    info: &[u8],
    out: &mut [u8],
    policy: Policy,
) -> Result<()> {
    policy.check_hash(hash)?;
    if key.len() < hash.output_len() {
        return Err(Error::InvalidParameter("HKDF-Expand's key is shorter than a digest"));
    }
    out.fill(0);
    scrubbed(|| hkdf_expand_xor(hash, key, &|feed| feed(info), 0, out))
}

/// SHA-1 of the secret, which is all that Java Card's `ALG_EC_SVDP_DH` and `ALG_EC_SVDP_DHC` give.
pub fn java_card(secret: &[u8], policy: Policy) -> Result<SecretBytes<{ Hash::MAX_LEN }>> {
    policy.check_hash(Hash::SHA1)?;
    Ok(scrubbed(|| Hash::SHA1.digest_secret(&|feed| feed(secret))))
}

/// The output of a KDF, any stretch of which can be computed without storing the rest.
pub(super) struct Material<'a> {
    kdf: Kdf,
    hash: Hash,
    salt: &'a [u8],
    secret: Pieces<'a>,
    info: Pieces<'a>,
}

impl<'a> Material<'a> {
    pub fn new(
        kdf: Kdf,
        hash: Hash,
        salt: &'a [u8],
        secret: Pieces<'a>,
        info: Pieces<'a>,
    ) -> Result<Self> {
        if !salt.is_empty() && !kdf.takes_salt() {
            return Err(Error::InvalidParameter("this KDF takes no salt"));
        }
        Ok(Self { kdf, hash, salt, secret, info })
    }

    /// Copies the bytes from `start` on.
    pub fn read(&self, start: usize, out: &mut [u8]) -> Result<()> {
        out.fill(0);
        self.xor(start, out)
    }

    /// XORs the output's bytes from `start` on into `data`.
    pub fn xor(&self, start: usize, mut data: &mut [u8]) -> Result<()> {
        let Self { kdf, hash, salt, secret, info } = *self;
        if kdf == Kdf::Hkdf {
            return hkdf_expand_xor(hash, &hash.hmac(salt, secret), info, start, data);
        }
        let len = hash.output_len().max(1);
        let blocks = u32::try_from(start.saturating_add(data.len()).div_ceil(len));
        let mut skip = start % len;
        for index in (start / len) as u32..blocks.map_err(|_| TOO_LONG)? {
            let counter = (index + u32::from(kdf != Kdf::Kdf1)).to_be_bytes();
            let counter: Pieces = &|feed| feed(&counter);
            let order = match kdf {
                Kdf::X963 | Kdf::Kdf1 => [secret, counter, info],
                _ => [counter, secret, info],
            };
            let input: Pieces = &|feed| order.iter().for_each(|part| part(feed));
            let block =
                if kdf.takes_salt() { hash.hmac(salt, input) } else { hash.digest_secret(input) };
            data = xor_front(data, block.get(core::mem::take(&mut skip)..).unwrap_or_default());
        }
        Ok(())
    }
}

const TOO_LONG: Error = Error::InvalidParameter("the KDF cannot give that many bytes");

/// XORs HKDF-Expand's bytes from `start` on into `data`: T(i) = HMAC(key, T(i - 1) || info || i).
pub(super) fn hkdf_expand_xor(
    hash: Hash,
    key: &[u8],
    info: Pieces,
    start: usize,
    mut data: &mut [u8],
) -> Result<()> {
    frame::wiped(frame::SCHEME, move || {
        let len = hash.output_len().max(1);
        let blocks = u8::try_from(start.saturating_add(data.len()).div_ceil(len));
        let mut block = SecretDigest::zeroed(0);
        for index in 0..blocks.map_err(|_| TOO_LONG)? {
            block = hash.hmac(key, &|feed| {
                feed(&block);
                info(feed);
                feed(&[index + 1]);
            });
            let skip = start.saturating_sub(usize::from(index) * len).min(len);
            data = xor_front(data, block.get(skip..).unwrap_or_default());
        }
        Ok(())
    })
}

/// XORs `pad` into the front of `data`, and returns the rest of `data`.
pub(super) fn xor_front<'d>(data: &'d mut [u8], pad: &[u8]) -> &'d mut [u8] {
    let (front, rest) = data.split_at_mut(pad.len().min(data.len()));
    front.iter_mut().zip(pad).for_each(|(byte, pad)| *byte ^= pad);
    rest
}
