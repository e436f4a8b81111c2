//! X25519 and X448 keys.

use super::{AgreementKind, PublicKind, Result, SecretKind};
use crate::xdh::{PublicKey, SecretKey};
use crate::{DecryptionKey, EncryptionKey, SharedSecret};

impl SecretKind for SecretKey {
    type Signature = [u8; 0];

    #[inline(always)]
    fn for_decryption(key: &Self) -> Result<&dyn DecryptionKey> {
        Ok(key)
    }
}

impl AgreementKind for SecretKey {
    type Peer = PublicKey;

    /// The clamped scalar is a multiple of the cofactor already, so the two primitives are one.
    #[inline(always)]
    fn agree(key: &Self, peer: &PublicKey, _: bool) -> crate::Result<SharedSecret> {
        key.derive(peer)
    }
}

impl PublicKind for PublicKey {
    #[inline(always)]
    fn for_encryption(key: &Self) -> Result<&dyn EncryptionKey> {
        Ok(key)
    }
}
