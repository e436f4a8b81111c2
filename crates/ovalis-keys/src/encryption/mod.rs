//! Encrypting and decrypting with a key of any algorithm.

mod detect;
mod dialect_file;
mod scheme;

use ovalis::ecies::Iv;
use ovalis::front::{self, hpke_suite};
use ovalis::{DecryptionFault, DecryptionKey, EncryptionKey, OsRng, Policy};

pub use self::detect::Detected;
pub use self::scheme::Scheme;
use crate::error::refusal;
use crate::{
    Algorithm, Buffer, Error, Key, Operation, PrivateKey, PrivateMaterial, PublicKey,
    PublicMaterial, Result, armor, limits,
};

/// What both sides must agree on beside the scheme. One that the scheme has no use for is an error.
pub type Inputs<'a> = front::Inputs<'a, Key>;

/// The library refuses a missing IV too, but this error lets an interface name its option.
fn check_has_iv(scheme: &Scheme, inputs: &Inputs) -> Result<()> {
    match scheme {
        Scheme::Ecies(dialect) if dialect.iv == Iv::Given && inputs.iv.is_empty() => {
            Err(Error::NeedsIv("this scheme".into()))
        }
        _ => Ok(()),
    }
}

fn needs_rsa(algorithm: Algorithm) -> Error {
    Error::Unsuitable(format!("this scheme does not work with a key for {algorithm}"))
}

/// Tries the untouched message, and then the bytes that it holds if it is text.
fn or_unarmored<T>(message: &[u8], attempt: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
    attempt(message).or_else(|fault| attempt(&armor::remove(message).ok_or(fault)?))
}

impl PublicKey {
    /// Encrypts up to [`limits::PLAINTEXT`] bytes, with the operating system's randomness.
    pub fn encrypt(
        &self,
        scheme: &Scheme,
        plaintext: &[u8],
        inputs: &Inputs,
        policy: Policy,
    ) -> Result<Vec<u8>> {
        check_has_iv(scheme, inputs)?;
        if plaintext.len() > limits::PLAINTEXT {
            return Err(Error::TooLarge(limits::PLAINTEXT));
        }
        self.restrictions.check(Operation::Encrypt, scheme.method())?;
        let algorithm = self.algorithm();
        Ok(match (scheme, &self.material) {
            (Scheme::Ecies(dialect), _) => {
                let ecies = inputs.ecies(dialect)?.with_policy(policy);
                ecies.encrypt(self.for_encryption(Operation::Encrypt)?, plaintext)?
            }
            (&Scheme::Hpke(suite), _) => {
                let hpke = inputs.hpke(suite.unwrap_or(hpke_suite(algorithm.strength())))?;
                let sender = inputs.sender.cloned().map(Key::into_private).transpose()?;
                let sender = sender.as_ref().map(|key| key.for_decryption(Operation::Derive));
                let key = self.for_encryption(Operation::Encrypt)?;
                hpke.encrypt(key, sender.transpose()?, inputs.label, plaintext)?
            }
            (&Scheme::Oaep { hash, mask_hash }, PublicMaterial::Rsa(key)) => {
                let oaep = inputs.oaep(hash, mask_hash)?;
                if let Some(capacity) = oaep.capacity(key).filter(|&len| len < plaintext.len()) {
                    return Err(Error::Unsuitable(format!(
                        "the plaintext has {} bytes, and OAEP with {hash} on {algorithm} takes {capacity}",
                        plaintext.len()
                    )));
                }
                key.encrypt(oaep, plaintext, &mut OsRng, policy)?.to_vec()
            }
            (Scheme::Nopad, PublicMaterial::Rsa(key)) => {
                inputs.check_is_empty().and(policy.check_rsa(key.bits()))?;
                key.raw(plaintext)?.to_vec()
            }
            _ => return Err(needs_rsa(algorithm)),
        })
    }

    fn for_encryption(&self, operation: Operation) -> Result<&dyn EncryptionKey> {
        with_key!(self: PublicMaterial, |key| key.for_encryption(operation))
            .map_err(|error| refusal(error, self.algorithm()))
    }
}

impl PrivateKey {
    /// Decrypts a message given as bytes or as text, under any policy. Nothing is released unless
    /// the tag is right.
    pub fn decrypt(&self, scheme: &Scheme, message: &[u8], inputs: &Inputs) -> Result<Buffer> {
        or_unarmored(message, |bytes| self.decrypt_bytes(scheme, bytes, inputs))
    }

    fn decrypt_bytes(&self, scheme: &Scheme, message: &[u8], inputs: &Inputs) -> Result<Buffer> {
        check_has_iv(scheme, inputs)?;
        self.restrictions.check(Operation::Decrypt, scheme.method())?;
        let algorithm = self.algorithm();
        Ok(match (scheme, &self.material) {
            (Scheme::Ecies(dialect), _) => {
                inputs.ecies(dialect)?.decrypt(self.for_decryption(Operation::Decrypt)?, message)?
            }
            (&Scheme::Hpke(suite), _) => {
                let hpke = inputs.hpke(suite.unwrap_or(hpke_suite(algorithm.strength())))?;
                let sender = inputs.sender.map(Key::public_key).transpose()?;
                let sender = sender.as_ref().map(|key| key.for_encryption(Operation::DeriveAsPeer));
                let key = self.for_decryption(Operation::Decrypt)?;
                hpke.decrypt(key, sender.transpose()?, inputs.label, message)?
            }
            (&Scheme::Oaep { hash, mask_hash }, PrivateMaterial::Rsa(key)) => {
                let oaep = inputs.oaep(hash, mask_hash)?;
                if message.len() != key.public_key().block_len() {
                    return Err(ovalis::Error::from(DecryptionFault::Length).into());
                }
                key.decrypt(oaep, message, &mut OsRng)?.to_vec().into()
            }
            (Scheme::Nopad, PrivateMaterial::Rsa(key)) => {
                inputs.check_is_empty()?;
                key.clone().with_policy(Policy::Legacy).raw(message, &mut OsRng)?.to_vec().into()
            }
            _ => return Err(needs_rsa(algorithm)),
        })
    }

    fn for_decryption(&self, operation: Operation) -> Result<&dyn DecryptionKey> {
        with_key!(self: PrivateMaterial, |key| key.for_decryption(operation))
            .map_err(|error| refusal(error, self.algorithm()))
    }
}
