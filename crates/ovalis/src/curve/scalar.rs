//! Integers modulo the order of a curve's generator.

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::{Curve, CurveRef, Domain};
use crate::arch::{FixedTiming, frame, scrubbed_to};
use crate::int::{Choice, MAX_BYTES, Modulus, Timing, Uint, Word, read_be_bytes};
use crate::{Error, Result, SecretBytes};

/// The bytes of stack to wipe: more than arithmetic modulo the order takes on a host.
const DEPTH: usize = 4096;

/// A random scalar is reduced from this many bytes more than the order has, which leaves it within
/// 2^-128 of uniform.
const EXTRA_RANDOM_BYTES: usize = 16;

/// An integer modulo n, the prime order of a curve's generator. It may be secret: every operation
/// takes constant time, it is wiped on drop, and `Debug` shows only the curve.
///
/// `+`, `-` and `*` work on scalars and on references to them. Each gives a `Result`, which is
/// [`Error::CurveMismatch`] if the operands belong to different curves. A scalar also multiplies
/// [points](super::Point) and the [pairing](crate::pairing)'s groups.
///
/// This is Schnorr's proof that one knows the x of a point X = xG:
///
/// ```
/// use ovalis::{Curve, Point, Scalar};
///
/// let curve = &Curve::named("brainpoolP256r1")?;
/// let x = Scalar::random(curve)?;
/// let public = Point::mul_generator(curve, &x)?;
///
/// let nonce = Scalar::random(curve)?;
/// let commitment = Point::mul_generator(curve, &nonce)?;
/// let challenge = Scalar::random(curve)?;
/// let response = (nonce + (&challenge * &x)?)?;
///
/// let expected = (commitment + (public * challenge)?)?;
/// assert!(Point::mul_generator(curve, &response)?.equals(&expected).declassify());
/// # Ok::<(), ovalis::Error>(())
/// ```
#[derive(Clone)]
pub struct Scalar<C = Curve> {
    curve: C,
    /// Below n.
    value: Uint,
}

impl<C: CurveRef> Scalar<C> {
    /// 0.
    pub fn zero(curve: C) -> Self {
        Self { curve, value: Uint::ZERO }
    }

    /// 1.
    pub fn one(curve: C) -> Self {
        Self { curve, value: Uint::ONE }
    }

    /// From a big-endian number below n, with any number of leading zeros. Whether it is below n
    /// is not kept secret.
    pub fn from_bytes(curve: C, bytes: &[u8]) -> Result<Self> {
        scrubbed_to::<DEPTH, _>(|| {
            let mut scalar = Self::zero(curve);
            let fits = read_be_bytes(&mut scalar.value.0, bytes);
            // Public: a number out of range is refused.
            match fits && scalar.value.is_below(scalar.order().value()).declassify() {
                true => Ok(scalar),
                false => Err(Error::InvalidParameter("the scalar is not below the curve's order")),
            }
        })
    }

    /// A big-endian number of any length, modulo n. To make a uniform scalar from a hash, give it
    /// 16 bytes more than [`Domain::scalar_bytes`].
    pub fn reduce(curve: C, bytes: &[u8]) -> Self {
        // Horner's rule, on digits with as many words as n. Their base is Montgomery's R.
        Self::computed(curve, |order, sum| {
            for bytes in bytes.rchunks(size_of::<Word>() * order.len().max(1)).rev() {
                let mut digit = Zeroizing::new(Uint::ZERO);
                read_be_bytes(&mut digit.0, bytes);
                *sum = order.add(&order.to_montgomery(sum), &order.mul(&digit, &Uint::ONE));
            }
        })
    }

    /// A uniform scalar from the operating system's randomness.
    #[cfg(feature = "std")]
    pub fn random(curve: C) -> Result<Self> {
        Self::random_with(curve, &mut crate::OsRng)
    }

    /// A uniform scalar from the caller's generator. Zero is as likely as any other value.
    pub fn random_with<R: TryCryptoRng + ?Sized>(curve: C, rng: &mut R) -> Result<Self> {
        scrubbed_to::<DEPTH, _>(|| {
            let len = curve.domain().scalar_bytes() + EXTRA_RANDOM_BYTES;
            let mut bytes = SecretBytes::<{ MAX_BYTES + EXTRA_RANDOM_BYTES }>::zeroed(len);
            rng.try_fill_bytes(&mut bytes.0).map_err(|_| Error::Randomness)?;
            Ok(Self::reduce(curve, &bytes))
        })
    }

    /// The curve.
    pub fn curve(&self) -> &C {
        &self.curve
    }

    /// The big-endian number below n, in [`Domain::scalar_bytes`] bytes.
    pub fn to_bytes(&self) -> SecretBytes<MAX_BYTES> {
        frame::wiped(frame::COPYING, || {
            let mut bytes = SecretBytes::zeroed(self.curve.domain().scalar_bytes());
            self.value.write_be_bytes(&mut bytes.0);
            bytes
        })
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> Choice {
        let _timing = FixedTiming::begin();
        frame::wiped(frame::COPYING, || self.value.is_zero())
    }

    /// Whether the two are equal and belong to the same curve.
    pub fn equals(&self, other: &Scalar<impl CurveRef>) -> Choice {
        let _timing = FixedTiming::begin();
        let same_curve = Choice::from(self.curve.domain() == other.curve.domain());
        frame::wiped(frame::COPYING, || same_curve & self.value.equals(&other.value))
    }

    /// The sum of two scalars for one curve.
    pub fn add(&self, other: &Scalar<impl CurveRef>) -> Result<Self> {
        self.combine(other, Modulus::add)
    }

    /// The difference of two scalars for one curve.
    pub fn sub(&self, other: &Scalar<impl CurveRef>) -> Result<Self> {
        self.combine(other, Modulus::sub)
    }

    /// The product of two scalars for one curve.
    pub fn mul(&self, other: &Scalar<impl CurveRef>) -> Result<Self> {
        self.combine(other, Modulus::mul)
    }

    /// The opposite scalar.
    pub fn neg(&self) -> Self {
        self.neg_if(Choice::YES)
    }

    /// The opposite scalar if the choice is true, and otherwise a copy.
    pub fn neg_if(&self, choice: Choice) -> Self {
        Self::computed(self.curve.clone(), |order, out| {
            *out = order.neg(&self.value);
            out.copy_if(&self.value, !choice);
        })
    }

    /// The inverse, or 0 for 0. Where that matters, ask [`is_zero`](Self::is_zero).
    pub fn invert(&self) -> Self {
        Self::computed(self.curve.clone(), |order, out| {
            *out = Uint::ONE;
            order.divide(out, &self.value, Timing::Constant);
        })
    }

    /// `other` if the choice is true, and otherwise this scalar.
    pub fn or_if(&self, other: &Scalar<impl CurveRef>, choice: Choice) -> Result<Self> {
        self.combine(other, |_, own, other| {
            let mut chosen = *own;
            chosen.copy_if(other, choice);
            chosen
        })
    }

    fn order(&self) -> &Modulus {
        self.curve.domain().order()
    }

    fn combine(
        &self,
        other: &Scalar<impl CurveRef>,
        operation: impl FnOnce(&Modulus, &Uint, &Uint) -> Uint,
    ) -> Result<Self> {
        sealed::Digits::check(other, self.curve.domain())?;
        // The `Result` is built inside the closure, so that no unwiped copy of the scalar is left.
        scrubbed_to::<DEPTH, _>(|| {
            let value = operation(self.order(), &self.value, &other.value);
            Ok(Self { curve: self.curve.clone(), value })
        })
    }

    /// The scalar that `fill` writes over zero.
    fn computed(curve: C, fill: impl FnOnce(&Modulus, &mut Uint)) -> Self {
        scrubbed_to::<DEPTH, _>(|| {
            let mut scalar = Self::zero(curve);
            fill(scalar.curve.domain().order(), &mut scalar.value);
            scalar
        })
    }
}

impl<C> Drop for Scalar<C> {
    fn drop(&mut self) {
        self.value.zeroize();
    }
}

impl<C> ZeroizeOnDrop for Scalar<C> {}

impl<C: CurveRef> fmt::Debug for Scalar<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scalar").field("curve", self.curve.domain()).finish_non_exhaustive()
    }
}

/// What can multiply a point: a [`Scalar`] for its curve, or big-endian bytes.
///
/// Bytes need not be below the order, and their length is public. A scalar counts as its value
/// below n, which matters only for a point outside the subgroup of order n.
pub trait Factor: sealed::Digits {
    /// The result of an operation whose only possible failure is a scalar for another curve: `T`
    /// for bytes, and `Result<T>` for a scalar.
    type Checked<T>;

    /// Runs the operation, unless this is a scalar for another curve.
    fn checked<T>(&self, domain: &Domain, operation: impl FnOnce() -> T) -> Self::Checked<T>;
}

mod sealed {
    use super::{Domain, Result};

    pub trait Digits {
        /// Whether it is a residue modulo the order, and not an integer.
        const IS_RESIDUE: bool = false;

        /// Refuses a scalar for another curve.
        fn check(&self, domain: &Domain) -> Result<()>;

        /// Calls `work` with the big-endian bytes, and a public bound on the number's bits.
        fn with_bytes<T>(&self, work: impl FnOnce(&[u8], usize) -> T) -> T;
    }
}

impl<B: AsRef<[u8]> + ?Sized> Factor for B {
    type Checked<T> = T;

    fn checked<T>(&self, _: &Domain, operation: impl FnOnce() -> T) -> T {
        operation()
    }
}

impl<B: AsRef<[u8]> + ?Sized> sealed::Digits for B {
    #[inline(always)]
    fn check(&self, _: &Domain) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn with_bytes<T>(&self, work: impl FnOnce(&[u8], usize) -> T) -> T {
        let bytes = self.as_ref();
        work(bytes, bytes.len().saturating_mul(8))
    }
}

impl<C: CurveRef> Factor for Scalar<C> {
    type Checked<T> = Result<T>;

    fn checked<T>(&self, domain: &Domain, operation: impl FnOnce() -> T) -> Result<T> {
        sealed::Digits::check(self, domain)?;
        frame::wiped(frame::COPYING, || Ok(operation()))
    }
}

impl<C: CurveRef> sealed::Digits for Scalar<C> {
    const IS_RESIDUE: bool = true;

    fn check(&self, domain: &Domain) -> Result<()> {
        (self.curve.domain() == domain).then_some(()).ok_or(Error::CurveMismatch)
    }

    fn with_bytes<T>(&self, work: impl FnOnce(&[u8], usize) -> T) -> T {
        frame::wiped(frame::COPYING, || {
            let mut bytes = SecretBytes::<MAX_BYTES>::zeroed(self.curve.domain().scalar_bytes());
            self.value.write_be_bytes(&mut bytes.0);
            work(&bytes, self.order().bits())
        })
    }
}
