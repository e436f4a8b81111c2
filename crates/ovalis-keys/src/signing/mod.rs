//! Signing and verifying with a key of any algorithm.

mod ecdsa;
mod eddsa;
mod message;
mod options;
mod prepared;
mod rsa;

use ovalis::ecdsa::Signature;

pub use self::message::Message;
pub use self::options::{RsaPadding, SignatureFormat, Signing, Verified, Verifying};
pub use self::prepared::PreparedKey;
use crate::{Algorithm, Error, PrivateKey, PublicKey, Result};

impl PrivateKey {
    /// Signs under the key's policy.
    pub fn sign(&self, message: Message, options: &Signing) -> Result<Vec<u8>> {
        let shared = options.shared();
        shared.check(&self.algorithm())?;
        match self {
            Self::Ec(key) => ecdsa::sign(key, message, options),
            Self::EdDsa(key) => eddsa::sign(key, message, &shared),
            Self::Xdh(_) => Err(cannot_sign(&self.algorithm())),
            Self::Rsa(key) => rsa::sign(key, message, options),
        }
    }
}

impl PublicKey {
    /// Checks a signature in DER or raw form, as bytes or as text.
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        options.check(&self.algorithm())?;
        match self {
            Self::Ec(key) => {
                let check =
                    |digest: &[u8], signature: &Signature| key.verify_prehashed(digest, signature);
                ecdsa::verify(key.curve(), check, message, signature, options)
            }
            Self::EdDsa(key) => eddsa::verify(key, message, signature, options),
            Self::Xdh(_) => Err(cannot_sign(&self.algorithm())),
            Self::Rsa(key) => rsa::verify(key, message, signature, options),
        }
    }
}

fn cannot_sign(algorithm: &Algorithm) -> Error {
    Error::Unsuitable(format!(
        "a key for {algorithm} only agrees on secrets, and has no signatures"
    ))
}
