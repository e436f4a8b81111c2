//! Public keys, and verification. All of its inputs are public, and its time depends on them.
//!
//! A key holds its whole algorithm, signing included. Its methods are always inlined, and pass on
//! only the parts that they need, and a copy of the point. So the compiler sees that the rest is unused, and
//! a program that only verifies links no signing code.

use core::fmt;

use zeroize::Zeroizing;

use super::{Algorithm, Descriptor, LONGEST, MAX_KEY_BYTES, Signature, Variant, key_len};
use crate::curve::edwards::Rfc8032;
use crate::curve::{Coordinates, Domain, MAX_POINT_BYTES, sec1};
use crate::int::{Uint, read_le_bytes};
use crate::scheme::hash::Pieces;
use crate::scheme::xdh::read_low_bits;
use crate::{Bytes, Error, PointFault, Result, SignatureFault};

/// A public key: a point of the curve that does not have small order.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    algorithm: Algorithm,
    pub(super) point: [Uint; 2],
}

impl PublicKey {
    /// Decodes and checks [`key_len`](Algorithm::key_len) bytes.
    #[inline(always)]
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let mut point = [Uint::ZERO; 2];
        read_key_vartime(algorithm.curve, &mut point, bytes)?;
        Ok(Self { algorithm, point })
    }

    /// For a point that was computed.
    pub(super) fn trusted(algorithm: Algorithm, point: [Uint; 2]) -> Self {
        Self { algorithm, point }
    }

    /// The encoded point.
    #[inline(always)]
    pub fn to_bytes(&self) -> Bytes<MAX_KEY_BYTES> {
        let mut bytes = Bytes::zeroed(self.algorithm.key_len());
        encode(&mut bytes, &{ self.point });
        bytes
    }

    /// The point, as SEC 1 would write it: `04 || x || y`, big-endian.
    pub fn to_sec1(&self) -> Bytes<MAX_POINT_BYTES> {
        let ([x, y], len) = (self.point, self.algorithm.domain().field_bytes());
        sec1::encode(&Coordinates::affine(x, y), len, None)
    }

    /// The algorithm.
    #[inline(always)]
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Checks a plain Ed25519 or Ed448 signature.
    #[inline(always)]
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(Variant::default(), message, signature)
    }

    /// Checks a signature with a context, or of a digest.
    #[inline(always)]
    pub fn verify_with(
        &self,
        variant: Variant,
        message: &[u8],
        signature: &Signature,
    ) -> Result<()> {
        variant.check(message)?;
        self.verify_pieces(variant, &|feed| feed(message), signature)
    }

    /// Checks an Ed25519ph or Ed448ph signature on a digest from [`Algorithm::prehash`].
    #[inline(always)]
    pub fn verify_prehashed(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(Variant::default().prehashed(), digest, signature)
    }

    /// Checks a signature on a message that is not in memory, which is read at most once.
    #[inline(always)]
    pub(crate) fn verify_pieces(
        &self,
        variant: Variant,
        message: Pieces,
        signature: &Signature,
    ) -> Result<()> {
        let Algorithm { descriptor, curve, .. } = self.algorithm;
        verify_pieces(descriptor, curve, &{ self.point }, variant, message, signature)
    }
}

/// A little-endian y, with the low bit of x in the last byte's top bit.
pub(super) fn encode(out: &mut [u8], [x, y]: &[Uint; 2]) {
    y.write_le_bytes(out);
    if let Some(last) = out.last_mut() {
        *last |= (x.0[0] as u8) << 7;
    }
}

/// The reverse of [`encode`], into zeros.
fn decode_vartime(curve: &dyn Rfc8032, point: &mut [Uint; 2], bytes: &[u8]) -> Result<()> {
    if bytes.len() != key_len(curve.domain()) {
        return Err(PointFault::Encoding.into());
    }
    read_low_bits(&mut point[1], bytes, 8 * bytes.len() - 1);
    curve.decompress_vartime(point, bytes.last().is_some_and(|last| last >> 7 == 1))
}

#[inline(never)]
fn read_key_vartime(curve: &dyn Rfc8032, point: &mut [Uint; 2], bytes: &[u8]) -> Result<()> {
    decode_vartime(curve, point, bytes)?;
    // Anyone can sign for such a key.
    if curve.has_small_order_vartime(point)? {
        return Err(PointFault::SmallOrder.into());
    }
    Ok(())
}

/// k = H(R, A, message). It is a call, so that the key's bytes leave the stack again.
#[inline(never)]
pub(super) fn challenge(
    descriptor: &Descriptor,
    domain: &Domain,
    variant: Variant,
    (commitment, key): (&[u8], &[Uint; 2]),
    message: Pieces,
) -> Zeroizing<Uint> {
    let mut bytes = Bytes::<{ LONGEST / 2 }>::zeroed(commitment.len());
    encode(&mut bytes, key);
    descriptor.scalar(domain, variant, [commitment, &bytes], message)
}

#[inline(never)]
fn verify_pieces(
    descriptor: &Descriptor,
    curve: &dyn Rfc8032,
    key: &[Uint; 2],
    variant: Variant,
    message: Pieces,
    signature: &Signature,
) -> Result<()> {
    let (domain, [s, r @ ..]) = (curve.domain(), &mut const { [Uint::ZERO; 3] });
    let halves = signature.0.split_at_checked(key_len(domain));
    let (commitment, response) =
        halves.filter(|(r, s)| r.len() == s.len()).ok_or(SignatureFault::Encoding)?;
    read_le_bytes(&mut s.0, response);
    if !s.is_below(&domain.parameters().order).is_true_vartime() {
        return Err(SignatureFault::Range.into());
    }
    let mismatch = Error::from(SignatureFault::Mismatch);
    decode_vartime(curve, r, commitment).map_err(|error| match error {
        Error::InvalidPoint(_) => mismatch,
        other => other,
    })?;
    let k = challenge(descriptor, domain, variant, (commitment, key), message);
    curve.verify_vartime(s, r, &k, key)?.then_some(()).ok_or(mismatch)
}

impl signature::Verifier<Signature> for PublicKey {
    #[inline(always)]
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(PublicKey::verify(self, message, signature)?)
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PublicKey");
        fields.field("algorithm", &self.algorithm).field("point", &self.to_bytes()).finish()
    }
}
