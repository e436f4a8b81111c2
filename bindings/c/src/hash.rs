//! Hash functions. Each is a static of its own, so the linker keeps those that are named.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use ovalis::front::Message;
use ovalis::hash_states::{self, Function};

use crate::arguments::{self, give, required};
use crate::curve::Curve;
use crate::guard::guard;
use crate::object::Object;
use crate::status::{Result, Status};

/// A hash function. They are at the end of this header.
pub enum Hash {
    Named(ovalis::Hash, Steps),
    /// Bare metal's default for a curve. It is behind a pointer, since it links three functions.
    Default(fn(&Curve) -> ovalis::Hash),
}

/// Room for the state of any function.
/// cbindgen:ignore
pub type State = [MaybeUninit<u64>; 28];

/// A function for a message in pieces. `start` makes a `State` its own, and the others need that.
/// cbindgen:ignore
pub struct Steps {
    pub start: fn(&mut State),
    pub update: unsafe fn(&mut State, &[u8]),
    pub finish: unsafe fn(&mut State, &mut [u8]),
    pub block_len: u16,
    pub stack_bytes: u16,
}

impl Steps {
    const fn of<F: Function>() -> Self {
        const { assert!(size_of::<F>() <= size_of::<State>()) };
        Self {
            // SAFETY: it fits.
            start: |state| unsafe { state.as_mut_ptr().cast::<F>().write_unaligned(F::new()) },
            // SAFETY: the caller has started the state.
            update: |state, bytes| unsafe { step(state, |state: &mut F| state.update(bytes)) },
            // SAFETY: as above.
            finish: |state, out| unsafe { step(state, |state: &mut F| state.finish(out)) },
            block_len: F::BLOCK_LEN as u16,
            stack_bytes: F::STACK_BYTES as u16,
        }
    }
}

/// Works on a state in place, or on a copy if it needs more alignment than C gives it. Only a host's
/// SHA-512 does, for its 128-bit count.
///
/// # Safety
/// The state holds an `F`.
#[inline(always)]
unsafe fn step<F>(state: &mut State, work: impl FnOnce(&mut F)) {
    let place = state.as_mut_ptr().cast::<F>();
    // SAFETY: the caller's promise.
    unsafe {
        if align_of::<F>() <= align_of::<State>() {
            return work(&mut *place);
        }
        let mut copy = place.read_unaligned();
        work(&mut copy);
        place.write_unaligned(copy);
    }
}

/// The function, for a call that has no key to choose a default by.
#[inline(always)]
pub fn named(hash: Option<&Hash>) -> Result<(ovalis::Hash, &Steps)> {
    match required(hash)? {
        Hash::Named(hash, steps) => Ok((*hash, steps)),
        Hash::Default(_) => Err(Status::InvalidParameter),
    }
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
            Self::Named(hash, _) => Some(*hash),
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
                &const { Hash::Named(ovalis::Hash::$constant, Steps::of::<hash_states::$constant>()) }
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

/// The length of its digest, or 0 for NULL and for the default.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_hash_len(hash: Option<&Hash>) -> usize {
    named(hash).map_or(0, |(hash, _)| hash.output_len())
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
            let is_wanted = |hash: &&Hash| matches!(hash, Hash::Named(hash, _) if *hash == wanted);
            ALL.iter().map(|get| get()).find(is_wanted).ok_or(Status::UnknownName)
        })
    })
}
