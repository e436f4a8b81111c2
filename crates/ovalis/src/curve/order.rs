//! The schemes' arithmetic modulo a curve's order, on the curve's coprocessor if it has one.

use zeroize::Zeroizing;

use super::CurveRef;
use crate::arch::frame;
use crate::int::{Exponent, MAX_BYTES, ModularCoprocessor, Modulus, Timing, Uint, read_be_bytes};
use crate::{Error, Result, SecretBytes};

/// Operands and results are below n. Sums are cheap, and stay on the processor.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    n: &'a Modulus,
    coprocessor: Option<&'static dyn ModularCoprocessor>,
}

impl<'a> Order<'a> {
    #[inline(always)]
    pub fn of(curve: &'a impl CurveRef) -> Self {
        Self { n: curve.domain().order(), coprocessor: curve.order_coprocessor() }
    }

    #[inline(always)]
    pub fn add(self, a: &Uint, b: &Uint) -> Uint {
        self.n.add(a, b)
    }

    #[inline(always)]
    pub fn mul(self, a: &Uint, b: &Uint) -> Result<Uint> {
        match self.coprocessor {
            None => Ok(self.n.mul(a, b)),
            Some(device) => self.call([a, b], |out, [a, b], n| device.mul(out, a, b, n)),
        }
    }

    /// a / b. A coprocessor computes a b^(n - 2).
    #[inline(always)]
    pub fn div(self, a: &Uint, b: &Uint) -> Result<Uint> {
        let Some(device) = self.coprocessor else {
            let mut quotient = *a;
            self.n.divide(&mut quotient, b, Timing::Constant);
            return Ok(quotient);
        };
        let exponent = self.n.value().wrapping_sub(&Uint::from_word(2));
        let inverse = Zeroizing::new(self.call([b, &exponent], |out, [b, bytes], n| {
            device.power(out, b, Exponent { bytes, is_public: true }, n)
        })?);
        self.mul(a, &inverse)
    }

    /// Runs an operation of the coprocessor on the bytes of its result, its operands and n.
    fn call(
        self,
        operands: [&Uint; 2],
        operation: impl FnOnce(&mut [u8], [&[u8]; 2], &[u8]) -> Result<()>,
    ) -> Result<Uint> {
        frame::wiped(frame::HELPERS, || {
            let [mut out, a, b, n] =
                [&Uint::ZERO, operands[0], operands[1], self.n.value()].map(|number| {
                    let mut bytes = SecretBytes::<MAX_BYTES>::zeroed(self.n.bits().div_ceil(8));
                    number.write_be_bytes(&mut bytes.0);
                    bytes
                });
            operation(&mut out.0, [&a, &b], &n)?;
            let mut result = Uint::ZERO;
            read_be_bytes(&mut result.0, &out);
            // Public: only a faulty device gives a number out of range.
            result.is_below(self.n.value()).declassify().then_some(result).ok_or(Error::Backend)
        })
    }
}
