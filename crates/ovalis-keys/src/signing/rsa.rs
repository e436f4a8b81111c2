//! RSA signatures. The padding and the salt's length may be detected, but never the hash function.

use ovalis::rsa::{Padding, PublicKey, SecretKey};
use ovalis::{OsRng, SignatureFault};

use super::{Message, RsaPadding, SignatureFormat, Signing, Verified, Verifying};
use crate::{Error, Result, armor};

pub fn sign(key: &SecretKey, message: Message, options: &Signing) -> Result<Vec<u8>> {
    let public = key.public_key();
    let hash = options.hash.unwrap_or(message.hash_or(public.default_hash()));
    key.policy().check_rsa(public.bits())?;
    key.policy().check_hash(hash)?;

    let room = (public.bits() - 1).div_ceil(8).saturating_sub(hash.output_len() + 2);
    let salt_length = match (options.salt_length, options.deterministic) {
        (Some(1..), true) => return Err(Error::Unsuitable("a salt is not deterministic".into())),
        (Some(len), _) => len,
        (None, true) => 0,
        (None, false) => hash.output_len().min(room),
    };
    let padding = match options.padding {
        Some(RsaPadding::Pkcs1) => Padding::pkcs1(hash),
        Some(RsaPadding::Pss) | None => Padding::pss_with_salt_length(hash, salt_length),
    };
    Ok(key.sign_prehashed(padding, &message.digest(hash, 0)?, &mut OsRng)?.to_vec())
}

pub fn verify(
    key: &PublicKey,
    message: Message,
    signature: &[u8],
    options: &Verifying,
) -> Result<Verified> {
    let hash = options.hash.unwrap_or(message.hash_or(key.default_hash()));
    let digest = message.digest(hash, 0)?;

    let unarmored = armor::remove(signature);
    let mut readings = [signature].into_iter().chain(unarmored.as_deref().map(Vec::as_slice));
    let signature = readings.find(|bytes| bytes.len() == key.block_len());
    let signature = signature.ok_or(ovalis::Error::from(SignatureFault::Encoding))?;
    let padding = match (options.padding, options.salt_length) {
        (_, Some(len)) => Padding::pss_with_salt_length(hash, len),
        (Some(RsaPadding::Pkcs1), None) => Padding::pkcs1(hash),
        (wanted, None) => match key.guess_padding(hash, signature) {
            Padding::Pkcs1 { .. } if wanted.is_some() => Padding::pss(hash),
            guess => guess,
        },
    };
    key.verify_prehashed(padding, &digest, signature)?;
    Ok(Verified { hash: Some(hash), format: SignatureFormat::Raw, padding: Some(padding) })
}
