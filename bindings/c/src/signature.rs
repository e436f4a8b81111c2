//! The encodings of an ECDSA signature. They are values, so that DER is linked only if it is named.

use ovalis::Bytes;
use ovalis::ecdsa::{MAX_SIGNATURE_BYTES, Signature};

use crate::arguments::Output;
use crate::curve::Curve;
use crate::status::{Result, Status, borrowed};

type Check<'a> = &'a dyn Fn(&Signature) -> Result;
/// Reads a signature, and gives the verdict of the check on it.
type Read = fn(&Curve, &[u8], Check) -> Result;

/// How an ECDSA signature is written. EdDSA has one form, and takes any of these.
pub struct SignatureFormat {
    readers: &'static [Read],
    writer: Option<Writer>,
}

pub struct Writer {
    /// From the size of the order.
    longest: fn(usize) -> usize,
    pub write: fn(&Signature) -> Bytes<MAX_SIGNATURE_BYTES>,
}

impl SignatureFormat {
    /// It wants room for the longest, so that a buffer never works for some signatures only.
    pub fn writer(&self, curve: &Curve, out: &Output) -> Result<&Writer> {
        let writer = self.writer.as_ref().ok_or(Status::InvalidParameter)?;
        out.require((writer.longest)(curve.domain().order_bits())).map(|()| writer)
    }

    /// Succeeds if any reading of the bytes passes the check.
    pub fn verify(&self, curve: &Curve, bytes: &[u8], check: Check) -> Result {
        let mut verdict = Err(Status::InvalidSignature);
        for read in self.readers {
            verdict = read(curve, bytes, check);
            if verdict != Err(Status::InvalidSignature) {
                break;
            }
        }
        verdict
    }
}

const DER: Read =
    |curve, bytes, check| with_ec!(curve, |c| check(borrowed(&mut Signature::from_der(c, bytes))?));
const RAW: Read =
    |curve, bytes, check| with_ec!(curve, |c| check(borrowed(&mut Signature::from_raw(c, bytes))?));

/// `SEQUENCE { r INTEGER, s INTEGER }` in strict DER.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_der() -> &'static SignatureFormat {
    fn longest(order_bits: usize) -> usize {
        let content = 2 * (2 + order_bits / 8 + 1);
        content + if content < 128 { 2 } else { 3 }
    }
    &SignatureFormat { readers: &[DER], writer: Some(Writer { longest, write: Signature::to_der }) }
}

/// `r || s`, each as long as the order, as most cards return it.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_raw() -> &'static SignatureFormat {
    &SignatureFormat {
        readers: &[RAW],
        writer: Some(Writer { longest: |bits| 2 * bits.div_ceil(8), write: Signature::to_raw }),
    }
}

/// For verifying only: either of the two. Bytes that read as both are tried as both.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_any() -> &'static SignatureFormat {
    &SignatureFormat { readers: &[DER, RAW], writer: None }
}
