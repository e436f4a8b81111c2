//! The pairing on BN curves, and its groups. Operands are raw pointers, since the result may be one of
//! them.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use ovalis::pairing;
use zeroize::Zeroizing;

use crate::arguments::{self, Output, array, give, input, operand, required};
use crate::curve::Curve;
use crate::guard::{guard, guard_secrets};
use crate::object::{Object, Place};
use crate::point::Point;
use crate::status::{Result, Status};

/// Enough storage for the pairing of any curve.
pub const OVALIS_PAIRING_STORAGE_BYTES: usize = 6144;
/// On a curve of up to 640 bits, holds the bytes of a point of G2.
pub const OVALIS_MAX_G2_BYTES: usize = 320;
/// The same for an element of GT.
pub const OVALIS_MAX_GT_BYTES: usize = 960;

const _: () = assert!(
    size_of::<Pairing>() + align_of::<Pairing>() <= OVALIS_PAIRING_STORAGE_BYTES
        && pairing::MAX_G2_BYTES <= OVALIS_MAX_G2_BYTES
        && pairing::MAX_GT_BYTES <= OVALIS_MAX_GT_BYTES
);

/// The optimal ate pairing of one BN curve. G1 is that curve, so its elements are `ovalis_point`s.
pub struct Pairing {
    curve: &'static Curve,
    pairing: pairing::Pairing,
}

/// A point of order n on the curve's twist, or the neutral one. It may be secret: call `ovalis_wipe`
/// on it. A result may replace an operand.
#[repr(C)]
pub struct G2 {
    opaque: [MaybeUninit<u64>; 56],
}

/// A value of the pairing: an n-th root of unity in GF(p^12). The same holds for it.
#[repr(C)]
pub struct Gt {
    opaque: [MaybeUninit<u64>; 144],
}

// SAFETY: only `Place` writes the mark.
unsafe impl Object for G2 {
    const MARK: u32 = 0x4f76_4732;
}

// SAFETY: as above.
unsafe impl Object for Gt {
    const MARK: u32 = 0x4f76_4754;
}

/// # Safety
/// As for [`operand`].
unsafe fn g2<'a>(point: *const G2) -> Result<&'a pairing::G2<'static>> {
    // SAFETY: the caller's promise.
    unsafe { operand(point)?.get() }
}

/// # Safety
/// As for [`operand`].
unsafe fn gt<'a>(element: *const Gt) -> Result<&'a pairing::Gt<'static>> {
    // SAFETY: the caller's promise.
    unsafe { operand(element)?.get() }
}

/// Puts the value of `$body` in `$result`.
macro_rules! computed {
    ($result:ident, $body:expr) => {
        // SAFETY: the contract.
        guard(|| unsafe {
            Place::new($result)?.fill(|result| ovalis::scrubbed(|| result.put(None, $body)))
        })
    };
}

/// Makes in `storage` the pairing of a BN curve.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_pairing_new(
    pairing: Option<&mut MaybeUninit<*const Pairing>>,
    curve: Option<&'static Curve>,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(pairing, || {
            let (curve, storage) = (required(curve)?, (storage, storage_size, storage_len));
            curve.check_apart(storage)?;
            // SAFETY: the contract.
            let (place, _) = unsafe { arguments::storage(storage, 0)? };
            Ok(place.write(Pairing { curve, pairing: pairing::Pairing::new(curve.domain())? }))
        })
    })
}

/// result = the product of e(p[i], q[i]) for i below `count`. The pairs share one final power, so each
/// after the first costs about a third of a pairing.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_pair(
    result: *mut Gt,
    pairing: Option<&'static Pairing>,
    p: *const Point,
    q: *const G2,
    count: usize,
) -> Status {
    computed!(result, {
        let (Pairing { curve, pairing }, p, q) =
            (required(pairing)?, array(p, count)?, array(q, count)?);
        with_curve!(curve, |c| {
            let pairs = p.iter().zip(q).map(|(p, q)| Ok((p.on(c)?, g2(q)?)));
            pairs.clone().try_for_each(|pair: Result<_>| pair.map(drop))?;
            Result::Ok(pairing.product(pairs.flatten())?)
        })?
    })
}

/// EIP-197's generator on alt_bn128. On any other curve it is derived, at the cost of a multiplication.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_generator(
    point: *mut G2,
    pairing: Option<&'static Pairing>,
) -> Status {
    computed!(point, pairing::G2::generator(&required(pairing)?.pairing))
}

/// Takes x and then y as in EIP-197, or zeros for the neutral point, and checks that it is in G2.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_from_bytes(
    point: *mut G2,
    pairing: Option<&'static Pairing>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    computed!(
        point,
        pairing::G2::from_bytes(&required(pairing)?.pairing, input(bytes, bytes_len)?)?
    )
}

/// The reverse.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_to_bytes(
    point: *const G2,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Output::new(out, out_size, out_len)?.put(&Zeroizing::new(g2(point)?.to_bytes()))
    })
}

/// result = p + q.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_add(result: *mut G2, p: *const G2, q: *const G2) -> Status {
    computed!(result, g2(p)?.add(g2(q)?)?)
}

/// result = -p.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_neg(result: *mut G2, p: *const G2) -> Status {
    computed!(result, g2(p)?.neg())
}

/// result = scalar * p. The scalar's length is public.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_mul(
    result: *mut G2,
    p: *const G2,
    scalar: *const u8,
    scalar_len: usize,
) -> Status {
    computed!(result, g2(p)?.mul(input(scalar, scalar_len)?))
}

/// Whether the two are one point on one twist. It is false if either is empty or NULL.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_g2_equals(p: *const G2, q: *const G2) -> bool {
    // SAFETY: the contract.
    let operands = unsafe { (g2(p), g2(q)) };
    // Public: it is the result.
    matches!(operands, (Ok(p), Ok(q)) if p.equals(q).declassify())
}

/// Takes the twelve coefficients, the highest first at every level of the tower, and checks that the
/// element is in GT.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_from_bytes(
    element: *mut Gt,
    pairing: Option<&'static Pairing>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    computed!(
        element,
        pairing::Gt::from_bytes(&required(pairing)?.pairing, input(bytes, bytes_len)?)?
    )
}

/// The reverse.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_to_bytes(
    element: *const Gt,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Output::new(out, out_size, out_len)?.put(&Zeroizing::new(gt(element)?.to_bytes()))
    })
}

/// result = a * b.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_mul(result: *mut Gt, a: *const Gt, b: *const Gt) -> Status {
    computed!(result, gt(a)?.mul(gt(b)?)?)
}

/// result = 1/a.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_invert(result: *mut Gt, a: *const Gt) -> Status {
    computed!(result, gt(a)?.invert())
}

/// result = a^exponent. The exponent's length is public.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_pow(
    result: *mut Gt,
    a: *const Gt,
    exponent: *const u8,
    exponent_len: usize,
) -> Status {
    computed!(result, gt(a)?.pow(input(exponent, exponent_len)?))
}

/// Whether the two are one element for one curve. It is false if either is empty or NULL.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_equals(a: *const Gt, b: *const Gt) -> bool {
    // SAFETY: the contract.
    let operands = unsafe { (gt(a), gt(b)) };
    // Public: it is the result.
    matches!(operands, (Ok(a), Ok(b)) if a.equals(b).declassify())
}

/// Whether it is 1. It is false if it is empty or NULL.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_gt_is_one(element: *const Gt) -> bool {
    // SAFETY: the contract. Public: it is the result.
    unsafe { gt(element) }.is_ok_and(|element| element.is_one().declassify())
}
