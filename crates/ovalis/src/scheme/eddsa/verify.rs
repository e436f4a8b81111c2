//! Public keys, and verification. All of its inputs are public, and its time depends on them.

use core::fmt;

use super::{Algorithm, MAX_KEY_BYTES, Signature, Variant};
use crate::curve::{Coordinates, MAX_POINT_BYTES, sec1};
use crate::int::Uint;
use crate::scheme::hash::Pieces;
use crate::{Bytes, Error, PointFault, Result, SignatureFault};

/// A public key: a point of the curve that does not have small order.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    algorithm: Algorithm,
    point: [Uint; 2],
}

/// A little-endian y, with the low bit of x in the last byte's top bit.
fn decode_vartime(algorithm: Algorithm, bytes: &[u8]) -> Result<[Uint; 2]> {
    if bytes.len() != algorithm.key_len() {
        return Err(PointFault::Encoding.into());
    }
    let (number, top) = (Uint::from_le_bytes(bytes), 8 * bytes.len() - 1);
    let y = number.low_bits(top);
    Ok([algorithm.curve.abscissa_vartime(&y, number.bit(top).is_true_vartime())?, y])
}

impl PublicKey {
    /// Decodes and checks [`key_len`](Algorithm::key_len) bytes.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let point = decode_vartime(algorithm, bytes)?;
        // Anyone can sign for such a key.
        if algorithm.curve.has_small_order_vartime(&point)? {
            return Err(PointFault::SmallOrder.into());
        }
        Ok(Self { algorithm, point })
    }

    /// For a point that was computed.
    pub(super) fn trusted(algorithm: Algorithm, point: [Uint; 2]) -> Self {
        Self { algorithm, point }
    }

    /// The encoded point.
    pub fn to_bytes(&self) -> Bytes<MAX_KEY_BYTES> {
        let ([x, y], mut bytes) = (&self.point, Bytes::zeroed(self.algorithm.key_len()));
        y.write_le_bytes(&mut bytes);
        if let Some(last) = bytes.last_mut() {
            *last |= (x.0[0] as u8) << 7;
        }
        bytes
    }

    /// The point, as SEC 1 would write it: `04 || x || y`, big-endian.
    pub fn to_sec1(&self) -> Bytes<MAX_POINT_BYTES> {
        let ([x, y], len) = (self.point, self.algorithm.domain().field_bytes());
        sec1::encode(&Coordinates::affine(x, y), len, None)
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Checks a plain Ed25519 or Ed448 signature.
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(Variant::default(), message, signature)
    }

    /// Checks a signature with a context, or of a digest.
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
    pub fn verify_prehashed(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(Variant::default().prehashed(), digest, signature)
    }

    /// Checks a signature on a message that is not in memory, which is read at most once.
    pub(crate) fn verify_pieces(
        &self,
        variant: Variant,
        message: Pieces,
        signature: &Signature,
    ) -> Result<()> {
        let algorithm = self.algorithm;
        let halves = signature.0.split_at_checked(algorithm.key_len());
        let (commitment, s) =
            halves.filter(|(r, s)| r.len() == s.len()).ok_or(SignatureFault::Encoding)?;
        let s = Uint::from_le_bytes(s);
        if !s.is_below(&algorithm.domain().parameters().order).is_true_vartime() {
            return Err(SignatureFault::Range.into());
        }
        let mismatch = Error::from(SignatureFault::Mismatch);
        let r = decode_vartime(algorithm, commitment).map_err(|error| match error {
            Error::InvalidPoint(_) => mismatch,
            other => other,
        })?;
        let k = algorithm.scalar(variant, [commitment, &self.to_bytes()], message);
        algorithm.curve.verify_vartime(&s, &r, &k, &self.point)?.then_some(()).ok_or(mismatch)
    }
}

impl signature::Verifier<Signature> for PublicKey {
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
