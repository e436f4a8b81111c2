//! A prime field whose arithmetic is the caller's.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;

use ovalis::curve::{Form, Prepared, Weierstrass};
use ovalis::field::{Field, PrimeField};
use ovalis::int::{Choice, MAX_BYTES, Uint, Word};
use zeroize::Zeroizing;

use super::Curve;
use super::run_time::Room;
use crate::arguments::{give, required, versioned};
use crate::guard::guard;
use crate::status::{Result, Status};

/// A field element in a coprocessor: a slot's number, an address, or whatever its driver likes.
pub type Element = usize;

/// The driver of a device that computes in GF(p). Only `invert` may be NULL.
///
/// Nothing may depend in time or address on an element's value. An `out` is never also an operand.
/// No call can fail by itself: remember the failure, go on with any values, and report it from
/// `status`, which is asked before a result leaves the library.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Coprocessor {
    /// `sizeof(ovalis_coprocessor)`.
    pub size: usize,
    /// Passed to each function.
    pub context: *mut c_void,
    /// Loads the prime, and may forget every element. It is called once, and first.
    pub start: Option<unsafe extern "C" fn(context: *mut c_void, p: *const u8, len: usize)>,
    /// A new element, with the value zero.
    pub zero: Option<unsafe extern "C" fn(context: *mut c_void) -> Element>,
    /// Wipes and frees an element.
    pub release: Option<unsafe extern "C" fn(context: *mut c_void, a: Element)>,
    /// Sets `out` to a number below p, which has as many bytes as p.
    pub decode:
        Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: *const u8, len: usize)>,
    /// The reverse.
    pub encode:
        Option<unsafe extern "C" fn(context: *mut c_void, out: *mut u8, len: usize, a: Element)>,
    /// out = a + b.
    pub add:
        Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: Element, b: Element)>,
    /// out = a - b.
    pub sub:
        Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: Element, b: Element)>,
    /// out = a * b.
    pub mul:
        Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: Element, b: Element)>,
    /// out = 1/a, or 0 if a is 0. Without it the library computes a^(p - 2).
    pub invert: Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: Element)>,
    /// out = a if the secret mask is all ones. Otherwise it is 0, and `out` stays.
    pub copy_if:
        Option<unsafe extern "C" fn(context: *mut c_void, out: Element, a: Element, mask: u32)>,
    /// 1 if a is 0, and otherwise 0. The answer is secret.
    pub is_zero: Option<unsafe extern "C" fn(context: *mut c_void, a: Element) -> u32>,
    /// 0 unless something has failed.
    pub status: Option<unsafe extern "C" fn(context: *mut c_void) -> c_int>,
}

// SAFETY: the header has the caller keep its curve to one thread, unless its driver can be shared.
unsafe impl Send for Coprocessor {}
// SAFETY: as above.
unsafe impl Sync for Coprocessor {}

/// Calls one of the driver's functions. `is_complete` has checked that the required ones exist.
macro_rules! call {
    ($driver:expr, $function:ident $(, $argument:expr)*) => {
        // SAFETY: the elements are the driver's own, and each buffer has its length.
        $driver.$function.map(|function| unsafe { function($driver.context $(, $argument)*) })
    };
}

impl Coprocessor {
    fn is_complete(&self) -> bool {
        macro_rules! has {
            ($($function:ident)*) => { $(self.$function.is_some())&&* };
        }
        has!(start zero release decode encode add sub mul copy_if is_zero status)
    }
}

struct Device {
    driver: &'static Coprocessor,
    p: Uint,
}

struct Slot {
    driver: &'static Coprocessor,
    element: Element,
}

impl Drop for Slot {
    fn drop(&mut self) {
        call!(self.driver, release, self.element);
    }
}

impl Device {
    fn len(&self) -> usize {
        self.bits().div_ceil(8).min(MAX_BYTES)
    }

    /// a^(p - 2). The exponent is public.
    fn invert_by_fermat(&self, out: &mut Slot, a: &Slot) {
        // Taking 2 from p flips its bits from bit 1 up to the next that is set.
        let is_set = |index| self.p.bit(index).is_true_vartime();
        let flipped = 1..=(1..self.bits()).find(|&index| is_set(index)).unwrap_or(0);
        let mut square = self.zero();
        self.decode(out, &Uint::ONE);
        for index in (0..self.bits()).rev() {
            self.square(&mut square, out);
            match is_set(index) != flipped.contains(&index) {
                true => self.mul(out, &square, a),
                false => core::mem::swap(out, &mut square),
            }
        }
    }
}

impl Field for Device {
    type Element = Slot;

    fn bits(&self) -> usize {
        self.p.bits_vartime()
    }

    fn zero(&self) -> Slot {
        Slot { driver: self.driver, element: call!(self.driver, zero).unwrap_or(0) }
    }

    fn decode(&self, out: &mut Slot, value: &Uint) {
        let bytes = Zeroizing::new(value.to_be_bytes(self.len()));
        call!(self.driver, decode, out.element, bytes.as_ptr(), bytes.len());
    }

    fn encode(&self, a: &Slot) -> Uint {
        let mut bytes = Zeroizing::new(Uint::ZERO.to_be_bytes(self.len()));
        call!(self.driver, encode, bytes.as_mut_ptr(), self.len(), a.element);
        Uint::from_be_bytes(&bytes).unwrap_or(Uint::ZERO)
    }

    fn copy_if(&self, out: &mut Slot, a: &Slot, choice: Choice) {
        let [low, ..] = choice.mask().to_le_bytes();
        call!(self.driver, copy_if, out.element, a.element, u32::from_le_bytes([low; 4]));
    }

    fn add(&self, out: &mut Slot, a: &Slot, b: &Slot) {
        call!(self.driver, add, out.element, a.element, b.element);
    }

    fn sub(&self, out: &mut Slot, a: &Slot, b: &Slot) {
        call!(self.driver, sub, out.element, a.element, b.element);
    }

    fn mul(&self, out: &mut Slot, a: &Slot, b: &Slot) {
        call!(self.driver, mul, out.element, a.element, b.element);
    }

    fn invert(&self, out: &mut Slot, a: &Slot) {
        if call!(self.driver, invert, out.element, a.element).is_none() {
            self.invert_by_fermat(out, a);
        }
    }

    fn is_zero(&self, a: &Slot) -> Choice {
        Choice::from_low_bit(call!(self.driver, is_zero, a.element).map_or(0, Word::from))
    }

    fn status(&self) -> ovalis::Result<()> {
        (call!(self.driver, status) == Some(0)).then_some(()).ok_or(ovalis::Error::Backend)
    }
}

impl PrimeField for Device {
    fn modulus(&self) -> Uint {
        self.p
    }
}

/// # Safety
/// As for [`versioned`].
unsafe fn complete(driver: *const Coprocessor) -> Result<&'static Coprocessor> {
    // SAFETY: the caller's promise.
    unsafe { required(versioned(driver)?.is_complete().then(|| &*driver)) }
}

/// Makes in `storage` the same curve as `base`, a Weierstrass curve over a prime field, with its
/// field's arithmetic on a coprocessor. The driver must outlive it. It keeps the settings of `base`,
/// holds up to 8 elements for good, and may be used by one thread at a time unless the driver allows
/// more.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_over(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    base: Option<&Curve>,
    coprocessor: *const Coprocessor,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(curve, || {
            let (base, storage) = (required(base)?, (storage, storage_size, storage_len));
            if base.domain().parameters().form != Form::Weierstrass {
                return Err(Status::Unsupported);
            }
            base.check_apart(storage)?;
            // SAFETY: the contract.
            let (driver, room) = unsafe { (complete(coprocessor)?, Room::new(storage)?) };
            let device = Device { driver, p: base.domain().parameters().modulus };
            let p = device.p.to_be_bytes(device.len());
            call!(driver, start, p.as_ptr(), p.len());
            let curve = room.hold(Weierstrass::over(device, base.domain())?, |group| group);
            *curve = base.computed_on(Prepared::unprepared(curve.group()));
            Ok(curve)
        })
    })
}
