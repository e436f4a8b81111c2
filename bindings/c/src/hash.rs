//! Hash functions. Each is a static of its own, so the linker keeps those that are named.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use ovalis::{CurveRef, eddsa};

use crate::arguments::{self, give};
use crate::curve::Curve;
use crate::guard::guard;
use crate::status::{Result, Status};
use crate::terms::Terms;

/// A hash function. They are at the end of this header.
pub enum Hash {
    Named(ovalis::Hash),
    /// Through a pointer, since it links three.
    Default(fn(&Curve) -> Result<ovalis::Hash>),
}

impl Hash {
    pub fn for_ecdsa(&self, curve: &Curve, terms: Terms) -> Result<ovalis::Hash> {
        match self {
            Self::Named(hash) => Ok(*hash),
            Self::Default(choose) => terms.hash().map_or_else(|| choose(curve), Ok),
        }
    }

    /// Unless a function is named, it fails on what only has the length of a digest: SHA-256 as 64
    /// hex digits, and SHA-1 with zeros in front.
    pub fn check_digest(&self, digest: &[u8]) -> Result {
        let is_text = digest.len() == 64 && digest.iter().all(u8::is_ascii_hexdigit);
        let is_unclear = is_text || ovalis::Hash::is_padded_sha1(digest);
        if matches!(self, Self::Default(_)) && is_unclear {
            Err(Status::DigestLength)
        } else {
            Ok(())
        }
    }

    /// EdDSA has its own, which for Ed25519 may be named.
    pub fn check_eddsa(&self, algorithm: eddsa::Algorithm) -> Result {
        match self {
            Self::Default(_) => Ok(()),
            Self::Named(hash) if (algorithm.name(), hash.name()) == ("Ed25519", "sha512") => Ok(()),
            Self::Named(_) => Err(Status::UnsuitableKey),
        }
    }
}

macro_rules! hashes {
    ($($function:ident $constant:ident,)*) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $function() -> &'static Hash {
                &Hash::Named(ovalis::Hash::$constant)
            }
        )*

        const ALL: &[extern "C" fn() -> &'static Hash] = &[$($function),*];
    };
}

hashes! {
    ovalis_hash_sha1 SHA1,
    ovalis_hash_sha224 SHA224,
    ovalis_hash_sha256 SHA256,
    ovalis_hash_sha384 SHA384,
    ovalis_hash_sha512 SHA512,
    ovalis_hash_sha512_224 SHA512_224,
    ovalis_hash_sha512_256 SHA512_256,
    ovalis_hash_sha3_224 SHA3_224,
    ovalis_hash_sha3_256 SHA3_256,
    ovalis_hash_sha3_384 SHA3_384,
    ovalis_hash_sha3_512 SHA3_512,
}

/// SHA-256 for orders up to 256 bits, SHA-384 up to 384, SHA-512 above, and EdDSA's own. A
/// key whose file names one gets that.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_hash_default() -> &'static Hash {
    &Hash::Default(|curve| with_ec!(curve, |c| Ok(ovalis::Hash::default_for(c.domain()))))
}

/// Finds a hash function by its name, in any common spelling. It links them all.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hash_named(
    hash: Option<&mut MaybeUninit<*const Hash>>,
    name: *const c_char,
) -> Status {
    guard(|| {
        give(hash, || {
            // SAFETY: the contract.
            let wanted: ovalis::Hash = unsafe { arguments::name(name)? }.parse()?;
            let is_wanted = |hash: &&Hash| matches!(hash, Hash::Named(hash) if *hash == wanted);
            ALL.iter().map(|get| get()).find(is_wanted).ok_or(Status::UnknownName)
        })
    })
}
