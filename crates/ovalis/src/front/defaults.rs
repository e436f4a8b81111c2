//! Signing with every choice left to its default, and the `signature` crate's traits, which have no
//! place for choices.

use rand_core::TryCryptoRng;
use signature::hazmat::PrehashVerifier;
use signature::{RandomizedSigner, Verifier};

use super::SignatureAlgorithm;
use crate::ecdsa::{Nonce, Signature};
use crate::int::Word;
use crate::{CurveRef, Error, Hash, PreparedKey, PublicKey, SecretKey};

impl<C: CurveRef> SecretKey<C> {
    /// Signs with ECDSA, the curve's default hash function and a hedged nonce.
    ///
    /// It refuses a key on a curve whose verifiers expect another algorithm, such as SM2. To use
    /// ECDSA there all the same, call [`sign_with`](Self::sign_with).
    #[cfg(feature = "std")]
    pub fn sign(&self, message: &[u8]) -> crate::Result<Signature> {
        self.sign_by_default(message, &mut crate::OsRng)
    }

    /// [`sign`](Self::sign) for each key and message, as a [batch](crate#batches).
    #[cfg(feature = "std")]
    pub fn sign_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>)>,
    ) -> impl Iterator<Item = crate::Result<Signature>>
    where
        C: 'a,
    {
        Self::sign_all(items.into_iter().map(|(key, message)| {
            let hash = key.default_hash()?;
            Ok((key, hash, hash.digest(message.as_ref()), Nonce::hedged()?))
        }))
    }

    fn sign_by_default<R: TryCryptoRng + ?Sized>(
        &self,
        message: &[u8],
        rng: &mut R,
    ) -> crate::Result<Signature> {
        self.sign_with(self.default_hash()?, message, Nonce::hedged_with(rng)?)
    }

    #[inline(always)]
    fn default_hash(&self) -> crate::Result<Hash> {
        let domain = self.curve().domain();
        if SignatureAlgorithm::default_for(domain)? != SignatureAlgorithm::Ecdsa {
            return Err(Error::Unsupported("this curve's signatures here; use `front::KeyRef`"));
        }
        Ok(Hash::default_for(domain))
    }
}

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
        Ok(self.sign_by_default(message, rng)?)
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
