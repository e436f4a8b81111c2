//! ECDSA, with the hash function, the nonce and the encoding that the options ask for.

use rand_core::TryCryptoRng;

use super::{Error, KeyRef, Message, Method, Operation, Result};
use super::{SignatureFormat, Signing, Verified, Verifying};
use crate::ecdsa::{MAX_SIGNATURE_BYTES, Nonce, Signature};
use crate::{Bytes, CurveRef, Hash, Policy, PublicKey, SecretKey, SignatureFault};

/// The nonce that the options ask for. Returning it from a function would cost firmware a copy.
macro_rules! nonce {
    ($options:ident, $rng:ident) => {
        if $options.deterministic { Nonce::deterministic() } else { Nonce::hedged_with($rng)? }
    };
}

#[inline(always)]
pub fn sign<C: CurveRef, R: TryCryptoRng + ?Sized>(
    key: &KeyRef<SecretKey<C>>,
    message: Message,
    options: &Signing,
    rng: &mut R,
) -> Result<Bytes<MAX_SIGNATURE_BYTES>> {
    let (curve, domain) = (key.material.curve(), key.material.curve().domain());
    let (key, hash) = allowed_to_sign(key, message, options)?;
    // Signing checks the policy too, but only after a long message has been read.
    if let Message::Pieces(_) = message {
        key.policy().check_curve(domain).and(key.policy().check_hash(hash))?;
    }
    let storage = &mut [0; _];
    let digest = message.digest(hash, domain.scalar_bytes(), storage)?;
    let nonce = nonce!(options, rng);
    // The signature is used where it lies, as a move would cost firmware code and stack.
    let mut signed = key.sign_prehashed(hash, digest, nonce);
    let signature = signed.as_mut().map_err(|error| *error)?;
    Ok(encode(curve, signature, options))
}

/// The bare key and the hash function, if the key's restrictions allow signing with that.
#[inline(always)]
pub fn allowed_to_sign<'a, C: CurveRef>(
    key: &KeyRef<'a, SecretKey<C>>,
    message: Message,
    options: &Signing,
) -> Result<(&'a SecretKey<C>, Hash)> {
    let default = || Hash::default_for(key.material.curve().domain());
    let hash = message.hash(options.hash, key.restrictions, default)?;
    Ok((key.allowed(Operation::Sign, Method::Ecdsa(hash))?, hash))
}

pub fn nonce<R: TryCryptoRng + ?Sized>(options: &Signing, rng: &mut R) -> crate::Result<Nonce> {
    Ok(nonce!(options, rng))
}

#[inline(always)]
pub fn encode(
    curve: &impl CurveRef,
    signature: &mut Signature,
    options: &Signing,
) -> Bytes<MAX_SIGNATURE_BYTES> {
    if options.low_s {
        signature.lower_s(curve.domain());
    }
    options.format.write(signature)
}

/// Tries each reading of the signature in each format. Bytes that fit both are tried as both.
#[inline(always)]
pub fn verify<'s, C: CurveRef>(
    key: &KeyRef<PublicKey<C>>,
    message: Message,
    readings: impl Iterator<Item = &'s [u8]>,
    options: &Verifying,
) -> Result<Verified> {
    let (domain, storage) = (key.material.curve().domain(), &mut [0; _]);
    let (hash, digest) = if let Message::UnknownDigest(digest) = message {
        key.allowed(Operation::Verify, Method::Other)?;
        (None, digest)
    } else {
        let hash = message.hash(options.hash, key.restrictions, || Hash::default_for(domain))?;
        key.allowed(Operation::Verify, Method::Ecdsa(hash))?;
        (Some(hash), message.digest(hash, domain.scalar_bytes(), storage)?)
    };

    let mut fault = SignatureFault::Encoding;
    for bytes in readings {
        for &format in options.formats.unwrap_or(&[SignatureFormat::DER, SignatureFormat::RAW]) {
            let verdict = match &format.read(domain, bytes) {
                Ok(signature) if options.low_s && signature.lower_twin(domain).is_some() => {
                    Err(SignatureFault::Range.into())
                }
                Ok(signature) => match key.prepared {
                    None => key.material.verify_prehashed(digest, signature),
                    Some(prepared) => prepared.verify(digest, signature),
                },
                Err(error) => Err(*error),
            };
            match verdict {
                Ok(()) if hash.is_none() && options.policy != Policy::Legacy => {
                    return Err(Error::LegacySignature(crate::Error::LegacyHash));
                }
                Ok(()) => return Ok(Verified::ecdsa(hash, format)),
                Err(crate::Error::InvalidSignature(SignatureFault::Encoding)) => {}
                Err(crate::Error::InvalidSignature(other)) => fault = other,
                Err(failure) => return Err(failure.into()),
            }
        }
    }
    Err(Error::Library(fault.into()))
}
