//! Hash functions. Each is a static of its own, so the linker keeps those that are named.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use ovalis::front::Message;

use crate::arguments::{self, give};
use crate::curve::Curve;
use crate::guard::guard;
use crate::object::Object;
use crate::status::{Result, Status};

/// A hash function. They are at the end of this header.
pub enum Hash {
    Named(ovalis::Hash),
    /// Bare metal's default for a curve. It is behind a pointer, since it links three functions.
    Default(fn(&Curve) -> ovalis::Hash),
}

impl Hash {
    /// The `hash` option for the front door. On a host the default is `None`, so that the front door
    /// chooses. That links every function, so on bare metal it is the curve's default instead.
    #[inline(always)]
    pub fn option(
        &self,
        key: &impl Object,
        has_own_hash: bool,
        message: Message,
    ) -> Result<Option<ovalis::Hash>> {
        Ok(match self {
            Self::Named(hash) => Some(*hash),
            Self::Default(choose) if cfg!(target_os = "none") && !has_own_hash => {
                message.check_fits_default()?;
                Some(choose(key.curve()?))
            }
            Self::Default(_) => None,
        })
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

/// SHA-256 for orders up to 256 bits, SHA-384 up to 384, SHA-512 above, and EdDSA's own. On a host,
/// a key whose file names a function gets that, and a digest gets the function of its length.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_hash_default() -> &'static Hash {
    &Hash::Default(|curve| ovalis::Hash::default_for(curve.domain()))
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
