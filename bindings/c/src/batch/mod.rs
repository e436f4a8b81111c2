//! Many independent items in one call.
//!
//! A chunk of items is offered to the vector lanes, which answer the plain cases. Every other item goes
//! through the single call, and so gets exactly its result or status. Bare metal has no lanes.

#[cfg(not(target_os = "none"))]
/// cbindgen:ignore
mod lanes;

use core::mem::MaybeUninit;

use crate::agreement::derive;
use crate::arguments::{Bytes, Output, array, array_mut, required};
use crate::flags::OVALIS_PREHASHED;
use crate::guard::{guard, guard_secrets};
use crate::hash::Hash;
use crate::object::Place;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::random::Random;
use crate::signature::SignatureFormat;
use crate::signing::{Signer, Verifier};
use crate::status::{Result, Status};

/// As many items as the library's batches take at a time.
const CHUNK: usize = if cfg!(target_os = "none") { 1 } else { 32 };

/// The result of each item of a chunk that has one.
type Results = [Option<Result>; CHUNK];

/// One signature to make. The call sets `out_len` and `status`.
#[repr(C)]
pub struct SignItem<'a> {
    pub key: Option<&'a PrivateKey>,
    pub message: Bytes,
    pub out: *mut u8,
    pub out_size: usize,
    pub out_len: MaybeUninit<usize>,
    pub status: MaybeUninit<Status>,
}

/// One signature to check. The call sets `status`.
#[repr(C)]
pub struct VerifyItem<'a> {
    pub key: Option<&'a PublicKey>,
    pub message: Bytes,
    pub signature: Bytes,
    pub status: MaybeUninit<Status>,
}

/// One secret to agree on. The call sets `out_len` and `status`.
#[repr(C)]
pub struct DeriveItem<'a> {
    pub key: Option<&'a PrivateKey>,
    pub peer: Option<&'a PublicKey>,
    pub out: *mut u8,
    pub out_size: usize,
    pub out_len: MaybeUninit<usize>,
    pub status: MaybeUninit<Status>,
}

impl SignItem<'_> {
    /// # Safety
    /// The contract, and the item stays where it is while the result is in use.
    unsafe fn output(&mut self) -> Result<Output> {
        // SAFETY: the caller's promise.
        unsafe { Output::new(self.out, self.out_size, self.out_len.as_mut_ptr()) }
    }
}

impl DeriveItem<'_> {
    /// # Safety
    /// As for [`SignItem::output`].
    unsafe fn output(&mut self) -> Result<Output> {
        // SAFETY: the caller's promise.
        unsafe { Output::new(self.out, self.out_size, self.out_len.as_mut_ptr()) }
    }
}

/// Gives every item its status, and returns the first failure.
#[inline(always)]
fn run<I>(
    items: &mut [I],
    together: impl Fn(&mut [I], &mut Results),
    alone: impl Fn(&mut I) -> Result,
    status: impl Fn(&mut I) -> &mut MaybeUninit<Status>,
) -> Result {
    // So no item looks valid if a bug ends the call early.
    items.iter_mut().for_each(|item| _ = status(item).write(Status::Internal));
    let mut all = Ok(());
    for chunk in items.chunks_mut(CHUNK) {
        let mut results = [None; CHUNK];
        together(chunk, &mut results);
        for (item, result) in chunk.iter_mut().zip(results) {
            let result = result.unwrap_or_else(|| alone(item));
            status(item).write(result.err().unwrap_or(Status::Ok));
            all = all.and(result);
        }
    }
    #[cfg(not(target_os = "none"))]
    crate::last_error::forget();
    all
}

/// A function of `lanes`, where there are any.
macro_rules! in_lanes {
    ($function:ident $(, $argument:expr)*) => {
        |_chunk, _results| {
            #[cfg(not(target_os = "none"))]
            lanes::$function(_chunk, _results $(, $argument)*);
        }
    };
}

/// `ovalis_sign` for each item, or with `OVALIS_PREHASHED`, `ovalis_sign_prehashed`. Each gets the
/// result and status that it would get alone, and the call gives the first status that is not
/// `OVALIS_OK`. Items on one prime curve run side by side in a host's vector lanes, with up to 384 KB of
/// stack. No item's `out` may overlap anything else that the call is given.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_sign_batch(
    items: *mut SignItem,
    count: usize,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
    random: Option<&Random>,
) -> Status {
    let signer = Signer { key: None, hash, format, flags: flags & !OVALIS_PREHASHED, random };
    let is_prehashed = flags & OVALIS_PREHASHED != 0;
    // SAFETY: the contract.
    guard(|| unsafe {
        let alone = |item: &mut SignItem| {
            let Bytes { data, len } = item.message;
            Signer { key: item.key, ..signer }.sign(data, len, is_prehashed, item.output()?)
        };
        let items = array_mut(items, count)?;
        run(items, in_lanes!(sign, signer, is_prehashed), alone, |item| &mut item.status)
    })
}

/// The same for `ovalis_verify`, or `ovalis_verify_prehashed_with`. Each signature is checked by its own
/// equation, so `OVALIS_OK` means that every one is valid.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_verify_batch(
    items: *mut VerifyItem,
    count: usize,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
) -> Status {
    let is_prehashed = flags & OVALIS_PREHASHED != 0;
    let verifier =
        Verifier { is_prehashed, key: None, hash, format, flags: flags & !OVALIS_PREHASHED };
    // SAFETY: the contract.
    guard(|| unsafe {
        let alone = |item: &mut VerifyItem| {
            let (message, signature) = (item.message.get()?, item.signature.get()?);
            required(hash)?;
            Verifier { key: item.key, ..verifier }.verify(message, signature)
        };
        let items = array_mut(items, count)?;
        run(items, in_lanes!(verify, verifier), alone, |item| &mut item.status)
    })
}

/// The same for `ovalis_derive`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_derive_batch(items: *mut DeriveItem, count: usize) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        let alone = |item: &mut DeriveItem| derive(item.key, item.peer, false, item.output()?);
        run(array_mut(items, count)?, in_lanes!(derive), alone, |item| &mut item.status)
    })
}

/// The same for `ovalis_public_key_from_private_key`, on two arrays. A key that fails is left empty.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_batch(
    keys: *mut PublicKey,
    private_keys: *const PrivateKey,
    count: usize,
) -> Status {
    // SAFETY: the contract. A public key's bytes may hold anything.
    guard(|| unsafe {
        let (keys, private_keys) = (array_mut(keys, count)?, array(private_keys, count)?);
        let mut all = Ok(());
        for (keys, private_keys) in keys.chunks_mut(CHUNK).zip(private_keys.chunks(CHUNK)) {
            let results = &mut [None; CHUNK];
            #[cfg(not(target_os = "none"))]
            lanes::publish(keys, results, private_keys);
            for ((key, private), result) in keys.iter_mut().zip(private_keys).zip(results) {
                let alone = || Place::new(key)?.fill(|key| key.publish(private));
                all = all.and(result.unwrap_or_else(alone));
            }
        }
        all
    })
}
