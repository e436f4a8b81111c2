//! The encodings of a signature that is a pair of numbers.

use crate::curve::Domain;
use crate::ecdsa::{MAX_SIGNATURE_BYTES, Signature};
use crate::{Bytes, Result};

/// How an ECDSA signature is written. A program links only those that it names.
#[derive(Clone, Copy)]
pub struct SignatureFormat {
    is_der: bool,
    read: fn(&Domain, &[u8]) -> Result<Signature>,
    write: fn(&Signature) -> Bytes<MAX_SIGNATURE_BYTES>,
}

impl SignatureFormat {
    /// `SEQUENCE { r INTEGER, s INTEGER }` in strict DER. It is the default.
    pub const DER: Self =
        Self { is_der: true, read: Signature::read_der, write: Signature::to_der };
    /// `r || s`, each as long as the order, as most cards return it.
    pub const RAW: Self =
        Self { is_der: false, read: Signature::read_raw, write: Signature::to_raw };

    /// Both, with their names.
    pub const ALL: &[(&str, Self)] = &[("der", Self::DER), ("raw", Self::RAW)];

    /// The same for a program that never signs, which then links no writer. It writes nothing.
    #[doc(hidden)]
    pub const fn for_verifying(self) -> Self {
        Self { write: |_| Bytes::zeroed(0), ..self }
    }

    /// `der` or `raw`.
    pub fn name(self) -> &'static str {
        if self.is_der { "der" } else { "raw" }
    }

    /// The signature that these bytes are in this format, on this curve.
    #[inline(always)]
    pub fn read(self, domain: &Domain, bytes: &[u8]) -> Result<Signature> {
        (self.read)(domain, bytes)
    }

    /// The bytes of a signature in this format.
    #[inline(always)]
    pub fn write(self, signature: &Signature) -> Bytes<MAX_SIGNATURE_BYTES> {
        (self.write)(signature)
    }

    /// The length of the longest signature on a curve.
    #[inline(always)]
    pub(super) fn longest(self, domain: &Domain) -> usize {
        // In DER each number has a tag, a length and room for a sign bit.
        let content = 2 * (2 + domain.order_bits() / 8 + 1);
        let der = content + if content < 128 { 2 } else { 3 };
        if self.is_der { der } else { 2 * domain.scalar_bytes() }
    }
}

impl Default for SignatureFormat {
    #[inline(always)]
    fn default() -> Self {
        Self::DER
    }
}

named_algorithm!(SignatureFormat);
