//! Keys on a Weierstrass or binary curve, and the choice of their signature algorithm.

use rand_core::TryCryptoRng;

use super::key::{AgreementKind, Prepared, lend};
use super::{KeyRef, Message, Method, Operation, PublicKind, Restrictions, Result};
use super::{SecretKind, SignatureAlgorithm, SignatureFormat, Signing, Verified, Verifying};
use crate::curve::Domain;
use crate::ecdsa::{MAX_SIGNATURE_BYTES, Signature};
use crate::int::Word;
use crate::{Bytes, CurveRef, DecryptionKey, EncryptionKey, Error};
use crate::{PreparedKey, PublicKey, SecretKey, SharedSecret};

/// The algorithm that the caller names, or else the key's restrictions, or else its curve.
#[inline(always)]
fn choose(
    named: Option<SignatureAlgorithm>,
    restrictions: &Restrictions,
    domain: &Domain,
) -> crate::Result<SignatureAlgorithm> {
    match (named, restrictions.method) {
        (Some(named), _) => Ok(named),
        (_, Some(Method::Ecdsa(_))) => Ok(SignatureAlgorithm::Ecdsa),
        _ => SignatureAlgorithm::default_for(domain),
    }
}

/// The same for signing, once the options of other kinds of key are refused.
#[inline(always)]
pub(super) fn choose_to_sign<C: CurveRef>(
    key: &KeyRef<SecretKey<C>>,
    options: &Signing,
) -> Result<SignatureAlgorithm> {
    options.shared().refuse_eddsa_options()?;
    options.shared().refuse_rsa_options()?;
    Ok(choose(options.algorithm, key.restrictions, key.material.curve().domain())?)
}

impl<C: CurveRef> SecretKind for SecretKey<C> {
    type Signature = Bytes<MAX_SIGNATURE_BYTES>;

    #[inline(always)]
    fn signature_len(key: &Self, format: SignatureFormat) -> Result<usize> {
        Ok(format.longest(key.curve().domain()))
    }

    #[inline(always)]
    fn sign<R: TryCryptoRng + ?Sized>(
        key: &KeyRef<Self>,
        message: Message,
        options: &Signing,
        rng: &mut R,
    ) -> Result<Self::Signature> {
        choose_to_sign(key, options)?.sign(key, message, options, rng)
    }

    #[inline(always)]
    fn for_decryption(key: &Self) -> Result<&dyn DecryptionKey> {
        Ok(key)
    }
}

impl<C: CurveRef> AgreementKind for SecretKey<C> {
    type Peer = PublicKey<C>;

    #[inline(always)]
    fn agree(key: &Self, peer: &Self::Peer, cofactor: bool) -> crate::Result<SharedSecret> {
        if cofactor { key.derive_cofactor(peer) } else { key.derive(peer) }
    }
}

impl<C: CurveRef> PublicKind for PublicKey<C> {
    #[inline(always)]
    fn verify<'s>(
        key: &KeyRef<Self>,
        message: Message,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Result<Verified> {
        options.refuse_eddsa_options()?;
        options.refuse_rsa_options()?;
        let domain = key.material.curve().domain();
        // Where the curve has no default, as on SM2, ECDSA is tried. A signature that fails as ECDSA
        // may be right by the curve's own standard, so it is called unsupported and not invalid.
        let chosen = choose(options.algorithm, key.restrictions, domain);
        let algorithm = chosen.unwrap_or(SignatureAlgorithm::Ecdsa);
        let verdict = algorithm.verify(key, message, readings, options);
        if let Err(super::Error::Library(Error::InvalidSignature(_))) = verdict {
            chosen?;
        }
        verdict?.under(options.policy, options.policy.check_curve(domain))
    }

    #[inline(always)]
    fn for_encryption(key: &Self) -> Result<&dyn EncryptionKey> {
        Ok(key)
    }
}

impl<C: CurveRef, S: AsRef<[Word]>> Prepared for PreparedKey<C, S> {
    fn verify(&self, digest: &[u8], signature: &Signature) -> crate::Result<()> {
        self.verify_prehashed(digest, signature)
    }
}

impl<'a, C: CurveRef> KeyRef<'a, PublicKey<C>> {
    /// A key with a table of its multiples, and no restrictions.
    #[inline(always)]
    pub fn prepared(key: &'a PreparedKey<C, impl AsRef<[Word]>>) -> Self {
        Self { prepared: Some(key), ..Self::new(key.key()) }
    }
}

impl<C: CurveRef> KeyRef<'_, SecretKey<C>> {
    /// [`SecretKey::derive_mqv`], if the restrictions of all four keys allow it. The secret is lent
    /// to `receive`, as by [`derive`](Self::derive).
    #[inline(always)]
    pub fn derive_mqv<T>(
        &self,
        ephemeral: &Self,
        peer: &KeyRef<PublicKey<C>>,
        peer_ephemeral: &KeyRef<PublicKey<C>>,
        receive: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let secret = self.allowed(Operation::Derive, Method::Mqv)?.derive_mqv(
            ephemeral.allowed(Operation::Derive, Method::Mqv)?,
            peer.allowed(Operation::DeriveAsPeer, Method::Mqv)?,
            peer_ephemeral.allowed(Operation::DeriveAsPeer, Method::Mqv)?,
        );
        lend(&secret, receive)
    }
}
