//! C's pointers and lengths as checked values.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;
use core::{ptr, slice};

use ovalis::int::Word;

use crate::status::{Result, Status};

/// On a curve of up to 640 bits, holds a private key's bytes, a shared secret or the order.
pub const OVALIS_MAX_BYTES: usize = 81;
/// The same for a point's or a public key's bytes.
pub const OVALIS_MAX_POINT_BYTES: usize = 163;
/// The same for a signature.
pub const OVALIS_MAX_SIGNATURE_BYTES: usize = 171;
/// Holds any RSA signature.
pub const OVALIS_MAX_RSA_BYTES: usize = 1024;

const _: () = assert!(
    ovalis::int::MAX_BYTES <= OVALIS_MAX_BYTES
        && ovalis::curve::MAX_POINT_BYTES <= OVALIS_MAX_POINT_BYTES
        && ovalis::rsa::MAX_BYTES <= OVALIS_MAX_RSA_BYTES
        && ovalis::ecdsa::MAX_SIGNATURE_BYTES <= OVALIS_MAX_SIGNATURE_BYTES
);

/// Bytes that the caller owns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bytes {
    pub data: *const u8,
    pub len: usize,
}

impl Bytes {
    /// # Safety
    /// As for [`input`].
    pub unsafe fn get<'a>(self) -> Result<&'a [u8]> {
        // SAFETY: the caller's promise.
        unsafe { input(self.data, self.len) }
    }
}

pub fn required<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Status::NullPointer)
}

/// An operand that the result may replace, and so is no reference in the call's signature.
///
/// # Safety
/// `object` is null or can be read, and the reference is not used once the result is written.
pub unsafe fn operand<'a, T>(object: *const T) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    required(unsafe { object.as_ref() })
}

/// Checks a pointer and its length. A length above `isize::MAX` is a negative number that was
/// passed by mistake.
#[inline(never)]
fn check(start: *const u8, len: usize) -> Result {
    match len {
        0 => Ok(()),
        _ if start.is_null() => Err(Status::NullPointer),
        _ => isize::try_from(len).map(drop).map_err(|_| Status::InvalidParameter),
    }
}

/// # Safety
/// `data` is null, or can be read for `len` bytes.
pub unsafe fn input<'a>(data: *const u8, len: usize) -> Result<&'a [u8]> {
    check(data, len)?;
    // SAFETY: it is not null unless the length is 0.
    Ok(if len == 0 { &[] } else { unsafe { slice::from_raw_parts(data, len) } })
}

/// # Safety
/// `name` is null, or ends in a zero.
pub unsafe fn name<'a>(name: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let name = required((!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }))?;
    name.to_str().map_err(|_| Status::UnknownName)
}

/// Writes the pointer that `find` gives to C's out-parameter, or null if it fails.
pub fn give<T: 'static>(out: Answer<T>, find: impl FnOnce() -> Result<&'static T>) -> Result {
    let out = required(out)?.write(ptr::null());
    *out = find()?;
    Ok(())
}

/// `const T **`.
type Answer<'a, T> = Option<&'a mut MaybeUninit<*const T>>;

/// Reads a struct whose first field is its own size. A struct from a later header may be longer, as
/// long as the bytes that this library does not know are zero.
///
/// # Safety
/// `start` is null, or can be read for that size, and holds a valid `T` if that is large enough.
pub unsafe fn versioned<T: Copy>(start: *const T) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe {
        let size = *required(start.cast::<usize>().as_ref())?;
        let more = size.checked_sub(size_of::<T>()).ok_or(Status::InvalidParameter)?;
        let is_known = input(start.add(1).cast(), more)?.iter().all(|&byte| byte == 0);
        is_known.then(|| *start).ok_or(Status::Unsupported)
    }
}

/// The caller's buffer, and where to report the length.
pub struct Output {
    start: *mut u8,
    size: usize,
    len: *mut usize,
}

impl Output {
    /// # Safety
    /// `start` is null or can be written for `size` bytes, and `len` is null or can be written.
    pub unsafe fn new(start: *mut u8, size: usize, len: *mut usize) -> Result<Self> {
        required((!len.is_null()).then_some(()))?;
        let output = Self { start, size, len };
        output.report(0);
        check(start, size).map(|()| output)
    }

    pub fn report(&self, len: usize) {
        // SAFETY: `new` was promised it.
        unsafe { self.len.write(len) }
    }

    /// Reports the length needed, if the buffer is shorter.
    pub fn require(&self, len: usize) -> Result {
        if len > self.size {
            self.report(len);
            return Err(Status::BufferTooSmall);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn put(&self, bytes: &[u8]) -> Result {
        self.require(bytes.len())?;
        // SAFETY: there is room.
        unsafe { ptr::copy(bytes.as_ptr(), self.start, bytes.len()) };
        self.report(bytes.len());
        Ok(())
    }

    /// The bytes, unless they overlap the buffer.
    pub fn apart<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (ours, theirs) = (self.start.addr(), bytes.as_ptr().addr());
        let overlaps = ours < theirs + bytes.len() && theirs < ours.saturating_add(self.size);
        if overlaps && !bytes.is_empty() { Err(Status::InvalidParameter) } else { Ok(bytes) }
    }

    /// The first `len` bytes to work in, as zeros or as a copy of `source`, which may overlap them.
    ///
    /// # Safety
    /// `source` can be read for `len` bytes. Nothing else refers to the result while it is in use.
    pub unsafe fn work<'a>(&self, len: usize, source: Option<*const u8>) -> Result<&'a mut [u8]> {
        self.require(len)?;
        if len == 0 {
            return Ok(&mut []);
        }
        // SAFETY: there is room, and it is written before it is lent.
        unsafe {
            match source {
                Some(source) => ptr::copy(source, self.start, len),
                None => self.start.write_bytes(0, len),
            }
            Ok(slice::from_raw_parts_mut(self.start, len))
        }
    }
}

/// An output of a length that the caller chose, as zeros. It must not overlap the `inputs`.
///
/// # Safety
/// `start` is null or can be written for `len` bytes, to which only the `inputs` may refer.
pub unsafe fn zeroed<'a>(start: *mut u8, len: usize, inputs: &[&[u8]]) -> Result<&'a mut [u8]> {
    let mut reported = 0;
    // SAFETY: the caller's promise.
    let out = unsafe { Output::new(start, len, &mut reported)? };
    inputs.iter().try_for_each(|bytes| out.apart(bytes).map(drop))?;
    // SAFETY: the caller's promise.
    unsafe { out.work(len, None) }
}

/// # Safety
/// `start` is null, or can be read for `count` values.
pub unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    check(start.cast(), count.saturating_mul(size_of::<T>()))?;
    // SAFETY: it is not null unless the count is 0.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } })
}

/// # Safety
/// `start` is null, or can be written for `count` values, to which nothing else refers.
pub unsafe fn array_mut<'a, T>(start: *mut T, count: usize) -> Result<&'a mut [T]> {
    check(start.cast(), count.saturating_mul(size_of::<T>()))?;
    // SAFETY: it is not null unless the count is 0.
    Ok(if count == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(start, count) } })
}

/// Room for a `T` and then a table, in storage of any alignment.
///
/// # Safety
/// As for [`Output::new`], and the storage is left alone while the result is in use.
pub unsafe fn storage<T>(
    (start, size, len): (*mut c_void, usize, *mut usize),
    table_words: usize,
) -> Result<(&'static mut MaybeUninit<T>, &'static mut [Word])> {
    let align = align_of::<T>().max(align_of::<Word>());
    let table_at = size_of::<T>().next_multiple_of(align);
    let needed = align - 1 + table_at + table_words * size_of::<Word>();
    // SAFETY: the caller's promise. The two parts are aligned, apart, and within what is zeroed.
    unsafe {
        let output = Output::new(start.cast(), size, len)?;
        let start = output.work(needed, None)?.as_mut_ptr();
        let start = start.add(start.addr().wrapping_neg() % align);
        output.report(needed);
        Ok((&mut *start.cast(), slice::from_raw_parts_mut(start.add(table_at).cast(), table_words)))
    }
}

/// Fails if `count` values at `start` overlap the storage, which is cleared before they are read.
pub fn check_apart<T>(
    start: *const T,
    count: usize,
    (storage, size, _): (*mut c_void, usize, *mut usize),
) -> Result {
    let (ours, theirs, len) = (storage.addr(), start.addr(), count * size_of::<T>());
    let overlaps = ours.wrapping_sub(theirs) < len || theirs.wrapping_sub(ours) < size;
    if overlaps && !storage.is_null() && len > 0 { Err(Status::InvalidParameter) } else { Ok(()) }
}
