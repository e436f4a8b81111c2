//! Verification. All of its inputs are public, and its time depends on them.

use super::sign::digest_residue;
use super::{Signature, without_padding};
use crate::curve::{Coordinates, Engine, Order, Table, Term};
use crate::int::{Timing, Uint, Word};
use crate::scheme::residue::read_leftmost_bits;
use crate::{CurveRef, Error, Hash, PreparedKey, PublicKey, Result, SignatureFault};

impl<C: CurveRef> PublicKey<C> {
    /// Checks a signature made with the curve's default hash function.
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(Hash::default_for(self.curve().domain()), message, signature)
    }

    /// Checks a signature made with the given hash function.
    pub fn verify_with(&self, hash: Hash, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_prehashed(&hash.digest(message), signature)
    }

    /// Checks a signature on a digest, which the caller must have computed: anyone can make a
    /// signature that fits some digest of their own choosing. It may be padded with zeros on the
    /// left, as for [`sign_prehashed`](crate::SecretKey::sign_prehashed).
    pub fn verify_prehashed(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        verify_vartime(self, None, digest, signature)
    }

    /// [`verify_prehashed`](Self::verify_prehashed) for a signature in either strict DER or raw
    /// form. Bytes that read as both are tried as both.
    pub fn verify_prehashed_encoded(&self, digest: &[u8], signature: &[u8]) -> Result<()> {
        verify_encoded_vartime(self, None, digest, signature)
    }
}

impl<C: CurveRef, S: AsRef<[Word]>> PreparedKey<C, S> {
    /// As [`PublicKey::verify`].
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_prehashed(
            &Hash::default_for(self.key().curve().domain()).digest(message),
            signature,
        )
    }

    /// As [`PublicKey::verify_prehashed`].
    pub fn verify_prehashed(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        verify_vartime(self.key(), Some(self.table()), digest, signature)
    }

    /// As [`PublicKey::verify_prehashed_encoded`].
    pub fn verify_prehashed_encoded(&self, digest: &[u8], signature: &[u8]) -> Result<()> {
        verify_encoded_vartime(self.key(), Some(self.table()), digest, signature)
    }
}

fn verify_encoded_vartime(
    key: &PublicKey<impl CurveRef>,
    table: Option<Table>,
    digest: &[u8],
    bytes: &[u8],
) -> Result<()> {
    const NOT_THIS_FORM: Error = Error::InvalidSignature(SignatureFault::Encoding);
    let verify = |signature: Signature| verify_vartime(key, table, digest, &signature);
    match Signature::from_der(key.curve().group(), bytes).and_then(verify) {
        Err(as_der @ Error::InvalidSignature(_)) => {
            let as_raw = Signature::from_raw(key.curve().group(), bytes).and_then(verify);
            if as_raw == Err(NOT_THIS_FORM) { Err(as_der) } else { as_raw }
        }
        verdict => verdict,
    }
}

fn verify_vartime(
    key: &PublicKey<impl CurveRef>,
    table: Option<Table>,
    digest: &[u8],
    signature: &Signature,
) -> Result<()> {
    verify_point_vartime(key.curve(), &key.point().coordinates, table, digest, signature)
}

/// Checks a signature under a key that is known to be a point of order n.
pub(in crate::scheme) fn verify_point_vartime(
    curve: &impl CurveRef,
    key: &Coordinates,
    table: Option<Table>,
    digest: &[u8],
    signature: &Signature,
) -> Result<()> {
    // An empty digest is z = 0, for which anyone can sign.
    if digest.is_empty() {
        return Err(Error::DigestLength);
    }
    // Leading zeros may be padding, or may belong to a longer digest that the caller has cut. So
    // both readings are tried.
    let unpadded = without_padding(curve.domain(), digest);
    if unpadded.len() < digest.len() {
        match verify_digest_vartime(curve, key, table, unpadded, signature) {
            Err(Error::InvalidSignature(SignatureFault::Mismatch)) => {}
            verdict => return verdict,
        }
    }
    verify_digest_vartime(curve, key, table, digest, signature)
}

/// Whether r = x((z/s) G + (r/s) Q) modulo n.
fn verify_digest_vartime(
    curve: &impl CurveRef,
    key: &Coordinates,
    table: Option<Table>,
    digest: &[u8],
    signature: &Signature,
) -> Result<()> {
    let domain = curve.domain();
    // The signature may have been parsed for another curve.
    if !signature.is_in_range(domain) {
        return Err(SignatureFault::Range.into());
    }
    let (order, Signature { r, s, .. }) = (domain.order(), signature);
    let [u, v] = &mut const { [Uint::ZERO; 2] };
    if curve.order_coprocessor().is_some() {
        let order = Order::of(curve);
        let inverse = order.div(&Uint::ONE, s)?;
        (*u, *v) = (order.mul(&inverse, &digest_residue(domain, digest))?, order.mul(&inverse, r)?);
    } else {
        let inverse = &mut { Uint::ZERO };
        order.to_montgomery_into(inverse, &Uint::ONE);
        order.divide(inverse, s, Timing::Variable);
        // z need not be reduced, since it is a second factor. It waits in v.
        read_leftmost_bits(domain, v, digest);
        order.mul_montgomery_into(u, inverse, v);
        order.mul_montgomery_into(v, inverse, r);
    }
    let terms = [
        Term { scalar: u, point: domain.generator(), table: curve.table() },
        Term { scalar: v, point: key, table },
    ];
    let is_valid = curve.group().sum_has_x_vartime(&terms, r)?;
    is_valid.then_some(()).ok_or(SignatureFault::Mismatch.into())
}
