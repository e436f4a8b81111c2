//! ECDSA in either encoding.

use ovalis::ecdsa::{Nonce, Signature};
use ovalis::{Curve, Hash, SecretKey};

use super::{Message, SignatureFormat, Signing, Verified, Verifying};
use crate::{Result, armor};

pub fn sign(key: &SecretKey, message: Message, options: &Signing) -> Result<Vec<u8>> {
    let curve = key.curve();
    let hash = options.hash.unwrap_or(message.hash_or(Hash::default_for(curve)));
    // Before a long message is read.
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
    check: impl Fn(&[u8], &Signature) -> ovalis::Result<()>,
    message: Message,
    signature: &[u8],
    options: &Verifying,
) -> Result<Verified> {
    let hash = options.hash.unwrap_or(message.hash_or(Hash::default_for(curve)));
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
    Ok(Verified { hash: Some(hash), format: format.ok_or(fault)?, padding: None })
}
