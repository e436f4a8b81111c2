//! Signing.

use super::nonce::Candidates;
use super::verify::verify_digest_vartime;
use super::{Nonce, Signature, is_cut, without_padding};
use crate::arch::{Local, scrubbed, valgrind};
use crate::curve::{Coordinates, Domain, mul_generator};
use crate::int::{MAX_BYTES, Timing, Uint, words_for};
use crate::scheme::residue::{read_leftmost_bits, read_residue};
use crate::scheme::secret_key::MAX_CANDIDATES;
use crate::{CurveRef, Error, Hash, Policy, Result, SecretBytes, SecretKey, SignatureFault};

impl<C: CurveRef> SecretKey<C> {
    /// Signs with the given hash function and kind of nonce.
    pub fn sign_with(&self, hash: Hash, message: &[u8], nonce: Nonce) -> Result<Signature> {
        self.sign_prehashed(hash, &hash.digest(message), nonce)
    }

    /// Signs a digest that `hash` made. It may be padded with zeros on the left, as cards want it.
    pub fn sign_prehashed(&self, hash: Hash, digest: &[u8], nonce: Nonce) -> Result<Signature> {
        let digest = checked_digest(self.curve().domain(), self.policy(), hash, digest)?;
        scrubbed(|| {
            let domain = self.curve().domain();
            let z = digest_residue(domain, digest);
            let mut candidates = Candidates::new(domain, hash, &self.to_bytes(), &z, &nonce);
            let mut signature = Signature::blank(domain);
            sign_with_any(self.curve(), &mut signature, &self.scalar, digest, &mut candidates)
                .map(|()| signature)
        })
    }
}

/// The digest without its padding, if the policy allows signing it on this curve.
#[inline(always)]
pub fn checked_digest<'a>(
    domain: &Domain,
    policy: Policy,
    hash: Hash,
    digest: &'a [u8],
) -> Result<&'a [u8]> {
    policy.check_curve(domain)?;
    policy.check_hash(hash)?;
    // Padding is removed, since cutting a padded digest to the order's length would lose its
    // last bits. A verifier is not told the hash function, so padding that it could not
    // recognise is refused.
    let is_unclear = is_cut(domain, digest.len())
        && digest.len() != hash.output_len()
        && without_padding(domain, digest).len() == digest.len();
    let (padding, digest) = (digest.len().checked_sub(hash.output_len()))
        .and_then(|len| digest.split_at_checked(len))
        .ok_or(Error::DigestLength)?;
    let room = domain.scalar_bytes().saturating_sub(digest.len());
    if is_unclear || padding.len() > room || padding.iter().any(|&byte| byte != 0) {
        return Err(Error::DigestLength);
    }
    Ok(digest)
}

/// Signs a [`checked_digest`] with the private scalar d. The caller wipes the stack.
#[inline(always)]
pub fn sign_into(
    curve: &impl CurveRef,
    signature: &mut Signature,
    d: &Uint,
    hash: Hash,
    digest: &[u8],
    nonce: &Nonce,
) -> Result<()> {
    let domain = curve.domain();
    let mut secret = SecretBytes::<MAX_BYTES>::zeroed(domain.scalar_bytes());
    d.write_be_bytes(&mut secret.0);
    let z = digest_residue(domain, digest);
    sign_with_any(
        curve,
        signature,
        d,
        digest,
        &mut Candidates::new(domain, hash, &secret, &z, nonce),
    )
}

#[inline(always)]
pub(super) fn digest_residue(domain: &Domain, digest: &[u8]) -> Uint {
    // Cut to the order's length, the digest is below 2n.
    let mut z = Uint::ZERO;
    read_leftmost_bits(domain, &mut z, digest);
    domain.order().reduce_once(&mut z);
    z
}

/// Signs with the first candidate for k that makes neither r nor s zero.
#[inline(always)]
fn sign_with_any(
    curve: &impl CurveRef,
    signature: &mut Signature,
    d: &Uint,
    digest: &[u8],
    candidates: &mut Candidates,
) -> Result<()> {
    for k in (0..MAX_CANDIDATES).filter_map(|_| candidates.draw()) {
        match sign_scalar(curve, signature, d, digest, &k) {
            Err(Error::InvalidSignature(SignatureFault::Range)) => {}
            outcome => return outcome,
        }
    }
    Err(Error::Randomness)
}

/// r = x modulo n, into a zero.
#[inline(always)]
pub(super) fn write_r(domain: &Domain, r: &mut Uint, point: &Coordinates) {
    // Without a cofactor, x is below 2n.
    let (order, words) = (domain.order(), words_for(domain.field_bits()));
    match domain.has_cofactor() || words > order.len() {
        true => *r = order.reduce(point.x.low_words(words)),
        false => order.reduce_into(r, point.x.words()),
    }
}

/// r = x(kG) and s = (z + rd) / k modulo n. If either is zero, that is a [`SignatureFault::Range`].
/// The caller wipes the stack.
fn sign_scalar(
    curve: &impl CurveRef,
    signature: &mut Signature,
    d: &Uint,
    digest: &[u8],
    k: &Uint,
) -> Result<()> {
    let (domain, Signature { r, s, .. }) = (curve.domain(), &mut *signature);
    let order = domain.order();
    {
        let point = &mut *Local::new(Coordinates::BLANK);
        mul_generator(curve, point, k)?;
        write_r(domain, r, point);
    }
    // z need not be reduced, since it is a second factor.
    let [sum, z_part, product] = &mut *Local::new(const { [Uint::ZERO; 3] });
    read_leftmost_bits(domain, sum, digest);
    order.mul_montgomery_into(z_part, &Uint::ONE, sum);
    order.mul_montgomery_into(product, r, d);
    order.add_into(sum, z_part, product);
    order.to_montgomery_into(s, sum);
    order.divide(s, k, Timing::Constant);
    // Public: this is the signature. If it is refused, its k is thrown away.
    valgrind::mark_public(signature);
    if !signature.is_in_range(domain) {
        return Err(SignatureFault::Range.into());
    }
    if curve.hardening().is_some() {
        let public = &mut Coordinates::computed(|out| mul_generator(curve, out, d))?;
        // Public: it is the public key.
        valgrind::mark_public(public);
        verify_digest_vartime(curve, public, None, digest, signature)
            .map_err(Error::of_own_signature)?;
    }
    Ok(())
}

/// [`sign_with_k`] into a blank signature, with the private key d. The caller wipes the stack.
#[inline(always)]
pub(in crate::scheme) fn sign_with_k_into(
    curve: &impl CurveRef,
    signature: &mut Signature,
    d: &Uint,
    digest: &[u8],
    k: &[u8],
) -> Result<()> {
    let scalar = &mut *Local::new(Uint::ZERO);
    if !read_residue(curve.domain(), scalar, k) {
        return Err(Error::InvalidSecretKey);
    }
    sign_scalar(curve, signature, d, digest, scalar)
}

/// Signs a digest with the caller's k, under no policy. Using one k twice, or a k that is at all
/// predictable, gives the private key away.
pub fn sign_with_k(key: &SecretKey<impl CurveRef>, digest: &[u8], k: &[u8]) -> Result<Signature> {
    let mut signature = Signature::blank(key.curve().domain());
    scrubbed(|| sign_with_k_into(key.curve(), &mut signature, &key.scalar, digest, k))?;
    Ok(signature)
}
