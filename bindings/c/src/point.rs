//! Point arithmetic. Operands are raw pointers, since the result may be one of them.

use core::mem::MaybeUninit;

use ovalis::curve::MAX_POINT_BYTES;
use ovalis::{Bytes, CurveRef};

use crate::arguments::{Output, input, operand, required};
use crate::curve::Curve;
use crate::flags::{Flags, OVALIS_COMPRESSED};
use crate::guard::{guard, guard_secrets};
use crate::object::{self, Object, Place};
use crate::status::{Result, Status};

/// Any point of a curve, the neutral one included. It may be secret, and a result may replace an
/// operand. A scalar need not be below the order; its length, up to twice the longest order's, is
/// public.
#[repr(C)]
pub struct Point {
    opaque: [MaybeUninit<u64>; 40],
}

// SAFETY: only `Place` writes the mark.
unsafe impl Object for Point {
    const MARK: u32 = 0x4f76_5074;
}

impl Point {
    /// The point, as one on a curve of this type.
    pub fn on<C: 'static>(&self, _: C) -> Result<&ovalis::Point<C>> {
        self.get()
    }
}

pub fn encode(
    point: &ovalis::Point<impl CurveRef>,
    flags: Flags,
) -> ovalis::Result<Bytes<MAX_POINT_BYTES>> {
    if flags.has(OVALIS_COMPRESSED) { point.to_sec1_compressed() } else { Ok(point.to_sec1()) }
}

/// Takes a public point that is compressed, uncompressed, hybrid, or `00` for the neutral one.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_from_bytes(
    point: *mut Point,
    curve: Option<&'static Curve>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Place::new(point)?.fill(|point| {
            let (curve, bytes) = (required(curve)?, input(bytes, bytes_len)?);
            with_curve!(curve, |c| point.put(curve, ovalis::Point::from_sec1(c, bytes)?))
        })
    })
}

/// Writes a SEC 1 point, or `00`. Flags: `OVALIS_COMPRESSED`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_to_bytes(
    point: Option<&Point>,
    flags: u32,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        let out = unsafe { Output::new(out, out_size, out_len)? };
        let (point, flags) = (required(point)?, Flags::new(flags, OVALIS_COMPRESSED)?);
        let curve = point.curve()?;
        with_curve!(curve, |c| out.put(&zeroize::Zeroizing::new(encode(point.on(c)?, flags)?)))
    })
}

/// result = scalar * the generator.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_mul_generator(
    result: *mut Point,
    curve: Option<&'static Curve>,
    scalar: *const u8,
    scalar_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Place::new(result)?.fill(|result| {
            let (curve, scalar) = (required(curve)?, input(scalar, scalar_len)?);
            with_curve!(curve, |c| result.put(curve, ovalis::Point::mul_generator(c, scalar)?))
        })
    })
}

/// result = scalar * p. If the curve has a cofactor, the hardened setting cannot blind this scalar: use
/// `ovalis_point_mul_scalar` for a secret.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_mul(
    result: *mut Point,
    p: *const Point,
    scalar: *const u8,
    scalar_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Place::new(result)?.fill(|result| {
            let (p, scalar) = (operand(p)?, input(scalar, scalar_len)?);
            let curve = p.curve()?;
            with_curve!(curve, |c| result.put(curve, p.on(c)?.mul(scalar)?))
        })
    })
}

/// result = p + q.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_add(
    result: *mut Point,
    p: *const Point,
    q: *const Point,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Place::new(result)?.fill(|result| {
            let (p, q) = (operand(p)?, operand(q)?);
            let curve = p.curve()?;
            with_curve!(curve, |c| result.put(curve, p.on(c)?.add(q.on(c)?)?))
        })
    })
}

/// result = -p.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_neg(result: *mut Point, p: *const Point) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Place::new(result)?.fill(|result| {
            let p = operand(p)?;
            let curve = p.curve()?;
            with_curve!(curve, |c| result.put(curve, p.on(c)?.neg()?))
        })
    })
}

/// Whether the two are one point on one curve. It is false if either is empty or NULL. Only the
/// answer shows in its time.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_point_equals(p: Option<&Point>, q: Option<&Point>) -> bool {
    let compare = || -> Result<bool> {
        let (p, q) = (required(p)?, required(q)?);
        let curve = p.curve()?;
        // Public: it is the result.
        with_curve!(curve, |c| Ok(p.on(c)?.equals(q.on(c)?).declassify()))
    };
    compare() == Ok(true)
}

/// The curve, or NULL if the point is empty or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_point_curve(point: Option<&Point>) -> *const Curve {
    object::curve_of(point)
}

/// Overwrites the point with zeros, which leaves it empty. It does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_wipe(point: *mut Point) {
    // SAFETY: the contract.
    unsafe { object::wipe(point) }
}
