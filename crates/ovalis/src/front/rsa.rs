//! RSA keys, and the choice of a signature's padding. In verifying, the padding and the salt's
//! length may be detected, but never the hash function.

use rand_core::TryCryptoRng;

use super::{Error, KeyRef, Message, Method, Operation, PublicKind, Restrictions, Result};
use super::{RsaPadding, SecretKind, SignatureFormat, Signing, Verified, Verifying};
use crate::rsa::{Block, Padding, PublicKey, SecretKey};
use crate::scheme::random::Source;
use crate::{Hash, SignatureFault};

/// The padding that the caller or else the key asks for, if either does. `usual_salt` is the
/// length of the salt where neither gives one.
#[inline(always)]
fn asked_for(
    options: &Verifying,
    restrictions: &Restrictions,
    hash: Hash,
    usual_salt: usize,
) -> Result<Option<Padding>> {
    options.refuse_ec_options()?;
    options.refuse_eddsa_options()?;
    let pss = |mask_hash, salt_length| {
        let salt_length = options.salt_length.unwrap_or(salt_length);
        Some(Padding::Pss { hash, mask_hash, salt_length })
    };
    let is_pss = options.padding == Some(RsaPadding::Pss) || options.salt_length.is_some();
    Ok(match (options.padding, restrictions.method) {
        (Some(RsaPadding::Pkcs1), _) if is_pss => {
            return Err(crate::Error::InvalidParameter("PKCS #1 v1.5 has no salt").into());
        }
        (Some(RsaPadding::Pkcs1), _) => Some(Padding::pkcs1(hash)),
        (_, Some(Method::Pss(Some(own)))) => pss(own.mask_hash, own.salt_length.into()),
        (_, Some(Method::Pkcs1(_))) if !is_pss => Some(Padding::pkcs1(hash)),
        (_, Some(Method::Pss(None))) => pss(hash, usual_salt),
        _ => pss(hash, usual_salt).filter(|_| is_pss),
    })
}

impl SecretKind for SecretKey {
    type Signature = Block;

    fn signature_len(key: &Self, _: SignatureFormat) -> Result<usize> {
        Ok(key.public_key().block_len())
    }

    #[inline(always)]
    fn sign<R: TryCryptoRng + ?Sized>(
        key: &KeyRef<Self>,
        message: Message,
        options: &Signing,
        rng: &mut R,
    ) -> Result<Block> {
        let public = key.material.public_key();
        let hash = message.hash(options.hash, key.restrictions, || public.default_hash())?;
        let room = (public.bits() - 1).div_ceil(8).saturating_sub(hash.output_len() + 2);
        let usual_salt = if options.deterministic { 0 } else { hash.output_len().min(room) };
        let padding = asked_for(&options.shared(), key.restrictions, hash, usual_salt)?
            .unwrap_or(Padding::pss_with_salt_length(hash, usual_salt));
        if options.deterministic && matches!(padding, Padding::Pss { salt_length: 1.., .. }) {
            return Err(crate::Error::InvalidParameter("a salt is not deterministic").into());
        }
        let key = key.allowed(Operation::Sign, padding.into())?;
        key.policy().check_rsa(public.bits()).and(key.policy().check_hash(hash))?;

        // The policy is not applied to the function in MGF1. Only the key's own file can have asked
        // for SHA-1 there, as OpenSSL's do, and collisions do no harm in a mask.
        let storage = &mut [0; _];
        let digest = message.digest(hash, 0, storage)?;
        Ok(key.sign_digest(padding, digest, &mut Source(rng))?)
    }
}

impl PublicKind for PublicKey {
    #[inline(always)]
    fn verify<'s>(
        key: &KeyRef<Self>,
        message: Message,
        mut readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Result<Verified> {
        // The padding names the hash function, so that is always inferred from the digest's length.
        let message = if let Message::UnknownDigest(digest) = message {
            Message::Digest(digest)
        } else {
            message
        };
        let hash = message.hash(options.hash, key.restrictions, || key.material.default_hash())?;
        let wanted = asked_for(options, key.restrictions, hash, hash.output_len())?;
        let public = key.allowed(Operation::Verify, wanted.unwrap_or(Padding::pss(hash)).into())?;
        let mask_hash =
            if let Some(Padding::Pss { mask_hash, .. }) = wanted { mask_hash } else { hash };

        let storage = &mut [0; _];
        let digest = message.digest(hash, 0, storage)?;
        let signature = readings.find(|bytes| bytes.len() == public.block_len());
        let signature = signature.ok_or(Error::Library(SignatureFault::Encoding.into()))?;
        let found = public.verify_prehashed_in_any_padding(hash, mask_hash, digest, signature)?;
        let is_wanted = match (wanted, found) {
            (Some(Padding::Pss { .. }), Padding::Pss { .. }) if options.salt_length.is_none() => {
                true
            }
            _ => wanted.is_none_or(|wanted| wanted == found),
        };
        if !is_wanted || key.allowed(Operation::Verify, found.into()).is_err() {
            return Err(Error::Library(SignatureFault::Mismatch.into()));
        }
        Verified::rsa(found).under(options.policy, options.policy.check_rsa(public.bits()))
    }
}
