//! RSA signatures. The padding and the salt's length may be detected, but never the hash function.

use ovalis::rsa::{Padding, PublicKey, SecretKey};
use ovalis::{Hash, OsRng, Policy, SignatureFault};

use super::{Message, RsaPadding, SignatureFormat, Signing, Verified, Verifying, of_length};
use crate::{Error, Method, Operation, Restrictions, Result};

/// The padding that the caller or else the key asks for, if either does. `salt_length` stands in
/// where neither gives one.
fn asked_for(
    options: &Verifying,
    bound: &Restrictions,
    hash: Hash,
    salt_length: usize,
) -> Option<Padding> {
    let pss = |mask_hash, otherwise| {
        Some(Padding::Pss {
            hash,
            mask_hash,
            salt_length: options.salt_length.unwrap_or(otherwise),
        })
    };
    let is_pss = options.padding == Some(RsaPadding::Pss) || options.salt_length.is_some();
    match (options.padding, bound.method()) {
        (Some(RsaPadding::Pkcs1), _) => Some(Padding::pkcs1(hash)),
        (_, Some(Method::Pss(Some(own)))) => pss(own.mask_hash, own.salt_length.into()),
        (_, Some(Method::Pkcs1(_))) if !is_pss => Some(Padding::pkcs1(hash)),
        (_, Some(Method::Pss(None))) => pss(hash, salt_length),
        _ => pss(hash, salt_length).filter(|_| is_pss),
    }
}

pub fn sign(
    key: &SecretKey,
    bound: &Restrictions,
    message: Message,
    options: &Signing,
) -> Result<Vec<u8>> {
    let public = key.public_key();
    let hash = message.hash(options.hash, bound, public.default_hash())?;
    let room = (public.bits() - 1).div_ceil(8).saturating_sub(hash.output_len() + 2);
    let salt_length = if options.deterministic { 0 } else { hash.output_len().min(room) };
    let padding = asked_for(&options.shared(), bound, hash, salt_length)
        .unwrap_or(Padding::pss_with_salt_length(hash, salt_length));
    if options.deterministic && matches!(padding, Padding::Pss { salt_length: 1.., .. }) {
        return Err(Error::Unsuitable("a salt is not deterministic".into()));
    }
    // Before a long message is read.
    bound.check(Operation::Sign, padding.into())?;
    key.policy().check_rsa(public.bits())?;
    key.policy().check_hash(hash)?;
    // Only the key can have asked for SHA-1 in MGF1, as OpenSSL's do. Collisions do no harm there.
    let key = match padding {
        Padding::Pss { mask_hash, .. } if mask_hash.is_legacy() => {
            &key.clone().with_policy(Policy::Legacy)
        }
        _ => key,
    };
    Ok(key.sign_prehashed(padding, &message.digest(hash, 0)?, &mut OsRng)?.to_vec())
}

pub fn verify(
    key: &PublicKey,
    bound: &Restrictions,
    message: Message,
    signature: &[u8],
    options: &Verifying,
) -> Result<Verified> {
    let hash = message.hash(options.hash, bound, key.default_hash())?;
    let wanted = asked_for(options, bound, hash, hash.output_len());
    bound.check(Operation::Verify, wanted.unwrap_or(Padding::pss(hash)).into())?;
    let mask_hash =
        if let Some(Padding::Pss { mask_hash, .. }) = wanted { mask_hash } else { hash };

    let (digest, signature) = (message.digest(hash, 0)?, of_length(signature, key.block_len())?);
    let found = key.verify_prehashed_in_any_padding(hash, mask_hash, &digest, &signature)?;
    let is_wanted = match (wanted, found) {
        (Some(Padding::Pss { .. }), Padding::Pss { .. }) if options.salt_length.is_none() => true,
        _ => wanted.is_none_or(|wanted| wanted == found),
    };
    if !is_wanted || bound.check(Operation::Verify, found.into()).is_err() {
        return Err(ovalis::Error::from(SignatureFault::Mismatch).into());
    }
    Ok(Verified { hash: Some(hash), format: SignatureFormat::Raw, padding: Some(found) })
}
