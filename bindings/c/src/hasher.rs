//! Digests and HMACs of messages in pieces.

use core::mem::MaybeUninit;

use ovalis::hash_states::wiped;
use ovalis::int::Choice;

use crate::arguments::{Output, input, required};
use crate::guard::guard;
use crate::hash::{self, Hash, State, Steps};
use crate::private_key::ovalis_wipe;
use crate::status::{Result, Status};

/// Holds any digest or HMAC.
pub const OVALIS_MAX_DIGEST_BYTES: usize = 64;

/// That of SHA3-224.
const MAX_BLOCK_LEN: usize = 144;
/// SP 800-107, section 5.3.3.
const MIN_TAG_LEN: usize = 4;
const INNER: u8 = 0x36;
const OUTER: u8 = 0x5c;

/// A digest in the making. A copy goes on by itself, from the same point.
#[repr(C)]
pub struct Hasher {
    opaque: [MaybeUninit<u64>; 31],
}

/// An HMAC in the making. A copy goes on by itself, from the same point.
#[repr(C)]
pub struct Hmac {
    opaque: [MaybeUninit<u64>; 49],
}

/// What both start with, once they have their mark.
#[repr(C)]
struct Running {
    mark: u32,
    len: usize,
    steps: &'static Steps,
    state: State,
}

/// HMAC (FIPS 198-1) is H(key ^ outer pad || H(key ^ inner pad || message)).
#[repr(C)]
struct Keyed {
    running: Running,
    outer_block: [u8; MAX_BLOCK_LEN],
}

const HASHER_MARK: u32 = 0x4f76_4861;
const HMAC_MARK: u32 = 0x4f76_484d;

const _: () = assert!(
    size_of::<Running>() <= size_of::<Hasher>()
        && size_of::<Keyed>() <= size_of::<Hmac>()
        && ovalis::Hash::MAX_LEN == OVALIS_MAX_DIGEST_BYTES
);

impl Running {
    /// Clears the object, and starts an empty message in it.
    ///
    /// # Safety
    /// `object` is null, or a `Hasher` or `Hmac` that can be written.
    unsafe fn start<'a, O>(
        object: *mut O,
        mark: u32,
        hash: Option<&'static Hash>,
    ) -> Result<&'a mut Self> {
        // SAFETY: the caller's promise. Every field but the state is written before it is lent.
        let this = unsafe {
            ovalis_wipe(object.cast(), size_of::<O>());
            let (this, (hash, steps)) = (object.cast::<Self>(), hash::named(hash)?);
            required((!this.is_null()).then_some(()))?;
            ((*this).mark, (*this).len, (*this).steps) = (mark, hash.output_len(), steps);
            &mut *this
        };
        (this.steps.start)(&mut this.state);
        Ok(this)
    }

    /// # Safety
    /// `object` is null, or a `Hasher` or `Hmac` to which nothing else refers.
    unsafe fn of<'a, O>(object: *mut O, mark: u32) -> Result<&'a mut Self> {
        // SAFETY: the caller's promise, and only `start` writes a mark.
        unsafe {
            let is_running = *required(object.cast::<u32>().as_ref())? == mark;
            is_running.then(|| &mut *object.cast()).ok_or(Status::Empty)
        }
    }

    #[inline(never)]
    fn update(&mut self, bytes: &[u8]) {
        // SAFETY: these steps started the state.
        wiped(self.steps.stack_bytes.into(), || unsafe {
            (self.steps.update)(&mut self.state, bytes)
        });
    }

    /// Writes the digest, and starts again.
    #[inline(never)]
    fn finish<'a>(&mut self, out: &'a mut [u8; OVALIS_MAX_DIGEST_BYTES]) -> &'a [u8] {
        // SAFETY: these steps started the state.
        wiped(self.steps.stack_bytes.into(), || unsafe {
            (self.steps.finish)(&mut self.state, out)
        });
        (self.steps.start)(&mut self.state);
        out.get(..self.len).unwrap_or(out)
    }

    /// The part of a buffer that is one block of this function.
    fn block<'a>(&self, buffer: &'a mut [u8; MAX_BLOCK_LEN]) -> &'a mut [u8] {
        let len = MAX_BLOCK_LEN.min(self.steps.block_len.into());
        buffer.split_at_mut_checked(len).unwrap_or_default().0
    }
}

/// Lends room for a digest, and wipes it afterwards.
#[inline(always)]
fn with_digest<T>(work: impl FnOnce(&mut [u8; OVALIS_MAX_DIGEST_BYTES]) -> T) -> T {
    let mut digest = [0; OVALIS_MAX_DIGEST_BYTES];
    let result = work(&mut digest);
    // SAFETY: it is ours.
    unsafe { ovalis_wipe(digest.as_mut_ptr().cast(), digest.len()) };
    result
}

/// The digest of a whole message.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_digest(
    hash: Option<&Hash>,
    message: *const u8,
    message_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (out, message) =
            unsafe { (Output::new(out, out_size, out_len)?, input(message, message_len)?) };
        let (hash, _) = hash::named(hash)?;
        with_digest(|digest| out.put(hash.digest_pieces(&|feed| feed(message), digest)))
    })
}

/// Starts an empty message. It links only this hash function.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hasher_start(
    hasher: *mut Hasher,
    hash: Option<&'static Hash>,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe { Running::start(hasher, HASHER_MARK, hash).map(drop) })
}

/// Appends to the message.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hasher_update(
    hasher: *mut Hasher,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe { update(hasher, HASHER_MARK, data, data_len) })
}

/// A piece that is refused ends the message, so that no digest comes of the rest of it.
///
/// # Safety
/// As for [`Running::of`] and [`input`].
#[inline(always)]
unsafe fn update<O>(object: *mut O, mark: u32, data: *const u8, len: usize) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        let data = input(data, len).inspect_err(|_| ovalis_wipe(object.cast(), size_of::<O>()))?;
        Running::of(object, mark)?.update(data);
    }
    Ok(())
}

/// Writes the digest, and leaves the hasher empty. After `OVALIS_BUFFER_TOO_SMALL` it is unchanged.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hasher_finish(
    hasher: *mut Hasher,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let (out, running) =
            (Output::new(out, out_size, out_len)?, Running::of(hasher, HASHER_MARK)?);
        out.require(running.len)?;
        with_digest(|digest| {
            let digest = running.finish(digest);
            ovalis_wipe(hasher.cast(), size_of::<Hasher>());
            out.put(digest)
        })
    })
}

/// Starts an empty message under a key of any length. To give one up, call `ovalis_wipe` on it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hmac_start(
    hmac: *mut Hmac,
    hash: Option<&'static Hash>,
    key: *const u8,
    key_len: usize,
) -> Status {
    // SAFETY: the contract. `start` has cleared the block.
    guard(|| unsafe {
        Running::start(hmac, HMAC_MARK, hash)?;
        let key =
            input(key, key_len).inspect_err(|_| ovalis_wipe(hmac.cast(), size_of::<Hmac>()))?;
        let Keyed { running, outer_block } = &mut *hmac.cast();
        let block = running.block(outer_block);
        with_digest(|digest| {
            let key = if key.len() > block.len() {
                running.update(key);
                running.finish(digest)
            } else {
                key
            };
            block.iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
        });
        block.iter_mut().for_each(|byte| *byte ^= INNER);
        running.update(block);
        block.iter_mut().for_each(|byte| *byte ^= INNER ^ OUTER);
        Ok(())
    })
}

/// Appends to the message.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hmac_update(
    hmac: *mut Hmac,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe { update(hmac, HMAC_MARK, data, data_len) })
}

/// Lends the tag, and leaves the object empty.
///
/// # Safety
/// As for [`Running::of`].
unsafe fn finish_hmac(hmac: *mut Hmac, receive: &dyn Fn(&[u8]) -> Result) -> Result {
    // SAFETY: the caller's promise. One that has this mark is a `Keyed`.
    unsafe {
        Running::of(hmac, HMAC_MARK)?;
        let Keyed { running, outer_block } = &mut *hmac.cast();
        with_digest(|digest| {
            let (inner, block) = (running.finish(digest), running.block(outer_block));
            running.update(block);
            running.update(inner);
            let tag = running.finish(digest);
            ovalis_wipe(hmac.cast(), size_of::<Hmac>());
            receive(tag)
        })
    }
}

/// Writes the tag, and leaves the HMAC empty. After `OVALIS_BUFFER_TOO_SMALL` it is unchanged.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hmac_finish(
    hmac: *mut Hmac,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.require(Running::of(hmac, HMAC_MARK)?.len)?;
        finish_hmac(hmac, &|tag| out.put(tag))
    })
}

/// Compares the first `tag_len` bytes of the tag, in constant time, and leaves the HMAC empty. That
/// length is at least 4, and is the protocol's: never take it from the message. A wrong tag gives
/// `OVALIS_INVALID_SIGNATURE`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hmac_verify(
    hmac: *mut Hmac,
    tag: *const u8,
    tag_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        finish_hmac(hmac, &|right| {
            let given = input(tag, tag_len)?;
            if !(MIN_TAG_LEN..=right.len()).contains(&given.len()) {
                return Err(Status::InvalidParameter);
            }
            // Public: it is the verdict.
            let is_right = Choice::start_alike(given, right).declassify();
            is_right.then_some(()).ok_or(Status::InvalidSignature)
        })
    })
}
