//! Encrypting and decrypting with a key of any algorithm.

mod detect;
mod dialect_file;
mod scheme;

use ovalis::ecies::{Dialect, Ecies};
use ovalis::hpke::Hpke;
use ovalis::rsa::Oaep;
use ovalis::{Cipher, DecryptionFault, DecryptionKey, EncryptionKey, Hash, OsRng, Policy};

pub use self::detect::Detected;
pub use self::scheme::Scheme;
use crate::{
    Algorithm, Buffer, Error, Key, Method, Operation, PrivateKey, PrivateMaterial, PublicKey,
    PublicMaterial, Result, armor, limits,
};

/// What both sides must agree on beside the scheme. One that the scheme has no use for is an error.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Inputs<'a> {
    /// Extra input to the KDF of ECIES or HPKE.
    pub info: &'a [u8],
    /// Extra input to the tag: ECIES's or OAEP's label, or HPKE's associated data.
    pub label: &'a [u8],
    /// For an ECIES dialect whose KDF takes one.
    pub salt: &'a [u8],
    /// For an ECIES dialect whose IV is agreed beforehand, which cannot do without it.
    pub iv: &'a [u8],
    /// Tink's key id.
    pub key_id: Option<u32>,
    /// HPKE's pre-shared key, and its id.
    pub psk: Option<(&'a [u8], &'a [u8])>,
    /// The sender's key in HPKE's Auth modes. To encrypt, it must be private.
    pub sender: Option<&'a Key>,
}

impl<'a> Inputs<'a> {
    fn check(&self, scheme: &Scheme) -> Result<()> {
        let (is_ecies, is_hpke) =
            (matches!(scheme, Scheme::Ecies(_)), matches!(scheme, Scheme::Hpke(_)));
        let inputs = [
            ("info", !self.info.is_empty(), is_ecies || is_hpke),
            ("label", !self.label.is_empty(), *scheme != Scheme::Nopad),
            ("salt", !self.salt.is_empty(), is_ecies),
            ("IV", !self.iv.is_empty(), is_ecies),
            ("key id", self.key_id.is_some(), is_ecies),
            ("pre-shared key", self.psk.is_some(), is_hpke),
            ("sender's key", self.sender.is_some(), is_hpke),
        ];
        match inputs.into_iter().find(|&(_, is_given, is_taken)| is_given && !is_taken) {
            Some((name, ..)) => Err(Error::Unsuitable(format!("this scheme takes no {name}"))),
            None if scheme.takes_iv() && self.iv.is_empty() => {
                Err(Error::NeedsIv("this scheme".into()))
            }
            None => Ok(()),
        }
    }

    fn ecies(&self, dialect: &'a Dialect) -> Ecies<'a> {
        let ecies = Ecies::new(dialect)
            .with_info(self.info)
            .with_label(self.label)
            .with_salt(self.salt)
            .with_iv(self.iv);
        self.key_id.map_or(ecies, |id| ecies.with_key_id(id))
    }

    fn hpke(&self, suite: Option<(Hash, Cipher)>, algorithm: &Algorithm) -> Hpke<'a> {
        let (hash, cipher) = suite.unwrap_or(match algorithm.strength() {
            ..=128 => (Hash::SHA256, Cipher::AES_128_GCM),
            129..=192 => (Hash::SHA384, Cipher::AES_256_GCM),
            _ => (Hash::SHA512, Cipher::AES_256_GCM),
        });
        let hpke = Hpke::new(hash, cipher).with_info(self.info);
        self.psk.map_or(hpke, |(psk, id)| hpke.with_psk(psk, id))
    }

    fn oaep(&self, hash: Hash, mask_hash: Hash) -> Oaep<'a> {
        Oaep::new(hash).with_mask_hash(mask_hash).with_label(self.label)
    }
}

fn misfit(algorithm: Algorithm) -> Error {
    Error::Unsuitable(match algorithm {
        Algorithm::EdDsa(_) => {
            format!("a key for {algorithm} only signs; encrypt to X25519 or X448")
        }
        _ => format!("this scheme does not work with a key for {algorithm}"),
    })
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
        inputs.check(scheme)?;
        if plaintext.len() > limits::PLAINTEXT {
            return Err(Error::TooLarge(limits::PLAINTEXT));
        }
        self.restrictions.check(Operation::Encrypt, scheme.method())?;
        let algorithm = self.algorithm();
        Ok(match (scheme, &self.material) {
            (Scheme::Ecies(dialect), _) => {
                let ecies = inputs.ecies(dialect).with_policy(policy);
                ecies.encrypt(self.for_encryption()?, plaintext)?
            }
            (&Scheme::Hpke(suite), _) => {
                let sender = inputs.sender.cloned().map(Key::into_private).transpose()?;
                sender
                    .iter()
                    .try_for_each(|key| key.restrictions.check(Operation::Derive, Method::Ecdh))?;
                let sender = sender.as_ref().map(PrivateKey::for_decryption).transpose()?;
                let hpke = inputs.hpke(suite, &algorithm);
                hpke.encrypt(self.for_encryption()?, sender, inputs.label, plaintext)?
            }
            (&Scheme::Oaep { hash, mask_hash }, PublicMaterial::Rsa(key)) => {
                let oaep = inputs.oaep(hash, mask_hash);
                if let Some(capacity) = oaep.capacity(key).filter(|&len| len < plaintext.len()) {
                    return Err(Error::Unsuitable(format!(
                        "the plaintext has {} bytes, and OAEP with {hash} on {algorithm} takes {capacity}",
                        plaintext.len()
                    )));
                }
                key.encrypt(oaep, plaintext, &mut OsRng, policy)?.to_vec()
            }
            (Scheme::Nopad, PublicMaterial::Rsa(key)) => {
                policy.check_rsa(key.bits())?;
                key.raw(plaintext)?.to_vec()
            }
            _ => return Err(misfit(algorithm)),
        })
    }

    fn for_encryption(&self) -> Result<&dyn EncryptionKey> {
        match &self.material {
            PublicMaterial::Ec(key) => Ok(key),
            PublicMaterial::Xdh(key) => Ok(key),
            _ => Err(misfit(self.algorithm())),
        }
    }
}

impl PrivateKey {
    /// Decrypts a message given as bytes or as text, under any policy. Nothing is released unless
    /// the tag is right.
    pub fn decrypt(&self, scheme: &Scheme, message: &[u8], inputs: &Inputs) -> Result<Buffer> {
        or_unarmored(message, |bytes| self.decrypt_bytes(scheme, bytes, inputs))
    }

    fn decrypt_bytes(&self, scheme: &Scheme, message: &[u8], inputs: &Inputs) -> Result<Buffer> {
        inputs.check(scheme)?;
        self.restrictions.check(Operation::Decrypt, scheme.method())?;
        let algorithm = self.algorithm();
        Ok(match (scheme, &self.material) {
            (Scheme::Ecies(dialect), _) => {
                inputs.ecies(dialect).decrypt(self.for_decryption()?, message)?
            }
            (&Scheme::Hpke(suite), _) => {
                let sender = inputs.sender.map(Key::public_key).transpose()?;
                sender.iter().try_for_each(|key| {
                    key.restrictions.check(Operation::DeriveAsPeer, Method::Ecdh)
                })?;
                let sender = sender.as_ref().map(PublicKey::for_encryption).transpose()?;
                let hpke = inputs.hpke(suite, &algorithm);
                hpke.decrypt(self.for_decryption()?, sender, inputs.label, message)?
            }
            (&Scheme::Oaep { hash, mask_hash }, PrivateMaterial::Rsa(key)) => {
                if message.len() != key.public_key().block_len() {
                    return Err(ovalis::Error::from(DecryptionFault::Length).into());
                }
                key.decrypt(inputs.oaep(hash, mask_hash), message, &mut OsRng)?.to_vec().into()
            }
            (Scheme::Nopad, PrivateMaterial::Rsa(key)) => {
                key.clone().with_policy(Policy::Legacy).raw(message, &mut OsRng)?.to_vec().into()
            }
            _ => return Err(misfit(algorithm)),
        })
    }

    fn for_decryption(&self) -> Result<&dyn DecryptionKey> {
        match &self.material {
            PrivateMaterial::Ec(key) => Ok(key),
            PrivateMaterial::Xdh(key) => Ok(key),
            _ => Err(misfit(self.algorithm())),
        }
    }
}
