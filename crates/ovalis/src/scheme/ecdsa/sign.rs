//! Signing.

use zeroize::Zeroizing;

use super::nonce::Candidates;
use super::verify::verify_digest_vartime;
use super::{Nonce, Signature, is_cut, read_digest, without_padding};
use crate::arch::{scrubbed, valgrind};
use crate::curve::{Coordinates, mul_generator};
use crate::int::{Timing, Uint, words_for};
use crate::scheme::secret_key::{MAX_CANDIDATES, read_residue};
use crate::{CurveRef, Error, Hash, Result, SecretKey, SignatureFault};

impl<C: CurveRef> SecretKey<C> {
    /// Signs with the given hash function and kind of nonce.
    pub fn sign_with(&self, hash: Hash, message: &[u8], nonce: Nonce) -> Result<Signature> {
        self.sign_prehashed(hash, &hash.digest(message), nonce)
    }

    /// Signs a digest that `hash` made. It may be padded with zeros on the left, as cards want it.
    pub fn sign_prehashed(&self, hash: Hash, digest: &[u8], nonce: Nonce) -> Result<Signature> {
        let domain = self.curve().domain();
        self.policy().check_curve(domain)?;
        self.policy().check_hash(hash)?;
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

        scrubbed(|| {
            let (domain, mut z) = (self.curve().domain(), Uint::ZERO);
            read_digest(domain, &mut z, digest);
            let mut candidates = Candidates::new(domain, hash, &self.to_bytes(), &z, &nonce);
            let mut signature = Signature::blank(domain);
            for k in (0..MAX_CANDIDATES).filter_map(|_| candidates.draw()) {
                if self.sign_scalar(&mut signature, digest, &k)? {
                    return Ok(signature);
                }
            }
            Err(Error::Randomness)
        })
    }

    /// r = x(kG) and s = (z + rd) / k modulo n. Returns false if either is zero.
    fn sign_scalar(&self, signature: &mut Signature, digest: &[u8], k: &Uint) -> Result<bool> {
        let (domain, Signature { r, s, .. }) = (self.curve().domain(), &mut *signature);
        let order = domain.order();
        {
            let point = &mut { Coordinates::BLANK };
            mul_generator(self.curve(), point, k)?;
            *r = point.x;
        }
        // Without a cofactor, x is below 2n.
        match domain.has_cofactor() {
            true => *r = order.reduce(r.low_words(words_for(domain.field_bits()))),
            false => order.reduce_once(r),
        }
        let mut product = Zeroizing::new(Uint::ZERO);
        let mut z = Uint::ZERO;
        read_digest(domain, &mut z, digest);
        order.to_montgomery_into(s, r);
        order.mul_montgomery_into(&mut product, s, &self.scalar);
        order.add_into(s, &z, &product);
        order.divide(s, k, Timing::Constant);
        // Public: this is the signature. If it is refused, its k is thrown away.
        valgrind::mark_public(signature);
        if !signature.is_in_range(domain) {
            return Ok(false);
        }
        if self.curve().hardening().is_some() {
            verify_digest_vartime(&self.public_key()?, None, digest, signature)
                .map_err(Error::of_own_signature)?;
        }
        Ok(true)
    }
}

/// Signs a digest with the caller's k, under no policy. Using one k twice, or a k that is at all
/// predictable, gives the private key away.
pub fn sign_with_k(key: &SecretKey<impl CurveRef>, digest: &[u8], k: &[u8]) -> Result<Signature> {
    let domain = key.curve().domain();
    let mut scalar = Zeroizing::new(Uint::ZERO);
    if !read_residue(domain, &mut scalar, k) {
        return Err(Error::InvalidSecretKey);
    }
    let mut signature = Signature::blank(domain);
    match scrubbed(|| key.sign_scalar(&mut signature, digest, &scalar))? {
        true => Ok(signature),
        false => Err(SignatureFault::Range.into()),
    }
}
