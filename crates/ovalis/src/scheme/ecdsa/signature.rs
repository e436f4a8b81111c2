//! Signatures and their two encodings.

use der::asn1::UintRef;
use der::{Decode, DecodeValue, Encode, EncodeValue, Header, Length, Reader, Sequence, Writer};

use crate::curve::Domain;
use crate::int::{MAX_BYTES, Uint};
use crate::scheme::secret_key::read_residue;
use crate::{Bytes, CurveRef, Result, SignatureFault};

/// The length of the longest signature: in DER, two integers with sign bytes in a sequence.
pub const MAX_SIGNATURE_BYTES: usize = 3 + 2 * (3 + MAX_BYTES);

/// The pair (r, s), each from 1 to n - 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(super) r: Uint,
    pub(super) s: Uint,
    scalar_bytes: usize,
}

impl Signature {
    /// (0, 0), for signing or parsing to fill in.
    #[inline(always)]
    pub(super) fn blank(domain: &Domain) -> Self {
        Self { r: Uint::ZERO, s: Uint::ZERO, scalar_bytes: domain.scalar_bytes() }
    }

    pub(super) fn is_in_range(&self, domain: &Domain) -> bool {
        let order = domain.order();
        (order.is_nonzero_residue(&self.r) & order.is_nonzero_residue(&self.s)).is_true_vartime()
    }

    /// From the two big-endian numbers, with any number of leading zeros.
    pub fn from_scalars(curve: impl CurveRef, r: &[u8], s: &[u8]) -> Result<Self> {
        Self::read_scalars(curve.domain(), r, s)
    }

    /// From `r || s`, each exactly as long as the order (IEEE 1363), as most cards return it.
    pub fn from_raw(curve: impl CurveRef, bytes: &[u8]) -> Result<Self> {
        Self::read_raw(curve.domain(), bytes)
    }

    /// From strict DER, with nothing after it.
    pub fn from_der(curve: impl CurveRef, bytes: &[u8]) -> Result<Self> {
        Self::read_der(curve.domain(), bytes)
    }

    #[inline(always)]
    fn read_scalars(domain: &Domain, r: &[u8], s: &[u8]) -> Result<Self> {
        let mut this = Self::blank(domain);
        match read_residue(domain, &mut this.r, r) && read_residue(domain, &mut this.s, s) {
            true => Ok(this),
            false => Err(SignatureFault::Range.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn read_raw(domain: &Domain, bytes: &[u8]) -> Result<Self> {
        match bytes.split_at_checked(domain.scalar_bytes()) {
            Some((r, s)) if r.len() == s.len() => Self::read_scalars(domain, r, s),
            _ => Err(SignatureFault::Encoding.into()),
        }
    }

    #[inline]
    pub(crate) fn read_der(domain: &Domain, bytes: &[u8]) -> Result<Self> {
        let DerPair([r, s]) = DerPair::from_der(bytes).map_err(|_| SignatureFault::Encoding)?;
        Self::read_scalars(domain, r.as_bytes(), s.as_bytes())
    }

    /// `r || s`, each as long as the order.
    pub fn to_raw(&self) -> Bytes<MAX_SIGNATURE_BYTES> {
        let mut bytes = Bytes::zeroed(2 * self.scalar_bytes);
        if let Some((r, s)) = bytes.split_at_mut_checked(self.scalar_bytes) {
            self.r.write_be_bytes(r);
            self.s.write_be_bytes(s);
        }
        bytes
    }

    /// `SEQUENCE { r INTEGER, s INTEGER }` in DER.
    pub fn to_der(&self) -> Bytes<MAX_SIGNATURE_BYTES> {
        let [r, s] = [&self.r, &self.s].map(|value| value.to_be_bytes(self.scalar_bytes));
        let encode = || -> der::Result<_> {
            let pair = DerPair([UintRef::new(&r)?, UintRef::new(&s)?]);
            let mut bytes = Bytes::zeroed(pair.encoded_len()?.try_into()?);
            pair.encode_to_slice(&mut bytes)?;
            Ok(bytes)
        };
        // Encoding fails only for want of room, and the capacity is the longest result.
        encode().unwrap_or(Bytes::zeroed(0))
    }

    /// Whether s is below n/2, as Bitcoin and Ethereum require.
    pub fn has_low_s(&self, curve: impl CurveRef) -> bool {
        self.lower_twin(curve.domain()).is_none()
    }

    /// Whichever of (r, s) and (r, n - s) has the low s. Both are valid if one is.
    pub fn with_low_s(mut self, curve: impl CurveRef) -> Self {
        self.lower_s(curve.domain());
        self
    }

    /// `with_low_s` in place.
    pub(crate) fn lower_s(&mut self, domain: &Domain) {
        if let Some(s) = self.lower_twin(domain) {
            self.s = s;
        }
    }

    /// n - s, if that is below s.
    #[inline(never)]
    pub(crate) fn lower_twin(&self, domain: &Domain) -> Option<Uint> {
        let twin = domain.order().value().wrapping_sub(&self.s);
        twin.is_below(&self.s).is_true_vartime().then_some(twin)
    }
}

/// `Ecdsa-Sig-Value` of RFC 3279.
struct DerPair<'a>([UintRef<'a>; 2]);

impl<'a> Sequence<'a> for DerPair<'a> {}

impl<'a> DecodeValue<'a> for DerPair<'a> {
    type Error = der::Error;

    fn decode_value<R: Reader<'a>>(reader: &mut R, _: Header) -> der::Result<Self> {
        Ok(Self([reader.decode()?, reader.decode()?]))
    }
}

impl EncodeValue for DerPair<'_> {
    fn value_len(&self) -> der::Result<Length> {
        self.0[0].encoded_len()? + self.0[1].encoded_len()?
    }

    fn encode_value(&self, writer: &mut impl Writer) -> der::Result<()> {
        self.0.iter().try_for_each(|number| number.encode(writer))
    }
}
