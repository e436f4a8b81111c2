//! Signing and verifying with a key of any algorithm.

mod digest;
mod ecdsa;
mod eddsa;
mod message;
mod options;
mod prepared;
mod rsa;

use std::borrow::Cow;

use ovalis::ecdsa::Signature;
use ovalis::{Policy, SignatureFault};

pub use self::digest::Digest;
pub use self::message::Message;
pub use self::options::{
    RsaPadding, SignatureAlgorithm, SignatureFormat, Signing, Verified, Verifying,
};
pub use self::prepared::PreparedKey;
use crate::{
    Algorithm, Error, PrivateKey, PrivateMaterial, PublicKey, PublicMaterial, Result, armor,
};

impl PrivateKey {
    /// Signs under the key's policy and restrictions.
    pub fn sign(&self, message: Message, options: &Signing) -> Result<Vec<u8>> {
        let (shared, bound) = (options.shared(), &self.restrictions);
        shared.check(&self.algorithm())?;
        match &self.material {
            PrivateMaterial::Ec(key) => ecdsa::sign(key, bound, message, options),
            PrivateMaterial::EdDsa(key) => eddsa::sign(key, bound, message, &shared),
            PrivateMaterial::Xdh(_) => Err(cannot_sign(&self.algorithm())),
            PrivateMaterial::Rsa(key) => rsa::sign(key, bound, message, options),
        }
    }
}

impl PublicKey {
    /// Checks a signature in DER or raw form, as bytes or as text, under the key's restrictions. One
    /// that matches but is too weak for the policy gives [`Error::LegacySignature`].
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        let (algorithm, bound) = (self.algorithm(), &self.restrictions);
        options.check(&algorithm)?;
        let verified = match &self.material {
            PublicMaterial::Ec(key) => {
                let check =
                    |digest: &[u8], signature: &Signature| key.verify_prehashed(digest, signature);
                ecdsa::verify(key.curve(), bound, check, message, signature, options)
            }
            PublicMaterial::EdDsa(key) => eddsa::verify(key, bound, message, signature, options),
            PublicMaterial::Xdh(_) => Err(cannot_sign(&algorithm)),
            PublicMaterial::Rsa(key) => rsa::verify(key, bound, message, signature, options),
        };
        verified?.under(options.policy, &algorithm)
    }
}

impl Verified {
    /// Itself, unless the key or the hash function is too weak for a match to mean anything.
    pub(crate) fn under(self, policy: Policy, algorithm: &Algorithm) -> Result<Self> {
        let of_hash = self.hash.map_or(Ok(()), |hash| policy.check_hash(hash));
        algorithm.check_policy(policy).and(of_hash).map(|()| self).map_err(Error::LegacySignature)
    }
}

/// A signature of a fixed length. Text armour makes it longer, so that tells whether it has any.
fn of_length(signature: &[u8], len: usize) -> Result<Cow<'_, [u8]>> {
    if signature.len() == len {
        return Ok(signature.into());
    }
    let bytes = armor::remove(signature).filter(|bytes| bytes.len() == len);
    Ok(bytes.ok_or(ovalis::Error::from(SignatureFault::Encoding))?.to_vec().into())
}

fn cannot_sign(algorithm: &Algorithm) -> Error {
    Error::Unsuitable(format!(
        "a key for {algorithm} only agrees on secrets, and has no signatures"
    ))
}
