//! A public key that is ready to check many signatures.

use ovalis::Curve;
use ovalis::ecdsa::Signature;
use ovalis::int::Word;

use super::{Message, Verified, Verifying, ecdsa};
use crate::{PublicKey, PublicMaterial, Result};

/// An ECDSA key with a table of its multiples, or any other key as it is.
#[derive(Clone)]
pub struct PreparedKey {
    key: PublicKey,
    table: Option<ovalis::PreparedKey<Curve, Vec<Word>>>,
}

impl PublicKey {
    /// Makes the table once, for many signatures.
    pub fn prepare(&self) -> Result<PreparedKey> {
        self.prepare_with(|curve| Ok(curve.clone().with_table()?))
    }

    /// Without a table of the generator, one of the key would save no doublings.
    pub(crate) fn prepare_with(
        &self,
        with_table: impl FnOnce(&Curve) -> Result<Curve>,
    ) -> Result<PreparedKey> {
        let table = match &self.material {
            PublicMaterial::Ec(key) => Some(
                ovalis::PublicKey::from_sec1(with_table(key.curve())?, &key.to_sec1())?
                    .with_table()?,
            ),
            _ => None,
        };
        Ok(PreparedKey { key: self.clone(), table })
    }
}

impl PreparedKey {
    /// The key.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// As [`PublicKey::verify`].
    pub fn verify(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        let Some(table) = &self.table else { return self.key.verify(message, signature, options) };
        let (algorithm, bound) = (self.key.algorithm(), &self.key.restrictions);
        options.check(&algorithm)?;
        let check =
            |digest: &[u8], signature: &Signature| table.verify_prehashed(digest, signature);
        ecdsa::verify(table.key().curve(), bound, check, message, signature, options)?
            .under(options.policy, &algorithm)
    }
}
