//! Integers modulo a curve's order. Operands are raw pointers, since the result may be one of them.

use core::mem::MaybeUninit;

use crate::arguments::{Output, input, operand, required};
use crate::curve::Curve;
use crate::guard::guard_secrets;
use crate::object::{self, Object, Place};
use crate::point::Point;
use crate::random::{self, Random};
use crate::status::{Result, Status};

/// An integer modulo n, the order of a curve's generator. It may be secret, and a result may replace
/// an operand.
#[repr(C)]
pub struct Scalar {
    opaque: [MaybeUninit<u64>; 24],
}

// SAFETY: only `Place` writes the mark.
unsafe impl Object for Scalar {
    const MARK: u32 = 0x4f76_5363;
}

impl Scalar {
    /// The scalar, as one for a curve of this type.
    fn on<C: 'static>(&self, _: C) -> Result<&ovalis::Scalar<C>> {
        self.get()
    }
}

/// Puts the value of `$body` in `$result`. `$c` is the curve that `$curve` gives.
macro_rules! computed {
    ($result:ident, $curve:expr, |$c:ident| $body:expr) => {
        // SAFETY: the contract.
        guard_secrets(|| unsafe {
            Place::new($result)?.fill(|result| {
                let curve = $curve;
                with_curve!(curve, |$c| result.put(curve, $body))
            })
        })
    };
}

/// Takes a number below n, with any number of leading zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_from_bytes(
    scalar: *mut Scalar,
    curve: Option<&'static Curve>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    computed!(scalar, required(curve)?, |c| ovalis::Scalar::from_bytes(
        c,
        input(bytes, bytes_len)?
    )?)
}

/// Takes a number of any length, modulo n. For a uniform scalar from a hash, give it 16 bytes more
/// than n has.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_reduce(
    scalar: *mut Scalar,
    curve: Option<&'static Curve>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    computed!(scalar, required(curve)?, |c| ovalis::Scalar::reduce(c, input(bytes, bytes_len)?))
}

/// Draws a uniform scalar. Zero is as likely as any other.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_random(
    scalar: *mut Scalar,
    curve: Option<&'static Curve>,
    random: Option<&Random>,
) -> Status {
    computed!(scalar, required(curve)?, |c| {
        ovalis::Scalar::random_with(c, &mut random::source(random)?)?
    })
}

/// Writes the number, as long as n.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_to_bytes(
    scalar: Option<&Scalar>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        let (out, scalar) = (unsafe { Output::new(out, out_size, out_len)? }, required(scalar)?);
        let curve = scalar.curve()?;
        with_curve!(curve, |c| out.put(&scalar.on(c)?.to_bytes()))
    })
}

/// result = a + b.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_add(
    result: *mut Scalar,
    a: *const Scalar,
    b: *const Scalar,
) -> Status {
    computed!(result, operand(a)?.curve()?, |c| operand(a)?.on(c)?.add(operand(b)?.on(c)?)?)
}

/// result = a - b.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_sub(
    result: *mut Scalar,
    a: *const Scalar,
    b: *const Scalar,
) -> Status {
    computed!(result, operand(a)?.curve()?, |c| operand(a)?.on(c)?.sub(operand(b)?.on(c)?)?)
}

/// result = a * b.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_mul(
    result: *mut Scalar,
    a: *const Scalar,
    b: *const Scalar,
) -> Status {
    computed!(result, operand(a)?.curve()?, |c| operand(a)?.on(c)?.mul(operand(b)?.on(c)?)?)
}

/// result = -a.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_neg(result: *mut Scalar, a: *const Scalar) -> Status {
    computed!(result, operand(a)?.curve()?, |c| operand(a)?.on(c)?.neg())
}

/// result = 1/a, or 0 if a is 0.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_invert(result: *mut Scalar, a: *const Scalar) -> Status {
    computed!(result, operand(a)?.curve()?, |c| operand(a)?.on(c)?.invert())
}

/// Whether the two are equal, and for one curve. It is false if either is empty or NULL. Only the
/// answer shows in its time.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_scalar_equals(a: Option<&Scalar>, b: Option<&Scalar>) -> bool {
    let compare = || -> Result<bool> {
        let (a, b) = (required(a)?, required(b)?);
        let curve = a.curve()?;
        // Public: it is the result.
        with_curve!(curve, |c| Ok(a.on(c)?.equals(b.on(c)?).declassify()))
    };
    compare() == Ok(true)
}

/// result = k * p. A point outside the generator's subgroup is refused, since the product would show
/// k modulo the cofactor. The hardened setting is that of the point's curve.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_mul_scalar(
    result: *mut Point,
    p: *const Point,
    k: *const Scalar,
) -> Status {
    computed!(result, operand(p)?.curve()?, |c| operand(p)?.on(c)?.mul(operand(k)?.on(c)?)?)
}

/// result = k * the generator.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_mul_generator_scalar(
    result: *mut Point,
    k: *const Scalar,
) -> Status {
    computed!(result, operand(k)?.curve()?, |c| ovalis::Point::mul_generator(
        c,
        operand(k)?.on(c)?
    )?)
}

/// Overwrites the scalar with zeros, which leaves it empty. It does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scalar_wipe(scalar: *mut Scalar) {
    // SAFETY: the contract.
    unsafe { object::wipe(scalar) }
}
