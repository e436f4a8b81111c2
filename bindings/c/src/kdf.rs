//! Key derivation functions.

use ovalis::kdf::{Derivation, Kdf, hkdf_expand};

use crate::arguments::{input, zeroed};
use crate::flags::{Flags, OVALIS_LEGACY};
use crate::guard::guard;
use crate::hash::{self, Hash};
use crate::status::Status;

/// RFC 5869, which is also a two-step KDF of SP 800-56C. It gives at most 255 blocks.
pub const OVALIS_KDF_HKDF: u32 = 1;
/// H(secret || i || info), from i = 1: ANSI X9.63, SEC 1, and KDF2 of ISO 18033-2. It takes no salt.
pub const OVALIS_KDF_X963: u32 = 2;
/// The same from i = 0. With no info it is KDF1 of ISO 18033-2.
pub const OVALIS_KDF_KDF1: u32 = 3;
/// H(i || secret || info): the one-step KDF of SP 800-56C. It takes no salt.
pub const OVALIS_KDF_SP800_56C: u32 = 4;
/// HMAC(salt, i || secret || info): the same with HMAC.
pub const OVALIS_KDF_SP800_56C_HMAC: u32 = 5;

/// Fills all of `out` with key material, by one of the `OVALIS_KDF_` functions. `out` may overlap no
/// input. Flags: `OVALIS_LEGACY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_kdf(
    kdf: u32,
    hash: Option<&Hash>,
    flags: u32,
    secret: *const u8,
    secret_len: usize,
    salt: *const u8,
    salt_len: usize,
    info: *const u8,
    info_len: usize,
    out: *mut u8,
    out_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let (secret, salt, info) =
            (input(secret, secret_len)?, input(salt, salt_len)?, input(info, info_len)?);
        let out = zeroed(out, out_len, &[secret, salt, info])?;
        let kdf = match kdf {
            OVALIS_KDF_HKDF => Kdf::Hkdf,
            OVALIS_KDF_X963 => Kdf::X963,
            OVALIS_KDF_KDF1 => Kdf::Kdf1,
            OVALIS_KDF_SP800_56C => Kdf::OneStep,
            OVALIS_KDF_SP800_56C_HMAC => Kdf::OneStepHmac,
            _ => return Err(Status::InvalidParameter),
        };
        let derivation = Derivation::new(kdf, hash::named(hash)?.0).with_salt(salt).with_info(info);
        Ok(derivation
            .with_policy(Flags::new(flags, OVALIS_LEGACY)?.policy())
            .derive(secret, out)?)
    })
}

/// The same by HKDF-Expand alone, from a `key` that is uniform and no shorter than a digest.
/// HKDF-Extract is HMAC with the salt as its key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hkdf_expand(
    hash: Option<&Hash>,
    flags: u32,
    key: *const u8,
    key_len: usize,
    info: *const u8,
    info_len: usize,
    out: *mut u8,
    out_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let (key, info) = (input(key, key_len)?, input(info, info_len)?);
        let out = zeroed(out, out_len, &[key, info])?;
        let policy = Flags::new(flags, OVALIS_LEGACY)?.policy();
        Ok(hkdf_expand(hash::named(hash)?.0, key, info, out, policy)?)
    })
}
