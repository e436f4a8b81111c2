//! The `signature` crate's traits, with the curve's default hash function and hedged nonces.

use rand_core::TryCryptoRng;
use signature::hazmat::PrehashVerifier;
use signature::{RandomizedSigner, Verifier};

use super::{Nonce, Signature};
use crate::int::Word;
use crate::{CurveRef, Error, Hash, PreparedKey, PublicKey, SecretKey};

impl From<Error> for signature::Error {
    fn from(_: Error) -> Self {
        Self::new()
    }
}

impl<C: CurveRef> RandomizedSigner<Signature> for SecretKey<C> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature> {
        super::check_is_default(self.curve().domain())?;
        let hash = Hash::default_for(self.curve().domain());
        Ok(self.sign_with(hash, message, Nonce::hedged_with(rng)?)?)
    }
}

#[cfg(feature = "std")]
impl<C: CurveRef> signature::Signer<Signature> for SecretKey<C> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        self.try_sign_with_rng(&mut crate::OsRng, message)
    }
}

impl<C: CurveRef> Verifier<Signature> for PublicKey<C> {
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(PublicKey::verify(self, message, signature)?)
    }
}

impl<C: CurveRef> PrehashVerifier<Signature> for PublicKey<C> {
    fn verify_prehash(&self, digest: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(self.verify_prehashed(digest, signature)?)
    }
}

impl<C: CurveRef, S: AsRef<[Word]>> Verifier<Signature> for PreparedKey<C, S> {
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(PreparedKey::verify(self, message, signature)?)
    }
}
