//! A chip's engine for arithmetic modulo any odd number.

use crate::Result;

/// The driver of a device that computes modulo a number that comes with each call. RSA's keys and
/// [a curve's order](crate::CurveRef::with_order_coprocessor) can use one. A curve's field has a
/// driver of another kind, a [`Field`](crate::field::Field), whose elements stay in the device.
///
/// Numbers are big-endian. The modulus is odd, and its first byte is not zero. The other operands
/// and `out` are as long as it is, and below it; an exponent may have any length.
///
/// Any number may be secret, the modulus too, except an exponent that is called public. So neither
/// the time of a call nor its addresses may depend on their values, and the driver wipes its copies.
/// A failure is [`Error::Backend`](crate::Error::Backend).
pub trait ModularCoprocessor: Sync {
    /// out = a * b.
    fn mul(&self, out: &mut [u8], a: &[u8], b: &[u8], modulus: &[u8]) -> Result<()>;

    /// out = base^exponent.
    fn power(&self, out: &mut [u8], base: &[u8], exponent: Exponent, modulus: &[u8]) -> Result<()>;
}

/// An exponent, which is not zero unless it is secret.
#[derive(Clone, Copy)]
pub struct Exponent<'a> {
    /// Big-endian.
    pub bytes: &'a [u8],
    /// Whether the device may take a time that depends on it.
    pub is_public: bool,
}
