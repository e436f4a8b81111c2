//! Signing.

use core::hint::black_box;

use super::nonce::Candidates;
use super::{Nonce, Signature, is_cut, without_padding};
use crate::arch::{Local, scrubbed, valgrind};
use crate::curve::{Coordinates, Domain, Order, mul_generator};
use crate::int::{MAX_BYTES, Timing, Uint};
use crate::scheme::residue::{read_leftmost_bits, read_residue};
use crate::scheme::secret_key::MAX_CANDIDATES;
use crate::{
    CurveRef, Error, Hardening, Hash, Policy, Result, SecretBytes, SecretKey, SignatureFault,
};

impl<C: CurveRef> SecretKey<C> {
    /// Signs with the given hash function and kind of nonce.
    pub fn sign_with(&self, hash: Hash, message: &[u8], nonce: Nonce) -> Result<Signature> {
        self.sign_prehashed(hash, &hash.digest(message), nonce)
    }

    /// Signs a digest that `hash` made. It may be padded with zeros on the left, as cards want it.
    pub fn sign_prehashed(&self, hash: Hash, digest: &[u8], nonce: Nonce) -> Result<Signature> {
        let digest = checked_digest(self.curve().domain(), self.policy(), hash, digest)?;
        scrubbed(|| {
            let mut signature = Signature::blank(self.curve().domain());
            sign_into(self.curve(), &mut signature, &self.scalar, hash, digest, &nonce)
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
    mut d: &Uint,
    hash: Hash,
    mut digest: &[u8],
    nonce: &Nonce,
) -> Result<()> {
    let domain = curve.domain();
    // The hardened setting goes round a second time, and must then draw the nonce that it used. A fault
    // in a deterministic nonce leaves a signature valid, but beside the right one it gives the key away.
    let mut used: Option<Local<Uint>> = None;
    'derivation: loop {
        let mut secret = SecretBytes::<MAX_BYTES>::zeroed(domain.scalar_bytes());
        d.write_be_bytes(&mut secret.0);
        let z = digest_residue(domain, digest);
        let candidates = &mut Candidates::new(domain, hash, &secret, &z, nonce);
        for k in (0..MAX_CANDIDATES).filter_map(|_| candidates.draw()) {
            match &used {
                // Public: it shows only how many candidates were refused.
                Some(used) if k.equals(used).declassify() => return Ok(()),
                Some(_) => {}
                None => match sign_scalar(curve, signature, d, digest, &k) {
                    // r or s is zero.
                    Err(Error::InvalidSignature(SignatureFault::Range)) => {}
                    Ok(()) if curve.hardening().is_some_and(Hardening::repeats) => {
                        used = Some(Local::new(*k));
                        // The compiler must not keep the first round's copies of these.
                        (d, digest) = black_box((d, digest));
                        continue 'derivation;
                    }
                    outcome => return outcome,
                },
            }
        }
        return Err(if used.is_some() { Error::Fault } else { Error::Randomness });
    }
}

#[inline(always)]
pub(super) fn digest_residue(domain: &Domain, digest: &[u8]) -> Uint {
    // Cut to the order's length, the digest is below 2n.
    let mut z = Uint::ZERO;
    read_leftmost_bits(domain, &mut z, digest);
    domain.order().reduce_once(&mut z);
    z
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
    if let Some(hardened) = curve.countermeasures() {
        hardened.ecdsa([r, s], &|| digest_residue(domain, black_box(digest)), d, k)?;
    } else {
        {
            let point = &mut *Local::new(Coordinates::BLANK);
            mul_generator(curve, point, k)?;
            domain.write_x_modulo_order(r, point);
        }
        respond(curve, s, [r, d, k], digest)?;
    }
    // Public: this is the signature. If it is refused, its k is thrown away.
    valgrind::mark_public(signature);
    signature.is_in_range(domain).then_some(()).ok_or(SignatureFault::Range.into())
}

/// s = (z + rd) / k.
#[inline(always)]
fn respond(
    curve: &impl CurveRef,
    s: &mut Uint,
    [r, d, k]: [&Uint; 3],
    digest: &[u8],
) -> Result<()> {
    let (domain, order) = (curve.domain(), curve.domain().order());
    let [sum, z_part, product] = &mut *Local::new(const { [Uint::ZERO; 3] });
    if curve.order_coprocessor().is_some() {
        let order = Order::of(curve);
        *product = order.mul(r, d)?;
        *sum = order.add(&digest_residue(domain, digest), product);
        return order.div(sum, k).map(|quotient| *s = quotient);
    }
    // z need not be reduced, since it is a second factor.
    read_leftmost_bits(domain, sum, digest);
    order.mul_montgomery_into(z_part, &Uint::ONE, sum);
    order.mul_montgomery_into(product, r, d);
    order.add_into(sum, z_part, product);
    order.to_montgomery_into(s, sum);
    order.divide(s, k, Timing::Constant);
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
