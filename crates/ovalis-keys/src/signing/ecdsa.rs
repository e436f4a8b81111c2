//! ECDSA in either encoding.

use ovalis::ecdsa::{Nonce, Signature};
use ovalis::{Curve, Hash, SecretKey};

use super::{Message, SignatureAlgorithm, SignatureFormat, Signing, Verified, Verifying};
use crate::{Method, Operation, Restrictions, Result, armor};

/// Fails if the curve has a scheme of its own, and neither the caller nor the key asks for ECDSA.
fn check_is_meant(
    curve: &Curve,
    named: Option<SignatureAlgorithm>,
    bound: &Restrictions,
) -> Result<()> {
    match (named, bound.method()) {
        (Some(SignatureAlgorithm::Ecdsa), _) | (_, Some(Method::Ecdsa(_))) => Ok(()),
        _ => Ok(ovalis::ecdsa::check_is_default(curve)?),
    }
}

pub fn sign(
    key: &SecretKey,
    bound: &Restrictions,
    message: Message,
    options: &Signing,
) -> Result<Vec<u8>> {
    let curve = key.curve();
    let hash = message.hash(options.hash, bound, Hash::default_for(curve))?;
    // Before a long message is read.
    bound.check(Operation::Sign, Method::Ecdsa(hash))?;
    check_is_meant(curve, options.algorithm, bound)?;
    key.policy().check_curve(curve)?;
    key.policy().check_hash(hash)?;

    let digest = message.digest(hash, curve.scalar_bytes())?;
    let nonce = if options.deterministic { Nonce::deterministic() } else { Nonce::hedged()? };
    let signature = key.sign_prehashed(hash, &digest, nonce)?;
    let signature = if options.low_s { signature.with_low_s(curve) } else { signature };
    Ok(match options.format {
        SignatureFormat::Der => signature.to_der().to_vec(),
        SignatureFormat::Raw => signature.to_raw().to_vec(),
    })
}

/// Tries the untouched bytes as DER and as raw, and then the same with their armour off.
pub fn verify(
    curve: &Curve,
    bound: &Restrictions,
    check: impl Fn(&[u8], &Signature) -> ovalis::Result<()>,
    message: Message,
    signature: &[u8],
    options: &Verifying,
) -> Result<Verified> {
    let hash = message.hash(options.hash, bound, Hash::default_for(curve))?;
    bound.check(Operation::Verify, Method::Ecdsa(hash))?;
    let digest = message.digest(hash, curve.scalar_bytes())?;
    let check = |signature: Signature| {
        if options.low_s && !signature.has_low_s(curve) {
            return Err(ovalis::SignatureFault::Range.into());
        }
        check(&digest, &signature)
    };
    let mut fault = ovalis::SignatureFault::Encoding.into();
    let mut attempt = |bytes: &[u8]| {
        [SignatureFormat::Der, SignatureFormat::Raw].into_iter().find(|format| {
            let reading = match format {
                SignatureFormat::Der => Signature::from_der(curve, bytes),
                SignatureFormat::Raw => Signature::from_raw(curve, bytes),
            };
            match reading.and_then(check) {
                Ok(()) => return true,
                Err(ovalis::Error::InvalidSignature(ovalis::SignatureFault::Encoding)) => {}
                Err(other) => fault = other,
            }
            false
        })
    };
    let format = attempt(signature).or_else(|| attempt(&armor::remove(signature)?));
    if format.is_none() {
        // It may be a sound signature of the curve's own scheme.
        check_is_meant(curve, options.algorithm, bound)?;
    }
    Ok(Verified { hash: Some(hash), format: format.ok_or(fault)?, padding: None })
}
