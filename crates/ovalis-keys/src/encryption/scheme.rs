//! The encryption schemes, and their names.

use ovalis::ecies::{Dialect, PRESETS};
use ovalis::hpke::Hpke;
use ovalis::{Cipher, Hash, Policy};

use super::dialect_file;
use crate::text::spelling;
use crate::{Algorithm, Error, Method, Restrictions, Result};

/// A way to encrypt, with everything but the caller's [`Inputs`](super::Inputs).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// ECIES.
    Ecies(Dialect),
    /// HPKE, as `enc || ciphertext`. With no KDF and AEAD named, they follow the key's strength.
    Hpke(Option<(Hash, Cipher)>),
    /// RSAES-OAEP.
    Oaep {
        /// Hashes the label.
        hash: Hash,
        /// The hash function in MGF1.
        mask_hash: Hash,
    },
    /// RSA's raw operation on one block. It is not safe encryption, and detects no change.
    Nopad,
}

const OAEP: Scheme = Scheme::Oaep { hash: Hash::SHA256, mask_hash: Hash::SHA256 };

impl Scheme {
    /// `oaep` for RSA, and otherwise `modern`.
    pub fn default_for(algorithm: &Algorithm) -> Self {
        if matches!(algorithm, Algorithm::Rsa(_)) { OAEP } else { Self::Ecies(Dialect::MODERN) }
    }

    /// The same, with the hash functions that a key for OAEP alone is restricted to.
    pub fn default_under(algorithm: &Algorithm, restrictions: Restrictions) -> Self {
        match restrictions.method {
            Some(Method::Oaep(Some([hash, mask_hash]))) => Self::Oaep { hash, mask_hash },
            _ => Self::default_for(algorithm),
        }
    }

    /// What it asks of a key.
    pub(super) fn method(&self) -> Method {
        match *self {
            Self::Ecies(_) | Self::Hpke(_) => Method::Ecdh,
            Self::Oaep { hash, mask_hash } => Method::Oaep(Some([hash, mask_hash])),
            Self::Nopad => Method::Other,
        }
    }

    /// Every scheme that has a name. A scheme may have two.
    pub fn all() -> Vec<(String, Self)> {
        let mut all: Vec<_> = PRESETS
            .iter()
            .map(|preset| (preset.name.into(), Self::Ecies(preset.dialect)))
            .collect();
        all.push(("hpke".into(), Self::Hpke(None)));
        for hash in Hpke::HASHES {
            let suite =
                |cipher| (format!("hpke-{hash}-{cipher}"), Self::Hpke(Some((hash, cipher))));
            all.extend(Hpke::CIPHERS.map(suite));
        }
        all.push(("oaep".into(), OAEP));
        for &hash in Hash::ALL {
            all.push((format!("oaep-{hash}"), Self::Oaep { hash, mask_hash: hash }));
            if hash != Hash::SHA1 {
                all.push((format!("oaep-{hash}-sha1"), Self::Oaep { hash, mask_hash: Hash::SHA1 }));
            }
        }
        all.push(("nopad".into(), Self::Nopad));
        all
    }

    /// The scheme with this name. Case and punctuation do not matter.
    pub fn named(name: &str) -> Result<Self> {
        let (wanted, all) = (spelling(name), Self::all());
        if let Some((_, scheme)) = all.iter().find(|(known, _)| spelling(known) == wanted) {
            return Ok(*scheme);
        }
        let distances = all
            .into_iter()
            .map(|(known, _)| (strsim::damerau_levenshtein(&spelling(&known), &wanted), known));
        let nearest = distances.min().filter(|&(distance, _)| distance <= 2);
        let suggestions = nearest.into_iter().map(|(_, name)| name).collect();
        Err(Error::UnknownScheme { name: name.into(), suggestions })
    }

    /// The ECIES dialect that a dialect file describes. `docs/ecies.md` has the format.
    pub fn from_dialect_file(content: &[u8]) -> Result<Self> {
        dialect_file::read(content).map(Self::Ecies)
    }

    /// The dialect file of an ECIES scheme, with every setting written out.
    pub fn to_dialect_file(&self) -> Result<String> {
        match self {
            Self::Ecies(dialect) => Ok(dialect_file::write(*dialect)),
            _ => Err(Error::Unsuitable("only an ECIES scheme has a dialect file".into())),
        }
    }

    /// Fails if the scheme is too weak for new messages.
    pub fn check_policy(&self, policy: Policy) -> Result<()> {
        Ok(match *self {
            Self::Ecies(dialect) => dialect.check_policy(policy),
            Self::Oaep { hash, mask_hash } => {
                policy.check_hash(hash).and(policy.check_hash(mask_hash))
            }
            Self::Hpke(_) | Self::Nopad => Ok(()),
        }?)
    }
}
